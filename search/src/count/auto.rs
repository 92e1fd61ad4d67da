//! Chooses an engine. The choice depends on the problem alone, never on the clock or the machine.

use super::Method;
use crate::determinant::{self, Kasteleyn};
use crate::frontier::Index;
use crate::order::Order;
use crate::problem::Budget;
use crate::{Control, Error, Problem, Result, dfs};

/// The frontier engine passes about this many states a second on one thread.
const STATES_PER_SECOND: f64 = 5e8;

/// Below either of these, setting up another engine would not pay.
const NEGLIGIBLE_SECONDS: f64 = 2e-4;
const NEGLIGIBLE_SECONDS_A_CELL: f64 = 1e-7;

/// With this many pieces that are used at most once, states have no product structure to index.
const MANY_SINGLE_PIECES: usize = 5;

/// Below these entropies most partial tilings are dead ends. The index must build them all before
/// it can prune them, while a search that branches on the tightest cell never enters them.
const RIGID_SOLID: f64 = 0.1;
const RIGID_FLAT: f64 = -0.15;

/// The diagram operations that a doubtful index gets before the search is sized up.
const FIRST_PATIENCE: u64 = 1 << 17;

/// The most that the index of a rigid flat problem gets before the search takes over.
const RIGID_PATIENCE: u64 = 1 << 22;

/// A search that looks smaller than this is well estimated, and ends within a tenth of a second.
const SMALL_SEARCH: f64 = 5e5;

pub(super) fn choose(problem: &Problem, order: Option<Order>, control: &Control) -> Result<Method> {
    if problem.is_refuted() {
        return Ok(Method::AreasDiffer);
    }
    let mut search = dfs::Options { order: order.clone(), ..Default::default() };
    let (entropy, is_solid) = (entropy(problem), problem.hints().is_solid());
    if single_pieces(problem) >= MANY_SINGLE_PIECES || is_solid && entropy < RIGID_SOLID {
        return Ok(Method::Dfs(search));
    }
    let is_free = order.is_none();
    let candidates = order.map_or_else(|| Order::candidates(problem), |order| vec![(0.0, order)]);
    let seconds = candidates[0].0.exp2() / STATES_PER_SECOND;
    let negligible =
        NEGLIGIBLE_SECONDS.max(NEGLIGIBLE_SECONDS_A_CELL * problem.cell_count() as f64);
    if is_free && seconds > negligible && determinant::applies(problem).is_ok() {
        let matrix = Kasteleyn::new(problem, control)?;
        if matrix.seconds() < seconds * (1.0 + matrix.bits() as f64 / 256.0) {
            return Ok(Method::Determinant(Box::new(matrix)));
        }
    }
    let index = |patience| match Index::best_within(problem, candidates.clone(), patience, control)
    {
        // The plan has too many moves.
        Err(Error::Declined(_)) => Ok(None),
        outcome => outcome,
    };
    // Counters, like dead ends, can make the index cost more than the search. A tally does not, since
    // it takes a search for each of its values.
    let is_rigid = entropy < RIGID_FLAT;
    if !is_rigid && (problem.budgets().is_empty() || problem.tally().is_some()) {
        return Ok(index(u64::MAX)?.map_or(Method::Dfs(search), Method::from));
    }
    if let Some(index) = index(FIRST_PATIENCE)? {
        return Ok(index.into());
    }
    let mut nodes = search_size(problem, &search, control)?;
    if is_rigid
        && !is_solid
        && nodes > SMALL_SEARCH
        && let Some((_, order)) = candidates.get(1)
    {
        let other = dfs::Options { order: Some(order.clone()), ..Default::default() };
        let fewer = search_size(problem, &other, control)?;
        if fewer < nodes {
            (nodes, search) = (fewer, other);
        }
    }
    // On rigid problems the estimate is too high by about this factor.
    let patience = if is_rigid { RIGID_PATIENCE.min((nodes / 8.0) as u64) } else { u64::MAX };
    let is_worth_trying = nodes > SMALL_SEARCH && patience > FIRST_PATIENCE;
    let found = if is_worth_trying { index(patience)? } else { None };
    Ok(found.map_or(Method::Dfs(search), Method::from))
}

/// The states that the search is expected to visit, or infinity if that cannot be told.
fn search_size(problem: &Problem, options: &dfs::Options, control: &Control) -> Result<f64> {
    let estimate = problem.tally().is_none().then(|| dfs::estimate(problem, options, control).ok());
    control.check()?;
    Ok(estimate.flatten().map_or(f64::INFINITY, |estimate| estimate.nodes))
}

/// The pieces that are used at most once. A derived problem shows only those that must be used.
fn single_pieces(problem: &Problem) -> usize {
    match problem.hints().piece_limits() {
        Some(limits) => limits.iter().filter(|&&limit| limit == 1).count(),
        None => problem.budgets().iter().filter(|&&budget| budget == Budget::sum(1, 1)).count(),
    }
}

/// Bethe's estimate of the logarithm of the count per cell, taking all placements of a cell to be
/// equally likely. It is 0.26 for dominoes, whose true value is 0.29, and negative for long bricks.
fn entropy(problem: &Problem) -> f64 {
    let mut options = vec![0.0f64; problem.cell_count()];
    problem.covers().items().iter().for_each(|&cell| options[cell as usize] += 1.0);
    // Dead ends depend on the smallest tile, which fills the gaps that the others leave.
    let size = problem.covers().iter().map(<[u32]>::len).min().unwrap_or(1) as f64;
    let of_cell = |&options: &f64| {
        let others = if options > 1.0 { (options - 1.0) * (1.0 - 1.0 / options).ln() } else { 0.0 };
        options.max(1.0).ln() / size + others * (1.0 - 1.0 / size)
    };
    options.iter().map(of_cell).sum::<f64>() / options.len().max(1) as f64
}
