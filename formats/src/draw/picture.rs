//! A board and what is drawn on it, before any choice of medium.

use tilecount_bitboard::{Cell, Lattice, Point, Region};
use tilecount_search::{Control, Reservation, Result};

use super::Paint;

/// A board, and what is drawn on it. Whatever falls outside the board's box is dropped.
pub struct Picture<'a> {
    pub(super) region: &'a Region,
    /// One for each position of the box, in reading order.
    pub(super) spots: Vec<Spot>,
    /// For each tile, its name if it has one.
    pub(super) tiles: Vec<Option<String>>,
    /// Straight lines, each on a layer.
    pub(super) lines: Vec<(i32, [Point; 2])>,
    pub(super) corner_texts: Vec<(Point, String)>,
    pub(super) caption: String,
    pub(super) key: Vec<(Paint, String)>,
}

#[derive(Clone, Default)]
pub(super) struct Spot {
    pub(super) tile: Option<u32>,
    pub(super) paint: Option<Paint>,
    text: Option<Box<str>>,
    /// The cell's place on the path, from 1.
    step: Option<u32>,
    /// For each side, whether the cell's tile runs on across it.
    open: Sides,
    /// For each side, whether the path crosses it.
    pub(super) crossed: Sides,
}

/// In the order of [`Lattice::sides`]. Only a hexagon uses all six.
pub(super) type Sides = [bool; 6];

/// The sides of a square.
pub(super) const TOP: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const BOTTOM: usize = 2;
pub(super) const LEFT: usize = 3;

