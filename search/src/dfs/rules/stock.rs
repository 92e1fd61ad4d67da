//! The budgets that act as stocks of pieces, for the rules that ask which tiles are left.

use crate::dfs::bits::Bits;
use crate::dfs::layout::{Field, Layout};
use crate::dfs::state::State;
use crate::problem::{Budget, PlacementId};

/// The rules look at every stock in every state.
const MOST_STOCKS: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Stock {
    pub budget: Budget,
    field: Field,
}

impl Stock {
    /// The least and the most that is still to be drawn.
    #[inline(always)]
    pub fn left<C: Bits, U: Bits>(&self, state: &State<C, U>) -> (u32, u32) {
        let Budget { min, max, .. } = self.budget;
        state.total(self.field).map_or((0, 0), |total| (min.saturating_sub(total), max - total))
    }
}

/// Budgets of which no placement draws on two, so that their demands add up.
pub(in crate::dfs) struct Stocks {
    pub(super) all: Vec<Stock>,
    /// For each placement, its stock and the amount that it draws. Empty if there are no stocks.
    draws: Vec<Option<(u32, u32)>>,
}

impl Stocks {
    pub fn new(layout: &Layout) -> Self {
        let problem = layout.problem;
        let mut stocks = Self { all: Vec::new(), draws: Vec::new() };
        let users = layout.placements().iter().flat_map(|&id| {
            let uses = problem.uses()[id as usize].iter();
            uses.map(move |taken| (taken.budget as usize, (id, taken.amount)))
        });
        let users = crate::Lists::grouped(problem.budgets().len(), users);
        for ((&budget, &field), users) in
            problem.budgets().iter().zip(&layout.fields).zip(users.iter())
        {
            // A limit on a few nearby placements, like a tatami corner, says nothing about the
            // rest.
            let area: usize =
                users.iter().map(|&(id, _)| problem.covers()[id as usize].len()).sum();
            let matters = !users.is_empty() && (budget.min > 0 || area >= layout.len());
            if matters
                && stocks.all.len() < MOST_STOCKS
                && users.iter().all(|&(id, _)| stocks.draw(id).is_none())
            {
                stocks.draws.resize(problem.covers().len(), None);
                let stock = stocks.all.len() as u32;
                users
                    .iter()
                    .for_each(|&(id, amount)| stocks.draws[id as usize] = Some((stock, amount)));
                stocks.all.push(Stock { budget, field });
            }
        }
        stocks
    }

    /// The stock that a placement draws on, and how much.
    pub fn draw(&self, placement: PlacementId) -> Option<(usize, u32)> {
        let (stock, amount) = (*self.draws.get(placement as usize)?)?;
        Some((stock as usize, amount))
    }
}
