//! One tiling, all of them, or random ones.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use serde::{Deserialize, Serialize};
use tilecount_puzzle::tilings;
use tilecount_search::{Control, Error as Cause};

use super::{Error, Limits, Puzzle, Tiling};

/// An iterator works ahead by about this many cells of tilings, so that its threads seldom meet.
const CELLS_AHEAD: usize = 1 << 16;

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

    /// The tilings, found on another thread a little ahead of their use. An error is the last item.
    ///
    /// ```
    /// use tilecount::{Board, Limits, Listing, Puzzle, Tiles};
    ///
    /// let puzzle = Puzzle::new(&Board::rectangle(2, 3)?, &Tiles::default())?;
    /// let mut pictures = Vec::new();
    /// for tiling in puzzle.tilings(Listing::default(), &Limits::default())? {
    ///     pictures.push(tiling?.to_string());
    /// }
    /// pictures.sort();
    /// assert_eq!(pictures, ["A A B\nC C B", "A B B\nA C C", "A B C\nA B C"]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn tilings(&self, listing: Listing, limits: &Limits) -> Result<Tilings, Error> {
        let ahead = CELLS_AHEAD / self.inner().cell_count().max(16);
        let (sender, receiver) = mpsc::sync_channel(ahead);
        let (puzzle, control) = (self.clone(), limits.control().branch());
        let tilings = Tilings { receiver, ready: VecDeque::new(), ahead, control: control.clone() };
        // The search waits for its reader, so it must not hold a thread that other work needs.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map_err(|error| Cause::Io(format!("cannot start a thread: {error}")))?.spawn(
            move || {
                let outcome =
                    puzzle.list(listing, &control, |tiling| match sender.send(Ok(tiling)) {
                        Ok(()) => ControlFlow::Continue(()),
                        Err(_) => ControlFlow::Break(()),
                    });
                if let Err(error) = outcome {
                    let _ = sender.send(Err(error));
                }
            },
        );
        Ok(tilings)
    }

    /// Calls `visit` with each tiling until it breaks, on this thread.
    pub fn for_each_tiling(
        &self,
        listing: Listing,
        limits: &Limits,
        visit: impl FnMut(Tiling) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.list(listing, &limits.control(), visit)
    }

    fn list(
        &self,
        Listing { distinct, limit }: Listing,
        control: &Control,
        mut visit: impl FnMut(Tiling) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut visit = |placements: &[_]| visit(Tiling::new(self, placements.to_vec()));
        if limit == Some(1) {
            // One tiling can be had by methods that do not list.
            let _ = tilings::find(self.inner(), control)?.map(|found| visit(&found));
            return Ok(());
        }
        Ok(tilings::list(self.inner(), tilings::Listing { distinct, limit }, control, &mut visit)?)
    }
}

/// The iterator of [`Puzzle::tilings`]. Dropping it stops the search.
pub struct Tilings {
    receiver: Receiver<Result<Tiling, Error>>,
    ready: VecDeque<Result<Tiling, Error>>,
    ahead: usize,
    control: Control,
}

impl Iterator for Tilings {
    type Item = Result<Tiling, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            // Taking many at once wakes the search once for them all.
            self.ready.push_back(self.receiver.recv().ok()?);
            self.ready.extend(self.receiver.try_iter().take(self.ahead));
        }
        self.ready.pop_front()
    }

    /// The lower bound is the number that can be had without waiting.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), None)
    }
}

impl Drop for Tilings {
    fn drop(&mut self) {
        self.control.interrupt();
    }
}
