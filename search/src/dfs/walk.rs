//! One thread's depth-first search. The stack is on the heap, since depth is the number of tiles.

use tilecount_bitboard::bits::Bits;

use super::admission::Admission;
use super::layout::Layout;
use super::memo::{self, Batch, Memo};
use super::number::Number;
use super::progress::Progress;
use super::space::{Scratch, Space};
use super::state::State;
use super::weighted::Elements;
use super::{Options, Stats, View};
use crate::problem::PlacementId;
use crate::{Control, Error, Reservation, Result};

/// Nodes between two looks at the clock, for a state of one word.
const PAUSE_EVERY: u64 = 8192;

/// What all the threads of a count share.
pub(super) struct Shared<'a, C, U> {
    pub layout: &'a Layout<'a>,
    pub space: &'a Space<C, U>,
    pub memo: Option<Memo<C, U>>,
    pub options: &'a Options,
    /// `None` for a plain count.
    pub elements: Option<&'a dyn Elements>,
    pub control: &'a Control,
    pub progress: Progress,
}

/// A state whose children are being counted.
struct Frame<C, U> {
    /// `None` if the count is not for the memo.
    state: Option<State<C, U>>,
    /// Where its children start on the stack of children.
    base: usize,
    sum: Number,
    /// The thread's nodes before this one.
    since: u64,
    /// The steps below it, had there been no memo.
    effort: f32,
    /// What led to it from its parent. The first frame has no state, and its child no placement.
    placement: PlacementId,
}

#[derive(Clone, Default)]
struct Depth {
    nodes: u64,
    admission: Admission,
}

pub(super) struct Walker<'a, C, U> {
    shared: &'a Shared<'a, C, U>,
    /// Threads that took children in one order would follow each other and repeat the same work.
    seat: usize,
    frames: Vec<Frame<C, U>>,
    scratch: Scratch<C, U>,
    depths: Vec<Depth>,
    batch: Batch,
    stats: Stats,
    nodes: u64,
    reported: u64,
    memory: Reservation,
}

impl<'a, C: Bits, U: Bits> Walker<'a, C, U> {
    pub fn new(shared: &'a Shared<'a, C, U>, seat: usize) -> Result<Self> {
        Ok(Self {
            shared,
            seat,
            frames: Vec::new(),
            scratch: Scratch::default(),
            depths: Vec::new(),
            batch: Batch::default(),
            stats: Stats::default(),
            nodes: 0,
            reported: 0,
            memory: shared.control.reserve(0)?,
        })
    }

