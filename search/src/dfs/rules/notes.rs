//! What one thread's rules have learnt so far.

use super::look_ahead::Verdicts;
use crate::dfs::Cuts;

/// Tries of a rationed rule between two decisions. Until the first, it is tried on every node.
const PERIOD: u32 = 32;

/// Where it does not pay, it is tried on one node in so many, in case that changes.
const SPARSE: u32 = 128;

/// What a try costs, in nodes. Measured on pentominoes, where most floods find a pocket.
const TRY_COST: f32 = 8.0;

#[derive(Default)]
pub(in crate::dfs) struct Notes {
    pub cuts: Cuts,
    pub(super) verdicts: Verdicts,
    rations: Vec<Ration>,
}

impl Notes {
    #[inline(always)]
    pub(super) fn ration(&mut self, depth: u32) -> &mut Ration {
        if self.rations.len() <= depth as usize {
            self.rations.resize(depth as usize + 1, Ration::default());
        }
        &mut self.rations[depth as usize]
    }

    /// Notes that a state with no tiling took so many nodes to search, which a cut would have saved.
    #[inline(always)]
    pub fn dead_end(&mut self, depth: u32, nodes: u64) {
        if let Some(ration) = self.rations.get_mut(depth as usize) {
            ration.saving += (nodes as f32 - ration.saving) / 16.0;
        }
    }

    pub fn bytes(&self) -> usize {
        self.verdicts.bytes() + size_of_val(&self.rations[..])
    }
}

/// Decides, for one depth, whether a rule's cuts repay its tries.
#[derive(Clone, Default)]
pub(super) struct Ration {
    /// The nodes to pass over before the next try, and between two tries.
    wait: u32,
    gap: u32,
    tries: u32,
    cuts: u32,
    /// A running mean of the nodes of a dead end.
    saving: f32,
}

impl Ration {
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        let is_due = self.wait == 0;
        self.wait = if is_due { self.gap } else { self.wait - 1 };
        is_due
    }

    pub fn record(&mut self, is_cut: bool) {
        self.tries += 1;
        self.cuts += u32::from(is_cut);
        if self.tries == PERIOD {
            let pays = self.cuts as f32 * self.saving >= TRY_COST * PERIOD as f32;
            (self.gap, self.tries, self.cuts) = (if pays { 0 } else { SPARSE - 1 }, 0, 0);
        }
    }
}
