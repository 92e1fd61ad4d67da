//! Every tiling of a problem once, from whichever engine gets to them.
//!
//! The depth-first search comes first, since it needs no set-up. Whenever it has gone long without
//! a tiling, something else gets a turn: a guess for it to start from, or the frontier engine's
//! index, which has no dead ends. Turns are measured in work, so the order is the same on every run.

use foldhash::HashSet;
use num_bigint::BigUint;

use super::guess::{self, Effort, Guesser};
use super::{Tiling, patching};
use crate::dfs::{self, Step};
use crate::frontier::Index;
use crate::order::Order;
use crate::problem::{BudgetKind, Use};
use crate::{Control, Error, Problem, Reservation, Result, weighted};

/// The steps of the search's first turn, a few milliseconds. A large board gets four for each cell.
const FIRST_TURN: u64 = 1 << 16;

/// Each turn is this many times as long as the last. An unfinished index is thrown away, so a larger
/// factor wastes less on those, and more on the search.
const GROWTH: u64 = 4;

/// The operations on its diagrams that the index gets for each step of the search. Where it suits the
/// problem it gets most of the time, and elsewhere a small share.
const OPERATIONS_A_STEP: u64 = 8;
const DOUBTFUL_OPERATIONS_A_STEP: u64 = 1;

/// The states that a pass over the index takes in the time of one step of the search.
const STATES_A_STEP: f64 = 32.0;

/// The most tiles, over all tilings, that are remembered so that the index can take over without
/// repeating one. It is also the most that one pass over the index gives.
const MOST_TILES: usize = 1 << 20;

pub(super) struct Search {
    engine: Engine,
    /// The steps that the search may take without a tiling before it counts as stalled.
    turn: u64,
    /// The guesses that are still worth trying, the next one last.
    guesses: Vec<Effort>,
    /// The tilings so far, unless they are too many.
    shown: Option<Shown>,
    /// A guess that has been shown, and that the search is still to pass.
    pending: Option<Tiling>,
}

enum Engine {
    /// Setting up the search costs more than guessing one tiling, so it waits until it is needed.
    NotStarted,
    Dfs(dfs::Listing),
    Ranks(Ranks),
    Finished,
}

struct Shown {
    tilings: Vec<Tiling>,
    tiles: usize,
    memory: Reservation,
}

impl Search {
    pub fn new(problem: &Problem, control: &Control) -> Result<Self> {
        let is_empty = guess::is_plainly_untileable(problem, control)?;
        Ok(Self {
            engine: if is_empty { Engine::Finished } else { Engine::NotStarted },
            turn: FIRST_TURN.max(4 * problem.cell_count() as u64),
            guesses: vec![Effort::Thorough, Effort::Quick],
            shown: Some(Shown { tilings: Vec::new(), tiles: 0, memory: control.reserve(0)? }),
            pending: None,
        })
    }

    /// A search that goes by the ranks of the tilings in `index` from the start.
    pub fn of_index(index: Box<Index>) -> Self {
        let engine = Engine::Ranks(Ranks::new(index, None));
        Self { engine, turn: 0, guesses: Vec::new(), shown: None, pending: None }
    }

    /// The first tiling, if a quick guess finds it. It must be the first call.
    pub fn guess(
        &mut self,
        problem: &Problem,
        guesser: Guesser,
        control: &Control,
    ) -> Result<Option<Tiling>> {
        if matches!(self.engine, Engine::NotStarted) {
            self.guesses = vec![Effort::Thorough];
            self.pending = self.try_guess(Effort::Quick, problem, guesser, control)?;
        }
        Ok(self.pending.clone())
    }

    /// The next tiling.
    pub fn next(
        &mut self,
        problem: &Problem,
        guesser: Guesser,
        control: &Control,
    ) -> Result<Option<Tiling>> {
        loop {
            match self.take_turn(problem, control)? {
                Step::Tiling(tiling) => return Ok(Some(tiling)),
                Step::Done => return Ok(None),
                Step::Paused => self.seek_help(problem, guesser, control)?,
            }
        }
    }

    /// The next tiling, if one turn finds it.
    pub fn take_turn(&mut self, problem: &Problem, control: &Control) -> Result<Step> {
        loop {
            match &mut self.engine {
                Engine::Finished => return Ok(Step::Done),
                Engine::Ranks(ranks) => {
                    return Ok(ranks.next(problem, control)?.map_or(Step::Done, Step::Tiling));
                }
                Engine::NotStarted => {
                    let mut listing = dfs::Listing::new(problem, &Default::default(), control)?;
                    listing.restart_at(self.pending.clone().unwrap_or_default());
                    self.engine = Engine::Dfs(listing);
                }
                Engine::Dfs(listing) => {
                    let mut step = listing.advance(self.turn, control)?;
                    if let Step::Tiling(tiling) = &mut step {
                        tiling.sort_unstable();
                        self.guesses.clear();
                        self.shown.take_if(|shown| !shown.add(tiling));
                        if self.pending.take().is_some() {
                            continue;
                        }
                    }
                    return Ok(step);
                }
            }
        }
    }

