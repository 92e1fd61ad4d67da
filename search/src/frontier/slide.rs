//! A step within one array.
//!
//! The old layer lies at one end of the array, and the new one is written at the other. If they
//! overlap, it is written in waves from its far end, each over counts that no later wave reads.

use std::ops::Range;

use pulp::Arch;

use super::Index;
use super::blocks::{FusedSteps, Halt, Source, cutter};
use super::counts::Counts;
use super::cutter::{Cutter, Part};
use super::program::Program;
use super::word::Peak;
use super::workspace::Workspace;
use crate::{Control, Result};

/// Layers that overlap are cut into about so many segments, of which a wave takes all that it can.
const SEGMENTS: usize = 256;

/// The offset exceeds what the tightest segment needs by this fraction of a layer, so that a wave
/// has work for every thread.
const SLACK: usize = 32;

/// Layers of up to this size do not overlap, since waves would cost more than they save.
pub(super) const LEAST_OFFSET_BYTES: usize = 32 << 20;

/// What an array needs beyond one layer, for steps that leave its leading variables alone.
pub(super) const LEAST_SHARE: f64 = 3.0 / SLACK as f64;

/// The bytes that an array may need for the steps into and out of a layer of so many `bytes`.
pub(super) fn forecast(index: &Index, layer: usize, bytes: f64) -> f64 {
    let (len, steps) = (index.len(layer), layer.saturating_sub(1)..index.plan.len().min(layer + 1));
    let untouched = || steps.map(|step| index.plan.step(step).untouched()).min().unwrap_or(0);
    let least = LEAST_OFFSET_BYTES as f64;
    if bytes <= least || untouched() < index.layer(layer).variables_to_split(len / SLACK) {
        return 2.0 * bytes;
    }
    bytes + least.max(LEAST_SHARE * bytes)
}

/// Neighbouring ranks of the new layer, and those of the old that are still needed when it is due.
#[derive(Clone)]
struct Segment {
    new: Range<usize>,
    old: Range<usize>,
}

/// Steps that are taken together, and where their layers lie. A place in the array holds one count.
pub(super) struct Slide<'a> {
    programs: &'a [&'a Program],
    len: usize,
    /// Whether the old layer is the one at the start of the array.
    is_upward: bool,
    /// The place where the other one starts.
    offset: usize,
    /// Whether that had to be further than the room allowed.
    pub is_enlarged: bool,
    /// The places after the old counts that the kernel must be able to read.
    margin: usize,
    /// Those still to be written, the next one last.
    segments: Vec<Segment>,
}

