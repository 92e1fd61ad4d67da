//! The measures by which engines are compared. Speeds are constants, so that a choice is the same on
//! every machine. Each was timed on one thread of an AMD EPYC, on counts of a few seconds.

use crate::Problem;

/// States that the frontier engine passes in a second, with counts of one word.
const STATES_PER_SECOND: f64 = 5e8;

/// Nodes that the depth-first search visits in a second.
pub const NODES_PER_SECOND: f64 = 1e7;

/// Operations on the diagrams of an index in a second, while they fit the cache.
pub const OPERATIONS_PER_SECOND: f64 = 4e7;

/// States that hashed layers visit in a second.
pub const HASHED_PER_SECOND: f64 = 7e6;

/// A pass over so many states, where the count has so many bits.
pub fn frontier_seconds(states: f64, bits: u64) -> f64 {
    // Counts have half their final length on average, and meeting in the middle halves that.
    states / STATES_PER_SECOND * (1.0 + bits as f64 / (4.0 * 64.0))
}

/// Bethe's estimate of the logarithm of the count per cell, taking all placements of a cell to be
/// equally likely. It is 0.26 for dominoes, whose true value is 0.29, and negative for long bricks.
pub(super) fn entropy(problem: &Problem) -> f64 {
    let mut options = vec![0.0f64; problem.cell_count()];
    problem.covers().items().iter().for_each(|&cell| options[cell as usize] += 1.0);
    // Dead ends depend on the smallest tile, which fills the gaps that the others leave.
    let size = problem.covers().iter().map(<[u32]>::len).min().unwrap_or(1) as f64;
    let of_cell = |&options: &f64| {
        let others = if options > 1.0 { (options - 1.0) * (1.0 - 1.0 / options).ln() } else { 0.0 };
        options.max(1.0).ln() / size + others * (1.0 - 1.0 / size)
    };
    options.iter().map(of_cell).sum::<f64>() / options.len().max(1) as f64
}
