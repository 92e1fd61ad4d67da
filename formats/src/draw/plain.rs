//! Pictures as plain text, with one word for each cell.

use std::fmt::Write;

use tilecount_bitboard::{Cell, Grid};

use super::picture::Picture;

/// Each word is a cell's text, step or tile; else `#` for a cell and `.` for none. Triangles and
/// hexagons with words of one character stand as they do in the picture of a board, with no
/// dots around them.
pub(super) fn draw(picture: &Picture) -> String {
    let (region, lattice) = (picture.region, picture.lattice());
    let size = region.size();
    let labels = || (0..size.volume()).filter_map(|index| picture.label(size.cell(index)));
    let longest = labels().map(|label| label.chars().count()).max();
    let width = longest.unwrap_or(1).max(1);
    let pitch = match lattice.grid() {
        Grid::Triangular if width == 1 => 1,
        Grid::Hexagonal => width / 2 + 1,
        _ => width + 1,
    };
    // Among labels, A and V would be taken for tiles.
    let shows_directions = lattice.grid() == Grid::Triangular && longest.is_none();
    let bare = |cell: Cell| match region.contains(cell) {
        false => ".",
        true if !shows_directions => "#",
        true if lattice.points_down(cell) => "V",
        true => "A",
    };
    by_layers(picture, |layer, out| {
        for row in 0..size.rows as i32 {
            let mut written = 0;
            let places = (0..size.columns as i32).map(|column| Cell { layer, row, column });
            let mut places: Vec<Cell> = places.filter(|&place| lattice.holds(place)).collect();
            let is_shown = |&cell: &Cell| region.contains(cell) || picture.label(cell).is_some();
            // An empty row keeps its dots, since a blank line parts one picture from the next.
            if lattice.grid() != Grid::Square
                && let Some(last) = places.iter().rposition(is_shown)
            {
                places.truncate(last + 1);
                places.drain(..places.iter().take_while(|cell| !is_shown(cell)).count());
            }
            for cell in places {
                let label = picture.label(cell);
                let word = label.as_deref().unwrap_or_else(|| bare(cell));
                let end = cell.column as usize * pitch + width;
                out.extend(std::iter::repeat_n(' ', end - written - word.chars().count()));
                out.push_str(word);
                written = end;
            }
            out.push('\n');
        }
    })
}

/// Joins the lines of each layer, under headings if there are several.
pub(super) fn by_layers(picture: &Picture, draw: impl Fn(i32, &mut String)) -> String {
    let mut out = String::new();
    for layer in 0..picture.region.size().layers as i32 {
        if picture.is_solid() {
            let _ = writeln!(out, "layer {layer}");
        }
        draw(layer, &mut out);
    }
    out.pop();
    out
}
