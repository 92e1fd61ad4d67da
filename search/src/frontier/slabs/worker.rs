//! What every rank does, on the orders of rank 0. Slab `s` belongs to rank `s` modulo their number.
//!
//! No rank leaves an order early. One that fails says so when the ranks next agree, and then all stop.

use std::sync::Mutex;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bins::{Bin, Pages, Paging, Piece};
use super::key::Key;
use super::lane::{Lane, Parcel, Parcels};
use super::layout::Room;
use crate::frontier::Arithmetic;
use crate::frontier::counts::Format;
use crate::frontier::layer::{EMPTY, Layer};
use crate::frontier::step::Step;
use crate::frontier::workspace::Workspace;
use crate::ranks::Ranks;
use crate::{Control, Error, Result};

/// The others need no index and no problem: an order holds all that it takes.
#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// Say what room you have.
    Survey,
    Open(Setup),
    Task(Task),
    /// The pass is over.
    Close,
}

/// The start of a pass.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub arithmetic: Arithmetic,
    pub most_moves: usize,
    pub lanes: usize,
    pub capacity: usize,
    pub paging: Paging,
    /// The room that the bins need, if they are on disk.
    pub disk: Option<u64>,
    pub cut: Cut,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    /// Take in a whole slab from the spare array of rank 0's first lane.
    Put {
        slab: usize,
        bytes: usize,
    },
    /// Copy a slab to the counts of rank 0's first lane.
    Get {
        slab: usize,
        bytes: usize,
    },
    Carry(Leg),
}

/// The way to the next cut. With no steps, it only divides the layer by another key.
#[derive(Serialize, Deserialize)]
pub(super) struct Leg {
    pub steps: Vec<Step>,
    /// The layer after each step, and where the present key starts in it.
    pub layers: Vec<(Layer, u32)>,
    pub next: Key,
}

/// A layer that is in the bins.
#[derive(Serialize, Deserialize)]
pub(super) struct Cut {
    pub layer: Layer,
    /// The slabs that the pieces came from, and those that they are for.
    pub sources: Key,
    pub key: Key,
    /// The greatest exponent of any piece.
    pub shift: u64,
}

/// Does this rank's part in the counts of rank 0, until that is done. It reports any failure.
pub fn serve(ranks: &Ranks, control: &Control) {
    let (control, mut worker) = (control.unstoppable(), None);
    while let Some(order) = ranks.listen() {
        match order {
            Order::Survey => _ = survey(ranks, &control),
            Order::Open(setup) => worker = Worker::open(setup, ranks, &control).ok(),
            Order::Task(task) => _ = worker.as_mut().expect("a pass is open").perform(task),
            Order::Close => worker = None,
        }
    }
}

/// The room that every rank has.
pub(super) fn survey(ranks: &Ranks, control: &Control) -> Room {
    let Room { threads, budget, available, has_scratch, .. } = Room::here(control);
    let all = ranks.share((available, budget, threads, has_scratch));
    let (available, budget, ..) = *all.iter().min().expect("there is a rank");
    let threads = all.iter().map(|room| room.2).fold(threads, usize::min);
    let has_scratch = all.iter().all(|room| room.3);
    Room { ranks: ranks.count(), threads, budget, available, has_scratch }
}

/// One rank's part in a pass.
pub(super) struct Worker {
    pub lanes: Vec<Lane>,
    pub cut: Cut,
    pub store: Store,
    workspace: Workspace,
    ranks: Ranks,
    control: Control,
}

/// The bins of this rank's slabs.
pub(super) struct Store {
    pub pages: Pages,
    bins: Vec<Mutex<Bin>>,
    ranks: usize,
}

impl Store {
    /// Starts new bins for the slabs of `key`, and gives the old ones.
    fn renew(&mut self, key: &Key) -> impl Iterator<Item = Bin> + use<> {
        let new = (0..key.slabs.div_ceil(self.ranks)).map(|_| Mutex::default()).collect();
        let old = std::mem::replace(&mut self.bins, new).into_iter();
        old.map(|bin| bin.into_inner().expect("a panic ends the pass"))
    }

