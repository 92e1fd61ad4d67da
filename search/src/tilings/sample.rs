//! Exactly uniform random tilings.

use num_bigint::BigUint;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::population::all_if_few;
use crate::frontier::Index;
use crate::problem::PlacementId;
use crate::{Control, Problem, Result};

/// `how_many` independent uniform tilings, or none if there is none. They depend on the seed, and
/// not on the number of threads.
pub fn sample(
    problem: &Problem,
    random: &mut ChaCha8Rng,
    how_many: usize,
    control: &Control,
) -> Result<Vec<Vec<PlacementId>>> {
    if let Some((all, _memory)) = all_if_few(problem, control)? {
        let how_many = if all.is_empty() { 0 } else { how_many };
        let mut pick = || usize::try_from(below(&all.len().into(), random));
        return Ok((0..how_many).map(|_| all[pick().expect("below a length")].clone()).collect());
    }
    let index = Index::best(problem, control)?;
    if !index.is_tileable() {
        return Ok(Vec::new());
    }
    let mut tilings = index.sample(&mut |limit| below(limit, random), how_many, control)?;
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
