//! Samples and probabilities among the best tilings, in proportion to their factors.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::best::{Best, Scored};
use super::classes::Classes;
use super::engines::fraction;
use super::magnitude::{Magnitude, Magnitudes};
use super::polynomial::digit_bytes;
use crate::Semiring;
use crate::frontier::{Evaluator, Index};
use crate::problem::PlacementId;
use crate::{Control, Error, Problem, Result};

/// Whole numbers that stand for the factors of a problem.
pub struct WholeFactors {
    /// For each placement.
    pub factors: Vec<BigInt>,
    /// Their product over any tiling is this many times the product of the true factors.
    pub scale: BigInt,
}

/// Clears the denominators of a problem's factors.
pub fn whole_factors(problem: &Problem, control: &Control) -> Result<WholeFactors> {
    let classes = Classes::new(problem, control)?;
    Ok(WholeFactors { factors: classes.factors().collect(), scale: classes.scale })
}

/// Sums over the best tilings, each counted as the product of its factors.
pub struct Occurrences {
    /// Over all of them.
    pub worth: BigRational,
    /// The same, times a positive number that makes it and the others whole.
    pub total: BigInt,
    /// For each placement, over those that hold it.
    pub holding: Vec<BigInt>,
}

/// One of the best tilings, whatever its factors.
pub fn best(
    index: &Index,
    problem: &Problem,
    control: &Control,
) -> Result<Option<Vec<PlacementId>>> {
    let classes = Classes::new(problem, control)?;
    let (evaluator, semiring) =
        (Evaluator::new(index, &classes.of, control)?, Best::new(&classes, Any));
    let takes = |wanted: &mut Scored<()>, class, before: &Scored<()>| {
        let is_best = semiring.extends(before, class, wanted);
        *wanted = if is_best { *before } else { *wanted };
        is_best
    };
    Ok(evaluator.walk_back((&semiring, 4.0), 1, control, |&total| total, takes)?.pop())
}

/// `how_many` of the best tilings, each as likely as its factors make it, or none if all are worth
/// nothing. `below` is asked once for each, and should give a uniform number below its argument.
/// With no factors, that number is the tiling's rank.
pub fn sample(
    index: &Index,
    problem: &Problem,
    below: &mut dyn FnMut(&BigUint) -> BigUint,
    how_many: usize,
    control: &Control,
) -> Result<Vec<Vec<PlacementId>>> {
    let classes = Classes::new(problem, control)?;
    if classes.worths.iter().any(|worth| worth.factor.is_negative()) {
        return Err(Error::input("tilings cannot be drawn at random with a negative weight"));
    }
    let evaluator = Evaluator::new(index, &classes.of, control)?;
    let bound = bound(&evaluator, &classes, control)?;
    if bound.exact() == Some(0) {
        return Ok(Vec::new());
    }
    let (semiring, one) = (Best::new(&classes, Integers(&classes)), BigInt::one());
    // A walk holds the score of its state, and a number below the sum there.
    let start = |total: &Scored<BigInt>| total.with(BigInt::from(below(total.sum.magnitude())));
    let takes = |walk: &mut Scored<BigInt>, class: Option<u32>, before: &Scored<BigInt>| {
        if !semiring.extends(before, class, walk) {
            return false;
        }
        let factor = class.map_or(&one, |class| &classes.worths[class as usize].factor);
        let ways = factor * &before.sum;
        let is_within = walk.sum < ways;
        if is_within {
            *walk = before.with(&walk.sum / factor);
        } else {
            walk.sum -= ways;
        }
        is_within
    };
    evaluator.walk_back((&semiring, value_bytes(bound)), how_many, control, start, takes)
}

/// What the best tilings are worth, in all and by the placements that they hold.
pub fn occurrences(index: &Index, problem: &Problem, control: &Control) -> Result<Occurrences> {
    let classes = Classes::new(problem, control)?;
    let evaluator = Evaluator::new(index, &classes.of, control)?;
    let bytes = value_bytes(bound(&evaluator, &classes, control)?);
    let _memory = control.reserve(bytes as u64 * classes.of.len() as u64)?;
    let mut holding = vec![BigInt::ZERO; classes.of.len()];
    let semiring = Best::new(&classes, Integers(&classes));
    let add = |sum: &mut BigInt, placement, [total, before, after]: [&Scored<BigInt>; 3]| {
        if semiring.joins(before, classes.of[placement as usize], after, total) {
            *sum += &before.sum * &after.sum;
        }
    };
    let found = |placement: PlacementId, sum| {
        let at = placement as usize;
        Integers(&classes).add_product(&mut holding[at], classes.of[at], &sum);
    };
    let total = evaluator.through_placements((&semiring, bytes), control, add, found)?.sum;
    Ok(Occurrences { worth: fraction(total.clone(), &classes.scale), total, holding })
}

fn bound(evaluator: &Evaluator, classes: &Classes, control: &Control) -> Result<Magnitude> {
    Ok(evaluator.total(&Best::new(classes, Magnitudes::new(classes)), control)?.sum)
}

/// About what one state takes, if the total is within `bound`.
fn value_bytes(bound: Magnitude) -> f64 {
    (size_of::<Scored<BigInt>>() + digit_bytes(&BigInt::one())) as f64 + bound.bits() as f64 / 8.0
}

struct Integers<'a>(&'a Classes);

impl Semiring for Integers<'_> {
    type Value = BigInt;

    fn zero(&self) -> BigInt {
        BigInt::zero()
    }

    fn one(&self) -> BigInt {
        BigInt::one()
    }

    fn add_product(&self, sum: &mut BigInt, class: Option<u32>, value: &BigInt) {
        match class.map(|class| &self.0.worths[class as usize].factor) {
            Some(factor) if !factor.is_one() => *sum += factor * value,
            _ => *sum += value,
        }
    }

    fn heap_bytes(&self, value: &BigInt) -> usize {
        digit_bytes(value)
    }
}

/// The semiring of one element, for when only the score matters.
struct Any;

impl Semiring for Any {
    type Value = ();

    fn zero(&self) {}

    fn one(&self) {}

    fn add_product(&self, (): &mut (), _: Option<u32>, (): &()) {}
}
