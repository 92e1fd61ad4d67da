//! The imbalance of the whole remainder, kept up to date as tiles are laid.
//!
//! Under a colouring, the heaviest tiles would outweigh the board by some amount, its *slack*. Each
//! placement falls short of the heaviest by a fixed *cost*, like a reduced cost in linear programming.
//! A path that spends more than the slack leads to no tiling. The slacks of several colourings share
//! one word, each under a guard bit that overspending clears, so one subtraction updates them all.

use super::colouring::{Colouring, Kind};
use crate::dfs::layout::check_at;
use crate::dfs::rules::Setting;
use crate::problem::PlacementId;
use crate::{Control, Reservation, Result};

/// By default there is nothing to overspend.
#[derive(Default)]
pub(in crate::dfs) struct Slack {
    /// Before any tile is placed.
    whole: u64,
    guards: u64,
    /// For each placement, or empty.
    costs: Vec<u64>,
    _memory: Option<Reservation>,
}

impl Slack {
    pub(super) fn new(
        Setting { layout, stocks, .. }: &Setting,
        colourings: &[Colouring],
        control: &Control,
    ) -> Result<Self> {
        if colourings.iter().any(|colouring| colouring.refutes_board) {
            return Ok(Self { guards: 1, ..Self::default() });
        }
        let placements = layout.placements().len();
        let _memory = Some(control.reserve(8 * placements as u64)?);
        let mut slack = Self { costs: vec![0; placements], _memory, ..Self::default() };
        let bounds =
            colourings.iter().flat_map(|of| of.bounds.iter().map(move |bound| (of, bound)));
        let mut bounds: Vec<_> = bounds.filter(|(_, bound)| bound.pressure > 0.0).collect();
        bounds.sort_by(|a, b| b.1.pressure.total_cmp(&a.1.pressure));
        let mut low = 0;
        for (colouring, bound) in bounds {
            let guard = low + (i128::BITS - bound.slack.leading_zeros());
            if guard >= u64::BITS {
                continue;
            }
            slack.guards |= 1 << guard;
            slack.whole |= 1 << guard | (bound.slack as u64) << low;
            for (costs, id) in slack.costs.iter_mut().zip(0..) {
                check_at(id as usize, control)?;
                let size = layout.problem.covers()[id as usize].len() as i64;
                let weight = layout.covers(id).map(|at| colouring.weight(at as usize)).sum();
                let cost = bound.cost(Kind { size, draw: stocks.draw(id) }, weight);
                // A greater cost would borrow from the next slack.
                *costs |= (cost.min(bound.slack + 1) as u64) << low;
            }
            low = guard + 1;
        }
        Ok(slack)
    }

    pub fn cost(&self, placement: PlacementId) -> u64 {
        self.costs.get(placement as usize).copied().unwrap_or(0)
    }

    /// The bits that are set in what is left, until it is overspent.
    pub fn guards(&self) -> u64 {
        self.guards
    }

    /// Whether the cost that was last taken from `left` was too much.
    #[inline(always)]
    pub fn is_overspent(&self, left: u64) -> bool {
        !left & self.guards != 0
    }

    /// What is left after some placements, unless they overspend it.
    pub fn after(&self, placements: &[PlacementId]) -> Option<u64> {
        let within = |left| (!self.is_overspent(left)).then_some(left);
        placements.iter().try_fold(within(self.whole)?, |left, &id| within(left - self.cost(id)))
    }
}
