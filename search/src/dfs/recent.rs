//! The entries of the memo that one thread has used last.
//!
//! A lookup in the shared map takes a lock that other threads have just held, and then misses the
//! cache. Most hits are of states that were seen a moment ago, and those need neither.

use tilecount_bitboard::bits::Bits;

use super::number::Number;
use super::state::State;
use crate::Control;

/// The table takes about half of a second-level cache.
const BYTES: usize = 1 << 18;

/// Each state has one slot, and displaces what was there.
pub(super) struct Recent<C, U> {
    slots: Vec<Option<(State<C, U>, Number)>>,
}

impl<C, U> Default for Recent<C, U> {
    fn default() -> Self {
        Self { slots: Vec::new() }
    }
}

impl<C: Bits, U: Bits> Recent<C, U> {
    /// Makes the slots, unless the budget is small.
    pub fn open(&mut self, control: &Control) {
        if control.budget() / rayon::current_num_threads() as u64 >= 32 * BYTES as u64 {
            self.slots.resize(BYTES / size_of::<Option<(State<C, U>, Number)>>(), None);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    #[inline(always)]
    fn slot(&self, state: &State<C, U>) -> usize {
        // Admission samples by the hash's top bits, so those are left out.
        ((u64::from((state.scrambled() >> 24) as u32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn get(&self, state: &State<C, U>) -> Option<Number> {
        let (held, count) = self.slots.get(self.slot(state))?.as_ref()?;
        (held == state).then(|| count.clone())
    }

    /// Keeps only an entry that holds no memory of its own, which no eviction would free.
    #[inline(always)]
    pub fn put(&mut self, state: &State<C, U>, count: &Number) {
        let slot = self.slot(state);
        if let (Some(slot), None) = (self.slots.get_mut(slot), count.large())
            && state.heap_bytes() == 0
        {
            *slot = Some((state.clone(), count.clone()));
        }
    }
}
