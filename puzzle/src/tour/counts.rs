//! Carries the counts from layer to layer, and traces one tour back through them.

use bitvec::vec::BitVec;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::Goal;
use super::layer::{DEAD, Flow, Layer, Link};
use super::scan::Scan;
use crate::Puzzle;
use tilecount_search::problem::PlacementId;
use tilecount_search::{Control, Reservation, Result};

/// What the search found.
pub(super) struct Counted {
    pub(super) count: BigUint,
    /// The steps of one tour, in no order.
    pub(super) steps: Option<Vec<PlacementId>>,
    pub(super) states: u64,
}

pub(super) fn run(board: &Puzzle, goal: &Goal, trace: bool, control: &Control) -> Result<Counted> {
    let (mut scan, mut layer) = (Scan::new(board, control)?, Layer::first(goal, control)?);
    let mut plan = || scan.next().map(|step| layer.advance(&step, goal, control)).transpose();
    let (mut old, mut new) = (Counts::new(control)?, Counts::new(control)?);
    old.reshape(1, 1)?;
    old.words[0] = 1;
    let (mut history, mut history_memory) = (Vec::new(), control.reserve(0)?);
    let (mut states, mut done, mut planned) = (1, 0, plan()?);
    while let Some(flow) = planned {
        let mut carry = || new.fill(&mut old, &flow, control);
        // Which states come next does not depend on the counts, so the two overlap.
        let (carried, next) =
            if states > 1 << 12 { rayon::join(carry, &mut plan) } else { (carry(), plan()) };
        carried?;
        planned = next?;
        if trace {
            history_memory.grow(old.len() as u64 / 8 + 64)?;
            history.push((old.reached(), flow));
        }
        std::mem::swap(&mut old, &mut new);
        states = states.max(old.len() as u64);
        done += 1;
        control.progress("counting tours", f64::from(done) / board.cell_count() as f64);
    }
    let bytes: Vec<u8> = old.words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let count = BigUint::from_bytes_le(&bytes);
    let steps = (trace && count != BigUint::ZERO).then(|| trace_back(&history));
    Ok(Counted { count, steps, states })
}

/// The edges along one chain of reached states that ends in the last layer's only state.
fn trace_back(history: &[(BitVec, Flow)]) -> Vec<PlacementId> {
    let (mut state, mut steps) = (0, Vec::new());
    for (reached, flow) in history.iter().rev() {
        let block = flow.starts.partition_point(|&start| start <= state) - 1;
        let pattern = (state - flow.starts[block]) as u32;
        let mut sources = flow.links[block].iter().flat_map(|link| {
            let map = (link.source..).zip(&flow.maps[link.map as usize]);
            map.filter(move |&(_, &new)| new == pattern).map(move |(old, _)| (old, link.taken))
        });
        let (old, taken) = sources.find(|&(old, _)| reached[old]).expect("a count has a source");
        let edges = (0..).zip(&flow.edges).filter(|(bit, _)| taken >> bit & 1 == 1);
        steps.extend(edges.map(|(_, &edge)| edge));
        state = old;
    }
    steps
}

/// A count for each state, all of one width, the least word first.
struct Counts {
    words: Vec<u64>,
    width: usize,
    memory: Reservation,
}

impl Counts {
    fn new(control: &Control) -> Result<Self> {
        Ok(Self { words: Vec::new(), width: 1, memory: control.reserve(0)? })
    }

    fn len(&self) -> usize {
        self.words.len() / self.width
    }

    fn reached(&self) -> BitVec {
        self.words.chunks(self.width).map(|count| count.iter().any(|&word| word != 0)).collect()
    }

    /// Keeps the words that there are, whatever they now mean.
    fn reshape(&mut self, len: usize, width: usize) -> Result<()> {
        let words = len * width;
        if words > self.words.capacity() {
            self.memory.resize(8 * words as u64)?;
            self.words.reserve_exact(words - self.words.len());
        }
        self.words.resize(words, 0);
        self.width = width;
        Ok(())
    }

    fn widen(&mut self) -> Result<()> {
        let (len, width) = (self.len(), self.width);
        self.reshape(len, width + 1)?;
        for state in (0..len).rev() {
            self.words.copy_within(state * width..(state + 1) * width, state * (width + 1));
            self.words[state * (width + 1) + width] = 0;
        }
        Ok(())
    }

    /// Becomes the layer after `old`. If a sum overflows, the layer is made again a word wider.
    fn fill(&mut self, old: &mut Self, flow: &Flow, control: &Control) -> Result<()> {
        while !self.try_fill(old, flow, control)? {
            old.widen()?;
        }
        Ok(())
    }

    fn try_fill(&mut self, old: &Self, flow: &Flow, control: &Control) -> Result<bool> {
        const BLOCKS_PER_TASK: usize = 512;
        let (blocks, width) = (flow.links.len(), old.width);
        self.reshape(flow.starts[blocks], width)?;
        let gather = match width {
            1 => gather::<1>,
            2 => gather::<2>,
            3 => gather::<3>,
            4 => gather::<4>,
            _ => gather::<0>,
        };
        let words = |from: usize, to: usize| (flow.starts[to] - flow.starts[from]) * width;
        let mut rest = &mut self.words[..];
        let tasks = (0..blocks).step_by(BLOCKS_PER_TASK).map(|first| {
            let end = blocks.min(first + BLOCKS_PER_TASK);
            (first..end, rest.split_off_mut(..words(first, end)).expect("blocks fill the layer"))
        });
        let fits = tasks.collect::<Vec<_>>().into_par_iter().map(|(blocks, target)| {
            control.check()?;
            Ok(blocks.clone().all(|block| {
                let target =
                    &mut target[words(blocks.start, block)..words(blocks.start, block + 1)];
                gather(target, &flow.links[block], &flow.maps, old)
            }))
        });
        fits.try_reduce(|| true, |a, b| Ok(a && b))
    }
}

/// Sums one block, and says whether the sums fit. `WIDTH` is that of `old`, or 0 for any.
fn gather<const WIDTH: usize>(
    target: &mut [u64],
    links: &[Link],
    maps: &[Vec<u32>],
    old: &Counts,
) -> bool {
    let width = if WIDTH == 0 { old.width } else { WIDTH };
    let mut overflow = false;
    target.fill(0);
    for link in links {
        let counts = old.words[link.source * width..].chunks_exact(width);
        for (&new, count) in maps[link.map as usize].iter().zip(counts) {
            if new != DEAD {
                let mut carry = false;
                for (sum, &word) in target[new as usize * width..][..width].iter_mut().zip(count) {
                    (*sum, carry) = sum.carrying_add(word, carry);
                }
                overflow |= carry;
            }
        }
    }
    !overflow
}
