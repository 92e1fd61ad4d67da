//! A polynomial as its values on a grid of points, modulo each of several primes.
//!
//! A *job* is one prime and one point. Along an axis the points are the powers of a small base.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::classes::Classes;
use super::interpolation::interpolate;
use super::lanes::PRIME_LIMIT;
use super::span::Span;
use crate::residues::{self, Combiner, multiply, power};
use crate::{Control, Error, Result};

/// The most points. Interpolation is quadratic in the length of an axis.
pub(super) const MOST_POINTS: u64 = 1 << 20;

/// The most bits in a coefficient. Chinese remaindering is quadratic in them.
const MOST_BITS: u64 = 1 << 20;

/// A prime is passed over if no number below this has powers enough modulo it.
const BASE_LIMIT: u64 = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Points {
    /// The span of each statistic. One more, if there is one, is the objective's.
    pub axes: Vec<Span>,
    pub primes: Vec<u64>,
}

/// The number of points for these axes.
pub(super) fn point_count(axes: &[Span]) -> u64 {
    axes.iter().fold(1, |count, axis| count.saturating_mul(axis.len()))
}

impl Points {
    /// For coefficients whose absolute values are below `2^bits`, with the first of `primes` that suit.
    pub fn new(
        axes: Vec<Span>,
        bits: u64,
        primes: impl Iterator<Item = u64>,
        control: &Control,
    ) -> Result<Self> {
        if bits > MOST_BITS {
            return Err(Error::input(format!("a weighted sum may have at most {MOST_BITS} bits")));
        }
        // One bit is for the sign, and one is far more than the logarithms' rounding can take.
        let (mut missing, mut chosen) = (bits as f64 + 2.0, Vec::new());
        for prime in primes {
            control.check()?;
            if bases(&axes, prime).is_some() {
                chosen.push(prime);
                missing -= (prime as f64).log2();
            }
            if missing < 0.0 {
                return Ok(Self { axes, primes: chosen });
            }
        }
        Err(Error::input("there are too few primes for a weighted sum this large"))
    }

    /// Whether a stored grid is one that [`Points::new`] could have made.
    pub fn is_sound(&self) -> bool {
        let mut distinct = self.primes.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let suits = |&prime: &u64| residues::is_prime(prime) && bases(&self.axes, prime).is_some();
        (1..=MOST_POINTS).contains(&point_count(&self.axes))
            && !distinct.is_empty()
            && distinct.len() == self.primes.len()
            && self.primes.iter().all(suits)
    }

    pub fn jobs(&self) -> usize {
        self.primes.len() * self.len()
    }

    fn len(&self) -> usize {
        point_count(&self.axes) as usize
    }

    /// What gives the residues of the classes in each job.
    pub fn elements<'a>(&'a self, classes: &'a Classes) -> Elements<'a> {
        let bases = self.primes.iter().map(|&prime| bases(&self.axes, prime).expect("it is sound"));
        Elements { points: self, classes, bases: bases.collect() }
    }

    /// The coefficients that are not zero, by their exponents, from the result of every job.
    pub fn coefficients(
        &self,
        mut results: Vec<u32>,
        control: &Control,
    ) -> Result<BTreeMap<Vec<i64>, BigInt>> {
        let (len, primes) = (self.len(), &self.primes);
        let each_prime = results.par_chunks_mut(len).zip(primes);
        each_prime.try_for_each(|(values, &prime)| self.solve(values, prime, control))?;
        let _memory = control.reserve(4 * (primes.len() as u64).pow(2))?;
        let combiner = Combiner::new(primes);
        let coefficient = |point: usize| {
            control.check()?;
            let found = results[point..].iter().step_by(len).map(|&residue| u64::from(residue));
            if found.clone().all(|residue| residue == 0) {
                return Ok(None);
            }
            let exponents = self.places(point).zip(&self.axes).map(|(at, axis)| axis.value(at));
            Ok(Some((exponents.collect(), combiner.signed(found))))
        };
        (0..len).into_par_iter().map(coefficient).filter_map(Result::transpose).collect()
    }

    /// A point's place on each axis. The first varies fastest.
    fn places(&self, mut point: usize) -> impl Iterator<Item = usize> {
        self.axes.iter().map(move |axis| {
            let place;
            (point, place) = point.div_rem(&(axis.len() as usize));
            place
        })
    }

    /// Turns the values modulo one prime into coefficients, an axis at a time.
    fn solve(&self, values: &mut [u32], prime: u64, control: &Control) -> Result<()> {
        let mut stride = 1;
        for (axis, base) in self.axes.iter().zip(bases(&self.axes, prime).expect("it is sound")) {
            let (len, ratio) = (axis.len() as usize, power(base, axis.step, prime));
            // Dividing by the least power leaves a polynomial in the `step`th power.
            let lowering = signed_power(base, -i128::from(axis.least), prime);
            for first in (0..values.len()).filter(|point| point / stride % len == 0) {
                let mut factor = 1;
                let lowered = values[first..].iter().step_by(stride).take(len).map(|&value| {
                    let lowered = multiply(value.into(), factor, prime);
                    factor = multiply(factor, lowering, prime);
                    lowered as u32
                });
                let mut line: Vec<u32> = lowered.collect();
                interpolate(&mut line, ratio, prime, control)?;
                let slots = values[first..].iter_mut().step_by(stride);
                slots.zip(line).for_each(|(slot, coefficient)| *slot = coefficient);
            }
            stride *= len;
        }
        Ok(())
    }
}

pub(super) struct Elements<'a> {
    points: &'a Points,
    classes: &'a Classes,
    /// For each prime and axis.
    bases: Vec<Vec<u64>>,
}

impl Elements<'_> {
    pub fn prime(&self, job: usize) -> u64 {
        self.points.primes[job / self.points.len()]
    }

    /// The residue of each class.
    pub fn residues(&self, job: usize) -> Vec<u64> {
        let (prime, (which, point)) = (self.prime(job), job.div_rem(&self.points.len()));
        let places = self.points.places(point).zip(&self.bases[which]);
        let point: Vec<u64> = places.map(|(at, &base)| power(base, at as u64, prime)).collect();
        let residues = self.classes.worths.iter().map(|worth| {
            let factor = residues::reduce_signed(&worth.factor, prime);
            let exponents = worth.statistics.iter().copied().chain([worth.score.into()]);
            point.iter().zip(exponents).fold(factor, |product, (&x, exponent)| {
                multiply(product, signed_power(x, exponent.into(), prime), prime)
            })
        });
        residues.collect()
    }
}

/// A power of a number that is not zero modulo the prime.
fn signed_power(base: u64, exponent: i128, prime: u64) -> u64 {
    power(base, exponent.rem_euclid(i128::from(prime - 1)) as u64, prime)
}

/// For each axis, the least base whose points have distinct `step`th powers.
fn bases(axes: &[Span], prime: u64) -> Option<Vec<u64>> {
    let base = |axis: &Span| {
        (2..BASE_LIMIT).find(|&base| {
            let ratio = power(base, axis.step, prime);
            let powers = std::iter::successors(Some(ratio), |&last| Some(last * ratio % prime));
            powers.take(axis.len() as usize - 1).all(|power| power != 1)
        })
    };
    (BASE_LIMIT..PRIME_LIMIT).contains(&prime).then(|| axes.iter().map(base).collect())?
}
