//! One layer's counts, and the arithmetic that they are kept in.
//!
//! No sum can wrap. Remainders and the lower words of exact counts are kept at or below
//! [`Format::room`], and no count receives more additions in a step than the plan has moves. The
//! top word of an exact count is watched, and another is added before it is full.

use std::cmp::Reverse;
use std::ops::Range;

use num_bigint::BigUint;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::buffer::Buffer;
use super::kernel::MOST_UNROLLED;
use super::program::REACH;
use super::word::{Finish, Peak};
use crate::{Control, Result};

/// What a pass computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arithmetic {
    /// The counts, in as many words as each layer needs.
    Exact,
    /// Their remainders by a number that leaves room in a word for the sums of a step.
    Modulo(u64),
    /// Numbers no smaller than the counts, in one narrow word and an exponent for the whole layer.
    UpperBound,
}

/// How counts are laid out for one plan.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub arithmetic: Arithmetic,
    /// 4 or 8.
    pub word_bytes: usize,
    /// The greatest word that survives any step.
    pub room: u64,
    /// Each word of an exact count is worth 2 to this power of the one below. The spare bits let
    /// carries wait for several steps.
    pub radix_bits: u32,
}

impl Format {
    /// Narrow words are used while they leave this much room.
    const LEAST_NARROW_ROOM: u64 = 1 << 22;

    pub fn new(arithmetic: Arithmetic, most_moves: usize) -> Self {
        let narrow_room = u64::from(u32::MAX) / most_moves as u64;
        let is_narrow = match arithmetic {
            Arithmetic::Exact => false,
            Arithmetic::Modulo(modulus) => modulus <= narrow_room,
            Arithmetic::UpperBound => narrow_room >= Self::LEAST_NARROW_ROOM,
        };
        let (word_bytes, room) =
            if is_narrow { (4, narrow_room) } else { (8, u64::MAX / most_moves as u64) };
        Self { arithmetic, word_bytes, room, radix_bits: room.ilog2() - 5 }
    }

    /// About how many words an exact count of `bits` bits takes.
    pub fn words_for(self, bits: f64) -> f64 {
        if bits <= 64.0 {
            return 1.0;
        }
        1.0 + ((bits - f64::from(self.room.ilog2())) / f64::from(self.radix_bits)).ceil()
    }

    /// Whether the top word of an exact count could overflow, carry included.
    pub fn may_overflow(self, peak: Peak, fan_in: u32) -> bool {
        let most = u64::MAX - (u64::MAX >> self.radix_bits);
        self.arithmetic == Arithmetic::Exact && peak.top > most / u64::from(fan_in)
    }

    /// A bound on the top words after a step, if it is too low to bring on another word.
    pub fn modest_top(self, peak: Peak, fan_in: u32) -> Option<u64> {
        peak.top.checked_mul(fan_in.into()).filter(|&top| top <= self.room / 2)
    }

    /// What brings the sums of a step back within `room`.
    pub fn finish(self, peak: Peak, fan_in: u32) -> Finish {
        let worst = if self.arithmetic == Arithmetic::Exact { peak.lower } else { peak.top };
        // The measured peak is an OR of words, which may be above what is proven.
        let sum = worst.min(self.room) * u64::from(fan_in);
        match self.arithmetic {
            _ if sum <= self.room => Finish::Nothing,
            Arithmetic::Exact => Finish::Carry(self.radix_bits),
            Arithmetic::Modulo(modulus) => Finish::Reduce(modulus),
            Arithmetic::UpperBound => {
                Finish::Shrink(sum.div_ceil(self.room).next_power_of_two().ilog2())
            }
        }
    }

    /// Bounds on the same exact counts when they have one more word.
    pub fn widened(self, peak: Peak) -> Peak {
        Peak { top: peak.top >> self.radix_bits, lower: peak.lower.max((1 << self.radix_bits) - 1) }
    }

    pub fn bytes(self, len: usize, words: usize) -> usize {
        len.saturating_mul(words * self.word_bytes)
    }
}

/// For each live state of a layer, the number of ways from the start, or to the end.
pub(super) struct Counts {
    pub format: Format,
    pub layer: usize,
    pub len: usize,
    /// Words in each count, the least significant first.
    pub words: usize,
    pub peak: Peak,
    /// The exponent of an upper bound.
    pub shift: u64,
    pub buffer: Buffer,
    /// The place of the first count in the buffer.
    pub start: usize,
}

impl Counts {
    /// A count of 1 for each of `len` states.
    pub fn ones(format: Format, layer: usize, len: usize, control: &Control) -> Result<Self> {
        let mut buffer = Buffer::new(format.bytes(len, 1), 0, control)?;
        match format.word_bytes {
            4 => buffer.words_mut::<u32>()[..len].fill(1),
            _ => buffer.words_mut::<u64>()[..len].fill(1),
        }
        let peak = Peak { top: 1, lower: 0 };
        Ok(Self { format, layer, len, words: 1, peak, shift: 0, buffer, start: 0 })
    }

