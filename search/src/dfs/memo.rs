//! The counts of states already searched, shared by all threads and kept within the memory budget.
//!
//! The key is the whole state, so a hit is never wrong, and an evicted entry is merely searched
//! again.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dashmap::DashMap;
use foldhash::fast::FixedState;
use tilecount_bitboard::bits::Bits;

use super::number::{Large, Number};
use super::state::State;
use crate::{Control, Reservation, Result};

/// The note of a key holds the entry's [`worth`] in this many bits, under its time of birth.
const WORTH_BITS: u32 = 6;

/// A thread books its new entries once they take this much.
const BATCH_BYTES: usize = 16 << 10;

/// Counts this long belong to strips, which never return to old entries. Keeping some of those
/// would leave holes in the heap that the ever longer counts cannot use.
const LONG_COUNT_BYTES: usize = 512;

/// Entries of greater worth are evicted later. A search that has lost entries at random repeats
/// work that grows exponentially with the depth, but one that has every fourth layer whole repeats
/// at most three tiles. So layers come first, and then the `work` that the entry took.
#[inline(always)]
pub(super) fn worth(depth: u32, work: u64) -> u32 {
    depth.trailing_zeros().min(3) << 4 | (work | 1).ilog2().min(15)
}

pub(super) struct Memo<C, U> {
    /// A map's size goes in powers of two. Several of them can fill any budget.
    maps: Vec<DashMap<State<C, U>, Number, FixedState>>,
    /// In all maps together.
    shards: usize,
    /// The number of batches booked.
    clock: AtomicU32,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    held: Entries,
    evictions: u64,
    memory: Reservation,
    limit: u64,
}

/// Some entries, and what they own on the heap.
#[derive(Default)]
pub(super) struct Entries {
    entries: usize,
    heap: usize,
}

impl<C: Bits, U: Bits> Memo<C, U> {
    const ENTRY_BYTES: usize = size_of::<(State<C, U>, Number)>() + 1;

    /// A memo of at most `limit` bytes.
    pub fn new(limit: u64, control: &Control) -> Result<Self> {
        let buckets = (limit / Self::ENTRY_BYTES as u64).max(1);
        let maps = (buckets >> buckets.ilog2().saturating_sub(4)) as usize;
        let shards =
            rayon::current_num_threads().next_power_of_two().min(1 << (limit >> 22).max(1).ilog2())
                * 2;
        let map = |_| DashMap::with_hasher_and_shard_amount(FixedState::default(), shards);
        let ledger =
            Ledger { held: Entries::default(), evictions: 0, memory: control.reserve(0)?, limit };
        Ok(Self {
            maps: (0..maps).map(map).collect(),
            shards: maps * shards,
            clock: AtomicU32::new(0),
            ledger: Mutex::new(ledger),
        })
    }

