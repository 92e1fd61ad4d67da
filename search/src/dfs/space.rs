//! The graph that is searched: the state that some placements leave, and the children of a state.

use tilecount_bitboard::bits::{Bits, ones};

use super::Rule;
use super::batch::{Batch, Counted, Room};
use super::filter::MoveFilter;
use super::layout::{Field, Layout};
use super::rules::{Notes, Pruner, Setting, Window};
use super::state::{Move, Node, State};
use super::strategy::{Branching, Strategy};
use super::tightest::{Path, Tightest};
use crate::problem::{Budget, BudgetKind, PlacementId};
use crate::{Control, Lists, Reservation, Result};

/// What one step of a scan costs, in the units of [`Space::expand`].
pub(super) const STEP: u32 = 4;

pub(super) struct Space<C, U> {
    /// The number of cells.
    len: usize,
    pruner: Pruner<C>,
    empty: State<C, U>,
    /// The bits of the budgets that are shared.
    shared: U,
    /// For each position, the moves that start there. If the search branches on the tightest cell,
    /// they are one list, by placement.
    moves: Lists<Move<C, U>>,
    filter: Option<MoveFilter>,
    batch: Option<Batch>,
    tightest: Option<Tightest>,
    /// The budgets in the order in which they close, with their least totals.
    closing: Vec<(Field, u32)>,
    /// For each position, how many have closed there.
    closed: Vec<u32>,
    /// For each position, the next at which a budget closes.
    next_closing: Vec<u32>,
    _memory: Reservation,
}

/// One thread's working memory for [`Space::expand`].
pub(super) struct Scratch<C, U> {
    /// Each state has the placement that leads to it as its note.
    pub children: Vec<Node<C, U>>,
    pub notes: Notes,
    pub room: Room,
    path: Path,
}

impl<C, U> Default for Scratch<C, U> {
    fn default() -> Self {
        Self {
            children: Vec::new(),
            notes: Notes::default(),
            room: Room::default(),
            path: Path::default(),
        }
    }
}

impl<C: Bits, U: Bits> Scratch<C, U> {
    pub fn bytes(&self) -> usize {
        let heap = self.children.last().map_or(0, |child| child.state.heap_bytes());
        self.children.len() * (size_of::<Node<C, U>>() + heap)
            + self.notes.bytes()
            + self.room.bytes()
            + self.path.bytes()
    }
}

