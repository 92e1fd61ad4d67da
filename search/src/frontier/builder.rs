//! Builds an index a step at a time, so that several orders can be raced.

use foldhash::HashMap;

use super::diagram::Diagram;
use super::index::{Index, ReadOut};
use super::interner::{Id, Interner};
use super::layer::{BLANK, EMPTY, Layer};
use super::plan::{Meaning, Plan};
use super::step::{Direction, State};
use crate::{Control, Reservation, Result};

/// Distinct layers, and the one at each point of the scan so far.
pub(super) struct Layers {
    pub distinct: Interner<Layer>,
    pub ids: Vec<Id>,
    /// From a kind of step and the layers that it was given, to the layer that it made.
    made: HashMap<[Id; 3], Id>,
    memory: Reservation,
}

impl Layers {
    fn new(control: &Control) -> Result<Self> {
        let memory = control.reserve(0)?;
        Ok(Self {
            distinct: Interner::default(),
            ids: Vec::new(),
            made: HashMap::default(),
            memory,
        })
    }

    fn keep(&mut self, layer: Layer) -> Result<Id> {
        let bytes = layer.bytes();
        let (id, is_new) = self.distinct.intern(layer);
        self.memory.grow(if is_new { bytes } else { 0 })?;
        Ok(id)
    }

    /// Appends what `make` makes of the last layer, unless an equal row has made it before.
    fn extend(&mut self, from: [Id; 2], make: impl FnOnce(&Layer) -> Result<Layer>) -> Result<()> {
        let last = self.ids[self.ids.len() - 1];
        let key = [from[0], from[1], last];
        let id = match self.made.get(&key) {
            Some(&id) => id,
            None => self.keep(make(&self.distinct[last])?)?,
        };
        self.made.insert(key, id);
        self.ids.push(id);
        Ok(())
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

    pub fn work(&self) -> u64 {
        self.diagram.work
    }

    /// The share of the steps of both passes that are done.
    pub fn share_done(&self) -> f64 {
        (self.reached.ids.len() + self.live.ids.len()) as f64 / (2 * self.plan.len() + 2) as f64
    }

    /// Goes on until the work so far passes `limit`. True if the index is complete.
    pub fn advance(&mut self, limit: u64, control: &Control) -> Result<bool> {
        while self.live.ids.len() <= self.plan.len() {
            if self.work() > limit {
                return Ok(false);
            }
            control.progress("indexing", self.share_done());
            self.diagram.work += 1;
            if self.reached.ids.len() <= self.plan.len() {
                let (at, diagram) = (self.reached.ids.len() - 1, &mut self.diagram);
                let step = self.plan.step(at);
                self.reached.extend([self.plan.kind(at), 0], |last| {
                    diagram.image(last, step, Direction::Forward)
                })?;
                self.plan.advance_meanings(at, &mut self.meanings);
                self.note_read_outs()?;
            } else {
                let (at, diagram) = (self.plan.len() - self.live.ids.len(), &mut self.diagram);
                let (step, id) = (self.plan.step(at), self.reached.ids[at]);
                let layer = &self.reached.distinct[id];
                self.live.extend([self.plan.kind(at), id], |next| {
                    diagram.leading_into(layer, step, next)
                })?;
                self.revive(at)?;
            }
        }
        Ok(true)
    }

    /// Call it once [`Builder::advance`] has given true.
    pub fn finish(mut self) -> Index {
        self.live.ids.reverse();
        Index::assemble(self.plan, self.live, self.read_outs)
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
