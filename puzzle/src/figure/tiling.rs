//! How the tiles of a tiling are coloured and named.

use std::collections::HashSet;

use tilecount_bitboard::{Grid, Piece, Shape, Surface};
use tilecount_formats::draw::{Paint, Picture};
use tilecount_search::problem::PlacementId;

use crate::{Geometry, Label};

/// The board with these placements on it. They need not cover it all.
pub fn tiling<'a>(geometry: &'a Geometry, placements: &[PlacementId]) -> Picture<'a> {
    // A placement without a label leaves its cell empty.
    let labels = placements.iter().filter_map(|&placement| geometry.labels.get(placement as usize));
    let mut labels: Vec<Label> = labels.copied().collect();
    labels.sort_by_cached_key(|&label| {
        geometry.positions(label).map(|position| geometry.region.wrap(position)).min()
    });
    let initials = initials(&geometry.tiles.pieces);
    let mut picture = Picture::new(&geometry.region);
    for (tile, &label) in labels.iter().enumerate() {
        let name = initials.as_ref().map(|all| all[label.piece as usize].into());
        picture.tile(geometry.positions(label), paint(geometry, label, tile), name);
    }
    picture
}

/// The pieces' first letters, if those alone tell the tiles of any tiling apart.
fn initials(pieces: &[Piece]) -> Option<Vec<char>> {
    let mut seen = HashSet::new();
    let initial = |piece: &Piece| {
        let first = piece.name.chars().next()?;
        let is_letter = piece.name.len() == 1 && first.is_ascii_alphanumeric();
        let is_single = piece.copies.max.is_some_and(|max| max <= 1);
        ((is_letter || first.is_ascii_uppercase()) && is_single && seen.insert(first))
            .then_some(first)
    };
    pieces.iter().map(initial).collect()
}

fn paint(geometry: &Geometry, label: Label, tile: usize) -> Paint {
    let (region, pose) = (&geometry.region, geometry.shape(label));
    Paint::Kind(match (&geometry.tiles.pieces[..], region.grid(), pose.area()) {
        // Colour has to lead the eye from one layer to the next.
        ([_], ..) if region.surface() == Surface::Space => tile,
        ([_], Grid::Triangular, 2) => return Paint::Face(face(pose)),
        // Dominoes of one direction and one colour of first cell make up each frozen region.
        ([_], Grid::Square, 2) => {
            2 * label.pose as usize + (label.origin.row + label.origin.column) as usize % 2
        }
        ([_], ..) => label.pose as usize,
        // Stones and bones are known by their directions.
        ([first, _], Grid::Hexagonal, _) if first.poses.len() <= 6 => {
            label.piece as usize * first.poses.len() + label.pose as usize
        }
        _ => label.piece as usize,
    })
}

/// A lozenge's direction, as the face of a cube that it seems to be.
fn face(lozenge: &Shape) -> usize {
    let is_upright = lozenge.far_corner().row > 0;
    if is_upright { 1 } else { 2 * usize::from(lozenge.lattice().points_down(lozenge.cells()[0])) }
}
