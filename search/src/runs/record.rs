//! What checkpoints and parts have in common: the question, and the work done on it.

use serde::{Deserialize, Serialize};

use super::Shard;
use super::term::{Decimal, Term};
use crate::Problem;
use crate::count::Options;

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
}

impl Question {
    pub fn new(problem: &Problem, options: &Options) -> Self {
        Self {
            problem: problem.fingerprint(),
            modulus: options.modulus.clone().map(Decimal),
            symmetries: options.distinct.then(|| problem.symmetries().count()),
            tallies: problem.tally().map(|_| problem.tally_values()),
        }
    }

    /// What two questions differ in, if anything.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.tallies.is_some() != other.tallies.is_some(), "--by"),
            (
                self.problem != other.problem || self.tallies != other.tallies,
                "the board, the tiles or the rules",
            ),
            (self.modulus != other.modulus, "--mod"),
            (self.symmetries != other.symmetries, "--distinct"),
        ];
        differences.into_iter().find_map(|(differs, name)| differs.then_some(name))
    }
}

impl Record {
    /// Whether the count of the whole board comes from residues.
    pub fn has_spare_prime(&self) -> bool {
        let results = self.terms.first().map(|term| &term.results);
        results.is_some_and(|results| results.whole.is_none() && !results.residues.is_empty())
    }
}
