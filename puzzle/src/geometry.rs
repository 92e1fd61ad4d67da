//! What the cells and placements of a problem stand for on a board.

use std::ops::Range;

use tilecount_bitboard::{Cell, Region, Shape, TileSet};
use tilecount_search::problem::{BudgetId, CellId};

use crate::Rules;

/// Which tile a placement is, and where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    /// An index in the tile set's pieces.
    pub piece: u32,
    /// An index in that piece's poses.
    pub pose: u32,
    /// What is added to the pose's cells. The tile may run on across a join.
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
    /// Where each cell lies, in reading order.
    pub cells: Vec<Cell>,
    /// One for each placement of a tile, ascending. Any later placement leaves one cell empty.
    pub labels: Vec<Label>,
    /// The cells that may stay empty, ascending, which is the order of those later placements.
    pub optional: Vec<CellId>,
    /// For each piece, the budget that limits its copies, if it needs one.
    pub piece_budgets: Vec<Option<BudgetId>>,
    /// The budgets of the tatami rule.
    pub(crate) corners: Range<BudgetId>,
    /// For each piece, the number of poses before it, and then the number of all.
    pub(crate) first_poses: Vec<usize>,
    /// For each pose in that order, what it adds to the tally. It is empty if there is no tally.
    pub(crate) tallied: Vec<u32>,
    ids: Vec<Option<CellId>>,
}

impl Geometry {
    /// With no placements yet.
    pub(crate) fn new(region: Region, tiles: TileSet, rules: Rules) -> Self {
        let cells: Vec<Cell> = region.cells().collect();
        let mut ids = vec![None; region.size().volume()];
        for (&cell, id) in cells.iter().zip(0..) {
            ids[region.size().index(cell).expect("a region's cells are in its box")] = Some(id);
        }
        let mut first_poses = vec![0];
        tiles.pieces.iter().for_each(|piece| {
            first_poses.push(first_poses[first_poses.len() - 1] + piece.poses.len())
        });
        Self {
            region,
            tiles,
            rules,
            cells,
            labels: Vec::new(),
            piece_budgets: Vec::new(),
            optional: Vec::new(),
            first_poses,
            tallied: Vec::new(),
            corners: 0..0,
            ids,
        }
    }

    /// The cell at a position of the unrolled surface.
    pub fn cell_at(&self, position: Cell) -> Option<CellId> {
        self.ids[self.region.size().index(self.region.wrap(position))?]
    }

    /// The pose of a placement.
    pub fn shape(&self, label: Label) -> &Shape {
        &self.tiles.pieces[label.piece as usize].poses[label.pose as usize]
    }

    /// The positions that a placement covers on the unrolled surface.
    pub fn positions(&self, label: Label) -> impl Iterator<Item = Cell> + Clone + '_ {
        self.shape(label).cells().iter().map(move |&cell| label.origin + cell)
    }

    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(&self.labels[..]) + size_of_val(&self.cells[..]) + size_of_val(&self.ids[..]))
            as u64
    }
}
