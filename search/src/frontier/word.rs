//! Machine words, and what is done to a sum before it is stored.

use std::num::Saturating;
use std::ops::Add;

use bytemuck::Pod;

use super::kernel::MOST_UNROLLED;

/// What counts are made of.
pub(super) trait Word: Pod + Add<Output = Self> + Send + Sync {
    /// Whether a count may have several.
    const HAS_LIMBS: bool;

    /// From a value that is known to fit.
    fn narrow(value: u64) -> Self;

    fn value(self) -> u64;

    /// No less than either, and below twice the greater.
    fn bound(self, other: Self) -> Self;

    /// The remainder, by Barrett's method. `reciprocal` is `u64::MAX / modulus`.
    fn reduce(self, modulus: u64, reciprocal: u64) -> Self;
}

impl Word for u32 {
    const HAS_LIMBS: bool = false;

    #[inline(always)]
    fn narrow(value: u64) -> Self {
        value as Self
    }

    #[inline(always)]
    fn value(self) -> u64 {
        self.into()
    }

    #[inline(always)]
    fn bound(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn reduce(self, modulus: u64, reciprocal: u64) -> Self {
        // The quotient is short by at most one.
        let quotient = ((u64::from(self) * (reciprocal >> 32)) >> 32) as Self;
        let rest = self - quotient * modulus as Self;
        rest.min(rest.wrapping_sub(modulus as Self))
    }
}

impl Word for u64 {
    const HAS_LIMBS: bool = true;

    #[inline(always)]
    fn narrow(value: u64) -> Self {
        value
    }

    #[inline(always)]
    fn value(self) -> u64 {
        self
    }

    #[inline(always)]
    fn bound(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn reduce(self, modulus: u64, reciprocal: u64) -> Self {
        let rest = self - ((u128::from(self) * u128::from(reciprocal)) >> 64) as Self * modulus;
        rest.min(rest.wrapping_sub(modulus))
    }
}

/// An exact count that may be about to outgrow its one word. A sum that does stays at the maximum.
impl Word for Saturating<u64> {
    const HAS_LIMBS: bool = false;

    #[inline(always)]
    fn narrow(value: u64) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn value(self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn bound(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn reduce(self, modulus: u64, reciprocal: u64) -> Self {
        Self(self.0.reduce(modulus, reciprocal))
    }
}

/// Bounds on the words of a layer: on the top word of each count, and on the others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Peak {
    pub top: u64,
    pub lower: u64,
}

impl Peak {
    pub fn max(self, other: Self) -> Self {
        Self { top: self.top.max(other.top), lower: self.lower.max(other.lower) }
    }

    #[inline(always)]
    pub fn of<W: Word>(counts: &[W], words: usize) -> Self {
        let any = |all: W, &word: &W| all.bound(word);
        if words == 1 {
            return Self { top: counts.iter().fold(W::zeroed(), any).value(), lower: 0 };
        }
        // Four counts fill whole vectors, so the first loop needs no shuffles.
        let mut bounds = [W::zeroed(); 4 * MOST_UNROLLED];
        let (mut counts, bounds) = match bounds.get_mut(..4 * words) {
            Some(bounds) => (counts.chunks_exact(4 * words), bounds),
            None => (counts.chunks_exact(usize::MAX), &mut [][..]),
        };
        for four in &mut counts {
            bounds.iter_mut().zip(four).for_each(|(bound, word)| *bound = any(*bound, word));
        }
        let (mut top, mut lower) = (W::zeroed(), W::zeroed());
        for count in bounds.chunks_exact(words).chain(counts.remainder().chunks_exact(words)) {
            (top, lower) =
                (top.bound(count[words - 1]), count[..words - 1].iter().fold(lower, any));
        }
        Self { top: top.value(), lower: lower.value() }
    }
}

/// What makes room in a word for the sums of the next step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Finish {
    /// There is room already.
    Nothing,
    /// Move all but this many bits of each word into the word above.
    Carry(u32),
    /// Take the remainder by this.
    Reduce(u64),
    /// Drop this many bits, rounding up.
    Shrink(u32),
}

impl Finish {
    /// Finishes `sums` where they lie.
    #[inline(always)]
    pub fn apply<W: Word>(self, sums: &mut [W], words: usize) -> Peak {
        match self {
            Self::Nothing => {}
            Self::Carry(bits) => {
                for count in sums.chunks_exact_mut(words) {
                    // From the top down, so that no carry waits for another.
                    for word in (1..words).rev() {
                        let below = count[word - 1].value();
                        count[word] = count[word] + W::narrow(below >> bits);
                        count[word - 1] = W::narrow(below & ((1 << bits) - 1));
                    }
                }
            }
            Self::Reduce(modulus) => {
                let reciprocal = u64::MAX / modulus;
                sums.iter_mut().for_each(|sum| *sum = sum.reduce(modulus, reciprocal));
            }
            Self::Shrink(bits) => {
                sums.iter_mut().for_each(|sum| *sum = W::narrow(sum.value().div_ceil(1 << bits)));
            }
        }
        Peak::of(sums, words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn barrett_reduction_is_exact_at_the_edges() {
        for modulus in [1, 2, 3, 1 << 16, 1_000_000_007, (1 << 31) - 1, 1 << 31, (1 << 62) + 1] {
            let near = [0, modulus, 2 * modulus, 1 << 32, u64::MAX / modulus * modulus];
            for value in near.into_iter().flat_map(|x| [x.wrapping_sub(1), x, x.wrapping_add(1)]) {
                assert_eq!(value.reduce(modulus, u64::MAX / modulus), value % modulus);
                if let Ok(small) = u32::try_from(modulus) {
                    let value = value as u32;
                    assert_eq!(value.reduce(modulus, u64::MAX / modulus), value % small);
                }
            }
        }
    }
}
