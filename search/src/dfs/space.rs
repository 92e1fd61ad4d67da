//! The graph that is searched: the state that some placements leave, and the children of a state.

use super::bits::{Bits, ones};
use super::layout::{Field, Layout};
use super::rules::Pruner;
use super::sieve::Sieve;
use super::state::{Move, State};
use super::strategy::{Branching, Strategy};
use super::tightest::{Candidates, Tightest};
use super::{Cuts, Rule};
use crate::problem::PlacementId;
use crate::{Control, Lists, Reservation, Result};

pub(super) struct Space<'a, C, U> {
    pub layout: &'a Layout<'a>,
    pub pruner: Pruner<C>,
    empty: State<C, U>,
    moves: Lists<Move<C, U>>,
    sieve: Option<Sieve>,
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

impl<'a, C: Bits, U: Bits> Space<'a, C, U> {
    pub fn new(layout: &'a Layout<'a>, strategy: &Strategy, control: &Control) -> Result<Self> {
        let (cells, used) = (C::zero(layout.span.div_ceil(64)), U::zero(layout.budget_words));
        let empty = State { at: 0, cells, used, note: 0 };
        let bytes = layout.placements().len() * (Move::bytes(&empty) + 4) + 20 * layout.len();
        let _memory = control.reserve(bytes as u64)?;
        let mut moves = Lists::default();
        for (at, placements) in layout.starting.iter().enumerate() {
            if at % 1024 == 0 {
                control.check()?;
            }
            moves.push(placements.iter().map(|&id| Move::new(layout, &empty, at, id)));
        }
        let budgets = layout.fields.iter().zip(layout.problem.budgets());
        let closings = budgets.map(|(&field, budget)| (field.closes as usize, (field, budget.min)));
        let closing = Lists::grouped(layout.len() + 1, closings);
        let mut next_closing = vec![u32::MAX; layout.len() + 1];
        for at in (1..=layout.len()).rev() {
            next_closing[at - 1] =
                if closing[at].is_empty() { next_closing[at] } else { at as u32 };
        }
        Ok(Self {
            layout,
            pruner: Pruner::new(layout, &empty.cells, strategy.rules, control)?,
            sieve: Sieve::new(&moves, control),
            tightest: match strategy.branching {
                Branching::Scan => None,
                Branching::Tightest { handover } => Some(Tightest::new(layout, &empty, handover)),
            },
            empty,
            moves,
            closing,
            next_closing,
            _memory,
        })
    }

    /// The state after `placements`, for which the layout has made room. `None` if they break a
    /// limit or a rule cuts them.
    pub fn root(&self, placements: &[PlacementId], cuts: &mut Cuts) -> Option<State<C, U>> {
        let start = self.layout.start(placements)?;
        let mut state = State { at: start.at, ..self.empty.clone() };
        start.covered.iter().for_each(|&cell| state.cells.insert((cell - start.at) as usize));
        for (&field, budget) in self.layout.fields.iter().zip(0..) {
            let total = start.used.get(&budget).copied().unwrap_or(0);
            if start.at < field.closes {
                field.add(&mut state.used, total);
            } else if total < self.layout.budget(budget).min.into() {
                return None;
            }
        }
        let rule = (!self.is_complete(&state)).then(|| self.pruner.cuts_root(&state)).flatten();
        rule.inspect(|&rule| cuts[rule] += 1).is_none().then_some(state)
    }

    /// Whether the state is a tiling.
    #[inline(always)]
    pub fn is_complete(&self, state: &State<C, U>) -> bool {
        state.at as usize == self.layout.len()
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
        if let Some(rule) = self.pruner.cuts(state) {
            cuts[rule] += 1;
            return None;
        }
        if let Some(tightest) = &self.tightest
            && tightest.applies(state, self.layout.len())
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
            let fitting = match &self.sieve {
                Some(sieve) => sieve.fitting(state, group),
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
        // Making a child, or sifting 64 moves, is about a quarter of a step.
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
        let cells = state.cells.or(cells);
        let is_dead = self.pruner.has_dead_cell(state.at, &cells);
        cuts[Rule::DeadCell] += u64::from(is_dead);
        let passed = cells.first_gap();
        let (at, mut used) = (state.at + passed as u32, state.used.plus(&step.draws));
        let is_short = used.capacity() > 0
            && at >= self.next_closing[state.at as usize]
            && !self.close_budgets(state.at, at, &mut used);
        // Pushing every child and taking some back is faster than a branch that cannot be
        // predicted.
        children.push(State { at, cells: cells.down(passed), used, note: step.placement });
        children.truncate(children.len() - usize::from(is_dead | is_short));
    }

    /// Clears the budgets that close after `from`, up to `to`. False if one has fallen short.
    #[inline(never)]
    fn close_budgets(&self, from: u32, to: u32, used: &mut U) -> bool {
        (from + 1..=to).flat_map(|at| &self.closing[at as usize]).all(|&(field, min)| {
            let total = field.read(used);
            field.clear(used);
            total >= min
        })
    }
}
