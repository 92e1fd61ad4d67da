//! A pass by slabs, as rank 0 leads it from cut to cut.
//!
//! It is saved as any pass is, with the whole layer in the order of its ranks. So a checkpoint
//! knows nothing of slabs, and suits any memory and any number of ranks.

use std::io::{self, Write};

use num_bigint::BigUint;

use super::key::{Key, Measured};
use super::layout::Layout;
use super::worker::{self, Cut, Leg, Order, Setup, Task, Worker};
use crate::frontier::counts::Format;
use crate::frontier::saved::{self, SavedPass, Snapshot, StoredPass};
use crate::frontier::step::Step;
use crate::frontier::{Arithmetic, Index};
use crate::ranks::Ranks;
use crate::{Control, Error, Result};

pub(in crate::frontier) struct SlabPass<'a> {
    index: &'a Index,
    layout: &'a Layout,
    /// The layer that is in the bins, and the stretch that starts from it.
    layer: usize,
    stretch: usize,
    /// Whether the layer is divided by that stretch's key.
    is_ready: bool,
    /// What lost the layer.
    failure: Option<Error>,
    pub(super) worker: Worker,
    ranks: Ranks,
    control: Control,
}

impl Layout {
    /// The layout that suits the ranks of `control`, or this process if it has none.
    pub(in crate::frontier) fn for_ranks(
        index: &Index,
        first: usize,
        arithmetic: Arithmetic,
        control: &Control,
    ) -> Result<Self> {
        let ranks = ranks(control);
        ranks.announce(&Order::Survey);
        Self::choose(index, first, arithmetic, worker::survey(&ranks, control), control)
    }

    /// Whether passes in this arithmetic can follow it too.
    pub(in crate::frontier) fn suits(&self, index: &Index, arithmetic: Arithmetic) -> bool {
        self.format.word_bytes == Format::new(arithmetic, index.plan.most_moves).word_bytes
    }
}

fn ranks(control: &Control) -> Ranks {
    control.ranks().cloned().unwrap_or_else(Ranks::alone)
}

impl<'a> SlabPass<'a> {
    /// Starts where `layout` does: from the layer that is next in `stored`, with its exponent, or
    /// else from the first. A pass that `is_patient` goes on to the next cut when it is told to stop,
    /// so that it can be saved.
    pub fn new(
        index: &'a Index,
        layout: &'a Layout,
        arithmetic: Arithmetic,
        stored: Option<(&mut StoredPass, u64)>,
        is_patient: bool,
        control: &Control,
    ) -> Result<Self> {
        let layer = layout.stretches.first().map_or(index.plan.len(), |first| first.0.first);
        let (mut stored, shift) = stored.unzip();
        let (key, shift) = (layout.contiguous_key(index, layer), shift.unwrap_or(0));
        let order = Order::Open(Setup {
            arithmetic,
            most_moves: index.plan.most_moves,
            lanes: layout.lanes,
            capacity: layout.capacity,
            paging: layout.paging(),
            disk: layout.disk().map(|bytes| bytes as u64),
            cut: Cut { layer: index.layer(layer).clone(), sources: Key::whole(), key, shift },
        });
        let ranks = ranks(control);
        ranks.announce(&order);
        let Order::Open(setup) = order else { unreachable!() };
        let working = if is_patient { control.unstoppable() } else { control.clone() };
        let worker = Worker::open(setup, &ranks, &working)?;
        let mut pass = Self {
            index,
            layout,
            layer,
            stretch: 0,
            is_ready: false,
            failure: None,
            worker,
            ranks,
            control: control.clone(),
        };
        for (slab, bytes) in pass.slab_bytes() {
            let spare = &mut pass.worker.lanes[0].spare;
            match (&mut stored, layout.format.word_bytes) {
                (Some(stored), _) => stored.fill(&mut spare.words_mut()[..bytes], control)?,
                (None, 4) => spare.words_mut::<u32>()[0] = 1,
                (None, _) => spare.words_mut::<u64>()[0] = 1,
            }
            pass.order(Task::Put { slab, bytes })?;
        }
        Ok(pass)
    }

