//! One tiling, and the tiles in it.

use std::fmt;

use serde::{Serialize, Serializer};
use tilecount_bitboard::Surface;
use tilecount_puzzle::figure;
use tilecount_search::problem::PlacementId;

use super::{Error, Limits, Puzzle, Screen};

/// One way to tile a puzzle. It displays as a grid of labels, and serialises as its tiles.
#[derive(Clone)]
pub struct Tiling {
    puzzle: Puzzle,
    placements: Vec<PlacementId>,
}

/// A piece in its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tile {
    /// The name of the piece. In a graph it is `edge` or `vertex`, and in a DLX file `option`.
    pub piece: String,
    /// Row, column and, in a solid, layer. They run on past a joined edge, which shows the route.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Vec<i32>>,
    /// In place of cells, the vertices of a graph or the items of a DLX file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
}

impl Tiling {
    pub(crate) fn new(puzzle: &Puzzle, placements: Vec<PlacementId>) -> Self {
        Self { puzzle: puzzle.clone(), placements }
    }

    /// The tiles that it lays.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        self.placements().filter_map(|placement| self.puzzle.tile(placement))
    }

    /// The same by their numbers for [`Puzzle::tile`], which is cheaper.
    pub fn placements(&self) -> impl Iterator<Item = usize> + '_ {
        let tiles = self.puzzle.placement_count();
        self.placements.iter().map(|&placement| placement as usize).filter(move |&at| at < tiles)
    }

    /// A drawing for a terminal, or with no screen a grid of labels.
    pub fn draw(&self, screen: Option<Screen>) -> String {
        figure::tiling_text(self.puzzle.inner(), &self.placements, screen)
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> Result<String, Error> {
        self.puzzle.svg(std::slice::from_ref(self), &Limits::default())
    }
}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.draw(None))
    }
}

impl fmt::Debug for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.tiles()).finish()
    }
}

impl Serialize for Tiling {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.tiles())
    }
}

impl Puzzle {
    /// The number of ways to lay one tile.
    pub fn placement_count(&self) -> usize {
        let options = self.inner().names().map_or(0, |names| names.options.len());
        self.inner().geometry().map_or(options, |geometry| geometry.labels.len())
    }

    /// The tile of each placement below [`Puzzle::placement_count`].
    pub fn tile(&self, placement: usize) -> Option<Tile> {
        if let Some(names) = self.inner().names() {
            let (cover, option) = (&names.cover, *names.options.get(placement)? as usize);
            let items = cover.options[option].iter().map(|entry| {
                let name = &cover.items[entry.item as usize].name;
                match entry.colour.checked_sub(1) {
                    Some(colour) => format!("{name}:{}", cover.colours[colour as usize]),
                    None => name.clone(),
                }
            });
            let piece = cover.kinds[cover.kind_of(option)].name.into();
            return Some(Tile { piece, cells: Vec::new(), items: items.collect() });
        }
        let geometry = self.inner().geometry()?;
        let label = *geometry.labels.get(placement)?;
        let axes = if geometry.region.surface() == Surface::Space { 3 } else { 2 };
        Some(Tile {
            piece: geometry.tiles.pieces[label.piece as usize].name.clone(),
            cells: geometry.positions(label).map(|cell| cell.axes()[..axes].to_vec()).collect(),
            items: Vec::new(),
        })
    }

    /// The text of an SVG file of these tilings of this puzzle, or of the bare board if there is none.
    pub fn svg(&self, tilings: &[Tiling], limits: &Limits) -> Result<String, Error> {
        if tilings.iter().any(|tiling| !std::ptr::eq(tiling.puzzle.inner(), self.inner())) {
            return Err(Error::input("a puzzle draws only its own tilings"));
        }
        let mut panels: Vec<_> = tilings.iter().map(|tiling| tiling.placements.clone()).collect();
        panels.resize(panels.len().max(1), Vec::new());
        Ok(figure::tilings_svg(self.inner(), &panels, &limits.control())?)
    }
}
