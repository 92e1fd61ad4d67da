//! Lays tiles on a region in every way. Geometry ends here.

use std::collections::HashSet;
use std::sync::Arc;

use tilecount_bitboard::limits::MAX_PLACEMENT_CELLS;
use tilecount_bitboard::{Cell, Copies, Region, Shape, Size, Surface, TileSet, Turn};

use super::tatami::Corners;
use super::{Budget, CellId, Problem, Use};
use crate::{Error, Result};

/// What a problem asks beyond covering each cell once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// No four tiles meet at a point.
    pub tatami: bool,
    /// Pieces whose copies are counted together, so that tilings can be told apart by that number.
    pub tally: Vec<usize>,
}

/// Which tile a placement is, and where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    /// An index in the tile set's pieces.
    pub piece: u32,
    /// An index in that piece's poses.
    pub pose: u32,
    /// Where the corner of the pose's bounding box lies. The tile may run on across a join.
    pub origin: Cell,
}

/// The board and tiles behind a problem.
#[derive(Debug)]
pub struct Geometry {
    /// The board.
    pub region: Region,
    /// The tiles.
    pub tiles: TileSet,
    /// The further rules.
    pub rules: Rules,
    /// One for each placement, ascending.
    pub labels: Vec<Label>,
    ids: Vec<Option<CellId>>,
}

impl Geometry {
    /// The cell at a position of the unrolled surface.
    pub fn cell_at(&self, position: Cell) -> Option<CellId> {
        self.ids[self.region.size().index(self.region.wrap(position))?]
    }

    /// The positions that a placement covers on the unrolled surface.
    pub fn positions(&self, label: Label) -> impl Iterator<Item = Cell> + Clone + '_ {
        let pose = &self.tiles.pieces[label.piece as usize].poses[label.pose as usize];
        pose.cells().iter().map(move |&cell| label.origin + cell)
    }

    fn crosses_wall(&self, pose: &Shape, origin: Cell) -> bool {
        let at = |cell: Cell| self.region.wrap(origin + cell);
        pose.cells().iter().any(|&cell| {
            let mut inside = cell.around().into_iter().filter(|next| pose.cells().contains(next));
            inside.any(|next| self.region.has_wall(at(cell), at(next)))
        })
    }
}

impl Problem {
    /// The tilings of `region` by `tiles`.
    pub fn new(region: &Region, tiles: &TileSet) -> Result<Self> {
        Self::with_rules(region, tiles, Rules::default())
    }

    /// The tilings of `region` by `tiles` that keep `rules`.
    pub fn with_rules(region: &Region, tiles: &TileSet, rules: Rules) -> Result<Self> {
        check_fit(region, tiles, &rules)?;
        let mut problem = Self { cells: region.cells().collect(), ..Self::default() };
        let mut ids = vec![None; region.size().volume()];
        for (&cell, id) in problem.cells.iter().zip(0..) {
            ids[region.size().index(cell).expect("a region's cells are in its box")] = Some(id);
        }
        let (region, tiles) = (region.clone(), tiles.clone());
        let mut geometry = Geometry { region, tiles, rules, labels: Vec::new(), ids };
        let mut beside = Vec::new();
        for &cell in &problem.cells {
            beside.extend(geometry.region.neighbours(cell).filter_map(|n| geometry.cell_at(n)));
            beside.sort_unstable();
            beside.dedup();
            problem.neighbours.push(beside.drain(..));
        }
        geometry.labels = problem.place_tiles(&geometry);
        problem.geometry = Some(Arc::new(geometry));
        Ok(problem)
    }

