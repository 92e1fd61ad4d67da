//! A problem in a scan order: a step for each cell, and one to close each budget.
//!
//! A state has a bit for each cell ahead that earlier tiles may cover, and a binary counter for
//! each budget that is in use.

use std::sync::Arc;

use super::draft::{Drafter, Drafts, Meaning, Variable, pace};
use super::interner::{Id, Interner};
use super::open::OpenDrafter;
use super::stack;
use super::step::{Change, Move, Step, insert_at};
use super::tails::{Sharing, Tails};
use crate::order::Order;
use crate::problem::PlacementId;
use crate::{Control, Lists, Problem, Reservation, Result};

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
    /// Whether its variables are the tails of open tiles.
    pub is_open: bool,
    pub placement_count: usize,
    /// For each number of cells, the layer at which that many are passed.
    pub layer_after: Vec<usize>,
    pub most_moves: usize,
    /// The most variables of any step.
    pub most_variables: usize,
    kinds: Interner<Step>,
    steps: Vec<Id>,
    placements: Lists<Option<PlacementId>>,
    births: Lists<Variable>,
    memory: Reservation,
}

impl Plan {
    pub fn new(problem: &Problem, order: Order, control: &Control) -> Result<Self> {
        let drafter = Drafter::new(problem, &order, control)?;
        let mut plan = Self::empty(&order, problem.covers().len(), control)?;
        plan.tally = problem.tally();
        let mut live = Vec::new();
        for passed in 0..=order.cells.len() {
            for &budget in &drafter.closing[passed] {
                control.check()?;
                let counter: Vec<Variable> = drafter.counter(budget).collect();
                plan.push(&mut live, drafter.closings(budget)?, &counter)?;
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
        drop(drafter);
        Ok(Self { order, ..plan })
    }

    /// A plan in which tiles stay open, if few enough of their tails can meet at a cell.
    pub fn open(problem: &Problem, order: Order, control: &Control) -> Result<Option<Self>> {
        let tails = Tails::new(problem, &order, Sharing::ByLastCell, control)?;
        let Some(drafter) = tails.map(|tails| OpenDrafter::new(tails, &order)) else {
            return Ok(None);
        };
        let (mut plan, mut live) = (Self::empty(&order, 0, control)?, Vec::new());
        for place in 0..order.cells.len() {
            control.check()?;
            let Some(moves) = drafter.moves(place) else { return Ok(None) };
            let moves = moves.into_iter().map(|draft| (draft, None)).collect();
            plan.push(&mut live, (moves, control.reserve(0)?), &drafter.gone(place))?;
        }
        let layer_after = (0..=order.cells.len()).collect();
        Ok(Some(Self { order, layer_after, is_open: true, ..plan }))
    }

    /// Its steps undone, from the last back to `first`, and the variables that this leaves.
    pub fn reversed(&self, first: usize, control: &Control) -> Result<(Self, Vec<Variable>)> {
        let mut plan = Self::empty(&self.order, 0, control)?;
        let (mut live, mut at_first, mut gone) = (Vec::new(), Vec::new(), Lists::default());
        for at in 0..self.len() {
            pace(at, control)?;
            if at == first {
                at_first.clone_from(&live);
            }
            self.step(at).add_born(&mut live, self.births[at].iter().copied());
            gone.push(self.step(at).gone.iter().map(|&var| live[var as usize]));
            self.step(at).remove_gone(&mut live);
        }
        for at in (first..self.len()).rev() {
            pace(at, control)?;
            let step = self.step(at).reversed();
            plan.placements.push(step.moves.iter().map(|_| None));
            plan.keep(step, &gone[at])?;
        }
        Ok((plan, at_first))
    }

    /// With no steps, and only the name of the order.
    fn empty(order: &Order, placement_count: usize, control: &Control) -> Result<Self> {
        Ok(Self {
            required: Vec::new(),
            tally: None,
            is_open: false,
            placement_count,
            layer_after: Vec::new(),
            most_moves: 1,
            most_variables: 0,
            kinds: Interner::default(),
            steps: Vec::new(),
            placements: Lists::default(),
            births: Lists::default(),
            memory: control.reserve(64 * order.cells.len() as u64)?,
            order: Order { name: order.name, cells: Vec::new(), across: Vec::new() },
        })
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
    /// list of those that are born there. The reservation also covers a word for each variable.
    pub fn all_variables(
        &self,
        control: &Control,
    ) -> Result<(Vec<Meaning>, Lists<u32>, Reservation)> {
        let memory = control.reserve((48 * self.births.items().len() + 8 * self.len()) as u64)?;
        let (mut all, mut births) = (self.births.items().to_vec(), Lists::default());
        all.sort_unstable();
        for (step, born) in self.births.iter().enumerate() {
            pace(step, control)?;
            births.push(born.iter().map(|born| all.partition_point(|other| other < born) as u32));
        }
        Ok((all.into_iter().map(|(_, meaning)| meaning).collect(), births, memory))
    }

    /// Appends a step, and brings the `live` variables past it. `gone` ascends.
    pub fn push(
        &mut self,
        live: &mut Vec<Variable>,
        (drafts, _memory): Drafts,
        gone: &[Variable],
    ) -> Result<()> {
        let touched = drafts.iter().flat_map(|(draft, _)| draft).map(|change| &change.0);
        let mut born: Vec<Variable> =
            touched.chain(gone).filter(|&var| live.binary_search(var).is_err()).copied().collect();
        born.sort_unstable();
        born.dedup();
        let place = |(var, earlier)| live.partition_point(|other| other < var) as u32 + earlier;
        let places: Vec<u32> = born.iter().zip(0..).map(place).collect();
        insert_at(live, &places, born.iter().copied());
        let number = |var: &Variable| live.partition_point(|other| other < var) as u32;
        let numbered = |(draft, placement): (Vec<_>, _)| {
            let change = |(var, before, after)| Change { var: number(&var), before, after };
            let mut changes: Move = draft.into_iter().map(change).collect();
            changes.sort_unstable();
            (changes, placement)
        };
        let mut moves: Vec<(Move, Option<PlacementId>)> =
            drafts.into_iter().map(numbered).collect();
        moves.sort_unstable();
        self.placements.push(moves.iter().map(|(_, placement)| *placement));
        let step = Step {
            width: live.len() as u32,
            born: places,
            gone: gone.iter().map(number).collect(),
            moves: moves.into_iter().map(|(changes, _)| changes).collect(),
        };
        step.remove_gone(live);
        self.keep(step, &born)
    }

    fn keep(&mut self, step: Step, born: &[Variable]) -> Result<()> {
        let more = (step.width as usize).saturating_sub(self.most_variables);
        self.most_variables += more;
        self.most_moves = self.most_moves.max(step.moves.len());
        self.births.push(born.iter().copied());
        let listed = 8 * step.moves.len() + stack::BYTES_A_VARIABLE * more;
        let own: usize = step.moves.iter().map(|changes| 48 + 12 * changes.len()).sum();
        let (kind, is_new) = self.kinds.intern(step);
        self.steps.push(kind);
        self.memory.grow((listed + if is_new { 200 + own } else { 0 }) as u64)
    }
}
