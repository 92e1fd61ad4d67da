//! Decides, for one depth of the search, whether the memo pays there.
//!
//! Near the leaves, states are cheaper to search again than to look up, and in a puzzle they seldom
//! recur. A fixed sample of the states always uses the memo, and so shows what hits there would be
//! if all of them did.

use tilecount_bitboard::bits::Bits;

use super::state::State;

/// Sampled lookups between two decisions. Until the first, every state pays for the memo.
const PERIOD: u32 = 32;

/// The sample is one state in two to this power.
const SAMPLE_BITS: u32 = 5;

/// What a lookup must save, in steps of a scan: about what it costs, with the store after a miss,
/// when threads share the map.
const MEMO_COST: f32 = 6.0;

/// An effort past this is worth any lookup. The cap keeps sums finite.
const GREAT_EFFORT: f32 = 1e6;

#[derive(Clone)]
pub(super) struct Admission {
    is_shut: bool,
    lookups: u32,
    hits: u32,
    /// A running mean of the steps that a state of this depth would take with no memo at all. The
    /// steps that it does take would undervalue the memo just where it works best.
    effort: f32,
}

impl Default for Admission {
    fn default() -> Self {
        Self { is_shut: false, lookups: 0, hits: 0, effort: 1e3 }
    }
}

impl Admission {
    /// Whether to look the state up, and to store it if it is new.
    #[inline(always)]
    pub fn admits<C: Bits, U: Bits>(&mut self, state: &State<C, U>) -> bool {
        if !is_sampled(state) {
            return !self.is_shut;
        }
        if self.lookups == PERIOD {
            self.is_shut = (self.hits as f32 * self.effort) < MEMO_COST * PERIOD as f32;
            (self.lookups, self.hits) = (0, 0);
        }
        self.lookups += 1;
        true
    }

    /// Notes a hit, and returns the effort that it saved.
    #[inline(always)]
    pub fn hit<C: Bits, U: Bits>(&mut self, state: &State<C, U>) -> f32 {
        self.hits += u32::from(is_sampled(state));
        self.effort
    }

    #[inline(always)]
    pub fn store(&mut self, effort: f32) {
        self.effort += (effort.min(GREAT_EFFORT) - self.effort) / 128.0;
    }
}

#[inline(always)]
fn is_sampled<C: Bits, U: Bits>(state: &State<C, U>) -> bool {
    state.scrambled() >> (64 - SAMPLE_BITS) == 0
}
