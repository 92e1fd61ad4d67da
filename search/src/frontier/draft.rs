//! The moves of each step, in terms of the whole problem's cells and budgets.

use crate::order::Order;
use crate::problem::{Budget, BudgetKind, CellId, PlacementId};
use crate::{Control, Error, Lists, Problem, Reservation, Result};

/// A step with more moves than this is better left to another engine.
const MAX_MOVES: usize = 1 << 20;

/// A budget used from this many cells or fewer belongs to its place on the frontier.
const LOCAL_CELLS: usize = 64;

/// What one bit of a state stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    Covered(CellId),
    Used {
        budget: u32,
        bit: u32,
    },
    /// Some open tile has the tail of this number.
    Open(u32),
}

/// A meaning and its rank in the diagram's order.
pub(super) type Variable = (u32, Meaning);

/// A move in terms of the whole problem: `(variable, before, after)`.
pub(super) type Draft = Vec<(Variable, bool, bool)>;

/// The moves of a step, each with the tile that it places, and the memory that they take.
pub(super) type Drafts = (Vec<(Draft, Option<PlacementId>)>, Reservation);

/// What a change takes as a draft, and again in its step.
const CHANGE_BYTES: usize = 48;

/// Checks `control` at every so many values of `step`, each of which takes under a millisecond.
#[inline]
pub(super) fn pace(step: usize, control: &Control) -> Result<()> {
    if step.is_multiple_of(256) { control.check() } else { Ok(()) }
}

/// The places in the scan from which a budget is used.
#[derive(Clone, Copy)]
struct Reach {
    places: usize,
    last: usize,
    /// The least and the greatest of their ranks across the scan.
    ranks: (u32, u32),
}

impl Reach {
    /// Where the budget's bits stand among the cells'. Near the cells that change them, they keep
    /// diagrams small and runs long.
    fn rank(self, budget: Budget, order: &Order) -> u32 {
        let cells = order.cells.len();
        let beside_last = || order.across[order.cells[self.last] as usize];
        match budget.kind {
            _ if self.places == 0 => u32::MAX,
            // A need for a line along the scan is local, however long the line is.
            BudgetKind::Shared if (self.ranks.1 - self.ranks.0) as usize <= cells / 2 => {
                beside_last()
            }
            // One for a line across it is changed all along the frontier. Last, it would cut every run.
            BudgetKind::Shared => 0,
            BudgetKind::Sum if self.places <= LOCAL_CELLS.min(cells / 2) => beside_last(),
            BudgetKind::Sum => u32::MAX,
        }
    }
}

/// Writes out the moves of each step.
pub(super) struct Drafter<'a> {
    problem: &'a Problem,
    across: &'a [u32],
    /// For each place in the scan, the placements whose first cell is there.
    starting: Lists<PlacementId>,
    /// For each number of cells passed, the budgets that no later placement uses.
    pub closing: Lists<u32>,
    budget_ranks: Vec<u32>,
    control: &'a Control,
    _memory: Reservation,
}

impl<'a> Drafter<'a> {
    pub fn new(problem: &'a Problem, order: &'a Order, control: &'a Control) -> Result<Self> {
        let (len, covers, budgets) = (problem.cell_count(), problem.covers(), problem.budgets());
        let _memory = control.reserve((20 * len + 8 * covers.len() + 48 * budgets.len()) as u64)?;
        let (positions, mut firsts) = (order.positions(), Vec::with_capacity(covers.len()));
        for (placement, cells) in covers.iter().enumerate() {
            pace(placement, control)?;
            firsts.extend(cells.iter().map(|&cell| positions[cell as usize]).min());
        }
        let starting = Lists::grouped(len, firsts.iter().map(|&first| first as usize).zip(0..));
        let mut reaches = vec![Reach { places: 0, last: 0, ranks: (u32::MAX, 0) }; budgets.len()];
        for (place, placements) in starting.iter().enumerate() {
            pace(place, control)?;
            let rank = order.across[order.cells[place] as usize];
            for taken in placements.iter().flat_map(|&one| &problem.uses()[one as usize]) {
                let Reach { places, last, ranks } = &mut reaches[taken.budget as usize];
                *places += usize::from(*places == 0 || *last != place);
                (*last, *ranks) = (place, (ranks.0.min(rank), ranks.1.max(rank)));
            }
        }
        let ends = reaches.iter().map(|reach| if reach.places == 0 { 0 } else { reach.last + 1 });
        let ends = ends.zip(0..).filter(|&(_, budget)| Some(budget) != problem.tally());
        let closing = Lists::grouped(len + 1, ends);
        let budget_ranks =
            reaches.iter().zip(budgets).map(|(reach, &one)| reach.rank(one, order)).collect();
        Ok(Self {
            problem,
            across: &order.across,
            starting,
            closing,
            budget_ranks,
            control,
            _memory,
        })
    }