    #[inline(always)]
    fn map(&self, state: &State<C, U>) -> &DashMap<State<C, U>, Number, FixedState> {
        // Admission samples by the hash's top bits, so stir them into the rest.
        let hash = state.scrambled().rotate_left(32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &self.maps[(((hash >> 32) * self.maps.len() as u64) >> 32) as usize]
    }

    /// The state's count, if it is known.
    #[inline(always)]
    pub fn get(&self, state: &State<C, U>) -> Option<Number> {
        self.map(state).get(state).map(|count| count.clone())
    }

    /// False if another thread was first.
    #[inline(never)]
    pub fn insert(
        &self,
        state: State<C, U>,
        count: &Number,
        worth: u32,
        unbooked: &mut Entries,
    ) -> bool {
        // A shared count is booked already, with the entry that it came from.
        let (digits, owners) = count.heap_bytes();
        let heap = state.heap_bytes() + if owners == 1 { digits } else { 0 };
        let is_long = digits > LONG_COUNT_BYTES && matches!(count.large(), Some(Large::Count(_)));
        let worth = if is_long { 0 } else { worth };
        let note = self.clock.load(Relaxed) << WORTH_BITS | worth;
        let is_new = self.map(&state).insert(State { note, ..state }, count.clone()).is_none();
        if is_new {
            unbooked.entries += 1;
            unbooked.heap += heap;
            if unbooked.entries * Self::ENTRY_BYTES + unbooked.heap >= BATCH_BYTES {
                self.book(std::mem::take(unbooked));
            }
        }
        is_new
    }

    #[cold]
    fn book(&self, batch: Entries) {
        let ledger = &mut *self.ledger.lock().expect("no thread panics");
        self.clock.fetch_add(1, Relaxed);
        ledger.held.entries += batch.entries;
        ledger.held.heap += batch.heap;
        while !self.reserve(ledger) && ledger.held.entries > 0 {
            self.evict(ledger);
        }
    }

    fn reserve(&self, ledger: &mut Ledger) -> bool {
        let Entries { entries, heap } = ledger.held;
        // The shards fill evenly, so they double together: just before the fullest one does.
        let mean = entries.div_ceil(self.shards);
        let buckets = ((mean + 4 * mean.isqrt()) * 8 / 7).next_power_of_two();
        let bytes = (self.shards * buckets * Self::ENTRY_BYTES + heap) as u64;
        bytes <= ledger.limit && ledger.memory.resize(bytes).is_ok()
    }

    /// Resizes a claim that the search cannot do without, at the cost of entries if need be.
    pub fn make_room(&self, memory: &mut Reservation, bytes: usize) -> Result<()> {
        while let Err(refusal) = memory.resize(bytes as u64) {
            let ledger = &mut *self.ledger.lock().expect("no thread panics");
            if ledger.held.entries == 0 {
                return Err(refusal);
            }
            self.evict(ledger);
            self.reserve(ledger);
        }
        Ok(())
    }

    /// Keeps the worthiest entries, up to five eighths of all. It also keeps the newest eighth,
    /// since the search of a long strip only ever returns to the states that it has just left.
    fn evict(&self, ledger: &mut Ledger) {
        let worth = |state: &State<C, U>| (state.note % (1 << WORTH_BITS)) as usize;
        let mut bytes_worth = [0; 1 << WORTH_BITS];
        self.survey(&mut |state, heap| bytes_worth[worth(state)] += Self::ENTRY_BYTES + heap);
        let from = |least: usize| bytes_worth[least..].iter().sum::<usize>();
        let least = (0..).find(|&least| from(least) <= from(0) / 8 * 5).unwrap_or_default();
        let (now, recent) = (self.clock.load(Relaxed), from(0) / 8 / BATCH_BYTES);
        let age = |state: &State<C, U>| {
            now.wrapping_sub(state.note >> WORTH_BITS) << WORTH_BITS >> WORTH_BITS
        };
        let mut kept = Vec::new();
        for map in &self.maps {
            for entry in map {
                if worth(entry.key()) >= least || (age(entry.key()) as usize) < recent {
                    kept.push((entry.key().clone(), entry.value().clone()));
                } else {
                    ledger.evictions += 1;
                }
            }
            // Erasing leaves marks that would make a table double before it is full, so start
            // afresh.
            map.clear();
            map.shrink_to_fit();
            kept.drain(..).for_each(|(state, count)| drop(map.insert(state, count)));
        }
        ledger.held = Entries::default();
        self.survey(&mut |_, heap| {
            ledger.held.entries += 1;
            ledger.held.heap += heap;
        });
    }

    /// Shows `look` each state, with its entry's share of the heap.
    fn survey(&self, look: &mut dyn FnMut(&State<C, U>, usize)) {
        for entry in self.maps.iter().flatten() {
            let (digits, owners) = entry.value().heap_bytes();
            look(entry.key(), entry.key().heap_bytes() + digits / owners);
        }
    }

    pub fn evictions(&self) -> u64 {
        self.ledger.lock().expect("no thread panics").evictions
    }
}
