//! Pruning profiles, with rules written in Python.

use pyo3::prelude::*;
use tilecount::{BigUint, SearchState, UserRule};

use crate::call::{Call, Wait};
use crate::keywords::Keywords;
use crate::puzzle::Puzzle;
use crate::report::Report;

/// A rule's name, a state that it cut wrongly, and a tiling through that state.
type Unsound = (String, Option<Report>, Option<Report>);
/// Each strategy's exact count, the quickest strategy, the unsound rules and the report.
type Profile = (Vec<Option<BigUint>>, Option<String>, Vec<Unsound>, Report);

/// Each rule is given the depth, the uncovered cells, the uncovered items and the pieces left.
#[pyfunction]
pub fn profile(
    py: Python,
    call: &Call,
    puzzle: &Puzzle,
    rules: Vec<(String, Py<PyAny>)>,
    keywords: Keywords,
) -> PyResult<Profile> {
    let options = keywords.finish()?;
    let rules = rules.into_iter().map(|(name, rule)| {
        let caller = call.caller();
        UserRule::new(name, move |state: &SearchState| {
            let (cells, items): (Vec<_>, Vec<_>) =
                (state.uncovered().collect(), state.uncovered_items().collect());
            let left: Vec<_> = state
                .pieces_left()
                .map(|(piece, left)| (piece, *left.start(), *left.end()))
                .collect();
            caller.call(|py| rule.call1(py, (state.depth(), cells, items, left))?.is_truthy(py))
        })
    });
    let rules: Vec<UserRule> = rules.collect();
    puzzle.ask(py, call, Wait::PastTimeouts, move |puzzle, limits| {
        let profile = puzzle.profile(&options, &rules, limits)?;
        let unsound = profile.unsound().into_iter();
        let unsound: Vec<Unsound> = unsound
            .map(|one| (one.rule, one.cut.map(Report::from), one.tiling.map(Report::from)))
            .collect();
        if unsound.is_empty() {
            profile.check()?;
        }
        let (counts, best) =
            (profile.rows().into_iter().map(|row| row.count).collect(), profile.best());
        Ok((counts, best, unsound, Report::new(profile, |profile, _| profile.svg().map(Some))))
    })
}
