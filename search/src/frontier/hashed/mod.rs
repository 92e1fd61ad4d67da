//! Layers as lists of states, for problems whose states no diagram holds compactly.
//!
//! Such layers can be pruned a state at a time, and their states can be anything that fits a few
//! words. `covered` serves rigid tiles, and `open` large families of them. Only the next few
//! layers are held, and a count has at most 128 bits.

mod covered;
mod look_ahead;
mod open;
mod piles;
mod sweep;

use self::sweep::{Progress, Sweep};
use super::tails::{Sharing, Tails};
use crate::order::{Growth, Order};
use crate::{Control, Error, Problem, Result};

/// Every order is first given this many states, about a millisecond's worth.
const FIRST_TURN: u64 = 1 << 12;

/// The order that had the last turn keeps it unless another promises this many times less work.
/// Forecasts rise as a sweep goes on, so two equal orders would otherwise both run to the end.
const INCUMBENCY: f64 = 4.0;

/// What a state stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum States {
    /// The cells ahead that are covered, as in the index, pruned by looking ahead.
    Covered,
    /// The tiles that are still open.
    Open,
}

/// A finished count.
#[derive(Clone, Debug)]
pub struct Hashed {
    /// The number of tilings.
    pub count: u128,
    /// The scan order.
    pub order: &'static str,
    /// The states in all layers.
    pub states: u64,
    /// The states in the largest.
    pub widest: u64,
}

/// One count in several orders. The one with the least work ahead of it goes on.
pub struct Contest {
    /// The one that had the last turn first.
    entrants: Vec<Entrant>,
}

struct Entrant {
    order: &'static str,
    sweep: Box<dyn Sweep>,
    growth: Growth,
    /// The states that it is expected to visit in all.
    forecast: f64,
}

impl Entrant {
    fn remaining(&self) -> f64 {
        self.forecast - self.sweep.progress().states as f64
    }
}

impl Contest {
    /// Leaves out the orders in which a state would be too long. The problem has no budgets.
    pub fn new(
        problem: &Problem,
        orders: Vec<Order>,
        states: States,
        control: &Control,
    ) -> Result<Self> {
        assert!(problem.budgets().is_empty());
        let mut entrants = Vec::new();
        for order in orders {
            let sweep = match states {
                States::Covered => covered::sweep(problem, &order, control)?,
                States::Open => match Tails::new(problem, &order, Sharing::All, control)? {
                    Some(tails) => open::sweep(tails, control)?,
                    None => None,
                },
            };
            if let Some(sweep) = sweep {
                let growth = match states {
                    States::Covered => Growth::of_covered(problem, &order, control)?,
                    States::Open => Growth::of_boundary(problem, &order),
                };
                entrants.push(Entrant { order: order.name, sweep, growth, forecast: 0.0 });
            }
        }
        Ok(Self { entrants })
    }

    /// The states that the likeliest order is expected to visit in all, or `None` if every order
    /// has met a limit. The forecast starts too low, and rises.
    pub fn forecast(&self) -> Option<f64> {
        self.entrants.iter().map(|entrant| entrant.forecast).reduce(f64::min)
    }

    /// Visits about so many more states, unless it finishes or no order is left.
    pub fn advance(&mut self, mut states: u64, control: &Control) -> Result<Option<Hashed>> {
        while states > 0 && self.choose() {
            let entrant = &mut self.entrants[0];
            let before = entrant.sweep.progress().states;
            match entrant.sweep.advance(before + FIRST_TURN.max(before / 8), control) {
                Err(Error::Declined(_) | Error::Memory { .. }) => drop(self.entrants.remove(0)),
                outcome => {
                    let Progress { place, states: done, widest } = entrant.sweep.progress();
                    if let Some(count) = outcome? {
                        return Ok(Some(Hashed {
                            count,
                            order: entrant.order,
                            states: done,
                            widest,
                        }));
                    }
                    entrant.forecast = entrant.growth.extrapolate(place, done as f64);
                    control.progress("counting", done as f64 / entrant.forecast);
                    states = states.saturating_sub(done - before);
                }
            }
        }
        Ok(None)
    }

    /// Puts first the entrant whose turn it is. False if there is none.
    fn choose(&mut self) -> bool {
        let work = |&place: &usize| {
            self.entrants[place].remaining() / if place == 0 { INCUMBENCY } else { 1.0 }
        };
        let best = (0..self.entrants.len()).min_by(|a, b| work(a).total_cmp(&work(b)));
        best.inspect(|&best| self.entrants.swap(0, best)).is_some()
    }
}
