//! The budgets that arguments about weights take into account.
//!
//! Those arguments ask what the lightest tile of a kind weighs, and how many of that kind there
//! are. So they need budgets that count tiles, and no tile under two of them. The other budgets are
//! left out. That only lets more tilings in, so a refutation of what is left refutes the puzzle.

use tilecount_search::problem::{Budget, BudgetKind, Use};

use crate::Puzzle;

/// Limits on the numbers of tiles of separate kinds.
pub(super) struct Limits {
    /// The range of each kind's number.
    pub(super) ranges: Vec<Budget>,
    /// For each kind, its budget in the problem and what each of its tiles draws on it.
    pub(super) sources: Vec<Use>,
    /// For each budget in the problem, its kind.
    kinds: Vec<Option<u32>>,
}

impl Limits {
    /// Of two budgets that share a placement the earlier is kept, so pieces go before totals.
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let budgets = puzzle.budgets();
        // The tatami rule's many small budgets would prove little, and tell all placements apart.
        let corners = puzzle.geometry().map_or(0..0, |geometry| geometry.corners.clone());
        let is_limit = |(id, budget): (u32, &Budget)| {
            budget.kind == BudgetKind::Sum && !corners.contains(&id) && puzzle.tally() != Some(id)
        };
        let mut is_kept: Vec<bool> = (0..).zip(budgets).map(is_limit).collect();
        let mut amounts = vec![None; budgets.len()];
        for &Use { budget, amount } in puzzle.uses().items() {
            is_kept[budget as usize] &= *amounts[budget as usize].get_or_insert(amount) == amount;
        }
        for uses in puzzle.uses().iter() {
            let mut budgets = uses.iter().map(|taken| taken.budget as usize);
            if budgets.any(|budget| is_kept[budget]) {
                budgets.for_each(|later| is_kept[later] = false);
            }
        }
        let mut limits = Self { ranges: Vec::new(), sources: Vec::new(), kinds: Vec::new() };
        for (budget, (range, amount)) in (0..).zip(budgets.iter().zip(amounts)) {
            // A demand that no placement can meet is a refutation by itself.
            let is_kept = is_kept[budget as usize] || amount.is_none() && range.min > 0;
            limits.kinds.push(is_kept.then_some(limits.ranges.len() as u32));
            if is_kept {
                let amount = amount.unwrap_or(1);
                limits.ranges.push(Budget::sum(range.min.div_ceil(amount), range.max / amount));
                limits.sources.push(Use { budget, amount });
            }
        }
        limits
    }

    /// The kind of a placement that has these uses.
    pub(super) fn kind(&self, uses: &[Use]) -> Option<u32> {
        uses.iter().find_map(|taken| self.kinds[taken.budget as usize])
    }
}
