//! Sets of bits whose width is chosen once for a whole search: held in place up to a few words, and
//! on the heap beyond.
//!
//! ```
//! use tilecount_bitboard::bits::{Bitboard, Bits};
//!
//! // # # . #
//! // . . . .
//! let covered = Bitboard::<1>::zero(1).only([0, 1, 3]);
//! let gap = covered.first_gap();
//! assert_eq!((gap, Vec::from_iter(covered.down(gap).iter())), (2, vec![1]));
//! ```

/// A set of bits. Every method is a loop over the words, which unrolls for a [`Bitboard`].
pub trait Bits: Clone + Eq + Send + Sync + 'static {
    /// The empty set, with room for at least `words` words.
    fn zero(words: usize) -> Self;

    /// The words, the lowest bits first.
    fn words(&self) -> &[u64];

    /// The same, to be changed.
    fn words_mut(&mut self) -> &mut [u64];

    /// What it owns outside its own `size_of`.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// The number of bits that it has room for.
    #[inline(always)]
    fn capacity(&self) -> usize {
        64 * self.words().len()
    }

    /// The empty set of the same width.
    #[inline(always)]
    fn cleared(&self) -> Self {
        Self::zero(self.words().len())
    }

    /// Combines two sets word by word.
    #[inline(always)]
    fn zip(&self, other: &Self, join: impl Fn(u64, u64) -> u64) -> Self {
        let mut joined = self.clone();
        joined.words_mut().iter_mut().zip(other.words()).for_each(|(a, &b)| *a = join(*a, b));
        joined
    }

    /// The bits that are in both.
    #[inline(always)]
    fn and(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    /// The bits that are in either.
    #[inline(always)]
    fn or(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    /// The bits that are not in `other`.
    #[inline(always)]
    fn without(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    /// Adds word by word, with no carry between words.
    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }

    /// Whether some bit is in both.
    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).fold(0, |any, (a, b)| any | a & b) != 0
    }

    /// Whether no bit is set.
    #[inline(always)]
    fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    /// The number of bits that are set.
    #[inline(always)]
    fn len(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Sets one bit.
    #[inline(always)]
    fn insert(&mut self, bit: usize) {
        self.words_mut()[bit / 64] |= 1 << (bit % 64);
    }

    /// The set of the same width that holds just `bits`.
    #[inline(always)]
    fn only(&self, bits: impl IntoIterator<Item = usize>) -> Self {
        let mut set = self.cleared();
        bits.into_iter().for_each(|bit| set.insert(bit));
        set
    }

    /// The set of the same width that holds every bit below `end`.
    #[inline(always)]
    fn below(&self, end: usize) -> Self {
        let mut set = self.cleared();
        for (index, word) in set.words_mut().iter_mut().enumerate() {
            *word = !u64::MAX.unbounded_shl(end.saturating_sub(64 * index).min(64) as u32);
        }
        set
    }

    /// The lowest bit that is clear, or the capacity.
    #[inline(always)]
    fn first_gap(&self) -> usize {
        let words = self.words().iter().rev();
        words
            .fold(0, |gap, &word| if word == !0 { gap + 64 } else { word.trailing_ones() as usize })
    }

    /// The lowest bit that is set, or the capacity.
    #[inline(always)]
    fn first(&self) -> usize {
        self.zip(self, |word, _| !word).first_gap()
    }

    /// One more than the highest bit that is set, or 0.
    #[inline(always)]
    fn end(&self) -> usize {
        self.words().iter().enumerate().fold(0, |end, (index, &word)| {
            if word == 0 { end } else { 64 * index + 64 - word.leading_zeros() as usize }
        })
    }

    /// The bits that are set, ascending.
    fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.words().iter().enumerate();
        words.flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit))
    }

    /// Moves every bit down by `by`, which is at most the capacity.
    #[inline(always)]
    fn down(&self, by: usize) -> Self {
        let mut moved = self.clone();
        match (moved.words_mut(), by as u32) {
            ([word], by) => *word = word.unbounded_shr(by),
            ([low, high], by) => (*low, *high) = halves(whole(*low, *high).unbounded_shr(by)),
            (words, _) => {
                let source = |index: usize| self.words().get(index + by / 64).map_or(0, |&w| w);
                for (index, word) in words.iter_mut().enumerate() {
                    *word = halves(whole(source(index), source(index + 1)) >> (by % 64)).0;
                }
            }
        }
        moved
    }

    /// Moves every bit up by `by`, which is at most the capacity. Bits that pass the top are lost.
    #[inline(always)]
    fn up(&self, by: usize) -> Self {
        let mut moved = self.clone();
        match (moved.words_mut(), by as u32) {
            ([word], by) => *word = word.unbounded_shl(by),
            ([low, high], by) => (*low, *high) = halves(whole(*low, *high).unbounded_shl(by)),
            (words, _) => {
                let source =
                    |index: usize| self.words().get(index.wrapping_sub(by / 64)).map_or(0, |&w| w);
                for (index, word) in words.iter_mut().enumerate() {
                    let pair = whole(source(index.wrapping_sub(1)), source(index));
                    *word = halves(pair << (by % 64)).1;
                }
            }
        }
        moved
    }
}

#[inline(always)]
fn whole(low: u64, high: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

#[inline(always)]
fn halves(pair: u128) -> (u64, u64) {
    (pair as u64, (pair >> 64) as u64)
}

/// The bits that are set in `word`, ascending.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// `WORDS` words, held in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboard<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits for Bitboard<WORDS> {
    #[inline(always)]
    fn zero(words: usize) -> Self {
        debug_assert!(words <= WORDS);
        Self([0; WORDS])
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

/// Any number of words, on the heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wide(Box<[u64]>);

impl Bits for Wide {
    #[inline]
    fn zero(words: usize) -> Self {
        Self(vec![0; words].into())
    }

    #[inline]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    fn heap_bytes(&self) -> usize {
        allocation(8 * self.0.len())
    }
}

/// What a typical allocator spends on a block of this size.
#[inline]
pub fn allocation(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { (bytes + 8).next_multiple_of(16).max(32) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_shifts<B: Bits>(empty: B) {
        let capacity = empty.capacity();
        let bits: Vec<usize> = (0..capacity).filter(|bit| bit * bit % 7 < 2).collect();
        let set = empty.only(bits.iter().copied());
        assert_eq!((set.first(), set.first_gap()), (0, 2));
        assert_eq!(set.end(), bits[bits.len() - 1] + 1);
        for by in 0..=capacity {
            assert!(set.down(by).iter().eq(bits.iter().filter_map(|bit| bit.checked_sub(by))));
            let raised = bits.iter().map(|bit| bit + by).filter(|&bit| bit < capacity);
            assert!(set.up(by).iter().eq(raised));
            assert_eq!((set.below(by).first_gap(), set.below(by).len()), (by, by));
        }
    }

    #[test]
    fn shifts_move_every_bit_at_every_width() {
        check_shifts(Bitboard::<1>::zero(1));
        check_shifts(Bitboard::<2>::zero(2));
        check_shifts(Bitboard::<4>::zero(4));
        check_shifts(Wide::zero(5));
    }
}
