//! What is left of a problem once some tiles are placed.

use std::hash::{Hash, Hasher};

use super::bits::Bits;
use super::layout::{Field, Layout};
use crate::problem::PlacementId;

/// Two equal states have the same completions. [`Layout`] says what the bits mean.
#[derive(Clone)]
pub(super) struct State<C, U> {
    /// The first uncovered position.
    pub at: u32,
    /// The covered cells from `at` on. Those past the window are all uncovered.
    pub cells: C,
    /// The totals of the open budgets.
    pub used: U,
    /// No part of the state, but a use for its padding: the placement that led here, or in the memo
    /// the entry's age and worth.
    pub note: u32,
}

impl<C: Bits, U: Bits> State<C, U> {
    pub fn heap_bytes(&self) -> usize {
        self.cells.heap_bytes() + self.used.heap_bytes()
    }

    /// The total so far of the budget in `field`, unless it has closed.
    #[inline(always)]
    pub fn total(&self, field: Field) -> Option<u32> {
        let so_far = || if self.at < field.opens { 0 } else { field.read(&self.used) };
        (self.at < field.closes).then(so_far)
    }

    /// A cheap hash, for sampling states.
    #[inline(always)]
    pub fn scrambled(&self) -> u64 {
        let words = self.cells.words().iter().chain(self.used.words());
        words.fold(self.at.into(), |hash: u64, word| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }
}

impl<C: Bits, U: Bits> PartialEq for State<C, U> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells && self.at == other.at && self.used == other.used
    }
}

impl<C: Bits, U: Bits> Eq for State<C, U> {}

impl<C: Bits, U: Bits> Hash for State<C, U> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.cells.words().iter().chain(self.used.words()).for_each(|&word| hasher.write_u64(word));
        hasher.write_u32(self.at);
    }
}

/// A placement as a change of state.
#[derive(Clone)]
pub(super) struct Move<C, U> {
    pub cells: C,
    /// What it adds to the budgets.
    pub draws: U,
    /// Adding this to the totals sets a bit of `alarm` if and only if the move would overdraw.
    pub bias: U,
    pub alarm: U,
    pub placement: PlacementId,
}

impl<C: Bits, U: Bits> Move<C, U> {
    /// The move in the window of `empty`'s width that starts at position `at`.
    pub fn new(layout: &Layout, empty: &State<C, U>, at: usize, placement: PlacementId) -> Self {
        let cells = empty.cells.only(layout.covers(placement).map(|cell| cell as usize - at));
        let [mut draws, mut bias, mut alarm] = [(); 3].map(|()| empty.used.cleared());
        for taken in &layout.problem.uses()[placement as usize] {
            let field = layout.fields[taken.budget as usize];
            let top = 1 << (field.width - 1);
            let room = layout.budget(taken.budget).max - taken.amount;
            field.add(&mut draws, taken.amount.into());
            field.add(&mut bias, top - 1 - u64::from(room));
            field.add(&mut alarm, top);
        }
        Self { cells, draws, bias, alarm, placement }
    }

    #[inline(always)]
    pub fn overdraws(&self, used: &U) -> bool {
        used.plus(&self.bias).meets(&self.alarm)
    }

    /// The budgets of at most one that it draws on: one bit is both their total and their alarm.
    #[inline(always)]
    pub fn singles(&self) -> U {
        self.draws.and(&self.alarm)
    }

    pub fn bytes(empty: &State<C, U>) -> usize {
        size_of::<Self>() + empty.cells.heap_bytes() + 3 * empty.used.heap_bytes()
    }
}