impl<'a> Slide<'a> {
    /// Within an array of `room` places and the margin, or a larger one if the steps need that.
    pub fn new(programs: &'a [&'a Program], old: &Counts, room: usize) -> Self {
        let (len, margin) = (programs[programs.len() - 1].len, Counts::margin(old.words));
        let is_upward = old.start == 0;
        let offset = if is_upward { room + margin - len } else { old.start };
        let whole = Segment { new: 0..len, old: 0..old.len };
        let mut slide = Self {
            programs,
            len,
            is_upward,
            offset,
            is_enlarged: false,
            margin,
            segments: Vec::new(),
        };
        let apart = slide.least_offset(&whole);
        if offset < apart {
            slide.cut(old);
            let least = slide.segments.iter().map(|segment| slide.least_offset(segment)).max();
            let (least, slack) = (least.unwrap_or(0), len / SLACK);
            if offset < least + slack {
                (slide.offset, slide.is_enlarged) = (apart.min(least + 2 * slack), true);
            }
        }
        if slide.offset >= apart {
            slide.segments = vec![whole];
        }
        slide
    }

    fn cut(&mut self, old: &Counts) {
        let blocks = cutter(self.programs, old.format.bytes(1, old.words));
        let cutter = Cutter { most: blocks.most.max(self.len / SEGMENTS), ..blocks };
        let segment = |parts: Vec<Part>| Segment {
            new: parts[parts.len() - 1].ranks(),
            old: parts[0].sources(self.programs[0]),
        };
        self.segments = cutter.blocks(cutter.whole()).map(segment).collect();
        if !self.is_upward {
            self.segments.reverse();
        }
        for at in 1..self.segments.len() {
            self.segments[at].old = hull(&self.segments[at].old, &self.segments[at - 1].old);
        }
    }

    /// The least offset at which the new counts of `segment` are clear of its old ones.
    fn least_offset(&self, Segment { new, old }: &Segment) -> usize {
        match self.is_upward {
            true => (old.end + self.margin).saturating_sub(new.start),
            false => new.end.saturating_sub(old.start),
        }
    }

    /// The places that it takes, the margin aside.
    pub fn room(&self, old: &Counts) -> usize {
        let upper = if self.is_upward { self.len } else { old.len };
        old.len.max((self.offset + upper).saturating_sub(self.margin))
    }

    /// Whether new counts replace old ones, so that a failure on the way loses the layer.
    pub fn overwrites(&self) -> bool {
        self.segments.len() > 1
    }

    /// Enlarges the array, and moves the old layer to its place.
    pub fn prepare(&self, counts: &mut Counts, control: &Control) -> Result<()> {
        counts.make_room(self.room(counts), self.margin, counts.words, control)?;
        counts.move_to(if self.is_upward { 0 } else { self.offset });
        Ok(())
    }

    /// Replaces the counts with those after the last step, in more words if they need them.
    pub fn run(
        mut self,
        counts: &mut Counts,
        workspace: &Workspace,
        arch: Arch,
        control: &Control,
    ) -> Result<()> {
        let start = if self.is_upward { self.offset } else { 0 };
        let (mut written, mut peak) = (None::<Range<usize>>, Peak::default());
        while let Some((Segment { new, old }, left)) = self.next_wave() {
            let (format, words) = (counts.format, counts.words);
            let (read, write) = (moved(&old, counts.start), moved(&new, start));
            let bytes = |places: usize| format.bytes(places, words);
            let array = counts.buffer.words_mut::<u8>();
            let (sources, sums) = if self.is_upward {
                let (below, above) = array.split_at_mut(bytes(write.start));
                (&below[bytes(read.start)..], above)
            } else {
                let (below, above) = array.split_at_mut(bytes(read.start));
                (&*above, &mut below[bytes(write.start)..])
            };
            let old = Source { bytes: sources, first_rank: old.start, lanes: 1, peak: counts.peak };
            let programs = self.programs;
            let fused = FusedSteps { programs, format, words, old, workspace, arch, control };
            match fused.run(new, &mut sums[..bytes(write.len())]) {
                Ok(of_wave) => {
                    peak = peak.max(of_wave);
                    written = Some(written.map_or(write.clone(), |all| hull(&all, &write)));
                    self.segments.truncate(left);
                }
                Err(Halt::TooNarrow) => {
                    counts.make_room(self.room(counts), self.margin, words + 1, control)?;
                    counts.widen([read, written.clone().unwrap_or_default()]);
                    peak = format.widened(peak);
                }
                Err(Halt::Failed(error)) => return Err(error),
            }
        }
        (counts.start, counts.len, counts.peak) = (start, self.len, peak);
        Ok(())
    }

    /// The next segments that can be written at once, and the number of those left after them.
    fn next_wave(&self) -> Option<(Segment, usize)> {
        let next = self.segments.last()?;
        let with = |last: &Segment| Segment { new: hull(&next.new, &last.new), ..next.clone() };
        let left =
            self.segments.partition_point(|last| self.least_offset(&with(last)) > self.offset);
        Some((with(&self.segments[left]), left))
    }
}

fn hull(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

fn moved(ranks: &Range<usize>, by: usize) -> Range<usize> {
    ranks.start + by..ranks.end + by
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::frontier::counts::{Arithmetic, Format};
    use crate::frontier::stepper::Stepper;

    #[test]
    fn counts_may_gain_a_word_in_any_wave() {
        let control = Control::new(1 << 30);
        let index =
            Index::best(&crate::testing::problem("10x12", "tetrominoes"), &control).unwrap();
        let format = Format::new(Arithmetic::Exact, index.plan.most_moves);
        for seed in 0..12 {
            let [overlapping, apart] = [0, usize::MAX].map(|least| {
                let random = &mut ChaCha8Rng::seed_from_u64(seed);
                let from = random.random_range(50..70);
                let to = if random.random() { from + 6 } else { from - 6 };
                let mut counts = Counts::ones(format, from, index.len(from), &control).unwrap();
                let mut stepper = Stepper::new(&index, from, to, &control);
                stepper.least_offset_bytes = least;
                stepper.least_fused_bytes = [0, usize::MAX][random.random_range(0..2)];
                // The layer changes ends with every step.
                (0..seed % 2).for_each(|_| stepper.advance(&mut counts).unwrap());
                let words = &mut counts.buffer.words_mut()[counts.start..][..counts.len];
                words.fill_with(|| u64::from(random.random::<u32>()));
                words[random.random_range(0..words.len())] = u64::MAX;
                counts.peak = Peak::of(words, 1);
                while !stepper.is_done() {
                    stepper.advance_by(&mut counts, usize::MAX).unwrap();
                }
                assert_eq!(counts.words, 2);
                Vec::from_iter((0..counts.len).step_by(17).map(|rank| counts.get(rank)))
            });
            assert!(overlapping == apart, "seed {seed}");
        }
    }
}
