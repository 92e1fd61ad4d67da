//! How fast the solutions of a recurrence grow: the size of its largest root.
//!
//! Graeffe's method squares all roots at once. After m squarings the coefficients give the largest
//! one's size to within a factor of twice the order, which is that factor's 2^m-th root for the
//! original. It needs no starting point, and repeated or complex roots do it no harm.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use tilecount_search::{Control, Result};

/// Enough for twelve digits at any order that can be fitted.
const SQUARINGS: i32 = 46;

/// A root that is repeated r times keeps only one r-th of the bits.
const BITS_PER_ROOT: usize = 48;
const MOST_REPEATS: usize = 64;

/// The base-2 logarithm of the largest root of a recurrence of order 1 or more.
pub(super) fn log2_of_largest_root(coefficients: &[BigRational], control: &Control) -> Result<f64> {
    let smallest_bits = coefficients.iter().map(|factor| factor.denom().bits()).max().unwrap_or(0);
    let point = BITS_PER_ROOT * (1 + coefficients.len().min(MOST_REPEATS)) + smallest_bits as usize;
    let fixed = coefficients.iter().map(|factor| -(factor.numer() << point) / factor.denom());
    let mut polynomial: Vec<BigInt> = [BigInt::one() << point].into_iter().chain(fixed).collect();
    let mut logarithm = 0.0;
    for squaring in 0..SQUARINGS {
        // Dividing the roots by a power of two keeps the largest near 1, and lets the small vanish.
        let sizes = polynomial.iter().zip(0..).skip(1).filter(|(entry, _)| !entry.is_zero());
        let exponent = |(entry, degree): (&BigInt, i64)| {
            (entry.bits() as i64 - point as i64 + degree - 1).div_euclid(degree)
        };
        let shift = sizes.map(exponent).max().unwrap_or(0);
        logarithm += shift as f64 / 2f64.powi(squaring);
        for (entry, degree) in polynomial.iter_mut().zip(0..) {
            let bits = shift.unsigned_abs() * degree;
            *entry = if shift < 0 { &*entry << bits } else { toward_zero(entry, bits) };
        }
        while polynomial.pop_if(|last| last.is_zero()).is_some() {}
        let squared = |degree: usize| {
            control.check()?;
            let mut sum = polynomial[degree].pow(2);
            let pairs = polynomial[..degree].iter().rev().zip(&polynomial[degree + 1..]);
            for (apart, (low, high)) in pairs.enumerate() {
                sum += low * high * if apart % 2 == 0 { -2 } else { 2 };
            }
            Ok(toward_zero(&if degree.is_multiple_of(2) { sum } else { -sum }, point as u64))
        };
        polynomial = (0..polynomial.len()).map(squared).collect::<Result<_>>()?;
    }
    Ok(logarithm)
}

/// A plain shift would leave -1 of a small negative number for ever.
fn toward_zero(value: &BigInt, bits: u64) -> BigInt {
    BigInt::from_biguint(value.sign(), value.magnitude() >> bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_root_may_be_repeated_complex_or_small() {
        for (coefficients, root) in [
            ("1 1", (1.0 + 5f64.sqrt()) / 2.0),
            ("0 4 0 -1", (2.0 + 3f64.sqrt()).sqrt()),
            ("12 -54 108 -81", 3.0),
            ("2 -5", 5f64.sqrt()),
            ("5 -10 10 -5 1", 1.0),
            ("1/1000", 0.001),
        ] {
            let parsed: Vec<_> = coefficients.split(' ').map(|one| one.parse().unwrap()).collect();
            let found = log2_of_largest_root(&parsed, &Control::new(0)).unwrap().exp2();
            assert!((found / root - 1.0).abs() < 1e-11, "{coefficients}: {found}");
        }
    }
}
