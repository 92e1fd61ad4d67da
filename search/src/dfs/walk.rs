//! One thread's depth-first search. The stack is on the heap, since depth is the number of tiles.
//!
//! Most nodes need no sum of their own: the tilings below them go straight to the nearest ancestor
//! that has a frame. Only those that the memo admits get one, or all in a weighted sum.

use tilecount_bitboard::bits::Bits;

use super::admission::Admission;
use super::batch::{self, Counted};
use super::layout::Layout;
use super::memo::{self, Entries, Memo};
use super::number::Number;
use super::progress::Progress;
use super::recent::Recent;
use super::space::{STEP, Scratch, Space};
use super::state::{Node, State};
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

/// A node whose sum is being taken.
struct Frame<C, U> {
    /// `None` if the memo has not admitted it.
    state: Option<State<C, U>>,
    depth: u32,
    /// What led to it from its parent. A root has none.
    placement: Option<PlacementId>,
    /// Where its children start on the stack of children.
    base: usize,
    sum: Number,
    /// The thread's nodes and effort before this one.
    nodes: u64,
    effort: u64,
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
    stats: Stats,
    nodes: u64,
    reported: u64,
    unbooked: Entries,
    recent: Recent<C, U>,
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
            stats: Stats::default(),
            nodes: 0,
            reported: 0,
            unbooked: Entries::default(),
            recent: Recent::default(),
            memory: shared.control.reserve(0)?,
        })
    }

    /// The sum over the completions of `root`.
    pub fn count(&mut self, root: Node<C, U>) -> Result<Number> {
        let Shared { layout, space, memo, options, elements, .. } = self.shared;
        let add = |sum: &mut Number, placement, value: &Number| match elements {
            None => sum.add(value),
            Some(elements) => elements.add_product(sum, placement, value),
        };
        let pause_every = (PAUSE_EVERY / root.state.cells.words().len().pow(2) as u64).max(16);
        let may_batch = space.has_batch() && elements.is_none() && options.user_rule.is_none();
        let (mut steps, first) = (pause_every, root.depth);
        // What the search so far would have cost with no memo. Only differences matter.
        let mut effort = 0u64;
        // The nodes on the path above this depth have been counted as live.
        let mut live = first;
        // The least and the greatest depth since the search first turned back.
        let (mut lowest, mut highest) = (u32::MAX, first);
        self.scratch.children.push(root);
        let (state, placement, sum) = (None, None, Number::ZERO);
        let mut top = Frame { state, depth: first, placement, base: 0, sum, nodes: 0, effort };
        loop {
            if steps == 0 {
                steps = pause_every;
                self.pause(lowest.min(highest), highest)?;
            }
            steps -= 1;
            if self.scratch.children.len() == top.base {
                let Some(parent) = self.frames.pop() else { return Ok(top.sum) };
                let mut done = std::mem::replace(&mut top, parent);
                let below = done.depth + 1;
                lowest = if below > highest { below } else { lowest.min(below) };
                highest = highest.max(below);
                done.sum.reduce(options.modulus.as_ref());
                if let Some(state) = done.state {
                    let nodes = self.nodes - done.nodes;
                    let admission = &mut self.depths[done.depth as usize].admission;
                    admission.finished(effort.wrapping_sub(done.effort));
                    if done.sum.is_zero() {
                        self.scratch.notes.dead_end(done.depth, nodes);
                    }
                    if let Some(memo) = memo {
                        self.recent.put(&state, &done.sum);
                        let worth = memo::worth(done.depth, nodes);
                        let is_new = memo.insert(state, &done.sum, worth, &mut self.unbooked);
                        self.stats.memo_entries += u64::from(is_new);
                    }
                }
                add(&mut top.sum, done.placement, &done.sum);
                continue;
            }
            let node = self.scratch.children.pop().expect("the frame has a child left");
            let Node { ref state, depth, .. } = node;
            let placement = (depth > first).then_some(state.note);
            live = live.min(depth);
            if self.depths.len() < depth as usize + 2 {
                self.depths.resize(depth as usize + 2, Depth::default());
            }
            let (here, next) = (depth as usize, depth as usize + 1);
            if space.is_complete(state) {
                self.depths[here].nodes += 1;
                self.nodes += 1;
                self.stats.live_nodes += u64::from(depth + 1 - live);
                live = depth;
                add(&mut top.sum, placement, &Number::ONE);
                continue;
            }
            let admission = &self.depths[here].admission;
            if may_batch
                && admission.batches(state)
                && let Some(counted) = self.count_batch(&node)
            {
                if counted.tilings > 0 {
                    self.stats.live_nodes += counted.live + u64::from(depth + 1 - live);
                    live = depth;
                    top.sum.add(&counted.tilings.into());
                }
                effort = effort.wrapping_add(counted.effort);
                steps = steps.saturating_sub(counted.effort / u64::from(STEP));
                continue;
            }
            let is_admitted = self.depths[here].admission.admits(state);
            if is_admitted {
                let count = self.look_up(state);
                let catches = depth % 2 == 1 && self.depths[next].admission.is_open();
                let saved = self.depths[here].admission.record(state, count.is_some(), catches);
                if let Some(count) = count {
                    if !count.is_zero() {
                        self.stats.live_nodes += u64::from(depth - live);
                        live = depth;
                        add(&mut top.sum, placement, &count);
                    }
                    effort = effort.wrapping_add(saved);
                    self.stats.memo_hits += 1;
                    continue;
                }
            }
            let (base, nodes, before) = (self.scratch.children.len(), self.nodes, effort);
            if let Some(rule) = &options.user_rule
                && rule.cuts(&View::new(layout, &node))?
            {
                self.stats.user_cuts += 1;
                effort = effort.wrapping_add(STEP.into());
                continue;
            }
            let cost = space.expand(&node, depth == first, &mut self.scratch);
            effort = effort.wrapping_add(cost.unwrap_or(STEP).into());
            self.depths[here].nodes += u64::from(cost.is_some());
            self.nodes += u64::from(cost.is_some());
            let children = &mut self.scratch.children[base..];
            if is_admitted {
                self.depths[here].admission.expanded(cost.unwrap_or(STEP), children.len());
                if self.seat > 0 && children.len() > 1 {
                    stagger(children, self.seat, here);
                }
            }
            if (is_admitted || elements.is_some()) && !children.is_empty() {
                let (state, sum) = (is_admitted.then_some(node.state), Number::ZERO);
                let frame = Frame { state, depth, placement, base, sum, nodes, effort: before };
                self.frames.push(std::mem::replace(&mut top, frame));
            }
        }
    }

    #[inline(always)]
    fn look_up(&mut self, state: &State<C, U>) -> Option<Number> {
        if let Some(count) = self.recent.get(state) {
            return Some(count);
        }
        let count = self.shared.memo.as_ref()?.get(state)?;
        self.recent.put(state, &count);
        Some(count)
    }

    /// Counts below a node breadth first, and notes its nodes. `None` if they are too many.
    #[inline(always)]
    fn count_batch(&mut self, node: &Node<C, U>) -> Option<Counted> {
        let depth = node.depth as usize;
        let Some(counted) = self.shared.space.count_batch(node, &mut self.scratch) else {
            self.depths[depth].admission.finished(batch::MOST_NODES as u64 * u64::from(STEP));
            return None;
        };
        let levels = &self.scratch.room.levels;
        if self.depths.len() < depth + levels.len() {
            self.depths.resize(depth + levels.len(), Depth::default());
        }
        for (here, &nodes) in self.depths[depth..].iter_mut().zip(levels) {
            here.nodes += u64::from(nodes);
            self.nodes += u64::from(nodes);
        }
        Some(counted)
    }

    #[cold]
    fn pause(&mut self, unwound_to: u32, deepest: u32) -> Result<()> {
        let Shared { memo, control, progress, .. } = self.shared;
        let heap = self.scratch.children.last().map_or(0, |child| child.state.heap_bytes());
        // A search too short for a pause would not repay the table.
        if memo.is_some() {
            self.recent.open(control);
        }
        let bytes = self.frames.len() * (size_of::<Frame<C, U>>() + heap)
            + self.scratch.bytes()
            + self.recent.bytes()
            + self.depths.len() * size_of::<Depth>();
        match memo {
            Some(memo) => memo.make_room(&mut self.memory, bytes)?,
            None => self.memory.resize(bytes as u64)?,
        }
        control.check()?;
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        progress.report(nodes, unwound_to as usize, deepest as usize, control);
        self.check_work()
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
        let mut stats = Stats { pruned: self.scratch.notes.cuts, ..self.stats };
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