    fn bin(&self, slab: usize) -> std::sync::MutexGuard<'_, Bin> {
        self.bins[slab / self.ranks].lock().expect("a panic ends the pass")
    }

    fn unpack(&self, parcel: &Parcel, mut counts: &[u8]) -> Result<()> {
        parcel.pieces.iter().try_for_each(|&(slab, bytes)| {
            let (piece, own) =
                (Piece { source: parcel.source, bytes, shift: parcel.shift }, counts);
            counts = &counts[bytes..];
            self.pages.append(&mut self.bin(slab), piece, &own[..bytes])
        })
    }
}

impl Worker {
    pub fn open(setup: Setup, ranks: &Ranks, control: &Control) -> Result<Self> {
        let (worker, outcome) = match Self::new(setup, ranks, control) {
            Ok(worker) => (Some(worker), Ok(())),
            Err(error) => (None, Err(error)),
        };
        ranks.agree(outcome)?;
        Ok(worker.expect("no rank has failed"))
    }

    fn new(setup: Setup, ranks: &Ranks, control: &Control) -> Result<Self> {
        let Setup { arithmetic, most_moves, lanes, capacity, paging, disk, cut } = setup;
        let pages = match disk {
            None => Pages::in_memory(paging, control),
            Some(bytes) => {
                let folder = control.scratch().ok_or_else(|| Error::input("give --scratch"))?;
                // The ranks of one machine are taken to share the folder.
                let needed = bytes.saturating_mul(ranks.neighbours() as u64);
                Pages::on_disk(paging, folder, needed, control)?
            }
        };
        let lane = |_| Lane::new(Format::new(arithmetic, most_moves), capacity, control);
        let lanes = (0..lanes).map(lane).collect::<Result<_>>()?;
        let mut store = Store { pages, bins: Vec::new(), ranks: ranks.count() };
        drop(store.renew(&cut.key));
        let workspace = Workspace::default();
        Ok(Self { lanes, cut, store, workspace, ranks: ranks.clone(), control: control.clone() })
    }

    /// All ranks get the same outcome. After a failure the layer is lost.
    pub fn perform(&mut self, task: Task) -> Result<()> {
        match task {
            Task::Put { slab, bytes } => self.put(slab, bytes),
            Task::Get { slab, bytes } => self.get(slab, bytes),
            Task::Carry(leg) => self.carry(leg),
        }
    }

    fn put(&mut self, slab: usize, bytes: usize) -> Result<()> {
        let owner = slab % self.ranks.count();
        let counts = &mut self.lanes[0].spare.words_mut()[..bytes];
        send(&self.ranks, 0, owner, counts);
        let parcel = Parcel { source: 0, shift: self.cut.shift, pieces: vec![(slab, bytes)] };
        let is_ours = owner == self.ranks.rank();
        self.ranks
            .agree(if is_ours { self.store.unpack(&parcel, counts) } else { Ok(()) })
            .map(drop)
    }

    fn get(&mut self, slab: usize, bytes: usize) -> Result<()> {
        let (owner, lane) = (slab % self.ranks.count(), &mut self.lanes[0]);
        let (Cut { layer, sources, key, shift }, mut outcome) = (&self.cut, Ok(()));
        if owner == self.ranks.rank() {
            let (layer, bin) = (key.restrict(layer, key.start, slab), self.store.bin(slab));
            outcome = lane.gather((&self.store.pages, &bin), &layer, sources, *shift);
        }
        self.ranks.agree(outcome)?;
        send(&self.ranks, owner, 0, &mut lane.counts.buffer.words_mut()[..bytes]);
        (lane.counts.len, lane.counts.shift) = (bytes / lane.counts.format.word_bytes, *shift);
        Ok(())
    }