    /// The places after such counts that a step must be able to read.
    pub fn margin(words: usize) -> usize {
        if words <= MOST_UNROLLED { REACH } else { 0 }
    }

    pub fn bytes(&self) -> &[u8] {
        let bytes = |len| self.format.bytes(len, self.words);
        &self.buffer.words()[bytes(self.start)..][..bytes(self.len)]
    }

    /// A copy that takes no more memory than it must.
    pub fn compact(&self, control: &Control) -> Result<Self> {
        Ok(self.copied_to(Buffer::new(self.bytes().len(), 0, control)?))
    }

    pub fn copied_to(&self, mut buffer: Buffer) -> Self {
        const PART: usize = 1 << 22;
        let copy = buffer.words_mut()[..self.bytes().len()].par_chunks_mut(PART);
        copy.zip(self.bytes().par_chunks(PART)).for_each(|(copy, part)| copy.copy_from_slice(part));
        Self { buffer, start: 0, ..*self }
    }

    /// Gives the buffer `room` places for counts of `words` words, a `margin` between two layers,
    /// and one after them.
    pub fn make_room(
        &mut self,
        room: usize,
        margin: usize,
        words: usize,
        control: &Control,
    ) -> Result<()> {
        let bytes = |len| self.format.bytes(len, words);
        self.buffer.grow(bytes(room), bytes(2 * margin), control)
    }

    pub fn move_to(&mut self, start: usize) {
        if start != self.start {
            let bytes = |len| self.format.bytes(len, self.words);
            let (from, to) = (bytes(self.start)..bytes(self.start + self.len), bytes(start));
            self.buffer.words_mut::<u8>().copy_within(from, to);
            self.start = start;
        }
    }

    /// Adds a word to each exact count in these `places`, which keep their numbers. The buffer must
    /// have the room, and all its other places are lost.
    pub fn widen(&mut self, mut places: [Range<usize>; 2]) {
        /// So many words are copied out of the way sooner than threads could start.
        const FEW: usize = 1 << 14;
        let (words, bits) = (self.words, self.format.radix_bits);
        let spread = |old: &[u64], new: &mut [u64]| {
            let counts = old.par_chunks_exact(words).zip(new.par_chunks_exact_mut(words + 1));
            counts.with_min_len(FEW).for_each(|(old, new)| {
                new.iter_mut().zip(old).for_each(|(new, old)| *new = *old);
                new[words - 1] = old[words - 1] & ((1 << bits) - 1);
                new[words] = old[words - 1] >> bits;
            });
        };
        places.sort_by_key(|places| Reverse(places.start));
        for Range { start, mut end } in places {
            while start < end {
                // From here on, counts land beyond all that are still to be read.
                let clear = (end * words).div_ceil(words + 1);
                let first = clear.min(end.saturating_sub(FEW.div_ceil(words))).max(start);
                let (array, old) = (self.buffer.words_mut(), first * words..end * words);
                if first < clear {
                    spread(&Vec::from(&array[old]), &mut array[first * (words + 1)..]);
                } else {
                    let (below, new) = array.split_at_mut(first * (words + 1));
                    spread(&below[old], new);
                }
                end = first;
            }
        }
        (self.words, self.peak) = (words + 1, self.format.widened(self.peak));
    }

    /// The count of the state with this rank. A remainder may not be fully reduced.
    pub fn get(&self, rank: usize) -> BigUint {
        if self.format.word_bytes == 4 {
            return BigUint::from(self.buffer.words::<u32>()[self.start + rank]) << self.shift;
        }
        let words = self.limbs(rank..rank + 1).iter().rev();
        words.fold(BigUint::ZERO, |high, &word| (high << self.format.radix_bits) + word)
            << self.shift
    }

    /// Copies the words of the counts with these `ranks` to `out`, one count every `stride` words.
    #[inline]
    pub fn gather(&self, ranks: impl Iterator<Item = usize>, out: &mut [u64], stride: usize) {
        let (narrow, wide) = (self.buffer.words::<u32>(), self.buffer.words::<u64>());
        let places = ranks.map(|rank| self.start + rank).zip(out.chunks_mut(stride));
        match (self.format.word_bytes, self.words) {
            (4, _) => places.for_each(|(rank, out)| out[0] = narrow[rank].into()),
            (_, 1) => places.for_each(|(rank, out)| out[0] = wide[rank]),
            (_, words) => places.for_each(|(rank, out)| {
                out[..words].copy_from_slice(&wide[rank * words..][..words])
            }),
        }
    }

    pub fn limbs(&self, ranks: Range<usize>) -> &[u64] {
        &self.buffer.words()[self.start * self.words..]
            [ranks.start * self.words..ranks.end * self.words]
    }
}
