//! Pruning rules that come from outside the engine.

use std::fmt;

use tilecount_bitboard::bits::Bits;

use super::layout::Layout;
use super::state::Node;
use crate::Result;
use crate::problem::{BudgetId, CellId};

/// A pruning rule. It is sound if it cuts only states that have no tiling.
pub trait Prune: Send + Sync {
    /// Whether to skip the search below `state`. An error stops the whole search.
    fn cuts(&self, state: &View) -> Result<bool>;
}

impl fmt::Debug for dyn Prune {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Prune")
    }
}

/// A state of the search, whatever its width.
#[derive(Clone, Copy)]
pub struct View<'a> {
    layout: &'a Layout<'a>,
    at: usize,
    cells: &'a [u64],
    used: &'a [u64],
    depth: usize,
}

impl<'a> View<'a> {
    pub(super) fn new<C: Bits, U: Bits>(
        layout: &'a Layout<'a>,
        Node { state, depth, .. }: &'a Node<C, U>,
    ) -> Self {
        let (cells, used) = (state.cells.words(), state.used.words());
        Self { layout, at: state.at as usize, cells, used, depth: *depth as usize }
    }

    /// The number of placements made.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Whether no placement so far covers `cell`.
    pub fn is_uncovered(&self, cell: CellId) -> bool {
        let bit = (self.layout.positions[cell as usize] as usize).checked_sub(self.at);
        bit.is_some_and(|bit| {
            self.cells.get(bit / 64).is_none_or(|word| word >> (bit % 64) & 1 == 0)
        })
    }

    /// The uncovered cells, in the order of the scan.
    pub fn uncovered(self) -> impl Iterator<Item = CellId> + 'a {
        self.layout.cells[self.at..].iter().copied().filter(move |&cell| self.is_uncovered(cell))
    }

    /// The least and the most that is still to be drawn on a sum. Both are 0 once the scan has
    /// passed every placement that draws on it.
    pub fn left(&self, budget: BudgetId) -> (u32, u32) {
        let field = self.layout.fields[budget as usize];
        field.left(self.layout.budget(budget), self.at as u32, self.used)
    }
}
