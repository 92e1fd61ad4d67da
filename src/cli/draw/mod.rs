//! Pictures of a board: one description, drawn for a terminal, a pipe or a page.
//!
//! Start from [`Picture::new`] or [`Picture::of_tiling`], add marks, then call
//! [`Picture::for_stdout`] or [`save_svg`].

mod page;
mod paint;
mod terminal;
#[cfg(test)]
mod tests;
mod tiling;

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;

use tilecount_bitboard::{Cell, Region};
use tilecount_search::{Control, Reservation, Result};

pub use page::save_svg;
pub use paint::Paint;

/// A board, and what is drawn on it. Marks outside the board's box are dropped.
pub struct Picture<'a> {
    region: &'a Region,
    /// One for each position of the box, in reading order.
    spots: Vec<Spot>,
    /// For each tile, its name if it has one.
    tiles: Vec<Option<String>>,
    caption: String,
    key: Vec<(Paint, String)>,
}

#[derive(Clone, Default)]
struct Spot {
    tile: Option<u32>,
    paint: Option<Paint>,
    text: Option<Box<str>>,
    /// The cell's place on the path, from 1.
    step: Option<u32>,
    /// For each [`Side`], whether the cell's tile runs on across it.
    open: [bool; 4],
    /// For each [`Side`], whether the path crosses it.
    crossed: [bool; 4],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Top,
    Left,
    Right,
    Bottom,
}

impl Side {
    const ALL: [Self; 4] = [Self::Top, Self::Left, Self::Right, Self::Bottom];

    fn step(self) -> Cell {
        [Cell::flat(-1, 0), Cell::flat(0, -1), Cell::flat(0, 1), Cell::flat(1, 0)][self as usize]
    }

    fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }
}

/// What lies between two positions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    /// Inside a tile, or away from the board.
    Nothing,
    /// Between two bare cells.
    Grid,
    /// The same, across a join.
    Seam,
    /// The rim of a tile or of the board.
    Outline,
    Wall,
}

impl<'a> Picture<'a> {
    /// The bare board.
    pub fn new(region: &'a Region) -> Self {
        let spots = vec![Spot::default(); region.size().volume()];
        Self { region, spots, tiles: Vec::new(), caption: String::new(), key: Vec::new() }
    }

    /// Claims the memory for this many pictures of `region`, and for their drawings.
    pub fn reserve(region: &Region, pictures: usize, control: &Control) -> Result<Reservation> {
        control.reserve((2 * size_of::<Spot>() * region.size().volume() * pictures) as u64)
    }

    /// Lays a tile. On a joined board its positions are those of the unrolled surface.
    pub fn tile(&mut self, positions: impl IntoIterator<Item = Cell>, paint: Paint) {
        let mut positions: Vec<Cell> = positions.into_iter().collect();
        positions.sort_unstable();
        let tile = self.tiles.len() as u32;
        self.tiles.push(None);
        for &position in &positions {
            let cell = self.region.wrap(position);
            let mut open =
                Side::ALL.map(|side| positions.binary_search(&(position + side.step())).is_ok());
            let laps = position.column.div_euclid(self.region.size().columns.max(1) as i32);
            if self.region.surface().is_twisted() && laps % 2 != 0 {
                open.swap(Side::Top as usize, Side::Bottom as usize);
            }
            self.mark(cell, |spot| {
                (spot.tile, spot.paint, spot.open) = (Some(tile), Some(paint), open);
            });
        }
    }

    /// Writes a few characters in a cell, or where a cell is missing. A pipe gets no colours, so
    /// whatever a shade means should be written too.
    pub fn text(&mut self, cell: Cell, text: impl ToString) {
        self.mark(cell, |spot| spot.text = Some(text.to_string().into()));
    }

    /// Fills a cell.
    pub fn shade(&mut self, cell: Cell, paint: Paint) {
        self.mark(cell, |spot| spot.paint = Some(paint));
    }

