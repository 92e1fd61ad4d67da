//! Quick ways to one tiling of a board that is far too large to search. They may miss one.

use super::{Tiling, patching};
use crate::order::Order;
use crate::{Control, Error, Problem, Result, dfs, matching};

/// Up to this many cells, a complete search is quick too.
const SMALL: usize = 100;

/// The rounds of patches at one cell, in a quick attempt and in a thorough one. Flexible tiles get
/// by with the first. The second takes up to about a second to fail.
const QUICK_ROUNDS: usize = 2;
const THOROUGH_ROUNDS: usize = 40;

/// A further way to guess, which knows more about the problem than an engine does.
pub type Guesser<'a> = &'a dyn Fn() -> Result<Option<Tiling>>;

/// Whether the areas or a matching rule out any tiling, which a search might take for ever to see.
pub fn is_plainly_untileable(problem: &Problem, control: &Control) -> Result<bool> {
    Ok(problem.is_refuted()
        || matched(problem, control)?.is_some_and(|most| 2 * most.len() < problem.cell_count()))
}

/// A maximum matching, if every placement has two cells.
fn matched(problem: &Problem, control: &Control) -> Result<Option<Tiling>> {
    match matching::maximum(problem, control) {
        Err(Error::Declined(_)) => Ok(None),
        most => most.map(Some),
    }
}

/// Some tiling, whatever its worth. `None` proves nothing.
pub fn guess(problem: &Problem, guesser: Guesser, control: &Control) -> Result<Option<Tiling>> {
    match Effort::Quick.guess(problem, guesser, u64::MAX, control)? {
        None => Effort::Thorough.guess(problem, guesser, u64::MAX, control),
        found => Ok(found),
    }
}

/// A tiling by pieces of different sizes, if a beam search finds one in about the time of so many
/// `steps` of the depth-first search.
pub(super) fn largest_first(
    problem: &Problem,
    steps: u64,
    control: &Control,
) -> Result<Option<Tiling>> {
    /// A state of the beam costs about this many steps.
    const STEPS_A_STATE: u64 = 4;
    /// The estimate of a scan says little about how a beam fares in it, so the best two are tried.
    const ORDERS: usize = 2;
    let sizes = problem.covers().iter().map(<[_]>::len);
    if sizes.clone().min() == sizes.max() {
        return Ok(None);
    }
    let tiles = problem.cell_count() * problem.covers().len() / problem.covers().items().len();
    let width = (steps / STEPS_A_STATE / tiles.max(1) as u64).clamp(1, 1 << 20) as usize;
    for (_, order) in Order::ranked(problem, control)?.into_iter().take(ORDERS) {
        let options = dfs::Options { order: Some(order), ..Default::default() };
        match dfs::beam(problem, &options, width, control) {
            Ok(None) | Err(Error::Memory { .. }) => {}
            found => return found,
        }
    }
    Ok(None)
}

/// How hard to try.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    Quick,
    Thorough,
}

impl Effort {
    /// Patching stops soon after `most_tries` tiles.
    pub fn guess(
        self,
        problem: &Problem,
        guesser: Guesser,
        most_tries: u64,
        control: &Control,
    ) -> Result<Option<Tiling>> {
        let matching = || matched(problem, control);
        let patches = |rounds| move || patching::find(problem, rounds, most_tries, control);
        let ways: &[Guesser] = match (self, problem.cell_count() <= SMALL) {
            (Self::Quick, true) => &[&matching],
            (Self::Quick, false) => &[&matching, &patches(QUICK_ROUNDS), guesser],
            (Self::Thorough, true) => &[],
            (Self::Thorough, false) => &[&patches(THOROUGH_ROUNDS)],
        };
        for way in ways {
            if let Some(mut tiling) = way()?.filter(|tiling| problem.is_tiling(tiling)) {
                tiling.sort_unstable();
                return Ok(Some(tiling));
            }
        }
        Ok(None)
    }
}
