//! Chooses how the frontier engine holds its layers: in an index of covered cells, in one of open
//! tiles, or hashed. Only the first knows each placement, so the others serve plain counts alone.

use super::{Method, cost};
use crate::frontier::hashed::{Contest, States};
use crate::frontier::{Arithmetic, Index, Schedule, Selection};
use crate::order::Order;
use crate::{Control, Error, Problem, Result};

/// Tiles stay open only if some have this many cells, and the covered cells would have about 2 to
/// this power states. Below either, a search for their tails takes longer than it can save.
const LEAST_OPEN_TILE: usize = 6;
const LEAST_OPEN_STATES_LOG2: f64 = 20.0;

/// An index of open tiles that pays is small: this is a tenth of a second.
const OPEN_INDEX_WORK: u64 = 1 << 22;

/// Open tiles are hashed from this many placements for each cell: heptominoes, but not hexominoes.
const MANY_PLACEMENTS: usize = 150;

/// Below this entropy dead ends may swamp the index. Y pentominoes have -0.05, and L tetrominoes 0.13.
const DOUBTFUL_ENTROPY: f64 = 0.15;

/// A longer board has too many tilings for hashed layers, or so few states that the index is quick.
const MOST_HASHED_CELLS: usize = 1 << 12;

/// The operations that the index gets before any layer is hashed: a twentieth of a second.
const HEAD_START: u64 = 1 << 20;

/// After that it gets an operation for this many of the states that hashing is expected to visit.
/// Where the index wins it wins by far, so a small share finds that out.
const STATES_AN_OPERATION: f64 = 16.0;

/// What a method is chosen for, and what choosing it may take.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// Whether only the number of tilings is wanted.
    pub is_count: bool,
    /// Past this many operations the choice is given up, with [`Error::TooMuchWork`].
    pub most_work: u64,
    /// Hashed layers count while they are chosen, and that can be neither saved nor shared. They are
    /// dropped once they are expected to have more states than this.
    pub most_hashed: f64,
}

impl Scope {
    /// For any question.
    pub const TILINGS: Self = Self { is_count: false, most_work: u64::MAX, most_hashed: 0.0 };

    /// For a count that is done at one go.
    pub const COUNT: Self =
        Self { is_count: true, most_work: u64::MAX, most_hashed: f64::INFINITY };
}

pub(super) struct Layering<'a> {
    problem: &'a Problem,
    /// The order that was asked for, if any.
    order: Option<Order>,
    /// That order, or all that are worth a try.
    pub candidates: Vec<(f64, Order)>,
    /// `None` once the index has been declined.
    selection: Option<Selection<'a>>,
    scope: Scope,
    control: &'a Control,
}

impl<'a> Layering<'a> {
    pub fn new(
        problem: &'a Problem,
        order: Option<Order>,
        mut scope: Scope,
        control: &'a Control,
    ) -> Result<Self> {
        let candidates = match &order {
            Some(order) => vec![(f64::INFINITY, order.clone())],
            None => Order::ranked(problem, control)?,
        };
        scope.is_count &= problem.weights().is_plain() && problem.budgets().is_empty();
        Ok(Self {
            problem,
            order,
            selection: Some(Selection::new(problem, candidates.clone())),
            candidates,
            scope,
            control,
        })
    }

    /// The best of the three, however long that takes.
    pub fn best(&mut self) -> Result<Method> {
        if let Some(method) = self.open_tiles()? {
            return Ok(method);
        }
        if let Some(method) = self.hashed()? {
            return Ok(method);
        }
        self.try_index(u64::MAX)?.ok_or(Error::TooMuchWork)
    }

    /// The index of covered cells, if it is built within so much `work` in all.
    pub fn index(&mut self, work: u64) -> Result<Option<Method>> {
        match self.try_index(work) {
            // The plan has too many moves.
            Err(Error::Declined(_)) => Ok(None),
            outcome => outcome,
        }
    }

    fn try_index(&mut self, work: u64) -> Result<Option<Method>> {
        let Some(mut selection) = self.selection.take() else { return Ok(None) };
        match selection.advance(work.min(self.scope.most_work), self.control)? {
            Some(index) if self.scope.is_count => {
                Ok(Some(index.with_half_turn(self.problem, self.control)?.into()))
            }
            Some(index) => Ok(Some(index.into())),
            None if work > self.scope.most_work => Err(Error::TooMuchWork),
            None => {
                self.selection = Some(selection);
                Ok(None)
            }
        }
    }