impl<C: Bits, U: Bits> Space<C, U> {
    pub fn new(layout: &Layout, strategy: &Strategy, control: &Control) -> Result<Self> {
        let (cells, used) = (C::zero(layout.span.div_ceil(64)), U::zero(layout.budget_words));
        let empty = State { at: 0, cells, used, note: 0 };
        let bytes = layout.placements().len() * Move::bytes(&empty) + 20 * layout.len();
        let _memory = control.reserve(bytes as u64)?;
        let mut setting = Setting::new(layout, strategy.options, control)?;
        let is_tight = strategy.branching == Branching::Tightest;
        setting.is_tight = is_tight;
        let pruner = Pruner::new(&setting, &empty.cells, strategy.rules, control)?;
        let step = |at, id| Move::new(layout, &empty, pruner.slack(), at, id);
        let mut moves = Lists::default();
        if is_tight {
            moves.push((0..layout.placements().len() as u32).map(|id| step(0, id)));
        } else {
            for (at, placements) in layout.starting.iter().enumerate() {
                if at % 64 == 0 {
                    control.check()?;
                }
                moves.push(placements.iter().map(|&id| step(at, id)));
            }
        }
        let budgets = layout.fields.iter().zip(layout.problem.budgets());
        let mut shared = empty.used.clone();
        for (field, budget) in budgets.clone() {
            if budget.kind == BudgetKind::Shared && field.closes > 0 {
                field.clear(shared.words_mut());
                field.add(&mut shared, field.full());
            }
        }
        let mut closing: Vec<_> = budgets.map(|(&field, budget)| (field, budget.min)).collect();
        closing.sort_by_key(|(field, _)| field.closes);
        let closed_at = |at| closing.partition_point(|(field, _)| field.closes <= at) as u32;
        let closed: Vec<u32> = (0..=layout.len() as u32).map(closed_at).collect();
        let next =
            |&closed: &u32| closing.get(closed as usize).map_or(u32::MAX, |next| next.0.closes);
        let next_closing: Vec<u32> = closed.iter().map(next).collect();
        let budget_bits = |id: PlacementId| {
            let step = &moves.items()[id as usize];
            [&step.draws, &step.blockers(&shared)].map(|bits| bits.iter().collect())
        };
        let filter = if is_tight { None } else { MoveFilter::new(&moves, &shared, control) };
        let is_batched = filter.is_some() && !strategy.options.is_recount;
        let batch = is_batched
            .then(|| Batch::new(&moves, &shared, &pruner, &next_closing, control))
            .flatten();
        Ok(Self {
            len: layout.len(),
            pruner,
            filter,
            batch,
            tightest: is_tight.then(|| Tightest::new(layout, &budget_bits, control)).transpose()?,
            empty,
            shared,
            moves,
            closing,
            closed,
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
        notes: &mut Notes,
    ) -> Option<Node<C, U>> {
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
        if !self.is_complete(&state) && self.pruner.cuts_root(&state, notes) {
            return None;
        }
        let slack = self.pruner.slack().after(placements);
        notes.cuts[Rule::Parity] += u64::from(slack.is_none());
        Some(Node { state, slack: slack?, depth: placements.len() as u32 })
    }

    /// Whether the state is a tiling.
    #[inline(always)]
    pub fn is_complete(&self, state: &State<C, U>) -> bool {
        state.at as usize == self.len
    }

    /// Adds the children of an incomplete node to the scratch, and returns about what that cost.
    /// `None` if a rule cuts it. Unless `is_root`, its parent must be the node that was last expanded
    /// at the depth above.
    #[inline(never)]
    pub fn expand(
        &self,
        node: &Node<C, U>,
        is_root: bool,
        scratch: &mut Scratch<C, U>,
    ) -> Option<u32> {
        let state = &node.state;
        if self.pruner.cuts(node, &mut scratch.notes) {
            return None;
        }
        if let Some(tightest) = &self.tightest {
            return Some(self.branch(tightest, node, is_root, scratch));
        }
        let Scratch { children, notes, .. } = scratch;
        let window = self.pruner.window(state.at);
        // Making a child, or filtering 64 moves, is about a quarter of a step.
        let mut cost = STEP / 2;
        for (group, moves) in self.moves[state.at as usize].chunks(64).enumerate() {
            let fitting = match &self.filter {
                Some(filter) => filter.fitting(state, group),
                None => clear_of(&state.cells, moves),
            };
            cost += 1;
            for step in ones(fitting).map(|index| &moves[index]) {
                cost += 1;
                self.place(node, &window, &step.cells, step, children, notes);
            }
        }
        Some(cost)
    }

    /// Whether [`Space::count_batch`] can ever answer.
    pub fn has_batch(&self) -> bool {
        self.batch.is_some()
    }

    /// Searches all that lies below an incomplete node, unless that is too much.
    #[inline(always)]
    pub fn count_batch(&self, node: &Node<C, U>, scratch: &mut Scratch<C, U>) -> Option<Counted> {
        let close = |from, to, mut used| {
            self.close_budgets(from, to, std::slice::from_mut(&mut used)).then_some(used)
        };
        let (batch, filter) = (self.batch.as_ref()?, self.filter.as_ref()?);
        batch.count(node, filter, &close, &mut scratch.room, &mut scratch.notes.cuts)
    }

    #[inline(never)]
    fn branch(
        &self,
        tightest: &Tightest,
        node: &Node<C, U>,
        is_root: bool,
        Scratch { children, notes, path, .. }: &mut Scratch<C, U>,
    ) -> u32 {
        let State { at, cells, used, note } = &node.state;
        if is_root {
            tightest.start(path, node.depth, *at as usize, cells.words(), used.words());
        }
        let cost = tightest.branch(path, node.depth, *note);
        let window = self.pruner.window(*at);
        for step in path.options().iter().map(|&id| &self.moves.items()[id as usize]) {
            self.place(node, &window, &step.cells.down(*at as usize), step, children, notes);
        }
        cost * STEP
    }

    /// Adds the child that `step` makes, whose `cells` are given in the node's window.
    #[inline(always)]
    fn place(
        &self,
        Node { state, slack, depth }: &Node<C, U>,
        window: &Window<C>,
        cells: &C,
        step: &Move<C, U>,
        children: &mut Vec<Node<C, U>>,
        notes: &mut Notes,
    ) {
        if step.overdraws(&state.used) {
            return;
        }
        let slack = slack - step.cost;
        let (cells, used) = (state.cells.or(cells), step.drawn(&state.used, &self.shared));
        let child = State { at: state.at, cells, used, note: step.placement };
        let is_dead = self.pruner.cuts_child(window, &child, notes);
        let is_overspent = self.pruner.slack().is_overspent(slack);
        notes.cuts[Rule::Parity] += u64::from(is_overspent & !is_dead);
        let State { cells, mut used, note, .. } = child;
        let passed = cells.first_gap();
        let at = state.at + passed as u32;
        let is_short = used.capacity() > 0
            && at >= self.next_closing[state.at as usize]
            && !self.close_budgets(state.at, at, used.words_mut());
        // Pushing every child and taking some back is faster than a branch that cannot be
        // predicted.
        let state = State { at, cells: cells.down(passed), used, note };
        children.push(Node { state, slack, depth: depth + 1 });
        children.truncate(children.len() - usize::from(is_dead | is_overspent | is_short));
    }

    /// Clears the budgets that close after `from`, up to `to`. False if one has fallen short.
    #[inline(never)]
    fn close_budgets(&self, from: u32, to: u32, used: &mut [u64]) -> bool {
        let due = self.closed[from as usize] as usize..self.closed[to as usize] as usize;
        for &(field, min) in &self.closing[due] {
            if field.read(used) < min {
                return false;
            }
            field.clear(used);
        }
        true
    }
}

/// Those of up to 64 moves that overlap no covered cell.
#[inline(always)]
fn clear_of<C: Bits, U: Bits>(covered: &C, moves: &[Move<C, U>]) -> u64 {
    let mut clear = 0;
    for step in moves.iter().rev() {
        clear = clear << 1 | u64::from(!step.cells.meets(covered));
    }
    clear
}
