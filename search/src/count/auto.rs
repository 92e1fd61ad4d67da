//! Chooses an engine. The choice depends on the problem alone, never on the clock or the machine.

use super::Method;
use crate::determinant::{self, Kasteleyn};
use crate::frontier::Index;
use crate::order::Order;
use crate::{Control, Problem, Result, dfs};

/// The frontier engine passes about this many states a second on one thread.
const STATES_PER_SECOND: f64 = 5e8;

/// Below this, setting up another engine would not pay.
const NEGLIGIBLE_SECONDS: f64 = 2e-4;

/// With this many pieces that are used at most once, states have no product structure to index.
const MANY_SINGLE_PIECES: usize = 5;

/// Below these entropies most partial tilings are dead ends. The index must build them all before
/// it can prune them, while a search that branches on the tightest cell never enters them.
const RIGID_SOLID: f64 = 0.1;
const RIGID_FLAT: f64 = -0.15;

/// The diagram operations that the index of a rigid flat problem gets before the search takes over.
const RIGID_PATIENCE: u64 = 1 << 22;

pub(super) fn choose(problem: &Problem, order: Option<Order>, control: &Control) -> Result<Method> {
    if problem.geometry.as_ref().is_some_and(|geometry| !geometry.areas_can_match()) {
        return Ok(Method::AreasDiffer);
    }
    let search = Method::Dfs(dfs::Options { order: order.clone(), ..Default::default() });
    let (entropy, is_solid) =
        (entropy(problem), problem.cells.last().is_some_and(|cell| cell.layer > 0));
    if single_pieces(problem) >= MANY_SINGLE_PIECES || is_solid && entropy < RIGID_SOLID {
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
    let patience = if entropy < RIGID_FLAT { RIGID_PATIENCE } else { u64::MAX };
    match Index::best_within(problem, candidates, patience, control) {
        // The plan has too many moves.
        Ok(None) | Err(crate::Error::Input(_)) => Ok(search),
        Ok(Some(index)) => Ok(index.into()),
        Err(error) => Err(error),
    }
}

/// The pieces that are used at most once. A derived problem shows only those that must be used.
fn single_pieces(problem: &Problem) -> usize {
    match &problem.geometry {
        Some(geometry) => {
            geometry.tiles.pieces.iter().filter(|piece| piece.copies.max == Some(1)).count()
        }
        None => problem.budgets.iter().filter(|budget| (budget.min, budget.max) == (1, 1)).count(),
    }
}

/// Bethe's estimate of the logarithm of the count per cell, taking all placements of a cell to be
/// equally likely. It is 0.26 for dominoes, whose true value is 0.29, and negative for long bricks.
fn entropy(problem: &Problem) -> f64 {
    let mut options = vec![0.0f64; problem.cells.len()];
    problem.covers.items().iter().for_each(|&cell| options[cell as usize] += 1.0);
    // Dead ends depend on the smallest tile, which fills the gaps that the others leave.
    let size = problem.covers.iter().map(<[u32]>::len).min().unwrap_or(1) as f64;
    let of_cell = |&options: &f64| {
        let others = if options > 1.0 { (options - 1.0) * (1.0 - 1.0 / options).ln() } else { 0.0 };
        options.max(1.0).ln() / size + others * (1.0 - 1.0 / size)
    };
    options.iter().map(of_cell).sum::<f64>() / options.len().max(1) as f64
}
