//! Symmetry classes by Burnside's lemma: the mean number of tilings that a symmetry fixes.

use num_bigint::BigUint;
use num_integer::Integer;

use super::{Counted, Counter, Engine, Options, total};
use crate::{Control, Error, Problem, Result};

pub(super) fn count(
    problem: &Problem,
    options: &Options,
    control: &Control,
    counter: Counter,
) -> Result<Counted> {
    // The division is exact only modulo a multiple of the group's order.
    let modulus = options.modulus.as_ref().map(|modulus| modulus * problem.symmetries().count());
    let mut plain = Options { distinct: false, modulus, ..options.clone() };
    let whole = counter(problem, &plain, control)?;
    if whole.engine.is_none() {
        return Ok(whole);
    }
    // Fixed tilings are no longer matchings of a plane graph.
    plain.engine.take_if(|engine| *engine == Engine::Determinant);
    let silent = control.clone().with_observer(None);
    let mut symmetries = problem.symmetries();
    let identity = symmetries.next();
    let (mut sums, mut order) = (whole.by.clone(), 1usize);
    for symmetry in symmetries {
        control.check()?;
        let fixed = if identity.as_ref() == Some(&symmetry) {
            whole.by.clone()
        } else {
            counter(&problem.fixed_by(&symmetry), &plain, &silent)?.by
        };
        sums.iter_mut().zip(fixed).for_each(|(sum, fixed)| *sum += fixed);
        order += 1;
    }
    let mean = |sum: BigUint| match sum.div_rem(&order.into()) {
        (mean, rest) if rest == BigUint::ZERO => Ok(total(&[mean], options.modulus.as_ref())),
        _ => Err(Error::Check(format!(
            "the tilings that the {order} symmetries fix do not divide evenly among them; this is a \
             fault in tilecount"
        ))),
    };
    let by: Vec<BigUint> = sums.into_iter().map(mean).collect::<Result<_>>()?;
    Ok(Counted { total: total(&by, options.modulus.as_ref()), by, ..whole })
}
