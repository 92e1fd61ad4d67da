//! The top of the search, expanded breadth first until it has enough tips to share out.

use foldhash::{HashMap, HashMapExt};

use super::bits::Bits;
use super::space::{Scratch, Space};
use super::state::State;
use super::{Stats, Subtree};
use crate::problem::PlacementId;
use crate::{Control, Reservation, Result};

/// On a narrow board the tips never multiply, so the expansion stops after this many nodes for each
/// tip that was asked for.
const PATIENCE: usize = 16;

/// It stops at a weight like this too: past a word, equal states could no longer merge.
const HEAVIEST: u64 = 1 << 56;

pub(super) struct Node<C, U> {
    pub state: State<C, U>,
    /// The number of ways to get here.
    pub weight: u64,
    /// The number of tiles placed on the first of them.
    pub placed: usize,
    origin: Origin,
}

#[derive(Clone, Copy)]
enum Origin {
    Root(usize),
    Parent(usize),
}

pub(super) struct Crown<C, U> {
    /// Parents come before their children.
    pub nodes: Vec<Node<C, U>>,
    /// The nodes that were not expanded. Their weighted counts sum to that of the roots.
    pub tips: Vec<usize>,
    /// Whether the search stayed a few states wide, however deep the crown went.
    pub is_narrow: bool,
    /// From parent to child, ascending by parent.
    edges: Vec<(usize, usize)>,
    memory: Reservation,
}

impl<C: Bits, U: Bits> Crown<C, U> {
    /// If `merge`, equal states become one node: a memo of its own, which `stats` counts as such.
    pub fn grow(
        space: &Space<C, U>,
        roots: &[Subtree],
        at_least: usize,
        merge: bool,
        stats: &mut Stats,
        control: &Control,
    ) -> Result<Self> {
        let memory = control.reserve(0)?;
        let mut crown = Self {
            nodes: Vec::new(),
            tips: Vec::new(),
            is_narrow: false,
            edges: Vec::new(),
            memory,
        };
        for (index, Subtree { placements, weight }) in roots.iter().enumerate() {
            let (weight, placed, origin) = (*weight, placements.len(), Origin::Root(index));
            let state = space.root(placements, &mut stats.pruned);
            crown.nodes.extend(state.map(|state| Node { state, weight, placed, origin }));
        }
        let mut waiting = HashMap::<State<C, U>, usize>::new();
        let mut scratch = Scratch::default();
        let mut next = 0;
        while let Some(node) = crown.nodes.get(next)
            && crown.tips.len() + crown.nodes.len() - next < at_least
            && next < at_least.saturating_mul(PATIENCE)
        {
            if node.weight > HEAVIEST {
                break;
            }
            if next % 64 == 0 {
                control.check()?;
                let each = size_of::<Node<C, U>>() + node.state.heap_bytes();
                crown
                    .memory
                    .resize((2 * crown.nodes.len() * each + 16 * crown.edges.len()) as u64)?;
            }
            let (weight, placed) = (node.weight, node.placed + 1);
            waiting.remove(&node.state);
            if space.is_complete(&node.state) {
                crown.tips.push(next);
            } else if space.expand(&node.state, 0, &mut scratch).is_some() {
                stats.add_nodes(node.placed, 1);
            }
            for state in scratch.children.drain(..) {
                let twin = waiting
                    .get(&state)
                    .and_then(|&twin| Some((twin, crown.nodes[twin].weight.checked_add(weight)?)));
                if let Some((twin, sum)) = twin {
                    crown.nodes[twin].weight = sum;
                    crown.edges.push((next, twin));
                    stats.memo_hits += 1;
                    continue;
                }
                if merge {
                    waiting.insert(state.clone(), crown.nodes.len());
                    stats.memo_entries += 1;
                }
                crown.edges.push((next, crown.nodes.len()));
                crown.nodes.push(Node { state, weight, placed, origin: Origin::Parent(next) });
            }
            next += 1;
        }
        crown.tips.extend(next..crown.nodes.len());
        crown.is_narrow = crown.tips.len() < at_least / 4;
        *stats += Stats { pruned: scratch.cuts, ..Stats::default() };
        Ok(crown)
    }

    /// A node as a subtree of the roots that the crown grew from.
    pub fn subtree(&self, node: usize, roots: &[Subtree]) -> Subtree {
        let mut path: Vec<PlacementId> = Vec::new();
        let mut at = node;
        loop {
            match self.nodes[at].origin {
                Origin::Parent(parent) => {
                    path.push(self.nodes[at].state.note);
                    at = parent;
                }
                Origin::Root(root) => {
                    path.extend(roots[root].placements.iter().rev());
                    path.reverse();
                    return Subtree { placements: path, weight: self.nodes[node].weight };
                }
            }
        }
    }

    /// How many expanded nodes lead to one of these tips.
    pub fn ancestors(&self, tips: &[usize]) -> u64 {
        let mut leads = vec![false; self.nodes.len()];
        tips.iter().for_each(|&tip| leads[tip] = true);
        self.edges.iter().rev().for_each(|&(parent, child)| leads[parent] |= leads[child]);
        (leads.iter().filter(|&&leads| leads).count() - tips.len()) as u64
    }
}
