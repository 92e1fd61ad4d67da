//! Residues modulo several primes, or at several points, side by side in vector lanes.

use crate::Semiring;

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
    #[cfg(target_arch = "x86_64")]
    vectors: Option<avx2::V3>,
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
        Self {
            primes: jobs.map(|(prime, _)| *prime as u32),
            elements,
            #[cfg(target_arch = "x86_64")]
            vectors: avx2::V3::try_new(),
        }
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
        let element = class.map(|class| &self.elements[class as usize]);
        #[cfg(target_arch = "x86_64")]
        if let (8, Some(simd)) = (N, self.vectors) {
            return avx2::add_product(simd, sum, element, value, &self.primes);
        }
        let (mut term, mut total) = (*value, *sum);
        if let Some([values, quotients]) = element {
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

/// The same for eight lanes. The compiler's own vector code for the products takes several times as
/// long, since it spreads a run of states over the lanes.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::__m256i;

    use bytemuck::cast;
    pub use pulp::x86::V3;

    #[inline(always)]
    pub fn add_product<const N: usize>(
        V3 { avx2, .. }: V3,
        sum: &mut [u32; N],
        element: Option<&[[u32; N]; 2]>,
        value: &[u32; N],
        primes: &[u32; N],
    ) {
        let (mut term, primes) = (load(value), load(primes));
        if let Some([values, quotients]) = element {
            let odd_terms = avx2._mm256_srli_epi64::<32>(term);
            let odd =
                avx2._mm256_mul_epu32(odd_terms, avx2._mm256_srli_epi64::<32>(load(quotients)));
            let even = avx2._mm256_srli_epi64::<32>(avx2._mm256_mul_epu32(term, load(quotients)));
            let taken = avx2._mm256_mullo_epi32(avx2._mm256_blend_epi32::<0xaa>(even, odd), primes);
            let rest = avx2._mm256_sub_epi32(avx2._mm256_mullo_epi32(term, load(values)), taken);
            term = avx2._mm256_min_epu32(rest, avx2._mm256_sub_epi32(rest, primes));
        }
        let total = avx2._mm256_add_epi32(load(sum), term);
        let total = avx2._mm256_min_epu32(total, avx2._mm256_sub_epi32(total, primes));
        sum.copy_from_slice(&cast::<_, [u32; 8]>(total));
    }

    #[inline(always)]
    fn load(lanes: &[u32]) -> __m256i {
        cast(*lanes.first_chunk::<8>().expect("there are eight lanes"))
    }
}
