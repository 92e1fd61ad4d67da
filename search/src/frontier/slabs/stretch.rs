//! Divides a pass into stretches.
//!
//! A stretch can last as long as some window of variables still makes small slabs. But a window near
//! the last variable cuts a layer into short runs, which are slow to copy. So the cuts are chosen
//! as a shortest path through the layers.

use std::ops::Range;

use foldhash::HashMap;

use super::key::{Key, Measured};
use crate::frontier::Index;
use crate::frontier::layer::Layer;
use crate::frontier::step::Step;
use crate::{Control, Result};

/// A cut is the only chance to save or stop a pass, and each slab holds all layers of its stretch.
const MOST_STEPS: usize = 32;

/// The share of a slab that one value of the key may take. More makes fewer cuts but uneven slabs.
const COARSEST: f64 = 0.5;

/// Copying a run takes as long as taking this many states through a bin, as timed on pentominoes.
/// The shortest runs are flattened, and then cost about as much again as the bin.
const STATES_A_RUN: f64 = 4.0;

/// Neighbouring variables that some steps in a row leave alone.
#[derive(Clone)]
struct Window {
    /// The first of them, in each layer so far.
    starts: Vec<u32>,
    len: u32,
}

impl Window {
    fn at(&self, layer: usize) -> Range<u32> {
        self.starts[layer]..self.starts[layer] + self.len
    }

    /// The parts of it that `step` leaves alone too.
    fn after(&self, step: &Step) -> Vec<Self> {
        let mut is_touched = vec![false; step.width as usize];
        let changed = step.moves.iter().flatten().map(|change| &change.var);
        changed.chain(&step.born).chain(&step.gone).for_each(|&v| is_touched[v as usize] = true);
        let now = self.at(self.starts.len() - 1);
        let before = (0..step.width).filter(|var| step.born.binary_search(var).is_err());
        let inside = before.skip(now.start as usize).take(now.len()).zip(0..);
        let kept: Vec<(u32, u32)> = inside.filter(|&(var, _)| !is_touched[var as usize]).collect();
        let part = |part: &[(u32, u32)]| {
            let (var, offset) = part[0];
            let next = var - step.gone.partition_point(|&gone| gone < var) as u32;
            let starts = self.starts.iter().map(|start| start + offset).chain([next]).collect();
            Self { starts, len: part.len() as u32 }
        };
        kept.chunk_by(|a, b| a.0 + 1 == b.0).map(part).collect()
    }
}

/// Steps that each slab takes by itself.
pub(super) struct Stretch {
    /// The layer that it starts from.
    pub first: usize,
    /// Its widest layer, counted from the first.
    widest: usize,
    window: Window,
}

impl Stretch {
    /// The cheapest stretches from layer `first` to the last, for slabs of about `slab` states.
    pub fn cheapest(
        index: &Index,
        first: usize,
        slab: f64,
        control: &Control,
    ) -> Result<Vec<Self>> {
        let (last, mut planner) =
            (index.plan.len(), Planner { index, slab, known: HashMap::default() });
        let _memory = control.reserve(PLANNING_BYTES_A_LAYER * (last - first) as u64)?;
        // For each layer, the least cost of a cut there, and the stretch that ends in it.
        let mut best: Vec<(f64, Option<Self>)> =
            (0..=last).map(|_| (f64::INFINITY, None)).collect();
        best[first].0 = 0.0;
        for from in first..last {
            control.check()?;
            for (runs, stretch) in planner.stretches_from(from) {
                let cost = |layer: usize| {
                    index.sizes()[layer] + (STATES_A_RUN * runs).min(index.sizes()[layer])
                };
                let (to, total) =
                    (stretch.last(), best[from].0 + cost(from) + cost(stretch.last()));
                if total < best[to].0 {
                    best[to] = (total, Some(stretch));
                }
            }
        }
        let (mut stretches, mut at) = (Vec::new(), last);
        while let Some(stretch) = best[at].1.take() {
            at = stretch.first;
            stretches.push(stretch);
        }
        stretches.reverse();
        Ok(stretches)
    }

    /// The layer that it ends in.
    pub fn last(&self) -> usize {
        self.first + self.window.starts.len() - 1
    }

    /// Where the key starts in each of its layers.
    pub fn starts(&self) -> &[u32] {
        &self.window.starts
    }

    /// The key in the first layer, for slabs of about `slab` states.
    pub fn key(&self, index: &Index, slab: f64, lanes: usize) -> Key {
        let layer = Measured::new(index.layer(self.first + self.widest));
        let slabs = slab_count(layer.len(), slab, lanes);
        Key::balanced(&layer, self.window.at(self.widest), slabs).moved_to(self.window.starts[0])
    }
}

/// A stretch, and what is known of about as many windows as a stretch has steps.
const PLANNING_BYTES_A_LAYER: u64 = 512;

struct Planner<'a> {
    index: &'a Index,
    slab: f64,
    /// The profiles of windows. Equal layers have one address.
    known: HashMap<(*const Layer, Range<u32>), (f64, f64)>,
}

impl Planner<'_> {
    /// One stretch of each length that makes small slabs, with about the number of runs that its key
    /// cuts a layer into. One step is always among them, even if its slabs are larger.
    fn stretches_from(&mut self, first: usize) -> Vec<(f64, Stretch)> {
        let (index, step) = (self.index, self.index.plan.step(first));
        let mut windows =
            vec![Window { starts: vec![0], len: step.width - step.born.len() as u32 }];
        let (mut found, mut widest) = (Vec::new(), 0);
        for at in first..index.plan.len().min(first + MOST_STEPS) {
            if index.sizes()[at + 1] > index.sizes()[first + widest] {
                widest = at + 1 - first;
            }
            let (layer, states) = (index.layer(first + widest), index.sizes()[first + widest]);
            let enough = if states <= self.slab { states } else { (COARSEST * self.slab).max(1.0) };
            let rate = |window: Window| {
                let known = self.known.entry((layer, window.at(widest)));
                let profile = || Measured::new(layer).profile(window.at(widest), enough);
                let (before, commonest) = *known.or_insert_with(profile);
                (commonest, before, window)
            };
            let none = Window { starts: vec![0; at + 2 - first], len: 0 };
            let parts = windows.iter().flat_map(|window| window.after(index.plan.step(at)));
            let mut rated: Vec<(f64, f64, Window)> = parts.chain([none]).map(rate).collect();
            rated.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let (commonest, before, window) = rated[0].clone();
            if at > first && commonest > enough {
                break;
            }
            found.push((before * (states / self.slab).ceil(), Stretch { first, widest, window }));
            windows = rated.into_iter().filter(|one| one.0 <= enough).map(|one| one.2).collect();
        }
        found
    }
}

/// The number of slabs, of at most `slab` states on average, that gives all `lanes` equally many.
pub(super) fn slab_count(states: usize, slab: f64, lanes: usize) -> usize {
    match (states as f64 / slab).ceil() as usize {
        0 | 1 => 1,
        slabs => slabs.next_multiple_of(lanes),
    }
}
