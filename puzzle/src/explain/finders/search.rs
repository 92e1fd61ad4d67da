//! The last resort: try everything.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Case, Evidence, Figure, Finding};
use crate::tilings;
use tilecount_search::dfs::{self, Rule, RuleSet};
use tilecount_search::order::Order;
use tilecount_search::problem::PlacementId;
use tilecount_search::{Error, Result, frontier};

pub(super) fn find(case: &Case) -> Result<Finding> {
    Ok(match search(case)? {
        Ok(tiling) => {
            Finding::new("A search found this tiling.", Evidence::Tiling(tiling), Figure::Bare)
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
    let (problem, control) = (case.problem, case.control);
    if let Some(tiling) = tilings::guess(problem, control)? {
        return Ok(Ok(tiling));
    }
    // Small, unlimited tiles reach very many states, but in sets that a diagram holds cheaply.
    if problem.budgets().is_empty() && case.poses().all(|pose| pose.area() <= 3) {
        let explored = frontier::explore(problem, &Order::likely_best(problem), &[], control)?;
        return Ok(explored.tiling.ok_or(explored.states));
    }
    depth_first(case)
}

fn depth_first(case: &Case) -> Result<Searched> {
    let mut found = None;
    dfs::for_each_tiling(case.problem, case.control, &mut |tiling| {
        found = Some(tiling.to_vec());
        ControlFlow::Break(())
    })?;
    if let Some(tiling) = found {
        return Ok(Ok(tiling));
    }
    // Nobody else can check this verdict, so a count confirms it, with no rule that knows colours.
    let rules = Some(RuleSet::default().with(Rule::DeadCell));
    let options = dfs::Options { rules, ..dfs::Options::default() };
    match dfs::count(case.problem, &options, case.control)? {
        (count, stats) if count == BigUint::ZERO => Ok(Err(stats.nodes.into())),
        _ => Err(Error::Check("two searches disagree about this board; please report this".into())),
    }
}
