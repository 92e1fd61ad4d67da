//! The motions of a board, as permutations of its cells and placements.

use foldhash::{HashMap, HashMapExt};
use tilecount_bitboard::{Cell, Shape, Turn};
use tilecount_search::problem::Symmetry;

use crate::{Geometry, Label};

/// For each piece and pose, the piece and pose that a turn makes of it.
type PoseImages = Vec<Vec<(u32, u32)>>;

/// The motions of the board under which the tile set is closed: a group, the identity first.
pub(crate) fn candidates(geometry: &Geometry) -> impl Iterator<Item = Symmetry> {
    let mut images = HashMap::new();
    let flipped = geometry.region.surface().is_twisted().then(|| {
        pose_images(geometry, Turn::FLIP_ROWS).expect("tiles on a twisted board can be flipped")
    });
    geometry.region.symmetries().filter_map(move |motion| {
        let poses = images.entry(motion.turn).or_insert_with(|| pose_images(geometry, motion.turn));
        let poses = poses.as_ref()?;
        // All placements of a pose are translates, so one shows where the box of each image lies.
        let mut known = None;
        let placement = |&label: &Label| {
            let first = motion.apply(label.origin + geometry.shape(label).cells()[0]);
            known.take_if(|(pose, _)| *pose != (label.piece, label.pose));
            let (_, (corner, far)) = *known.get_or_insert_with(|| {
                let image = geometry.positions(label).map(|cell| motion.apply(cell) - first);
                ((label.piece, label.pose), Cell::bounds(image).expect("a tile has cells"))
            });
            let image =
                moved(geometry, label, (first + corner, first + far), poses, flipped.as_ref());
            geometry.labels.binary_search(&image).ok().map(|image| image as u32)
        };
        let cell = |&cell| geometry.cell_at(motion.apply(cell));
        let cells: Vec<_> = geometry.cells.iter().map(cell).collect::<Option<_>>()?;
        let slack = |&cell: &u32| {
            let image = geometry.optional.binary_search(&cells[cell as usize]).ok()?;
            Some((geometry.labels.len() + image) as u32)
        };
        let placements =
            geometry.labels.iter().map(placement).chain(geometry.optional.iter().map(slack));
        Some(Symmetry { placements: placements.collect::<Option<_>>()?, cells })
    })
}

/// `None` if the turn leads out of the tile set, or to a piece with other limits.
fn pose_images(geometry: &Geometry, turn: Turn) -> Option<PoseImages> {
    let pieces = &geometry.tiles.pieces;
    let mut known: HashMap<&Shape, (u32, u32)> = HashMap::new();
    for (tile, piece) in pieces.iter().zip(0..) {
        known.extend(tile.poses.iter().zip(0..).map(|(shape, pose)| (shape, (piece, pose))));
    }
    let role = |(piece, pose): (u32, u32)| {
        let kind = geometry.first_poses[piece as usize] + pose as usize;
        (pieces[piece as usize].copies, geometry.tallied.get(kind))
    };
    let images_of = |piece: usize| {
        let poses = &pieces[piece].poses;
        if pieces[piece].copies.max == Some(0) {
            return Some(Vec::new());
        }
        let image = |shape: &Shape| known.get(&shape.turned(turn)).copied();
        let images: Vec<(u32, u32)> = poses.iter().map(image).collect::<Option<_>>()?;
        images
            .iter()
            .zip(0..)
            .all(|(&image, pose)| role(image) == role((piece as u32, pose)))
            .then_some(images)
    };
    (0..pieces.len()).map(images_of).collect()
}

/// The label of a placement's image in the given box, brought back across the joins.
fn moved(
    geometry: &Geometry,
    label: Label,
    (mut corner, far): (Cell, Cell),
    poses: &PoseImages,
    flipped: Option<&PoseImages>,
) -> Label {
    let region = &geometry.region;
    let (mut piece, mut pose) = poses[label.piece as usize][label.pose as usize];
    let crossings = corner.column.div_euclid(region.size().columns as i32);
    if let Some(flipped) = flipped.filter(|_| crossings % 2 != 0) {
        (piece, pose) = flipped[piece as usize][pose as usize];
        corner.row = far.row;
    }
    Label { piece, pose, origin: region.wrap(corner) }
}
