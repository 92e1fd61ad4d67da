//! Scan orders that follow a board's geometry.

mod arms;
mod lines;

use tilecount_search::Problem;
use tilecount_search::order::{Order, Scan, classes, inverse, neighbours, sorted_by};
use tilecount_search::problem::Hints;

use crate::hints::Positions;

/// The scans that can differ on this board.
pub(crate) fn scans(positions: &Positions) -> Vec<Scan> {
    let is_useful = |scan: &Scan| match scan {
        Scan::Layers => positions.is_solid(),
        Scan::Arms | Scan::ArmsDiagonal => !lines::fills_box(positions.cells()),
        _ => true,
    };
    Scan::ALL.into_iter().filter(is_useful).collect()
}

/// Joined axes are folded, so that cells that meet across a join come close together.
pub(crate) fn order(positions: &Positions, problem: &Problem, scan: Scan) -> Option<Order> {
    Some(match scan {
        Scan::Arms | Scan::ArmsDiagonal => arms::order(problem, positions.cells(), scan),
        _ => lines::order(problem, positions, scan),
    })
}
