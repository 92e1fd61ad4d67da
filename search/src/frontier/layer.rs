//! The set of states at one point of the scan, as a zero-suppressed decision diagram.
//!
//! The diagram ranks its states, with a clear variable before a set one. A layer's counts are a
//! flat array in that order, so no state is ever stored or hashed.

use serde::{Deserialize, Serialize};

use super::step::State;
use crate::{Error, Result};

/// A node of a diagram, standing for a set of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Set(pub u32);

impl Set {
    /// Marks a place in a table that is not filled yet.
    pub const UNKNOWN: Self = Self(u32::MAX);

    /// Its place among the nodes.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The set with no states.
pub(super) const EMPTY: Set = Set(0);

/// The set of the one state in which every variable is clear.
pub(super) const BLANK: Set = Set(1);

/// The variable of the two leaves, which sorts after all others.
pub(super) const NO_VAR: u32 = u32::MAX;

/// Variables that a path skips are clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Node {
    pub var: u32,
    /// The states with `var` clear, and those with it set. The latter are never [`EMPTY`].
    pub halves: [Set; 2],
}

pub(super) const LEAVES: [Node; 2] = [Node { var: NO_VAR, halves: [EMPTY; 2] }; 2];

/// Nodes come in the order in which a walk from the root finishes them, so equal sets are equal
/// values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Layer {
    pub nodes: Vec<Node>,
    pub root: Set,
}

impl Layer {
    /// [`EMPTY`] or [`BLANK`].
    pub fn leaf(root: Set) -> Self {
        Self { nodes: LEAVES.to_vec(), root }
    }

    pub fn bytes(&self) -> u64 {
        (100 + size_of_val(&self.nodes[..])) as u64
    }

    /// The number of states, roughly if it is vast.
    pub fn size(&self) -> f64 {
        fold(&self.nodes, [0.0, 1.0], |_, clear, set| clear + set)[self.root.index()]
    }

    /// For [`Layer::rank`].
    pub fn lens(&self) -> Vec<usize> {
        lens(&self.nodes)
    }

    /// The fewest leading variables whose values leave at most `most` states.
    pub fn variables_to_split(&self, most: usize) -> u32 {
        let large = self.nodes.iter().zip(self.lens()).filter(|&(_, len)| len > most.max(1));
        large.map(|(node, _)| node.var + 1).max().unwrap_or(0)
    }

    pub fn contains(&self, state: &[bool]) -> bool {
        self.descend(state, |_| ())
    }

    /// Where the count of `state` stands in the layer's array.
    pub fn rank(&self, lens: &[usize], state: &[bool]) -> Option<usize> {
        let mut rank = 0;
        self.descend(state, |skipped| rank += lens[skipped.index()]).then_some(rank)
    }

    /// The state of rank 0, of `width` variables.
    pub fn first(&self, width: usize) -> Option<State> {
        let (mut set, mut state) = (self.root, vec![false; width]);
        while set > BLANK {
            let Node { var, halves } = self.nodes[set.index()];
            state[var as usize] = halves[0] == EMPTY;
            set = halves[usize::from(halves[0] == EMPTY)];
        }
        (set == BLANK).then_some(state)
    }

    /// The states, of `width` variables, that set only variables that are `allowed`.
    pub fn states(&self, width: usize, allowed: impl Fn(usize) -> bool) -> Vec<State> {
        let (mut found, mut stack) = (Vec::new(), vec![(self.root, vec![false; width])]);
        while let Some((set, state)) = stack.pop() {
            let Node { var, halves } = self.nodes[set.index()];
            if set == BLANK {
                found.push(state);
            } else if set != EMPTY {
                if allowed(var as usize) {
                    let mut with = state.clone();
                    with[var as usize] = true;
                    stack.push((halves[1], with));
                }
                stack.push((halves[0], state));
            }
        }
        found
    }

    /// Follows `state` down, naming each set of states that comes before it.
    fn descend(&self, state: &[bool], mut skip: impl FnMut(Set)) -> bool {
        let mut set = self.root;
        for (var, &bit) in (0..).zip(state) {
            let node = self.nodes[set.index()];
            if node.var == var {
                set = node.halves[usize::from(bit)];
                skip(if bit { node.halves[0] } else { EMPTY });
            } else if bit {
                return false;
            }
        }
        set == BLANK
    }
}

/// Nodes, links and additions are numbered in 32 bits. Half of that range is the limit, since a
/// table is looked at only now and then as it grows.
pub(super) fn within_ids(len: usize) -> Result<()> {
    if len <= (u32::MAX / 2) as usize {
        return Ok(());
    }
    Err(Error::input(
        "one step of the frontier engine has more than 2^31 parts, which is its limit",
    ))
}

/// A value for each node, from those of the two leaves upward.
pub(super) fn fold<T: Copy>(
    nodes: &[Node],
    leaves: [T; 2],
    join: impl Fn(u32, T, T) -> T,
) -> Vec<T> {
    let mut values = Vec::with_capacity(nodes.len());
    values.extend(leaves);
    for node in &nodes[LEAVES.len()..] {
        let [clear, set] = node.halves.map(|half| values[half.index()]);
        values.push(join(node.var, clear, set));
    }
    values
}

/// The number of states under each node, or `usize::MAX` if there are more.
pub(super) fn lens(nodes: &[Node]) -> Vec<usize> {
    fold(nodes, [0usize, 1], |_, clear, set| clear.saturating_add(set))
}