    /// In each round, every lane of every rank takes one slab, and then the pieces change hands.
    fn carry(&mut self, mut leg: Leg) -> Result<()> {
        let (rank, count) = (self.ranks.rank(), self.ranks.count());
        let mut slabs = (rank..).step_by(count).zip(self.store.renew(&leg.next));
        let (mut shift, mut outcome) = (self.cut.shift, Ok(()));
        for _ in 0..self.cut.key.slabs.div_ceil(count * self.lanes.len()) {
            let Self { lanes, cut, store, workspace, control, .. } = self;
            let round: Vec<_> = lanes.iter().map(|_| slabs.next()).collect();
            let job = Job { cut, leg: &leg, store, workspace, rank, control };
            let run = |(lane, slab)| job.run(lane, slab);
            let parcels: Result<Vec<_>> =
                outcome.and_then(|()| lanes.par_iter_mut().zip(round).map(run).collect());
            let highest = |_: &_| lanes.iter().map(|lane| lane.counts.shift).fold(0, u64::max);
            let shifts = self.ranks.agree(parcels.as_ref().map(highest).map_err(Error::clone))?;
            shift = shifts.into_iter().fold(shift, u64::max);
            outcome = self.exchange(parcels?);
        }
        self.ranks.agree(outcome)?;
        let key = std::mem::replace(&mut self.cut.key, leg.next);
        let (last, start) = leg.layers.pop().unzip();
        self.cut.sources = key.moved_to(start.unwrap_or(key.start));
        self.cut.shift = shift;
        if let Some(last) = last {
            self.cut.layer = last;
        }
        Ok(())
    }

    /// Takes every parcel even after a failure, so that no sender is left waiting.
    fn exchange(&mut self, parcels: Vec<Parcels>) -> Result<()> {
        let mut outcome = Ok(());
        for (lane, parcels) in self.lanes.iter_mut().zip(parcels) {
            for (to, from) in self.ranks.turns() {
                let (parcel, place) = parcels.get(to).cloned().unwrap_or_default();
                let arriving = self.ranks.trade(to, &parcel, from);
                let counts = &mut lane.counts.buffer.words_mut()[..arriving.bytes()];
                self.ranks.exchange(to, &lane.spare.words()[place], from, counts);
                outcome = outcome.and_then(|()| self.store.unpack(&arriving, counts));
            }
        }
        outcome
    }
}

/// Copies `bytes` from one rank to another. The rest do nothing.
fn send(ranks: &Ranks, from: usize, to: usize, bytes: &mut [u8]) {
    if from != to && ranks.rank() == from {
        ranks.exchange(to, bytes, from, &mut []);
    } else if from != to && ranks.rank() == to {
        ranks.exchange(to, &[], from, bytes);
    }
}

/// What the lanes share in a round.
struct Job<'a> {
    cut: &'a Cut,
    leg: &'a Leg,
    store: &'a Store,
    workspace: &'a Workspace,
    rank: usize,
    control: &'a Control,
}

impl Job<'_> {
    /// Takes a slab, if there is one, to the next cut. The parcel for this rank is unpacked at once.
    fn run(&self, lane: &mut Lane, slab: Option<(usize, Bin)>) -> Result<Parcels> {
        let Self { cut, leg, store, control, .. } = *self;
        let Some((slab, bin)) = slab.filter(|slab| slab.0 < cut.key.slabs) else {
            return Ok(Vec::new());
        };
        control.check()?;
        let (mut layers, mut memory) = (Vec::new(), control.reserve(0)?);
        let later = leg.layers.iter().map(|(layer, start)| (layer, *start));
        for (layer, start) in [(&cut.layer, cut.key.start)].into_iter().chain(later) {
            layers.push(cut.key.restrict(layer, start, slab));
            memory.grow(layers[layers.len() - 1].bytes())?;
        }
        lane.gather((&store.pages, &bin), &layers[0], &cut.sources, cut.shift)?;
        store.pages.release(bin);
        let last = &layers[layers.len() - 1];
        if last.root == EMPTY {
            return Ok(Vec::new());
        }
        lane.carry(&leg.steps, &layers, self.workspace, control)?;
        let parcels = lane.scatter(slab, last, &leg.next, store.ranks);
        let (own, place) = &parcels[self.rank];
        store.unpack(own, &lane.spare.words()[place.clone()])?;
        Ok(parcels)
    }
}
