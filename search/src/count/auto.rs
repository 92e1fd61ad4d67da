//! Chooses an engine.

use super::Method;
use crate::determinant::{self, Kasteleyn};
use crate::frontier::Index;
use crate::order::Order;
use crate::{Control, Problem, Result, dfs};

/// The frontier engine passes about this many states a second on one thread.
const STATES_PER_SECOND: f64 = 5e8;

/// Below this, setting up another engine would not pay.
const NEGLIGIBLE_SECONDS: f64 = 2e-4;

pub(super) fn choose(problem: &Problem, order: Option<Order>, control: &Control) -> Result<Method> {
    if problem.geometry.as_ref().is_some_and(|geometry| !geometry.areas_can_match()) {
        return Ok(Method::AreasDiffer);
    }
    let search = Method::Dfs(dfs::Options { order: order.clone(), ..Default::default() });
    if suits_search(problem) {
        return Ok(search);
    }
    let is_free = order.is_none();
    let candidates = order.map_or_else(|| Order::candidates(problem), |order| vec![(0.0, order)]);
    let seconds = candidates[0].0.exp2() / STATES_PER_SECOND;
    if is_free && seconds > NEGLIGIBLE_SECONDS && determinant::applies(problem).is_ok() {
        let matrix = Kasteleyn::new(problem, control)?;
        if matrix.seconds() < seconds * (1.0 + matrix.bits() as f64 / 256.0) {
            return Ok(Method::Determinant(Box::new(matrix)));
        }
    }
    Ok(Index::best_within(problem, candidates, u64::MAX, control)?.map_or(search, Method::from))
}

fn suits_search(problem: &Problem) -> bool {
    problem.budgets.iter().filter(|budget| budget.min > 0).count() >= 5
}
