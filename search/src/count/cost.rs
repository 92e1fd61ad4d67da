//! The speeds by which engines are compared. They are constants, so that a choice is the same on
//! every machine. Each was timed on one thread of an AMD EPYC, on counts of a few seconds.

/// States that the frontier engine passes in a second, with counts of one word.
const STATES_PER_SECOND: f64 = 5e8;

/// Nodes that the depth-first search visits in a second.
pub const NODES_PER_SECOND: f64 = 1e7;

/// A pass over so many states, where the count has so many bits.
pub fn frontier_seconds(states: f64, bits: u64) -> f64 {
    // Counts have half their final length on average, and meeting in the middle halves that.
    states / STATES_PER_SECOND * (1.0 + bits as f64 / (4.0 * 64.0))
}
