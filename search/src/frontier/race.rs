//! Chooses a scan order by building the indexes of the likely ones side by side.
//!
//! Effort is measured in operations and not in time, so the choice is the same on every run.

use rayon::prelude::*;

use super::Index;
use super::builder::Builder;
use super::plan::Plan;
use crate::order::Order;
use crate::{Control, Error, Problem, Result};

/// The favourite runs alone for this many operations.
const HEAD_START: u64 = 1 << 17;

/// While no index is complete, a rival gets this fraction of the favourite's effort.
const HANDICAP: u64 = 4;

/// Counting this many states takes as long as one operation on a diagram.
const STATES_PER_OPERATION: f64 = 16.0;

/// Once an index is complete, rivals may spend this share of what counting by it would cost.
const SEARCH_SHARE: f64 = 0.05;

const MOST_RUNNERS: usize = 3;

enum Runner {
    Waiting(Order),
    Running(Box<Builder>),
    Finished(Box<Index>),
    Failed(Error),
}

impl Runner {
    fn advance(self, limit: u64, problem: &Problem, control: &Control) -> Result<Self> {
        let mut builder = match self {
            Self::Waiting(order) => {
                let plan = Plan::new(problem, order, control)?;
                Box::new(Builder::new(plan, &[problem.cells.len()], control)?)
            }
            Self::Running(builder) => builder,
            ended => return Ok(ended),
        };
        let is_complete = builder.advance(limit, control)?;
        Ok(if is_complete {
            Self::Finished(Box::new(builder.finish()))
        } else {
            Self::Running(builder)
        })
    }

    fn states(&self) -> f64 {
        if let Self::Finished(index) = self { index.states().min(f64::MAX) } else { f64::INFINITY }
    }
}

impl Index {
    /// Indexes `problem` in the cheapest order that is found.
    pub fn best(problem: &Problem, control: &Control) -> Result<Self> {
        let index = Self::best_within(problem, Order::candidates(problem), u64::MAX, control)?;
        Ok(index.expect("there is no limit to give up at"))
    }

    /// The same among `candidates`, giving up if no index is complete after `patience` operations.
    pub(crate) fn best_within(
        problem: &Problem,
        candidates: Vec<(f64, Order)>,
        patience: u64,
        control: &Control,
    ) -> Result<Option<Self>> {
        // Estimates are good to about a fifth of their exponent.
        let cutoff = candidates[0].0 * 1.2 + 1.0;
        let likely = candidates.into_iter().take(MOST_RUNNERS).filter(|(cost, _)| *cost <= cutoff);
        let mut runners: Vec<Runner> = likely.map(|(_, order)| Runner::Waiting(order)).collect();
        let silent = control.clone().with_observer(None);
        let (mut favourite, mut rivals) = (HEAD_START.min(patience), 0);
        loop {
            let run = |(place, runner): (usize, Runner)| match place {
                0 => runner.advance(favourite, problem, control),
                _ if rivals == 0 => Ok(runner),
                _ => runner.advance(rivals, problem, &silent),
            };
            let outcomes = runners.into_par_iter().enumerate().map(run);
            runners = outcomes.map(|outcome| outcome.unwrap_or_else(Runner::Failed)).collect();
            control.check()?;
            let fewest = runners.iter().map(Runner::states).fold(f64::INFINITY, f64::min);
            let worth = (fewest / STATES_PER_OPERATION * SEARCH_SHARE) as u64;
            let is_open =
                |runner: &Runner| matches!(runner, Runner::Waiting(_) | Runner::Running(_));
            let is_settled = fewest.is_finite() && worth < (2 * rivals).max(HEAD_START / HANDICAP);
            // An index this large will be refused for its memory, so a better one gets few tries.
            let is_hopeless = fewest.is_finite() && rivals >= HEAD_START << 7;
            if is_settled || is_hopeless || favourite >= patience || !runners.iter().any(is_open) {
                break;
            }
            favourite = favourite.saturating_mul(2).min(patience);
            rivals = (favourite / HANDICAP).min(worth);
        }
        let winner = runners.into_iter().min_by(|a, b| a.states().total_cmp(&b.states()));
        match winner.expect("there is always a candidate") {
            Runner::Finished(index) => Ok(Some(*index)),
            Runner::Failed(error) => Err(error),
            _ => Ok(None),
        }
    }
}
