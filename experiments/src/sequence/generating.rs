//! A recurrent sequence as a quotient of polynomials, and as a polynomial if it is one.

use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use tilecount_search::{Control, Result};

use super::{Recurrence, growth};

/// The sum of `a(n) xⁿ` over the values of `n`, in lowest terms.
#[derive(Clone, Debug, PartialEq)]
pub struct GeneratingFunction {
    /// Each exponent with its coefficient, ascending, without zeros.
    pub numerator: Vec<(i128, BigRational)>,
    /// Likewise. It starts with 1.
    pub denominator: Vec<(i128, BigRational)>,
    /// The factor by which the terms grow, in the long run, when `n` grows by 1.
    pub growth: f64,
    /// If `a(n)` is a polynomial from some `n` on, its terms likewise.
    pub polynomial: Option<Vec<(i128, BigRational)>>,
}

impl GeneratingFunction {
    /// Of the `terms` at `n = start, start + step, …`. The recurrence is the shortest, so the two
    /// polynomials have no common factor.
    pub(super) fn new(
        terms: &[BigRational],
        recurrence: &Recurrence,
        (start, step): (i128, i128),
        control: &Control,
    ) -> Result<Self> {
        let Recurrence { coefficients, first, .. } = recurrence;
        let negated = coefficients.iter().map(|factor| -factor);
        let denominator: Vec<_> = [BigRational::one()].into_iter().chain(negated).collect();
        let convolved = |place: usize| {
            control.check()?;
            Ok(denominator.iter().zip(terms[..=place].iter().rev()).map(|(a, b)| a * b).sum())
        };
        let numerator = (0..*first).map(convolved).collect::<Result<_>>()?;
        let growth = match coefficients.as_slice() {
            [] => 0.0,
            _ => (growth::log2_of_largest_root(coefficients, control)? / step as f64).exp2(),
        };
        let from = first - coefficients.len();
        let polynomial = recurrence.is_polynomial().then(|| {
            sparse(interpolate(&terms[from..*first], start + from as i128 * step, step), 0, 1)
        });
        let (numerator, denominator) =
            (sparse(numerator, start, step), sparse(denominator, 0, step));
        Ok(Self { numerator, denominator, growth, polynomial })
    }
}

fn sparse(coefficients: Vec<BigRational>, start: i128, step: i128) -> Vec<(i128, BigRational)> {
    let exponents = (0..).map(|place| start + place * step);
    exponents.zip(coefficients).filter(|(_, coefficient)| !coefficient.is_zero()).collect()
}

/// The coefficients, from the constant up, of the polynomial with these values, by Newton's form.
fn interpolate(values: &[BigRational], start: i128, step: i128) -> Vec<BigRational> {
    let mut divided = values.to_vec();
    for order in 1..divided.len() {
        for at in (order..divided.len()).rev() {
            divided[at] = (&divided[at] - &divided[at - 1]) / BigInt::from(order as i128 * step);
        }
    }
    for at in (0..divided.len()).rev() {
        let node = BigInt::from(start + at as i128 * step);
        for degree in at..divided.len() - 1 {
            divided[degree] = &divided[degree] - &divided[degree + 1] * &node;
        }
    }
    divided
}

/// Such as `(1 - x^2)/(1 - x - 5*x^2 - x^3 + x^4)`, which the OEIS and algebra systems both read.
impl fmt::Display for GeneratingFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [above, below] = [&self.numerator, &self.denominator].map(|of| powers(of.iter(), "x"));
        match (self.numerator.len(), self.denominator.len()) {
            (_, 1) => write!(f, "{above}"),
            (1, _) => write!(f, "{above}/({below})"),
            _ => write!(f, "({above})/({below})"),
        }
    }
}

/// A sum of multiples of powers of `name`.
pub(super) fn powers<'a>(
    terms: impl Iterator<Item = &'a (i128, BigRational)>,
    name: &str,
) -> String {
    sum(terms.map(|(exponent, coefficient)| match exponent {
        0 => (coefficient, String::new()),
        1 => (coefficient, name.to_owned()),
        ..0 => (coefficient, format!("{name}^({exponent})")),
        _ => (coefficient, format!("{name}^{exponent}")),
    }))
}

/// A sum of multiples of symbols, where an empty symbol is 1.
pub(super) fn sum<'a>(terms: impl Iterator<Item = (&'a BigRational, String)>) -> String {
    let mut text = String::new();
    for (coefficient, symbol) in terms.filter(|(coefficient, _)| !coefficient.is_zero()) {
        let signs = if text.is_empty() { ["", "-"] } else { [" + ", " - "] };
        text += signs[usize::from(coefficient.is_negative())];
        text += &match coefficient.abs() {
            size if symbol.is_empty() => size.to_string(),
            size if size.is_one() => symbol,
            size => format!("{size}*{symbol}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}
