//! Squares in box-drawing characters.

use tilecount_bitboard::Cell;

use super::Paint;
use super::picture::{BOTTOM, Edge, LEFT, Picture, RIGHT, TOP};
use super::plain::by_layers;
use super::terminal::write_on;

const UP: Cell = Cell::flat(-1, 0);
const BACK: Cell = Cell::flat(0, -1);

/// Indexed by the arms, one bit each: up, left, right and down.
const THIN: [char; 16] =
    [' ', '╵', '╴', '┘', '╶', '└', '─', '┴', '╷', '│', '┐', '┤', '┌', '├', '┬', '┼'];
const DOUBLE: [char; 16] =
    [' ', '●', '●', '╝', '●', '╚', '═', '╩', '●', '║', '╗', '╣', '╔', '╠', '╦', '╬'];

/// With `width` characters inside each cell.
pub(super) fn draw(picture: &Picture, has_colour: bool, width: usize) -> String {
    let drawing = Drawing { picture, has_colour, width };
    by_layers(picture, |layer, out| drawing.layer(layer, out))
}

struct Drawing<'a> {
    picture: &'a Picture<'a>,
    has_colour: bool,
    /// The characters inside a cell.
    width: usize,
}

impl Drawing<'_> {
    fn layer(&self, layer: i32, out: &mut String) {
        let size = self.picture.region.size();
        let (rows, columns) = (size.rows as i32, size.columns as i32);
        for line in 0..=2 * rows {
            for column in 0..=columns {
                let cell = Cell { layer, row: line / 2, column };
                let (above, before) = (cell + UP, cell + BACK);
                if line % 2 == 0 {
                    let around = [cell, above, before, above + BACK];
                    self.put(&self.corner(cell).to_string(), &around, out);
                    self.put(&self.top(cell), &[cell, above], out);
                } else {
                    self.put(self.left(cell), &[cell, before], out);
                    self.put(&self.inside(cell), &[cell], out);
                }
            }
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        }
    }

    /// Writes `text`, on the paint of the cells that it lies between if they are parts of one tile.
    fn put(&self, text: &str, between: &[Cell], out: &mut String) {
        let fill = |&cell: &Cell| self.picture.spot(cell).map(|spot| (spot.tile, spot.paint));
        let is_inside = |tile: Option<u32>| {
            between.len() == 1
                || tile.is_some() && between.iter().all(|cell| fill(cell) == fill(&between[0]))
        };
        match fill(&between[0]) {
            Some((tile, Some(paint))) if self.has_colour && is_inside(tile) => {
                write_on(paint, text, out);
            }
            _ => out.push_str(text),
        }
    }

    fn is_crossed(&self, cell: Cell, side: usize) -> bool {
        let leaves =
            |cell, side: usize| self.picture.spot(cell).is_some_and(|spot| spot.crossed[side]);
        let (beyond, back) = self.picture.across(cell, side);
        leaves(cell, side) || leaves(beyond, back)
    }

    /// The point at the upper left of `cell`.
    fn corner(&self, cell: Cell) -> char {
        let arms = [
            self.picture.edge(cell + UP, LEFT),
            self.picture.edge(cell + BACK, TOP),
            self.picture.edge(cell, TOP),
            self.picture.edge(cell, LEFT),
        ];
        THIN[bits(arms.map(|edge| !matches!(edge, Edge::Nothing | Edge::Grid)))]
    }

    fn top(&self, cell: Cell) -> String {
        let line = match self.picture.edge(cell, TOP) {
            Edge::Nothing | Edge::Grid => ' ',
            Edge::Seam => '┄',
            Edge::Outline => '─',
            Edge::Wall => '━',
        };
        self.spread(line, if self.is_crossed(cell, TOP) { '║' } else { line }, line)
    }

    fn left(&self, cell: Cell) -> &'static str {
        match self.picture.edge(cell, LEFT) {
            _ if self.is_crossed(cell, LEFT) => "═",
            Edge::Nothing | Edge::Grid => " ",
            Edge::Seam => "┆",
            Edge::Outline => "│",
            Edge::Wall => "┃",
        }
    }

    fn inside(&self, cell: Cell) -> String {
        let Some(spot) = self.picture.spot(cell) else { return String::new() };
        if let Some(text) = self.picture.inscription(cell) {
            return format!("{text:^0$}", self.width);
        }
        let arm = |side: usize| if spot.crossed[side] { '═' } else { ' ' };
        let middle = match spot.paint {
            _ if spot.crossed.contains(&true) => {
                DOUBLE[bits([TOP, LEFT, RIGHT, BOTTOM].map(|side| spot.crossed[side]))]
            }
            _ if spot.tile.is_some() => ' ',
            Some(_) if self.has_colour => ' ',
            Some(paint) if paint != Paint::Light => '▒',
            _ if self.picture.region.contains(cell) => '·',
            // Without this, a hole would look like one more tile.
            _ if !self.has_colour && !self.picture.tiles.is_empty() => {
                return self.spread('░', '░', '░');
            }
            _ => ' ',
        };
        self.spread(arm(LEFT), middle, arm(RIGHT))
    }

    /// A cell's width of characters.
    fn spread(&self, before: char, middle: char, after: char) -> String {
        let run = std::iter::repeat_n;
        run(before, (self.width - 1) / 2)
            .chain([middle])
            .chain(run(after, self.width / 2))
            .collect()
    }
}

fn bits(sides: [bool; 4]) -> usize {
    sides.iter().rev().fold(0, |bits, &is_set| 2 * bits + usize::from(is_set))
}
