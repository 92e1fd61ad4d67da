//! The flips between a tiling and the lowest one.
//!
//! A *flip* lays the two dominoes of a 2x2 square, or the three lozenges of a hexagon, the other
//! way. It adds or removes one cube under the tiling's height function, and on a board without holes
//! flips lead from any tiling to any other (Thurston). The volume is a sum over the tiles.

use tilecount_bitboard::{Cell, Grid, Lattice};
use tilecount_search::matching::{self, NONE};
use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::{Control, Error, Lists, Result};

use crate::{Geometry, Puzzle, embedding};

/// A tiling's volume is the sum of its placements' `values`, less `offset`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volume {
    /// One for each placement.
    pub values: Vec<i64>,
    /// The sum over the lowest tiling, or 0 if there is no tiling. Limits and rules are ignored.
    pub offset: i64,
}

impl Volume {
    /// Refuses all but dominoes or lozenges on a flat board without holes.
    pub fn new(puzzle: &Puzzle, control: &Control) -> Result<Self> {
        let refusal = |need: &str| Error::input(format!("--by volume needs {need}"));
        let wrong_tiles = || refusal("dominoes or lozenges alone, on a flat board");
        let is_suitable = |geometry: &&Geometry| {
            geometry.region.grid() != Grid::Hexagonal
                && !geometry.region.surface().joins_columns()
                && geometry.labels.len() == puzzle.covers().len()
        };
        let geometry = puzzle.geometry().filter(is_suitable).ok_or_else(wrong_tiles)?;
        let _memory = control.reserve((128 * puzzle.cell_count()) as u64)?;
        let mut crossing = vec![[NONE; 4]; puzzle.cell_count()];
        for (&label, placement) in geometry.labels.iter().zip(0..) {
            let (sides, _) = embedding::route(geometry, label).ok_or_else(wrong_tiles)?;
            for (&cell, side) in puzzle.covers()[placement as usize].iter().zip(sides) {
                if std::mem::replace(&mut crossing[cell as usize][side as usize], placement) != NONE
                {
                    return Err(refusal("one piece for each pair of cells, and this has several"));
                }
            }
        }
        let flips = flips(geometry, &crossing, control)?;
        if flips.len() != matching::cycles(puzzle) {
            return Err(refusal("a board without holes, or walls that stand free"));
        }
        let value = |cells: &[CellId]| value(geometry, [0, 1].map(|end| cells[end] as usize));
        let values: Vec<i64> = puzzle.covers().iter().map(value).collect();
        let tiling = matching::maximum(puzzle, control)?;
        let is_tiling = 2 * tiling.len() == puzzle.cell_count();
        let offset = if is_tiling { lowest_sum(&tiling, &flips, &values, control)? } else { 0 };
        Ok(Self { values, offset })
    }
}

/// Only horizontal dominoes and upright lozenges count. A flip changes their sum by exactly 1.
fn value(geometry: &Geometry, cells: [usize; 2]) -> i64 {
    let (lattice, [first, second]) = (geometry.region.lattice(), cells.map(|c| geometry.cells[c]));
    let [row, strip, _] = lattice.coordinates(first).map(i64::from);
    let is_like_first = lattice.colour(first) == lattice.colour(geometry.cells[0]);
    match (lattice.grid(), first.row == second.row) {
        (Grid::Square, true) if is_like_first => row,
        (Grid::Square, true) => -row,
        (Grid::Triangular, false) => strip,
        _ => 0,
    }
}

/// For each flip, the placements round its point in order: a tiling that allows it holds every
/// second one. `crossing` has the placement across each side of each cell.
fn flips(
    geometry: &Geometry,
    crossing: &[[PlacementId; 4]],
    control: &Control,
) -> Result<Lists<PlacementId>> {
    let lattice = geometry.region.lattice();
    let mut flips = Lists::default();
    for &first in &geometry.cells {
        control.check()?;
        for side in 0..lattice.sides(first).len() {
            let placement = |(cell, side): (Cell, usize)| {
                // Each ring is taken once, from its first cell.
                let id = geometry.cell_at(cell).filter(|_| cell >= first)?;
                Some(crossing[id as usize][side]).filter(|&placement| placement != NONE)
            };
            if let Some(ring) =
                ring(lattice, first, side).map(placement).collect::<Option<Vec<_>>>()
            {
                flips.push(ring);
            }
        }
    }
    Ok(flips)
}

/// The cells round one corner of `first`, each with the side that leads to the next.
fn ring(lattice: Lattice, first: Cell, side: usize) -> impl Iterator<Item = (Cell, usize)> {
    std::iter::successors(Some((first, side)), move |&(cell, side)| {
        let next = lattice.sides(cell).nth(side).filter(|&next| next != first)?;
        let back = lattice.sides(next).position(|beyond| beyond == cell)?;
        Some((next, (back + 1) % lattice.sides(next).len()))
    })
}

/// The sum over `tiling`, after flipping it down until it goes no further.
fn lowest_sum(
    tiling: &[PlacementId],
    flips: &Lists<PlacementId>,
    values: &[i64],
    control: &Control,
) -> Result<i64> {
    let mut is_laid = vec![false; values.len()];
    tiling.iter().for_each(|&placement| is_laid[placement as usize] = true);
    let mut sum: i64 = tiling.iter().map(|&placement| values[placement as usize]).sum();
    loop {
        control.check()?;
        let before = sum;
        for ring in flips.iter() {
            let laid = ring.iter().filter(|&&placement| is_laid[placement as usize]).count();
            let gain =
                |&p: &PlacementId| values[p as usize] * if is_laid[p as usize] { -1 } else { 1 };
            if 2 * laid == ring.len() && ring.iter().map(gain).sum::<i64>() == -1 {
                ring.iter().for_each(|&placement| is_laid[placement as usize] ^= true);
                sum -= 1;
            }
        }
        if sum == before {
            return Ok(sum);
        }
    }
}
