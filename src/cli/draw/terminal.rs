//! Pictures in box-drawing characters and ANSI colours.

use std::env;
use std::fmt::Write;

use tilecount_bitboard::Cell;

use super::{Edge, Paint, Picture, Side};

/// What a terminal can show.
#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub(super) columns: usize,
    pub(super) has_colour: bool,
}

impl Screen {
    pub(super) fn detect() -> Self {
        let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        let columns = console::Term::stdout().size().1.into();
        Self { columns, has_colour: !is_refused && !is_dumb }
    }
}

/// Indexed by the sides that have an arm, one bit each in the order of [`Side::ALL`].
const THIN: [char; 16] =
    [' ', '╵', '╴', '┘', '╶', '└', '─', '┴', '╷', '│', '┐', '┤', '┌', '├', '┬', '┼'];
const DOUBLE: [char; 16] =
    [' ', '●', '●', '╝', '●', '╚', '═', '╩', '●', '║', '╗', '╣', '╔', '╠', '╦', '╬'];

pub(super) fn draw(picture: &Picture, screen: Screen) -> String {
    let size = picture.region.size();
    let texts = (0..size.volume()).filter_map(|index| picture.inscription(size.cell(index)));
    let longest = texts.map(|text| text.chars().count()).max().unwrap_or(0);
    let fits = |width: &usize| (width + 1) * size.columns < screen.columns;
    let is_painted = picture.spots.iter().any(|spot| spot.paint.is_some());
    let width = [longest.max(3), longest.max(1)].into_iter().find(fits);
    if width.is_none() && screen.has_colour && is_painted {
        return picture.by_layers(|layer, out| mosaic(picture, layer, out));
    }
    let drawing = Drawing { picture, screen, width: width.unwrap_or(longest.max(1)) };
    picture.by_layers(|layer, out| drawing.layer(layer, out))
}

/// Two cells to a character, in colour alone, for a board too wide for outlines.
fn mosaic(picture: &Picture, layer: i32, out: &mut String) {
    let size = picture.region.size();
    let colour = |row, column| {
        let cell = Cell { layer, row, column };
        let bare = picture.region.contains(cell).then_some(Paint::Light);
        picture.spot(cell)?.paint.or(bare).map(Paint::ansi)
    };
    for row in (0..size.rows as i32).step_by(2) {
        for column in 0..size.columns as i32 {
            let _ = match (colour(row, column), colour(row + 1, column)) {
                (Some(top), Some(bottom)) => write!(out, "\x1b[38;5;{top};48;5;{bottom}m▀"),
                (Some(top), None) => write!(out, "\x1b[0;38;5;{top}m▀"),
                (None, Some(bottom)) => write!(out, "\x1b[0;38;5;{bottom}m▄"),
                (None, None) => write!(out, "\x1b[0m "),
            };
        }
        out.push_str("\x1b[0m\n");
    }
}

struct Drawing<'a> {
    picture: &'a Picture<'a>,
    screen: Screen,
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
                let (above, before) = (cell + Side::Top.step(), cell + Side::Left.step());
                if line % 2 == 0 {
                    let around = [cell, above, before, above + Side::Left.step()];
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
            Some((tile, Some(paint))) if self.screen.has_colour && is_inside(tile) => {
                let _ = write!(out, "\x1b[38;5;16;48;5;{}m{text}\x1b[0m", paint.ansi());
            }
            _ => out.push_str(text),
        }
    }

    fn is_crossed(&self, cell: Cell, side: Side) -> bool {
        let leaves = |cell, side: Side| {
            self.picture.spot(cell).is_some_and(|spot| spot.crossed[side as usize])
        };
        leaves(cell, side) || leaves(cell + side.step(), side.opposite())
    }

    /// The point at the upper left of `cell`.
    fn corner(&self, cell: Cell) -> char {
        let arms = [
            self.picture.edge(cell + Side::Top.step(), Side::Left),
            self.picture.edge(cell + Side::Left.step(), Side::Top),
            self.picture.edge(cell, Side::Top),
            self.picture.edge(cell, Side::Left),
        ];
        THIN[bits(arms.map(|edge| !matches!(edge, Edge::Nothing | Edge::Grid)))]
    }

    fn top(&self, cell: Cell) -> String {
        let line = match self.picture.edge(cell, Side::Top) {
            Edge::Nothing | Edge::Grid => ' ',
            Edge::Seam => '┄',
            Edge::Outline => '─',
            Edge::Wall => '━',
        };
        self.spread(line, if self.is_crossed(cell, Side::Top) { '║' } else { line }, line)
    }

    fn left(&self, cell: Cell) -> &'static str {
        match self.picture.edge(cell, Side::Left) {
            _ if self.is_crossed(cell, Side::Left) => "═",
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
        let arm = |side: Side| if spot.crossed[side as usize] { '═' } else { ' ' };
        let middle = match spot.paint {
            _ if spot.crossed.contains(&true) => DOUBLE[bits(spot.crossed)],
            _ if spot.tile.is_some() => ' ',
            Some(_) if self.screen.has_colour => ' ',
            Some(paint) if paint != Paint::Light => '▒',
            _ if self.picture.region.contains(cell) => '·',
            // Without this, a hole would look like one more tile.
            _ if !self.screen.has_colour && !self.picture.tiles.is_empty() => {
                return self.spread('░', '░', '░');
            }
            _ => ' ',
        };
        self.spread(arm(Side::Left), middle, arm(Side::Right))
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
