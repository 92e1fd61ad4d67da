//! Counts the tilings of a problem with whichever engine suits it.

mod auto;
mod distinct;
mod estimate;
mod method;
mod options;

use num_bigint::BigUint;
use serde::Serialize;

use crate::{Control, Problem, Result, dfs};
pub use estimate::{Estimate, estimate};
pub use method::Method;
pub use options::{Engine, Options};

/// A finished count.
#[derive(Clone, Debug)]
pub struct Counted {
    /// The number of tilings, or of their classes.
    pub total: BigUint,
    /// The same for each value of the problem's tally from 0 up, or the total alone if it has none.
    pub by: Vec<BigUint>,
    /// `None` if the areas alone settled it.
    pub engine: Option<Engine>,
    /// The scan order, if the engine followed a single one.
    pub order: Option<&'static str>,
    /// What the engine did. For classes, it is what it did on the whole board.
    pub stats: Stats,
}

/// What an engine did. These figures may change between releases.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Stats {
    /// No engine ran.
    None {},
    /// The depth-first search's counters.
    Dfs(dfs::Stats),
    /// The size of the index.
    Frontier {
        /// Live states in all layers.
        states: u64,
        /// Live states in the largest layer.
        widest_layer: u64,
        /// Diagram nodes that hold them.
        index_nodes: usize,
    },
    /// The size of the numbers.
    Determinant {
        /// The proven bound on the count's bits.
        bound_bits: u64,
    },
}

/// Counts the tilings of `problem`.
pub fn count(problem: &Problem, options: &Options, control: &Control) -> Result<Counted> {
    count_with(problem, options, control, &mut |problem, options, control| {
        Method::choose(problem, options, control)?.run(problem, options.modulus.as_ref(), control)
    })
}

/// Counts one problem's tilings, not their classes.
pub type Counter<'a> = &'a mut dyn FnMut(&Problem, &Options, &Control) -> Result<Counted>;

/// [`count`], leaving each plain count to `counter`: that of `problem` first, and then, for
/// classes, those of the tilings that each symmetry fixes.
pub fn count_with(
    problem: &Problem,
    options: &Options,
    control: &Control,
    counter: Counter,
) -> Result<Counted> {
    options.validate()?;
    if options.distinct {
        distinct::count(problem, options, control, counter)
    } else {
        counter(problem, options, control)
    }
}

/// The sum of `counts`, modulo `modulus`.
fn total(counts: &[BigUint], modulus: Option<&BigUint>) -> BigUint {
    modulus.into_iter().fold(counts.iter().sum(), |sum: BigUint, modulus| sum % modulus)
}
