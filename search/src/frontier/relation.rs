//! A step's moves merged into one decision diagram, so that what they share is walked once.

use foldhash::HashMap;

use super::layer::NO_VAR;
use super::step::{Change, Direction, Move};
use crate::{Control, Reservation, Result};

/// The limits are looked at once this many moves have been sorted into groups.
const POLL: usize = 1 << 14;

/// What a node takes with its entry in a table, when both have just grown.
const NODE_BYTES: usize = 128;

/// A node of a [`Relation`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rel(u32);

/// The relation with no moves.
pub(super) const NO_MOVES: Rel = Rel(0);

/// One move that changes nothing more.
pub(super) const KEEP: Rel = Rel(1);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RelNode {
    /// Variables above this one keep their values. [`NO_VAR`] once every move is complete.
    var: u32,
    /// By the variable's value before, then after.
    next: [[Rel; 2]; 2],
    /// The number of complete moves.
    times: u32,
}

pub(super) struct Relation {
    nodes: Vec<RelNode>,
    pub root: Rel,
    memory: Reservation,
}

impl Relation {
    pub fn new(moves: &[Move], direction: Direction, control: &Control) -> Result<Self> {
        let leaf = |times| RelNode { var: NO_VAR, next: [[NO_MOVES; 2]; 2], times };
        let (nodes, memory) = (vec![leaf(0), leaf(1)], control.reserve(0)?);
        let known = nodes.iter().copied().zip([NO_MOVES, KEEP]).collect();
        let relation = Self { nodes, root: NO_MOVES, memory };
        let mut merger = Merger { relation, direction, known, unchecked: 0, control };
        let root = merger.merge(&moves.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        Ok(Self { root, ..merger.relation })
    }

    /// Where `rel` leads for each pair of values of `var`, which is not below its own variable.
    pub fn split(&self, rel: Rel, var: u32) -> [[Rel; 2]; 2] {
        let node = &self.nodes[rel.0 as usize];
        if node.var == var { node.next } else { [[rel, NO_MOVES], [NO_MOVES, rel]] }
    }

    pub fn var(&self, rel: Rel) -> u32 {
        self.nodes[rel.0 as usize].var
    }

    /// The number of moves that are complete at `rel`.
    pub fn times(&self, rel: Rel) -> u32 {
        self.nodes[rel.0 as usize].times
    }
}

struct Merger<'a> {
    relation: Relation,
    direction: Direction,
    known: HashMap<RelNode, Rel>,
    unchecked: usize,
    control: &'a Control,
}

impl Merger<'_> {
    fn merge(&mut self, moves: &[&[Change]]) -> Result<Rel> {
        self.unchecked += moves.len();
        if self.unchecked >= POLL {
            self.unchecked = 0;
            self.control.check()?;
            self.relation.memory.resize((NODE_BYTES * self.known.len()) as u64)?;
        }
        let first = moves.iter().filter_map(|changes| Some(changes.first()?.var)).min();
        let mut node = RelNode { var: NO_VAR, next: [[NO_MOVES; 2]; 2], times: moves.len() as u32 };
        if let Some(var) = first {
            let mut groups: [[Vec<&[Change]>; 2]; 2] = Default::default();
            for &changes in moves {
                match changes.split_first().filter(|(change, _)| change.var == var) {
                    Some((change, rest)) => {
                        let change = change.taken(self.direction);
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
                    self.merge(&groups[before][after])?
                };
            }
            node = RelNode { var, next, times: 0 };
        }
        let nodes = &mut self.relation.nodes;
        Ok(*self.known.entry(node).or_insert_with(|| {
            nodes.push(node);
            Rel(nodes.len() as u32 - 1)
        }))
    }
}
