//! The graph that is searched: the state that some placements leave, and the children of a state.

use tilecount_bitboard::bits::{Bits, ones};

use super::Cuts;
use super::filter::MoveFilter;
use super::layout::{Field, Layout};
use super::rules::{Pruner, Setting};
use super::state::{Move, State};
use super::strategy::{Branching, Strategy};
use super::tightest::{Candidates, Tightest};
use crate::problem::{Budget, BudgetKind, PlacementId};
use crate::{Control, Lists, Reservation, Result};

pub(super) struct Space<C, U> {
    /// The number of cells.
    len: usize,
    pruner: Pruner<C>,
    empty: State<C, U>,
    /// The bits of the budgets that are shared.
    shared: U,
    moves: Lists<Move<C, U>>,
    filter: Option<MoveFilter>,
    tightest: Option<Tightest<C, U>>,
    /// The budgets that close at each position, with their least totals.
    closing: Lists<(Field, u32)>,
    /// For each position, the next at which a budget closes.
    next_closing: Vec<u32>,
    _memory: Reservation,
}

/// One thread's working memory for [`Space::expand`].
pub(super) struct Scratch<C, U> {
    /// Each has the placement that leads to it as its note.
    pub children: Vec<State<C, U>>,
    pub cuts: Cuts,
    candidates: Candidates<C, U>,
}

impl<C, U> Default for Scratch<C, U> {
    fn default() -> Self {
        Self { children: Vec::new(), cuts: Cuts::default(), candidates: Candidates::default() }
    }
}

impl<C: Bits, U: Bits> Scratch<C, U> {
    pub fn bytes(&self) -> usize {
        let heap = self.children.last().map_or(0, State::heap_bytes);
        self.children.len() * (size_of::<State<C, U>>() + heap) + self.candidates.bytes()
    }
}

impl<C: Bits, U: Bits> Space<C, U> {
    pub fn new(layout: &Layout, strategy: &Strategy, control: &Control) -> Result<Self> {
        let (cells, used) = (C::zero(layout.span.div_ceil(64)), U::zero(layout.budget_words));
        let empty = State { at: 0, cells, used, note: 0 };
        // Branching on the tightest cell keeps each move again, and as a candidate.
        let copies = if strategy.branching == Branching::Scan { 1 } else { 3 };
        let bytes = copies * layout.placements().len() * Move::bytes(&empty) + 20 * layout.len();
        let _memory = control.reserve(bytes as u64)?;
        let mut moves = Lists::default();
        for (at, placements) in layout.starting.iter().enumerate() {
            if at % 64 == 0 {
                control.check()?;
            }
            moves.push(placements.iter().map(|&id| Move::new(layout, &empty, at, id)));
        }
        let budgets = layout.fields.iter().zip(layout.problem.budgets());
        let mut shared = empty.used.clone();
        for (field, budget) in budgets.clone() {
            if budget.kind == BudgetKind::Shared && field.closes > 0 {
                field.clear(&mut shared);
                field.add(&mut shared, field.full());
            }
        }
        let closings = budgets.map(|(&field, budget)| (field.closes as usize, (field, budget.min)));
        let closing = Lists::grouped(layout.len() + 1, closings);
        let mut next_closing = vec![u32::MAX; layout.len() + 1];
        for at in (1..=layout.len()).rev() {
            next_closing[at - 1] =
                if closing[at].is_empty() { next_closing[at] } else { at as u32 };
        }
        let setting = Setting::new(layout, strategy.options, control)?;
        Ok(Self {
            len: layout.len(),
            pruner: Pruner::new(&setting, &empty.cells, strategy.rules, control)?,
            filter: MoveFilter::new(&moves, &shared, control),
            tightest: match strategy.branching {
                Branching::Scan => None,
                Branching::Tightest { handover } => {
                    Some(Tightest::new(layout, &empty, &shared, handover))
                }
            },
            empty,
            shared,
            moves,
            closing,
            next_closing,
            _memory,
        })
    }

