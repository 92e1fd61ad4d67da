//! Settles what the options leave open: the scan, the branching and the rules.

use num_bigint::BigUint;

use super::layout::Layout;
use super::rules::Setting;
use super::rules::symmetry::{self, Freedom};
use super::{Options, Pruning, Rule, Subtree};
use crate::order::Order;
use crate::problem::CellId;
use crate::{Control, Error, Problem, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Branching {
    /// On the first uncovered cell.
    Scan,
    /// On the cell or piece with the fewest options, until only `handover` cells are uncovered.
    Tightest { handover: usize },
}

pub(super) struct Strategy<'a> {
    pub options: &'a Options,
    scan: Vec<CellId>,
    pub branching: Branching,
    pub rules: Pruning,
    /// See [`Setting::is_puzzle`].
    is_puzzle: bool,
}

impl<'a> Strategy<'a> {
    pub fn new(problem: &Problem, options: &'a Options, control: &Control) -> Result<Self> {
        if options.modulus == Some(BigUint::ZERO) {
            return Err(Error::input("the modulus must be at least 1"));
        }
        let order = options.order.clone().unwrap_or_else(|| Order::likely_best(problem));
        let layout = Layout::new(problem, &order.cells, &[], false, control)?;
        let mut setting = Setting::new(&layout, options, control)?;
        setting.is_tight = options.order.is_none()
            && layout.len() <= Setting::SMALL_BOARD
            && problem.hints().is_solid()
            && setting.smallest >= 5;
        let branching = if setting.is_tight {
            Branching::Tightest { handover: 4 * setting.smallest }
        } else {
            Branching::Scan
        };
        let mut rules = options.rules.unwrap_or_default();
        for rule in Rule::ALL {
            if options.rules.is_none() && rule.pays(&setting, control)? {
                rules = rules.with(rule);
            }
        }
        let is_puzzle = setting.is_puzzle;
        Ok(Self { options, scan: order.cells, branching, rules, is_puzzle })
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

    pub fn layout<'b>(
        &'b self,
        problem: &'b Problem,
        roots: &[Subtree],
        control: &Control,
    ) -> Result<Layout<'b>> {
        Layout::new(problem, &self.scan, roots, self.branching != Branching::Scan, control)
    }
}
