//! Gomory's theorem: a rectangle that lacks two squares of opposite colours has a domino tiling.

use tilecount_bitboard::{Cell, Grid, Size, Surface};

use super::{Case, Finding, Marking, is_black};
use crate::Geometry;

pub(super) fn find(case: &Case, geometry: &Geometry) -> Finding {
    let (region, size) = (&geometry.region, geometry.region.size());
    if region.grid() != Grid::Square
        || !case.has_only_dimers(geometry)
        || region.surface() != Surface::Plane
        || region.walls().next().is_some()
        || size.rows.min(size.columns) < 2
        || size.volume() % 2 == 1
        || size.volume() != case.puzzle.cell_count() + 2
    {
        return Finding::nothing(
            "This method needs dominoes, on a rectangle of even area, at least two cells wide, \
             that lacks exactly two squares and has no walls.",
        );
    }
    let mut cycle = comb(size);
    let gaps: Vec<usize> = (0..cycle.len()).filter(|&at| !region.contains(cycle[at])).collect();
    let (first, second) = (cycle[gaps[0]], cycle[gaps[1]]);
    if is_black(geometry, first) == is_black(geometry, second) {
        return Finding::nothing(format!(
            "The missing squares {first} and {second} have one colour, and this method needs \
             opposite ones."
        ));
    }
    cycle.rotate_left(gaps[0]);
    let cells: Vec<u32> = cycle.iter().filter_map(|&cell| geometry.cell_at(cell)).collect();
    let mut mates = vec![0; cells.len()];
    for pair in cells.chunks_exact(2) {
        (mates[pair[0] as usize], mates[pair[1] as usize]) = (pair[1], pair[0]);
    }
    let between = gaps[1] - gaps[0] - 1;
    let reason = format!(
        "A closed tour of the whole rectangle changes colour at every step. The missing squares \
         {first} and {second} have opposite colours, so they cut it into paths of even length, \
         {between} and {} cells, and dominoes can be laid along each.",
        cells.len() - between
    );
    let steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
    let lines = steps.map(|(&from, &to)| (0, [from, to].map(|cell| region.lattice().centre(cell))));
    case.paired(&mates, reason, Marking { lines: lines.collect(), ..Marking::default() })
}

/// A closed tour that winds to and fro along an even side, and returns by the rim.
fn comb(size: Size) -> Vec<Cell> {
    let is_upright = size.rows.is_multiple_of(2);
    let (rows, columns) = (size.rows as i32, size.columns as i32);
    let (teeth, length) = if is_upright { (rows, columns) } else { (columns, rows) };
    let winding = (0..teeth).flat_map(|tooth| {
        (1..length).map(move |along| (tooth, if tooth % 2 == 0 { along } else { length - along }))
    });
    let tour = winding.chain((0..teeth).rev().map(|tooth| (tooth, 0)));
    tour.map(|(a, b)| if is_upright { Cell::flat(a, b) } else { Cell::flat(b, a) }).collect()
}
