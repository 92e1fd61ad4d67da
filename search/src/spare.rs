//! Residues with one prime to spare.
//!
//! If the primes fix a number below `2^bits` even without the largest of them, then one wrong
//! residue always moves the combined value to `2^bits` or beyond.

use num_bigint::BigUint;

use crate::{Error, Result, residues};

/// The first of `candidates` that must join `known` to fix any number below `2^bits` with a prime
/// to spare.
pub(crate) fn more_primes(
    known: &[u64],
    bits: u64,
    candidates: impl Iterator<Item = u64>,
) -> Vec<u64> {
    let (mut product, mut largest) = extent(known);
    let is_needed = |&prime: &u64| {
        let needed = (&product / largest).bits() <= bits;
        product *= prime;
        largest = largest.max(prime);
        needed
    };
    candidates.filter(|prime| !known.contains(prime)).take_while(is_needed).collect()
}

/// The numbers below `2^bits` that have these residues. Each prime has a list, with an entry for
/// each number, though zeros at its end may be left out.
pub(crate) fn combine(lists: &[(u64, Vec<BigUint>)], bits: u64) -> Result<Vec<BigUint>> {
    let number = |place: usize| {
        let pair = |(prime, list): &(u64, Vec<BigUint>)| {
            (*prime, list.get(place).map_or(0, |value| residues::reduce(value, *prime.max(&1))))
        };
        combine_one(&lists.iter().map(pair).collect::<Vec<_>>(), bits)
    };
    (0..lists.iter().map(|(_, list)| list.len()).fold(1, usize::max)).map(number).collect()
}

fn combine_one(pairs: &[(u64, u64)], bits: u64) -> Result<BigUint> {
    let primes: Vec<u64> = pairs.iter().map(|&(prime, _)| prime).collect();
    let (product, largest) = extent(&primes);
    if !primes.iter().all(|&prime| residues::is_prime(prime)) || (product / largest).bits() <= bits
    {
        return Err(Error::input("the stored residues are too few to fix the count"));
    }
    let value = residues::combine(pairs.iter().copied());
    if value.bits() > bits {
        return Err(Error::Check(
            "the spare prime disagrees with the others, so a residue is corrupt; count again, \
             without any stored files"
                .into(),
        ));
    }
    Ok(value)
}

fn extent(primes: &[u64]) -> (BigUint, u64) {
    (primes.iter().copied().product(), primes.iter().copied().fold(1, u64::max))
}
