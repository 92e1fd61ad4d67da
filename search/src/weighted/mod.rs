//! Sums over tilings that are worth more than one each.
//!
//! Factors are scaled to integers, so that the answer is a polynomial with integer coefficients and
//! a variable for each statistic. It is found in one of two ways:
//!
//! - by its values at points modulo primes, which takes one word a state. Interpolation and the
//!   Chinese remainder theorem give it back, under a proven bound on its coefficients;
//! - with a sparse polynomial in each state, where values are few but far apart, and in a search.

pub(crate) mod assignment;
mod best;
mod classes;
mod engines;
mod interpolation;
mod lanes;
mod magnitude;
mod plan;
mod points;
mod polynomial;
mod span;
mod tilings;

use std::collections::BTreeMap;
use std::sync::Mutex;

use num_rational::BigRational;
use serde::{Deserialize, Serialize};

use crate::method::Method;
use crate::{Control, Problem, Result};
pub use plan::{Outcome, Plan};
pub use tilings::{Occurrences, WholeFactors, best, occurrences, sample, whole_factors};

/// What the tilings of a problem are worth together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    /// The greatest value of the objective, if there is an objective and a tiling.
    pub optimum: Option<i64>,
    /// For the values of the statistics, the sum over the best tilings that have them. None is zero.
    #[serde(with = "as_text")]
    pub by: BTreeMap<Vec<i64>, BigRational>,
}

/// The sums of a problem that has no tally, by a method that was chosen for it.
pub fn sums(problem: &Problem, method: &Method, control: &Control) -> Result<Sums> {
    let plan = Plan::new(problem, method, control)?;
    let (all, outcomes) = (Vec::from_iter(0..plan.units()), Mutex::new(BTreeMap::new()));
    plan.run_units(problem, method, &all, control, &|unit, outcome| {
        outcomes.lock().expect("no holder panics").insert(unit, outcome);
        Ok(())
    })?;
    plan.combine(&outcomes.into_inner().expect("no holder panics"), control)
}

/// JSON has neither lists as keys nor large numbers.
mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::{BTreeMap, BigRational};

    type By = BTreeMap<Vec<i64>, BigRational>;

    pub fn serialize<S: Serializer>(by: &By, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(by.iter().map(|(values, sum)| (values, sum.to_string())))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<By, D::Error> {
        let parsed = |(values, sum): (_, String)| Ok((values, sum.parse().map_err(Error::custom)?));
        Vec::deserialize(input)?.into_iter().map(parsed).collect()
    }
}
