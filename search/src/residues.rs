//! Counts as residues modulo word-sized primes.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, ToPrimitive};

/// `a * b` modulo `modulus`.
pub fn multiply(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

/// `base` to the power `exponent`, modulo `modulus`.
pub fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1 % modulus, |result, bit| {
        let squared = multiply(result, result, modulus);
        if exponent >> bit & 1 == 1 { multiply(squared, base, modulus) } else { squared }
    })
}

/// `value` modulo `modulus`.
pub fn reduce(value: &BigUint, modulus: u64) -> u64 {
    (value % modulus).to_u64().expect("a remainder is below its modulus")
}

/// `value` modulo `modulus`, from 0 up whatever its sign.
pub fn reduce_signed(value: &BigInt, modulus: u64) -> u64 {
    let rest = reduce(value.magnitude(), modulus);
    if value.sign() == Sign::Minus { (modulus - rest) % modulus } else { rest }
}

/// The inverse of `value` modulo `prime`, by Fermat's little theorem.
pub fn inverse(value: u64, prime: u64) -> u64 {
    power(value, prime - 2, prime)
}

/// Miller–Rabin with the first twelve primes as bases, which is exact below 2^64.
pub fn is_prime(n: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if n < 2 || BASES.iter().any(|&base| n.is_multiple_of(base)) {
        return BASES.contains(&n);
    }
    let twos = (n - 1).trailing_zeros();
    BASES.iter().all(|&base| {
        let first = power(base, (n - 1) >> twos, n);
        let squares = std::iter::successors(Some(first), |&x| Some(multiply(x, x, n)));
        first == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    })
}

/// The primes below `limit`, largest first.
pub fn primes_below(limit: u64) -> impl Iterator<Item = u64> {
    (2..limit).rev().filter(|&n| is_prime(n))
}

/// The fewest of `primes`, from the first on, whose residues fix any number below `2^bits`.
pub fn enough_for(bits: u64, primes: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut product = BigUint::one();
    let is_needed = |&prime: &u64| {
        let needed = product.bits() <= bits;
        product *= prime;
        needed
    };
    primes.take_while(is_needed).collect()
}

/// The least number with these `(prime, residue)` pairs, by the Chinese remainder theorem.
pub fn combine(residues: impl IntoIterator<Item = (u64, u64)>) -> BigUint {
    let pairs: Vec<(u64, u64)> = residues.into_iter().collect();
    let product: BigUint = pairs.iter().map(|pair| pair.0).product();
    let terms = pairs.iter().map(|&(prime, residue)| unit(&product, prime) * residue);
    terms.sum::<BigUint>() % product
}

/// The number that is 1 modulo `prime`, and 0 modulo the other factors of `product`.
fn unit(product: &BigUint, prime: u64) -> BigUint {
    let others = product / prime;
    inverse(reduce(&others, prime), prime) * others
}

/// [`combine`] for many numbers over the same primes. It holds a number of full length for each.
pub struct Combiner {
    units: Vec<BigUint>,
    product: BigUint,
}

impl Combiner {
    /// For these distinct primes.
    pub fn new(primes: &[u64]) -> Self {
        let product = primes.iter().product();
        Self { units: primes.iter().map(|&prime| unit(&product, prime)).collect(), product }
    }

    /// The least number with a residue for each prime in turn.
    pub fn least(&self, residues: impl IntoIterator<Item = u64>) -> BigUint {
        let terms = self.units.iter().zip(residues).map(|(unit, residue)| unit * residue);
        terms.sum::<BigUint>() % &self.product
    }

    /// The same for a number that may be negative: the one nearest to zero.
    pub fn signed(&self, residues: impl IntoIterator<Item = u64>) -> BigInt {
        let least = self.least(residues);
        if &least << 1 > self.product { -BigInt::from(&self.product - least) } else { least.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primality_agrees_with_trial_division() {
        for n in 0..5000u64 {
            assert_eq!(is_prime(n), n > 1 && (2..n).all(|d| n % d != 0), "{n}");
        }
        assert!(is_prime((1 << 61) - 1) && !is_prime(3_215_031_751));
    }

    #[test]
    fn residues_give_the_number_back() {
        let number = BigUint::from(3u32).pow(500);
        for limit in [1 << 20, u64::MAX] {
            let primes = enough_for(number.bits(), primes_below(limit));
            assert_eq!(combine(primes.iter().map(|&p| (p, reduce(&number, p)))), number);
            let negative = -BigInt::from(&number >> 1);
            let residues = primes.iter().map(|&p| reduce_signed(&negative, p));
            assert_eq!(Combiner::new(&primes).signed(residues), negative);
        }
    }
}
