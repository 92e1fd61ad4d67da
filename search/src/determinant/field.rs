//! Arithmetic modulo several small primes at once, or one prime of any size.
//!
//! Everything that computes with a [`Field`] is `#[inline(always)]`: that is how it comes to be
//! compiled for the vector instructions that are chosen at run time.

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};

use crate::residues;

/// Primes below this fit in a lane.
pub(super) const LANE_LIMIT: u64 = 1 << LANE_BITS;
const LANE_BITS: usize = 25;

/// How many products of reduced values may be summed before the sum must be reduced.
///
/// A reduced value is at most p/2 + 4 in size, so a product is at most barely over 2^48. A double
/// holds every integer up to 32 × 2^48, which leaves room for the entry that the sum is added to:
/// that is itself a sum of reduced values, at most one for each of a board's 2^24 cells.
pub(super) const PATIENCE: usize = 24;

/// How many primes this processor does at once.
pub(super) fn lane_count() -> usize {
    struct Count;
    impl WithSimd for Count {
        type Output = usize;

        fn with_simd<S: Simd>(self, _simd: S) -> usize {
            S::F64_LANES
        }
    }
    Arch::new().dispatch(Count)
}

/// The integers modulo a prime, or several such fields side by side.
pub(super) trait Field: Copy {
    /// All zero bits are zero.
    type Value: Pod;
    /// How many values the processor keeps in registers.
    const REGISTERS: usize;

    /// 1, or −1.
    fn sign(self, is_negative: bool) -> Self::Value;
    /// `a + b`, not reduced.
    fn add(self, a: Self::Value, b: Self::Value) -> Self::Value;
    /// `a * b + sum` for reduced `a` and `b`, not reduced.
    fn mul_add(self, a: Self::Value, b: Self::Value, sum: Self::Value) -> Self::Value;
    fn reduce(self, value: Self::Value) -> Self::Value;
    /// Whether a reduced value is zero modulo none of the primes.
    fn is_unit(self, value: Self::Value) -> bool;
    fn inverse(self, unit: Self::Value) -> Self::Value;
    /// A reduced value modulo one of the primes.
    fn residue(self, value: Self::Value, lane: usize) -> u64;

    /// The reduced product of reduced values.
    #[inline(always)]
    fn mul(self, a: Self::Value, b: Self::Value) -> Self::Value {
        self.reduce(self.mul_add(a, b, Self::Value::zeroed()))
    }

    /// `sum` plus the products of at most [`PATIENCE`] pairs, reduced.
    #[inline(always)]
    fn dot(self, a: &[Self::Value], b: &[Self::Value], mut sum: Self::Value) -> Self::Value {
        for at in 0..a.len().min(b.len()) {
            sum = self.mul_add(a[at], b[at], sum);
        }
        self.reduce(sum)
    }
}

/// One prime in each lane of a vector of doubles. Every value is an integer below 2^53, so nothing
/// is ever rounded but the quotient in [`Field::reduce`], and any quotient gives the same residue.
#[derive(Clone, Copy)]
pub(super) struct Lanes<'a, S: Simd> {
    simd: S,
    primes: S::f64s,
    reciprocals: S::f64s,
    /// The binary digits of each p − 2, lowest first.
    exponent: &'a [S::f64s; LANE_BITS],
}

impl<'a, S: Simd> Lanes<'a, S> {
    /// Spare lanes repeat the primes. `exponent` is space for the field's own use.
    #[inline(always)]
    pub(super) fn new(simd: S, primes: &[u64], exponent: &'a mut [S::f64s; LANE_BITS]) -> Self {
        let spread = |value: &dyn Fn(u64) -> f64| {
            let mut vector = S::f64s::zeroed();
            let lanes = cast_slice_mut::<u8, f64>(bytes_of_mut(&mut vector)).iter_mut();
            lanes.zip(primes.iter().cycle()).for_each(|(lane, &prime)| *lane = value(prime));
            vector
        };
        *exponent = std::array::from_fn(|bit| spread(&|prime| ((prime - 2) >> bit & 1) as f64));
        let reciprocals = spread(&|prime| 1.0 / prime as f64);
        Self { simd, primes: spread(&|prime| prime as f64), reciprocals, exponent }
    }
}

