//! The last resort: try everything.

use num_bigint::BigUint;
use tilecount_search::dfs::{self, Pruning, Rule};
use tilecount_search::order::Order;
use tilecount_search::problem::PlacementId;
use tilecount_search::{Error, Result, frontier, matching};

use super::{Case, Cells, Evidence, Finding, counted};
use crate::tilings;

pub(super) fn find(case: &Case) -> Result<Finding> {
    let exhaustive = |what: String, states| {
        let reason = format!(
            "{what} This is not a certificate: the only way to check it is to search again."
        );
        Finding { is_exhaustive: true, states, ..Finding::nothing(reason) }
    };
    // Where cells cannot be chequered, Hall's theorem says nothing, but a matching is still quick.
    if !case.is_thorough && case.puzzle.covers().iter().all(|cells| cells.len() == 2) {
        let most = matching::maximum(case.puzzle, case.control)?.len();
        let bare = case.puzzle.cell_count() - 2 * most;
        if bare > 0 {
            let (most, bare) = (counted(most, "tile"), counted(bare, "cell"));
            let found = format!("A maximum matching has {most} and leaves {bare} bare.");
            return Ok(exhaustive(found, None));
        }
    }
    let best = if case.puzzle.weights().objective.is_some() { "best " } else { "" };
    Ok(match search(case)? {
        Ok(tiling) => {
            let reason = format!("A search found this {best}tiling.");
            Finding::new(reason, Evidence::Tiling(tiling), Cells::Bare)
        }
        Err(states) => {
            let found = format!(
                "An exhaustive search found no tiling. The number of states that it visited is \
                 {states}."
            );
            exhaustive(found, Some(states))
        }
    })
}

/// A tiling, or the size of the search that found none.
type Searched = Result<Vec<PlacementId>, BigUint>;

fn search(case: &Case) -> Result<Searched> {
    let (puzzle, control) = (case.puzzle, case.control);
    // Small, unlimited tiles reach very many states, but in sets that a diagram holds cheaply.
    let is_small = puzzle.covers().iter().all(|cells| cells.len() <= 3);
    if is_small && puzzle.budgets().is_empty() && puzzle.weights().objective.is_none() {
        if let Some(tiling) = tilings::guess(puzzle, control)? {
            return Ok(Ok(tiling));
        }
        let explored = frontier::explore(puzzle, &Order::cheapest(puzzle, control)?, &[], control)?;
        return Ok(explored.tiling.ok_or(explored.states));
    }
    if let Some(tiling) = tilings::find(puzzle, control)? {
        return Ok(Ok(tiling));
    }
    // Nobody else can check this verdict, so a count confirms it, with no rule that knows colours.
    let rules = Some(Pruning::default().with(Rule::DeadCell));
    match dfs::count(puzzle, &dfs::Options { rules, ..dfs::Options::default() }, control)? {
        (count, stats) if count == BigUint::ZERO => Ok(Err(stats.nodes.into())),
        _ => Err(Error::Check("two searches disagree about this board; please report this".into())),
    }
}
