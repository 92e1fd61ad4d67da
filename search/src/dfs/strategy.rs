//! Settles what the options leave open: the scan, the branching and the rules.

use num_bigint::BigUint;

use super::estimate::Sample;
use super::layout::Layout;
use super::rules::Setting;
use super::rules::symmetry::{self, Freedom};
use super::width::Job;
use super::{Options, Pruning, Rule, Subtree};
use crate::order::Order;
use crate::problem::CellId;
use crate::{Control, Error, Problem, Result};

/// Past this many cells, counting the options of them all at each node is too slow to be tried.
const MOST_TIGHT_CELLS: usize = 2048;

/// The states in the sample of one branching, which take a millisecond or so.
const SAMPLED_STATES: usize = 1 << 11;

/// A scan of this many steps takes a few milliseconds, and so does sampling the other branching.
const SHORT_SEARCH: f64 = 2e5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Branching {
    /// On the first uncovered cell.
    Scan,
    /// On the cell or piece with the fewest options.
    Tightest,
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
        let order = match &options.order {
            Some(order) => order.clone(),
            None => Order::cheapest(problem, control)?,
        };
        let layout = Layout::new(problem, &order.cells, &[], false, control)?;
        let mut setting = Setting::new(&layout, options, control)?;
        let is_free = options.order.is_none();
        // In a solid the scan strands cells far behind its front, unless the tiles are small.
        if is_free && problem.hints().is_solid() {
            setting.is_tight =
                setting.is_puzzle || layout.len() <= Setting::SMALL_BOARD && setting.smallest >= 5;
        }
        let first = Self::of(&setting, options, &order.cells, control)?;
        // With no board to go by, the two branchings are sampled.
        let is_bare = problem.hints().scans(problem).is_empty();
        if !is_free || !is_bare || setting.is_tight || layout.len() > MOST_TIGHT_CELLS {
            return Ok(first);
        }
        let steps = first.steps(problem, control)?;
        if steps <= SHORT_SEARCH {
            return Ok(first);
        }
        setting.is_tight = true;
        let tight = Self::of(&setting, options, &order.cells, control)?;
        Ok(if tight.steps(problem, control)? < steps { tight } else { first })
    }

    fn of(
        setting: &Setting,
        options: &'a Options,
        scan: &[CellId],
        control: &Control,
    ) -> Result<Self> {
        let mut rules = options.rules.unwrap_or_default();
        for rule in Rule::ALL {
            if options.rules.is_none() && rule.pays(setting, control)? {
                rules = rules.with(rule);
            }
        }
        let branching = if setting.is_tight { Branching::Tightest } else { Branching::Scan };
        Ok(Self { options, scan: scan.to_vec(), branching, rules, is_puzzle: setting.is_puzzle })
    }

    /// About what a count would cost, in steps of a scan.
    fn steps(&self, problem: &Problem, control: &Control) -> Result<f64> {
        let roots = &[Subtree::whole()];
        let sample = Sample { roots, merge: !self.options.no_memo, effort: SAMPLED_STATES };
        Ok(sample.run_on(problem, roots, self, control)?.steps)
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
