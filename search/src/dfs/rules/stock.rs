//! The budgets that act as stocks of pieces, for the rules that ask which tiles are left.

use tilecount_bitboard::bits::Bits;

use crate::dfs::layout::{Field, Layout};
use crate::dfs::state::State;
use crate::problem::{Budget, BudgetKind, PlacementId};
use crate::{Control, Lists, Reservation, Result};

/// The rules look at every stock in every state, so very many would cost more than they save.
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
        self.field.left(self.budget, state.at, state.used.words())
    }
}

/// Sums of which no placement draws on two, so that their demands add up.
pub(super) struct Stocks {
    pub all: Vec<Stock>,
    /// For each placement, its stock and the amount that it draws. Empty if there are no stocks.
    draws: Vec<Option<(u32, u32)>>,
    _memory: Reservation,
}

impl Stocks {
    pub fn new(layout: &Layout, control: &Control) -> Result<Self> {
        let problem = layout.problem;
        let drawing = if problem.budgets().is_empty() { 0 } else { problem.covers().len() };
        let _memory = control.reserve(12 * drawing as u64)?;
        let _users = control.reserve(problem.uses().bytes() as u64)?;
        let mut stocks = Self { all: Vec::new(), draws: Vec::new(), _memory };
        let users = layout.placements().iter().flat_map(|&id| {
            let uses = problem.uses()[id as usize].iter();
            uses.map(move |taken| (taken.budget as usize, (id, taken.amount)))
        });
        let users = Lists::grouped(problem.budgets().len(), users);
        for ((&budget, &field), users) in
            problem.budgets().iter().zip(&layout.fields).zip(users.iter())
        {
            // A limit on a few nearby placements, like a tatami corner, says nothing about the
            // rest.
            let area: usize =
                users.iter().map(|&(id, _)| problem.covers()[id as usize].len()).sum();
            let matters = !users.is_empty() && (budget.min > 0 || area >= layout.len());
            if matters
                && budget.kind == BudgetKind::Sum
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
        Ok(stocks)
    }

    /// The stock that a placement draws on, and how much.
    pub fn draw(&self, placement: PlacementId) -> Option<(usize, u32)> {
        let (stock, amount) = (*self.draws.get(placement as usize)?)?;
        Some((stock as usize, amount))
    }
}
