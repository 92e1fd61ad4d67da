//! One tiling, all of them, or random ones.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tilecount_puzzle::tilings;
use tilecount_search::{Control, Error as Cause};

use super::{Error, Limits, Puzzle, Tiling};

/// [`Tilings::next_few`] looks for more for this long, and for at most this many.
const MOMENT: Duration = Duration::from_millis(2);
const MOST_AT_ONCE: usize = 512;

/// Which tilings to list. The default is all of them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Listing {
    /// Only one of those that the board's symmetries carry to each other.
    pub distinct: bool,
    /// At most this many.
    pub limit: Option<u64>,
}

impl Puzzle {
    /// Some tiling, or `None` if there is none.
    pub fn solve(&self, limits: &Limits) -> Result<Option<Tiling>, Error> {
        let found = tilings::find(self.inner(), &limits.control())?;
        Ok(found.map(|placements| Tiling::new(self, placements)))
    }

    /// `how_many` independent tilings, each exactly uniform or in proportion to its weight, or none
    /// if there is none. They depend on the seed, and not on the number of threads.
    pub fn sample(
        &self,
        seed: u64,
        how_many: usize,
        limits: &Limits,
    ) -> Result<Vec<Tiling>, Error> {
        let drawn = tilings::sample(self.inner(), seed, how_many, &limits.control())?;
        Ok(drawn.into_iter().map(|placements| Tiling::new(self, placements)).collect())
    }

    /// The tilings, found as they are asked for. The time limit runs from now. An error is the
    /// last item.
    ///
    /// ```
    /// use tilecount::{Board, Limits, Listing, Puzzle, Tiles};
    ///
    /// let puzzle = Puzzle::new(&Board::rectangle(2, 3)?, &Tiles::default())?;
    /// let mut pictures = Vec::new();
    /// for tiling in puzzle.tilings(Listing::default(), &Limits::default()) {
    ///     pictures.push(tiling?.to_string());
    /// }
    /// pictures.sort();
    /// assert_eq!(pictures, ["A A B\nC C B", "A B B\nA C C", "A B C\nA B C"]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn tilings(&self, Listing { distinct, limit }: Listing, limits: &Limits) -> Tilings {
        let search =
            tilings::Tilings::new(self.inner.clone(), tilings::Listing { distinct, limit });
        Tilings {
            search: Some(search),
            failure: None,
            puzzle: self.clone(),
            control: limits.control(),
        }
    }
}

/// The iterator of [`Puzzle::tilings`].
pub struct Tilings {
    /// `None` after the last tiling, or an error.
    search: Option<tilings::Tilings<Arc<tilecount_puzzle::Puzzle>>>,
    /// An error that has yet to be reported.
    failure: Option<Cause>,
    puzzle: Puzzle,
    control: Control,
}

impl Tilings {
    /// The next tiling and those that follow within a moment, for a caller to whom each call is
    /// costly. It is empty when there are no more.
    pub fn next_few(&mut self) -> Result<Vec<Tiling>, Error> {
        let mut few = Vec::from_iter(self.next().transpose()?);
        let brief = self.control.clone().with_timeout(MOMENT);
        while let Some(search) =
            self.search.as_mut().filter(|_| few.len() < MOST_AT_ONCE && brief.check().is_ok())
        {
            match search.next(&brief) {
                Ok(Some(placements)) => few.push(Tiling::new(&self.puzzle, placements)),
                Ok(None) => self.search = None,
                Err(Cause::Timeout) => break,
                Err(failure) => (self.search, self.failure) = (None, Some(failure)),
            }
        }
        Ok(few)
    }
}

impl Iterator for Tilings {
    type Item = Result<Tiling, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(search) = &mut self.search else { return Some(Err(self.failure.take()?.into())) };
        let found = search.next(&self.control).transpose();
        if !matches!(found, Some(Ok(_))) {
            self.search = None;
        }
        Some(found?.map(|placements| Tiling::new(&self.puzzle, placements)).map_err(Error::from))
    }
}

impl fmt::Debug for Tilings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tilings").finish_non_exhaustive()
    }
}
