//! The processes that share one count.

/// The processes that share one count, as one of them sees them.
#[derive(Clone, Debug)]
pub struct Ranks;
