//! One tiling, and the tiles in it.

use serde::Serialize;
use tilecount_bitboard::Surface;
use tilecount_search::problem::PlacementId;

use super::Puzzle;

/// One way to tile a puzzle.
#[derive(Clone, Debug)]
pub struct Tiling {
    puzzle: Puzzle,
    placements: Vec<PlacementId>,
}

/// A piece in its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tile {
    /// The name of the piece.
    pub piece: String,
    /// Row, column and, in a solid, layer. They run on past a joined edge, which shows the route.
    pub cells: Vec<Vec<i32>>,
}

impl Tiling {
    pub(crate) fn new(puzzle: &Puzzle, placements: Vec<PlacementId>) -> Self {
        Self { puzzle: puzzle.clone(), placements }
    }

    /// The tiles that it lays.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        self.placements.iter().filter_map(|&placement| self.puzzle.tile(placement as usize))
    }
}

impl Puzzle {
    /// `None` for a placement that only leaves a cell empty.
    pub(crate) fn tile(&self, placement: usize) -> Option<Tile> {
        let geometry = self.inner().geometry()?;
        let label = *geometry.labels.get(placement)?;
        let axes = if geometry.region.surface() == Surface::Space { 3 } else { 2 };
        Some(Tile {
            piece: geometry.tiles.pieces[label.piece as usize].name.clone(),
            cells: geometry.positions(label).map(|cell| cell.axes()[..axes].to_vec()).collect(),
        })
    }
}
