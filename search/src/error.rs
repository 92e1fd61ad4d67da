//! Why a computation gave no answer.

use std::fmt;

use tilecount_bitboard::InputError;

/// The result of a computation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a computation gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The request cannot be carried out as it stands.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A file could not be read or written. The message names it.
    #[error("{0}")]
    Io(String),
    /// One engine or method cannot take the problem, though another may.
    #[error("{0}")]
    Declined(String),
    /// A method was given a number of operations, and needs more.
    #[error("the index takes more work than it was allowed")]
    TooMuchWork,
    /// Something that had to hold did not: a certificate, or two counts that must agree.
    #[error("{0}")]
    Check(String),
    /// The memory budget is too small.
    #[error("this needs at least {needed} of memory, and the budget is {budget}")]
    Memory {
        /// What the work is known to need.
        needed: Bytes,
        /// What it may use.
        budget: Bytes,
    },
    /// The time limit passed.
    #[error("the time limit passed before the answer was found")]
    Timeout,
    /// The caller asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// An [`Error::Input`] with this message.
    pub fn input(message: impl Into<String>) -> Self {
        InputError::new(message).into()
    }

    /// An [`Error::Declined`] with this reason.
    pub fn declined(reason: impl Into<String>) -> Self {
        Self::Declined(reason.into())
    }
}

/// An amount of memory, shown in binary units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.max(1).ilog2() / 10 {
            0 => write!(f, "{} B", self.0),
            power => {
                let unit = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize - 1];
                write!(f, "{:.1} {unit}", self.0 as f64 / (1u64 << (10 * power)) as f64)
            }
        }
    }
}