    fn place_tiles(&mut self, geometry: &Geometry) -> Vec<Label> {
        let piece_uses = self.add_piece_budgets(geometry);
        let corners = geometry.rules.tatami.then(|| Corners::new(geometry, &mut self.budgets));
        let has_walls = geometry.region.walls().next().is_some();
        let (mut labels, mut cells, mut uses) = (Vec::new(), Vec::new(), Vec::new());
        for (tile, piece) in geometry.tiles.pieces.iter().zip(0..) {
            for (shape, pose) in tile.poses.iter().zip(0..) {
                let origins = origins(&geometry.region, shape);
                for origin in (0..origins.volume()).map(|index| origins.cell(index)) {
                    let label = Label { piece, pose, origin };
                    cells.clear();
                    cells.extend(geometry.positions(label).map_while(|at| geometry.cell_at(at)));
                    if cells.len() < shape.area()
                        || has_walls && geometry.crosses_wall(shape, origin)
                    {
                        continue;
                    }
                    uses.clone_from(&piece_uses[piece as usize]);
                    uses.extend(corners.iter().flat_map(|all| all.taken_by(shape, origin)));
                    if self.push(&mut cells, &mut uses) {
                        labels.push(label);
                    }
                }
            }
        }
        labels
    }

    /// Returns what one copy of each piece uses.
    fn add_piece_budgets(&mut self, geometry: &Geometry) -> Vec<Vec<Use>> {
        let (pieces, tallied) = (&geometry.tiles.pieces, &geometry.rules.tally);
        let room = |piece: usize| (self.cells.len() / pieces[piece].area()) as u32;
        let mut uses = vec![Vec::new(); pieces.len()];
        let mut add = |budget, members: &[usize]| {
            let id = self.budgets.len() as u32;
            self.budgets.push(budget);
            members.iter().for_each(|&piece| uses[piece].push(Use { budget: id, amount: 1 }));
            id
        };
        for (piece, tile) in pieces.iter().enumerate() {
            let Copies { min, max } = tile.copies;
            let max = max.unwrap_or(u32::MAX).min(room(piece));
            // A limit that the area enforces anyway would only multiply the states.
            if min > 0 || max < room(piece) {
                add(Budget { min, max }, &[piece]);
            }
        }
        let most = tallied.iter().map(|&piece| room(piece)).max();
        let allowed = tallied.iter().map(|&piece| pieces[piece].copies.max.unwrap_or(u32::MAX));
        let allowed = allowed.fold(0, u32::saturating_add);
        self.tally = most.map(|most| add(Budget { min: 0, max: most.min(allowed) }, tallied));
        uses
    }
}

/// The box of origins at which `shape` stays within the unjoined sides.
fn origins(region: &Region, shape: &Shape) -> Size {
    let (size, surface, far) = (region.size(), region.surface(), shape.far_corner());
    let side =
        |len: usize, far: i32, joined| if joined { len } else { len.saturating_sub(far as usize) };
    Size {
        rows: side(size.rows, far.row, surface.joins_rows()),
        columns: side(size.columns, far.column, surface.joins_columns()),
        layers: side(size.layers, far.layer, false),
    }
}

fn check_fit(region: &Region, tiles: &TileSet, rules: &Rules) -> Result<()> {
    if rules.tatami && region.surface() != Surface::Plane {
        return Err(Error::input("the tatami rule needs a flat board with no joined edges"));
    }
    let (area, mut total) = (region.area(), 0usize);
    for piece in &tiles.pieces {
        for pose in &piece.poses {
            let places = origins(region, pose).volume().min(area);
            total = total.saturating_add(places.saturating_mul(pose.area()));
        }
        if region.surface().is_twisted() {
            let poses: HashSet<&Shape> = piece.poses.iter().collect();
            if !poses.iter().all(|pose| poses.contains(&pose.turned(Turn::FLIP_ROWS))) {
                return Err(Error::input(format!(
                    "a twisted join turns {} into its mirror image, which the orientation rule \
                     forbids; use --orient free",
                    piece.name
                )));
            }
        }
    }
    if total > MAX_PLACEMENT_CELLS {
        return Err(Error::input(format!(
            "the placements of these tiles cover about {total} cells in all, past the limit of \
             {MAX_PLACEMENT_CELLS}"
        )));
    }
    Ok(())
}
