//! Cuts one step, or several in a row, into blocks for the threads.
//!
//! Variables above those that the steps touch keep their values, so each of their values is a
//! block that needs no other. A block goes through all the steps while it is in cache, and the
//! layers between are never written to memory.

use std::mem::{replace, swap, take};
use std::num::Saturating;
use std::ops::Range;

use bytemuck::cast_slice_mut;
use foldhash::HashMap;
use pulp::Arch;
use rayon::prelude::*;

use super::counts::Format;
use super::cutter::{Cutter, Part};
use super::kernel::Transfer;
use super::lanes::{lanes, unweave, weave};
use super::layer::Layer;
use super::program::{CHUNK, Program};
use super::step::Step;
use super::word::{Peak, Word};
use super::workspace::Workspace;
use crate::{Control, Error};

/// A single step is cut this fine, to keep the threads evenly busy.
const GRAIN_BYTES: usize = 1 << 19;

/// Several are cut finer if they allow it, so that a full set of lanes fits the second-level cache.
const FINE_BYTES: usize = 1 << 16;

/// Equal blocks are looked for among this many bytes at a time. Among a few hundred blocks of
/// tetrominoes, half find no match.
const MATCHED_BYTES: usize = 1 << 28;

/// A larger layer has left the cache before it is read again.
const STREAMED_BYTES: usize = 16 << 20;

/// The most steps that are taken together. Their programs are all held at once.
const MOST_FUSED: usize = 32;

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

/// Cuts `programs` into the blocks that they are run in, if a count has so many bytes.
pub(super) fn cutter<'a>(programs: &'a [&'a Program], count_bytes: usize) -> Cutter<'a> {
    let (most, variables) = match programs {
        [_] => (CHUNK.max(GRAIN_BYTES / count_bytes), u32::MAX),
        _ => {
            let untouched = programs.iter().map(|program| program.untouched);
            ((FINE_BYTES / count_bytes).max(1), untouched.fold(u32::MAX, u32::min))
        }
    };
    Cutter { programs, most, variables, ranks: 0..programs[programs.len() - 1].len }
}

/// Why the new layer was not finished.
pub(super) enum Halt {
    /// Some step needs another word in each count.
    TooNarrow,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Outcome = Result<Peak, Halt>;

/// Steps that are taken together.
pub(super) struct FusedSteps<'a> {
    /// If there are several, blocks of [`Workspace::block`] states must be independent in them all.
    pub programs: &'a [&'a Program],
    pub format: Format,
    /// Words in each count.
    pub words: usize,
    pub old: Source<'a>,
    pub workspace: &'a Workspace,
    pub arch: Arch,
    pub control: &'a Control,
}

/// A part of each program, and the place for the counts of the last.
struct Block<'a, W> {
    parts: Vec<Part>,
    /// The ranks that the first reads.
    old: Range<usize>,
    new: &'a mut [W],
}

/// The counts that a step reads.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub bytes: &'a [u8],
    pub first_rank: usize,
    pub lanes: usize,
    pub peak: Peak,
}

