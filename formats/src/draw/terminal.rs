//! Pictures for a terminal: outlines in characters, and ANSI colours.

use std::fmt::Write;

use tilecount_bitboard::{Cell, Grid};

use super::picture::Picture;
use super::plain::{self, by_layers};
use super::{Paint, boxes, diagonals};

/// What a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screen {
    /// Its width in characters.
    pub columns: usize,
    /// Whether it may be sent ANSI colours.
    pub has_colour: bool,
}

impl Picture<'_> {
    /// A drawing for a terminal, or with no screen a plain grid of words. It has no final newline.
    pub fn draw(&self, screen: Option<Screen>) -> String {
        let Some(screen) = screen else { return plain::draw(self) };
        let size = self.region.size();
        let texts = (0..size.volume()).filter_map(|index| self.inscription(size.cell(index)));
        let longest = texts.map(|text| text.chars().count()).max().unwrap_or(0);
        let can_paint = screen.has_colour && self.spots.iter().any(|spot| spot.paint.is_some());
        let squares = |width| boxes::draw(self, screen.has_colour, width);
        if self.region.grid() == Grid::Square {
            let fits = |width: &usize| (width + 1) * size.columns < screen.columns;
            match [longest.max(3), longest.max(1)].into_iter().find(fits) {
                Some(width) => squares(width),
                None if can_paint => mosaic(self),
                None => squares(longest.max(1)),
            }
        } else {
            match diagonals::draw(self, screen, longest) {
                Some(drawing) => drawing,
                None if can_paint && longest == 0 => mosaic(self),
                None => plain::draw(self),
            }
        }
    }
}

/// Writes dark text on a paint.
pub(super) fn write_on(paint: Paint, text: &str, out: &mut String) {
    let _ = write!(out, "\x1b[38;5;16;48;5;{}m{text}\x1b[0m", paint.ansi());
}

/// One character for each column, in colour alone, for a board too wide for outlines.
fn mosaic(picture: &Picture) -> String {
    let (size, lattice) = (picture.region.size(), picture.lattice());
    // A character is twice as high as wide: two squares, but one row of the other grids.
    let rows_a_line = if lattice.grid() == Grid::Square { 2 } else { 1 };
    let columns = size.columns as i32 + i32::from(lattice.grid() == Grid::Hexagonal);
    by_layers(picture, |layer, out| {
        let colour = |row, column| {
            let place = Cell { layer, row, column };
            let cell = if lattice.holds(place) { place } else { place - Cell::flat(0, 1) };
            picture.fill(cell).map(Paint::ansi)
        };
        for row in (0..size.rows as i32).step_by(rows_a_line as usize) {
            for column in 0..columns {
                let _ = match (colour(row, column), colour(row + rows_a_line - 1, column)) {
                    (Some(top), Some(bottom)) => write!(out, "\x1b[38;5;{top};48;5;{bottom}m▀"),
                    (Some(top), None) => write!(out, "\x1b[0;38;5;{top}m▀"),
                    (None, Some(bottom)) => write!(out, "\x1b[0;38;5;{bottom}m▄"),
                    (None, None) => write!(out, "\x1b[0m "),
                };
            }
            out.push_str("\x1b[0m\n");
        }
    })
}
