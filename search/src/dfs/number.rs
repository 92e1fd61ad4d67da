//! An exact count that allocates only past 127 bits.

use std::num::NonZeroU64;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::bits::allocation;

const MARK: NonZeroU64 = NonZeroU64::new(1 << 63).unwrap();

/// A natural number in two words.
#[derive(Clone, Debug)]
pub(super) enum Number {
    /// `high` carries [`MARK`], which leaves the compiler a spare value for the tag.
    Small { low: u64, high: NonZeroU64 },
    /// Never zero. Shared, since a forced move hands its count up unchanged.
    Big(Arc<BigUint>),
}

impl Number {
    pub const ZERO: Self = Self::Small { low: 0, high: MARK };
    pub const ONE: Self = Self::Small { low: 1, high: MARK };

    #[inline(always)]
    fn small(&self) -> Option<u128> {
        let Self::Small { low, high } = *self else { return None };
        Some(u128::from(high.get() ^ MARK.get()) << 64 | u128::from(low))
    }

    #[inline(always)]
    fn from_small(value: u128) -> Option<Self> {
        let (low, high) = (value as u64, MARK | (value >> 64) as u64);
        (value >> 127 == 0).then_some(Self::Small { low, high })
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.small() == Some(0)
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        match self.small().zip(other.small()).and_then(|(a, b)| Self::from_small(a + b)) {
            Some(sum) => *self = sum,
            None => self.add_big(other),
        }
    }

    #[cold]
    fn add_big(&mut self, other: &Self) {
        if self.is_zero() {
            self.clone_from(other);
        } else if !other.is_zero() {
            match (&mut *self, other) {
                (Self::Big(sum), Self::Big(other)) => *Arc::make_mut(sum) += &**other,
                _ => *self = Self::Big(Arc::new(self.to_big() + other.to_big())),
            }
        }
    }

    /// Shrinks a big number to a congruent one from 1 to `modulus`, so zero still means no tiling.
    #[inline(always)]
    pub fn reduce(&mut self, modulus: Option<&BigUint>) {
        if let (Self::Big(big), Some(modulus)) = (&*self, modulus) {
            *self = Self::residue(big, modulus);
        }
    }

    #[cold]
    fn residue(big: &BigUint, modulus: &BigUint) -> Self {
        let residue = (big - 1u32) % modulus + 1u32;
        let small = residue.to_u128().and_then(Self::from_small);
        small.unwrap_or_else(|| Self::Big(Arc::new(residue)))
    }

    pub fn to_big(&self) -> BigUint {
        match self {
            Self::Big(big) => (**big).clone(),
            small => small.small().unwrap_or_default().into(),
        }
    }

    /// What it holds outside its two words, and how many numbers share that.
    #[inline(always)]
    pub fn heap_bytes(&self) -> (usize, usize) {
        let Self::Big(big) = self else { return (0, 1) };
        let digits = allocation(8 * big.iter_u64_digits().len());
        (allocation(16 + size_of::<BigUint>()) + digits, Arc::strong_count(big))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_stay_exact_across_the_change_of_form() {
        let (mut number, mut expected) = (Number::ONE, BigUint::from(1u32));
        for _ in 0..300 {
            number.add(&number.clone());
            number.add(&Number::ONE);
            expected = expected * 2u32 + 1u32;
            assert_eq!(number.to_big(), expected);
        }
        assert_eq!(size_of::<Number>(), 16);
    }
}