    /// Gives the index and the next guess their turns, while the search is stalled.
    fn seek_help(&mut self, problem: &Problem, guesser: Guesser, control: &Control) -> Result<()> {
        self.turn = self.turn.saturating_mul(GROWTH);
        if self.shown.is_some()
            && let Some(index) = self.affordable_index(problem, control)?
        {
            self.engine = Engine::Ranks(Ranks::new(Box::new(index), self.shown.take()));
        } else if let Some(effort) = self.guesses.pop()
            && let Some(tiling) = self.try_guess(effort, problem, guesser, control)?
            && let Engine::Dfs(listing) = &mut self.engine
        {
            listing.restart_at(tiling);
        }
        Ok(())
    }

    /// With no tile to spare, patching seldom ends well. It then gets no more than a turn, but gets one
    /// each time, and so does a beam search.
    fn try_guess(
        &mut self,
        effort: Effort,
        problem: &Problem,
        guesser: Guesser,
        control: &Control,
    ) -> Result<Option<Tiling>> {
        let is_limit =
            |taken: &Use| problem.budgets()[taken.budget as usize].kind == BudgetKind::Sum;
        if !problem.uses().iter().all(|uses| uses.iter().any(is_limit)) {
            return effort.guess(problem, guesser, u64::MAX, control);
        }
        self.guesses = vec![Effort::Thorough];
        match effort.guess(problem, guesser, patching::tries_in(problem, self.turn), control)? {
            None if self.turn > FIRST_TURN => guess::largest_first(problem, self.turn, control),
            found => Ok(found),
        }
    }

    fn affordable_index(&self, problem: &Problem, control: &Control) -> Result<Option<Index>> {
        let rate =
            if suits_listing(problem) { DOUBTFUL_OPERATIONS_A_STEP } else { OPERATIONS_A_STEP };
        let operations = self.turn.saturating_mul(rate);
        match Index::best_within(problem, Order::ranked(problem, control)?, operations, control) {
            Ok(index) => Ok(index.filter(|index| {
                index.states() <= self.turn as f64 * STATES_A_STEP
                    // A pass keeps several layers of counts that may be long.
                    && index.widest() * (64.0 + index.estimated_bits()) <= control.available() as f64
            })),
            Err(Error::Declined(_) | Error::Memory { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// The states of puzzles and of large tiles have no structure for an index to use, and a search passes
/// a few tilings long before one is built.
pub(super) fn suits_listing(problem: &Problem) -> bool {
    let limited = problem.hints().piece_limits().into_iter().flatten().filter(|&max| max > 0);
    limited.count() >= 5 || problem.covers().iter().map(<[_]>::len).min() >= Some(6)
}

impl Shown {
    /// False if there is no room.
    fn add(&mut self, tiling: &Tiling) -> bool {
        self.tilings.push(tiling.clone());
        self.tiles += tiling.len();
        self.tiles <= MOST_TILES && self.memory.grow(4 * tiling.len() as u64 + 64).is_ok()
    }
}

/// The tilings of an index in the order of their ranks, a batch for each pass.
struct Ranks {
    index: Box<Index>,
    /// The rank of the first tiling of the next batch.
    next: u64,
    /// What is left of the latest batch, the last first.
    batch: Vec<Tiling>,
    is_last_batch: bool,
    skipped: HashSet<Tiling>,
    _memory: Option<Reservation>,
}

impl Ranks {
    fn new(index: Box<Index>, shown: Option<Shown>) -> Self {
        let (skipped, _memory) = match shown {
            Some(shown) => (shown.tilings.into_iter().collect(), Some(shown.memory)),
            None => Default::default(),
        };
        Self { index, next: 0, batch: Vec::new(), is_last_batch: false, skipped, _memory }
    }

    fn next(&mut self, problem: &Problem, control: &Control) -> Result<Option<Tiling>> {
        loop {
            match self.batch.pop() {
                Some(tiling) if self.skipped.contains(&tiling) => {}
                None if !self.is_last_batch => self.fill(problem, control)?,
                tiling => return Ok(tiling),
            }
        }
    }

    fn fill(&mut self, problem: &Problem, control: &Control) -> Result<()> {
        let most = (MOST_TILES / problem.cell_count().max(1)).max(1);
        let size = (16 + 15 * self.next).min(most as u64);
        let _memory = control.reserve(size * (4 * problem.cell_count() as u64 + 128))?;
        // The first rank that has not been asked for. Past the last tiling, any will do.
        let mut end = self.next;
        let mut rank = |total: &BigUint| {
            end += u64::from(*total > end.into());
            BigUint::from(end.saturating_sub(1))
        };
        // A problem with an objective comes here without its factors, so each tiling has one rank.
        let mut batch = match problem.weights().objective {
            None => self.index.sample(&mut rank, size as usize, control)?,
            Some(_) => weighted::sample(&self.index, problem, &mut rank, size as usize, control)?,
        };
        batch.iter_mut().for_each(|tiling| tiling.sort_unstable());
        batch.truncate((end - self.next) as usize);
        batch.reverse();
        (self.is_last_batch, self.batch, self.next) = (end - self.next < size, batch, end);
        Ok(())
    }
}
