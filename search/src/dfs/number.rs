//! What a state is worth: an exact count that allocates only past 127 bits, or a semiring's value.

use std::any::Any;
use std::num::NonZeroU64;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use tilecount_bitboard::bits::allocation;

const MARK: NonZeroU64 = NonZeroU64::new(1 << 63).unwrap();

/// Two words.
#[derive(Clone, Debug)]
pub(super) enum Number {
    /// `high` carries [`MARK`], which leaves the compiler a spare value for the tag.
    Small { low: u64, high: NonZeroU64 },
    /// Shared, since a forced move hands its count up unchanged.
    Large(Arc<Large>),
}

/// The worth of a state that has a tiling.
#[derive(Debug)]
pub(super) enum Large {
    Count(BigUint),
    /// A semiring's value, and what it holds on the heap.
    Value {
        value: Box<dyn Any + Send + Sync>,
        bytes: usize,
    },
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

    pub fn from_big(count: BigUint) -> Self {
        let small = count.to_u128().and_then(Self::from_small);
        small.unwrap_or_else(|| Self::Large(Arc::new(Large::Count(count))))
    }

    #[inline(always)]
    pub fn large(&self) -> Option<&Large> {
        let Self::Large(large) = self else { return None };
        Some(large)
    }

    /// The large form, if no other number holds it.
    pub fn unshared(&mut self) -> Option<&mut Large> {
        let Self::Large(large) = self else { return None };
        Arc::get_mut(large)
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
            match (self.unshared(), other.large()) {
                (Some(Large::Count(sum)), Some(Large::Count(other))) => *sum += other,
                (_, Some(Large::Count(other))) => *self = Self::from_big(self.to_big() + other),
                _ => *self = Self::from_big(self.to_big() + other.to_big()),
            }
        }
    }

    /// Shrinks a large count to a congruent one from 1 to `modulus`, so zero still means no tiling.
    #[inline(always)]
    pub fn reduce(&mut self, modulus: Option<&BigUint>) {
        if let (Some(Large::Count(count)), Some(modulus)) = (self.large(), modulus) {
            *self = Self::residue(count, modulus);
        }
    }

    #[cold]
    fn residue(count: &BigUint, modulus: &BigUint) -> Self {
        Self::from_big((count - 1u32) % modulus + 1u32)
    }

    pub fn to_big(&self) -> BigUint {
        match self.large() {
            Some(Large::Count(count)) => count.clone(),
            _ => self.small().expect("a plain search holds only counts").into(),
        }
    }

    /// What it holds outside its two words, and how many numbers share that.
    #[inline(always)]
    pub fn heap_bytes(&self) -> (usize, usize) {
        let Self::Large(large) = self else { return (0, 1) };
        let held = match &**large {
            Large::Count(count) => allocation(8 * count.iter_u64_digits().len()),
            Large::Value { value, bytes } => allocation(size_of_val(&**value)) + allocation(*bytes),
        };
        (allocation(16 + size_of::<Large>()) + held, Arc::strong_count(large))
    }
}

impl From<u64> for Number {
    fn from(low: u64) -> Self {
        Self::Small { low, high: MARK }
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