    /// If the tiles allow an index of open tiles, the quicker of that and the usual one.
    pub fn open_tiles(&mut self) -> Result<Option<Method>> {
        let Self { problem, control, .. } = *self;
        let is_worth_a_try = self.scope.is_count
            && self.candidates[0].0 >= LEAST_OPEN_STATES_LOG2
            && has_large_tiles(problem);
        let mut open: Option<Index> = None;
        for (_, order) in self.candidates.iter().filter(|_| is_worth_a_try) {
            let index = Index::open(problem, order.clone(), OPEN_INDEX_WORK, control)?;
            open = open.into_iter().chain(index).min_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        }
        let Some(open) = open else { return Ok(None) };
        // Merely to draft the usual plan takes some twenty operations' time for each cell of each tile.
        let work = (seconds(&open) * cost::OPERATIONS_PER_SECOND / 10.0) as u64;
        let is_affordable = work > 20 * problem.covers().items().len() as u64;
        Ok(Some(
            match is_affordable.then(|| self.index(work.min(OPEN_INDEX_WORK))).transpose()? {
                Some(Some(Method::Frontier(usual))) if seconds(&usual) < seconds(&open) => {
                    Method::Frontier(usual)
                }
                _ => open.into(),
            },
        ))
    }

    /// If the tiles are rigid or very many, their count by hashed layers, or the index if that proves
    /// quicker. `None` if hashing meets a limit first.
    pub fn hashed(&mut self) -> Result<Option<Method>> {
        let Self { problem, control, scope, .. } = *self;
        let cells = problem.cell_count();
        let states = match problem.covers().len() {
            _ if !scope.is_count || scope.most_hashed == 0.0 || control.is_spread() => {
                return Ok(None);
            }
            _ if cells > MOST_HASHED_CELLS => return Ok(None),
            placements if placements >= MANY_PLACEMENTS * cells => States::Open,
            _ if is_rigid(problem) => States::Covered,
            _ => return Ok(None),
        };
        if let Some(index) = self.index(HEAD_START)? {
            return Ok(Some(index));
        }
        let orders = match &self.order {
            Some(order) => vec![order.clone()],
            None => Order::both_ways(problem, control)?,
        };
        let mut contest = Contest::new(problem, orders, states, control)?;
        let mut turn = HEAD_START / 16;
        while let Some(forecast) = contest.forecast().filter(|&states| states <= scope.most_hashed)
        {
            // A hashed state takes several operations' time.
            if turn > scope.most_work / 8 {
                return Err(Error::TooMuchWork);
            }
            // The index has one thread, so it goes on beside the others.
            let work = ((forecast / STATES_AN_OPERATION) as u64).min(16 * turn);
            let (hashed, index) =
                rayon::join(|| contest.advance(turn, control), || self.index(work));
            if let Some(hashed) = hashed? {
                return Ok(Some(Method::Hashed(hashed)));
            }
            match index {
                Ok(Some(Method::Frontier(index))) => {
                    let hashing =
                        contest.forecast().unwrap_or(f64::INFINITY) / cost::HASHED_PER_SECOND;
                    // The forecast is low, and the index is sure.
                    if seconds(&index) < 10.0 * hashing {
                        return Ok(Some(Method::Frontier(index)));
                    }
                }
                Ok(_) | Err(Error::Memory { .. }) => {}
                Err(error) => return Err(error),
            }
            turn += turn / 2;
        }
        drop(contest);
        self.selection.get_or_insert_with(|| Selection::new(problem, self.candidates.clone()));
        Ok(None)
    }
}

/// Whether tiles may be worth keeping open.
pub(crate) fn has_large_tiles(problem: &Problem) -> bool {
    problem.covers().iter().any(|cells| cells.len() >= LEAST_OPEN_TILE)
}

/// Whether dead ends may swamp the index.
pub(crate) fn is_rigid(problem: &Problem) -> bool {
    cost::entropy(problem) < DOUBTFUL_ENTROPY
}

fn seconds(index: &Index) -> f64 {
    Schedule::new(index, Arithmetic::Exact, u64::MAX).seconds()
}
