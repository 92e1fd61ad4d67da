//! A problem in a scan order: a step for each cell, and one to close each budget.
//!
//! A state has a bit for each cell ahead that earlier tiles may cover, and a binary counter for
//! each budget that is in use.

use std::sync::Arc;

use super::interner::{Id, Interner};
use super::step::{Change, Move, Step};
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
    Used { budget: u32, bit: u32 },
}

/// A meaning and its rank in the diagram's order.
type Variable = (u32, Meaning);

/// A move in terms of the whole problem: `(variable, before, after)`.
type Draft = Vec<(Variable, bool, bool)>;

/// A budget that a tiling must use.
pub(super) struct Required {
    pub budget: u32,
    pub min: u32,
    /// The first layer whose states have all met it.
    pub closed_at: usize,
}

pub(super) struct Plan {
    pub order: Order,
    pub required: Vec<Required>,
    pub tally: Option<u32>,
    pub placement_count: usize,
    /// For each number of cells, the layer at which that many are passed.
    pub layer_after: Vec<usize>,
    pub most_moves: usize,
    kinds: Interner<Step>,
    steps: Vec<Id>,
    placements: Lists<Option<PlacementId>>,
    births: Lists<Variable>,
    memory: Reservation,
}

impl Plan {
    pub fn new(problem: &Problem, order: Order, control: &Control) -> Result<Self> {
        let drafter = Drafter::new(problem, &order);
        let mut plan = Self {
            required: Vec::new(),
            tally: problem.tally(),
            placement_count: problem.covers().len(),
            layer_after: Vec::new(),
            most_moves: 1,
            kinds: Interner::default(),
            steps: Vec::new(),
            placements: Lists::default(),
            births: Lists::default(),
            memory: control.reserve(64 * problem.cell_count() as u64)?,
            order: order.clone(),
        };
        let mut live = Vec::new();
        for passed in 0..=order.cells.len() {
            for &budget in &drafter.closing[passed] {
                let counter: Vec<Variable> = drafter.counter(budget).collect();
                plan.push(&mut live, drafter.closings(budget), &counter)?;
                let min = problem.budgets()[budget as usize].min;
                if min > 0 {
                    plan.required.push(Required { budget, min, closed_at: plan.steps.len() });
                }
            }
            plan.layer_after.push(plan.steps.len());
            if let Some(&cell) = order.cells.get(passed) {
                control.check()?;
                plan.push(&mut live, drafter.moves(passed, cell)?, &[drafter.covered(cell)])?;
            }
        }
        Ok(plan)
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Equal for equal steps.
    pub fn kind(&self, step: usize) -> Id {
        self.steps[step]
    }

    pub fn step(&self, step: usize) -> &Arc<Step> {
        &self.kinds[self.steps[step]]
    }

    /// For each move of a step, the tile that it places.
    pub fn placements(&self, step: usize) -> &[Option<PlacementId>] {
        &self.placements[step]
    }

    /// Turns the meanings of the variables before `step` into those after it.
    pub fn advance_meanings(&self, step: usize, meanings: &mut Vec<Meaning>) {
        self.step(step).add_born(meanings, self.births[step].iter().map(|&(_, meaning)| meaning));
        self.step(step).remove_gone(meanings);
    }

    /// The meanings of all variables in the diagram's order, and for each step the places in that
    /// list of those that are born there.
    pub fn all_variables(&self) -> (Vec<Meaning>, Lists<u32>) {
        let mut all = self.births.items().to_vec();
        all.sort_unstable();
        let place = |variable: &Variable| all.partition_point(|other| other < variable) as u32;
        let births = self.births.iter().map(|born| born.iter().map(place)).collect();
        (all.into_iter().map(|(_, meaning)| meaning).collect(), births)
    }

    fn push(
        &mut self,
        live: &mut Vec<Variable>,
        drafts: Vec<(Draft, Option<PlacementId>)>,
        gone: &[Variable],
    ) -> Result<()> {
        let touched = drafts.iter().flat_map(|(draft, _)| draft).map(|change| &change.0);
        let mut born: Vec<Variable> =
            touched.chain(gone).filter(|&var| live.binary_search(var).is_err()).copied().collect();
        born.sort_unstable();
        born.dedup();
        for &var in &born {
            live.insert(live.partition_point(|&other| other < var), var);
        }
        let number = |var: &Variable| live.partition_point(|other| other < var) as u32;
        let numbered = |(draft, placement): (Draft, _)| {
            let change = |(var, before, after)| Change { var: number(&var), before, after };
            let mut changes: Move = draft.into_iter().map(change).collect();
            changes.sort_unstable();
            (changes, placement)
        };
        let mut moves: Vec<(Move, Option<PlacementId>)> =
            drafts.into_iter().map(numbered).collect();
        moves.sort_unstable();
        self.most_moves = self.most_moves.max(moves.len());
        self.placements.push(moves.iter().map(|(_, placement)| *placement));
        self.births.push(born.iter().copied());
        let step = Step {
            width: live.len() as u32,
            born: born.iter().map(number).collect(),
            gone: gone.iter().map(number).collect(),
            moves: moves.into_iter().map(|(changes, _)| changes).collect(),
        };
        step.remove_gone(live);
        let listed = 8 * step.moves.len();
        let own: usize = step.moves.iter().map(|changes| 48 + 12 * changes.len()).sum();
        let (kind, is_new) = self.kinds.intern(step);
        self.steps.push(kind);
        self.memory.grow((listed + if is_new { 200 + own } else { 0 }) as u64)
    }
}

/// Writes out the moves of each step.
struct Drafter<'a> {
    problem: &'a Problem,
    across: &'a [u32],
    /// For each place in the scan, the placements whose first cell is there.
    starting: Lists<PlacementId>,
    /// For each number of cells passed, the budgets that no later placement uses.
    closing: Lists<u32>,
    budget_ranks: Vec<u32>,
}

