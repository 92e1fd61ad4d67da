//! How a command fails, and the exit status that says so.

use std::io::{self, Write};

use tilecount_bitboard::InputError;
use tilecount_search::Error;

/// What a command returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Search(#[from] Error),
    /// Standard output alone: an error on any other file must name that file.
    #[error("cannot write the result: {0}")]
    Output(#[from] io::Error),
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Search(error.into())
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::Search(error.0)
    }
}

impl Failure {
    /// Bad input, with a message that names the cause.
    pub fn input(message: impl Into<String>) -> Self {
        Error::input(message).into()
    }

    /// Prints the failure, and gives the status to exit with.
    pub fn report(self) -> u8 {
        let (status, hint) = match &self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return 0;
            }
            Self::Search(Error::Check(_)) => (1, ""),
            Self::Search(
                Error::Input(_) | Error::Io(_) | Error::Declined(_) | Error::TooMuchWork,
            )
            | Self::Output(_) => (2, ""),
            Self::Search(Error::Memory { .. }) => (3, " (see --max-memory)"),
            Self::Search(Error::Timeout) => (3, " (see --timeout)"),
            Self::Search(Error::Interrupted) => (130, ""),
        };
        let _ = writeln!(io::stderr(), "error: {self}{hint}");
        status
    }
}
