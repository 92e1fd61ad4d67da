//! Moves counts between a slab, where they are in the order of their ranks, and its pieces.
//!
//! All paths to a node divide its states among the pieces in the same way, so that is worked out once
//! for each node. A key near the last variable leaves runs of a state or two, and those of a small
//! node are then flattened to a list of ranks, as in a program.

use super::key::{Key, Measured};
use crate::frontier::layer::{Node, Set};

/// Runs that are shorter on average are quicker to copy by a list of ranks.
const SHORTEST_RUN: usize = 16;

/// A flattened node may have this many states for each piece, if that is a small share of the slab.
const STATES_A_PIECE: usize = 32;
const LEAST_NODES: usize = 2048;

/// Copies `counts`, those of `layer`, to the piece of each slab of `key`.
pub(super) fn scatter<W: Copy>(
    layer: &Measured,
    key: &Key,
    mut counts: &[W],
    pieces: &mut [&mut [W]],
) {
    for_each_block(layer, key, |block| {
        let mut counts = counts.split_off(..block.len).expect("the slab has these states");
        let mut ranks = &block.ranks[..];
        for &(slab, len) in &block.runs {
            let run = pieces[slab].split_off_mut(..len).expect("the piece has these states");
            match ranks.split_off(..len) {
                Some(ranks) => run
                    .iter_mut()
                    .zip(ranks)
                    .for_each(|(to, &rank)| *to = counts[usize::from(rank)]),
                None => run.copy_from_slice(counts.split_off(..len).expect("the block has them")),
            }
        }
    });
}

/// The inverse of [`scatter`].
pub(super) fn gather<W: Copy>(
    layer: &Measured,
    key: &Key,
    mut counts: &mut [W],
    pieces: &mut [&[W]],
) {
    for_each_block(layer, key, |block| {
        let mut counts = counts.split_off_mut(..block.len).expect("the slab has these states");
        let mut ranks = &block.ranks[..];
        for &(slab, len) in &block.runs {
            let run = pieces[slab].split_off(..len).expect("the piece has these states");
            match ranks.split_off(..len) {
                Some(ranks) => run
                    .iter()
                    .zip(ranks)
                    .for_each(|(&from, &rank)| counts[usize::from(rank)] = from),
                None => {
                    counts.split_off_mut(..len).expect("the block has them").copy_from_slice(run)
                }
            }
        }
    });
    assert!(pieces.iter().all(|piece| piece.is_empty()), "a piece is longer than its states");
}

/// The states under one node.
#[derive(Clone)]
struct Block {
    len: usize,
    /// A slab, and a number of its states.
    runs: Vec<(usize, usize)>,
    /// The ranks of the states of all runs in turn, or nothing if those are in order.
    ranks: Vec<u16>,
}

impl Block {
    /// With one run for each slab, if the runs are short.
    fn flattened(runs: Vec<(usize, usize)>, len: usize) -> Self {
        if runs.len() * SHORTEST_RUN <= len {
            return Self { len, runs, ranks: Vec::new() };
        }
        let mut end = 0;
        let place = |(slab, len): (usize, usize)| {
            end += len as u16;
            (slab, end - len as u16..end)
        };
        let mut placed: Vec<_> = runs.into_iter().map(place).collect();
        placed.sort_by_key(|run| run.0);
        let total = |runs: &[(usize, std::ops::Range<u16>)]| {
            (runs[0].0, runs.iter().map(|run| run.1.len()).sum())
        };
        let runs = placed.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        Self { len, runs, ranks: placed.into_iter().flat_map(|run| run.1).collect() }
    }
}

/// Visits the blocks in the order of their ranks.
fn for_each_block(layer: &Measured, key: &Key, mut visit: impl FnMut(&Block)) {
    let small =
        (layer.len() / LEAST_NODES).min(STATES_A_PIECE * key.slabs).clamp(64, u16::MAX.into());
    // A diagram that shares few nodes would have lists as long as its counts.
    let mut allowance = (layer.len() / 8).max(small);
    let mut below = Runs { layer, key, known: vec![None; layer.lens.len()] };
    let mut blocks: Vec<Option<Block>> = vec![None; layer.lens.len()];
    let mut stack = vec![layer.layer.root];
    while let Some(set) = stack.pop() {
        let (Node { var, halves }, len) = (layer.layer.nodes[set.index()], layer.lens[set.index()]);
        let block = &mut blocks[set.index()];
        if block.is_none() && len <= small.min(allowance) {
            allowance -= len;
            *block = Some(Block::flattened(below.all(set), len));
        } else if block.is_none() && var >= key.start {
            *block = Some(Block { len, runs: key.runs(layer, set), ranks: Vec::new() });
        }
        match block {
            Some(block) => visit(block),
            None => stack.extend([halves[1], halves[0]]),
        }
    }
}

/// The runs of the nodes at which paths enter the key's window.
struct Runs<'a> {
    layer: &'a Measured<'a>,
    key: &'a Key,
    known: Vec<Option<Vec<(usize, usize)>>>,
}

impl Runs<'_> {
    /// Those of any node, in the order of their ranks.
    fn all(&mut self, set: Set) -> Vec<(usize, usize)> {
        let (mut runs, mut stack) = (Vec::new(), vec![set]);
        while let Some(set) = stack.pop() {
            let Node { var, halves } = self.layer.layer.nodes[set.index()];
            if var < self.key.start {
                stack.extend([halves[1], halves[0]]);
            } else {
                let known = &mut self.known[set.index()];
                runs.extend_from_slice(known.get_or_insert_with(|| self.key.runs(self.layer, set)));
            }
        }
        runs
    }
}
