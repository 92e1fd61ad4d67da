//! Settles what the options leave open: the scan, the branching and the rules.

use num_bigint::BigUint;

use super::layout::Layout;
use super::rules::symmetry::{self, Freedom};
use super::rules::{Parity, Stocks};
use super::{Options, Rule, RuleSet, Subtree};
use crate::order::Order;
use crate::problem::{BudgetKind, CellId};
use crate::{Control, Error, Problem, Result};

/// The most cells for which a state may hold the whole board.
pub(super) const SMALL_BOARD: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Branching {
    /// On the first uncovered cell.
    Scan,
    /// On the cell or piece with the fewest options, until only `handover` cells are uncovered.
    Tightest { handover: usize },
}

pub(super) struct Strategy {
    scan: Vec<CellId>,
    pub branching: Branching,
    pub rules: RuleSet,
    /// Whether the board is small and every tile is a limited piece.
    is_puzzle: bool,
}

impl Strategy {
    pub fn new(problem: &Problem, options: &Options, control: &Control) -> Result<Self> {
        if options.modulus == Some(BigUint::ZERO) {
            return Err(Error::input("the modulus must be at least 1"));
        }
        if problem.budgets().iter().any(|budget| budget.kind == BudgetKind::Shared) {
            return Err(Error::declined("the dfs engine cannot take shared items"));
        }
        let order = options.order.clone().unwrap_or_else(|| Order::likely_best(problem));
        let layout = Layout::new(problem, &order.cells, &[], false, control)?;
        let stocks = Stocks::new(&layout);
        let is_small = layout.len() <= SMALL_BOARD;
        let is_puzzle = is_small && layout.placements().iter().all(|&id| stocks.draw(id).is_some());
        let smallest = problem.covers().iter().map(<[_]>::len).min().unwrap_or(1);
        let is_solid = problem.hints().is_solid();
        let is_tight = options.order.is_none() && is_small && is_solid && smallest >= 5;
        let branching =
            if is_tight { Branching::Tightest { handover: 4 * smallest } } else { Branching::Scan };
        let rules = match options.rules {
            Some(rules) => rules,
            None => {
                let pays = [
                    (Rule::Area, true),
                    (Rule::Parity, Parity::new(&layout, &stocks, control)?.refutes_board),
                    (Rule::DeadCell, smallest >= 3),
                    (Rule::Components, smallest >= 5 && !is_tight && !is_puzzle),
                    (Rule::Symmetry, is_tight || is_puzzle),
                ];
                pays.into_iter().filter_map(|(rule, pays)| pays.then_some(rule)).collect()
            }
        };
        Ok(Self { scan: order.cells, branching, rules, is_puzzle })
    }

    /// Subtrees that sum to the count, and how many branches the `symmetry` rule cut from them.
    pub fn roots(&self, problem: &Problem, control: &Control) -> Result<(Vec<Subtree>, u64)> {
        if !self.rules.contains(Rule::Symmetry) {
            return Ok((vec![Subtree::whole()], 0));
        }
        let freedom =
            Freedom { any_cell: self.branching != Branching::Scan, pieces: self.is_puzzle };
        symmetry::roots(&self.layout(problem, &[], control)?, freedom, control)
    }

    pub fn layout<'a>(
        &'a self,
        problem: &'a Problem,
        roots: &[Subtree],
        control: &Control,
    ) -> Result<Layout<'a>> {
        Layout::new(problem, &self.scan, roots, self.branching != Branching::Scan, control)
    }
}
