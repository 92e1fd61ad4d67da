//! A tiling problem as an exact cover: cells, placements and budgets.
//!
//! A tiling is a set of placements that covers each cell once and keeps every budget within its
//! range. Engines need nothing else, so a new board or rule is written once, here.

mod area;
mod geometry;
mod symmetry;
mod tally;
mod tatami;

use std::sync::Arc;

use tilecount_bitboard::Cell;

use crate::Lists;
pub use geometry::{Geometry, Label, Rules};
pub use symmetry::Symmetry;

/// A cell's index in [`Problem::cells`].
pub type CellId = u32;

/// A placement's index in [`Problem::covers`].
pub type PlacementId = u32;

/// The range in which the total use of something must end: a piece's copies, or the corners that
/// may meet at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    /// The least total.
    pub min: u32,
    /// The greatest total. If it is below `min` there is no tiling.
    pub max: u32,
}

/// What one placement takes from one budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Use {
    /// An index in [`Problem::budgets`].
    pub budget: u32,
    /// From 1 to the budget's `max`.
    pub amount: u32,
}

/// An exact cover problem with budgets.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// Where each cell lies, in reading order. Engines take positions only as hints, for scan
    /// orders and colourings: in a derived problem a cell stands for a whole orbit.
    pub cells: Vec<Cell>,
    /// For each cell, the distinct cells beside it, ascending. A placement need not be connected
    /// through them, since a tile may be drawn in several parts.
    pub neighbours: Lists<CellId>,
    /// For each placement, its cells: distinct, ascending and at least one. Two placements may
    /// cover the same cells, and then both count.
    pub covers: Lists<CellId>,
    /// For each placement, the budgets that it draws on: distinct and ascending.
    pub uses: Lists<Use>,
    /// The limits on pieces, and those of the tatami rule.
    pub budgets: Vec<Budget>,
    /// The budget that counts the copies of [`Rules::tally`].
    pub tally: Option<u32>,
    /// The board and tiles behind the problem. A derived problem has none.
    pub geometry: Option<Arc<Geometry>>,
}

impl Problem {
    /// For each cell, the placements that cover it, ascending.
    pub fn covering(&self) -> Lists<PlacementId> {
        let pairs = self.covers.iter().zip(0..).flat_map(|(cells, placement)| {
            cells.iter().map(move |&cell| (cell as usize, placement))
        });
        Lists::grouped(self.cells.len(), pairs)
    }

    /// Whether `placements` is a tiling.
    pub fn is_tiling(&self, placements: &[PlacementId]) -> bool {
        let mut covered = vec![0; self.cells.len()];
        let mut used = vec![0; self.budgets.len()];
        for &placement in placements {
            self.covers[placement as usize].iter().for_each(|&cell| covered[cell as usize] += 1);
            for taken in &self.uses[placement as usize] {
                used[taken.budget as usize] += taken.amount;
            }
        }
        covered.iter().all(|&times| times == 1)
            && used
                .iter()
                .zip(&self.budgets)
                .all(|(n, budget)| (budget.min..=budget.max).contains(n))
    }

    /// Appends a placement, unless it overlaps itself or overdraws a budget on its own.
    fn push(&mut self, cells: &mut [CellId], uses: &mut Vec<Use>) -> bool {
        cells.sort_unstable();
        uses.sort_unstable();
        uses.dedup_by(|next, kept| {
            let same = next.budget == kept.budget;
            kept.amount += if same { next.amount } else { 0 };
            same
        });
        let fits = cells.windows(2).all(|pair| pair[0] != pair[1])
            && uses.iter().all(|taken| taken.amount <= self.budgets[taken.budget as usize].max);
        if fits {
            self.covers.push(cells.iter().copied());
            self.uses.push(uses.iter().copied());
        }
        fits
    }
}
