//! Chooses the size of the slabs and where their pieces wait, and works out what that takes.

use rayon::prelude::*;

use super::bins::{Paging, Piece};
use super::key::{Key, Measured};
use super::stretch::{Stretch, slab_count};
use crate::frontier::counts::Format;
use crate::frontier::workspace::Workspace;
use crate::frontier::{Arithmetic, Index};
use crate::{Bytes, Control, Error, Reservation, Result};

/// Past so many rounds, in memory and on disk, compiling for each slab would take most of the time.
const MOST_ROUNDS: [usize; 2] = [64, 1024];

/// What a lane needs for diagrams and programs, for each node of the largest diagram.
const BYTES_A_NODE: f64 = 1000.0;

/// What a thread that takes steps together holds beyond its arrays and [`BYTES_A_NODE`]. With
/// tetrominoes on 10x14, peaks were up to 2.9 MiB a thread above the rest of the forecast.
const BYTES_A_FUSING_THREAD: usize = 3 << 20;

/// Sizes are added up in doubles, which are exact below this.
const MOST_STATES: f64 = (1u64 << 53) as f64;

/// A slab's diagram may have a copy of each node for each of its variables, and must number them in
/// 32 bits.
const MOST_NODES_TIMES_VARIABLES: f64 = (1u64 << 30) as f64;

/// The arrays hold at least this many states, so that rounding never overfills one.
const LEAST_CAPACITY: usize = 64;

/// The speeds of one thread of an AMD EPYC, from a profile of pentominoes on 13x15: at steps, at
/// cutting and joining slabs, and at compiling, by the nodes of the largest diagram.
const STATES_PER_SECOND: f64 = 1e9;
const CUT_STATES_PER_SECOND: f64 = 4e8;
const NODES_PER_SECOND: f64 = 4e6;

/// What a forecast assumes of each rank's disk, and of its network.
const MOVED_BYTES_PER_SECOND: f64 = 1e9;

/// What every rank has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub ranks: usize,
    pub threads: usize,
    /// The memory budget, and the part of it that is free.
    pub budget: u64,
    pub available: u64,
    pub has_scratch: bool,
}

impl Room {
    /// That of this process alone.
    pub fn here(control: &Control) -> Self {
        Self {
            ranks: 1,
            threads: rayon::current_num_threads(),
            budget: control.budget(),
            available: control.available(),
            has_scratch: control.scratch().is_some(),
        }
    }

    /// The slabs that a rank works on at once. Copying and writing pieces takes one thread a lane,
    /// but more lanes mean smaller slabs.
    fn lanes(self) -> usize {
        (self.threads as f64).sqrt().ceil() as usize
    }

    /// The slabs of the widest layer that a lane takes, one a round, if memory allows. With 16, the
    /// two arrays of a slab add about a sixth to the layer. More ranks take fewer each, since small
    /// slabs have few equal blocks to take together, and fine keys leave short stretches.
    fn rounds(self) -> usize {
        match self.ranks {
            1 => 16,
            2..64 => 8,
            _ => 4,
        }
    }
}

/// The stretches of a pass and their slabs. Sizes are exact, and for the rank that has most.
pub(crate) struct Layout {
    pub(super) format: Format,
    pub(super) stretches: Vec<(Stretch, Key)>,
    pub(super) lanes: usize,
    pub(super) is_on_disk: bool,
    /// The states of the largest slab.
    pub(super) capacity: usize,
    ranks: usize,
    threads: usize,
    nodes: usize,
    /// The most slabs of any layer.
    pub slabs: usize,
    /// The most states that a rank has at any cut.
    share: f64,
    /// The states of all cuts.
    cut_states: f64,
    /// The states that one lane would pass if it always had the largest slab of the round.
    slowest: f64,
    states: f64,
    _memory: Reservation,
}

impl Layout {
    /// For a pass from layer `first` on. It keeps pieces in memory if it can, and has as few slabs
    /// as fit. If nothing does, the error has the least that it needs.
    pub fn choose(
        index: &Index,
        first: usize,
        arithmetic: Arithmetic,
        room: Room,
        control: &Control,
    ) -> Result<Self> {
        let format = Format::new(arithmetic, index.plan.most_moves);
        let nodes = (first..=index.plan.len()).map(|at| index.layer(at).nodes.len()).max();
        let nodes = nodes.unwrap_or(0);
        let share = index.widest() * format.word_bytes as f64 / room.ranks as f64;
        let mut least = f64::INFINITY;
        for is_on_disk in [false, true].into_iter().filter(|&disk| room.has_scratch || !disk) {
            let doubled = std::iter::successors(Some(room.rounds()), |rounds| Some(2 * rounds));
            for rounds in doubled.take_while(|&n| n <= MOST_ROUNDS[usize::from(is_on_disk)]) {
                // Even slabs are the best case, and need no planning.
                let mut needed = share * (2.0 / rounds as f64 + f64::from(!is_on_disk))
                    + BYTES_A_NODE * (nodes * room.lanes()) as f64;
                // On disk more slabs cost little, and leave a margin for what is only estimated.
                needed = needed.max(4.0 * share / rounds as f64);
                if needed <= room.available as f64 {
                    let layout = Self::new(index, first, format, room, rounds, nodes, control)?;
                    let layout = Self { is_on_disk, ..layout };
                    needed = layout.memory();
                    if needed <= room.available as f64 {
                        return Ok(layout);
                    }
                }
                least = least.min(needed);
            }
        }
        let needed = (least as u64).saturating_add(room.budget - room.available);
        Err(Error::Memory { needed: Bytes(needed), budget: Bytes(room.budget) })
    }

