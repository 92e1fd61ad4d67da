//! The colours of the boundary's edges.
//!
//! On a chequered board an inner edge has a cell of each colour beside it, so the boundary alone
//! tells by how much one colour outnumbers the other.

use tilecount_bitboard::Surface;

use super::{Case, Evidence, Figure, Finding, Tone, is_black, mark};

pub(super) fn find(case: &Case) -> Finding {
    let (region, cells) = (&case.geometry.region, case.problem.cells());
    let alternates = |&cell| region.neighbours(cell).all(|next| is_black(next) != is_black(cell));
    if !case.has_only_dominoes() || !cells.iter().all(alternates) {
        return Finding::nothing("This method needs dominoes, on a board that can be chequered.");
    }
    let (sides, noun) =
        if region.surface() == Surface::Space { (6, "faces") } else { (4, "edges") };
    let mut totals = [0, 0];
    let marks = cells.iter().map(|&cell| {
        let outer = sides - region.neighbours(cell).count();
        totals[usize::from(is_black(cell))] += outer;
        2 * outer as u32 + u32::from(is_black(cell))
    });
    let marks = marks.collect();
    let [white, black] = totals;
    let census = format!(
        "Chequer the board, and give each of the boundary's {noun} the colour of its cell: {white} \
         are white (W) and {black} are black (B)."
    );
    if white == black {
        return Finding::nothing(format!("{census} They balance, which proves nothing."));
    }
    let reason = format!(
        "{census} A domino has {} {noun} of each colour, and where two dominoes touch, they hide \
         one of each. So the boundary of a tiled board has as many white {noun} as black.",
        sides - 1
    );
    let legend = (0..=sides).flat_map(|outer| {
        [('W', Tone::Light), ('B', Tone::Dark)].map(|(letter, tone)| {
            mark(if outer == 0 { String::new() } else { format!("{outer}{letter}") }, tone, "")
        })
    });
    let weights = cells.iter().map(|&cell| if is_black(cell) == (black > white) { -1 } else { 1 });
    Finding::new(
        reason,
        Evidence::Weights(weights.collect()),
        Figure::Marks(marks, legend.collect()),
    )
}
