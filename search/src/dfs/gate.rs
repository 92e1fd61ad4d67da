//! Decides, for one depth of the search, whether the memo pays there.
//!
//! Near the leaves of a puzzle, states seldom recur and are cheaper to search than to look up. A
//! shut gate still lets a fixed sample of the states through, and so notices when that changes.

use super::bits::Bits;
use super::state::State;

/// Lookups between two decisions.
const PERIOD: u32 = 1024;

/// A shut gate lets through one state in two to this power.
const SAMPLE_BITS: u32 = 6;

/// A lookup and an insertion take about as long as this many nodes of a scan.
const MEMO_COST: u64 = 6;

#[derive(Clone, Default)]
pub(super) struct Gate {
    is_shut: bool,
    hits: u32,
    misses: u32,
    /// The work below the misses.
    work: u64,
}

impl Gate {
    #[inline(always)]
    pub fn admits<C: Bits, U: Bits>(&self, state: &State<C, U>) -> bool {
        !self.is_shut || state.scrambled() >> (64 - SAMPLE_BITS) == 0
    }

    #[inline(always)]
    pub fn hit(&mut self) {
        self.hits = self.hits.saturating_add(1);
    }

    #[inline(always)]
    pub fn miss(&mut self, work: u64) {
        self.misses += 1;
        self.work += work;
        if self.misses == PERIOD {
            let (hits, misses) = (u64::from(self.hits), u64::from(self.misses));
            let saved = hits.saturating_mul(self.work / misses + 1);
            // Frequent hits keep the work below small, so that alone would undervalue them.
            let pays = 2 * hits > misses || saved > MEMO_COST * (hits + misses);
            *self = Self { is_shut: !pays, ..Self::default() };
        }
    }
}
