//! The colours of the boundary's edges.
//!
//! On a chequered board an inner edge has a cell of each colour beside it, so the boundary alone
//! tells by how much one colour outnumbers the other.

use tilecount_bitboard::{Grid, Surface};

use super::{Case, Cells, Evidence, Finding, Paint, mark};
use crate::Geometry;

pub(super) fn find(case: &Case, geometry: &Geometry) -> Finding {
    let (region, cells) = (&geometry.region, &geometry.cells);
    let is_black = |cell| super::is_black(geometry, cell);
    let alternates = |&cell| region.neighbours(cell).all(|next| is_black(next) != is_black(cell));
    if region.grid() == Grid::Hexagonal
        || !case.has_only_dimers(geometry)
        || !cells.iter().all(alternates)
    {
        return Finding::nothing(
            "This method needs dominoes or lozenges, on a board that can be chequered.",
        );
    }
    let (sides, noun, tile, tiles) = match (region.grid(), region.surface()) {
        (Grid::Triangular, _) => (3, "edges", "lozenge", "lozenges"),
        (_, Surface::Space) => (6, "faces", "domino", "dominoes"),
        _ => (4, "edges", "domino", "dominoes"),
    };
    let mut totals = [0, 0];
    let marks = cells.iter().map(|&cell| {
        let outer = sides - region.neighbours(cell).count();
        totals[usize::from(is_black(cell))] += outer;
        2 * outer as u32 + u32::from(is_black(cell))
    });
    let marks = marks.collect();
    let [white, black] = totals;
    let tally = format!(
        "Chequer the board, and give each of the boundary's {noun} the colour of its cell: {white} \
         are white (W) and {black} are black (B)."
    );
    if white == black {
        return Finding::nothing(format!("{tally} They balance, which proves nothing."));
    }
    let reason = format!(
        "{tally} A {tile} has {} {noun} of each colour, and where two {tiles} touch, they hide \
         one of each. So the boundary of a tiled board has as many white {noun} as black.",
        sides - 1
    );
    let legend = (0..=sides).flat_map(|outer| {
        [('W', Paint::Light), ('B', Paint::Dark)].map(|(letter, paint)| {
            mark(if outer == 0 { String::new() } else { format!("{outer}{letter}") }, paint, "")
        })
    });
    let weights = cells.iter().map(|&cell| if is_black(cell) == (black > white) { -1 } else { 1 });
    Finding::new(
        reason,
        Evidence::Weights(weights.collect()),
        Cells::Marks(marks, legend.collect()),
    )
}