impl<S: Simd> Field for Lanes<'_, S> {
    type Value = S::f64s;
    const REGISTERS: usize = S::REGISTER_COUNT;

    #[inline(always)]
    fn sign(self, is_negative: bool) -> S::f64s {
        self.simd.splat_f64s(if is_negative { -1.0 } else { 1.0 })
    }

    #[inline(always)]
    fn add(self, a: S::f64s, b: S::f64s) -> S::f64s {
        self.simd.add_f64s(a, b)
    }

    #[inline(always)]
    fn mul_add(self, a: S::f64s, b: S::f64s, sum: S::f64s) -> S::f64s {
        self.simd.mul_add_e_f64s(a, b, sum)
    }

    #[inline(always)]
    fn reduce(self, value: S::f64s) -> S::f64s {
        // Doubles of this size have no fractional digits, so adding it rounds to an integer.
        let rounder = self.simd.splat_f64s((3u64 << 51) as f64);
        let quotient = self.simd.sub_f64s(self.mul_add(value, self.reciprocals, rounder), rounder);
        self.simd.negate_mul_add_e_f64s(quotient, self.primes, value)
    }

    #[inline(always)]
    fn is_unit(self, value: S::f64s) -> bool {
        !cast_slice::<u8, f64>(bytes_of(&value)).contains(&0.0)
    }

    /// By Fermat's little theorem.
    #[inline(always)]
    fn inverse(self, unit: S::f64s) -> S::f64s {
        let one = self.sign(false);
        let (mut result, mut square) = (one, unit);
        for &digit in self.exponent {
            result = self.mul(result, self.mul_add(digit, self.simd.sub_f64s(square, one), one));
            square = self.mul(square, square);
        }
        result
    }

    #[inline(always)]
    fn residue(self, value: S::f64s, lane: usize) -> u64 {
        let read = |vector| cast_slice::<u8, f64>(bytes_of::<S::f64s>(vector))[lane] as i64;
        read(&value).rem_euclid(read(&self.primes)) as u64
    }
}

/// One prime of any size. It is slow, and values are always reduced.
#[derive(Clone, Copy)]
pub(super) struct Word(pub(super) u64);

impl Field for Word {
    type Value = u64;
    const REGISTERS: usize = 0;

    fn sign(self, is_negative: bool) -> u64 {
        if is_negative { self.0 - 1 } else { 1 }
    }

    fn add(self, a: u64, b: u64) -> u64 {
        if a >= self.0 - b { a - (self.0 - b) } else { a + b }
    }

    fn mul_add(self, a: u64, b: u64, sum: u64) -> u64 {
        self.add(residues::multiply(a, b, self.0), sum)
    }

    fn reduce(self, value: u64) -> u64 {
        value
    }

    fn is_unit(self, value: u64) -> bool {
        value != 0
    }

    fn inverse(self, unit: u64) -> u64 {
        residues::power(unit, self.0 - 2, self.0)
    }

    fn residue(self, value: u64, _lane: usize) -> u64 {
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_allowed_sum_is_exact() {
        let prime = residues::primes_below(LANE_LIMIT).next().unwrap();
        let mut exponent = Zeroable::zeroed();
        let field = Lanes::new(pulp::Scalar::new(), &[prime], &mut exponent);
        // All odd, so that a lost digit would show.
        let (factor, entry) = ((prime / 2 + 4) | 1, (1 << 49) + 1);
        let factors = [factor as f64; PATIENCE];
        let sum = field.dot(&factors, &factors, entry as f64);
        assert_eq!(field.residue(sum, 0), (PATIENCE as u64 * factor * factor + entry) % prime);
        assert_eq!(field.mul(sum, field.inverse(sum)), 1.0);
    }
}
