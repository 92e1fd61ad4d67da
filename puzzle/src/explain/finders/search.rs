//! The last resort: try everything.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Case, Cells, Evidence, Finding};
use crate::tilings;
use tilecount_search::dfs::{self, Rule, RuleSet};
use tilecount_search::order::Order;
use tilecount_search::problem::PlacementId;
use tilecount_search::{Error, Result, frontier};

pub(super) fn find(case: &Case) -> Result<Finding> {
    Ok(match search(case)? {
        Ok(_) if case.puzzle.weights().objective.is_some() => {
            let best = tilings::find(case.puzzle, case.control)?.ok_or_else(disagreement)?;
            Finding::new("A search found this best tiling.", Evidence::Tiling(best), Cells::Bare)
        }
        Ok(tiling) => {
            Finding::new("A search found this tiling.", Evidence::Tiling(tiling), Cells::Bare)
        }
        Err(states) => {
            let reason = format!(
                "An exhaustive search found no tiling. The number of states that it visited is \
                 {states}. This is not a certificate: the only way to check it is to search again."
            );
            Finding { exhausted: Some(states), ..Finding::nothing(reason) }
        }
    })
}

/// A tiling, or the size of the search that found none.
type Searched = Result<Vec<PlacementId>, BigUint>;

fn search(case: &Case) -> Result<Searched> {
    let (puzzle, control) = (case.puzzle, case.control);
    if let Some(tiling) = tilings::guess(puzzle, control)? {
        return Ok(Ok(tiling));
    }
    // Small, unlimited tiles reach very many states, but in sets that a diagram holds cheaply.
    if puzzle.budgets().is_empty() && puzzle.covers().iter().all(|cells| cells.len() <= 3) {
        let explored = frontier::explore(puzzle, &Order::likely_best(puzzle), &[], control)?;
        return Ok(explored.tiling.ok_or(explored.states));
    }
    depth_first(case)
}

fn depth_first(case: &Case) -> Result<Searched> {
    let mut found = None;
    dfs::for_each_tiling(case.puzzle, case.control, &mut |tiling| {
        found = Some(tiling.to_vec());
        ControlFlow::Break(())
    })?;
    if let Some(tiling) = found {
        return Ok(Ok(tiling));
    }
    // Nobody else can check this verdict, so a count confirms it, with no rule that knows colours.
    let rules = Some(RuleSet::default().with(Rule::DeadCell));
    let options = dfs::Options { rules, ..dfs::Options::default() };
    match dfs::count(case.puzzle, &options, case.control)? {
        (count, stats) if count == BigUint::ZERO => Ok(Err(stats.nodes.into())),
        _ => Err(disagreement()),
    }
}

fn disagreement() -> Error {
    Error::Check("two searches disagree about this board; please report this".into())
}