    fn new(
        index: &Index,
        first: usize,
        format: Format,
        room: Room,
        rounds: usize,
        nodes: usize,
        control: &Control,
    ) -> Result<Self> {
        if index.widest() >= MOST_STATES
            || nodes as f64 * index.plan.most_variables as f64 >= MOST_NODES_TIMES_VARIABLES
        {
            return Err(Error::declined(
                "the layers of this count are too large to cut into slabs",
            ));
        }
        let (lanes, last) = (room.lanes() * room.ranks, index.plan.len());
        let slab = (index.widest() / (rounds * lanes) as f64).ceil();
        let stretches = Stretch::cheapest(index, first, slab, control)?;
        let mut layout = Self {
            format,
            stretches: Vec::new(),
            lanes: room.lanes(),
            is_on_disk: false,
            capacity: index.len(last).max(LEAST_CAPACITY),
            ranks: room.ranks,
            threads: room.threads,
            nodes,
            slabs: 1,
            share: index.sizes()[last],
            cut_states: 0.0,
            slowest: 0.0,
            states: index.sizes()[first + 1..].iter().sum(),
            _memory: control.reserve((stretches.len() * size_of::<(Stretch, Key)>()) as u64)?,
        };
        for stretch in stretches {
            control.check()?;
            let key = stretch.key(index, slab, lanes);
            layout.add(index, stretch, key)?;
        }
        Ok(layout)
    }

    fn add(&mut self, index: &Index, stretch: Stretch, key: Key) -> Result<()> {
        let sizes = |(at, &start): (usize, &u32)| {
            key.moved_to(start).sizes(&Measured::new(index.layer(stretch.first + at)))
        };
        let sizes: Vec<Vec<usize>> = stretch.starts().par_iter().enumerate().map(sizes).collect();
        self.capacity = sizes.iter().flatten().copied().fold(self.capacity, usize::max);
        for cut in [&sizes[0], &sizes[sizes.len() - 1]] {
            let held = |rank| cut.iter().skip(rank).step_by(self.ranks).sum::<usize>() as f64;
            self.share = (0..self.ranks).map(held).fold(self.share, f64::max);
        }
        let work = |slab: usize| sizes[1..].iter().map(|layer| layer[slab] as f64).sum();
        let work: Vec<f64> = (0..key.slabs).map(work).collect();
        let rounds = work.chunks(self.lanes * self.ranks);
        self.slowest += rounds.map(|round| round.iter().copied().fold(0.0, f64::max)).sum::<f64>();
        self.cut_states += index.sizes()[stretch.last()];
        self.slabs = self.slabs.max(key.slabs);
        self._memory.grow((key.bytes() + size_of_val(stretch.starts())) as u64)?;
        self.stretches.push((stretch, key));
        Ok(())
    }

    /// A key whose slabs are ranges of the layer, as a file holds it, and fit the lanes.
    pub(super) fn contiguous_key(&self, index: &Index, layer: usize) -> Key {
        let layer = Measured::new(index.layer(layer));
        let slabs = slab_count(layer.len(), 0.75 * self.capacity as f64, self.lanes * self.ranks);
        Key::balanced(&layer, 0..u32::MAX, slabs)
    }

    pub(super) fn paging(&self) -> Paging {
        Paging::for_slabs_of(self.format.bytes(self.capacity, 1))
    }

    /// The bins of a rank. Both those that are being emptied and the next have a page half full.
    fn bin_bytes(&self) -> f64 {
        let bins = 2 * self.slabs.div_ceil(self.ranks);
        self.share * self.format.word_bytes as f64 + self.paging().slack(bins) as f64
    }

    /// The bytes of memory that a rank needs, the index aside.
    pub fn memory(&self) -> f64 {
        let slab = self.format.bytes(self.capacity, 1);
        let fusing = if slab < Workspace::LEAST_LAYER_BYTES { 0 } else { self.threads };
        let pieces = self.slabs * self.slabs.div_ceil(self.ranks) * 2 * size_of::<Piece>();
        self.lanes as f64 * (2.0 * slab as f64 + BYTES_A_NODE * self.nodes as f64)
            + pieces as f64
            + Workspace::bytes(fusing) as f64
            + (fusing * BYTES_A_FUSING_THREAD) as f64
            + if self.is_on_disk { 0.0 } else { self.bin_bytes() }
    }

    /// The bytes that a rank needs in its scratch folder, if it uses that.
    pub fn disk(&self) -> Option<f64> {
        self.is_on_disk.then(|| self.bin_bytes())
    }

    /// The bytes of all pieces of one pass. Each goes into a bin once, and comes out once.
    pub fn piece_bytes(&self) -> f64 {
        self.cut_states * self.format.word_bytes as f64
    }

    /// About how long a pass takes, with so many threads on each rank.
    pub fn seconds(&self, threads: usize) -> f64 {
        let (ranks, lanes) = (self.ranks as f64, self.lanes as f64);
        let steps = self.stretches.iter().map(|(one, key)| key.slabs * (one.last() - one.first));
        let compiling = (steps.sum::<usize>() * self.nodes) as f64 / NODES_PER_SECOND / lanes;
        let counting = self.states / STATES_PER_SECOND / threads as f64;
        let cutting = self.cut_states / CUT_STATES_PER_SECOND / lanes;
        let journeys = (ranks - 1.0) / ranks + if self.is_on_disk { 2.0 } else { 0.0 };
        let moving = journeys * self.piece_bytes() / MOVED_BYTES_PER_SECOND;
        ((counting + cutting) / self.balance() + compiling + moving) / ranks
    }

    /// The share of their time that lanes work, and do not wait for the largest slab of a round.
    pub fn balance(&self) -> f64 {
        self.states.max(1.0) / (self.slowest * (self.lanes * self.ranks) as f64).max(1.0)
    }
}
