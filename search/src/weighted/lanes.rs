//! Residues modulo several primes, or at several points, side by side in vector lanes.

use super::Semiring;

/// Primes stay below this, so that the sum of two residues fits in 32 bits.
pub(super) const PRIME_LIMIT: u64 = 1 << 31;

/// A residue that is ready to multiply many others, by Shoup's method.
#[derive(Clone, Copy)]
pub(super) struct Multiplier {
    value: u32,
    /// `value * 2^32 / prime`.
    quotient: u32,
}

impl Multiplier {
    /// `value` is below `prime`.
    pub fn new(value: u64, prime: u64) -> Self {
        Self { value: value as u32, quotient: ((value << 32) / prime) as u32 }
    }

    #[inline(always)]
    pub fn times(self, other: u32, prime: u32) -> u32 {
        // The quotient is short by at most one.
        let quotient = ((u64::from(other) * u64::from(self.quotient)) >> 32) as u32;
        reduced(other.wrapping_mul(self.value).wrapping_sub(quotient.wrapping_mul(prime)), prime)
    }
}

/// The remainder of a number below twice the prime.
#[inline(always)]
pub(super) fn reduced(number: u32, prime: u32) -> u32 {
    number.min(number.wrapping_sub(prime))
}

pub(super) struct Lanes<const N: usize> {
    primes: [u32; N],
    /// For each class, the values and the quotients of its [`Multiplier`]s.
    elements: Vec<[[u32; N]; 2]>,
}

impl<const N: usize> Lanes<N> {
    /// From each lane's prime and the residues of the classes. Lanes left over repeat the last.
    pub fn new(jobs: &[(u64, Vec<u64>)]) -> Self {
        let jobs: [_; N] = std::array::from_fn(|lane| &jobs[lane.min(jobs.len() - 1)]);
        let element = |class: usize| {
            let lanes = jobs.map(|(prime, residues)| Multiplier::new(residues[class], *prime));
            [lanes.map(|lane| lane.value), lanes.map(|lane| lane.quotient)]
        };
        let elements = (0..jobs[0].1.len()).map(element).collect();
        Self { primes: jobs.map(|(prime, _)| *prime as u32), elements }
    }
}

impl<const N: usize> Semiring for Lanes<N> {
    type Value = [u32; N];

    const HAS_LANES: bool = true;

    #[inline(always)]
    fn zero(&self) -> [u32; N] {
        [0; N]
    }

    fn one(&self) -> [u32; N] {
        [1; N]
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut [u32; N], class: Option<u32>, value: &[u32; N]) {
        let (mut term, mut total) = (*value, *sum);
        if let Some(class) = class {
            let [values, quotients] = &self.elements[class as usize];
            for (lane, term) in term.iter_mut().enumerate() {
                let multiplier = Multiplier { value: values[lane], quotient: quotients[lane] };
                *term = multiplier.times(*term, self.primes[lane]);
            }
        }
        for (lane, total) in total.iter_mut().enumerate() {
            *total = reduced(total.wrapping_add(term[lane]), self.primes[lane]);
        }
        *sum = total;
    }
}
