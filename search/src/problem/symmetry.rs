//! A problem's symmetries, and the smaller problem of the tilings that one of them fixes.

use foldhash::{HashMap, HashMapExt};
use tilecount_bitboard::{Cell, Motion, Shape, Turn};

use super::{CellId, Geometry, Label, PlacementId, Problem};

/// A permutation that carries tilings to tilings. It may exchange pieces with equal limits, such
/// as two mirror images.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// The image of each cell.
    pub cells: Vec<CellId>,
    /// The image of each placement.
    pub placements: Vec<PlacementId>,
}

/// For each piece and pose, the piece and pose that a turn makes of it.
type PoseImages = Vec<Vec<(u32, u32)>>;

impl Problem {
    /// The motions of the board under which the tile set is closed: a group, the identity first.
    /// Two of them may be the same permutation, and then every permutation is repeated equally
    /// often. A derived problem has the identity alone.
    pub fn symmetries(&self) -> Box<dyn Iterator<Item = Symmetry> + '_> {
        let Some(geometry) = &self.geometry else {
            let all = |len: usize| (0..len as u32).collect();
            let (cells, placements) = (all(self.cells.len()), all(self.covers.len()));
            return Box::new(std::iter::once(Symmetry { cells, placements }));
        };
        let mut images = HashMap::new();
        let flipped = geometry.region.surface().is_twisted().then(|| {
            pose_images(geometry, Turn::FLIP_ROWS).expect("tiles on a twisted board can be flipped")
        });
        Box::new(geometry.region.symmetries().filter_map(move |motion| {
            let poses =
                images.entry(motion.turn).or_insert_with(|| pose_images(geometry, motion.turn));
            let poses = poses.as_ref()?;
            let cell = |&cell| geometry.cell_at(motion.apply(cell)).expect("the region is kept");
            let placement = |&label| {
                let image = moved(geometry, label, motion, poses, flipped.as_ref());
                geometry.labels.binary_search(&image).expect("the placements are kept") as u32
            };
            Some(Symmetry {
                cells: self.cells.iter().map(cell).collect(),
                placements: geometry.labels.iter().map(placement).collect(),
            })
        }))
    }

    /// The problem whose tilings match those that `symmetry` fixes. Its cells are orbits of cells,
    /// and its placements the orbits of placements that do not overlap themselves.
    pub fn fixed_by(&self, symmetry: &Symmetry) -> Self {
        let mut fixed =
            Self { budgets: self.budgets.clone(), tally: self.tally, ..Self::default() };
        let cell_orbits = orbits(&symmetry.cells);
        let mut orbit_of = vec![0; self.cells.len()];
        for (orbit, id) in cell_orbits.iter().zip(0..) {
            orbit.iter().for_each(|&cell| orbit_of[cell] = id);
            fixed.cells.push(self.cells[orbit[0]]);
        }
        let merged = |cells: &[CellId]| {
            let mut ids: Vec<CellId> = cells.iter().map(|&cell| orbit_of[cell as usize]).collect();
            ids.sort_unstable();
            ids.dedup();
            ids
        };
        for (orbit, id) in cell_orbits.iter().zip(0..) {
            fixed
                .neighbours
                .push(merged(&self.neighbours[orbit[0]]).into_iter().filter(|&n| n != id));
        }
        for orbit in orbits(&symmetry.placements) {
            let mut cells = merged(&self.covers[orbit[0]]);
            let area: usize = cells.iter().map(|&id| cell_orbits[id as usize].len()).sum();
            if area == orbit.len() * self.covers[orbit[0]].len() {
                let mut uses =
                    orbit.iter().flat_map(|&member| &self.uses[member]).copied().collect();
                fixed.push(&mut cells, &mut uses);
            }
        }
        fixed
    }
}

/// The cycles of a permutation, each from its least member.
fn orbits(images: &[u32]) -> Vec<Vec<usize>> {
    let mut seen = vec![false; images.len()];
    let cycle_from = |first| {
        let members = std::iter::successors(Some(first), |&at| Some(images[at] as usize));
        members.take_while(|&at| !std::mem::replace(&mut seen[at], true)).collect::<Vec<_>>()
    };
    (0..images.len()).map(cycle_from).filter(|cycle| !cycle.is_empty()).collect()
}

/// `None` if the turn leads out of the tile set, or to a piece with other limits.
fn pose_images(geometry: &Geometry, turn: Turn) -> Option<PoseImages> {
    let pieces = &geometry.tiles.pieces;
    let mut known: HashMap<&Shape, (u32, u32)> = HashMap::new();
    for (tile, piece) in pieces.iter().zip(0..) {
        known.extend(tile.poses.iter().zip(0..).map(|(shape, pose)| (shape, (piece, pose))));
    }
    let role = |piece: usize| (pieces[piece].copies, geometry.rules.tally.contains(&piece));
    let images_of = |piece: usize| {
        let poses = &pieces[piece].poses;
        if pieces[piece].copies.max == Some(0) {
            return Some(Vec::new());
        }
        let image = |shape: &Shape| known.get(&shape.turned(turn)).copied();
        let images: Vec<(u32, u32)> = poses.iter().map(image).collect::<Option<_>>()?;
        (role(images[0].0 as usize) == role(piece)).then_some(images)
    };
    (0..pieces.len()).map(images_of).collect()
}

/// The label of a placement's image, brought back across the joins.
fn moved(
    geometry: &Geometry,
    label: Label,
    motion: Motion,
    poses: &PoseImages,
    flipped: Option<&PoseImages>,
) -> Label {
    let region = &geometry.region;
    let image = geometry.positions(label).map(|cell| motion.apply(cell));
    let (mut corner, far) = Cell::bounds(image).expect("a tile has cells");
    let (mut piece, mut pose) = poses[label.piece as usize][label.pose as usize];
    let crossings = corner.column.div_euclid(region.size().columns as i32);
    if let Some(flipped) = flipped.filter(|_| crossings % 2 != 0) {
        (piece, pose) = flipped[piece as usize][pose as usize];
        corner.row = far.row;
    }
    Label { piece, pose, origin: region.wrap(corner) }
}
