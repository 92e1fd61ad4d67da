//! Winograd's argument, which uses no colours: the parity of the dominoes across each grid line.
//!
//! As weights, it gives a cell twice the number of lines before it, less one, modulo 4.

use tilecount_bitboard::{Cell, Grid, Point};

use super::{Case, Cells, Evidence, Finding, Marking, Paint, listed, mark};
use crate::Geometry;

pub(super) fn find(case: &Case, geometry: &Geometry) -> Finding {
    let (region, cells) = (&geometry.region, &geometry.cells);
    if region.grid() != Grid::Square
        || !case.has_only_dimers(geometry)
        || region.surface().joins_columns()
        || cells.len() % 2 == 1
    {
        return Finding::nothing(
            "This method needs dominoes, on a board of squares of even area with no joined edges.",
        );
    }
    let size = region.size();
    let sides = [size.rows, size.columns, size.layers];
    // For each axis and place along it, whether the cells up to there are odd in number.
    let mut is_odd = sides.map(|side| vec![false; side]);
    for (axis, lines) in is_odd.iter_mut().enumerate() {
        cells.iter().for_each(|cell| lines[cell.axes()[axis] as usize] ^= true);
        (1..lines.len()).for_each(|line| lines[line] ^= lines[line - 1]);
    }
    let odd = is_odd.each_ref().map(|lines| lines.iter().filter(|&&is_odd| is_odd).count());
    let axes = if size.layers > 1 { 3 } else { 2 };
    let between = ["rows (-)", "columns (|)", "layers"];
    let tally =
        listed((0..axes).map(|axis| format!("{} between {}", odd[axis], between[axis])), "and");
    let (crossings, dominoes) = (odd.iter().sum::<usize>(), cells.len() / 2);
    let reason = format!(
        "A grid line is crossed by an odd number of dominoes exactly when the cells on one side of \
         it are odd in number. Such lines number {tally}. Each domino crosses one line, so the \
         number of dominoes is {}",
        if crossings % 2 == 0 { "even" } else { "odd" }
    );
    if crossings % 2 == dominoes % 2 {
        return Finding::nothing(format!(
            "{reason}, which fits the {dominoes} that the area needs."
        ));
    }
    let weights = cells.iter().map(|cell| i64::from(2 * cell.axes().iter().sum::<i32>() + 3) % 4);
    let lines_after = |cell: &Cell| {
        u32::from(is_odd[0][cell.row as usize]) + 2 * u32::from(is_odd[1][cell.column as usize])
    };
    let legend = vec![
        mark("", Paint::Light, ""),
        mark("-", Paint::Kind(1), "odd line below"),
        mark("|", Paint::Kind(6), "odd line to the right"),
        mark("+", Paint::Kind(3), "both"),
    ];
    let mut figure = Marking::from(Cells::Marks(cells.iter().map(lines_after).collect(), legend));
    for layer in 0..size.layers as i32 {
        let corner = |row: usize, column: usize| Point { x: 2 * column as i32, y: 2 * row as i32 };
        let after = |axis: usize| (1..=sides[axis]).zip(&is_odd[axis]).filter(|line| *line.1);
        let across = after(0).map(|(row, _)| [corner(row, 0), corner(row, size.columns)]);
        let down = after(1).map(|(column, _)| [corner(0, column), corner(size.rows, column)]);
        figure.lines.extend(across.chain(down).map(|line| (layer, line)));
    }
    Finding::new(
        format!("{reason}; but the area needs {dominoes}."),
        Evidence::Modular { weights: weights.collect(), modulus: 4 },
        figure,
    )
}
