//! What a count would cost, without running it.

use std::time::Instant;

use serde::Serialize;

use super::auto::Choice;
use super::cost::NODES_PER_SECOND;
use super::{Answer, Engine, Method, Options, prepared, sum_terms};
use crate::frontier::{Arithmetic, Schedule};
use crate::{Control, Error, Problem, Result, dfs};

/// A forecast. Times assume a current desktop processor.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The engine that would run, or `None` if the areas settle the count.
    pub engine: Option<Engine>,
    /// Its scan order.
    pub order: Option<&'static str>,
    /// States to visit: exact for the frontier engine, and rough for the search.
    pub states: Option<f64>,
    /// The exact number of states in the frontier engine's largest layer.
    pub widest_layer: Option<f64>,
    /// The memory that the frontier engine would use within the budget, or the least that it needs.
    pub memory_bytes: Option<f64>,
    /// On the current threads.
    pub seconds: f64,
    /// Whether the forecast could not see the whole work, which may then be far longer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_lower_bound: bool,
}

/// The operations that a forecast spends on an index before it gives up: from one second to
/// about ten, where the diagrams outgrow the cache.
const MOST_INDEX_WORK: u64 = 1 << 25;

/// Chooses as a count would, and forecasts all of it: the index, and each symmetry's term. The
/// engine and the states are those of the whole board.
pub fn estimate(problem: &Problem, options: &Options, control: &Control) -> Result<Estimate> {
    let mut total: Option<Estimate> = None;
    sum_terms(problem, options, control, &mut |term, options, control| {
        let term = estimate_term(&*prepared(term, options, control)?, options, control)?;
        // With no engine for the whole board, the other terms are not looked at.
        let answer =
            Answer { engine: term.engine.filter(|_| !term.is_lower_bound), ..Answer::default() };
        match &mut total {
            None => total = Some(term),
            Some(total) => {
                total.seconds += term.seconds;
                total.is_lower_bound |= term.is_lower_bound;
                total.memory_bytes =
                    total.memory_bytes.into_iter().chain(term.memory_bytes).reduce(f64::max);
            }
        }
        Ok(answer)
    })?;
    Ok(total.expect("the whole board is always a term"))
}

fn estimate_term(problem: &Problem, options: &Options, control: &Control) -> Result<Estimate> {
    // The count would set its engine up in just the same way.
    let started = Instant::now();
    let choice = Method::choose_within(problem, options, MOST_INDEX_WORK, control);
    let set_up = started.elapsed().as_secs_f64();
    let Choice { method, trial, .. } = match choice {
        Err(Error::TooMuchWork) => {
            let engine = Some(Engine::Frontier);
            return Ok(Estimate {
                engine,
                seconds: set_up,
                is_lower_bound: true,
                ..Default::default()
            });
        }
        choice => choice?,
    };
    let mut estimate =
        Estimate { engine: method.engine(), order: method.order(), ..Default::default() };
    match (&method, trial) {
        (Method::AreasDiffer, _) => {}
        (_, Some((_, searched))) => estimate.states = Some(searched.nodes as f64),
        (Method::Dfs(search), None) => {
            let sample = dfs::estimate(problem, search, control)?;
            let nodes = sample.nodes * problem.tally_values() as f64;
            (estimate.states, estimate.seconds) = (Some(nodes), nodes / NODES_PER_SECOND);
            // A sample that dies out early makes any search look short.
            estimate.is_lower_bound = !sample.is_exhaustive && estimate.seconds < 1.0;
        }
        (Method::Frontier(index), _) => {
            let available = control.available();
            let first = index.arithmetic_for(options.modulus.as_ref());
            let (mut schedule, mut passes) = (Schedule::new(index, first, available), 1);
            if schedule.check_memory(control).is_err() {
                let primes = index.expected_primes(available);
                schedule = Schedule::new(index, Arithmetic::Modulo(primes[0]), available);
                passes += primes.len();
            }
            (estimate.states, estimate.widest_layer) = (Some(index.states()), Some(index.widest()));
            estimate.memory_bytes = Some(schedule.memory + (control.budget() - available) as f64);
            estimate.seconds = passes as f64 * schedule.seconds();
        }
        (Method::Determinant(matrix), _) => estimate.seconds = matrix.seconds(),
    }
    // How many passes a weighted sum takes is known only after the first few.
    estimate.is_lower_bound |= !problem.weights().is_plain() && method.engine().is_some();
    estimate.seconds = set_up + estimate.seconds / rayon::current_num_threads() as f64;
    Ok(estimate)
}
