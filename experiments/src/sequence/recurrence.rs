//! The shortest linear recurrence of a sequence.
//!
//! Berlekamp and Massey's method finds it modulo primes. A recurrence of order L is fixed by 2L
//! terms, so only those are fitted; the others test it exactly. A polynomial is fixed by half as
//! many, and is found by differences.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use rayon::prelude::*;
use tilecount_search::residues::{self, Combiner, multiply};
use tilecount_search::{Control, Result};

/// A recurrence must foretell this many terms, of which half are not zero.
const FEWEST_CHECKED: usize = 4;

/// `a(n)` as a sum of multiples of earlier terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// The factor of the previous term, of the one before, and so on. The last is not zero.
    pub coefficients: Vec<BigRational>,
    /// The place of the first term that it gives.
    pub first: usize,
    /// The number of terms that fixed it. The rest tested it.
    pub fitted: usize,
}

impl Recurrence {
    /// `None` if the terms are too few to fit a recurrence and test it.
    pub fn shortest(terms: &[BigRational], control: &Control) -> Result<Option<Self>> {
        let (scale, whole) = clear_denominators(terms, control)?;
        let Some(mut found) = of_whole_numbers(&whole, control)? else {
            return of_polynomial(terms, control);
        };
        let mut power = BigInt::one();
        for coefficient in &mut found.coefficients {
            power *= &scale;
            *coefficient /= &power;
        }
        Ok(Some(found))
    }

    /// Whether the terms that it gives are the values of a polynomial.
    pub fn is_polynomial(&self) -> bool {
        !self.coefficients.is_empty() && self.coefficients == differences(self.coefficients.len())
    }
}

/// A scale `s`, and the whole numbers `terms[i] * s^(i+1)`.
pub(super) fn clear_denominators(
    terms: &[BigRational],
    control: &Control,
) -> Result<(BigInt, Vec<BigInt>)> {
    let mut scale = BigInt::one();
    for (term, exponent) in terms.iter().zip(1..).filter(|(term, _)| !term.is_integer()) {
        control.check()?;
        scale *= BigRational::new(scale.pow(exponent), term.denom().clone()).denom();
    }
    let mut power = BigInt::one();
    let scaled = |term: &BigRational| {
        power *= &scale;
        control.check().map(|()| term.numer() * (&power / term.denom()))
    };
    let whole = terms.iter().map(scaled).collect::<Result<_>>()?;
    Ok((scale, whole))
}

fn of_whole_numbers(terms: &[BigInt], control: &Control) -> Result<Option<Recurrence>> {
    let modulo = |prime, count: usize| {
        Ok(terms[..count].iter().map(|term| residues::reduce_signed(term, prime)).collect())
    };
    let length = length(&modulo, terms.len(), control)?;
    let Some(spare) = terms.get(2 * length..) else { return Ok(None) };
    let telling = spare.iter().filter(|term| !term.is_zero()).count();
    if spare.len() < FEWEST_CHECKED || length > 0 && telling < FEWEST_CHECKED / 2 {
        return Ok(None);
    }
    // The coefficients are symmetric functions of L roots, none beyond the terms' rate of growth.
    let bits = terms.iter().map(BigInt::bits).max().unwrap_or(0) + 2 * length as u64 + 64;
    let holds = |coefficients: &[BigInt]| {
        for window in terms.windows(length + 1) {
            control.check()?;
            let products = coefficients.iter().zip(window[..length].iter().rev());
            if products.map(|(factor, term)| factor * term).sum::<BigInt>() != window[length] {
                return Ok(false);
            }
        }
        Ok(true)
    };
    Ok(lift(&modulo, length, bits, &holds, control)?.map(|mut coefficients| {
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        let coefficients = coefficients.into_iter().map(BigRational::from).collect();
        Recurrence { coefficients, first: length, fitted: 2 * length }
    }))
}

/// Gives so many first terms of a sequence modulo a prime.
pub(super) type Modulo<'a> = &'a (dyn Fn(u64, usize) -> Result<Vec<u64>> + Sync);

fn primes() -> impl Iterator<Item = u64> {
    residues::primes_below(1 << 62)
}

/// The number of terms before the first that the shortest recurrence of `count` terms gives. A prime
/// can only make it look too small, and then [`lift`] finds nothing.
pub(super) fn length(modulo: Modulo, count: usize, control: &Control) -> Result<usize> {
    let length = |prime| Ok(berlekamp_massey(&modulo(prime, count)?, prime, control)?.len());
    primes().take(2).map(length).try_fold(0, |most, length: Result<_>| Ok(length?.max(most)))
}

