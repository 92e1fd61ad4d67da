//! Cuts one step, or several in a row, into blocks for the threads.
//!
//! Variables above those that the steps touch keep their values, so each of their values is a
//! block that needs no other. A block goes through all the steps while it is in cache, and the
//! layers between are never written to memory.

use std::cell::RefCell;
use std::num::Saturating;

use pulp::Arch;

use super::counts::Counts;
use super::kernel::{Part, Transfer};
use super::program::{CHUNK, Program};
use super::word::{Peak, Word};
use crate::{Control, Error};

/// The most bytes in a block that takes several steps.
pub(super) const BLOCK_BYTES: usize = 1 << 20;

/// A single step is cut finer, to keep the threads evenly busy.
const GRAIN_BYTES: usize = 1 << 19;

thread_local! {
    /// A block's counts before and after a step.
    static BETWEEN: RefCell<[Vec<u64>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
}

/// Why the new layer was not finished.
pub(super) enum Halt {
    /// Some step needs another word in each count.
    TooNarrow,
    Failed(Error),
}

/// Steps that are taken together.
pub(super) struct Leap<'a> {
    /// If there are several, blocks of [`BLOCK_BYTES`] must be independent in all of them.
    pub programs: &'a [&'a Program],
    pub old: &'a Counts,
    pub arch: Arch,
    pub control: &'a Control,
}

impl Leap<'_> {
    /// Overwrites `new` with the counts after the last step.
    pub fn run<W: Word>(&self, new: &mut [W]) -> Result<Peak, Halt> {
        self.share(self.programs.iter().map(|program| Part::whole(program)).collect(), new)
    }

    fn share<W: Word>(&self, parts: Vec<Part>, new: &mut [W]) -> Result<Peak, Halt> {
        let count_bytes = self.old.words * size_of::<W>();
        let most = if parts.len() == 1 {
            CHUNK.max(GRAIN_BYTES / count_bytes)
        } else {
            BLOCK_BYTES / count_bytes
        };
        if parts.iter().all(|part| part.len <= most) {
            self.control.check().map_err(Halt::Failed)?;
            return BETWEEN.with_borrow_mut(|between| self.block(parts, new, between));
        }
        let steps = self.programs.iter().zip(&parts);
        let var = steps.clone().map(|(program, part)| part.var(program)).fold(u32::MAX, u32::min);
        let (low, high): (Vec<Part>, Vec<Part>) =
            steps.map(|(program, part)| part.halves(program, var)).unzip();
        let (first, second) = new.split_at_mut(low[low.len() - 1].len * self.old.words);
        let (low, high) = rayon::join(|| self.share(low, first), || self.share(high, second));
        Ok(low?.max(high?))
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
