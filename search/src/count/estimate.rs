//! What a count would cost, without running it.

use serde::Serialize;

use super::{Engine, Method, Options};
use crate::frontier::{Arithmetic, Route};
use crate::{Control, Problem, Result, dfs};

/// Nodes that one thread of the depth-first search visits in a second.
const NODES_PER_SECOND: f64 = 1e7;

/// A forecast. Times assume a current desktop processor.
#[derive(Clone, Debug, Default, Serialize)]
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
}

/// Chooses as [`count`](super::count) would, and forecasts the count of the whole board.
pub fn estimate(problem: &Problem, options: &Options, control: &Control) -> Result<Estimate> {
    options.validate()?;
    let method = Method::choose(problem, options, control)?;
    let mut estimate =
        Estimate { engine: method.engine(), order: method.order(), ..Default::default() };
    match &method {
        Method::AreasDiffer => {}
        Method::Dfs(options) => {
            let nodes = dfs::estimate(problem, options, control)?.nodes;
            (estimate.states, estimate.seconds) = (Some(nodes), nodes / NODES_PER_SECOND);
        }
        Method::Frontier(index) => {
            let available = control.available();
            let first = index.arithmetic_for(options.modulus.as_ref());
            let (mut route, mut passes) = (Route::new(index, first, available), 1);
            if route.check_memory(control).is_err() {
                let primes = index.expected_primes(available);
                route = Route::new(index, Arithmetic::Modulo(primes[0]), available);
                passes += primes.len();
            }
            (estimate.states, estimate.widest_layer) = (Some(index.states()), Some(index.widest()));
            estimate.memory_bytes = Some(route.memory + (control.budget() - available) as f64);
            estimate.seconds = passes as f64 * route.seconds();
        }
        Method::Determinant(matrix) => estimate.seconds = matrix.seconds(),
    }
    estimate.seconds /= rayon::current_num_threads() as f64;
    Ok(estimate)
}