/// Fits `length` coefficients modulo ever more primes, until they give whole numbers that `holds`
/// accepts or that are past `bits`.
pub(super) fn lift(
    modulo: Modulo,
    length: usize,
    bits: u64,
    holds: &dyn Fn(&[BigInt]) -> Result<bool>,
    control: &Control,
) -> Result<Option<Vec<BigInt>>> {
    let fit = |prime| Ok((prime, berlekamp_massey(&modulo(prime, 2 * length)?, prime, control)?));
    let (mut primes, mut fits, mut tried) = (primes(), Vec::new(), 0);
    while tried as u64 * 61 <= bits {
        let batch: Vec<u64> = primes.by_ref().take(1 + tried / 2).collect();
        tried += batch.len();
        let found: Vec<(u64, Vec<u64>)> = batch.into_par_iter().map(fit).collect::<Result<_>>()?;
        fits.extend(found.into_iter().filter(|(_, found)| found.len() == length));
        let combiner = Combiner::new(&fits.iter().map(|fit| fit.0).collect::<Vec<_>>());
        let lifted =
            |at: usize| control.check().map(|()| combiner.signed(fits.iter().map(|fit| fit.1[at])));
        let coefficients: Vec<BigInt> = (0..length).map(lifted).collect::<Result<_>>()?;
        if holds(&coefficients)? {
            return Ok(Some(coefficients));
        }
    }
    Ok(None)
}

/// The coefficients of the shortest recurrence modulo `prime`, with any zeros at their end.
pub(super) fn berlekamp_massey(terms: &[u64], prime: u64, control: &Control) -> Result<Vec<u64>> {
    let add_product = |sum: u64, a: u64, b: u64| {
        ((u128::from(sum) + u128::from(a) * u128::from(b)) % u128::from(prime)) as u64
    };
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut length, mut shift, mut previous_miss) = (0, 1, 1);
    for at in 0..terms.len() {
        control.check()?;
        let products = current.iter().zip(terms[..=at].iter().rev());
        let miss = products.fold(0, |sum, (&a, &b)| add_product(sum, a, b));
        if miss != 0 {
            let factor = multiply(prime - miss, residues::inverse(previous_miss, prime), prime);
            let before = current.clone();
            current.resize(current.len().max(previous.len() + shift), 0);
            for (entry, &other) in current[shift..].iter_mut().zip(&previous) {
                *entry = add_product(*entry, factor, other);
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

/// The least order whose differences end in zeros, if those outnumber the terms that stray.
fn of_polynomial(terms: &[BigRational], control: &Control) -> Result<Option<Recurrence>> {
    /// Each order costs a pass over the terms, and the general method finds higher degrees too.
    const HIGHEST_ORDER: usize = 200;
    let mut row = terms.to_vec();
    for order in 0..=HIGHEST_ORDER.min(terms.len()) {
        let zeros = row.iter().rev().take_while(|difference| difference.is_zero()).count();
        if zeros >= FEWEST_CHECKED {
            let first = terms.len() - zeros;
            let found = Recurrence { coefficients: differences(order), first, fitted: first };
            return Ok((order > 0 && first - order <= zeros).then_some(found));
        }
        let difference = |pair: &[BigRational]| control.check().map(|()| &pair[1] - &pair[0]);
        row = row.windows(2).map(difference).collect::<Result<_>>()?;
    }
    Ok(None)
}

/// The recurrence that says that the differences of this order vanish.
fn differences(order: usize) -> Vec<BigRational> {
    let mut binomial = -BigInt::one();
    let next = |back: usize| {
        binomial = -&binomial * (order + 1 - back) / back;
        binomial.clone().into()
    };
    (1..=order).map(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(terms: impl IntoIterator<Item = impl ToString>) -> Vec<BigRational> {
        terms.into_iter().map(|term| term.to_string().parse().unwrap()).collect()
    }

    fn found(terms: impl IntoIterator<Item = impl ToString>) -> Option<Recurrence> {
        Recurrence::shortest(&numbers(terms), &Control::new(1 << 20)).unwrap()
    }

    #[test]
    fn coefficients_may_be_negative_and_wider_than_a_prime() {
        let big = BigInt::from(10).pow(50);
        let recurrence = found((0..9).map(|n| big.pow(n) + 1)).unwrap();
        assert_eq!(recurrence.coefficients, numbers([&big + 1, -big]));
    }

    #[test]
    fn terms_may_be_fractions_of_either_sign() {
        let ratio = BigRational::new((-2).into(), 3.into());
        let recurrence = found((0..9).map(|n| (ratio.pow(n) + BigInt::one()) / BigInt::from(5)));
        assert_eq!(recurrence.unwrap().coefficients, numbers(["1/3", "2/3"]));
    }

    #[test]
    fn a_recurrence_may_start_late() {
        let recurrence = found([7, 1, 2, 4, 8, 16, 32, 64]).unwrap();
        assert_eq!(recurrence, Recurrence { coefficients: numbers([2]), first: 2, fitted: 4 });
    }

    #[test]
    fn a_polynomial_needs_fewer_terms() {
        let cubic = found([9, 1, 8, 27, 64, 125, 216, 343, 512]).unwrap();
        assert_eq!(
            cubic,
            Recurrence { coefficients: numbers([4, -6, 4, -1]), first: 5, fitted: 5 }
        );
        assert!(cubic.is_polynomial());
        assert_eq!(found([9, 1, 8, 27, 64, 125, 216, 343]), None);
    }

    #[test]
    fn nothing_is_claimed_without_a_real_test() {
        assert_eq!(found([1, 1, 2, 3, 5, 8, 13]), None);
        assert_eq!(found([1, 1, 2, 3, 5, 8, 13, 21, 34, 56]), None);
        assert_eq!(found([0, 0, 0, 0, 5, 0, 0, 0, 0, 50, 0, 0, 0, 0]), None);
        assert_eq!(found((0..30).map(|n| BigInt::one() << (n * n))), None);
    }
}
