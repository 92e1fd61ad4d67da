//! Pictures of a board in which letters mark the pieces that are already placed.

use indexmap::IndexMap;
use tilecount_bitboard::{Cell, Grid, InputError, Region, Size, Surface};

use super::alphabet::{Alphabet, Mark};
use super::sheet::{Layout, Sheet};
use super::words::{quoted, refuse};
use super::{lines, picture, titles};

/// The cells of `region` under each letter or digit of a decoded picture, in reading order. The
/// picture has the size of the board's box, or of the least box round its cells. Other characters
/// mark nothing, and nor do `A` and `V` where they draw a board of triangles.
pub fn given(text: &str, region: &Region) -> Result<Vec<(String, Vec<Cell>)>, InputError> {
    let mut lines = lines::split(text)?;
    titles::cut_comments(&mut lines, Alphabet::Any);
    let rows = &lines[picture::first_row(&lines, Alphabet::Any)?..];
    let (sheet, starts) = fitted(rows, region)?;
    let place = |at: Cell| starts[at.row as usize] + Cell::flat(0, at.column);
    let draws_itself = |cell, c| c == if region.lattice().points_down(cell) { 'V' } else { 'A' };
    let is_drawn_in_triangles = region.grid() == Grid::Triangular
        && sheet.written().all(|(at, _, c)| match c {
            'A' | 'V' => draws_itself(place(at), c),
            _ => c.is_alphanumeric() || !region.contains(place(at)),
        });
    let mut pieces: IndexMap<char, Vec<Cell>> = IndexMap::new();
    for (at, mark, c) in sheet.written() {
        if mark != Mark::Cell
            || !c.is_alphanumeric()
            || is_drawn_in_triangles && matches!(c, 'A' | 'V')
        {
            continue;
        }
        if !region.contains(place(at)) {
            let letter = quoted(&c.to_string());
            let fault = format!("{letter} stands at {}, where the board has no cell", place(at));
            return Err(sheet.error_at(at, fault));
        }
        pieces.entry(c).or_default().push(place(at));
    }
    Ok(pieces.into_iter().map(|(letter, cells)| (letter.into(), cells)).collect())
}

/// `rows` in the layout in which they fit the board, and where on the board each starts.
fn fitted<'a>(
    rows: &'a [lines::Line<'a>],
    region: &Region,
) -> Result<(Sheet<'a>, Vec<Cell>), InputError> {
    let (least, most) = Cell::bounds(region.cells()).unwrap_or_default();
    let boxes = [(region.size(), Cell::default()), (Size::between(least, most), least)];
    let fit = |layout| {
        let sheet = Sheet::read(rows, Alphabet::Any, layout)?;
        let (size, starts) = picture::frame(&sheet, region.surface() == Surface::Space)?;
        let Some(&(_, corner)) = boxes.iter().find(|&&(wanted, _)| wanted == size) else {
            refuse!(
                "the picture is {size} and the board {}; draw all of it, with . for a free cell",
                region.size()
            );
        };
        Ok((sheet, starts.into_iter().map(|start| start + corner).collect()))
    };
    match Layout::on(region.grid(), rows, Alphabet::Any, None) {
        Ok(layout) if layout != Layout::CLOSE => {
            fit(layout).or_else(|e| fit(Layout::CLOSE).or(Err(e)))
        }
        _ => fit(Layout::CLOSE),
    }
}
