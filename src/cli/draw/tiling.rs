//! How the tiles of a tiling are coloured and named.

use std::collections::HashSet;

use tilecount_bitboard::{Piece, Surface};
use tilecount_puzzle::{Geometry, Label};
use tilecount_search::problem::PlacementId;

use super::{Paint, Picture};

impl<'a> Picture<'a> {
    /// The board with these placements on it. They need not cover it all.
    pub fn of_tiling(geometry: &'a Geometry, placements: &[PlacementId]) -> Self {
        let mut labels: Vec<Label> =
            placements.iter().map(|&placement| geometry.labels[placement as usize]).collect();
        labels.sort_by_cached_key(|&label| {
            geometry.positions(label).map(|position| geometry.region.wrap(position)).min()
        });
        let initials = initials(&geometry.tiles.pieces);
        let mut picture = Self::new(&geometry.region);
        for (tile, &label) in labels.iter().enumerate() {
            picture.tile(geometry.positions(label), Paint::Kind(kind(geometry, label, tile)));
            picture.tiles[tile] = initials.as_ref().map(|all| all[label.piece as usize].into());
        }
        picture
    }
}

/// The pieces' first letters, if those alone tell the tiles of any tiling apart.
fn initials(pieces: &[Piece]) -> Option<Vec<char>> {
    let mut seen = HashSet::new();
    let initial = |piece: &Piece| {
        let first = piece.name.chars().next().filter(char::is_ascii_uppercase)?;
        (piece.copies.max.is_some_and(|max| max <= 1) && seen.insert(first)).then_some(first)
    };
    pieces.iter().map(initial).collect()
}

fn kind(geometry: &Geometry, label: Label, tile: usize) -> usize {
    match &geometry.tiles.pieces[..] {
        // Colour has to lead the eye from one layer to the next.
        [_] if geometry.region.surface() == Surface::Space => tile,
        // Dominoes of one direction and one colour of first cell make up each frozen region.
        [piece] if piece.area() == 2 => {
            2 * label.pose as usize + (label.origin.row + label.origin.column) as usize % 2
        }
        [_] => label.pose as usize,
        _ => label.piece as usize,
    }
}
