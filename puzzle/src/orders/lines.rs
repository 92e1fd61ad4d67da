//! Scans by parallel lines or planes.

use tilecount_bitboard::Cell;

use super::{Order, Scan, classes, inverse, neighbours, sorted_by};
use crate::hints::Positions;
use tilecount_search::Problem;

pub(super) fn fills_box(cells: &[Cell]) -> bool {
    sides(cells).iter().map(|&side| side as usize).product::<usize>() == cells.len()
}

pub(super) fn order(problem: &Problem, positions: &Positions, scan: Scan) -> Order {
    let (sides, joins) = (sides(positions.cells()), Joins::of(positions));
    let main = match scan {
        Scan::Columns => 1,
        Scan::Layers => 2,
        _ => 0,
    };
    // Within a slice the shorter side runs fastest, which keeps the slice's own frontier short.
    let mut others = [(main + 1) % 3, (main + 2) % 3];
    others.sort_by_key(|&axis| -sides[axis]);
    let [slow, fast] = others;
    // The key that orders the scan, and the key that orders the frontier.
    let keys = |cell: usize| {
        let at = positions.cells()[cell].axes();
        let [row, column, layer] = at;
        match scan {
            Scan::Diagonals => ([row + column + layer, layer, column], [layer, column - row, row]),
            Scan::Antidiagonals => {
                ([row - column + layer, layer, -column], [layer, -column - row, row])
            }
            _ => {
                let (step, front) = joins.folded(at, main);
                ([step, front[slow], front[fast]], [front[slow], front[fast], step])
            }
        }
    };
    // Finishing one part before the next adds their costs, where interleaving would multiply them.
    let part = classes(problem.cell_count(), |cell| neighbours(problem, cell));
    let cells = sorted_by(problem, |cell| (part[cell], keys(cell).0));
    let across = inverse(&sorted_by(problem, |cell| (part[cell], keys(cell).1)));
    Order { name: scan.name(), cells, across }
}

fn sides(cells: &[Cell]) -> [i32; 3] {
    let bounds = Cell::bounds(cells.iter().copied());
    bounds.map_or([0; 3], |(least, most)| (most - least).axes().map(|span| span + 1))
}

/// The lengths of the joined axes.
struct Joins {
    lengths: [Option<i32>; 3],
    twisted: bool,
}

impl Joins {
    fn of(positions: &Positions) -> Self {
        let Some(geometry) = positions.own() else {
            return Self { lengths: [None; 3], twisted: false };
        };
        let (size, surface) = (geometry.region.size(), geometry.region.surface());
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
