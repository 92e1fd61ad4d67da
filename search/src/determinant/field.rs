//! Arithmetic modulo several small primes at once, or one prime of any size.
//!
//! Code is compiled for the vector instructions that are chosen at run time only if it is inlined
//! into [`Field::vectorize`]. So the hot loops, and all that they call, are `#[inline(always)]`.

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};

use crate::residues;

/// Primes below this fit in a lane.
pub(super) const LANE_LIMIT: u64 = 1 << LANE_BITS;
const LANE_BITS: usize = 25;

/// How many products of reduced values may be summed before the sum must be reduced. It is
/// the bound that keeps the arithmetic exact, and not a setting to tune.
///
/// A reduced value is at most p/2 + 4 in size, so a product is at most barely over 2^48. A double
/// holds every integer up to 32 × 2^48, which leaves room for the entry that the sum is added to:
/// that is itself a sum of reduced values, one for each child front and each parallel edge: the room
/// is enough for 2^27 of them.
pub(super) const MAX_PRODUCTS: usize = 24;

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
pub(super) trait Field: Copy + Send + Sync {
    /// All zero bits are zero.
    type Value: Pod + Send + Sync;
    /// How many primes it has.
    const LANES: usize;
    /// How many values the processor keeps in registers.
    const REGISTERS: usize;

    /// Runs `work` with the instructions that the field needs.
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T;
    fn prime(self, lane: usize) -> u64;
    /// 1, or −1.
    fn sign(self, is_negative: bool) -> Self::Value;
    fn negate(self, value: Self::Value) -> Self::Value;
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
    /// Sets one lane to a residue, and leaves it reduced.
    fn put(self, value: &mut Self::Value, lane: usize, residue: u64);

    /// The value with this residue modulo each prime.
    fn of_primes(self, residue: impl Fn(u64) -> u64) -> Self::Value {
        let mut value = Self::Value::zeroed();
        (0..Self::LANES).for_each(|lane| self.put(&mut value, lane, residue(self.prime(lane))));
        value
    }

    /// Whether any value is zero modulo all of the primes.
    fn is_zero(self, value: Self::Value) -> bool {
        let value = self.reduce(value);
        (0..Self::LANES).all(|lane| self.residue(value, lane) == 0)
    }

    /// The reduced product of reduced values.
    #[inline(always)]
    fn mul(self, a: Self::Value, b: Self::Value) -> Self::Value {
        self.reduce(self.mul_add(a, b, Self::Value::zeroed()))
    }

    /// `sum` plus the products of at most [`MAX_PRODUCTS`] pairs, reduced.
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
    exponent: &'a Exponent<S>,
}

/// The binary digits of each p − 2, lowest first.
pub(super) type Exponent<S> = [<S as Simd>::f64s; LANE_BITS];

impl<'a, S: Simd> Lanes<'a, S> {
    /// Spare lanes repeat the primes. `exponent` is space for the field's own use.
    pub(super) fn new(simd: S, primes: &[u64], exponent: &'a mut Exponent<S>) -> Self {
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
    const LANES: usize = S::F64_LANES;
    const REGISTERS: usize = S::REGISTER_COUNT;

    #[inline(always)]
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        self.simd.vectorize(work)
    }

    #[inline(always)]
    fn prime(self, lane: usize) -> u64 {
        cast_slice::<u8, f64>(bytes_of(&self.primes))[lane] as u64
    }

    #[inline(always)]
    fn negate(self, value: S::f64s) -> S::f64s {
        self.simd.sub_f64s(Zeroable::zeroed(), value)
    }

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
        let value = cast_slice::<u8, f64>(bytes_of(&value))[lane] as i64;
        value.rem_euclid(self.prime(lane) as i64) as u64
    }

    #[inline(always)]
    fn put(self, value: &mut S::f64s, lane: usize, residue: u64) {
        let (residue, prime) = (residue as i64, self.prime(lane) as i64);
        let nearest = if 2 * residue > prime { residue - prime } else { residue };
        cast_slice_mut::<u8, f64>(bytes_of_mut(value))[lane] = nearest as f64;
    }
}

/// One prime of any size. It is slow, and values are always reduced.
#[derive(Clone, Copy)]
pub(super) struct Word(pub(super) u64);

impl Field for Word {
    type Value = u64;
    const LANES: usize = 1;
    const REGISTERS: usize = 0;

    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn prime(self, _lane: usize) -> u64 {
        self.0
    }

    fn negate(self, value: u64) -> u64 {
        if value == 0 { 0 } else { self.0 - value }
    }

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

    fn put(self, value: &mut u64, _lane: usize, residue: u64) {
        *value = residue;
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
        let (factor, entry) = ((prime / 2 + 4) | 1, (1 << 50) + 1);
        let factors = [factor as f64; MAX_PRODUCTS];
        let sum = field.dot(&factors, &factors, entry as f64);
        assert_eq!(field.residue(sum, 0), (MAX_PRODUCTS as u64 * factor * factor + entry) % prime);
        assert_eq!(field.mul(sum, field.inverse(sum)), 1.0);
    }
}
