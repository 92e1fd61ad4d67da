//! The shortest linear recurrence of a sequence of counts.
//!
//! Berlekamp and Massey's method finds it modulo primes. A recurrence of order L is fixed by 2L
//! terms, so only those are fitted; the others test it, in whole numbers.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};
use serde_json::json;
use tilecount_search::residues::{self, multiply};
use tilecount_search::{Control, Error, Result};

use super::{Point, Row, Sheet};

/// A recurrence must foretell this many terms, of which half are not zero.
const FEWEST_CHECKED: usize = 4;

/// `a(n)` as a sum of multiples of earlier terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// The factor of the previous term, of the one before, and so on. The last is not zero.
    pub coefficients: Vec<BigInt>,
    /// The place of the first term that it gives.
    pub first: usize,
}

/// What was found along the last parameter.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The name and value of the first parameter, if there are two.
    fixed: Option<(String, i64)>,
    name: String,
    /// The parameter's value at each term.
    values: Vec<i64>,
    /// `None` if more terms are needed.
    pub recurrence: Option<Recurrence>,
}

impl Sheet {
    /// Fails unless the rows are sequences of exact counts at equal steps.
    pub fn check_sequences(&self) -> Result<()> {
        if !self.has_one_count_a_point() || self.question.modulus.is_some() {
            return Err(Error::input("--recurrence cannot go with --holes, --by or --mod"));
        }
        let is_even = |sequence: &Vec<(&Point, &Row)>| {
            let values: Vec<i64> = sequence.iter().map(|(point, _)| last_value(point)).collect();
            values
                .windows(3)
                .all(|three| three[1].abs_diff(three[0]) == three[2].abs_diff(three[1]))
        };
        if !self.sequences().iter().all(is_even) {
            return Err(Error::input("--recurrence needs a range with equal steps"));
        }
        Ok(())
    }

    /// A finding for each value of the first of two parameters, or the one finding. Terms after a
    /// missing one are not used.
    pub fn recurrences(&self, control: &Control) -> Result<Vec<Finding>> {
        self.check_sequences()?;
        let find = |sequence: Vec<(&Point, &Row)>| {
            let term = |(point, row): &(&Point, &Row)| {
                Some((last_value(point), row.counts()?.count.parse::<BigUint>().ok()?))
            };
            let (values, terms): (Vec<i64>, Vec<BigUint>) = sequence.iter().map_while(term).unzip();
            let (name, others) = self.parameters.split_last().expect("only --holes needs none");
            let fixed = others.first().map(|name| (name.clone(), sequence[0].0.values[0]));
            Ok(Finding {
                fixed,
                name: name.clone(),
                values,
                recurrence: shortest(&terms, control)?,
            })
        };
        self.sequences().into_iter().map(find).collect()
    }

    fn sequences(&self) -> Vec<Vec<(&Point, &Row)>> {
        let rows: Vec<_> = self.rows.iter().collect();
        let fixed = ..self.parameters.len().saturating_sub(1);
        rows.chunk_by(|a, b| a.0.values[fixed] == b.0.values[fixed]).map(<[_]>::to_vec).collect()
    }
}

fn last_value(point: &Point) -> i64 {
    point.values.last().copied().unwrap_or(0)
}

/// `None` if the terms are too few to fit a recurrence and test it.
fn shortest(terms: &[BigUint], control: &Control) -> Result<Option<Recurrence>> {
    let fit = |terms: &[BigUint], prime| {
        let reduced: Vec<u64> = terms.iter().map(|term| residues::reduce(term, prime)).collect();
        berlekamp_massey(&reduced, prime, control)
    };
    let mut primes = residues::primes_below(1 << 62);
    let mut length = 0;
    // A prime can only make the recurrence look shorter, and then the exact test fails.
    for prime in primes.by_ref().take(2) {
        length = length.max(fit(terms, prime)?.len());
    }
    let Some((fitted, spare)) = terms.split_at_checked(2 * length) else { return Ok(None) };
    let telling = spare.iter().filter(|term| !term.is_zero()).count();
    if spare.len() < FEWEST_CHECKED || length > 0 && telling < FEWEST_CHECKED / 2 {
        return Ok(None);
    }
    // The coefficients are symmetric functions of L roots, none beyond the terms' rate of growth.
    let bits = terms.iter().map(BigUint::bits).max().unwrap_or(0) + 2 * length as u64 + 64;
    let (mut fits, mut product) = (Vec::new(), BigInt::one());
    let mut primes = residues::enough_for(bits, primes).into_iter().peekable();
    while let Some(prime) = primes.next() {
        let found = fit(fitted, prime)?;
        if found.len() == length {
            fits.push((prime, found));
            product *= prime;
        }
        if !fits.len().is_power_of_two() && primes.peek().is_some() {
            continue;
        }
        let lifted = |at: usize| {
            let value = residues::combine(fits.iter().map(|(prime, found)| (*prime, found[at])));
            let value = BigInt::from(value);
            if &value * 2 > product { value - &product } else { value }
        };
        let mut coefficients: Vec<BigInt> = (0..length).map(lifted).collect();
        if holds(&coefficients, terms, control)? {
            while coefficients.pop_if(|last| last.is_zero()).is_some() {}
            return Ok(Some(Recurrence { coefficients, first: length }));
        }
    }
    Ok(None)
}

