//! Passes over any semiring. Plain counts have a quicker way of their own, and never come here.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::Index;
use super::blocks::fusable;
use super::cutter::{Cutter, Part};
use super::program::Program;
use super::stage::{Class, Stage, Transfer, groups};
use super::step::Direction;
use crate::Semiring;
use crate::{Control, Reservation, Result};

/// The most bytes in a block that takes several steps.
const BLOCK_BYTES: usize = 1 << 20;

/// Values that hold memory of their own are made this many at a time, and then accounted for.
const HEAP_CHUNK: usize = 64;

/// Stages that will be run again may keep this fraction of the free memory.
const KEPT_FRACTION: u64 = 4;

/// For each live state of a layer, the sum over the ways from the start, or to the end.
pub(super) struct Values<V> {
    pub layer: usize,
    pub items: Vec<V>,
    memory: Reservation,
    /// For what the items point to.
    heap: Mutex<Reservation>,
}

impl<V: Clone> Values<V> {
    pub fn filled(value: V, layer: usize, len: usize, control: &Control) -> Result<Self> {
        let memory = control.reserve(len.saturating_mul(size_of::<V>()) as u64)?;
        Ok(Self { layer, items: vec![value; len], memory, heap: control.reserve(0)?.into() })
    }
}

/// Takes one index's steps in one direction, for any number of passes, side by side or in turn.
pub(crate) struct Evaluator<'a> {
    pub(super) index: &'a Index,
    /// For each placement. Semirings are asked for a class's element in place of a placement's.
    classes: &'a [Class],
    direction: Direction,
    /// For each step, its place in `stages`.
    kinds: Vec<u32>,
    /// Each with whether it is run more than once.
    stages: Vec<(bool, OnceLock<Arc<Stage>>)>,
    /// The bytes that further stages may keep.
    room: AtomicU64,
    _memory: Reservation,
}

impl<'a> Evaluator<'a> {
    /// For passes from the start. Placements of one class must have equal elements.
    pub fn new(index: &'a Index, classes: &'a [Class], control: &Control) -> Result<Self> {
        Self::heading(Direction::Forward, index, classes, control)
    }

    /// For passes from the end.
    pub(super) fn reversed(&self, control: &Control) -> Result<Self> {
        Self::heading(Direction::Backward, self.index, self.classes, control)
    }

    fn heading(
        direction: Direction,
        index: &'a Index,
        classes: &'a [Class],
        control: &Control,
    ) -> Result<Self> {
        let mut all = Self {
            index,
            classes,
            direction,
            kinds: Vec::new(),
            stages: Vec::new(),
            room: (control.available() / KEPT_FRACTION).into(),
            _memory: control.reserve(32 * index.plan.len() as u64)?,
        };
        let mut known = HashMap::default();
        for step in 0..index.plan.len() {
            control.check()?;
            let next = all.stages.len();
            let key = (index.signature(step), groups(all.classes_of(step)));
            let kind = *known.entry(key).or_insert(next);
            match all.stages.get_mut(kind) {
                Some((is_repeated, _)) => *is_repeated = true,
                None => all.stages.push(Default::default()),
            }
            all.kinds.push(kind as u32);
        }
        Ok(all)
    }

    /// Keeps what it compiles for the passes to come, memory permitting.
    pub fn for_many_passes(mut self) -> Self {
        self.stages.iter_mut().for_each(|(is_repeated, _)| *is_repeated = true);
        self
    }

    /// The bytes that a pass holds if its values have `value_bytes` each.
    pub fn memory(&self, value_bytes: usize) -> f64 {
        2.0 * self.index.widest() * value_bytes as f64
    }

    /// The sum over all tilings.
    pub fn total<S: Semiring>(&self, semiring: &S, control: &Control) -> Result<S::Value> {
        if !self.index.is_tileable() {
            return Ok(semiring.zero());
        }
        let first = Values::filled(semiring.one(), 0, 1, control)?;
        let last = self.carry(semiring, &first, self.index.plan.len(), control)?;
        Ok(last.items.into_iter().next().expect("the last layer has one state"))
    }

    /// For each move of `step`.
    pub(super) fn classes_of(&self, step: usize) -> impl Iterator<Item = Class> {
        let placements = self.index.plan.placements(step).iter();
        placements.map(|&placement| self.classes[placement? as usize])
    }