    /// Goes on to the next cut, unless none is left.
    pub fn advance(&mut self) -> Result<bool> {
        let (index, layout) = (self.index, self.layout);
        self.failure.clone().map_or_else(|| self.control.check(), Err)?;
        let Some((stretch, key)) = layout.stretches.get(self.stretch) else { return Ok(false) };
        if !self.is_ready {
            self.divide_by(key.clone())?;
        }
        let steps = stretch.first..stretch.last();
        let layers = steps.clone().map(|step| index.layer(step + 1).clone());
        let next = layout.stretches.get(self.stretch + 1);
        self.order(Task::Carry(Leg {
            steps: steps.map(|step| Step::clone(index.plan.step(step))).collect(),
            layers: layers.zip(stretch.starts()[1..].iter().copied()).collect(),
            next: next.map_or_else(Key::whole, |next| next.1.clone()),
        }))?;
        (self.layer, self.stretch, self.is_ready) = (stretch.last(), self.stretch + 1, true);
        self.control.progress("counting", stretch.last() as f64 / index.plan.len() as f64);
        Ok(true)
    }

    /// Whether it still has its layer, and so can be saved.
    pub fn is_sound(&self) -> bool {
        self.failure.is_none()
    }

    /// Takes the remaining steps, and gives the result for each value of the tally.
    pub fn finish(mut self) -> Result<Vec<BigUint>> {
        while self.advance()? {}
        if self.worker.cut.key.slabs > 1 {
            self.divide_by(Key::whole())?;
        }
        self.order(Task::Get { slab: 0, bytes: self.stored_bytes() })?;
        let read_out = self.index.read_outs.last().expect("the last layer is read");
        Ok(read_out.read(self.index, &self.worker.lanes[0].counts))
    }

    fn order(&mut self, task: Task) -> Result<()> {
        let order = Order::Task(task);
        self.ranks.announce(&order);
        let Order::Task(task) = order else { unreachable!() };
        self.worker.perform(task).inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn divide_by(&mut self, next: Key) -> Result<()> {
        self.is_ready = false;
        self.order(Task::Carry(Leg { steps: Vec::new(), layers: Vec::new(), next }))
    }

    /// Each slab that has states, with the size of their counts.
    fn slab_bytes(&self) -> Vec<(usize, usize)> {
        let sizes = self.worker.cut.key.sizes(&Measured::new(self.index.layer(self.layer)));
        let bytes = sizes.into_iter().map(|states| self.layout.format.bytes(states, 1));
        bytes.enumerate().filter(|slab| slab.1 > 0).collect()
    }
}

impl Snapshot for SlabPass<'_> {
    fn describe(&self) -> SavedPass {
        let format = self.worker.lanes[0].counts.format;
        SavedPass::of_one_layer(self.index, format, self.layer, self.worker.cut.shift)
    }

    fn stored_bytes(&self) -> usize {
        self.layout.format.bytes(self.index.len(self.layer), 1)
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.worker.cut.key.is_contiguous() {
            let key = self.layout.contiguous_key(self.index, self.layer);
            self.divide_by(key).map_err(io::Error::other)?;
        }
        saved::write_diagram(self.index, self.layer, out)?;
        self.slab_bytes().into_iter().try_for_each(|(slab, bytes)| {
            self.order(Task::Get { slab, bytes }).map_err(io::Error::other)?;
            out.write_all(self.worker.lanes[0].counts.bytes())
        })
    }
}

impl Drop for SlabPass<'_> {
    fn drop(&mut self) {
        // After a panic the others may be in the middle of an order, and the job is aborted.
        if !std::thread::panicking() {
            self.ranks.announce(&Order::Close);
        }
    }
}
