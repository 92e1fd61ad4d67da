//! What the commands that show tilings share.

use serde::Serialize;
use tilecount_bitboard::Surface;
use tilecount_puzzle::Geometry;
use tilecount_puzzle::Puzzle;

pub const NO_TILING: &str = "there is no tiling; `tilecount explain` says why";

pub fn geometry(problem: &Puzzle) -> &Geometry {
    problem.geometry().expect("it was made from a region")
}

/// A placement as JSON has it.
#[derive(Serialize)]
pub struct Tile<'a> {
    pub piece: &'a str,
    /// Row, column and, in a solid, layer. They run on past a joined edge, which shows the route.
    pub cells: Vec<Vec<i32>>,
}

impl<'a> Tile<'a> {
    pub fn new(geometry: &'a Geometry, placement: usize) -> Self {
        let label = geometry.labels[placement];
        let axes = if geometry.region.surface() == Surface::Space { 3 } else { 2 };
        Self {
            piece: &geometry.tiles.pieces[label.piece as usize].name,
            cells: geometry.positions(label).map(|cell| cell.axes()[..axes].to_vec()).collect(),
        }
    }
}
