//! Which sets of squares dominoes can cover.

use std::fmt;

use serde::Serialize;
use tilecount_bitboard::Region;
use tilecount_puzzle::reach;
pub use tilecount_puzzle::reach::{ReachEngine, ReachOptions};

use super::{BigUint, Board, Domino, Error, Limits};

/// Whether a run of dominoes ends in a board's cells, and what the search saw. It displays and
/// serialises as `tilecount reach` prints it.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Reach {
    answer: reach::Answer,
    #[serde(skip)]
    region: Region,
}

impl Board {
    /// Finds a run of dominoes on the board's rectangle that ends in exactly its cells, or exhausts
    /// the runs that could, without acting on the squares' colours.
    ///
    /// ```
    /// use tilecount::{Board, Limits};
    ///
    /// let reach = Board::load("mutilated:4")?.reach(&Default::default(), &Limits::default())?;
    /// assert!(!reach.is_reachable());
    /// assert_eq!((reach.balance(), reach.most_dominoes()), (Some([0, 0]), Some(6)));
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn reach(&self, options: &ReachOptions, limits: &Limits) -> Result<Reach, Error> {
        let no_board =
            |_| Error::input("reach needs a board of squares, not a graph or a DLX file");
        let region = self.region().map_err(no_board)?;
        let answer = reach::answer(region, options, &limits.control())?;
        answer.notes().for_each(|note| limits.note(note));
        Ok(Reach { answer, region: region.clone() })
    }
}

impl Reach {
    /// Whether there is such a run.
    pub fn is_reachable(&self) -> bool {
        self.answer.reachable
    }

    /// The run that was found, which [`run`](super::run) can play.
    pub fn run(&self) -> Option<&[Domino]> {
        self.answer.run.as_deref()
    }

    /// The number of states visited, if there was a search.
    pub fn states(&self) -> Option<&BigUint> {
        self.answer.states.as_ref()
    }

    /// The least and the greatest colour balance among those states.
    pub fn balance(&self) -> Option<[i64; 2]> {
        self.answer.balance
    }

    /// The most dominoes that fit on the board, unless a run was only replayed.
    pub fn most_dominoes(&self) -> Option<usize> {
        self.answer.most_dominoes
    }

    /// The board with the run on it, or chequered if there is none, as the text of an SVG file.
    pub fn svg(&self) -> Result<String, Error> {
        Ok(self.answer.svg(&self.region, &Limits::default().control())?)
    }
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.answer.fmt(f)
    }
}
