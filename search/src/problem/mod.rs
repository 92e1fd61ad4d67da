//! An exact cover with limits: all that an engine sees.
//!
//! The items to cover are called *cells* and the options *placements*, though nothing here says
//! where they lie. A *tiling* is a set of placements that covers each cell once and keeps every
//! [`Budget`] within its range.
//!
//! ```
//! use tilecount_search::{Control, count, problem::Builder};
//!
//! // 0 1 2
//! // 3 4 5, by dominoes
//! let mut builder = Builder::new(6)?;
//! for pair in [[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5]] {
//!     builder.place(&pair, &[])?;
//! }
//! let counted = count::count(&builder.finish()?, &Default::default(), &Control::default())?;
//! assert_eq!(counted.total, 3u32.into());
//! # Ok::<(), tilecount_search::Error>(())
//! ```

mod budget;
mod builder;
mod derived;
mod embedding;
mod fingerprint;
mod hints;
mod scan;
mod symmetry;
mod weights;

use std::sync::Arc;

use crate::Lists;
pub use budget::{Budget, BudgetId, BudgetKind, Use};
pub use builder::Builder;
pub use embedding::Embedding;
pub use hints::{Colouring, Hints, NoHints};
pub use scan::{Order, Scan};
pub use symmetry::Symmetry;
pub use weights::{Factors, Statistic, Weights};

/// A cell's number, from 0.
pub type CellId = u32;

/// A placement's index in [`Problem::covers`].
pub type PlacementId = u32;

/// What stored files know a cell by. Engines never look inside.
pub type CellKey = [i32; 3];

/// An exact cover problem. Only a [`Builder`] makes one.
#[derive(Clone)]
pub struct Problem {
    keys: Vec<CellKey>,
    covers: Lists<CellId>,
    uses: Lists<Use>,
    budgets: Vec<Budget>,
    tally: Option<BudgetId>,
    weights: Weights,
    is_refuted: bool,
    neighbours: Lists<CellId>,
    hints: Arc<dyn Hints>,
}

impl Problem {
    /// The number of cells.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.keys.len()
    }

    /// For each placement, its cells: distinct, ascending and at least one. Two placements may
    /// cover the same cells, and then both count.
    #[inline]
    pub fn covers(&self) -> &Lists<CellId> {
        &self.covers
    }

    /// For each placement, the budgets that it draws on: distinct and ascending.
    #[inline]
    pub fn uses(&self) -> &Lists<Use> {
        &self.uses
    }

    /// The limits that a tiling must keep.
    #[inline]
    pub fn budgets(&self) -> &[Budget] {
        &self.budgets
    }

    /// The budget by whose final total the tilings are told apart.
    pub fn tally(&self) -> Option<BudgetId> {
        self.tally
    }

    /// What each tiling is worth. The plain counts of the engines ignore it.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// Whether its maker has proved that there is no tiling.
    pub fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    /// For each cell, the distinct cells beside it, ascending. It is a hint: a placement need not
    /// be connected through them.
    #[inline]
    pub fn neighbours(&self) -> &Lists<CellId> {
        &self.neighbours
    }

    /// What may speed an engine up.
    pub fn hints(&self) -> &dyn Hints {
        &*self.hints
    }

    /// For each cell, the placements that cover it, ascending.
    pub fn covering(&self) -> Lists<PlacementId> {
        let pairs = self.covers.iter().zip(0..).flat_map(|(cells, placement)| {
            cells.iter().map(move |&cell| (cell as usize, placement))
        });
        Lists::grouped(self.cell_count(), pairs)
    }

    /// Whether `placements` is a tiling.
    pub fn is_tiling(&self, placements: &[PlacementId]) -> bool {
        let mut covered = vec![0; self.cell_count()];
        let mut totals = vec![Some(0); self.budgets.len()];
        for &placement in placements {
            self.covers[placement as usize].iter().for_each(|&cell| covered[cell as usize] += 1);
            for &Use { budget, amount } in &self.uses[placement as usize] {
                let total = &mut totals[budget as usize];
                *total = total.and_then(|total| self.budgets[budget as usize].after(total, amount));
            }
        }
        let is_met = |(&total, budget): (&Option<u32>, &Budget)| total >= Some(budget.min);
        covered.iter().all(|&times| times == 1) && totals.iter().zip(&self.budgets).all(is_met)
    }

    /// The memory that it holds, hints aside.
    pub fn bytes(&self) -> u64 {
        let lists = self.neighbours.bytes() + self.covers.bytes() + self.uses.bytes();
        let rest = size_of_val(&self.keys[..]) + size_of_val(&self.budgets[..]);
        (lists + rest + self.weights.bytes()) as u64
    }
}

impl std::fmt::Debug for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { covers, uses, budgets, tally, weights, .. } = self;
        let cells = self.cell_count();
        write!(f, "{cells} cells, {covers:?}, {uses:?}, {budgets:?}, {tally:?}, {weights:?}")
    }
}
