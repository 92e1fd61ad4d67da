//! Graphs and DLX files as problems.

mod automorphisms;
mod hints;
mod lowering;
mod pieces;

use tilecount_formats::cover::Cover;
use tilecount_search::problem::{BudgetId, CellId, Factors, PlacementId};

pub use hints::hinted;
pub use lowering::Lowering;

/// What the cells, budgets and placements of a problem stand for in a graph or a DLX file.
#[derive(Debug)]
pub struct Legend {
    /// The items and options.
    pub cover: Cover,
    /// For each placement, its option, ascending. Any later placement leaves one cell empty.
    pub options: Vec<u32>,
    /// For each cell, its item. Any later cell is private to an option that has no other.
    items: Vec<u32>,
    /// For each budget, its item, if it stands for one.
    budget_items: Vec<Option<u32>>,
    placement_count: usize,
}

impl Legend {
    /// The option of a placement, unless it only leaves a cell empty.
    pub fn option(&self, placement: PlacementId) -> Option<usize> {
        self.options.get(placement as usize).map(|&option| option as usize)
    }

    /// The option of a placement as a DLX file has it, such as the two ends of an edge.
    pub fn text(&self, placement: PlacementId) -> Option<String> {
        self.option(placement).map(|option| self.cover.option_text(option))
    }

    /// The kind of a placement: `edge`, `vertex` or `option`.
    pub fn kind(&self, placement: PlacementId) -> Option<&'static str> {
        self.option(placement).map(|option| self.cover.kinds[self.cover.kind_of(option)].name)
    }

    /// The name of the item that a cell stands for.
    pub fn cell_name(&self, cell: CellId) -> Option<&str> {
        self.items.get(cell as usize).map(|&item| &*self.cover.items[item as usize].name)
    }

    /// The name of the item that a budget stands for.
    pub fn budget_name(&self, budget: BudgetId) -> Option<&str> {
        let item = (*self.budget_items.get(budget as usize)?)?;
        Some(&self.cover.items[item as usize].name)
    }

    /// The number of placements, with those that leave a cell empty.
    pub fn placement_count(&self) -> usize {
        self.placement_count
    }

    /// The weights that the file gave, for each placement.
    pub fn factors(&self) -> Option<Factors> {
        let weights = self.cover.weights.as_ref()?;
        let factor = |placement| match self.option(placement) {
            Some(option) => weights.of(option).clone(),
            None => num_traits::One::one(),
        };
        Some((0..self.placement_count as PlacementId).map(factor).collect())
    }

    /// Follows the problem in dropping each placement for which `is_kept` is false.
    pub fn retain(&mut self, is_kept: &[bool]) {
        let mut is_next_kept = is_kept.iter().copied();
        self.options.retain(|_| is_next_kept.next().unwrap_or(true));
        self.placement_count -= is_kept.iter().filter(|&&is_kept| !is_kept).count();
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> u64 {
        let ids = self.options.len() + self.items.len() + 2 * self.budget_items.len();
        self.cover.bytes() + 4 * ids as u64
    }
}
