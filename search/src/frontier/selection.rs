//! Order selection: builds the indexes of the likely orders side by side, and keeps the cheapest.
//!
//! Effort is measured in operations and not in time, so the choice is the same on every run.

use rayon::prelude::*;

use super::builder::Builder;
use super::plan::Plan;
use super::{Arithmetic, Index, Schedule};
use crate::count::cost::OPERATIONS_PER_SECOND;
use crate::order::Order;
use crate::{Control, Error, Problem, Result};

/// The favourite runs alone for this many operations, about 3 ms. Most indexes need no more.
const HEAD_START: u64 = 1 << 17;

/// While no index is complete, a rival gets this fraction of the favourite's effort.
const HANDICAP: u64 = 4;

/// Once an index is complete, rivals may spend this share of what counting by it would cost.
const SEARCH_SHARE: f64 = 0.05;

/// But no more than this. A count that would allow more will be refused for its memory.
const MOST_RIVAL_WORK: u64 = HEAD_START << 7;

const MOST_CANDIDATES: usize = 3;

enum Candidate {
    Waiting(Order),
    Running(Box<Builder>),
    /// With the seconds that counting by it would take.
    Finished(Box<Index>, f64),
    Failed(Error),
}

impl Candidate {
    fn advance(self, turn: Turn, problem: &Problem, control: &Control) -> Result<Self> {
        let mut builder = match self {
            Self::Waiting(order) => {
                let plan = Plan::new(problem, order, control)?;
                Box::new(Builder::new(plan, &[problem.cell_count()], control)?)
            }
            Self::Running(builder) => builder,
            ended => return Ok(ended),
        };
        if !builder.advance(turn.work, turn.most_work, control)? {
            return Ok(Self::Running(builder));
        }
        let index = builder.finish()?;
        let seconds = Schedule::new(&index, Arithmetic::Exact, u64::MAX).seconds();
        Ok(Self::Finished(Box::new(index), seconds.min(f64::MAX)))
    }

    fn is_open(&self) -> bool {
        matches!(self, Self::Waiting(_) | Self::Running(_))
    }

    fn seconds(&self) -> f64 {
        if let Self::Finished(_, seconds) = self { *seconds } else { f64::INFINITY }
    }
}

/// The operations, from the start, after which a builder takes no new step, and drops the one in hand.
#[derive(Clone, Copy)]
struct Turn {
    work: u64,
    most_work: u64,
}

/// Indexes in the making. It holds their memory between turns.
pub struct Selection<'a> {
    problem: &'a Problem,
    /// The favourite first.
    candidates: Vec<Candidate>,
    /// The operations that the favourite has been given.
    work: u64,
}

impl<'a> Selection<'a> {
    /// Among at least one order, as [`Order::ranked`] gives them. No work is done yet.
    pub fn new(problem: &'a Problem, orders: Vec<(f64, Order)>) -> Self {
        // Estimates are good to about a fifth of their exponent.
        let cutoff = orders[0].0 * 1.2 + 1.0;
        let likely = orders.into_iter().take(MOST_CANDIDATES).filter(|(cost, _)| *cost <= cutoff);
        let candidates = likely.map(|(_, order)| Candidate::Waiting(order)).collect();
        Self { problem, candidates, work: 0 }
    }

    /// Goes on until an index is chosen, or gives `None` if none is complete when the favourite has
    /// had `most_work` operations in all. Only then may it be called again, with more.
    pub fn advance(&mut self, most_work: u64, control: &Control) -> Result<Option<Index>> {
        let (problem, silent) = (self.problem, control.clone().with_observer(None));
        let (mut limit, mut worth) = (most_work, u64::MAX);
        while self.work < limit {
            let is_first = self.work == 0;
            self.work = if is_first { HEAD_START } else { self.work.saturating_mul(2) }.min(limit);
            let rivals = if is_first { 0 } else { (self.work / HANDICAP).min(worth) };
            let turn = |work| Turn { work, most_work: limit.saturating_mul(2) };
            let run = |(place, candidate): (usize, Candidate)| match place {
                0 => candidate.advance(turn(self.work), problem, control),
                _ if rivals == 0 => Ok(candidate),
                _ => candidate.advance(turn(rivals), problem, &silent),
            };
            let outcomes =
                std::mem::take(&mut self.candidates).into_par_iter().enumerate().map(run);
            self.candidates = outcomes.map(|one| one.unwrap_or_else(Candidate::Failed)).collect();
            control.check()?;
            let quickest =
                self.candidates.iter().map(Candidate::seconds).fold(f64::INFINITY, f64::min);
            let mut is_settled = !self.candidates.iter().any(Candidate::is_open);
            if quickest.is_finite() {
                (limit, worth) =
                    (u64::MAX, (quickest * OPERATIONS_PER_SECOND * SEARCH_SHARE) as u64);
                is_settled |=
                    worth < (2 * rivals).max(HEAD_START / HANDICAP) || rivals >= MOST_RIVAL_WORK;
            }
            if is_settled {
                break;
            }
        }
        let seconds = |&a: &usize, &b: &usize| {
            self.candidates[a].seconds().total_cmp(&self.candidates[b].seconds())
        };
        let winner = (0..self.candidates.len()).min_by(seconds);
        let winner = winner.filter(|&place| !self.candidates[place].is_open());
        match winner.map(|place| std::mem::take(&mut self.candidates).swap_remove(place)) {
            Some(Candidate::Failed(error)) => Err(error),
            Some(Candidate::Finished(index, _)) => Ok(Some(*index)),
            _ => Ok(None),
        }
    }
}

impl Index {
    /// Indexes `problem` in the cheapest order that is found.
    pub fn best(problem: &Problem, control: &Control) -> Result<Self> {
        let index =
            Self::best_within(problem, Order::ranked(problem, control)?, u64::MAX, control)?;
        Ok(index.expect("there is no limit to give up at"))
    }

    /// One turn of a [`Selection`].
    pub(crate) fn best_within(
        problem: &Problem,
        orders: Vec<(f64, Order)>,
        most_work: u64,
        control: &Control,
    ) -> Result<Option<Self>> {
        Selection::new(problem, orders).advance(most_work, control)
    }
}
