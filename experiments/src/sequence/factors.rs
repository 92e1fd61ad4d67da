//! A count as a product of small primes, and what remains.

use std::fmt;
use std::sync::LazyLock;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use tilecount_search::{Control, Result, residues};

/// Primes below this are tried.
const TRIAL_LIMIT: usize = 1_000_000;

static PRIMES: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let mut is_prime = vec![true; TRIAL_LIMIT];
    for factor in 2..=TRIAL_LIMIT.isqrt() {
        is_prime[factor * factor..].iter_mut().step_by(factor).for_each(|entry| *entry = false);
    }
    (2..TRIAL_LIMIT).filter(|&n| is_prime[n]).map(|n| n as u64).collect()
});

/// A number as a product, shown as in `2^4 * 17^2 * (1000000000000000000000007)`. Brackets hold a
/// factor that is not known to be prime, and a denominator's factors have negative exponents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factors {
    is_negative: bool,
    /// Each base, whether it is shown bare, and its exponent.
    powers: Vec<(BigUint, bool, i64)>,
}

impl Factors {
    /// Takes out the primes below a million, and square roots of the rest.
    pub fn of(number: &BigRational, control: &Control) -> Result<Self> {
        let mut factors = Self { is_negative: number.is_negative(), powers: Vec::new() };
        if number.is_zero() {
            factors.powers.push((BigUint::ZERO, true, 1));
        } else {
            factors.take(number.numer().magnitude().clone(), 1, control)?;
            factors.take(number.denom().magnitude().clone(), -1, control)?;
        }
        Ok(factors)
    }

    fn take(&mut self, mut rest: BigUint, mut sign: i64, control: &Control) -> Result<()> {
        for primes in PRIMES.chunks(3) {
            if rest.to_u64().is_some_and(|word| word < primes[0] * primes[0]) {
                break;
            }
            control.check()?;
            // Three primes fit a word, and so share one long division.
            let remainder = residues::reduce(&rest, primes.iter().product());
            for &prime in primes.iter().filter(|&&prime| remainder.is_multiple_of(prime)) {
                let mut exponent = 0;
                while residues::reduce(&rest, prime) == 0 {
                    control.check()?;
                    (rest, exponent) = (rest / prime, exponent + sign);
                }
                self.powers.push((prime.into(), true, exponent));
            }
        }
        if rest.is_one() {
            return Ok(());
        }
        // Symmetric boards tend to give a square times a small number.
        while let Some(root) = Some(rest.sqrt()).filter(|root| root * root == rest) {
            (rest, sign) = (root, 2 * sign);
        }
        let is_prime = rest.to_u64().is_some_and(residues::is_prime);
        self.powers.push((rest, is_prime, sign));
        Ok(())
    }
}

impl fmt::Display for Factors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = |(base, is_bare, exponent): &(BigUint, bool, i64)| {
            let base = if *is_bare { base.to_string() } else { format!("({base})") };
            if *exponent == 1 { base } else { format!("{base}^{exponent}") }
        };
        let powers: Vec<String> = self.powers.iter().map(power).collect();
        let product = if powers.is_empty() { "1".into() } else { powers.join(" * ") };
        write!(f, "{}{product}", if self.is_negative { "-" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_remains_is_in_brackets_unless_it_is_prime() {
        for (number, shown) in [
            ("0", "0"),
            ("1", "1"),
            ("-9/20", "-3^2 * 2^-2 * 5^-1"),
            ("12988816", "2^4 * 17^2 * 53^2"),
            ("2000012000018", "2 * 1000003^2"),
            ("3000108000297", "3 * (1000036000099)"),
        ] {
            let factors = Factors::of(&number.parse().unwrap(), &Control::new(0)).unwrap();
            assert_eq!(factors.to_string(), shown);
        }
    }
}
