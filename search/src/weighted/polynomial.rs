//! Sparse polynomials with integer coefficients, and a variable for each statistic.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::classes::Classes;
use crate::Semiring;

/// Terms in the order of their exponents. No coefficient is zero.
#[derive(Clone, Default)]
pub(super) struct Polynomial {
    /// One for each statistic, term after term.
    exponents: Vec<i64>,
    coefficients: Vec<BigInt>,
}

impl Polynomial {
    pub fn terms(&self, statistics: usize) -> impl Iterator<Item = (&[i64], &BigInt)> {
        let exponents = (0..).map(move |term| &self.exponents[term * statistics..][..statistics]);
        self.coefficients.iter().zip(exponents).map(|(coefficient, powers)| (powers, coefficient))
    }

    fn push(&mut self, exponents: &[i64], coefficient: BigInt) {
        if !coefficient.is_zero() {
            self.exponents.extend_from_slice(exponents);
            self.coefficients.push(coefficient);
        }
    }
}

pub(super) struct Polynomials<'a>(pub &'a Classes);

impl Polynomials<'_> {
    /// Multiplying by one term keeps the order of the terms.
    fn product(&self, class: Option<u32>, value: &Polynomial) -> Polynomial {
        let mut product = value.clone();
        let Some(worth) = class.map(|class| &self.0.worths[class as usize]) else { return product };
        if worth.factor.is_zero() {
            return Polynomial::default();
        }
        if !worth.factor.is_one() {
            product.coefficients.iter_mut().for_each(|coefficient| *coefficient *= &worth.factor);
        }
        for (exponent, &more) in product.exponents.iter_mut().zip(worth.statistics.iter().cycle()) {
            *exponent = self.0.add(*exponent, more);
        }
        product
    }

    fn sum(&self, mut a: Polynomial, mut b: Polynomial) -> Polynomial {
        let (width, lens) = (self.0.statistics, (a.coefficients.len(), b.coefficients.len()));
        let mut sum = Polynomial {
            exponents: Vec::with_capacity(width * (lens.0 + lens.1)),
            coefficients: Vec::with_capacity(lens.0 + lens.1),
        };
        let (mut i, mut j, take) = (0, 0, std::mem::take::<BigInt>);
        while i < lens.0 || j < lens.1 {
            let left = (i < lens.0).then(|| &a.exponents[i * width..][..width]);
            let right = (j < lens.1).then(|| &b.exponents[j * width..][..width]);
            // A list that has ended comes last.
            let order = (left.is_none(), left).cmp(&(right.is_none(), right));
            let coefficient = match order {
                Ordering::Less => take(&mut a.coefficients[i]),
                Ordering::Greater => take(&mut b.coefficients[j]),
                Ordering::Equal => take(&mut a.coefficients[i]) + take(&mut b.coefficients[j]),
            };
            sum.push(if order.is_le() { left } else { right }.unwrap_or_default(), coefficient);
            i += usize::from(order.is_le());
            j += usize::from(order.is_ge());
        }
        sum
    }
}

impl Semiring for Polynomials<'_> {
    type Value = Polynomial;

    fn zero(&self) -> Polynomial {
        Polynomial::default()
    }

    fn one(&self) -> Polynomial {
        Polynomial { exponents: vec![0; self.0.statistics], coefficients: vec![BigInt::one()] }
    }

    fn add_product(&self, sum: &mut Polynomial, class: Option<u32>, value: &Polynomial) {
        if value.coefficients.is_empty() {
            return;
        }
        let product = self.product(class, value);
        *sum = if sum.coefficients.is_empty() {
            product
        } else {
            self.sum(std::mem::take(sum), product)
        };
    }

    fn heap_bytes(&self, value: &Polynomial) -> usize {
        let digits: usize = value.coefficients.iter().map(digit_bytes).sum();
        let lists =
            8 * value.exponents.capacity() + size_of::<BigInt>() * value.coefficients.capacity();
        digits + lists + if value.coefficients.is_empty() { 0 } else { 2 * ALLOCATION_BYTES }
    }
}

/// What the allocator adds to each block, with its rounding.
const ALLOCATION_BYTES: usize = 24;

/// What a number holds on the heap.
pub(super) fn digit_bytes(number: &BigInt) -> usize {
    ALLOCATION_BYTES + 8 * number.bits().div_ceil(64) as usize
}
