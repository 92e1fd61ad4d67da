//! All the tilings of a problem that has few.

use std::ops::ControlFlow;

use super::{Listing, list};
use crate::problem::PlacementId;
use crate::{Control, Problem, Reservation, Result};

/// All the tilings, sorted, if the problem is one that suits listing and has few enough.
///
/// The states of puzzles and of large tiles have no structure for the frontier engine's index to
/// use, and a search passes all their tilings long before the index is built.
pub(super) fn all_if_few(
    problem: &Problem,
    control: &Control,
) -> Result<Option<(Vec<Vec<PlacementId>>, Reservation)>> {
    /// In all tilings together. It does not follow the memory budget, or a seed's tiling would.
    const MOST_TILES: usize = 1 << 22;
    let limited = problem.hints().piece_limits().into_iter().flatten().filter(|&max| max > 0);
    if limited.count() < 5 && problem.covers().iter().map(<[_]>::len).min() < Some(6) {
        return Ok(None);
    }
    let (mut all, mut tiles) = (Vec::new(), 0);
    let (mut memory, mut fits) = (control.reserve(0)?, Ok(()));
    list(problem, Listing::default(), control, &mut |tiling| {
        fits = memory.grow(4 * tiling.len() as u64 + 64);
        tiles += tiling.len();
        all.push(tiling.to_vec());
        if fits.is_ok() && tiles <= MOST_TILES {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    fits?;
    all.sort_unstable();
    Ok((tiles <= MOST_TILES).then_some((all, memory)))
}
