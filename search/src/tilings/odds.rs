//! How often each placement occurs among all tilings.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::guess::is_plainly_untileable;
use super::population::all_if_few;
use crate::determinant::{self, Kasteleyn};
use crate::frontier::Index;
use crate::{Control, Problem, Result};

/// The exact probability of each placement in a uniform tiling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    /// The number of tilings: not zero.
    pub tilings: BigUint,
    /// For each placement, the number of tilings that hold it.
    pub occurrences: Vec<BigUint>,
}

impl Odds {
    /// The numerator and denominator of a placement's probability, in lowest terms.
    pub fn fraction(&self, placement: usize) -> (BigUint, BigUint) {
        let common = self.occurrences[placement].gcd(&self.tilings);
        (&self.occurrences[placement] / &common, &self.tilings / common)
    }

    /// A placement's probability, rounded.
    pub fn approximate(&self, placement: usize) -> f64 {
        // Counts outgrow doubles, so only their leading digits are divided.
        let dropped = self.tilings.bits().saturating_sub(1000);
        let leading = |count: &BigUint| (count >> dropped).to_f64().unwrap_or(f64::NAN);
        leading(&self.occurrences[placement]) / leading(&self.tilings)
    }
}

/// `None` if there is no tiling.
pub fn odds(problem: &Problem, control: &Control) -> Result<Option<Odds>> {
    let (tilings, occurrences) = if is_plainly_untileable(problem, control)? {
        return Ok(None);
    } else if determinant::applies(problem).is_ok() {
        Kasteleyn::new(problem, control)?.occurrences(control)?
    } else if let Some((all, _memory)) = all_if_few(problem, control)? {
        let mut occurrences = vec![BigUint::zero(); problem.covers().len()];
        all.iter().flatten().for_each(|&placement| occurrences[placement as usize] += 1u32);
        (all.len().into(), occurrences)
    } else {
        Index::best(problem, control)?.occurrences(control)?
    };
    Ok((!tilings.is_zero()).then_some(Odds { tilings, occurrences }))
}
