//! The residue classes that tiles can add up to.

use num_integer::Integer;

use super::colouring::Load;

/// The sums and differences of some loads: the multiples of `base`, give or take multiples of
/// `step` in the weight. It knows, say, that an odd number of T tetrominoes weighs 2 modulo 4.
#[derive(Clone, Copy, Default)]
pub(super) struct Lattice {
    base: Load,
    pub step: i64,
}

impl Lattice {
    /// Euclid's algorithm on the areas.
    pub fn with(self, load: Load) -> Self {
        let wide = |(area, weight): Load| (i128::from(area), i128::from(weight));
        let (mut a, mut b) = (wide(self.base), wide(load));
        while b.0 != 0 {
            (a, b) = (b, (a.0 % b.0, a.1 - a.0 / b.0 * b.1));
        }
        let step = b.1.gcd(&self.step.into());
        let weight = if step == 0 { a.1 } else { a.1 % step };
        Self { base: (a.0 as i64, weight as i64), step: step as i64 }
    }

    /// An area that no tiles add up to passes: that is for the `area` and `components` rules.
    pub fn contains(self, (area, weight): Load) -> bool {
        if self.base.0 == 0 || area % self.base.0 != 0 {
            return true;
        }
        let off = i128::from(weight) - i128::from(area / self.base.0) * i128::from(self.base.1);
        off.unsigned_abs().is_multiple_of(self.step as u128)
    }
}
