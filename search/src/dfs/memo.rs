//! The counts of states already searched, shared by all threads and kept within the memory budget.
//!
//! The key is the whole state, so a hit is never wrong, and an evicted entry is merely searched again.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dashmap::DashMap;
use foldhash::fast::FixedState;

use super::bits::Bits;
use super::number::Number;
use super::state::State;
use crate::{Control, Reservation, Result};

/// The note of a key holds the logarithm of the work that the entry saves, under its time of birth.
const WORTH_BITS: u32 = 6;

/// A thread books its new entries once they take this much.
const BATCH_BYTES: usize = 16 << 10;

pub(super) struct Memo<C, U> {
    map: DashMap<State<C, U>, Number, FixedState>,
    shards: usize,
    /// The number of batches booked.
    clock: AtomicU32,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    held: Batch,
    /// The clock at the last eviction.
    swept: u32,
    evictions: u64,
    memory: Reservation,
    limit: u64,
}

/// Some entries, and what they own on the heap.
#[derive(Default)]
pub(super) struct Batch {
    entries: usize,
    heap: usize,
}

impl<C: Bits, U: Bits> Memo<C, U> {
    const ENTRY_BYTES: usize = size_of::<(State<C, U>, Number)>() + 1;

    /// A memo of at most `limit` bytes.
    pub fn new(limit: u64, control: &Control) -> Result<Self> {
        let shards = (32 * rayon::current_num_threads()).next_power_of_two();
        let shards = shards.min(1 << ((limit >> 16).max(2).ilog2()));
        let memory = control.reserve(0)?;
        let ledger = Ledger { held: Batch::default(), swept: 0, evictions: 0, memory, limit };
        Ok(Self {
            map: DashMap::with_hasher_and_shard_amount(FixedState::default(), shards),
            shards,
            clock: AtomicU32::new(0),
            ledger: Mutex::new(ledger),
        })
    }

    /// Adds the state's count to `sum`, if it is known.
    #[inline(always)]
    pub fn add_to(&self, state: &State<C, U>, sum: &mut Number) -> bool {
        self.map.get(state).map(|count| sum.add(&count)).is_some()
    }

    /// Stores a count that took `work` nodes to find. False if another thread was first.
    #[inline(always)]
    pub fn insert(&self, state: State<C, U>, count: &Number, work: u64, batch: &mut Batch) -> bool {
        let heap = state.heap_bytes() + count.heap_bytes();
        let note = self.clock.load(Relaxed) << WORTH_BITS | (work | 1).ilog2();
        let is_new = self.map.insert(State { note, ..state }, count.clone()).is_none();
        if is_new {
            batch.entries += 1;
            batch.heap += heap;
            if batch.entries * Self::ENTRY_BYTES + batch.heap >= BATCH_BYTES {
                self.book(std::mem::take(batch));
            }
        }
        is_new
    }

    #[cold]
    fn book(&self, batch: Batch) {
        let ledger = &mut *self.ledger.lock().expect("no thread panics");
        self.clock.fetch_add(1, Relaxed);
        ledger.held.entries += batch.entries;
        ledger.held.heap += batch.heap;
        while !self.reserve(ledger) && ledger.held.entries > 0 {
            self.evict(ledger);
        }
    }

    fn reserve(&self, ledger: &mut Ledger) -> bool {
        let Batch { entries, heap } = ledger.held;
        // The shards fill evenly, so they double together: just before the fullest one does.
        let mean = entries.div_ceil(self.shards);
        let buckets = ((mean + 4 * mean.isqrt()) * 8 / 7).next_power_of_two();
        let bytes = (self.shards * buckets * Self::ENTRY_BYTES + heap) as u64;
        bytes <= ledger.limit && ledger.memory.resize(bytes).is_ok()
    }

    /// Gives memory back for something that cannot do without it. False if there is none to give.
    pub fn shrink(&self) -> bool {
        let ledger = &mut *self.ledger.lock().expect("no thread panics");
        let had_entries = ledger.held.entries > 0;
        self.evict(ledger);
        self.reserve(ledger);
        had_entries
    }

    /// Keeps under half: the newest entries, which a long strip lives on, and those that save most.
    fn evict(&self, ledger: &mut Ledger) {
        let worth = |state: &State<C, U>| (state.note % (1 << WORTH_BITS)) as usize;
        let mut entries_worth = [0; 1 << WORTH_BITS];
        self.map.iter().for_each(|entry| entries_worth[worth(entry.key())] += 1);
        let dearer = |worth: usize| entries_worth[worth..].iter().sum::<usize>();
        let dear = (0..1 << WORTH_BITS).find(|&worth| dearer(worth) <= ledger.held.entries / 4);
        let now = self.clock.load(Relaxed);
        let recent = now.wrapping_sub(std::mem::replace(&mut ledger.swept, now)) / 4;
        let mut kept = Batch::default();
        self.map.retain(|state, count| {
            let age = (now.wrapping_sub(state.note >> WORTH_BITS) << WORTH_BITS) >> WORTH_BITS;
            let keep = dear.is_some_and(|dear| worth(state) >= dear) || age < recent;
            kept.entries += usize::from(keep);
            kept.heap += if keep { state.heap_bytes() + count.heap_bytes() } else { 0 };
            ledger.evictions += u64::from(!keep);
            keep
        });
        // Erased entries leave marks that would make a table double before it is full.
        self.map.shrink_to_fit();
        ledger.held = kept;
    }

    pub fn evictions(&self) -> u64 {
        self.ledger.lock().expect("no thread panics").evictions
    }
}
