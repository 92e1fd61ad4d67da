//! The counters of a search.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Index, IndexMut};

use serde::{Serialize, Serializer};

use super::{Pruning, Rule};

/// What a search did. On one thread the figures are the same from run to run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stats {
    /// States visited: those that neither the memo answered nor a rule cut.
    pub nodes: u64,
    /// Visited states whose count was not zero.
    pub live_nodes: u64,
    /// States answered by the memo.
    pub memo_hits: u64,
    /// States written to the memo.
    pub memo_entries: u64,
    /// Entries dropped to stay within the memory budget.
    pub memo_evictions: u64,
    /// States cut by each rule.
    pub pruned: Cuts,
    /// States cut by the user's rule.
    #[serde(skip)]
    pub user_cuts: u64,
    /// The rules that were on.
    pub rules: Pruning,
    /// `nodes` by the number of tiles placed. It is as long as a tiling, so JSON leaves it out.
    #[serde(skip)]
    pub nodes_by_depth: Vec<u64>,
}

impl Stats {
    pub(super) fn add_nodes(&mut self, depth: usize, nodes: u64) {
        if nodes > 0 {
            self.nodes_by_depth.resize(self.nodes_by_depth.len().max(depth + 1), 0);
            self.nodes_by_depth[depth] += nodes;
            self.nodes += nodes;
        }
    }
}

impl AddAssign<&Stats> for Stats {
    fn add_assign(&mut self, other: &Self) {
        let depths = other.nodes_by_depth.iter().enumerate();
        let nodes = self.nodes + other.nodes;
        depths.for_each(|(depth, &nodes)| self.add_nodes(depth, nodes));
        self.nodes = nodes;
        self.live_nodes += other.live_nodes;
        self.user_cuts += other.user_cuts;
        self.memo_hits += other.memo_hits;
        self.memo_entries += other.memo_entries;
        self.memo_evictions += other.memo_evictions;
        other.pruned.iter().for_each(|(rule, cuts)| self.pruned[rule] += cuts);
        self.rules = other.rules.iter().fold(self.rules, Pruning::with);
    }
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        *self += &other;
    }
}

impl Add for Stats {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += &other;
        self
    }
}

impl Sum for Stats {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

/// A number of cuts for each [`Rule`], which indexes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cuts([u64; Rule::ALL.len()]);

impl Cuts {
    /// Every rule with its cuts.
    pub fn iter(self) -> impl Iterator<Item = (Rule, u64)> {
        Rule::ALL.into_iter().zip(self.0)
    }

    /// The cuts of all rules together.
    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }
}

impl Index<Rule> for Cuts {
    type Output = u64;

    fn index(&self, rule: Rule) -> &u64 {
        &self.0[rule as usize]
    }
}

impl IndexMut<Rule> for Cuts {
    fn index_mut(&mut self, rule: Rule) -> &mut u64 {
        &mut self.0[rule as usize]
    }
}

impl Serialize for Cuts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(rule, cuts)| (rule.name(), cuts)))
    }
}