    /// Draws a line through cells that follow one another; repeat the first to close it. Where no
    /// line can be drawn, in a pipe or a solid, the cells are numbered from 1.
    pub fn path(&mut self, cells: &[Cell]) {
        for (&cell, step) in cells.iter().zip(1..) {
            self.mark(cell, |spot| spot.step = spot.step.or(Some(step)));
        }
        for pair in cells.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let routes = Side::ALL.into_iter();
            let routes = routes.filter(|side| self.region.wrap(from + side.step()) == to);
            if let Some(side) = routes.min_by_key(|side| from + side.step() != to) {
                self.mark(from, |spot| spot.crossed[side as usize] = true);
                self.mark(to, |spot| spot.crossed[side.opposite() as usize] = true);
            }
        }
    }

    /// Sets the line under the picture in an SVG file.
    pub fn caption(&mut self, caption: impl Into<String>) {
        self.caption = caption.into();
    }

    /// Says what a paint means, at the foot of an SVG file.
    pub fn key(&mut self, paint: Paint, meaning: impl Into<String>) {
        self.key.push((paint, meaning.into()));
    }

    /// A drawing if standard output is a terminal, else a plain grid. It has no final newline.
    pub fn for_stdout(&self) -> String {
        static SCREEN: LazyLock<Option<terminal::Screen>> =
            LazyLock::new(|| io::stdout().is_terminal().then(terminal::Screen::detect));
        SCREEN.map_or_else(|| self.plain(), |screen| terminal::draw(self, screen))
    }

    /// One word for each position: its text, step or tile, else `#` for a cell and `.` for none.
    fn plain(&self) -> String {
        let size = self.region.size();
        let word = |index| {
            let cell = size.cell(index);
            let bare = || if self.region.contains(cell) { "#" } else { "." }.to_owned();
            self.label(cell).unwrap_or_else(bare)
        };
        let words: Vec<String> = (0..size.volume()).map(word).collect();
        let width = words.iter().map(|word| word.chars().count()).max().unwrap_or(0);
        self.by_layers(|layer, out| {
            for row in 0..size.rows {
                let start = (layer as usize * size.rows + row) * size.columns;
                for (column, word) in words[start..][..size.columns].iter().enumerate() {
                    let gap = usize::from(column > 0) + width - word.chars().count();
                    out.extend(std::iter::repeat_n(' ', gap));
                    out.push_str(word);
                }
                out.push('\n');
            }
        })
    }

    /// Joins the lines of each layer, under headings if there are several.
    fn by_layers(&self, draw: impl Fn(i32, &mut String)) -> String {
        let mut out = String::new();
        for layer in 0..self.region.size().layers as i32 {
            if self.is_solid() {
                let _ = writeln!(out, "layer {layer}");
            }
            draw(layer, &mut out);
        }
        out.pop();
        out
    }

    fn is_solid(&self) -> bool {
        self.region.size().layers > 1
    }

    fn mark(&mut self, cell: Cell, change: impl FnOnce(&mut Spot)) {
        if let Some(index) = self.region.size().index(cell) {
            change(&mut self.spots[index]);
        }
    }

    fn spot(&self, cell: Cell) -> Option<&Spot> {
        self.region.size().index(cell).map(|index| &self.spots[index])
    }

    /// All that can be said of a cell in words. No two tiles get the same label.
    fn label(&self, cell: Cell) -> Option<String> {
        let spot = self.spot(cell)?;
        let tile = || {
            let tile = spot.tile? as usize;
            Some(self.tiles[tile].clone().unwrap_or_else(|| letters(tile, self.tiles.len())))
        };
        let text = spot.text.as_deref().map(str::to_owned);
        text.or_else(|| spot.step.map(|step| step.to_string())).or_else(tile)
    }

    /// What a drawing writes in a cell. Lines say the rest, except between layers.
    fn inscription(&self, cell: Cell) -> Option<String> {
        let spot = self.spot(cell)?;
        let is_named = spot.tile.is_some_and(|tile| self.tiles[tile as usize].is_some());
        (spot.text.is_some() || is_named || self.is_solid()).then(|| self.label(cell))?
    }

    /// What lies on one side of a position, which may be just outside the box.
    fn edge(&self, cell: Cell, side: Side) -> Edge {
        let beyond = cell + side.step();
        if !self.region.contains(cell) {
            let is_rim = self.region.contains(beyond);
            return if is_rim { self.edge(beyond, side.opposite()) } else { Edge::Nothing };
        }
        let next = self.region.wrap(beyond);
        let is_tiled = |cell| self.spot(cell).is_some_and(|spot| spot.tile.is_some());
        if self.spot(cell).is_some_and(|spot| spot.open[side as usize]) {
            Edge::Nothing
        } else if self.region.contains(next) && self.region.has_wall(cell, next) {
            Edge::Wall
        } else if !self.region.contains(next) || is_tiled(cell) || is_tiled(next) {
            Edge::Outline
        } else if next == beyond {
            Edge::Grid
        } else {
            Edge::Seam
        }
    }
}

/// The label of tile `index` among `count`: all have as few letters as tell them apart.
fn letters(index: usize, count: usize) -> String {
    const LETTERS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let places = 0..=(count - 1).max(1).ilog(LETTERS.len());
    let letter = |place| LETTERS[index / LETTERS.len().pow(place) % LETTERS.len()] as char;
    places.rev().map(letter).collect()
}
