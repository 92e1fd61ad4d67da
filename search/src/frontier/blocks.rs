//! Cuts one step, or several in a row, into blocks for the threads.
//!
//! Variables above those that the steps touch keep their values, so each of their values is a
//! block that needs no other. A block goes through all the steps while it is in cache, and the
//! layers between are never written to memory.

use std::cell::RefCell;
use std::mem::take;
use std::num::Saturating;

use pulp::Arch;

use super::counts::Counts;
use super::kernel::{Part, Transfer};
use super::layer::Layer;
use super::program::{CHUNK, Program};
use super::stack;
use super::step::Step;
use super::word::{Peak, Word};
use crate::{Control, Error};

/// The most bytes in a block that takes several steps.
pub(super) const BLOCK_BYTES: usize = 1 << 20;

/// A single step is cut finer, to keep the threads evenly busy.
const GRAIN_BYTES: usize = 1 << 19;

/// The most steps that are taken together. Their programs are all held at once.
const MOST_FUSED: usize = 32;

thread_local! {
    /// A block's counts before and after a step.
    static BETWEEN: RefCell<[Vec<u64>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
}

/// How many of `steps`, at least one, leave blocks of `block` states independent of each other.
/// Each comes with the layer that it arrives in.
pub(super) fn fusable<'a>(
    steps: impl Iterator<Item = (&'a Step, &'a Layer)>,
    block: usize,
) -> usize {
    let (mut needed, mut untouched) = (0, u32::MAX);
    let fits = |(step, layer): &(&Step, &Layer)| {
        needed = needed.max(layer.variables_to_split(block));
        untouched = untouched.min(step.untouched());
        block > 0 && needed <= untouched && needed > 0
    };
    steps.take(MOST_FUSED).take_while(fits).count().max(1)
}

/// Cuts the new layers of several programs at the same variables.
pub(super) struct Cutter<'a> {
    pub programs: &'a [&'a Program],
    /// The most states in a block.
    pub most: usize,
    /// Items of the array for each state.
    pub words: usize,
}

impl Cutter<'_> {
    /// Gives `block` each block's part of every program and its stretch of `new`, the last
    /// program's array, on any thread.
    pub fn share<T: Send, R: Send>(
        &self,
        new: &mut [T],
        block: &(impl Fn(Vec<Part>, &mut [T]) -> R + Sync),
        join: fn(R, R) -> R,
    ) -> R {
        let parts = self.programs.iter().map(|program| Part::whole(program));
        self.cut_anywhere(parts.collect(), new, block, join)
    }

    /// Any thread may take a half, on top of whatever it was doing.
    fn cut_anywhere<T: Send, R: Send>(
        &self,
        parts: Vec<Part>,
        new: &mut [T],
        block: &(impl Fn(Vec<Part>, &mut [T]) -> R + Sync),
        join: fn(R, R) -> R,
    ) -> R {
        let variables = self.programs.iter().map(|program| program.variables).max().unwrap_or(0);
        stack::with_room(variables, || self.cut(parts, new, block, join))
    }

    fn cut<T: Send, R: Send>(
        &self,
        parts: Vec<Part>,
        new: &mut [T],
        block: &(impl Fn(Vec<Part>, &mut [T]) -> R + Sync),
        join: fn(R, R) -> R,
    ) -> R {
        if parts.iter().all(|part| part.len <= self.most) {
            return block(parts, new);
        }
        let steps = self.programs.iter().zip(&parts);
        let var = steps.clone().map(|(program, part)| part.var(program)).fold(u32::MAX, u32::min);
        let (low, high): (Vec<Part>, Vec<Part>) =
            steps.map(|(program, part)| part.halves(program, var)).unzip();
        let (first, second) = new.split_at_mut(low[low.len() - 1].len * self.words);
        let mut results = [None, None];
        let ([of_low, of_high], mut low, mut high) = (&mut results, low, high);
        side_by_side(
            &mut || *of_low = Some(self.cut_anywhere(take(&mut low), first, block, join)),
            &mut || *of_high = Some(self.cut_anywhere(take(&mut high), second, block, join)),
        );
        results.into_iter().flatten().reduce(join).expect("both halves have run")
    }
}

/// Not generic, since `rayon::join` is slow to compile and there are many kinds of number.
fn side_by_side(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    rayon::join(first, second);
}

/// Why the new layer was not finished.
pub(super) enum Halt {
    /// Some step needs another word in each count.
    TooNarrow,
    Failed(Error),
}

/// Steps that are taken together.
pub(super) struct FusedSteps<'a> {
    /// If there are several, blocks of [`BLOCK_BYTES`] must be independent in all of them.
    pub programs: &'a [&'a Program],
    pub old: &'a Counts,
    pub arch: Arch,
    pub control: &'a Control,
}

impl FusedSteps<'_> {
    /// Overwrites `new` with the counts after the last step.
    pub fn run<W: Word>(&self, new: &mut [W]) -> Result<Peak, Halt> {
        let (words, count_bytes) = (self.old.words, self.old.words * size_of::<W>());
        let most = if self.programs.len() == 1 {
            CHUNK.max(GRAIN_BYTES / count_bytes)
        } else {
            BLOCK_BYTES / count_bytes
        };
        let block = |parts, new: &mut [W]| {
            self.control.check().map_err(Halt::Failed)?;
            BETWEEN.with_borrow_mut(|between| self.block(parts, new, between))
        };
        Cutter { programs: self.programs, most, words }.share(new, &block, |a, b| Ok(a?.max(b?)))
    }

    fn block<W: Word>(
        &self,
        parts: Vec<Part>,
        new: &mut [W],
        between: &mut [Vec<u64>; 2],
    ) -> Result<Peak, Halt> {
        let Counts { format, words, mut peak, .. } = *self.old;
        let (last, room) = (parts.len() - 1, (BLOCK_BYTES + format.padding(words)) / 8);
        if last > 0 && between[0].len() < room {
            *between = [vec![0; room], vec![0; room]];
        }
        let [before, after] = between;
        let mut first_rank = 0;
        for (step, (&program, part)) in self.programs.iter().zip(parts).enumerate() {
            let old =
                if step == 0 { self.old.buffer.words() } else { bytemuck::cast_slice(before) };
            let out = if step == last {
                bytemuck::cast_slice_mut(new)
            } else {
                bytemuck::cast_slice_mut(after)
            };
            let (finish, start) = (format.finish(peak, program.fan_in()), part.start);
            let transfer = Transfer { program, old, first_rank, words, finish, arch: self.arch };
            peak = match (format.may_overflow(peak, program.fan_in()), words) {
                (false, _) => transfer.run::<W>(part, out),
                // A second word doubles the work, so the first is tried to its last bit.
                (true, 1) => Some(transfer.run::<Saturating<u64>>(part, out))
                    .filter(|peak| peak.top < u64::MAX)
                    .ok_or(Halt::TooNarrow)?,
                (true, _) => return Err(Halt::TooNarrow),
            };
            first_rank = start;
            std::mem::swap(before, after);
        }
        Ok(peak)
    }
}
