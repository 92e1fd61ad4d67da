//! Random tilings, each exactly as likely as its weight makes it.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, Zero};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Tiling;
use super::population::{Engine, Listed, Population, Purpose};
use crate::determinant::Kasteleyn;
use crate::{Control, Error, Problem, Result, weighted};

/// `how_many` independent tilings, or none if there is none. They depend on the seed, and not on the
/// number of threads.
pub fn sample(
    problem: &Problem,
    random: &mut ChaCha8Rng,
    how_many: usize,
    control: &Control,
) -> Result<Vec<Tiling>> {
    let mut factors = problem.weights().factors.iter().flat_map(|factors| factors.values());
    if let Some(negative) = factors.find(|factor| factor.is_negative()) {
        return Err(Error::input(format!(
            "--random cannot go with a negative weight such as {negative}: it is no probability"
        )));
    }
    let Some(population) = Population::new(problem, Purpose::Samples, control)? else {
        return Ok(Vec::new());
    };
    let problem = population.problem();
    let is_plain = problem.weights().is_plain();
    let mut rank = |limit: &BigUint| below(limit, random);
    let mut tilings = match &population.engine {
        Engine::Frontier(index) if is_plain => index.sample(&mut rank, how_many, control)?,
        Engine::Frontier(index) => weighted::sample(index, problem, &mut rank, how_many, control)?,
        Engine::Listed(listed) => from_list(listed, problem, random, how_many, control)?,
        Engine::Determinant(matrix) => from_matrix(matrix, problem, random, how_many, control)?,
    };
    tilings.iter_mut().for_each(|tiling| tiling.sort_unstable());
    if tilings.len() < how_many {
        population.check_is_empty(control)?;
    }
    if let Some(level) = &population.level {
        tilings = tilings.into_iter().map(|tiling| level.in_parent(tiling)).collect();
    }
    Ok(tilings)
}

/// One pass adds up the weights, and another picks the tilings at random points of that sum.
fn from_list(
    listed: &Listed,
    problem: &Problem,
    random: &mut ChaCha8Rng,
    how_many: usize,
    control: &Control,
) -> Result<Vec<Tiling>> {
    let (factors, mut total) = (weighted::whole_factors(problem, control)?.factors, BigInt::ZERO);
    listed.for_each(problem, &factors, control, &mut |_, weight| total += weight)?;
    if total.is_zero() {
        return Ok(Vec::new());
    }
    let point = |place| (BigInt::from(below(total.magnitude(), random)), place);
    let mut points: Vec<(BigInt, usize)> = (0..how_many).map(point).collect();
    points.sort_unstable_by(|a, b| b.cmp(a));
    let (mut tilings, mut passed) = (vec![Tiling::new(); how_many], BigInt::ZERO);
    listed.for_each(problem, &factors, control, &mut |tiling, weight| {
        passed += weight;
        while let Some((_, place)) = points.pop_if(|(point, _)| *point < passed) {
            tilings[place] = tiling.to_vec();
        }
    })?;
    Ok(tilings)
}

fn from_matrix(
    matrix: &Kasteleyn,
    problem: &Problem,
    random: &mut ChaCha8Rng,
    how_many: usize,
    control: &Control,
) -> Result<Vec<Tiling>> {
    let mut weights: Option<Vec<BigUint>> = None;
    if !problem.weights().is_plain() {
        let factors = weighted::whole_factors(problem, control)?.factors;
        weights = Some(factors.into_iter().map(|factor| factor.into_parts().1).collect());
    }
    let keys: Vec<[u8; 32]> = (0..how_many).map(|_| random.random()).collect();
    let draw = |key| matrix.sample(weights.as_deref(), &mut ChaCha8Rng::from_seed(key), control);
    let drawn: Option<Vec<Tiling>> = keys.into_par_iter().map(draw).collect::<Result<_>>()?;
    Ok(drawn.unwrap_or_default())
}

/// A uniform number below `limit`, which is not zero. Rejection leaves no bias at all.
fn below(limit: &BigUint, random: &mut ChaCha8Rng) -> BigUint {
    let words = limit.bits().div_ceil(32);
    loop {
        let number = BigUint::new((0..words).map(|_| random.random()).collect());
        let number = number >> (32 * words - limit.bits());
        if number < *limit {
            return number;
        }
    }
}
