//! The three engines, as one type.

use crate::determinant::Kasteleyn;
use crate::dfs;
use crate::frontier::Index;
use crate::frontier::hashed::Hashed;

/// An engine that is set up for one problem.
pub enum Method {
    /// The problem is refuted: no numbers of tiles add up to the board's area.
    AreasDiffer,
    /// Depth-first search.
    Dfs(dfs::Options),
    /// The frontier engine, with its index built.
    Frontier(Box<Index>),
    /// The frontier engine with hashed layers, which count while they are chosen.
    Hashed(Hashed),
    /// The determinant, with its matrix ordered.
    Determinant(Box<Kasteleyn>),
}

impl From<Index> for Method {
    fn from(index: Index) -> Self {
        Self::Frontier(Box::new(index))
    }
}
