//! Scans by parallel lines or planes.
//!
//! Joined axes are folded, so that cells that meet across a join come close together. In a problem
//! whose cells are orbits of the board's, each is passed when the board's scan first meets it. So its
//! frontier is never wider than the board's, whichever way the board lies.

use tilecount_bitboard::{Cell, Grid, Region};
use tilecount_search::order::{Order, Scan, components, inverse, sorted_by};
use tilecount_search::{Control, Problem, Result};

use crate::hints::Positions;

/// What sorts the cells in the scan, and what sorts them along the frontier.
type Keys = ([i32; 3], [i32; 3]);

pub(super) fn order(
    problem: &Problem,
    positions: &Positions,
    scan: Scan,
    control: &Control,
) -> Result<Order> {
    let (len, board) = (problem.cell_count(), &positions.geometry);
    let _memory = control.reserve(24 * len as u64)?;
    let is_on_board = positions.own().is_some() || positions.orbits.is_some();
    let (places, joins) = match is_on_board {
        true => (&board.cells[..], Joins::of(&board.region)),
        false => (positions.cells(), Joins::default()),
    };
    let keys = keys(&board.region, sides(places), joins, scan);
    let earliest = positions.orbits.as_ref().map(|orbits| {
        let mut earliest = positions.cells().to_vec();
        for (&cell, &orbit) in places.iter().zip(orbits) {
            let known = &mut earliest[orbit as usize];
            *known = std::cmp::min_by_key(*known, cell, |&cell| keys(cell).0);
        }
        earliest
    });
    let places = earliest.as_deref().unwrap_or(places);
    // Finishing one part before the next adds their costs, where interleaving would multiply them.
    let part = components(problem.neighbours(), control)?;
    let cells = sorted_by(len, |cell| (part[cell], keys(places[cell]).0), control)?;
    let across = inverse(&sorted_by(len, |cell| (part[cell], keys(places[cell]).1), control)?);
    Ok(Order { name: scan.name(), cells, across })
}

fn keys(region: &Region, sides: [i32; 3], joins: Joins, scan: Scan) -> impl Fn(Cell) -> Keys {
    let (lattice, is_square) = (region.lattice(), region.grid() == Grid::Square);
    let main = match scan {
        Scan::Columns => 1,
        Scan::Layers => 2,
        _ => 0,
    };
    // Within a slice the shorter side runs fastest, which keeps the slice's own frontier short.
    let mut others = [(main + 1) % 3, (main + 2) % 3];
    others.sort_by_key(|&axis| -sides[axis]);
    let [slow, fast] = others;
    move |cell| {
        let [row, column, layer] = cell.axes();
        match scan {
            Scan::Diagonals | Scan::Antidiagonals if !is_square => {
                let [row, falling, rising] = lattice.coordinates(cell);
                let (step, along) = match scan {
                    Scan::Diagonals => (-rising, falling - row),
                    _ => (-falling, rising - row),
                };
                ([step, along, 0], [along, step, 0])
            }
            Scan::Diagonals => ([row + column + layer, layer, column], [layer, column - row, row]),
            Scan::Antidiagonals => {
                ([row - column + layer, layer, -column], [layer, -column - row, row])
            }
            _ => {
                let (step, front) = joins.folded(cell.axes(), main);
                ([step, front[slow], front[fast]], [front[slow], front[fast], step])
            }
        }
    }
}

/// The rows, columns and layers that `cells` span.
pub(super) fn sides(cells: &[Cell]) -> [i32; 3] {
    let bounds = Cell::bounds(cells.iter().copied());
    bounds.map_or([0; 3], |(least, most)| (most - least).axes().map(|span| span + 1))
}

/// The lengths of the joined axes.
#[derive(Default)]
struct Joins {
    lengths: [Option<i32>; 3],
    twisted: bool,
}

impl Joins {
    fn of(region: &Region) -> Self {
        let (size, surface) = (region.size(), region.surface());
        // A twist joins each row to its mirror image, so the rows fold as if they were joined.
        let rows = (surface.joins_rows() || surface.is_twisted()).then_some(size.rows as i32);
        let columns = surface.joins_columns().then_some(size.columns as i32);
        Self { lengths: [rows, columns, None], twisted: surface.is_twisted() }
    }

    /// The cell's slice along `main`, and its coordinates within the frontier. A joined `main` is
    /// taken from both ends (0, n − 1, 1, …), which gives two fronts.
    fn folded(&self, at: [i32; 3], main: usize) -> (i32, [i32; 3]) {
        let Some(length) = self.lengths[main] else { return (at[main], at) };
        let (from_end, mut front) = (length - 1 - at[main], at);
        if from_end >= at[main] {
            return (2 * at[main], front);
        }
        // The far front is laid after the near one, so that cells that were joined lie outermost.
        let other = 1 - main;
        let reversed = self.twisted && main == 1;
        front[other] = if reversed { i32::MAX / 2 + at[other] } else { i32::MAX - at[other] };
        (2 * from_end + 1, front)
    }
}
