//! One tiling, also of a board that is far too large to count.

use std::ops::ControlFlow;

use super::patching;
use crate::matching;
use crate::problem::PlacementId;
use crate::{Control, Error, Problem, Result, dfs};

/// Up to this many cells, a complete search is quick too.
const SMALL: usize = 100;

/// A way to a tiling that may miss one.
type Way<'a> = &'a dyn Fn() -> Result<Option<Vec<PlacementId>>>;

/// Some tiling, or `None` if there is none.
pub fn find(
    problem: &Problem,
    own_way: Way,
    control: &Control,
) -> Result<Option<Vec<PlacementId>>> {
    if is_plainly_untileable(problem, control)? {
        return Ok(None);
    }
    let mut found = guess(problem, own_way, control)?;
    if found.is_none() {
        dfs::for_each_tiling(problem, control, &mut |tiling| {
            found = Some(tiling.to_vec());
            ControlFlow::Break(())
        })?;
    }
    found.iter_mut().for_each(|tiling| tiling.sort_unstable());
    Ok(found)
}

/// Whether the areas or a matching rule out any tiling, which a search might take for ever to see.
pub fn is_plainly_untileable(problem: &Problem, control: &Control) -> Result<bool> {
    Ok(problem.is_refuted()
        || matched(problem, control)?.is_some_and(|most| 2 * most.len() < problem.cell_count()))
}

/// A maximum matching, if the problem is one of dominoes on a board with two colours.
fn matched(problem: &Problem, control: &Control) -> Result<Option<Vec<PlacementId>>> {
    match matching::maximum(problem, control) {
        Err(Error::Declined(_)) => Ok(None),
        most => most.map(Some),
    }
}

/// Quick ways to a tiling, which prove nothing when they fail.
pub fn guess(
    problem: &Problem,
    own_way: Way,
    control: &Control,
) -> Result<Option<Vec<PlacementId>>> {
    let ways: [Way; 4] =
        [&|| matched(problem, control), &|| patching::find(problem, 2, control), own_way, &|| {
            patching::find(problem, 40, control)
        }];
    for way in &ways[..if problem.cell_count() <= SMALL { 1 } else { ways.len() }] {
        if let Some(tiling) = way()?.filter(|tiling| problem.is_tiling(tiling)) {
            return Ok(Some(tiling));
        }
    }
    Ok(None)
}
