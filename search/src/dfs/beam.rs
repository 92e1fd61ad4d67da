//! A guess at one tiling by limited pieces of different sizes.
//!
//! Small pieces are needed for the gaps that large ones leave, and a depth-first search spends them
//! first. This one lays a tile at a time in many states at once, and keeps those that cover the most.

use std::cmp::Reverse;

use tilecount_bitboard::bits::Bits;

use super::layout::{Layout, check_at};
use super::space::{Scratch, Space};
use super::state::Node;
use super::width::Job;
use crate::problem::PlacementId;
use crate::{Control, Result};

pub(super) struct Beam {
    /// The states that are kept at each depth.
    pub width: usize,
}

/// A node, the number of its parent in the beam, and its place in the ranking.
struct Candidate<C, U> {
    node: Node<C, U>,
    parent: u32,
    rank: (Reverse<usize>, u64),
}

impl Job for Beam {
    type Output = Option<Vec<PlacementId>>;

    fn run<C: Bits, U: Bits>(
        self,
        layout: &Layout,
        space: Space<C, U>,
        control: &Control,
    ) -> Result<Self::Output> {
        let mut scratch = Scratch::default();
        let Some(root) = space.root(layout, &[], &mut scratch.notes) else { return Ok(None) };
        let each = size_of::<Candidate<C, U>>() + root.state.heap_bytes();
        let mut memory = control.reserve((3 * self.width * each) as u64)?;
        let keep_best = |candidates: &mut Vec<Candidate<C, U>>| {
            candidates.sort_unstable_by_key(|candidate| candidate.rank);
            candidates.dedup_by_key(|candidate| candidate.rank);
            candidates.truncate(self.width);
        };
        // For each depth and each state that was kept there, its parent and the tile between them.
        let mut steps: Vec<Vec<(u32, PlacementId)>> = Vec::new();
        let mut beam = vec![root];
        while !beam.first().is_none_or(|best| space.is_complete(&best.state)) {
            let mut candidates = Vec::new();
            for (parent, node) in (0..).zip(beam) {
                check_at(16 * parent as usize, control)?;
                space.expand(&node, true, &mut scratch);
                for node in scratch.children.drain(..) {
                    let covered = node.state.at as usize + node.state.cells.len();
                    let rank = (Reverse(covered), node.state.scrambled());
                    candidates.push(Candidate { node, parent, rank });
                }
                if candidates.len() >= 2 * self.width {
                    keep_best(&mut candidates);
                }
            }
            keep_best(&mut candidates);
            memory.grow(8 * candidates.len() as u64)?;
            steps.push(candidates.iter().map(|kept| (kept.parent, kept.node.state.note)).collect());
            beam = candidates.into_iter().map(|kept| kept.node).collect();
        }
        if beam.is_empty() {
            return Ok(None);
        }
        let mut index = 0;
        let back = steps.iter().rev().map(|steps| {
            let (parent, placement) = steps[index];
            index = parent as usize;
            placement
        });
        let mut tiling: Vec<PlacementId> = back.collect();
        tiling.sort_unstable();
        Ok(Some(tiling))
    }
}
