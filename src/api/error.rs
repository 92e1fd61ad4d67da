use tilecount_search::Error as Cause;

/// Why a count gave no answer. The message names the cause, and its wording may change.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(Cause);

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
    /// An internal check failed, so no count was given.
    Check,
}

impl Error {
    pub(super) fn new(cause: impl Into<Cause>) -> Self {
        Self(cause.into())
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Cause::Input(_) | Cause::Io(_) | Cause::Declined(_) => ErrorKind::Input,
            Cause::Memory { .. } => ErrorKind::Memory,
            Cause::Timeout | Cause::Interrupted => ErrorKind::Timeout,
            Cause::Check(_) => ErrorKind::Check,
        }
    }
}
