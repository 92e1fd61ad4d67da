//! Chooses a scan order by building the indexes of the likely ones side by side.
//!
//! Effort is measured in operations and not in time, so the choice is the same on every run.

use rayon::prelude::*;

use super::builder::Builder;
use super::plan::Plan;
use super::{Arithmetic, Index, Route};
use crate::order::Order;
use crate::{Control, Error, Problem, Result};

/// The favourite runs alone for this many operations.
const HEAD_START: u64 = 1 << 17;

/// While no index is complete, a rival gets this fraction of the favourite's effort.
const HANDICAP: u64 = 4;

/// About how fast one thread works on diagrams.
const OPERATIONS_PER_SECOND: f64 = 4e7;

/// Once an index is complete, rivals may spend this share of what counting by it would cost.
const SEARCH_SHARE: f64 = 0.05;

const MOST_RUNNERS: usize = 3;

enum Runner {
    Waiting(Order),
    Running(Box<Builder>),
    /// With the seconds that counting by it would take.
    Finished(Box<Index>, f64),
    Failed(Error),
}

impl Runner {
    fn advance(self, limit: u64, problem: &Problem, control: &Control) -> Result<Self> {
        let mut builder = match self {
            Self::Waiting(order) => {
                let plan = Plan::new(problem, order, control)?;
                Box::new(Builder::new(plan, &[problem.cell_count()], control)?)
            }
            Self::Running(builder) => builder,
            ended => return Ok(ended),
        };
        if !builder.advance(limit, control)? {
            return Ok(Self::Running(builder));
        }
        let index = builder.finish();
        let seconds = Route::new(&index, Arithmetic::Exact, u64::MAX).seconds();
        Ok(Self::Finished(Box::new(index), seconds.min(f64::MAX)))
    }

    fn seconds(&self) -> f64 {
        if let Self::Finished(_, seconds) = self { *seconds } else { f64::INFINITY }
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
            let quickest = runners.iter().map(Runner::seconds).fold(f64::INFINITY, f64::min);
            let worth = (quickest * OPERATIONS_PER_SECOND * SEARCH_SHARE) as u64;
            let is_open =
                |runner: &Runner| matches!(runner, Runner::Waiting(_) | Runner::Running(_));
            let is_settled =
                quickest.is_finite() && worth < (2 * rivals).max(HEAD_START / HANDICAP);
            // An index this large will be refused for its memory, so a better one gets few tries.
            let is_hopeless = quickest.is_finite() && rivals >= HEAD_START << 7;
            let limit = if quickest.is_finite() { u64::MAX } else { patience };
            if is_settled || is_hopeless || favourite >= limit || !runners.iter().any(is_open) {
                break;
            }
            favourite = favourite.saturating_mul(2).min(limit);
            rivals = (favourite / HANDICAP).min(worth);
        }
        let winner = runners.into_iter().min_by(|a, b| a.seconds().total_cmp(&b.seconds()));
        match winner.expect("there is always a candidate") {
            Runner::Finished(index, _) => Ok(Some(*index)),
            Runner::Failed(error) => Err(error),
            _ => Ok(None),
        }
    }
}
