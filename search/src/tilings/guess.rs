//! Quick ways to one tiling of a board that is far too large to search. They may miss one.

use super::{Tiling, patching};
use crate::{Control, Error, Problem, Result, matching};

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
    match Effort::Quick.guess(problem, guesser, control)? {
        None => Effort::Thorough.guess(problem, guesser, control),
        found => Ok(found),
    }
}

/// How hard to try.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    Quick,
    Thorough,
}

impl Effort {
    pub fn guess(
        self,
        problem: &Problem,
        guesser: Guesser,
        control: &Control,
    ) -> Result<Option<Tiling>> {
        let matching = || matched(problem, control);
        let patches = |rounds| move || patching::find(problem, rounds, control);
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