impl FusedSteps<'_> {
    /// Overwrites `new` with the counts that these `ranks` have after the last step.
    pub fn run(&self, ranks: Range<usize>, new: &mut [u8]) -> Outcome {
        match self.format.word_bytes {
            4 => self.share::<u32>(ranks, cast_slice_mut(new)),
            _ => self.share::<u64>(ranks, cast_slice_mut(new)),
        }
    }

    fn share<W: Word>(&self, ranks: Range<usize>, new: &mut [W]) -> Outcome {
        let (programs, bytes) = (self.programs, self.count_bytes());
        let streams = programs[programs.len() - 1].len * bytes >= STREAMED_BYTES;
        let join = |a: Outcome, b| Ok(a?.max(b?));
        let blocks = Cutter { ranks, ..cutter(programs, bytes) };
        if programs.len() == 1 || lanes(bytes) == 1 {
            return blocks.share(new, &|parts, new| self.alone(parts, new, streams), join);
        }
        let run = |mut alike: Vec<Block<W>>| match &mut alike[..] {
            [Block { parts, new, .. }] => self.alone(take(parts), new, streams),
            _ => self.together(alike),
        };
        let in_lanes = |parts, new: &mut [W]| {
            let groups = self.matched(blocks.blocks(parts), new).into_par_iter().with_max_len(1);
            groups.map(run).try_reduce(Peak::default, |a, b| Ok(a.max(b)))
        };
        Cutter { most: MATCHED_BYTES / bytes, ..blocks.clone() }.share(new, &in_lanes, join)
    }

    fn count_bytes(&self) -> usize {
        self.format.bytes(1, self.words)
    }

    /// Puts blocks that make the same additions together, up to one for each lane.
    fn matched<'b, W>(
        &self,
        blocks: impl Iterator<Item = Vec<Part>>,
        mut new: &'b mut [W],
    ) -> Vec<Vec<Block<'b, W>>> {
        let (bytes, mut groups) = (self.count_bytes(), Vec::new());
        let mut waiting = HashMap::<Vec<Part>, Vec<Block<W>>>::default();
        for parts in blocks {
            let len = parts[parts.len() - 1].len * self.words;
            let new = new.split_off_mut(..len).expect("the blocks make up the layer");
            let old = parts[0].sources(self.programs[0]);
            // Only the layers that the steps arrive in are known to have small blocks.
            if old.len() > Workspace::block(bytes) {
                groups.push(vec![Block { parts, old, new }]);
                continue;
            }
            let alike = waiting.entry(Part::relative(&parts, old.start)).or_default();
            alike.push(Block { parts, old, new });
            if alike.len() == lanes(bytes) {
                groups.push(take(alike));
            }
        }
        groups.extend(waiting.into_values().filter(|alike| !alike.is_empty()));
        groups
    }

    fn alone<W: Word>(&self, mut parts: Vec<Part>, new: &mut [W], streams: bool) -> Outcome {
        self.control.check()?;
        let (last, program) = parts.pop().zip(self.programs.last()).expect("there is a step");
        if parts.is_empty() {
            return self.step::<W>(program, last, self.old, cast_slice_mut(new), streams);
        }
        let largest = parts.iter().map(|part| part.len).fold(0, usize::max);
        self.workspace.lend(largest * self.count_bytes(), self.control, |[first, second]| {
            let (part, first_rank) = (parts[0].clone(), parts[0].start);
            let peak = self.step::<W>(self.programs[0], part, self.old, first, false)?;
            let steps = self.programs.iter().copied().zip(parts).skip(1);
            let source = self.steps::<W>(steps, [first, second], first_rank, 1, peak)?;
            self.step::<W>(program, last, source, cast_slice_mut(new), streams)
        })
    }

    /// Spare lanes repeat the last block.
    fn together<W: Word>(&self, mut blocks: Vec<Block<W>>) -> Outcome {
        self.control.check()?;
        let (words, lanes) = (self.words, lanes(self.count_bytes()));
        let old = |lane: usize| {
            let ranks = &blocks[lane.min(blocks.len() - 1)].old;
            let start = (ranks.start - self.old.first_rank) * words;
            &bytemuck::cast_slice::<_, W>(self.old.bytes)[start..][..ranks.len() * words]
        };
        let (old, first_rank) = (Vec::from_iter((0..lanes).map(old)), blocks[0].old.start);
        let steps = self.programs.iter().copied().zip(take(&mut blocks[0].parts));
        let mut new: Vec<&mut [W]> = blocks.into_iter().map(|block| block.new).collect();
        self.workspace.lend(0, self.control, |[first, second]| {
            weave(&old, words, cast_slice_mut(first), self.arch);
            let woven =
                self.steps::<W>(steps, [first, second], first_rank, lanes, self.old.peak)?;
            unweave(bytemuck::cast_slice(woven.bytes), words, &mut new, self.arch);
            Ok(woven.peak)
        })
    }

    /// Takes `steps` back and forth between two arrays, from the counts in the first.
    fn steps<'b, 'p, W: Word>(
        &self,
        steps: impl Iterator<Item = (&'p Program, Part)>,
        [mut before, mut after]: [&'b mut [u8]; 2],
        mut first_rank: usize,
        lanes: usize,
        mut peak: Peak,
    ) -> Result<Source<'b>, Halt> {
        for (program, part) in steps {
            let first_rank = replace(&mut first_rank, part.start);
            let source = Source { bytes: before, first_rank, lanes, peak };
            peak = self.step::<W>(program, part, source, after, false)?;
            swap(&mut before, &mut after);
        }
        Ok(Source { bytes: before, first_rank, lanes, peak })
    }

    fn step<W: Word>(
        &self,
        program: &Program,
        part: Part,
        Source { bytes: old, first_rank, lanes, peak }: Source,
        new: &mut [u8],
        streams: bool,
    ) -> Outcome {
        let (format, words, fan_in) = (self.format, self.words, program.fan_in());
        let (finish, top) = (format.finish(peak, fan_in), format.modest_top(peak, fan_in));
        let arch = self.arch;
        let transfer =
            Transfer { program, old, first_rank, words, lanes, finish, top, streams, arch };
        match (format.may_overflow(peak, fan_in), words) {
            (false, _) => Ok(transfer.run::<W>(part, new)),
            // A second word doubles the work, so the first is tried to its last bit.
            (true, 1) => Some(transfer.run::<Saturating<u64>>(part, new))
                .filter(|peak| peak.top < u64::MAX)
                .ok_or(Halt::TooNarrow),
            (true, _) => Err(Halt::TooNarrow),
        }
    }
}