fn holds(coefficients: &[BigInt], terms: &[BigUint], control: &Control) -> Result<bool> {
    let terms: Vec<BigInt> = terms.iter().cloned().map(BigInt::from).collect();
    for window in terms.windows(coefficients.len() + 1) {
        control.check()?;
        let earlier = window.iter().rev().skip(1);
        let sum: BigInt =
            coefficients.iter().zip(earlier).map(|(factor, term)| factor * term).sum();
        if sum != window[coefficients.len()] {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The coefficients of the shortest recurrence modulo `prime`, with any zeros at their end.
fn berlekamp_massey(terms: &[u64], prime: u64, control: &Control) -> Result<Vec<u64>> {
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut length, mut shift, mut previous_miss) = (0, 1, 1);
    for at in 0..terms.len() {
        control.check()?;
        let products = current.iter().zip(terms[..=at].iter().rev());
        let miss = products.fold(0, |sum, (&a, &b)| (sum + multiply(a, b, prime)) % prime);
        if miss != 0 {
            let factor = multiply(miss, residues::power(previous_miss, prime - 2, prime), prime);
            let before = current.clone();
            current.resize(current.len().max(previous.len() + shift), 0);
            for (entry, &other) in current[shift..].iter_mut().zip(&previous) {
                *entry = (*entry + prime - multiply(factor, other, prime)) % prime;
            }
            if 2 * length <= at {
                (length, previous, previous_miss, shift) = (at + 1 - length, before, miss, 0);
            }
        }
        shift += 1;
    }
    current.resize(length + 1, 0);
    Ok(current[1..].iter().map(|&entry| (prime - entry) % prime).collect())
}

impl Finding {
    fn step(&self) -> u64 {
        self.values.get(1).map_or(1, |second| second.abs_diff(self.values[0]))
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        let at: serde_json::Map<_, _> =
            self.fixed.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        let recurrence = self.recurrence.as_ref().map(|Recurrence { coefficients, first }| {
            json!({
                "order": coefficients.len(),
                "coefficients": coefficients.iter().map(BigInt::to_string).collect::<Vec<_>>(),
                "step": self.step(),
                "from": self.values[*first],
                "fitted": 2 * first,
                "checked": self.values.len() - 2 * first,
            })
        });
        json!({"at": at, "terms": self.values.len(), "recurrence": recurrence})
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, terms) = (&self.name, self.values.len());
        if let Some((name, value)) = &self.fixed {
            write!(f, "{name}={value}: ")?;
        }
        let Some(Recurrence { coefficients, first }) = &self.recurrence else {
            return write!(
                f,
                "more terms are needed: no recurrence can be fitted and checked on {terms}"
            );
        };
        write!(f, "a({name}) ={}", if coefficients.is_empty() { " 0" } else { "" })?;
        let used = coefficients.iter().zip(1u128..).filter(|(factor, _)| !factor.is_zero());
        for (place, (factor, back)) in used.enumerate() {
            let sign =
                [[" ", " + "], [" -", " - "]][usize::from(factor.is_negative())][place.min(1)];
            let factor =
                if factor.abs().is_one() { String::new() } else { format!("{}*", factor.abs()) };
            write!(f, "{sign}{factor}a({name}-{})", back * u128::from(self.step()))?;
        }
        write!(
            f,
            " for {name} >= {} (order {}, fitted to {} terms, checked on {} more)",
            self.values[*first],
            coefficients.len(),
            2 * first,
            terms - 2 * first
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(terms: impl IntoIterator<Item = impl Into<BigUint>>) -> Option<Recurrence> {
        let terms: Vec<BigUint> = terms.into_iter().map(Into::into).collect();
        shortest(&terms, &Control::new(1 << 20)).unwrap()
    }

    #[test]
    fn coefficients_may_be_negative_and_wider_than_a_prime() {
        let big = BigUint::from(10u32).pow(50);
        let recurrence = found((0..9).map(|n| big.pow(n) + 1u32)).unwrap();
        assert_eq!(recurrence.coefficients, [BigInt::from(&big + 1u32), -BigInt::from(big)]);
    }

    #[test]
    fn a_recurrence_may_start_late() {
        let recurrence = found([7u32, 1, 2, 4, 8, 16, 32, 64]).unwrap();
        assert_eq!(recurrence, Recurrence { coefficients: vec![2.into()], first: 2 });
    }

    #[test]
    fn nothing_is_claimed_without_a_real_test() {
        assert_eq!(found([1u32, 1, 2, 3, 5, 8, 13]), None);
        assert_eq!(found([1u32, 1, 2, 3, 5, 8, 13, 21, 34, 56]), None);
        assert_eq!(found([0u32, 0, 0, 0, 5, 0, 0, 0, 0, 50, 0, 0, 0, 0]), None);
        assert_eq!(found((0..30).map(|n| BigUint::one() << (n * n))), None);
    }
}
