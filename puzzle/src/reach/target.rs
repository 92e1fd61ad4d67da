//! The set of squares that a run is to end in.

use tilecount_bitboard::{Cell, Grid, Orient, Region, Surface};
use tilecount_formats::read;

use super::{Domino, Square, State, run};
use crate::{Puzzle, Rules};
use tilecount_search::matching;
use tilecount_search::problem::PlacementId;
use tilecount_search::{Control, Error, Result};

/// Some squares of a rectangular board. Runs take place on the whole board.
#[derive(Clone, Debug)]
pub struct Target {
    pub(super) region: Region,
    pub(super) start: State,
}

impl Target {
    /// The cells of `region`, on the rectangle of its box.
    pub fn new(region: &Region) -> Result<Self> {
        if region.grid() != Grid::Square {
            return Err(Error::input(format!(
                "reach needs a board of squares, not a {} grid; use `explain` or `solve`",
                region.grid()
            )));
        }
        if region.surface() != Surface::Plane || region.walls().next().is_some() {
            return Err(Error::input(
                "runs take place on a flat rectangle, with no layers, joined edges or walls; for \
                 other boards use `explain` or `solve`",
            ));
        }
        let size = region.size();
        let start = State::empty(size.rows, size.columns).expect("a region is within the limit");
        Ok(Self { region: region.clone(), start })
    }

    /// The empty board.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// Squares of the top-left corner's colour, less those of the other.
    pub fn balance(&self) -> i64 {
        self.region.cells().map(|cell| if is_light(cell) { 1 } else { -1 }).sum()
    }

    /// A longest run inside the target, from a maximum matching. It relies on the colouring, so it
    /// plays no part in a search.
    pub fn longest_run(&self, control: &Control) -> Result<Vec<Domino>> {
        let puzzle = self.puzzle(control)?;
        Ok(dominoes(&puzzle, &matching::maximum(&puzzle, control)?))
    }

    /// Checks that `end` covers exactly the target or, given `squares`, that many squares of it.
    pub fn check_end(&self, end: &State, squares: Option<usize>) -> Result<()> {
        let fail = |why: String| Err(Error::Check(format!("the run is legal, but {why}")));
        let mut covered = end.covered().map(|(row, column)| Cell::flat(row, column));
        if let Some(stray) = covered.find(|&cell| !self.region.contains(cell)) {
            return fail(format!("it covers {stray}, which is outside the target"));
        }
        let (found, area) = (end.covered().count(), self.region.area());
        match (squares, self.region.cells().find(|&cell| !end.is_covered(square(cell)))) {
            (Some(wanted), _) if found != wanted => {
                fail(format!("it covers {found} squares, not {wanted}"))
            }
            (None, Some(open)) => fail(format!(
                "it covers {found} of the target's {area} squares; the first left open is {open}"
            )),
            _ => Ok(()),
        }
    }

    /// Plays a run that was found on the model, and checks where it ends.
    pub fn confirm(&self, dominoes: &[Domino], squares: Option<usize>) -> Result<()> {
        let end = run(&self.start, dominoes.iter().copied());
        self.check_end(&end.map_err(|error| Error::Check(error.to_string()))?, squares)
    }

    /// The placements of a domino inside the target.
    pub(super) fn puzzle(&self, control: &Control) -> Result<Puzzle> {
        let domino = read::tiles("domino", Orient::Free, &self.region)?;
        Puzzle::with_rules(&self.region, &domino, &Rules::default(), control)
    }
}

/// Whether `cell` has the colour of the top-left corner. Searches observe this and never act on it.
pub(super) fn is_light(cell: Cell) -> bool {
    (cell.row + cell.column) % 2 == 0
}

pub(super) fn square(cell: Cell) -> Square {
    (cell.row, cell.column)
}

/// `placements` as a run, in reading order.
pub(super) fn dominoes(puzzle: &Puzzle, placements: &[PlacementId]) -> Vec<Domino> {
    let half =
        |id: PlacementId, half: usize| puzzle.cells()[puzzle.covers()[id as usize][half] as usize];
    let mut run: Vec<Domino> =
        placements.iter().map(|&id| [0, 1].map(|h| square(half(id, h)))).collect();
    run.sort_unstable();
    run
}
