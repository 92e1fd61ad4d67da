//! One slab at a time: put together from its pieces, carried through a stretch, and cut up again.

use std::ops::Range;

use pulp::Arch;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bins::{Bin, Pages};
use super::key::{Key, Measured};
use super::shuffle;
use crate::frontier::Arithmetic;
use crate::frontier::blocks::{FusedSteps, Halt, Source, fusable};
use crate::frontier::buffer::Buffer;
use crate::frontier::counts::{Counts, Format};
use crate::frontier::layer::Layer;
use crate::frontier::program::Program;
use crate::frontier::step::{Direction, Step};
use crate::frontier::word::{Finish, Peak, Word};
use crate::frontier::workspace::Workspace;
use crate::{Control, Error, Result};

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

/// For each rank, its parcel and where that lies in the spare array.
pub(super) type Parcels = Vec<(Parcel, Range<usize>)>;

/// Two arrays, each of which holds any slab.
pub(super) struct Lane {
    pub counts: Counts,
    /// The other array of a step, and the place of the pieces before and after a stretch.
    pub spare: Buffer,
}

impl Lane {
    pub fn new(format: Format, capacity: usize, control: &Control) -> Result<Self> {
        let padding = format.bytes(Counts::margin(1), 1);
        let array = || Buffer::new(format.bytes(capacity, 1), padding, control);
        let (peak, buffer) = (Peak::default(), array()?);
        let counts =
            Counts { format, layer: 0, len: 0, words: 1, peak, shift: 0, buffer, start: 0 };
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
        let (mut pieces, mut rest) = (vec![&[][..]; sources.slabs], self.spare.words_mut::<W>());
        for piece in &bin.pieces {
            let words =
                rest.split_off_mut(..piece.bytes / size_of::<W>()).expect("it holds any slab");
            if piece.shift < shift {
                // By 63 bits every word but 0 has been rounded up to 1.
                Finish::Shrink((shift - piece.shift).min(63) as u32).apply(words, 1);
            }
            pieces[piece.source] = words;
        }
        shuffle::gather(layer, sources, self.counts.buffer.words_mut(), &mut pieces);
        let peak = Peak::of(&self.counts.buffer.words::<W>()[..layer.len()], 1);
        (self.counts.len, self.counts.peak, self.counts.shift) = (layer.len(), peak, shift);
    }

    /// Takes `steps`, from the first of the slab's `layers` to the last.
    pub fn carry(
        &mut self,
        steps: &[Step],
        layers: &[Layer],
        workspace: &Workspace,
        control: &Control,
    ) -> Result<()> {
        let mut done = 0;
        while done < steps.len() {
            let (steps, layers) = (&steps[done..], &layers[done..]);
            let format = self.counts.format;
            // Each block of an upper bound would need an exponent of its own.
            let count = if self.counts.bytes().len() < Workspace::LEAST_LAYER_BYTES
                || format.arithmetic == Arithmetic::UpperBound
            {
                1
            } else {
                fusable(steps.iter().zip(&layers[1..]), Workspace::block(format.word_bytes))
            };
            done += match self.take(&steps[..count], layers, workspace, control) {
                Err(Error::Memory { .. }) if count > 1 => {
                    self.take(&steps[..1], layers, workspace, control)?
                }
                outcome => outcome?,
            };
        }
        Ok(())
    }

    /// Takes `steps` together, and gives their number.
    fn take(
        &mut self,
        steps: &[Step],
        layers: &[Layer],
        workspace: &Workspace,
        control: &Control,
    ) -> Result<usize> {
        let compile = |(step, pair): (&Step, &[Layer])| {
            Program::between([&pair[0], &pair[1]], step, &step.moves, Direction::Forward, control)
        };
        let programs = steps.par_iter().zip(layers.par_windows(2)).map(compile);
        let programs: Vec<Program> = programs.collect::<Result<_>>()?;
        let (old, len) = (&mut self.counts, programs[programs.len() - 1].len);
        let fused = FusedSteps {
            programs: &Vec::from_iter(&programs),
            format: old.format,
            words: 1,
            old: Source { bytes: old.buffer.words(), first_rank: 0, lanes: 1, peak: old.peak },
            workspace,
            arch: Arch::new(),
            control,
        };
        let outcome = fused.run(0..len, &mut self.spare.words_mut()[..old.format.bytes(len, 1)]);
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
    /// `next`.
    pub fn scatter(&mut self, source: usize, layer: &Layer, next: &Key, ranks: usize) -> Parcels {
        match self.counts.format.word_bytes {
            4 => self.deal::<u32>(source, &Measured::new(layer), next, ranks),
            _ => self.deal::<u64>(source, &Measured::new(layer), next, ranks),
        }
    }

    fn deal<W: Word>(
        &mut self,
        source: usize,
        layer: &Measured,
        next: &Key,
        ranks: usize,
    ) -> Parcels {
        let (sizes, mut rest) = (next.sizes(layer), self.spare.words_mut::<W>());
        let mut places: Vec<&mut [W]> = sizes.iter().map(|_| &mut [][..]).collect();
        let (mut parcels, mut start) = (Vec::new(), 0);
        for rank in 0..ranks {
            let mut parcel = Parcel { source, shift: self.counts.shift, pieces: Vec::new() };
            for slab in (rank..next.slabs).step_by(ranks).filter(|&slab| sizes[slab] > 0) {
                places[slab] = rest.split_off_mut(..sizes[slab]).expect("it holds any slab");
                parcel.pieces.push((slab, size_of_val(places[slab])));
            }
            let end = start + parcel.bytes();
            parcels.push((parcel, std::mem::replace(&mut start, end)..end));
        }
        shuffle::scatter(layer, next, self.counts.buffer.words(), &mut places);
        parcels
    }
}
