//! The top of the search, expanded breadth first until it has enough leaves to share out.

use foldhash::{HashMap, HashMapExt};
use tilecount_bitboard::bits::Bits;

use super::layout::Layout;
use super::number::Number;
use super::space::{Scratch, Space};
use super::state::{Node, State};
use super::weighted::Elements;
use super::{Options, Stats, Subtree, View};
use crate::problem::PlacementId;
use crate::{Control, Reservation, Result};

/// On a narrow board the leaves never multiply, so the expansion stops after this many nodes for each
/// leaf that was asked for.
const MOST_NODES_A_LEAF: usize = 16;

/// It also stops at this weight, since equal states cannot merge once their weights fill a word.
const HEAVIEST: u64 = 1 << 56;

pub(super) struct Task<C, U> {
    /// As the first way here reaches it.
    pub node: Node<C, U>,
    /// The number of ways to get here.
    pub weight: u64,
    origin: Origin,
}

#[derive(Clone, Copy)]
enum Origin {
    Root(usize),
    Parent(usize),
}

pub(super) struct TaskTree<C, U> {
    /// Parents come before their children.
    pub nodes: Vec<Task<C, U>>,
    /// The nodes that were not expanded. Their weighted counts sum to that of the roots.
    pub leaves: Vec<usize>,
    /// Whether the search stayed a few states wide, however deep the tree went.
    pub is_narrow: bool,
    /// A parent, a placement and the child that it makes, ascending by parent.
    edges: Vec<(usize, PlacementId, usize)>,
    memory: Reservation,
}

impl<C: Bits, U: Bits> TaskTree<C, U> {
    /// With the memo on, equal states become one node, which `stats` counts as a hit.
    pub fn grow(
        layout: &Layout,
        space: &Space<C, U>,
        roots: &[Subtree],
        at_least: usize,
        options: &Options,
        stats: &mut Stats,
        control: &Control,
    ) -> Result<Self> {
        let memory = control.reserve(0)?;
        let mut tree = Self {
            nodes: Vec::new(),
            leaves: Vec::new(),
            is_narrow: false,
            edges: Vec::new(),
            memory,
        };
        let mut scratch = Scratch::default();
        for (index, Subtree { placements, weight }) in roots.iter().enumerate() {
            let (weight, origin) = (*weight, Origin::Root(index));
            let node = space.root(layout, placements, &mut scratch.notes);
            tree.nodes.extend(node.map(|node| Task { node, weight, origin }));
        }
        let mut waiting = HashMap::<State<C, U>, usize>::new();
        let mut next = 0;
        while let Some(&Task { ref node, weight, .. }) = tree.nodes.get(next)
            && tree.leaves.len() + tree.nodes.len() - next < at_least
            && next < at_least.saturating_mul(MOST_NODES_A_LEAF)
        {
            if weight > HEAVIEST {
                break;
            }
            if next % 64 == 0 {
                control.check()?;
                let each = size_of::<Task<C, U>>() + node.state.heap_bytes();
                tree.memory.resize((2 * tree.nodes.len() * each + 24 * tree.edges.len()) as u64)?;
            }
            waiting.remove(&node.state);
            if space.is_complete(&node.state) {
                tree.leaves.push(next);
            } else if let Some(rule) = &options.user_rule
                && rule.cuts(&View::new(layout, node))?
            {
                stats.user_cuts += 1;
            } else if space.expand(node, true, &mut scratch).is_some() {
                stats.add_nodes(node.depth as usize, 1);
            }
            for node in scratch.children.drain(..) {
                let state = &node.state;
                let twin = waiting
                    .get(state)
                    .and_then(|&twin| Some((twin, tree.nodes[twin].weight.checked_add(weight)?)));
                if let Some((twin, sum)) = twin {
                    tree.nodes[twin].weight = sum;
                    tree.edges.push((next, state.note, twin));
                    stats.memo_hits += 1;
                    continue;
                }
                if !options.no_memo {
                    waiting.insert(state.clone(), tree.nodes.len());
                    stats.memo_entries += 1;
                }
                tree.edges.push((next, state.note, tree.nodes.len()));
                tree.nodes.push(Task { node, weight, origin: Origin::Parent(next) });
            }
            next += 1;
        }
        tree.leaves.extend(next..tree.nodes.len());
        tree.is_narrow = tree.leaves.len() < at_least / 4;
        *stats += Stats { pruned: scratch.notes.cuts, ..Stats::default() };
        Ok(tree)
    }

    /// A node as a subtree of the roots that the tree grew from.
    pub fn subtree(&self, node: usize, roots: &[Subtree]) -> Subtree {
        let mut path: Vec<PlacementId> = Vec::new();
        let mut at = node;
        loop {
            match self.nodes[at].origin {
                Origin::Parent(parent) => {
                    path.push(self.nodes[at].node.state.note);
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

    /// The weighted sum over the roots, from the values of the leaves.
    pub fn weigh(
        &self,
        roots: &[Subtree],
        leaves: Vec<(usize, Number)>,
        elements: &dyn Elements,
    ) -> Number {
        let mut values = vec![Number::ZERO; self.nodes.len()];
        leaves.into_iter().for_each(|(leaf, value)| values[leaf] = value);
        for &(parent, placement, child) in self.edges.iter().rev() {
            let (earlier, later) = values.split_at_mut(child);
            elements.add_product(&mut earlier[parent], Some(placement), &later[0]);
        }
        let mut total = Number::ZERO;
        for (node, mut value) in self.nodes.iter().zip(values) {
            let Origin::Root(root) = node.origin else { break };
            for &placement in &roots[root].placements {
                let rest = std::mem::replace(&mut value, Number::ZERO);
                elements.add_product(&mut value, Some(placement), &rest);
            }
            (0..roots[root].weight).for_each(|_| elements.add_product(&mut total, None, &value));
        }
        total
    }

    /// How many expanded nodes lead to one of these leaves.
    pub fn ancestors(&self, leaves: &[usize]) -> u64 {
        let mut leads = vec![false; self.nodes.len()];
        leaves.iter().for_each(|&leaf| leads[leaf] = true);
        self.edges.iter().rev().for_each(|&(parent, _, child)| leads[parent] |= leads[child]);
        (leads.iter().filter(|&&leads| leads).count() - leaves.len()) as u64
    }
}
