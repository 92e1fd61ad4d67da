//! What a sweep's counts show as a sequence.

use std::fmt;

use num_rational::BigRational;
use serde::{Serialize, Serializer};
use tilecount_experiments::sequence::{Factors, Finding};

use crate::api::{Error, Limits};

/// The recurrence of the counts along one parameter. It displays as `--gf` prints it. Where the
/// terms are too few, every answer is `None`.
#[derive(Clone, Debug)]
pub struct Sequence(pub(super) Finding);

impl Sequence {
    /// The factor of the previous term, of the one before, and so on: the OEIS's signature.
    pub fn signature(&self) -> Option<&[BigRational]> {
        Some(&self.0.recurrence.as_ref()?.coefficients)
    }

    /// The sum of `a(n) x^n` in lowest terms, such as `1/(1 - x - x^2)`.
    pub fn generating_function(&self) -> Option<String> {
        self.0.function.as_ref().map(ToString::to_string)
    }

    /// Its numerator, as each exponent with its coefficient.
    pub fn numerator(&self) -> Option<&[(i128, BigRational)]> {
        Some(&self.0.function.as_ref()?.numerator)
    }

    /// Its denominator, likewise.
    pub fn denominator(&self) -> Option<&[(i128, BigRational)]> {
        Some(&self.0.function.as_ref()?.denominator)
    }

    /// The factor by which the terms grow, in the long run, when the parameter grows by 1.
    pub fn growth(&self) -> Option<f64> {
        Some(self.0.function.as_ref()?.growth)
    }

    /// The terms as a polynomial in the parameter, and the value from which that holds.
    pub fn polynomial(&self) -> Option<(String, i64)> {
        self.0.polynomial()
    }

    /// Whether the recurrence is certain to hold for ever, and not just fitted to the terms.
    pub fn is_proved(&self) -> bool {
        self.0.is_proved()
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.lines().join("\n"))
    }
}

impl Serialize for Sequence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_json().serialize(serializer)
    }
}

/// A count as a product of the primes below a million and what remains. That is in brackets, unless
/// it is known to be prime.
///
/// ```
/// let chessboard = tilecount::BigRational::from_integer(12988816.into());
/// assert_eq!(tilecount::factors(&chessboard, &Default::default())?, "2^4 * 17^2 * 53^2");
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn factors(count: &BigRational, limits: &Limits) -> Result<String, Error> {
    Ok(Factors::of(count, &limits.control())?.to_string())
}
