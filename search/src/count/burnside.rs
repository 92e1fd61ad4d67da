//! Symmetry classes by Burnside's lemma: the mean number of tilings that a symmetry fixes.
//!
//! A count is a sum of *terms*, one for each symmetry. A plain count has the identity alone.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Zero;

use super::{Answer, Engine, Options};
use crate::weighted::Sums;
use crate::{Control, Error, Problem, Result};

/// Counts one problem's tilings, not their classes. Under a modulus it may give remainders.
pub type Counter<'a> = &'a mut dyn FnMut(&Problem, &Options, &Control) -> Result<Answer>;

/// Shows `counter` the term of the identity, which is `problem`, and then those of the symmetries
/// that move anything. The answer describes the first, with the sums of the whole count.
pub fn sum_terms(
    problem: &Problem,
    options: &Options,
    control: &Control,
    counter: Counter,
) -> Result<Answer> {
    options.validate()?;
    // The division is exact only modulo a multiple of the group's order.
    let modulus = match &options.modulus {
        Some(modulus) => Some(modulus * group_order(problem, options, control)?.unwrap_or(1)),
        None => None,
    };
    let mut plain = Options { distinct: false, modulus, ..options.clone() };
    let whole = counter(problem, &plain, control)?;
    let (mut total, mut order) = (Burnside::default(), 1);
    total.add(&whole.sums, 1);
    if options.distinct && whole.engine.is_some() {
        // Fixed tilings need not be matchings of a plane graph. Where they are, `auto` sees it.
        plain.engine.take_if(|engine| *engine == Engine::Determinant);
        let silent = control.clone().with_observer(None);
        let mut symmetries = problem.symmetries();
        let identity = symmetries.next();
        for symmetry in symmetries {
            control.check()?;
            order += 1;
            if identity.as_ref() == Some(&symmetry) {
                total.add(&whole.sums, 1);
            } else {
                let _memory = control.reserve(problem.bytes())?;
                total.add(&counter(&problem.fixed_by(&symmetry), &plain, &silent)?.sums, 1);
            }
        }
    }
    let is_whole = problem.weights().has_whole_factors();
    Ok(Answer { sums: total.mean(order, is_whole, options.modulus.as_ref())?, ..whole })
}

/// The number of symmetries, if classes are counted.
pub fn group_order(
    problem: &Problem,
    options: &Options,
    control: &Control,
) -> Result<Option<usize>> {
    let count = || problem.symmetries().try_fold(0, |order, _| control.check().map(|()| order + 1));
    options.distinct.then(count).transpose()
}

/// The sum of some terms.
#[derive(Default)]
pub struct Burnside {
    sums: Sums,
    has_identity: bool,
}

impl Burnside {
    /// Adds the term of so many symmetries. The identity's comes first.
    pub fn add(&mut self, term: &Sums, symmetries: usize) {
        if !std::mem::replace(&mut self.has_identity, true) {
            self.sums.optimum = term.optimum;
        }
        // A symmetry whose best fixed tiling is not the best of all fixes none that count.
        if term.optimum == self.sums.optimum {
            for (values, sum) in &term.by {
                let total = self.sums.by.entry(values.clone()).or_default();
                (0..symmetries).for_each(|_| add(total, sum));
            }
        }
    }

    /// Divides by the `order` of the group. If all weights are whole, so must the quotients be.
    pub fn mean(mut self, order: usize, is_whole: bool, modulus: Option<&BigUint>) -> Result<Sums> {
        for sum in self.sums.by.values_mut() {
            let (quotient, rest) = sum.numer().div_rem(&order.into());
            let mean = match (is_whole, rest.is_zero()) {
                (true, true) => BigRational::from_integer(quotient),
                (false, _) => &*sum / BigInt::from(order),
                (true, false) => {
                    return Err(Error::Check(format!(
                        "the tilings that the {order} symmetries fix do not divide evenly among them, \
                         so a part is corrupt or tilecount has a fault"
                    )));
                }
            };
            *sum = remainder(mean, modulus)?;
        }
        Ok(self.sums)
    }
}

/// `+=`, without the search for a common divisor where both are whole, which is slow on long numbers.
pub fn add(sum: &mut BigRational, other: &BigRational) {
    if sum.is_integer() && other.is_integer() {
        *sum = BigRational::from_integer(sum.numer() + other.numer());
    } else {
        *sum += other;
    }
}

/// `value` modulo `modulus`, if there is one. A fraction is a product with an inverse.
pub fn remainder(value: BigRational, modulus: Option<&BigUint>) -> Result<BigRational> {
    let Some(modulus) = modulus.map(|modulus| BigInt::from(modulus.clone())) else {
        return Ok(value);
    };
    let inverse = value.denom().modinv(&modulus).ok_or_else(|| {
        Error::input("the sum has no remainder, since its denominator and --mod share a factor")
    })?;
    Ok(BigRational::from_integer((value.numer() * inverse).mod_floor(&modulus)))
}
