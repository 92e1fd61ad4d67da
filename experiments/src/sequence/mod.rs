//! The algebra of a sequence of counts: its recurrence, its generating function and its factors.

mod factors;
mod finding;
mod generating;
mod growth;
mod recurrence;
mod remote;

pub use factors::Factors;
pub use finding::{Bound, Finding};
pub use generating::GeneratingFunction;
pub use recurrence::Recurrence;
pub(crate) use remote::{Residues, remote_term};
