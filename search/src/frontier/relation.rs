//! A step's moves merged into one decision diagram, so that what they share is walked once.

use foldhash::HashMap;

use super::layer::NO_VAR;
use super::step::{Change, Direction, Move};

/// A node of a [`Relation`].
pub(super) type Rel = u32;

/// The relation with no moves.
pub(super) const NO_MOVES: Rel = 0;

/// One move that changes nothing more.
pub(super) const KEEP: Rel = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RelNode {
    /// Variables above this one keep their values. [`NO_VAR`] once every move is complete.
    pub var: u32,
    /// By the variable's value before, then after.
    pub next: [[Rel; 2]; 2],
    /// The number of complete moves.
    pub times: u32,
}

pub(super) struct Relation {
    pub nodes: Vec<RelNode>,
    pub root: Rel,
}

impl Relation {
    pub fn new(moves: &[Move], direction: Direction) -> Self {
        let leaf = |times| RelNode { var: NO_VAR, next: [[NO_MOVES; 2]; 2], times };
        let mut relation = Self { nodes: vec![leaf(0), leaf(1)], root: NO_MOVES };
        let mut known = relation.nodes.iter().copied().zip(0..).collect();
        let moves: Vec<&[Change]> = moves.iter().map(Vec::as_slice).collect();
        relation.root = relation.merge(&moves, direction, &mut known);
        relation
    }

    /// Where `rel` leads for each pair of values of `var`, which is not below its own variable.
    pub fn split(&self, rel: Rel, var: u32) -> [[Rel; 2]; 2] {
        let node = &self.nodes[rel as usize];
        if node.var == var { node.next } else { [[rel, NO_MOVES], [NO_MOVES, rel]] }
    }

    pub fn var(&self, rel: Rel) -> u32 {
        self.nodes[rel as usize].var
    }

    fn merge(
        &mut self,
        moves: &[&[Change]],
        direction: Direction,
        known: &mut HashMap<RelNode, Rel>,
    ) -> Rel {
        let first = moves.iter().filter_map(|changes| Some(changes.first()?.var)).min();
        let mut node = RelNode { var: NO_VAR, next: [[NO_MOVES; 2]; 2], times: moves.len() as u32 };
        if let Some(var) = first {
            let mut groups: [[Vec<&[Change]>; 2]; 2] = Default::default();
            for &changes in moves {
                match changes.split_first().filter(|(change, _)| change.var == var) {
                    Some((change, rest)) => {
                        let change = change.taken(direction);
                        groups[usize::from(change.before)][usize::from(change.after)].push(rest);
                    }
                    None => (0..2).for_each(|bit| groups[bit][bit].push(changes)),
                }
            }
            let mut next = [[NO_MOVES; 2]; 2];
            for (before, after) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                // Moves that skip the variable stand in two groups. Merging them twice at every
                // level would take exponential time.
                next[before][after] = if before + after == 2 && groups[1][1] == groups[0][0] {
                    next[0][0]
                } else {
                    self.merge(&groups[before][after], direction, known)
                };
            }
            node = RelNode { var, next, times: 0 };
        }
        *known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as Rel - 1
        })
    }
}
