//! How often a square with random holes cannot be tiled by dominoes, though its colours balance.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rayon::prelude::*;
use serde::Deserialize;
use tilecount_bitboard::{Cell, Region, Size, Surface};
use tilecount_formats::table::Table;
use tilecount_search::matching;
use tilecount_search::{Control, Error, Result};

use super::dominoes;
use crate::sweep::Axes;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Random {
    samples: u32,
    seed: u64,
    quick_cells: usize,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    side: usize,
    /// The range of the number of holes of each colour.
    hole_pairs: String,
}

impl Random {
    pub fn measure(&self, quick: bool, control: &Control) -> Result<Table> {
        let mut table = Table::new(["board", "holes", "hole_percent", "samples", "untileable"]);
        table
            .columns
            .extend(["untileable_percent", "isolated", "hidden_percent"].map(String::from));
        for Case { side, hole_pairs } in &self.cases {
            let board = Region::full(Size::flat(*side, *side), Surface::Plane)?;
            if side % 2 != 0 {
                return Err(Error::input(format!(
                    "the colours of {} do not balance",
                    board.size()
                )));
            }
            if quick && board.area() > self.quick_cells {
                continue;
            }
            for pairs in Axes::grid(&[format!("n={hole_pairs}").parse()?])?.1.concat() {
                let holes = pairs.saturating_mul(2);
                let [untileable, isolated] = self.sample(&board, pairs as usize, control)?;
                let percent = |part: f64, whole: f64| format!("{:.2}", 100.0 * part / whole);
                let share = |part: u32| percent(part.into(), self.samples.into());
                table.push([
                    &board.size(),
                    &holes,
                    &percent(holes as f64, board.area() as f64),
                    &self.samples,
                    &untileable,
                    &share(untileable),
                    &isolated,
                    &share(untileable - isolated),
                ]);
            }
        }
        Ok(table)
    }

    /// How many samples have no tiling, and how many of those have a cell with no neighbour.
    fn sample(&self, board: &Region, pairs: usize, control: &Control) -> Result<[u32; 2]> {
        let control = control.clone().with_observer(None);
        let judge = |sample: u32| {
            control.check()?;
            // Each sample has a stream of its own, so threads cannot change what it draws.
            let mut random = seeded(self.seed);
            random.set_stream((pairs as u64) << 32 | u64::from(sample));
            let problem = dominoes(&holed(board, pairs, &mut random)?)?;
            if problem.neighbours().iter().any(<[_]>::is_empty) {
                return Ok([1, 1]);
            }
            Ok([
                u32::from(2 * matching::maximum(&problem, &control)?.len() < problem.cell_count()),
                0,
            ])
        };
        let verdicts = (0..self.samples).into_par_iter().map(judge);
        verdicts.try_reduce(|| [0, 0], |a, b| Ok([a[0] + b[0], a[1] + b[1]]))
    }
}

pub(super) fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub(super) fn is_light(cell: Cell) -> bool {
    (cell.row + cell.column + cell.layer) % 2 == 0
}

/// `board` without `pairs` random cells of each colour.
pub(super) fn holed(board: &Region, pairs: usize, random: &mut ChaCha8Rng) -> Result<Region> {
    let (light, dark): (Vec<Cell>, Vec<Cell>) = board.cells().partition(|&cell| is_light(cell));
    if pairs > light.len().min(dark.len()) {
        return Err(Error::input(format!(
            "{} has no room for {pairs} pairs of holes",
            board.size()
        )));
    }
    let mut region = board.clone();
    for mut cells in [light, dark] {
        cells.partial_shuffle(random, pairs).0.iter().for_each(|&hole| _ = region.remove(hole));
    }
    Ok(region)
}
