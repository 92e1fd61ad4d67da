//! What a board would have told the engines, recovered from a DLX file.

use std::sync::Arc;

use tilecount_search::Problem;
use tilecount_search::problem::{CellId, Hints, Symmetry};

use super::automorphisms;

/// Only the search has a use for these hints, and it does not finish problems with more entries.
const MOST_ENTRIES: usize = 1 << 18;

struct Recovered {
    /// The same problem, without these hints.
    problem: Problem,
    is_solid: bool,
}

/// The same problem, with hints if it is small.
pub fn hinted(problem: Problem) -> Problem {
    if problem.covers().items().len() + problem.uses().items().len() > MOST_ENTRIES {
        return problem;
    }
    let same: Vec<CellId> = (0..problem.cell_count() as CellId).collect();
    let hints = Recovered { is_solid: is_solid(&problem), problem: problem.clone() };
    problem.renumbered(&same, Arc::new(hints))
}

impl Hints for Recovered {
    /// Perhaps only some, which is enough for the `symmetry` rule but not for `--distinct`.
    fn symmetries(&self) -> Option<Box<dyn Iterator<Item = Symmetry> + '_>> {
        Some(Box::new(automorphisms::subgroup(&self.problem).into_iter()))
    }

    fn is_solid(&self) -> bool {
        self.is_solid
    }
}

/// Whether many cells have five or six neighbours of which no two touch, as cubes do and squares,
/// triangles and hexagons do not. Two-cell tiles are never rigid enough for it to matter.
fn is_solid(problem: &Problem) -> bool {
    let neighbours = problem.neighbours();
    let is_cube = |beside: &&[CellId]| {
        let touch =
            |a: &CellId| beside.iter().any(|b| neighbours[*a as usize].binary_search(b).is_ok());
        (5..=6).contains(&beside.len()) && !beside.iter().any(touch)
    };
    problem.covers().iter().any(|cells| cells.len() > 2)
        && 5 * neighbours.iter().filter(is_cube).count() > neighbours.len()
}
