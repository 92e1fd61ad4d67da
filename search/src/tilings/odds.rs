//! How often each placement occurs among all tilings.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::population::{Engine, Population, Purpose};
use crate::{Control, Problem, Result, weighted};

/// The exact probability of each placement in a random tiling. With negative factors these ratios
/// may lie outside 0 to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    /// The number of tilings, or the sum of their weights: not zero.
    pub count: BigRational,
    /// The same, times a positive number that makes it and the occurrences whole.
    pub tilings: BigInt,
    /// For each placement, that of the tilings that hold it.
    pub occurrences: Vec<BigInt>,
}

impl Odds {
    /// The numerator and denominator of a placement's probability, in lowest terms.
    pub fn fraction(&self, placement: usize) -> (BigInt, BigInt) {
        BigRational::new(self.occurrences[placement].clone(), self.tilings.clone()).into_raw()
    }

    /// A placement's probability, rounded.
    pub fn approximate(&self, placement: usize) -> f64 {
        let ratio = BigRational::new_raw(self.occurrences[placement].clone(), self.tilings.clone());
        ratio.to_f64().unwrap_or(f64::NAN)
    }

    fn scaled((tilings, occurrences): (BigInt, Vec<BigInt>), scale: BigInt) -> Self {
        Self { count: BigRational::new(tilings.clone(), scale), tilings, occurrences }
    }

    fn plain((tilings, occurrences): (BigUint, Vec<BigUint>)) -> Self {
        let (tilings, occurrences) =
            (BigInt::from(tilings), occurrences.into_iter().map(Into::into));
        Self { count: tilings.clone().into(), tilings, occurrences: occurrences.collect() }
    }
}

/// `None` if there is no tiling.
pub fn odds(problem: &Problem, control: &Control) -> Result<Option<Odds>> {
    let Some(population) = Population::new(problem, Purpose::Odds, control)? else {
        return Ok(None);
    };
    let mut odds = by_engine(population.problem(), &population.engine, control)?;
    if odds.tilings.is_zero() {
        return population.check_is_empty(control).map(|()| None);
    }
    if let Some(level) = &population.level {
        let mut all = vec![BigInt::ZERO; problem.covers().len()];
        for (&parent, occurrences) in level.parents.iter().zip(odds.occurrences) {
            all[parent as usize] = occurrences;
        }
        odds.occurrences = all;
    }
    Ok(Some(odds))
}

fn by_engine(problem: &Problem, engine: &Engine, control: &Control) -> Result<Odds> {
    let is_plain = problem.weights().is_plain();
    Ok(match engine {
        Engine::Frontier(index) if is_plain => Odds::plain(index.occurrences(control)?),
        Engine::Determinant(matrix) if is_plain => Odds::plain(matrix.occurrences(control)?),
        Engine::Frontier(index) => {
            let sums = weighted::occurrences(index, problem, control)?;
            Odds { count: sums.worth, tilings: sums.total, occurrences: sums.holding }
        }
        Engine::Determinant(matrix) => {
            let whole = weighted::whole_factors(problem, control)?;
            Odds::scaled(matrix.weighted_occurrences(&whole.factors, control)?, whole.scale)
        }
        Engine::Listed(listed) => {
            let whole = weighted::whole_factors(problem, control)?;
            let _memory = control.reserve(64 * problem.covers().len() as u64)?;
            let (mut total, mut holding) =
                (BigInt::ZERO, vec![BigInt::ZERO; problem.covers().len()]);
            listed.for_each(problem, &whole.factors, control, &mut |tiling, weight| {
                tiling.iter().for_each(|&placement| holding[placement as usize] += &weight);
                total += weight;
            })?;
            Odds::scaled((total, holding), whole.scale)
        }
    })
}