    pub fn covered(&self, cell: CellId) -> Variable {
        (self.across[cell as usize], Meaning::Covered(cell))
    }

    pub fn counter(&self, budget: u32) -> impl Iterator<Item = Variable> + use<> {
        let bits = u32::BITS - self.problem.budgets()[budget as usize].max.leading_zeros();
        let rank = self.budget_ranks[budget as usize];
        (0..bits).map(move |bit| (rank, Meaning::Used { budget, bit }))
    }

    fn recount(
        &self,
        budget: u32,
        from: u32,
        to: u32,
    ) -> impl Iterator<Item = (Variable, bool, bool)> {
        let bits = self.counter(budget).zip(0..);
        bits.map(move |(var, bit)| (var, from >> bit & 1 == 1, to >> bit & 1 == 1))
    }

    /// Either the cell is covered already, or a tile starts on it.
    pub fn moves(&self, place: usize, cell: CellId) -> Result<Drafts> {
        let mut moves = vec![(vec![(self.covered(cell), true, false)], None)];
        let (mut memory, mut changes) = (self.control.reserve(0)?, 0);
        for &placement in &self.starting[place] {
            let cells = self.problem.covers()[placement as usize].iter();
            let mut drafts: Vec<Draft> =
                vec![cells.map(|&other| (self.covered(other), false, other != cell)).collect()];
            for taken in &self.problem.uses()[placement as usize] {
                let (budget, amount) =
                    (self.problem.budgets()[taken.budget as usize], taken.amount);
                // The totals that this use may follow.
                let (count, step) = match budget.kind {
                    BudgetKind::Sum => (budget.max - amount + 1, 1),
                    BudgetKind::Shared => (2, amount),
                };
                let (more, len) = (
                    drafts.len() * count as usize,
                    drafts[0].len() + self.counter(taken.budget).count(),
                );
                self.admit(moves.len() + more, changes + more * len, &mut memory)?;
                let extended = |draft: &Draft, from: u32| {
                    let to = budget.after(from, amount).expect("the total leaves room");
                    draft.iter().copied().chain(self.recount(taken.budget, from, to)).collect()
                };
                let each = drafts
                    .iter()
                    .flat_map(|draft| (0..count).map(move |at| extended(draft, at * step)));
                drafts = each.collect();
            }
            changes += drafts.len() * drafts[0].len();
            moves.extend(drafts.into_iter().map(|draft| (draft, Some(placement))));
        }
        memory.resize((CHANGE_BYTES * changes) as u64)?;
        Ok((moves, memory))
    }

    /// Clears a counter that has ended within its range.
    pub fn closings(&self, budget: u32) -> Result<Drafts> {
        let Budget { min, max, .. } = self.problem.budgets()[budget as usize];
        let (count, mut memory) = ((min..max + 1).len(), self.control.reserve(0)?);
        self.admit(count, count * self.counter(budget).count(), &mut memory)?;
        let closing = |total| (self.recount(budget, total, 0).collect(), None);
        Ok(((min..=max).map(closing).collect(), memory))
    }

    /// Makes room for a step of this size.
    fn admit(&self, moves: usize, changes: usize, memory: &mut Reservation) -> Result<()> {
        if moves > MAX_MOVES {
            return Err(Error::declined(
                "these limits on pieces have too many combinations for the frontier engine; \
                 use --engine dfs",
            ));
        }
        if moves > MAX_MOVES >> 8 {
            self.control.check()?;
        }
        memory.resize((CHANGE_BYTES * changes) as u64)
    }
}
