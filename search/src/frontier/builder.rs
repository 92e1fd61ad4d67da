//! Builds an index a step at a time, so that several orders can be compared.

use super::diagram::Diagram;
use super::draft::{Meaning, pace};
use super::index::{Index, ReadOut};
use super::layer::{BLANK, EMPTY, Layer};
use super::layers::Layers;
use super::plan::Plan;
use super::stack;
use super::step::{Direction, State};
use crate::order::Order;
use crate::{Control, Problem, Result};

impl Index {
    /// Indexes `problem` in the given order.
    pub fn new(problem: &Problem, order: Order, control: &Control) -> Result<Self> {
        Self::with_prefixes(problem, order, &[problem.cell_count()], control)
    }

    /// Indexes `problem` by its open tiles, if they allow it within `most_work` operations.
    pub fn open(
        problem: &Problem,
        order: Order,
        most_work: u64,
        control: &Control,
    ) -> Result<Option<Self>> {
        let Some(plan) = Plan::open(problem, order, control)? else { return Ok(None) };
        let mut builder = Builder::new(plan, &[problem.cell_count()], control)?;
        builder.advance(most_work, most_work, control)?.then(|| builder.finish()).transpose()
    }

    pub(super) fn with_prefixes(
        problem: &Problem,
        order: Order,
        prefixes: &[usize],
        control: &Control,
    ) -> Result<Self> {
        let mut builder = Builder::new(Plan::new(problem, order, control)?, prefixes, control)?;
        builder.advance(u64::MAX, u64::MAX, control)?;
        builder.finish()
    }
}

/// A forward pass finds the states that can be reached. A backward pass keeps those that lead to a
/// read-out, which is perfect pruning.
pub(super) struct Builder {
    plan: Plan,
    diagram: Diagram,
    reached: Layers,
    /// From the last layer back.
    live: Layers,
    meanings: Vec<Meaning>,
    /// The layers that are read, ascending, and the states read at those passed so far.
    read_at: Vec<usize>,
    read_outs: Vec<ReadOut>,
    control: Control,
}

impl Builder {
    /// `prefixes` are the numbers of cells, ascending, after which a count is wanted.
    pub fn new(plan: Plan, prefixes: &[usize], control: &Control) -> Result<Self> {
        let (mut reached, mut live) = (Layers::new(control)?, Layers::new(control)?);
        reached.ids = vec![reached.keep(Layer::leaf(BLANK))?];
        live.ids = vec![live.keep(Layer::leaf(EMPTY))?];
        let mut builder = Self {
            read_at: prefixes.iter().map(|&cells| plan.layer_after[cells]).collect(),
            plan,
            diagram: Diagram::new(control)?,
            reached,
            live,
            meanings: Vec::new(),
            read_outs: Vec::new(),
            control: control.clone(),
        };
        builder.note_read_outs()?;
        Ok(builder)
    }

    /// The share of the steps of both passes that are done.
    fn share_done(&self) -> f64 {
        (self.reached.ids.len() + self.live.ids.len()) as f64 / (2 * self.plan.len() + 2) as f64
    }

    /// Takes steps until the work so far passes `work`. A step that takes it past `most_work` is
    /// dropped, and will be taken again. True if the index is complete.
    pub fn advance(&mut self, work: u64, most_work: u64, control: &Control) -> Result<bool> {
        stack::with_room(self.plan.most_variables, || {
            while self.live.ids.len() <= self.plan.len() {
                if self.diagram.work > work {
                    return Ok(false);
                }
                pace(self.reached.ids.len() + self.live.ids.len(), control)?;
                control.progress("indexing", self.share_done());
                self.diagram.work += 1;
                if self.reached.ids.len() <= self.plan.len() {
                    self.step_forward(most_work)?;
                } else {
                    self.step_back(most_work)?;
                }
            }
            Ok(true)
        })
    }

    /// Call it once [`Builder::advance`] has given true.
    pub fn finish(mut self) -> Result<Index> {
        self.live.ids.reverse();
        Index::assemble(self.plan, self.live, self.read_outs, &self.control)
    }

    fn step_forward(&mut self, most_work: u64) -> Result<()> {
        let (at, reached) = (self.reached.ids.len() - 1, &mut self.reached);
        let (step, key) = (self.plan.step(at), [self.plan.kind(at), 0]);
        let image = |diagram: &mut Diagram| {
            reached.extend(key, |last| diagram.image(last, step, Direction::Forward))
        };
        if self.diagram.within(most_work, image)? {
            self.plan.advance_meanings(at, &mut self.meanings);
            self.note_read_outs()?;
        }
        Ok(())
    }

    fn step_back(&mut self, most_work: u64) -> Result<()> {
        let (at, live) = (self.plan.len() - self.live.ids.len(), &mut self.live);
        let (step, id) = (self.plan.step(at), self.reached.ids[at]);
        let (layer, key) = (&self.reached.distinct[id], [self.plan.kind(at), id]);
        let pruned = |diagram: &mut Diagram| {
            live.extend(key, |next| diagram.leading_into(layer, step, next))
        };
        if self.diagram.within(most_work, pruned)? { self.revive(at) } else { Ok(()) }
    }

    fn note_read_outs(&mut self) -> Result<()> {
        let at = self.reached.ids.len() - 1;
        while self.read_at.get(self.read_outs.len()) == Some(&at) {
            self.control.check()?;
            let layer = &self.reached.distinct[self.reached.ids[at]];
            let is_counter = |var: usize| matches!(self.meanings[var], Meaning::Used { .. });
            let states = layer.states(self.meanings.len(), is_counter);
            let tallied = |state: State| Some((self.tally_if_within_budgets(&state, at)?, state));
            let states = states.into_iter().filter_map(tallied).collect();
            self.read_outs.push(ReadOut { layer: at, states });
        }
        if at == self.plan.len() { self.revive(at) } else { Ok(()) }
    }

    /// Closed budgets were checked by their own steps. The others are checked here.
    fn tally_if_within_budgets(&self, state: &[bool], layer: usize) -> Option<u32> {
        let used = |wanted: u32| {
            let bits = self.meanings.iter().zip(state).map(|(&meaning, &is_set)| match meaning {
                Meaning::Used { budget, bit } if budget == wanted => u32::from(is_set) << bit,
                _ => 0,
            });
            bits.sum::<u32>()
        };
        let mut open = self.plan.required.iter().filter(|required| required.closed_at > layer);
        open.all(|required| used(required.budget) >= required.min)
            .then(|| self.plan.tally.map_or(0, used))
    }

    /// Adds the states that are read at the layer just made, which need lead nowhere.
    fn revive(&mut self, at: usize) -> Result<()> {
        if let Ok(found) = self.read_outs.binary_search_by_key(&at, |read_out| read_out.layer) {
            let states = self.read_outs[found].states.iter().map(|(_, state)| state.clone());
            let last = self.live.ids.pop().expect("the layer was just made");
            let layer =
                self.diagram.with_states(&self.live.distinct[last], &states.collect::<Vec<_>>())?;
            let id = self.live.keep(layer)?;
            self.live.ids.push(id);
        }
        Ok(())
    }
}
