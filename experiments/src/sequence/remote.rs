//! A term far along a recurrent sequence, modulo any number.
//!
//! Bostan and Mori's method takes a coefficient of P(x)/Q(x) by multiplying both by Q(-x) and
//! halving the index. It never divides, so the modulus need not be prime.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use tilecount_search::{Control, Error, Result, residues};

use super::recurrence::{berlekamp_massey, length, lift};

/// A sequence `u Mⁿ v` of whole numbers, whose first terms can be had modulo anything.
pub(crate) trait Residues: Sync {
    /// The size of the matrix, which bounds the order of the recurrence.
    fn dimension(&self) -> usize;

    /// A bound on the bits of the matrix's eigenvalues.
    fn growth_bits(&self) -> u64;

    /// The first `count` terms modulo `modulus`.
    fn terms(&self, count: usize, modulus: &BigUint, control: &Control) -> Result<Vec<BigUint>>;
}

/// The term at `index` modulo `modulus`.
pub(crate) fn remote_term(
    sequence: &impl Residues,
    index: &BigUint,
    modulus: &BigUint,
    control: &Control,
) -> Result<BigUint> {
    // What a recurrence of order L gets wrong is itself of the form u Mⁿ v. So one that holds on
    // d + L terms holds for ever, by Cayley and Hamilton, and L is at most d.
    let terms = sequence.terms(2 * sequence.dimension(), modulus, control)?;
    let fraction = |coefficients: &[BigInt]| {
        let signed = BigInt::from(modulus.clone());
        let negated = coefficients.iter().map(|factor| (-factor).mod_floor(&signed).into_parts().1);
        let denominator: Vec<BigUint> = [1u32 % modulus].into_iter().chain(negated).collect();
        let mut numerator = product(&terms, &denominator, modulus);
        let holds = numerator[coefficients.len()..terms.len()].iter().all(Zero::is_zero);
        numerator.truncate(coefficients.len());
        holds.then_some((numerator, denominator))
    };
    let words = |terms: &[BigUint]| terms.iter().flat_map(BigUint::to_u64).collect::<Vec<_>>();
    let coefficients = match modulus.to_u64().filter(|&word| residues::is_prime(word)) {
        Some(prime) => {
            let found = berlekamp_massey(&words(&terms), prime, control)?;
            Some(found.into_iter().map(BigInt::from).collect())
        }
        None => {
            let modulo =
                |prime: u64, count| Ok(words(&sequence.terms(count, &prime.into(), control)?));
            let length = length(&modulo, terms.len(), control)?;
            let bits = length as u64 * (sequence.growth_bits() + 1) + 64;
            lift(&modulo, length, bits, &|found| Ok(fraction(found).is_some()), control)?
        }
    };
    let (mut numerator, mut denominator) = coefficients
        .and_then(|found| fraction(&found))
        .ok_or_else(|| Error::Check("the strip's recurrence does not hold".into()))?;
    for bit in 0..index.bits() {
        control.check()?;
        control.progress("jumping", bit as f64 / index.bits() as f64);
        let mut mirrored = denominator.clone();
        for odd in mirrored.iter_mut().skip(1).step_by(2) {
            *odd = (modulus - &*odd) % modulus;
        }
        let half = |of: &[BigUint], parity: usize| -> Vec<BigUint> {
            product(of, &mirrored, modulus).into_iter().skip(parity).step_by(2).collect()
        };
        (numerator, denominator) =
            rayon::join(|| half(&numerator, index.bit(bit).into()), || half(&denominator, 0));
    }
    Ok(numerator.into_iter().next().unwrap_or_default())
}

/// The product of two polynomials modulo `modulus`, by Kronecker's substitution: as one product of
/// long numbers, which takes less than quadratic time.
fn product(a: &[BigUint], b: &[BigUint], modulus: &BigUint) -> Vec<BigUint> {
    let sum_bits = u64::from(b.len().max(1).ilog2()) + 1;
    let slot = (2 * modulus.bits() + sum_bits).div_ceil(32) as usize;
    let packed = |polynomial: &[BigUint]| {
        let mut digits = vec![0; slot * polynomial.len()];
        for (place, coefficient) in digits.chunks_mut(slot).zip(polynomial) {
            place.iter_mut().zip(coefficient.iter_u32_digits()).for_each(|(to, from)| *to = from);
        }
        BigUint::new(digits)
    };
    let mut digits = (packed(a) * packed(b)).to_u32_digits();
    digits.resize(slot * (a.len() + b.len()).saturating_sub(1), 0);
    digits.chunks(slot).map(|digits| BigUint::from_slice(digits) % modulus).collect()
}
