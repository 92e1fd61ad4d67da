//! What a count gives.

use num_bigint::{BigInt, BigUint};
use serde::Serialize;

use super::Engine;
use crate::weighted::Sums;
use crate::{Problem, dfs};

/// A finished count of any kind.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// By the value of the tally, if there is one, and of each statistic.
    pub sums: Sums,
    /// `None` if the problem was refuted beforehand.
    pub engine: Option<Engine>,
    /// The scan order, if the engine followed a single one.
    pub order: Option<&'static str>,
    /// What the engine did on the whole board, since the last resumption.
    pub stats: Stats,
    /// Whether the whole board was counted by residues, which a spare prime always confirms.
    pub spare_prime_agrees: bool,
}

/// An [`Answer`] in plain numbers, for a problem without weights.
#[derive(Clone, Debug)]
pub struct Counted {
    /// The number of tilings, or of their classes.
    pub total: BigUint,
    /// The same for each value of the problem's tally from 0 up, or the total alone if it has none.
    pub by: Vec<BigUint>,
    /// See [`Answer::engine`].
    pub engine: Option<Engine>,
    /// See [`Answer::order`].
    pub order: Option<&'static str>,
    /// See [`Answer::stats`].
    pub stats: Stats,
}

/// What an engine did, to be read by serialising it. These figures may change between releases.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Stats {
    /// Nothing was recorded.
    #[doc(hidden)]
    None {},
    /// The depth-first search's counters.
    #[doc(hidden)]
    Dfs(dfs::Stats),
    /// The size of the index.
    #[doc(hidden)]
    Frontier {
        /// Live states in all layers.
        states: u64,
        /// Live states in the largest layer.
        widest_layer: u64,
        /// Diagram nodes that hold them.
        index_nodes: usize,
    },
    /// The size of the numbers.
    #[doc(hidden)]
    Determinant {
        /// The proven bound on the count's bits.
        bound_bits: u64,
    },
}

impl Default for Stats {
    fn default() -> Self {
        Self::None {}
    }
}

impl Answer {
    /// The plain numbers of a problem without weights.
    pub fn counted(self, problem: &Problem, modulus: Option<&BigUint>) -> Counted {
        let mut by = vec![BigUint::ZERO; problem.tally_values()];
        for (values, sum) in self.sums.by {
            by[values.first().map_or(0, |&value| value as usize)] = sum.into_raw().0.into_parts().1;
        }
        let total: BigUint = by.iter().sum();
        let total = modulus.map_or(total.clone(), |modulus| total % modulus);
        Counted { total, by, engine: self.engine, order: self.order, stats: self.stats }
    }
}

/// An engine's counts for each value of the tally, or its one count if there is no tally.
pub(crate) fn plain_sums(counts: Vec<BigUint>, has_tally: bool) -> Sums {
    let entry = |(count, value)| {
        (if has_tally { vec![value] } else { Vec::new() }, BigInt::from(count).into())
    };
    let occurring = counts.into_iter().zip(0..).filter(|(count, _)| *count != BigUint::ZERO);
    Sums { optimum: None, by: occurring.map(entry).collect() }
}