    /// The sum over the completions of `root`, which has `placed` tiles.
    pub fn count(&mut self, root: State<C, U>, placed: usize) -> Result<Number> {
        let Shared { layout, space, memo, options, elements, .. } = self.shared;
        let add = |sum: &mut Number, level: usize, placement, value: &Number| match elements {
            None => sum.add(value),
            Some(elements) => elements.add_product(sum, (level > 0).then_some(placement), value),
        };
        let pause_every = (PAUSE_EVERY / root.cells.words().len().pow(2) as u64).max(16);
        let mut steps = 0;
        // The least and the greatest height of the stack since it first turned back.
        let (mut lowest, mut highest) = (usize::MAX, 0);
        self.scratch.children.push(root);
        let mut top = Frame {
            state: None,
            base: 0,
            sum: Number::ZERO,
            since: self.nodes,
            effort: 0.0,
            placement: 0,
        };
        loop {
            if steps == pause_every {
                steps = 0;
                self.pause(placed + lowest.min(highest), placed + highest)?;
            }
            steps += 1;
            let level = self.frames.len();
            if self.scratch.children.len() == top.base {
                let Some(parent) = self.frames.pop() else { return Ok(top.sum) };
                let Frame { state, mut sum, since, effort, placement, .. } =
                    std::mem::replace(&mut top, parent);
                lowest = if level > highest { level } else { lowest.min(level) };
                highest = highest.max(level);
                sum.reduce(options.modulus.as_ref());
                self.stats.live_nodes += u64::from(!sum.is_zero());
                if let (Some(state), Some(memo)) = (state, memo) {
                    let worth = memo::worth(placed + level - 1, self.nodes - since);
                    self.depths[placed + level - 1].admission.store(effort);
                    let is_new = memo.insert(state, &sum, worth, &mut self.batch);
                    self.stats.memo_entries += u64::from(is_new);
                }
                add(&mut top.sum, level - 1, placement, &sum);
                top.effort += effort;
                continue;
            }
            let state = self.scratch.children.pop().expect("the frame has a child left");
            let placement = state.note;
            if self.depths.len() <= placed + level {
                self.depths.resize(placed + level + 1, Depth::default());
            }
            let depth = &mut self.depths[placed + level];
            if space.is_complete(&state) {
                depth.nodes += 1;
                self.nodes += 1;
                self.stats.live_nodes += 1;
                add(&mut top.sum, level, placement, &Number::ONE);
                continue;
            }
            let memo = memo.as_ref().filter(|_| depth.admission.admits(&state));
            if let Some(count) = memo.and_then(|memo| memo.get(&state)) {
                add(&mut top.sum, level, placement, &count);
                top.effort += depth.admission.hit(&state);
                self.stats.memo_hits += 1;
                continue;
            }
            if let Some(rule) = &options.user_rule
                && rule.cuts(&View::new(layout, &state, placed + level))?
            {
                self.stats.user_cuts += 1;
                top.effort += 1.0;
                continue;
            }
            let (base, since) = (self.scratch.children.len(), self.nodes);
            let Some(effort) = space.expand(&state, level, &mut self.scratch) else {
                top.effort += 1.0;
                continue;
            };
            depth.nodes += 1;
            self.nodes += 1;
            let children = &mut self.scratch.children[base..];
            if children.is_empty() {
                top.effort += effort;
                continue;
            }
            if memo.is_some() && self.seat > 0 {
                stagger(children, self.seat, level);
            }
            let frame = Frame {
                state: memo.map(|_| state),
                base,
                sum: Number::ZERO,
                since,
                effort,
                placement,
            };
            self.frames.push(std::mem::replace(&mut top, frame));
        }
    }

    #[cold]
    fn pause(&mut self, unwound_to: usize, deepest: usize) -> Result<()> {
        let Shared { memo, control, progress, .. } = self.shared;
        control.check()?;
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        progress.report(nodes, unwound_to, deepest, control);
        self.check_work()?;
        let heap = self.scratch.children.last().map_or(0, State::heap_bytes);
        let bytes = self.frames.len() * (size_of::<Frame<C, U>>() + heap)
            + self.scratch.bytes()
            + self.depths.len() * size_of::<Depth>();
        match memo {
            Some(memo) => memo.make_room(&mut self.memory, bytes),
            None => self.memory.resize(bytes as u64),
        }
    }

    /// Marks the end of a task, which may have been too short for a pause.
    pub fn finish_task(&mut self) -> Result<()> {
        let Shared { control, progress, .. } = self.shared;
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        progress.finish_task(nodes, control);
        control.check()?;
        self.check_work()
    }

    fn check_work(&self) -> Result<()> {
        match self.shared.options.node_limit {
            Some(limit) if self.shared.progress.nodes() > limit => {
                Err(Error::declined(format!("the search passed its limit of {limit} nodes")))
            }
            _ => Ok(()),
        }
    }

    pub fn into_stats(self) -> Stats {
        let mut stats = Stats { pruned: self.scratch.cuts, ..self.stats };
        self.depths.iter().enumerate().for_each(|(depth, at)| stats.add_nodes(depth, at.nodes));
        stats
    }
}

/// Puts children in an order of the seat's own.
fn stagger<T>(children: &mut [T], seat: usize, level: usize) {
    if seat >> (level % (seat.ilog2() as usize + 1)) & 1 == 1 {
        children.reverse();
    }
    if seat > 1 {
        children.rotate_left(seat / 2 % children.len());
    }
}
