//! Tilings of a puzzle: the general methods of the search crate, and those that need a board.

mod blocks;
mod coupling;

use std::borrow::Borrow;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tilecount_search::problem::PlacementId;
use tilecount_search::tilings as general;
pub use tilecount_search::tilings::{Listing, Odds, list, odds};
use tilecount_search::{Control, Result};

use crate::Puzzle;
use coupling::Coupling;

/// The tilings of a puzzle, found as they are asked for. `P` is a reference to it, or an owner.
pub struct Tilings<P> {
    puzzle: P,
    listing: general::Tilings,
}

impl<P: Borrow<Puzzle>> Tilings<P> {
    /// Does no work yet. A limit of one gives what [`find`] does.
    pub fn new(puzzle: P, listing: Listing) -> Self {
        Self { puzzle, listing: general::Tilings::new(listing) }
    }

    /// The placements of the next tiling, ascending. After a timeout, another call goes on.
    pub fn next(&mut self, control: &Control) -> Result<Option<Vec<PlacementId>>> {
        let puzzle = self.puzzle.borrow();
        self.listing.next(puzzle, &|| blocks::find(puzzle, control), control)
    }
}

/// Some tiling, and a best one if there is an objective. `None` if there is none.
pub fn find(puzzle: &Puzzle, control: &Control) -> Result<Option<Vec<PlacementId>>> {
    Tilings::new(puzzle, Listing { distinct: false, limit: Some(1) }).next(control)
}

/// Quick ways to a tiling, which prove nothing when they fail.
pub fn guess(puzzle: &Puzzle, control: &Control) -> Result<Option<Vec<PlacementId>>> {
    general::guess(puzzle, &|| blocks::find(puzzle, control), control)
}

/// `how_many` independent tilings, each as likely as its weight makes it, or none if there is none.
/// They depend on the seed, and not on the number of threads.
pub fn sample(
    puzzle: &Puzzle,
    seed: u64,
    how_many: usize,
    control: &Control,
) -> Result<Vec<Vec<PlacementId>>> {
    let smallest = puzzle.covers().iter().map(<[_]>::len).min().unwrap_or(1);
    let each = 4 * (puzzle.cell_count() / smallest) as u64 + 128;
    let _memory = control.reserve(each.saturating_mul(how_many as u64))?;
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let is_uniform = puzzle.weights().factors.is_none() && puzzle.weights().objective.is_none();
    let Some(coupling) = is_uniform.then(|| Coupling::new(puzzle)).flatten() else {
        return general::sample(puzzle, &mut random, how_many, control);
    };
    let Some(extremes) = coupling.extremes(control)? else { return Ok(Vec::new()) };
    let keys: Vec<[u8; 32]> = (0..how_many).map(|_| random.random()).collect();
    keys.into_par_iter().map(|key| coupling.sample(&extremes, key, control)).collect()
}
