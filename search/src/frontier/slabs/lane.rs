//! One slab at a time: put together from its pieces, carried through a stretch, and cut up again.

use std::ops::Range;

use pulp::Arch;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bins::{Bin, Pages};
use super::key::{Key, Measured};
use crate::frontier::Arithmetic;
use crate::frontier::blocks::{BLOCK_BYTES, FusedSteps, Halt, fusable};
use crate::frontier::buffer::Buffer;
use crate::frontier::counts::{Counts, Format};
use crate::frontier::layer::Layer;
use crate::frontier::program::Program;
use crate::frontier::step::{Direction, Step};
use crate::frontier::word::{Finish, Peak, Word};
use crate::{Control, Error, Result};

/// Smaller slabs stay in cache without taking steps together.
const LEAST_FUSED_BYTES: usize = 4 * BLOCK_BYTES;

/// The pieces that one slab has for one rank. Their counts lie one after another.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Parcel {
    pub source: usize,
    pub shift: u64,
    /// The slab that each is for, and its bytes.
    pub pieces: Vec<(usize, usize)>,
}

impl Parcel {
    pub fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| piece.1).sum()
    }
}

/// Two arrays, each of which holds any slab.
pub(super) struct Lane {
    pub counts: Counts,
    /// The other array of a step, and the place of the pieces before and after a stretch.
    pub spare: Buffer,
}

impl Lane {
    pub fn new(format: Format, capacity: usize, control: &Control) -> Result<Self> {
        let array = || Buffer::new(format.bytes(capacity, 1), format.padding(1), control);
        let (peak, buffer) = (Peak::default(), array()?);
        let counts = Counts { format, layer: 0, len: 0, words: 1, peak, shift: 0, buffer };
        Ok(Self { counts, spare: array()? })
    }

    /// Takes up the slab whose states are `layer`. Its pieces came from the slabs of `sources`, and
    /// none has a greater exponent than `shift`.
    pub fn gather(
        &mut self,
        (pages, bin): (&Pages, &Bin),
        layer: &Layer,
        sources: &Key,
        shift: u64,
    ) -> Result<()> {
        pages.read(bin, self.spare.words_mut())?;
        match self.counts.format.word_bytes {
            4 => self.interleave::<u32>(bin, &Measured::new(layer), sources, shift),
            _ => self.interleave::<u64>(bin, &Measured::new(layer), sources, shift),
        }
        Ok(())
    }

    fn interleave<W: Word>(&mut self, bin: &Bin, layer: &Measured, sources: &Key, shift: u64) {
        let (mut unread, mut rest) = (vec![&[][..]; sources.slabs], self.spare.words_mut::<u8>());
        for piece in &bin.pieces {
            let bytes = rest.split_off_mut(..piece.bytes).expect("the array holds any slab");
            if piece.shift < shift {
                // By then every word but 0 has been rounded up to 1.
                let bits = (shift - piece.shift).min(63) as u32;
                Finish::Shrink(bits).apply::<W>(bytemuck::cast_slice_mut(bytes), 1);
            }
            unread[piece.source] = bytes;
        }
        let mut unwritten = self.counts.buffer.words_mut::<u8>();
        sources.for_each_run(layer, |source, len| {
            copy_run(&mut unread[source], &mut unwritten, len * size_of::<W>());
        });
        assert!(unread.iter().all(|bytes| bytes.is_empty()), "a piece misfits its slab");
        let peak = Peak::of(&self.counts.buffer.words::<W>()[..layer.len()], 1);
        (self.counts.len, self.counts.peak, self.counts.shift) = (layer.len(), peak, shift);
    }

