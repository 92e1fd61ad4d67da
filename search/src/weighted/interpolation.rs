//! A polynomial modulo a prime, from its values at the powers of one number.

use super::lanes::{Multiplier, reduced};
use crate::residues::{inverse, multiply};
use crate::{Control, Result};

/// Turns the values at `ratio^0, ratio^1, …`, which are distinct, into the coefficients.
///
/// This is Newton's method. On such points its differences need no division, so both inner loops
/// multiply by a constant.
pub(super) fn interpolate(
    values: &mut [u32],
    ratio: u64,
    prime: u64,
    control: &Control,
) -> Result<()> {
    let small = prime as u32;
    let minus = |a: u32, b: u32| reduced(a + (small - b), small);
    let points = std::iter::successors(Some(1), |&point| Some(multiply(point, ratio, prime)));
    let points: Vec<u64> = points.take(values.len()).collect();
    // The product of `points[level] - points[earlier]` over all earlier points.
    let mut divisor = 1;
    for level in 1..values.len() {
        control.check()?;
        let (point, mut before) = (Multiplier::new(points[level - 1], prime), values[level - 1]);
        let newton = multiply(before.into(), inverse(divisor, prime), prime);
        values[level - 1] = newton as u32;
        for value in &mut values[level..] {
            (*value, before) = (minus(*value, point.times(before, small)), *value);
        }
        divisor = multiply(multiply(divisor, points[level - 1], prime), points[level] - 1, prime);
    }
    if let Some(last) = values.last_mut() {
        *last = multiply((*last).into(), inverse(divisor, prime), prime) as u32;
    }
    for level in (0..values.len().saturating_sub(1)).rev() {
        control.check()?;
        let point = Multiplier::new(points[level], prime);
        for at in level..values.len() - 1 {
            values[at] = minus(values[at], point.times(values[at + 1], small));
        }
    }
    Ok(())
}