    /// The state after `placements`, for which the layout has made room. `None` if they break a
    /// limit or a rule cuts them.
    pub fn root(
        &self,
        layout: &Layout,
        placements: &[PlacementId],
        cuts: &mut Cuts,
    ) -> Option<State<C, U>> {
        let start = layout.start(placements)?;
        let mut state = State { at: start.at, ..self.empty.clone() };
        start.covered.iter().for_each(|&cell| state.cells.insert((cell - start.at) as usize));
        for (&field, budget) in layout.fields.iter().zip(0..) {
            let total = start.used.get(&budget).copied().unwrap_or(0);
            let Budget { min, kind, .. } = layout.budget(budget);
            if start.at < field.closes {
                field.add(&mut state.used, field.holding(kind, total));
            } else if total < min {
                return None;
            }
        }
        (self.is_complete(&state) || !self.pruner.cuts_root(&state, cuts)).then_some(state)
    }

    /// Whether the state is a tiling.
    #[inline(always)]
    pub fn is_complete(&self, state: &State<C, U>) -> bool {
        state.at as usize == self.len
    }

    /// Adds the children of an incomplete state to the scratch, and returns about what that cost,
    /// in steps of a scan. `None` if a rule cuts the state. Unless `level` is 0, the state's parent
    /// was the last one expanded at `level - 1`.
    #[inline(never)]
    pub fn expand(
        &self,
        state: &State<C, U>,
        level: usize,
        scratch: &mut Scratch<C, U>,
    ) -> Option<f32> {
        let Scratch { children, cuts, candidates } = scratch;
        if self.pruner.cuts(state, cuts) {
            return None;
        }
        if let Some(tightest) = &self.tightest
            && tightest.applies(state, self.len)
        {
            tightest.branch(state, level, candidates, |cells, step| {
                self.place(state, cells, step, children, cuts);
            });
            return Some(Tightest::<C, U>::COST);
        }
        let mut tried = 0u32;
        for (group, moves) in self.moves[state.at as usize].chunks(64).enumerate() {
            let clear = |(index, step): (usize, &Move<C, U>)| {
                u64::from(!step.cells.meets(&state.cells)) << index
            };
            let fitting = match &self.filter {
                Some(filter) => filter.fitting(state, group),
                None => moves.iter().enumerate().map(clear).sum(),
            };
            tried += 1;
            for step in ones(fitting).map(|index| &moves[index]) {
                tried += 1;
                if !step.overdraws(&state.used) {
                    self.place(state, &step.cells, step, children, cuts);
                }
            }
        }
        // Making a child, or filtering 64 moves, is about a quarter of a step.
        Some(0.5 + tried as f32 / 4.0)
    }

    #[inline(always)]
    fn place(
        &self,
        state: &State<C, U>,
        cells: &C,
        step: &Move<C, U>,
        children: &mut Vec<State<C, U>>,
        cuts: &mut Cuts,
    ) {
        let (cells, used) = (state.cells.or(cells), step.drawn(&state.used, &self.shared));
        let child = State { at: state.at, cells, used, note: step.placement };
        let is_dead = self.pruner.cuts_child(&child, cuts);
        let State { cells, mut used, note, .. } = child;
        let passed = cells.first_gap();
        let at = state.at + passed as u32;
        let is_short = used.capacity() > 0
            && at >= self.next_closing[state.at as usize]
            && !self.close_budgets(state.at, at, &mut used);
        // Pushing every child and taking some back is faster than a branch that cannot be
        // predicted.
        children.push(State { at, cells: cells.down(passed), used, note });
        children.truncate(children.len() - usize::from(is_dead | is_short));
    }

    /// Clears the budgets that close after `from`, up to `to`. False if one has fallen short.
    #[inline(never)]
    fn close_budgets(&self, from: u32, to: u32, used: &mut U) -> bool {
        (from + 1..=to).flat_map(|at| &self.closing[at as usize]).all(|&(field, min)| {
            let total = field.read(used.words());
            field.clear(used);
            total >= min
        })
    }
}
