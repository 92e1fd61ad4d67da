//! What a board's geometry tells the engines.

use std::ops::Range;
use std::sync::Arc;

use tilecount_bitboard::Cell;
use tilecount_search::order::{Order, Scan};
use tilecount_search::problem::{BudgetId, CellId, Colouring, Embedding, Hints, Symmetry};
use tilecount_search::{Control, Problem, Result};

use crate::{Geometry, colouring, embedding, orders, symmetry};

/// The hints of a board, or of a problem that was derived from one.
pub(crate) struct Positions {
    pub geometry: Arc<Geometry>,
    /// In a derived problem, where each cell lies. The geometry's labels then mean nothing.
    pub derived: Option<Vec<Cell>>,
    /// Where cells were merged, the cell that each of the board's has become.
    pub orbits: Option<Vec<CellId>>,
}

impl Positions {
    /// The hints of the board's own problem.
    pub fn new(geometry: Arc<Geometry>) -> Self {
        Self { geometry, derived: None, orbits: None }
    }

    /// Where each cell lies. One that stands for an orbit lies at its first member.
    pub fn cells(&self) -> &[Cell] {
        self.derived.as_ref().unwrap_or(&self.geometry.cells)
    }

    /// The geometry, if the problem is the board's own.
    pub fn own(&self) -> Option<&Geometry> {
        self.derived.is_none().then_some(&self.geometry)
    }

    fn at(&self, cells: Vec<Cell>, orbits: Option<Vec<CellId>>) -> Arc<dyn Hints> {
        Arc::new(Self { geometry: self.geometry.clone(), derived: Some(cells), orbits })
    }
}

impl Hints for Positions {
    fn scans(&self, _: &Problem) -> Vec<Scan> {
        orders::scans(self)
    }

    fn order(&self, problem: &Problem, scan: Scan, control: &Control) -> Result<Option<Order>> {
        orders::order(self, problem, scan, control)
    }

    fn colourings(&self, largest: usize) -> Box<dyn Iterator<Item = Colouring> + '_> {
        Box::new(colouring::usual(self, largest))
    }

    fn embedding(&self, problem: &Problem, control: &Control) -> Result<Embedding> {
        embedding::of(self, problem, control)
    }

    fn symmetries(&self) -> Option<Box<dyn Iterator<Item = Symmetry> + '_>> {
        Some(Box::new(symmetry::candidates(self.own()?)))
    }

    fn symmetric_budgets(&self) -> Range<BudgetId> {
        self.geometry.corners.clone()
    }

    fn is_solid(&self) -> bool {
        self.cells().last().is_some_and(|cell| cell.layer > 0)
    }

    fn piece_limits(&self) -> Option<Vec<u32>> {
        Some(self.own()?.tiles.pieces.iter().filter_map(|piece| piece.copies.max).collect())
    }

    /// Rows and columns change places.
    fn mirrored(&self) -> Option<(Vec<CellId>, Arc<dyn Hints>)> {
        let image = |cell: &Cell| Cell { row: cell.column, column: cell.row, ..*cell };
        let mut cells: Vec<(Cell, usize)> = self.cells().iter().map(image).zip(0..).collect();
        cells.sort_unstable();
        let mut numbers = vec![0; cells.len()];
        cells.iter().zip(0..).for_each(|(&(_, old), new)| numbers[old] = new);
        Some((numbers, self.at(cells.into_iter().map(|(cell, _)| cell).collect(), None)))
    }

    fn merged(&self, _: &Problem, merged: &[CellId]) -> Arc<dyn Hints> {
        let mut firsts = Vec::new();
        for (&cell, &new) in self.cells().iter().zip(merged) {
            if new as usize == firsts.len() {
                firsts.push(cell);
            }
        }
        let orbits = match &self.orbits {
            Some(orbits) => Some(orbits.iter().map(|&old| merged[old as usize]).collect()),
            None => self.own().map(|_| merged.to_vec()),
        };
        self.at(firsts, orbits)
    }
}
