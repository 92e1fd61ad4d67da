//! A guess at the size of a search, from a sample of each depth.
//!
//! A beam of states stands for all those of its depth. While they all fit in it the figures are
//! exact. After that, the states of the next depth are the beam's children scaled up, less those
//! that the memo would merge. That share is guessed twice. The twins within the sample give Chao's
//! estimate of unseen species, which is too low because the sample's states are relatives. The
//! entropy of the sample's bits gives one that is too high, because the bits are not independent.
//! The guess is the geometric mean.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use tilecount_bitboard::bits::Bits;

use super::Subtree;
use super::layout::Layout;
use super::space::{STEP, Scratch, Space};
use super::state::Node;
use super::width::Job;
use crate::{Control, Result};

/// Keeps every sum and product finite.
const MOST_STATES: f64 = 1e100;

/// The size of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The states that it will visit. Unless `is_exhaustive`, this is rough: the sample sees little
    /// of what a memo saves. It can be out by a factor of ten, and by more on a large board.
    pub nodes: f64,
    /// The same, with each state counted by what it costs, in steps of a scan.
    pub steps: f64,
    /// Whether the sample held every state.
    pub is_exhaustive: bool,
}

pub(super) struct Sample<'a> {
    pub roots: &'a [Subtree],
    pub merge: bool,
    /// About how many states to expand in all.
    pub effort: usize,
}

impl Job for Sample<'_> {
    type Output = Estimate;

    fn run<C: Bits, U: Bits>(
        self,
        layout: &Layout,
        space: Space<C, U>,
        control: &Control,
    ) -> Result<Estimate> {
        let problem = layout.problem;
        let depth =
            problem.cell_count() * problem.covers().len() / problem.covers().items().len().max(1);
        let width = (self.effort / depth.max(1)).max(16);
        let mut scratch = Scratch::default();
        let root = |root: &Subtree| space.root(layout, &root.placements, &mut scratch.notes);
        let mut beam: Vec<Node<C, U>> = self.roots.iter().filter_map(root).collect();
        let mut is_exhaustive = true;
        // By the low and by the high guess: the nodes and steps so far, and how many states one in the beam
        // stands for.
        let (mut nodes, mut steps, mut scales) = ([0.0; 2], [0.0; 2], [1.0; 2]);
        let hasher = FixedState::default();
        while !beam.is_empty() {
            control.check()?;
            let (mut visited, mut cost) = (0.0, 0.0);
            for node in beam.drain(..) {
                let is_complete = space.is_complete(&node.state);
                let effort =
                    if is_complete { Some(0) } else { space.expand(&node, true, &mut scratch) };
                visited += f64::from(effort.is_some());
                cost += f64::from(effort.unwrap_or(STEP)) / f64::from(STEP);
            }
            nodes = [0, 1].map(|guess| nodes[guess] + visited * scales[guess]);
            steps = [0, 1].map(|guess| steps[guess] + cost * scales[guess]);
            let hashes: Vec<u64> =
                scratch.children.iter().map(|child| hasher.hash_one(&child.state)).collect();
            let (mut distinct, low) = distinct_states(&hashes, self.merge, scales[0]);
            let variety =
                if self.merge { entropy(&scratch.children).exp2() } else { f64::INFINITY };
            let seen = distinct.len() as f64;
            let [low, high] = [low, seen * scales[1]].map(|states| states.min(variety).max(seen));
            is_exhaustive &= distinct.len() <= width;
            distinct.truncate(width);
            beam.extend(distinct.iter().map(|&index| scratch.children[index].clone()));
            scratch.children.clear();
            scales = [low, high].map(|states| (states / beam.len().max(1) as f64).min(MOST_STATES));
        }
        let mean = |[low, high]: [f64; 2]| (low * high).sqrt();
        Ok(Estimate { nodes: mean(nodes), steps: mean(steps), is_exhaustive })
    }
}

/// The indices of the distinct `hashes` in a shuffled order, and the number of states that they are
/// a sample of, if each parent stood for `scale`.
fn distinct_states(hashes: &[u64], merge: bool, scale: f64) -> (Vec<usize>, f64) {
    let mut sorted: Vec<(u64, usize)> = hashes.iter().copied().zip(0..).collect();
    sorted.sort_unstable();
    let twins = || sorted.chunk_by(|a, b| merge && a.0 == b.0);
    let seen = |times: usize| twins().filter(|twins| twins.len() == times).count() as f64;
    let (once, twice) = (seen(1), seen(2));
    let unseen = once * once * (scale - 1.0) / (2.0 * twice * (scale - 1.0) + once).max(1.0);
    (twins().map(|twins| twins[0].1).collect(), twins().count() as f64 + unseen)
}

/// The sum of the entropies of the states' bits, each taken alone.
fn entropy<C: Bits, U: Bits>(nodes: &[Node<C, U>]) -> f64 {
    let Some(Node { state: first, .. }) = nodes.first() else { return 0.0 };
    let cells = first.cells.capacity();
    let mut ones = vec![0u32; cells + first.used.capacity()];
    for Node { state, .. } in nodes {
        state.cells.iter().for_each(|bit| ones[bit] += 1);
        state.used.iter().for_each(|bit| ones[cells + bit] += 1);
    }
    let shares = ones.iter().map(|&ones| f64::from(ones) / nodes.len() as f64);
    let uncertain = shares.filter(|&share| 0.0 < share && share < 1.0);
    uncertain.map(|p| -p * p.log2() - (1.0 - p) * (1.0 - p).log2()).sum()
}
