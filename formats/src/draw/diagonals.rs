//! Triangles and hexagons in the characters `/ \ _ |`.
//!
//! ```text
//!   /\        / \ / \
//!  /__\      |   |   |
//! /\  /\      \ / \ /
//! ```

use tilecount_bitboard::{Cell, Grid};

use super::Paint;
use super::picture::{Edge, Picture};
use super::terminal::{Screen, write_on};

/// The drawing, with room for texts of `longest` characters, unless it is too wide for the screen.
pub(super) fn draw(picture: &Picture, screen: Screen, longest: usize) -> Option<String> {
    let (size, is_triangular) = (picture.region.size(), picture.region.grid() == Grid::Triangular);
    let pitch = if is_triangular { 2 + longest.div_ceil(2) } else { 2 + longest / 4 * 2 };
    let height = if is_triangular { pitch } else { 2 };
    let width = (size.columns + 1) * pitch + 1;
    if width > screen.columns {
        return None;
    }
    let lines = vec![vec![(' ', None); width]; size.rows * height + 1];
    let mut canvas = Canvas { picture, has_colour: screen.has_colour, pitch, lines };
    for cell in picture.places(0) {
        if is_triangular { canvas.triangle(cell) } else { canvas.hexagon(cell) }
    }
    Some(canvas.finish())
}

struct Canvas<'a> {
    picture: &'a Picture<'a>,
    has_colour: bool,
    /// The characters from one column of the picture to the next: half the width of a cell.
    pitch: usize,
    lines: Vec<Vec<(char, Option<Paint>)>>,
}

impl Canvas<'_> {
    /// A triangle has `pitch` lines. The line above them holds the top side of one that points down.
    fn triangle(&mut self, cell: Cell) {
        let (pitch, is_down) = (self.pitch, self.picture.lattice().points_down(cell));
        let (top, middle) = (cell.row as usize * pitch + 1, (cell.column as usize + 1) * pitch);
        let [left, right, flat] = if is_down { [2, 1, 0] } else { [2, 0, 1] };
        let [left_slant, right_slant] = if is_down { ['\\', '/'] } else { ['/', '\\'] };
        for line in 0..pitch {
            let half = if is_down { pitch - 1 - line } else { line };
            self.paint(cell, top + line, middle - half..middle + half);
            self.side(cell, left, top + line, middle - half - 1, left_slant);
            self.side(cell, right, top + line, middle + half, right_slant);
        }
        if self.is_drawn(cell, flat) {
            let line = if is_down { top - 1 } else { top + pitch - 1 };
            let base = &mut self.lines[line][middle - pitch..middle + pitch];
            base.iter_mut().filter(|spot| spot.0 == ' ').for_each(|spot| spot.0 = '_');
        }
        let line = if is_down { usize::from(pitch > 2) } else { (pitch - 2).max(1) };
        self.inscribe(cell, top + line, middle);
    }

    /// A hexagon has one line of its own, and shares those above and below.
    fn hexagon(&mut self, cell: Cell) {
        let (pitch, half) = (self.pitch, self.pitch / 2);
        let (line, middle) = (2 * cell.row as usize + 1, (cell.column as usize + 1) * pitch);
        self.paint(cell, line, middle - pitch + 1..middle + pitch);
        self.paint(cell, line - 1, middle - half + 1..middle + half);
        self.paint(cell, line + 1, middle - half + 1..middle + half);
        let sides = [
            (line - 1, middle + half, '\\'),
            (line, middle + pitch, '|'),
            (line + 1, middle + half, '/'),
            (line + 1, middle - half, '\\'),
            (line, middle - pitch, '|'),
            (line - 1, middle - half, '/'),
        ];
        for (side, (line, column, stroke)) in sides.into_iter().enumerate() {
            self.side(cell, side, line, column, stroke);
        }
        self.inscribe(cell, line, middle);
    }

    fn is_drawn(&self, cell: Cell, side: usize) -> bool {
        self.picture.edge(cell, side) != Edge::Nothing
    }

    /// A stroke, or inside a tile its paint.
    fn side(&mut self, cell: Cell, side: usize, line: usize, column: usize, stroke: char) {
        if self.is_drawn(cell, side) {
            self.lines[line][column].0 = stroke;
        } else if self.picture.region.contains(cell) {
            self.paint(cell, line, column..column + 1);
        }
    }

    fn paint(&mut self, cell: Cell, line: usize, columns: std::ops::Range<usize>) {
        let paint = self.picture.spot(cell).and_then(|spot| spot.paint).filter(|_| self.has_colour);
        self.lines[line][columns].iter_mut().for_each(|spot| spot.1 = paint);
    }

    fn inscribe(&mut self, cell: Cell, line: usize, middle: usize) {
        let is_bare = self.picture.spot(cell).is_some_and(|spot| spot.tile.is_none());
        // Without the dot, a cell left empty would look like one more tile.
        let is_left_empty =
            is_bare && !self.picture.tiles.is_empty() && self.picture.region.contains(cell);
        let text = self.picture.inscription(cell).or(is_left_empty.then(|| "·".into()));
        let text = text.unwrap_or_default();
        let start = middle - text.chars().count() / 2;
        self.lines[line][start..].iter_mut().zip(text.chars()).for_each(|(spot, c)| spot.0 = c);
    }

    fn finish(self) -> String {
        let mut out = String::new();
        for line in &self.lines {
            for run in line.chunk_by(|a, b| a.1 == b.1) {
                let text: String = run.iter().map(|spot| spot.0).collect();
                match run[0].1 {
                    Some(paint) => write_on(paint, &text, &mut out),
                    None => out.push_str(&text),
                }
            }
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        }
        out.trim_matches('\n').into()
    }
}
