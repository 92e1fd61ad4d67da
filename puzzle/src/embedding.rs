//! A board as a graph on a surface, for the determinant engine.

use tilecount_bitboard::{Cell, Grid};
use tilecount_search::problem::Embedding;
use tilecount_search::{Control, Error, Problem, Result};

use crate::hints::Positions;
use crate::{Geometry, Label};

/// Declined unless each placement joins two cells across a side. The engine then looks for a plane
/// drawing by itself.
pub(crate) fn of(positions: &Positions, problem: &Problem, control: &Control) -> Result<Embedding> {
    let declined =
        || Error::declined("only tiles of two cells side by side are drawn on the board");
    let geometry = positions.own().filter(|own| own.labels.len() == problem.covers().len());
    let geometry = geometry.ok_or_else(declined)?;
    let mut embedding = Embedding { axes: axes(geometry), ..Embedding::default() };
    for (placement, &label) in geometry.labels.iter().enumerate() {
        if placement % (1 << 16) == 0 {
            control.check()?;
        }
        let (bearings, is_twisted) = route(geometry, label).ok_or_else(declined)?;
        embedding.bearings.push(bearings);
        embedding.is_twisted.push(is_twisted);
    }
    Ok(embedding)
}

/// The side by which a tile leaves each of its two cells, the lesser cell first, and whether it
/// crosses a twisted join.
pub(crate) fn route(geometry: &Geometry, label: Label) -> Option<([u8; 2], bool)> {
    let region = &geometry.region;
    let &[first, second] = geometry.shape(label).cells() else { return None };
    let [first, second] = [first, second].map(|cell| label.origin + cell);
    let end = |from: Cell, to: Cell| {
        let (home, mut step) = (region.wrap(from), to - from);
        let joins = from.column.div_euclid(region.size().columns as i32);
        let is_mirrored = region.surface().is_twisted() && joins % 2 != 0;
        if is_mirrored {
            step.row = -step.row;
        }
        let side = region.lattice().sides(home).position(|beyond| beyond == home + step)?;
        Some((home, side as u8, is_mirrored))
    };
    let (one, other) = (end(first, second)?, end(second, first)?);
    let (lesser, greater) = (one.min(other), one.max(other));
    Some(([lesser.1, greater.1], one.2 != other.2))
}

/// Lines of cells that touch, on which the colours alternate where there are two.
fn axes(geometry: &Geometry) -> Vec<Vec<u32>> {
    let lattice = geometry.region.lattice();
    let level = |axis: usize, cell: Cell| {
        let strips = lattice.coordinates(cell);
        match lattice.grid() {
            // A strip of triangles has nearly twice the cells of a line at right angles to one.
            Grid::Triangular => strips[axis] - strips[(axis + 1) % 3],
            _ => strips[axis],
        }
    };
    let axis = |axis| {
        let levels = geometry.cells.iter().map(|&cell| level(axis, cell));
        // Rows and columns keep their own numbers, whose sum gives the chessboard's colours.
        let least = levels.clone().fold(0, i32::min);
        levels.map(|level| level.abs_diff(least)).collect()
    };
    (0..if lattice.grid() == Grid::Square { 2 } else { 3 }).map(axis).collect()
}
