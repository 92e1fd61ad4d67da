//! What checkpoints and parts have in common: the question, and the work done on it.

use serde::{Deserialize, Serialize};

use super::term::{Decimal, Division, Term};
use super::{Shard, Store};
use crate::count::{Options, group_order};
use crate::{Control, Problem, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub question: Question,
    pub shard: Option<Shard>,
    /// That of the whole board comes first.
    pub terms: Vec<Term>,
}

/// Everything that the answer depends on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Question {
    /// The problem's fingerprint.
    pub problem: String,
    pub modulus: Option<Decimal>,
    /// The order of the group, if classes are counted.
    pub symmetries: Option<usize>,
    /// The number of values of the tally, if there is one.
    pub tallies: Option<usize>,
    /// Whether some weight is a fraction.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_fractions: bool,
    /// See [`Store::legend`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legend: Option<serde_json::Value>,
}

impl Question {
    pub fn new(
        problem: &Problem,
        options: &Options,
        store: &Store,
        control: &Control,
    ) -> Result<Self> {
        Ok(Self {
            problem: problem.fingerprint(),
            modulus: options.modulus.clone().map(Decimal),
            symmetries: group_order(problem, options, control)?,
            tallies: problem.tally().map(|_| problem.tally_values()),
            has_fractions: !problem.weights().has_whole_factors(),
            legend: store.legend.clone(),
        })
    }

    /// What two questions differ in, if anything.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.tallies.is_some() != other.tallies.is_some(), "--by"),
            (
                self.problem != other.problem
                    || self.tallies != other.tallies
                    || self.legend != other.legend,
                "the board, the tiles or the rules",
            ),
            (self.modulus != other.modulus, "--mod"),
            (self.symmetries != other.symmetries, "--distinct"),
        ];
        differences.into_iter().find_map(|(differs, name)| differs.then_some(name))
    }
}

/// The newest version of checkpoints and parts.
pub(super) const VERSION: u64 = 3;

impl Record {
    /// The oldest version that can hold it: 2 brought weighted sums, and 3 shortcuts.
    pub fn version(&self) -> u64 {
        let is_weighted =
            self.terms.iter().any(|term| matches!(term.division, Division::Weighted { .. }));
        if self.terms.iter().flat_map(|term| &term.scan).any(|scan| scan.shortcut.is_some()) {
            3
        } else if is_weighted || self.question.legend.is_some() || self.question.has_fractions {
            2
        } else {
            1
        }
    }

    /// Whether the count of the whole board comes from residues.
    pub fn has_spare_prime(&self) -> bool {
        let results = self.terms.first().map(|term| &term.results);
        results.is_some_and(|results| results.whole.is_none() && !results.residues.is_empty())
    }
}