/// What lies between two positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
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
        Self {
            region,
            spots: vec![Spot::default(); region.size().volume()],
            tiles: Vec::new(),
            lines: Vec::new(),
            corner_texts: Vec::new(),
            caption: String::new(),
            key: Vec::new(),
        }
    }

    /// Claims the memory for this many pictures of `region`, and for their drawings.
    pub fn reserve(region: &Region, pictures: usize, control: &Control) -> Result<Reservation> {
        control.reserve((2 * size_of::<Spot>() * region.size().volume() * pictures) as u64)
    }

    /// Lays a tile. On a joined board its positions are those of the unrolled surface. Without a
    /// name it gets letters that no other tile has.
    pub fn tile(
        &mut self,
        positions: impl IntoIterator<Item = Cell>,
        paint: Paint,
        name: Option<String>,
    ) {
        let mut positions: Vec<Cell> = positions.into_iter().collect();
        positions.sort_unstable();
        let tile = self.tiles.len() as u32;
        self.tiles.push(name);
        for &position in &positions {
            let mut open = Sides::default();
            for (side, next) in self.lattice().sides(position).enumerate() {
                open[side] = positions.binary_search(&next).is_ok();
            }
            let laps = position.column.div_euclid(self.region.size().columns.max(1) as i32);
            if self.region.surface().is_twisted() && laps % 2 != 0 {
                open.swap(TOP, BOTTOM);
            }
            self.change(self.region.wrap(position), |spot| {
                (spot.tile, spot.paint, spot.open) = (Some(tile), Some(paint), open);
            });
        }
    }

    /// Writes a few characters in a cell, or where a cell is missing. Plain text has no colours, so
    /// whatever a shade means should be written too.
    pub fn text(&mut self, cell: Cell, text: impl ToString) {
        self.change(cell, |spot| spot.text = Some(text.to_string().into()));
    }

    /// Fills a cell.
    pub fn shade(&mut self, cell: Cell, paint: Paint) {
        self.change(cell, |spot| spot.paint = Some(paint));
    }

    /// Draws a line through cells that follow one another; repeat the first to close it. Where no
    /// line can be drawn, in plain text or a solid, the cells are numbered from 1.
    pub fn path(&mut self, cells: &[Cell]) {
        for (&cell, step) in cells.iter().zip(1..) {
            self.change(cell, |spot| spot.step = spot.step.or(Some(step)));
        }
        for pair in cells.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let ways = self.lattice().sides(from).enumerate();
            let ways = ways.filter(|&(_, next)| self.region.wrap(next) == to);
            if let Some((side, _)) = ways.min_by_key(|&(_, next)| next != to) {
                let (_, back) = self.across(from, side);
                self.change(from, |spot| spot.crossed[side] = true);
                self.change(to, |spot| spot.crossed[back] = true);
            }
        }
    }

    /// Draws a bold line over one layer, in SVG only.
    pub fn line(&mut self, layer: i32, from: Point, to: Point) {
        self.lines.push((layer, [from, to]));
    }

    /// Writes a few characters on a corner of a flat board, in SVG only.
    pub fn corner_text(&mut self, corner: Point, text: impl ToString) {
        self.corner_texts.push((corner, text.to_string()));
    }

    /// Sets the line under the picture, in SVG only.
    pub fn caption(&mut self, caption: impl Into<String>) {
        self.caption = caption.into();
    }

    /// Says what a paint means, at the foot of the SVG.
    pub fn key(&mut self, paint: Paint, meaning: impl Into<String>) {
        self.key.push((paint, meaning.into()));
    }

    fn change(&mut self, cell: Cell, change: impl FnOnce(&mut Spot)) {
        if let Some(index) = self.region.size().index(cell) {
            change(&mut self.spots[index]);
        }
    }

    pub(super) fn lattice(&self) -> Lattice {
        self.region.lattice()
    }

    pub(super) fn is_solid(&self) -> bool {
        self.region.size().layers > 1
    }

    pub(super) fn spot(&self, cell: Cell) -> Option<&Spot> {
        self.region.size().index(cell).map(|index| &self.spots[index])
    }

    /// The places in one layer of the box where a cell stands or could stand, in reading order.
    pub(super) fn places(&self, layer: i32) -> impl Iterator<Item = Cell> + use<> {
        let (size, lattice) = (self.region.size(), self.lattice());
        let row =
            move |row| (0..size.columns as i32).map(move |column| Cell { layer, row, column });
        (0..size.rows as i32).flat_map(row).filter(move |&place| lattice.holds(place))
    }

    /// The colour of a position, unless the page shows there.
    pub(super) fn fill(&self, cell: Cell) -> Option<Paint> {
        self.spot(cell)?.paint.or(self.region.contains(cell).then_some(Paint::Light))
    }

    /// All that can be said of a cell in words. No two tiles get the same label.
    pub(super) fn label(&self, cell: Cell) -> Option<String> {
        let spot = self.spot(cell)?;
        let tile = || {
            let tile = spot.tile? as usize;
            Some(self.tiles[tile].clone().unwrap_or_else(|| letters(tile, self.tiles.len())))
        };
        let text = spot.text.as_deref().map(str::to_owned);
        text.or_else(|| spot.step.map(|step| step.to_string())).or_else(tile)
    }

    /// What a drawing writes in a cell. Lines say the rest, except between layers.
    pub(super) fn inscription(&self, cell: Cell) -> Option<String> {
        let spot = self.spot(cell)?;
        let is_named = spot.tile.is_some_and(|tile| self.tiles[tile as usize].is_some());
        (spot.text.is_some() || is_named || self.is_solid()).then(|| self.label(cell))?
    }

    /// The number of texts that a drawing writes.
    pub(super) fn inscription_count(&self) -> usize {
        let size = self.region.size();
        let cells = (0..size.volume()).filter_map(|index| self.inscription(size.cell(index)));
        cells.count() + 2 * self.corner_texts.len()
    }

    /// The position beyond a side, without following joins, and the number that it gives that side.
    pub(super) fn across(&self, cell: Cell, side: usize) -> (Cell, usize) {
        let beyond = self.lattice().sides(cell).nth(side).expect("the cell has this side");
        let back = self.lattice().sides(beyond).position(|next| next == cell);
        (beyond, back.expect("neighbours are mutual"))
    }

    /// What lies on one side of a position, which may be just outside the box.
    pub(super) fn edge(&self, cell: Cell, side: usize) -> Edge {
        let (beyond, back) = self.across(cell, side);
        if !self.region.contains(cell) {
            let is_rim = self.region.contains(beyond);
            return if is_rim { self.edge(beyond, back) } else { Edge::Nothing };
        }
        let next = self.region.wrap(beyond);
        let is_tiled = |cell| self.spot(cell).is_some_and(|spot| spot.tile.is_some());
        if self.spot(cell).is_some_and(|spot| spot.open[side]) {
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
pub(super) fn letters(index: usize, count: usize) -> String {
    const LETTERS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let places = 0..=(count - 1).max(1).ilog(LETTERS.len());
    let letter = |place| LETTERS[index / LETTERS.len().pow(place) % LETTERS.len()] as char;
    places.rev().map(letter).collect()
}
