//! Why a call gave no answer.

use std::fmt;

use tilecount_bitboard::InputError;
use tilecount_search::Error as Cause;

use super::remark;

/// Why a call gave no answer. The message names the cause, and its wording may change.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Cause);

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, tile list or option cannot be used.
    Input,
    /// The memory budget is too small.
    Memory,
    /// The time limit passed.
    Timeout,
    /// Something that had to hold did not: a certificate, or two counts that must agree.
    Check,
    /// [`Limits::cancel`](super::Limits::cancel) was called.
    Cancelled,
    /// The engine or method that was asked for cannot take this puzzle, though another may.
    Declined,
    /// A file of results or saved work could not be read or written.
    Io,
}

impl Error {
    pub(crate) fn new(cause: impl Into<Cause>) -> Self {
        Self(cause.into())
    }

    /// An error of the kind [`ErrorKind::Input`], for a function that the library calls back.
    pub fn input(message: impl Into<String>) -> Self {
        Self(Cause::input(message))
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Cause::Input(_) => ErrorKind::Input,
            Cause::Io(_) => ErrorKind::Io,
            Cause::Declined(_) | Cause::TooMuchWork => ErrorKind::Declined,
            Cause::Memory { .. } => ErrorKind::Memory,
            Cause::Timeout => ErrorKind::Timeout,
            Cause::Interrupted => ErrorKind::Cancelled,
            Cause::Check(_) => ErrorKind::Check,
        }
    }

    /// The message for a program with its own names for the options. `name` is given each option
    /// as the command line spells it, less the two dashes. `Display` names the Rust fields.
    ///
    /// ```
    /// let error = tilecount::Error::input("try --cell-chars");
    /// assert_eq!(error.to_string(), "try `cell_chars`");
    /// assert_eq!(error.worded(str::to_uppercase), "try CELL-CHARS");
    /// ```
    pub fn worded(&self, name: impl Fn(&str) -> String) -> String {
        remark::reword(&self.0.to_string(), name)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(remark::field))
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(cause)
    }
}

#[doc(hidden)]
impl From<InputError> for Error {
    fn from(cause: InputError) -> Self {
        Self::new(cause)
    }
}
