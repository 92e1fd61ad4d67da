//! Scan orders that follow a board's geometry.

mod lines;

use tilecount_bitboard::{Cell, Grid};
use tilecount_search::order::sweep::Sweep;
use tilecount_search::order::{Order, Scan};
use tilecount_search::problem::Hints;
use tilecount_search::{Control, Problem, Result};

use crate::hints::Positions;

/// On a box with more cells, only the scan along its longest side can be afforded, if any can.
const HUGE_BOX: usize = 1 << 18;

/// The scans that can differ on this board.
pub(crate) fn scans(positions: &Positions) -> Vec<Scan> {
    let (cells, region) = (positions.cells(), &positions.geometry.region);
    let is_square = region.grid() == Grid::Square;
    let sides = lines::sides(cells);
    let is_box = sides.iter().map(|&side| side as usize).product::<usize>() == cells.len();
    if is_square && is_box && cells.len() > HUGE_BOX && !region.surface().joins_columns() {
        let along = sides.into_iter().zip([Scan::Rows, Scan::Columns, Scan::Layers]).rev();
        return along.max_by_key(|&(side, _)| side).map(|(_, scan)| scan).into_iter().collect();
    }
    let is_useful = |scan: &Scan| match scan {
        Scan::Layers => is_square && positions.is_solid(),
        Scan::Arms | Scan::ArmsDiagonal => !is_box,
        Scan::RowsReversed | Scan::DiagonalsReversed | Scan::AntidiagonalsReversed => !is_square,
        _ => !Scan::STRUCTURAL.contains(scan),
    };
    Scan::ALL.into_iter().filter(is_useful).collect()
}

/// The cells as `scan` passes them, if it follows the board and means anything on its grid.
pub(crate) fn order(
    positions: &Positions,
    problem: &Problem,
    scan: Scan,
    control: &Control,
) -> Result<Option<Order>> {
    match scan {
        Scan::Arms | Scan::ArmsDiagonal => {
            let bearing = |before, at, next| bearing(positions.cells(), before, at, next);
            let sweep = Sweep { neighbours: problem.neighbours(), control };
            sweep.along_arms(scan, scan == Scan::Arms, &bearing).map(Some)
        }
        Scan::Layers if positions.geometry.region.grid() != Grid::Square => Ok(None),
        Scan::Rows | Scan::Columns | Scan::Layers | Scan::Diagonals | Scan::Antidiagonals => {
            lines::order(problem, positions, scan, control).map(Some)
        }
        _ => Ok(None),
    }
}

/// Whether the step to `next` turns left, goes straight on or turns right.
fn bearing(places: &[Cell], before: Option<usize>, at: usize, next: usize) -> i64 {
    let heading = before.map_or(places[at], |before| places[at] - places[before]);
    let step = places[next] - places[at];
    i64::from(
        heading.row.signum() * step.column.signum() - heading.column.signum() * step.row.signum(),
    )
}
