//! One plain count: how it is divided into units, and the results of those that are done.

use std::collections::BTreeMap;

use num_bigint::{BigUint, ParseBigIntError};
use serde::{Deserialize, Serialize};

use crate::count::{Engine, plain_sums};
use crate::dfs::Subtree;
use crate::frontier::{Index, Shortcut};
use crate::order::{Order, Scan};
use crate::weighted::{Outcome, Plan, Sums};
use crate::{Control, Error, Problem, Result, spare};

/// A number that is stored as a string, because doubles would round it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Decimal(pub BigUint);

impl TryFrom<String> for Decimal {
    type Error = ParseBigIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl From<Decimal> for String {
    fn from(number: Decimal) -> Self {
        number.0.to_string()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Term {
    /// The fingerprint of its problem.
    pub problem: String,
    /// How many symmetries give this term.
    pub weight: usize,
    pub division: Division,
    pub results: Results,
    /// Whether all of this run's units are done.
    pub is_done: bool,
    /// The frontier engine's order, for as long as it has passes to make.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scan: Option<SavedOrder>,
}

/// The units of a term, which are numbered from 0 and dealt out to the shards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "engine", rename_all = "kebab-case")]
pub(super) enum Division {
    /// The areas alone show that there is no tiling.
    None,
    /// Each prime is a unit, from 1 on. Unit 0 is all else that it takes: the bound, and any
    /// further primes that the bound asks for. With no primes listed, it may be a single pass.
    Frontier { order: String, primes: Vec<u64> },
    /// Each prime is a unit. The count is below `2^bits`.
    Determinant { bits: u64, primes: Vec<u64> },
    /// Each subtree is a unit. There is a list for each value of the tally.
    Dfs { order: Option<String>, subtrees: Vec<Vec<Subtree>> },
    /// The plan says what the units are, and `by` which engine does them.
    Weighted { by: Engine, order: Option<String>, plan: Plan },
}

/// Each list has an entry for each value of the tally, though zeros at its end may be left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Results {
    /// What a single pass gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole: Option<Vec<Decimal>>,
    /// The frontier engine's proof that the counts are below 2 to this power.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<u64>,
    /// By prime.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub residues: BTreeMap<u64, Vec<Decimal>>,
    /// By unit, with the weight multiplied in.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub subtrees: BTreeMap<usize, Decimal>,
    /// By unit of a weighted sum.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outcomes: BTreeMap<usize, Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedOrder {
    cells: Vec<u32>,
    across: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<Shortcut>,
}

impl SavedOrder {
    pub fn new(index: &Index) -> Self {
        let Order { cells, across, .. } = index.order().clone();
        Self { cells, across, shortcut: index.shortcut() }
    }

    /// Its index. `None` unless it passes each cell of `problem` once.
    pub fn restore(
        &self,
        name: &'static str,
        problem: &Problem,
        control: &Control,
    ) -> Result<Option<Index>> {
        let Self { cells, across, shortcut } = self.clone();
        let (mut sorted, len) = (cells.clone(), problem.cell_count());
        sorted.sort_unstable();
        let is_whole = across.len() == len && sorted.into_iter().eq(0..len as u32);
        let order = Order { name, cells, across };
        if is_whole { Index::with_shortcut(problem, order, shortcut, control) } else { Ok(None) }
    }
}

impl Division {
    pub fn engine(&self) -> Option<Engine> {
        match self {
            Self::None => None,
            Self::Frontier { .. } => Some(Engine::Frontier),
            Self::Determinant { .. } => Some(Engine::Determinant),
            Self::Dfs { .. } => Some(Engine::Dfs),
            Self::Weighted { by, .. } => Some(*by),
        }
    }

    pub fn order(&self) -> Option<&'static str> {
        match self {
            Self::Frontier { order, .. }
            | Self::Dfs { order: Some(order), .. }
            | Self::Weighted { order: Some(order), .. } => {
                Some(order.parse().map_or("a stored order", Scan::name))
            }
            _ => None,
        }
    }

    pub fn units(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Frontier { primes, .. } => 1 + primes.len(),
            Self::Determinant { primes, .. } => primes.len(),
            Self::Dfs { subtrees, .. } => subtrees.iter().map(Vec::len).sum(),
            Self::Weighted { plan, .. } => plan.units(),
        }
    }
}

impl Term {
    /// The sums, not yet reduced, once the units of all shards are done.
    pub fn sums(&self, has_tally: bool, control: &Control) -> Result<Sums> {
        match &self.division {
            Division::Weighted { plan, .. } => plan.combine(&self.results.outcomes, control),
            _ => Ok(plain_sums(self.counts()?, has_tally)),
        }
    }

    fn counts(&self) -> Result<Vec<BigUint>> {
        let incomplete = || Error::input("the stored results are incomplete");
        match (&self.division, &self.results.whole) {
            (Division::None | Division::Weighted { .. }, _) => Ok(Vec::new()),
            (_, Some(whole)) => Ok(whole.iter().map(|count| count.0.clone()).collect()),
            (Division::Frontier { .. }, _) => {
                self.results.combine(self.results.bits.ok_or_else(incomplete)?)
            }
            (Division::Determinant { bits, .. }, _) => self.results.combine(*bits),
            (Division::Dfs { subtrees, .. }, _) => {
                let value = |unit| self.results.subtrees.get(&unit).map(|value| &value.0);
                let mut values = (0..).map(value);
                let sum = |list: &Vec<Subtree>| values.by_ref().take(list.len()).sum();
                subtrees.iter().map(sum).collect::<Option<_>>().ok_or_else(incomplete)
            }
        }
    }
}

impl Results {
    fn combine(&self, bits: u64) -> Result<Vec<BigUint>> {
        let plain = |(&prime, list): (&u64, &Vec<Decimal>)| {
            (prime, list.iter().map(|value| value.0.clone()).collect())
        };
        spare::combine(&self.residues.iter().map(plain).collect::<Vec<_>>(), bits)
    }

    /// Takes in `other`, keeping one result for each unit. False if the two disagree on any.
    pub fn unite(&mut self, other: Self) -> bool {
        fn agree<T: Clone + PartialEq>(ours: &mut Option<T>, theirs: Option<T>) -> bool {
            theirs.is_none_or(|theirs| *ours.get_or_insert(theirs.clone()) == theirs)
        }
        fn all_agree<K: Ord, T: Clone + PartialEq>(
            ours: &mut BTreeMap<K, T>,
            theirs: BTreeMap<K, T>,
        ) -> bool {
            theirs
                .into_iter()
                .all(|(key, value)| *ours.entry(key).or_insert(value.clone()) == value)
        }
        // Any bound is proven, and how it was rounded depends on the memory that its pass had.
        self.bits = self.bits.into_iter().chain(other.bits).min();
        agree(&mut self.whole, other.whole)
            && all_agree(&mut self.residues, other.residues)
            && all_agree(&mut self.subtrees, other.subtrees)
            && all_agree(&mut self.outcomes, other.outcomes)
    }
}
