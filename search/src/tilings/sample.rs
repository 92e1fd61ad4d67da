//! Exactly uniform random tilings.

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::coupling::Coupling;
use super::find::is_plainly_untileable;
use super::list::all_if_few;
use crate::frontier::Index;
use crate::problem::PlacementId;
use crate::{Control, Problem, Result};

/// `how_many` independent uniform tilings, or none if there is none. They depend on the seed, and
/// not on the number of threads.
pub fn sample(
    problem: &Problem,
    seed: u64,
    how_many: usize,
    control: &Control,
) -> Result<Vec<Vec<PlacementId>>> {
    if is_plainly_untileable(problem, control)? {
        return Ok(Vec::new());
    }
    let smallest = problem.covers.iter().map(<[_]>::len).min().unwrap_or(1);
    let each = 4 * (problem.cells.len() / smallest) as u64 + 64;
    let _memory = control.reserve(each.saturating_mul(how_many as u64))?;
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    if let Some(coupling) = Coupling::new(problem) {
        let Some(extremes) = coupling.extremes(control)? else { return Ok(Vec::new()) };
        let keys: Vec<[u8; 32]> = (0..how_many).map(|_| random.random()).collect();
        return keys.into_par_iter().map(|key| coupling.sample(&extremes, key, control)).collect();
    }
    if let Some((all, _memory)) = all_if_few(problem, control)? {
        let how_many = if all.is_empty() { 0 } else { how_many };
        let mut pick = || usize::try_from(below(&all.len().into(), &mut random));
        return Ok((0..how_many).map(|_| all[pick().expect("below a length")].clone()).collect());
    }
    let index = Index::best(problem, control)?;
    if !index.is_tileable() {
        return Ok(Vec::new());
    }
    let mut tilings = index.sample(&mut |limit| below(limit, &mut random), how_many, control)?;
    tilings.iter_mut().for_each(|tiling| tiling.sort_unstable());
    Ok(tilings)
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