    /// The values at layer `to`, from those at a layer that comes no later.
    pub(super) fn carry<S: Semiring>(
        &self,
        semiring: &S,
        from: &Values<S::Value>,
        to: usize,
        control: &Control,
    ) -> Result<Values<S::Value>> {
        let (index, total) = (self.index, from.layer.abs_diff(to));
        let step = |done: usize| match self.direction {
            Direction::Forward => from.layer + done,
            Direction::Backward => from.layer - done - 1,
        };
        let layers = (0..total).map(|done| self.direction.arrival(step(done)));
        let widest = layers.map(|layer| index.len(layer)).max().unwrap_or(0);
        let (mut done, mut held, mut spare) = (0, None::<Values<_>>, None);
        let between = Mutex::new(Vec::new());
        while done < total {
            let old = held.as_ref().unwrap_or(from);
            let count = if is_flat::<S>() && index.len(old.layer) > 4 * block_len::<S>() {
                fusable(
                    (done..total).map(|at| index.arrival(step(at), self.direction)),
                    block_len::<S>(),
                )
            } else {
                1
            };
            let mut new = match spare.take() {
                Some(spare) => spare,
                None => Values::filled(semiring.zero(), to, widest, control)?,
            };
            let staged = |done| self.staged(step(done), control);
            let stages: Vec<Staged> = (done..done + count).map(staged).collect::<Result<_>>()?;
            done += count;
            new.layer = self.direction.arrival(step(done - 1));
            let fused = Fused { semiring, stages: &stages, old, between: &between, control };
            fused.run(index.len(new.layer), &mut new)?;
            control.progress("counting", new.layer as f64 / index.plan.len() as f64);
            spare = held.replace(new);
        }
        let Some(mut last) = held else {
            let mut copy = Values::filled(semiring.zero(), to, from.items.len(), control)?;
            copy.items.clone_from_slice(&from.items);
            return Ok(copy);
        };
        last.items.truncate(index.len(to));
        last.items.shrink_to_fit();
        last.memory.resize(size_of_val(&last.items[..]) as u64)?;
        Ok(last)
    }

    fn staged(&self, step: usize, control: &Control) -> Result<Staged> {
        let (is_repeated, kept) = &self.stages[self.kinds[step] as usize];
        let stage = match kept.get() {
            Some(stage) => stage.clone(),
            None => {
                let groups = groups(self.classes_of(step));
                let stage =
                    Arc::new(Stage::new(self.index, step, groups, self.direction, control)?);
                let take = |room: u64| room.checked_sub(stage.bytes());
                if *is_repeated && self.room.fetch_update(Relaxed, Relaxed, take).is_ok() {
                    kept.get_or_init(|| stage.clone());
                }
                stage
            }
        };
        let mut classes = vec![None; stage.programs.len()];
        for (class, &group) in self.classes_of(step).zip(&stage.groups) {
            classes[group as usize] = class;
        }
        Ok((stage, classes))
    }
}

/// A stage, and the class of each of its programs at one step.
type Staged = (Arc<Stage>, Vec<Class>);

/// Whether a value holds nothing outside its `size_of`.
fn is_flat<S: Semiring>() -> bool {
    !std::mem::needs_drop::<S::Value>()
}

fn block_len<S: Semiring>() -> usize {
    BLOCK_BYTES / size_of::<S::Value>().max(1)
}

/// Steps that a block goes through while it is in cache.
struct Fused<'a, S: Semiring> {
    semiring: &'a S,
    stages: &'a [Staged],
    old: &'a Values<S::Value>,
    /// Room for a block before and after a step, for each thread that has asked for it.
    between: &'a Mutex<Vec<[Vec<S::Value>; 2]>>,
    control: &'a Control,
}

impl<S: Semiring> Fused<'_, S> {
    fn run(&self, len: usize, new: &mut Values<S::Value>) -> Result<()> {
        let Values { items, heap, .. } = new;
        if !is_flat::<S>() {
            items.fill(self.semiring.zero());
            heap.get_mut().expect("no holder panics").resize(0)?;
        }
        let heap = &*heap;
        let programs: Vec<&Program> =
            self.stages.iter().flat_map(|(stage, _)| &stage.programs).collect();
        let block = |parts, new: &mut [S::Value]| {
            self.control.check()?;
            self.block(parts, new);
            if is_flat::<S>() {
                return Ok(());
            }
            let bytes: usize = new.iter().map(|value| self.semiring.heap_bytes(value)).sum();
            heap.lock().expect("no holder panics").grow(bytes as u64)
        };
        let most = if is_flat::<S>() { block_len::<S>() } else { HEAP_CHUNK };
        Cutter { programs: &programs, most, variables: u32::MAX, ranks: 0..len }.share(
            &mut items[..len],
            &block,
            Result::and,
        )
    }

    fn block(&self, parts: Vec<Part>, new: &mut [S::Value]) {
        let (semiring, last) = (self.semiring, self.stages.len() - 1);
        let pool = || self.between.lock().expect("no holder panics");
        let fresh = || [(); 2].map(|()| vec![semiring.zero(); block_len::<S>()]);
        let spare = (last > 0).then(|| pool().pop());
        let [mut before, mut after] =
            spare.map_or_else(Default::default, |s| s.unwrap_or_else(fresh));
        let (mut parts, mut first_rank) = (parts.into_iter(), 0);
        for (step, (stage, classes)) in self.stages.iter().enumerate() {
            let parts: Vec<Part> = parts.by_ref().take(classes.len()).collect();
            let (programs, start) = (&stage.programs[..], parts[0].start);
            let old = if step == 0 { &self.old.items } else { &before };
            Transfer { semiring, programs, classes, old, first_rank }
                .run(parts, if step == last { new } else { &mut after });
            first_rank = start;
            std::mem::swap(&mut before, &mut after);
        }
        if last > 0 {
            pool().push([before, after]);
        }
    }
}