    /// Takes `steps`, from the first of the slab's `layers` to the last.
    pub fn carry(&mut self, steps: &[Step], layers: &[Layer], control: &Control) -> Result<()> {
        let mut done = 0;
        while done < steps.len() {
            let (steps, layers) = (&steps[done..], &layers[done..]);
            let format = self.counts.format;
            // Each block of an upper bound would need an exponent of its own.
            let count = if self.counts.bytes().len() < LEAST_FUSED_BYTES
                || format.arithmetic == Arithmetic::UpperBound
            {
                1
            } else {
                fusable(steps.iter().zip(&layers[1..]), BLOCK_BYTES / format.word_bytes)
            };
            done += match self.take(&steps[..count], layers, control) {
                Err(Error::Memory { .. }) if count > 1 => {
                    self.take(&steps[..1], layers, control)?
                }
                outcome => outcome?,
            };
        }
        Ok(())
    }

    /// Takes `steps` together, and gives their number.
    fn take(&mut self, steps: &[Step], layers: &[Layer], control: &Control) -> Result<usize> {
        let compile = |(step, pair): (&Step, &[Layer])| {
            Program::between([&pair[0], &pair[1]], step, &step.moves, Direction::Forward, control)
        };
        let programs = steps.par_iter().zip(layers.par_windows(2)).map(compile);
        let programs: Vec<Program> = programs.collect::<Result<_>>()?;
        let (old, len) = (&mut self.counts, programs[programs.len() - 1].len);
        let fused =
            FusedSteps { programs: &Vec::from_iter(&programs), old, arch: Arch::new(), control };
        let outcome = match old.format.word_bytes {
            4 => fused.run::<u32>(&mut self.spare.words_mut()[..len]),
            _ => fused.run::<u64>(&mut self.spare.words_mut()[..len]),
        };
        let peak = outcome.map_err(|halt| match halt {
            Halt::Failed(error) => error,
            Halt::TooNarrow => unreachable!("only exact counts outgrow their words"),
        })?;
        if let Finish::Shrink(bits) = old.format.finish(old.peak, programs[0].fan_in()) {
            old.shift += u64::from(bits);
        }
        (old.len, old.peak) = (len, peak);
        std::mem::swap(&mut old.buffer, &mut self.spare);
        Ok(steps.len())
    }

    /// Cuts the counts of slab `source`, whose states are `layer`, into a piece for each slab of
    /// `next`. For each rank, gives its parcel and where that lies in the spare array.
    pub fn scatter(
        &mut self,
        source: usize,
        layer: &Layer,
        next: &Key,
        ranks: usize,
    ) -> Vec<(Parcel, Range<usize>)> {
        let (layer, word) = (Measured::new(layer), self.counts.format.word_bytes);
        let (sizes, mut rest) = (next.sizes(&layer), self.spare.words_mut::<u8>());
        let mut unwritten: Vec<&mut [u8]> = sizes.iter().map(|_| &mut [][..]).collect();
        let (mut parcels, mut start) = (Vec::new(), 0);
        for rank in 0..ranks {
            let slabs = (rank..next.slabs).step_by(ranks).filter(|&slab| sizes[slab] > 0);
            let pieces: Vec<_> = slabs.map(|slab| (slab, sizes[slab] * word)).collect();
            for &(slab, bytes) in &pieces {
                unwritten[slab] = rest.split_off_mut(..bytes).expect("the array holds any slab");
            }
            let parcel = Parcel { source, shift: self.counts.shift, pieces };
            let end = start + parcel.bytes();
            parcels.push((parcel, std::mem::replace(&mut start, end)..end));
        }
        let mut unread = self.counts.bytes();
        next.for_each_run(&layer, |slab, len| {
            copy_run(&mut unread, &mut unwritten[slab], len * word)
        });
        parcels
    }
}

/// Moves `len` bytes from the start of `from` to that of `to`, and steps both past them. It may
/// write further into `to`, since a copy of a fixed length is several times quicker for short runs.
#[inline(always)]
fn copy_run(from: &mut &[u8], to: &mut &mut [u8], len: usize) {
    const SHORT: usize = 64;
    match (from.first_chunk::<SHORT>(), to.first_chunk_mut::<SHORT>()) {
        (Some(from), Some(to)) if len <= SHORT => *to = *from,
        _ => to[..len].copy_from_slice(&from[..len]),
    }
    (*from, *to) = (&from[len..], &mut std::mem::take(to)[len..]);
}
