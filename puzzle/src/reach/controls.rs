//! Positive controls. A search that could reach nothing would "confirm" the claim too.

use std::sync::atomic::{AtomicUsize, Ordering};

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rayon::prelude::*;
use tilecount_bitboard::{Cell, Region, Size, Surface};

use super::target::is_light;
use super::{Engine, Target, search};
use tilecount_search::{Control, Error, Result};

/// On boards of up to this many squares, every pair is tried.
const EVERY_PAIR_UP_TO: usize = 64;

/// Whether the controls apply to a board: by Gomory's theorem, it can be tiled after losing any two
/// squares of opposite colours.
pub fn has_controls(size: Size) -> bool {
    size.rows.min(size.columns) >= 2 && size.volume().is_multiple_of(2)
}

/// Fails unless `engine` reaches the full board, and boards that lack two squares of opposite
/// colours: all of them up to 8x8, and a seeded `sample` beyond. Returns the number of the latter.
pub fn controls(size: Size, engine: Engine, sample: usize, control: &Control) -> Result<usize> {
    if !has_controls(size) {
        return Err(Error::input(format!("a {size} board has no positive controls")));
    }
    let _memory = control.reserve((2 * size_of::<Cell>() * size.volume()) as u64)?;
    let full = Region::full(size, Surface::Plane)?;
    let (light, dark): (Vec<Cell>, Vec<Cell>) = full.cells().partition(|&cell| is_light(cell));
    let pairs: Vec<Vec<Cell>> = if size.volume() <= EVERY_PAIR_UP_TO {
        light.iter().flat_map(|&a| dark.iter().map(move |&b| vec![a, b])).collect()
    } else {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut pair = || {
            [&light, &dark].into_iter().flat_map(|all| all.choose(&mut random).copied()).collect()
        };
        (0..sample).map(|_| pair()).collect()
    };
    let silent = control.clone().with_observer(None);
    let done = AtomicUsize::new(0);
    [Vec::new()].par_iter().chain(&pairs).try_for_each(|holes| {
        control.check()?;
        let mut board = full.clone();
        holes.iter().for_each(|&hole| _ = board.remove(hole));
        if search(&Target::new(&board)?, engine, &silent)?.run.is_none() {
            let holes: String = holes.iter().map(|hole| format!(" without {hole}")).collect();
            return Err(Error::Check(format!("a control failed: no run reached {size}{holes}")));
        }
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        control.progress("running the controls", done as f64 / (pairs.len() + 1) as f64);
        Ok(())
    })?;
    Ok(pairs.len())
}