impl<'a> Drafter<'a> {
    fn new(problem: &'a Problem, order: &'a Order) -> Self {
        let (len, positions) = (problem.cell_count(), order.positions());
        let first =
            |cells: &[CellId]| cells.iter().map(|&cell| positions[cell as usize] as usize).min();
        let firsts: Vec<usize> = problem.covers().iter().flat_map(first).collect();
        let starting = Lists::grouped(len, firsts.iter().copied().zip(0..));
        let mut places = vec![Vec::new(); problem.budgets().len()];
        for (place, placements) in starting.iter().enumerate() {
            for taken in
                placements.iter().flat_map(|&placement| &problem.uses()[placement as usize])
            {
                let known = &mut places[taken.budget as usize];
                if known.last() != Some(&place) {
                    known.push(place);
                }
            }
        }
        let ends = places.iter().map(|places| places.last().map_or(0, |last| last + 1));
        let ends = ends.zip(0..).filter(|&(_, budget)| Some(budget) != problem.tally());
        let rank = |places: &Vec<usize>| match places.last() {
            Some(&last) if places.len() <= LOCAL_CELLS.min(len / 2) => {
                order.across[order.cells[last] as usize]
            }
            _ => u32::MAX,
        };
        let (closing, budget_ranks) =
            (Lists::grouped(len + 1, ends), places.iter().map(rank).collect());
        Self { problem, across: &order.across, starting, closing, budget_ranks }
    }

    fn covered(&self, cell: CellId) -> Variable {
        (self.across[cell as usize], Meaning::Covered(cell))
    }

    fn counter(&self, budget: u32) -> impl Iterator<Item = Variable> + use<> {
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
    fn moves(&self, place: usize, cell: CellId) -> Result<Vec<(Draft, Option<PlacementId>)>> {
        let mut moves = vec![(vec![(self.covered(cell), true, false)], None)];
        for &placement in &self.starting[place] {
            let cells = self.problem.covers()[placement as usize].iter();
            let mut drafts: Vec<Draft> =
                vec![cells.map(|&other| (self.covered(other), false, other != cell)).collect()];
            for taken in &self.problem.uses()[placement as usize] {
                let budget = self.problem.budgets()[taken.budget as usize];
                let totals: Vec<(u32, u32)> = match budget.kind {
                    BudgetKind::Sum => {
                        (0..=budget.max - taken.amount).zip(taken.amount..).collect()
                    }
                    BudgetKind::Shared => vec![(0, taken.amount), (taken.amount, taken.amount)],
                };
                if moves.len() + drafts.len() * totals.len() > MAX_MOVES {
                    return Err(Error::declined(
                        "these limits on pieces have too many combinations for the frontier engine; \
                         use --engine dfs",
                    ));
                }
                let extended = |draft: &Draft, &(from, to): &(u32, u32)| {
                    let counted = self.recount(taken.budget, from, to);
                    draft.iter().copied().chain(counted).collect()
                };
                drafts = drafts
                    .iter()
                    .flat_map(|d| totals.iter().map(move |change| extended(d, change)))
                    .collect();
            }
            moves.extend(drafts.into_iter().map(|draft| (draft, Some(placement))));
        }
        Ok(moves)
    }

    /// Clears a counter that has ended within its range.
    fn closings(&self, budget: u32) -> Vec<(Draft, Option<PlacementId>)> {
        let Budget { min, max, .. } = self.problem.budgets()[budget as usize];
        (min..=max).map(|total| (self.recount(budget, total, 0).collect(), None)).collect()
    }
}
