//! Sums of absolute values in floating point that rounds up: a proven bound, and exact while small.

use num_bigint::BigUint;

use super::classes::Classes;
use crate::Semiring;

/// `mantissa * 2^exponent`. The exponent is 0 unless something was rounded on the way, and then the
/// mantissa has at least 62 bits. It is packed so that a score fits beside it in 16 bytes.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Magnitude {
    mantissa: u64,
    exponent: u32,
}

impl Magnitude {
    const ZERO: Self = Self { mantissa: 0, exponent: 0 };

    fn of(number: &BigUint) -> Self {
        let dropped = number.bits().saturating_sub(64);
        let leading = u128::try_from(number >> dropped).expect("it has at most 64 bits");
        Self::rounded(leading + u128::from(dropped > 0), dropped.try_into().unwrap_or(u32::MAX))
    }

    /// An exponent that saturates is past any count that can be written, and is refused later.
    #[inline(always)]
    fn rounded(wide: u128, exponent: u32) -> Self {
        match u64::try_from(wide) {
            Ok(0) => Self::ZERO,
            Ok(mantissa) => Self { mantissa, exponent },
            Err(_) => {
                let dropped = wide.ilog2() - 62;
                let mantissa = (wide >> dropped) as u64 + 1;
                Self { mantissa, exponent: exponent.saturating_add(dropped) }
            }
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let product = u128::from(self.mantissa) * u128::from(other.mantissa);
        Self::rounded(product, self.exponent.saturating_add(other.exponent))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let (high, low) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let gap = high.exponent - low.exponent;
        let aligned = low.mantissa.unbounded_shr(gap) + u64::from(gap > 0);
        Self::rounded(u128::from(high.mantissa) + u128::from(aligned), high.exponent)
    }

    /// The sum itself, if nothing was rounded.
    pub fn exact(self) -> Option<u64> {
        (self.exponent == 0).then_some(self.mantissa)
    }

    /// The sum is below 2 to this power.
    pub fn bits(self) -> u64 {
        u64::from(u64::BITS - self.mantissa.leading_zeros()) + u64::from(self.exponent)
    }
}

/// The factor of each class.
pub(super) struct Magnitudes(Vec<Magnitude>);

impl Magnitudes {
    pub fn new(classes: &Classes) -> Self {
        Self(classes.worths.iter().map(|worth| Magnitude::of(worth.factor.magnitude())).collect())
    }
}

impl Semiring for Magnitudes {
    type Value = Magnitude;

    #[inline(always)]
    fn zero(&self) -> Magnitude {
        Magnitude::ZERO
    }

    fn one(&self) -> Magnitude {
        Magnitude { mantissa: 1, exponent: 0 }
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Magnitude, class: Option<u32>, &value: &Magnitude) {
        *sum = sum.plus(class.map_or(value, |class| value.times(self.0[class as usize])));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_goes_down_and_stays_close() {
        let number = |m: Magnitude| BigUint::from(m.mantissa) << m.exponent;
        let edges =
            [0u32, 1, 31, 32, 63, 64, 65, 127, 128, 200].map(|bits| BigUint::from(1u32) << bits);
        let edges: Vec<BigUint> =
            edges.iter().flat_map(|n| [n - 1u32, n.clone(), n + 1u32]).collect();
        for (a, b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            let (x, y) = (Magnitude::of(a), Magnitude::of(b));
            for (found, truth) in [(x.plus(y), a + b), (x.times(y), a * b)] {
                assert!(truth <= number(found) && number(found) <= &truth + (&truth >> 58));
                assert_eq!(found.exact(), u64::try_from(&truth).ok());
                assert_eq!(found.bits(), number(found).bits());
            }
        }
    }
}
