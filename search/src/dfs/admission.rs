//! Decides, for one depth of the search, whether the memo pays there.
//!
//! Near the leaves, states are cheaper to search again than to look up, and in a puzzle they seldom
//! recur. A fixed sample of the states always uses the memo, and so shows what hits there would be
//! if all of them did.
//!
//! Where states have few children, as with dominoes, it is enough to remember every second depth.

use tilecount_bitboard::bits::Bits;

use super::space::STEP;
use super::state::State;

/// Sampled lookups between two decisions. Until the first, every state pays for the memo.
const PERIOD: u32 = 32;

/// The sample is one state in two to this power.
const SAMPLE_BITS: u32 = 5;

/// What a lookup must save: about what it costs, with the store after a miss,
/// when threads share the map.
const MEMO_COST: f32 = 4.0 * STEP as f32;

/// A depth is left to the next only if its states have fewer children than this. With more, as with
/// tetrominoes, that was slower.
const FEW_CHILDREN: f32 = 2.0;

/// Subtrees up to this mean effort are searched breadth first. Few of them outgrow a batch.
const BATCH_EFFORT: f32 = 512.0 * STEP as f32;

/// An effort past this is worth any lookup. The cap keeps sums finite.
const GREAT_EFFORT: f32 = 1e6 * STEP as f32;

#[derive(Clone)]
pub(super) struct Admission {
    is_shut: bool,
    /// Whether that is because hits save too little, and not because the next depth catches them.
    is_useless: bool,
    lookups: u32,
    hits: u32,
    /// A running mean of the effort that a state of this depth would take with no memo at all. The
    /// effort that it does take would undervalue the memo just where it works best.
    effort: f32,
    /// The same of the effort of expanding it and looking its children up.
    relay: f32,
}

impl Default for Admission {
    fn default() -> Self {
        let effort = 1e3 * STEP as f32;
        Self { is_shut: false, is_useless: false, lookups: 0, hits: 0, effort, relay: 0.0 }
    }
}

impl Admission {
    /// Whether to look the state up, and to store it if it is new.
    #[inline(always)]
    pub fn admits<C: Bits, U: Bits>(&self, state: &State<C, U>) -> bool {
        !self.is_shut || is_sampled(state)
    }

    /// Whether to search below the state breadth first, where that can be done.
    #[inline(always)]
    pub fn batches<C: Bits, U: Bits>(&self, state: &State<C, U>) -> bool {
        self.is_useless && self.effort <= BATCH_EFFORT && !is_sampled(state)
    }

    pub fn is_open(&self) -> bool {
        !self.is_shut
    }

    /// Notes a lookup, and returns the effort that it saved. If the next depth `catches` the repeats
    /// that this one lets through, a hit saves only the step to there.
    #[inline(always)]
    pub fn record<C: Bits, U: Bits>(
        &mut self,
        state: &State<C, U>,
        is_hit: bool,
        catches: bool,
    ) -> u64 {
        if is_sampled(state) {
            self.lookups += 1;
            self.hits += u32::from(is_hit);
            if self.lookups == PERIOD {
                let pays = |saving: f32| self.hits as f32 * saving >= MEMO_COST * PERIOD as f32;
                let is_relayed = catches && self.relay < FEW_CHILDREN * MEMO_COST;
                self.is_useless = !pays(self.effort);
                self.is_shut = self.is_useless || is_relayed && !pays(self.relay);
                (self.lookups, self.hits) = (0, 0);
            }
        }
        if is_hit { self.effort as u64 } else { 0 }
    }

    /// Notes what a state that was admitted cost to expand, and its children.
    #[inline(always)]
    pub fn expanded(&mut self, cost: u32, children: usize) {
        self.relay += (cost as f32 + children as f32 * MEMO_COST - self.relay) / 32.0;
    }

    /// Notes the effort of all that lay below it.
    #[inline(always)]
    pub fn finished(&mut self, effort: u64) {
        self.effort += ((effort as f32).min(GREAT_EFFORT) - self.effort) / 128.0;
    }
}

#[inline(always)]
fn is_sampled<C: Bits, U: Bits>(state: &State<C, U>) -> bool {
    state.scrambled() >> (64 - SAMPLE_BITS) == 0
}
