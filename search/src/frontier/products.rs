//! Sums of products of counts, by which two parts of a pass are joined.

use std::ops::Range;

use num_bigint::BigUint;

use super::counts::Counts;

/// A sum of products of the counts of two layers.
pub(super) struct Products<'a> {
    factors: [&'a Counts; 2],
    /// For each power of the radix, a sum and the number of times that it has wrapped.
    sums: Vec<(u128, u64)>,
}

impl<'a> Products<'a> {
    pub fn new(left: &'a Counts, right: &'a Counts) -> Self {
        Self { factors: [left, right], sums: vec![(0, 0); left.words + right.words] }
    }

    /// Adds the products of two runs of exact counts, of the same length.
    pub fn add(&mut self, left: Range<usize>, right: Range<usize>) {
        let [a, b] = self.factors;
        self.add_words(a.limbs(left), b.limbs(right));
    }

    /// The same for counts that were copied out of the two layers.
    pub fn add_words(&mut self, left: &[u64], right: &[u64]) {
        /// Counts at a time, so that they stay in cache while each pair of words has its turn.
        const BATCH: usize = 256;
        let [a, b] = self.factors.map(|counts| counts.words);
        for (left, right) in left.chunks(BATCH * a).zip(right.chunks(BATCH * b)) {
            for (i, j) in (0..a).flat_map(|i| (0..b).map(move |j| (i, j))) {
                let (mut sum, mut wraps) = self.sums[i + j];
                for (left, right) in left.chunks_exact(a).zip(right.chunks_exact(b)) {
                    let (total, wrapped) =
                        sum.overflowing_add(u128::from(left[i]) * u128::from(right[j]));
                    (sum, wraps) = (total, wraps + u64::from(wrapped));
                }
                self.sums[i + j] = (sum, wraps);
            }
        }
    }

    pub fn total(self) -> BigUint {
        let bits = self.factors[0].format.radix_bits;
        let sums = self.sums.into_iter().rev();
        sums.fold(BigUint::ZERO, |high, (sum, wraps)| {
            (high << bits) + sum + (BigUint::from(wraps) << 128)
        })
    }
}
