//! The colourings that are tried: the classic ones of each grid, and the user's own.

use std::collections::BTreeSet;

use tilecount_bitboard::{Cell, Grid, Lattice};
use tilecount_search::{Control, Error, Reservation, Result};

use super::poses;
use crate::{Geometry, Puzzle, colouring};

/// Periods up to this are always tried, as far as the tiles have that many cells.
const SHORT_PERIOD: i32 = 6;

/// As many colours as have letters. The lengths of tiles are tried as periods up to this.
const MOST_COLOURS: i32 = 26;

/// A repeated block with more colours than this is too hard to follow.
const MOST_IN_A_BLOCK: i32 = 9;

/// A colouring in terms of the strips of [`Lattice::coordinates`].
#[derive(Clone, Copy)]
pub(super) enum Pattern {
    /// The fewest colours in which neighbours differ.
    Proper,
    /// The scalar product with a direction, modulo a period.
    Stripes([i32; 3], i32),
    /// A chequerboard of squares, cubes or triangles of this side.
    Blocks(i32),
    /// A square, cube or rhombus of this side, with a colour for each cell, repeated.
    Repeated(i32),
}

impl Pattern {
    /// The simplest first.
    pub(super) fn all(geometry: &Geometry, is_thorough: bool) -> Vec<Self> {
        let area = poses(geometry).map(|pose| pose.area()).max().unwrap_or(0);
        // A matching settles pairs for less than it costs to try every colouring.
        if area <= 2 && !is_thorough {
            return vec![Self::Proper];
        }
        let lengths = poses(geometry).flat_map(|pose| {
            let strips = pose.cells().iter().map(|&cell| pose.lattice().coordinates(cell));
            let (least, most) = Cell::bounds(strips.map(Cell::from_axes)).unwrap_or_default();
            (most - least).axes().map(|span| span + 1)
        });
        let periods = lengths.chain(2..=SHORT_PERIOD.min(area as i32));
        let periods: BTreeSet<i32> = periods.filter(|k| (2..=MOST_COLOURS).contains(k)).collect();
        let (grid, is_solid) = (geometry.region.grid(), geometry.region.size().layers > 1);
        let is_flat_square = grid == Grid::Square && !is_solid;
        let stripes = |directions: &[[i32; 3]], least: i32| {
            let directions = directions.iter().filter(|way| !is_flat_square || way[2] == 0);
            let each = |&period| directions.clone().map(move |&way| Self::Stripes(way, period));
            periods.range(least..).flat_map(each).collect::<Vec<_>>()
        };
        let diagonals: &[[i32; 3]] = match grid {
            Grid::Square => {
                &[[1, 1, 0], [1, -1, 0], [1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]]
            }
            _ => &[[0, 1, -1], [1, -1, 0], [1, 0, -1]],
        };
        let mut all = vec![Self::Proper];
        all.extend(stripes(&[[1, 0, 0], [0, 1, 0], [0, 0, 1]], 2));
        all.extend(stripes(diagonals, if is_flat_square { 3 } else { 2 }));
        all.extend(periods.iter().map(|&side| Self::Blocks(side)));
        let colours = |side: i32| match grid {
            Grid::Triangular => 2 * side * side,
            _ => side.pow(if is_solid { 3 } else { 2 }),
        };
        let sides = periods.iter().copied().filter(|&side| colours(side) <= MOST_IN_A_BLOCK);
        all.extend(sides.map(Self::Repeated));
        all
    }

    pub(super) fn colour(self, lattice: Lattice, cell: Cell) -> u32 {
        let strips = lattice.coordinates(cell);
        (match self {
            Self::Proper => lattice.colour(cell) as i32,
            Self::Stripes(direction, period) => {
                (0..3).map(|axis| direction[axis] * strips[axis]).sum::<i32>().rem_euclid(period)
            }
            Self::Blocks(side) => strips.iter().map(|at| at.div_euclid(side)).sum::<i32>() & 1,
            Self::Repeated(side) => {
                let [row, along, _] = strips.map(|at| at.rem_euclid(side));
                let sheet = cell.layer % side + i32::from(lattice.points_down(cell));
                (sheet * side + row) * side + along
            }
        }) as u32
    }

    /// What follows "Colour the board".
    pub(super) fn name(self, grid: Grid) -> String {
        match (self, grid) {
            (Self::Proper, Grid::Square) => "like a chessboard".into(),
            (Self::Proper, Grid::Triangular) => {
                "so that just the upright triangles are white".into()
            }
            (Self::Proper, Grid::Hexagonal) => "in 3 colours so that neighbours differ".into(),
            (Self::Stripes(direction, period), _) => {
                let how = match (direction, grid) {
                    ([1, 0, 0], _) => "row by row",
                    ([0, 1, 0], Grid::Square) => "column by column",
                    ([0, 0, 1], Grid::Square) => "layer by layer",
                    (_, Grid::Square) => "along diagonals",
                    ([0, 1, 0], _) => "along falling diagonals",
                    ([0, 0, 1], _) => "along rising diagonals",
                    ([0, 1, -1], _) => "column by column",
                    _ => "along shallow diagonals",
                };
                format!("{how} in {period} colours")
            }
            (Self::Blocks(side), Grid::Square) => {
                format!("like a chessboard of blocks of side {side}")
            }
            (Self::Blocks(side), _) => format!("in two colours that change every {side} strips"),
            (Self::Repeated(side), _) => format!("by repeating a block of side {side}"),
        }
    }
}

/// What `--colouring` gives.
pub(super) struct OwnColouring {
    /// What follows "Colour the board".
    pub(super) name: String,
    /// For each cell, the rank of its value among those that occur.
    pub(super) colours: Vec<u32>,
    _memory: Reservation,
}

impl OwnColouring {
    pub(super) fn new(puzzle: &Puzzle, text: &str, control: &Control) -> Result<Self> {
        let _memory = control.reserve(12 * puzzle.cell_count() as u64)?;
        let values = colouring::evaluate(puzzle, &[text.into()], control)?.remove(0);
        let distinct = Vec::from_iter(values.iter().copied().collect::<BTreeSet<_>>());
        if distinct.len() > MOST_COLOURS as usize {
            return Err(Error::input(format!(
                "--colouring '{text}' has {} colours, past the limit of {MOST_COLOURS}",
                distinct.len()
            )));
        }
        let rank = |value| distinct.partition_point(|lesser| lesser < value) as u32;
        let name = format!("by the value of '{text}', from the least");
        Ok(Self { name, colours: values.iter().map(rank).collect(), _memory })
    }
}
