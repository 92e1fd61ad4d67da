//! The tilings one at a time: all of them, or one from each class under the symmetries.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::best::{self, Descent, Level};
use super::classes::Classes;
use super::guess::Guesser;
use super::search::Search;
use super::{Tiling, without_statistics};
use crate::problem::{PlacementId, Weights};
use crate::{Control, Problem, Reservation, Result, weighted};

/// Which tilings to list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listing {
    /// Only one of those that symmetries carry into each other.
    pub distinct: bool,
    /// At most this many.
    pub limit: Option<u64>,
}

/// A listing in progress. It borrows nothing, so each call must be given the same problem. Without a
/// limit, its memory does not grow with the number of tilings.
pub struct Tilings {
    listing: Listing,
    listed: u64,
    /// `None` until the first tiling is asked for.
    started: Option<Started>,
}

struct Started {
    /// `None` if no tiling is left to search for.
    search: Option<Search>,
    searched: Searched,
    /// A tiling that was found on the way, and is still to be shown.
    first: Option<Tiling>,
    classes: Option<Classes>,
}

/// The problem that the search runs on.
enum Searched {
    Given,
    /// The given one with no factors or statistics.
    Stripped {
        problem: Box<Problem>,
        _memory: Reservation,
    },
    Best(Box<Level>),
}

impl Tilings {
    /// Does no work yet.
    pub fn new(listing: Listing) -> Self {
        Self { listing, listed: 0, started: None }
    }

    /// The next tiling. After a timeout or an interrupt, another call goes on.
    pub fn next(
        &mut self,
        problem: &Problem,
        guesser: Guesser,
        control: &Control,
    ) -> Result<Option<Tiling>> {
        if Some(self.listed) == self.listing.limit {
            return Ok(None);
        }
        let started = match &mut self.started {
            Some(started) => started,
            none => none.insert(Started::new(problem, self.listing, guesser, control)?),
        };
        while let Some(tiling) = started.next(problem, guesser, control)? {
            if started.classes.as_mut().is_none_or(|classes| classes.is_listed_as(&tiling)) {
                self.listed += 1;
                return Ok(Some(tiling));
            }
        }
        Ok(None)
    }
}

impl Started {
    fn new(given: &Problem, listing: Listing, guesser: Guesser, control: &Control) -> Result<Self> {
        let is_single = listing.limit == Some(1);
        let classes =
            (listing.distinct && !is_single).then(|| Classes::new(given, listing.limit, control));
        let classes = classes.transpose()?;
        let mut problem = without_statistics(given);
        if problem.weights().factors.is_some() {
            let weights = Weights { factors: None, ..problem.weights().clone() };
            problem = Cow::Owned(problem.with_weights(weights));
        }
        let (search, first) = match &problem.weights().objective {
            None => {
                let mut search = Search::new(&problem, control)?;
                let first =
                    if is_single { search.guess(&problem, guesser, control)? } else { None };
                (Some(search), first)
            }
            Some(objective) => match best::descend(&problem, objective, guesser, control)? {
                Descent::Best(best) => {
                    let (level, first, search) = *best;
                    let (first, search) = (Some(level.in_parent(first)), Some(search));
                    let searched = Searched::Best(Box::new(level));
                    return Ok(Self { search, searched, first, classes });
                }
                // One best tiling needs no counts, and so far less memory than a listing.
                Descent::Indexed(index) if is_single => {
                    let mut best = weighted::best(&index, &problem, control)?;
                    best.iter_mut().for_each(|tiling| tiling.sort_unstable());
                    (None, best)
                }
                Descent::Indexed(index) => (Some(Search::of_index(index)), None),
                Descent::NoTiling => (None, None),
            },
        };
        let searched = match problem {
            Cow::Borrowed(_) => Searched::Given,
            Cow::Owned(problem) => {
                let _memory = control.reserve(problem.bytes())?;
                Searched::Stripped { problem: Box::new(problem), _memory }
            }
        };
        Ok(Self { search, searched, first, classes })
    }

    fn next(
        &mut self,
        given: &Problem,
        guesser: Guesser,
        control: &Control,
    ) -> Result<Option<Tiling>> {
        let (None, Some(search)) = (&self.first, &mut self.search) else {
            return Ok(self.first.take());
        };
        match &self.searched {
            Searched::Given => search.next(given, guesser, control),
            Searched::Stripped { problem, .. } => search.next(problem, guesser, control),
            Searched::Best(level) => {
                let found = search.next(&level.problem, &|| level.guess(guesser), control)?;
                Ok(found.map(|tiling| level.in_parent(tiling)))
            }
        }
    }
}

/// Calls `visit` once with each tiling, until it breaks.
pub fn list(
    problem: &Problem,
    listing: Listing,
    control: &Control,
    visit: &mut dyn FnMut(&[PlacementId]) -> ControlFlow<()>,
) -> Result<()> {
    let mut tilings = Tilings::new(listing);
    while let Some(tiling) = tilings.next(problem, &|| Ok(None), control)?
        && visit(&tiling).is_continue()
    {}
    Ok(())
}
