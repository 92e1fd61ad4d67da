//! What is left of a problem once some tiles are placed.

use std::hash::{Hash, Hasher};

use tilecount_bitboard::bits::Bits;

use super::layout::Layout;
use super::rules::Slack;
use crate::problem::{Budget, BudgetKind, PlacementId};

/// Two equal states have the same completions. [`Layout`] says what the bits mean.
#[derive(Clone)]
pub(super) struct State<C, U> {
    /// The first uncovered position.
    pub at: u32,
    /// The covered cells from `at` on. Those past the window are all uncovered.
    pub cells: C,
    /// The totals of the open budgets.
    pub used: U,
    /// The placement that led here, or in the memo the entry's worth. It fills the padding
    /// after `at`, and equality ignores it.
    pub note: u32,
}

impl<C: Bits, U: Bits> State<C, U> {
    pub fn heap_bytes(&self) -> usize {
        self.cells.heap_bytes() + self.used.heap_bytes()
    }

    /// A cheap hash, whose top bits are the best.
    #[inline(always)]
    pub fn scrambled(&self) -> u64 {
        let words = self.cells.words().iter().chain(self.used.words());
        let stir = |bits: u64| bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        words.fold(stir(self.at.into()), |hash, word| stir(hash.rotate_left(29) ^ word))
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

/// A state, and what the search carries along the path to it.
#[derive(Clone)]
pub(super) struct Node<C, U> {
    pub state: State<C, U>,
    /// What the `parity` rule has left to spend. See [`Slack`].
    pub slack: u64,
    /// The number of tiles placed.
    pub depth: u32,
}

/// A placement as a change of state.
#[derive(Clone)]
pub(super) struct Move<C, U> {
    pub cells: C,
    /// What it adds to the budgets.
    pub draws: U,
    /// Adding this to the totals sets a bit of `alarm` if and only if the move would overdraw a
    /// sum or clash with a colour.
    pub bias: U,
    pub alarm: U,
    /// What it takes from the slack.
    pub cost: u64,
    pub placement: PlacementId,
}

impl<C: Bits, U: Bits> Move<C, U> {
    /// The move in the window of `empty`'s width that starts at position `at`.
    pub fn new(
        layout: &Layout,
        empty: &State<C, U>,
        slack: &Slack,
        at: usize,
        placement: PlacementId,
    ) -> Self {
        let cells = empty.cells.only(layout.covers(placement).map(|cell| cell as usize - at));
        let [mut draws, mut bias, mut alarm] = [(); 3].map(|()| empty.used.cleared());
        for taken in &layout.problem.uses()[placement as usize] {
            let field = layout.fields[taken.budget as usize];
            let Budget { max, kind, .. } = layout.budget(taken.budget);
            let drawn = field.holding(kind, taken.amount);
            field.add(&mut draws, drawn);
            if kind == BudgetKind::Shared {
                field.add(&mut alarm, field.full() ^ drawn);
            } else {
                let top = 1 << (field.width - 1);
                field.add(&mut bias, top - 1 - u64::from(max - taken.amount));
                field.add(&mut alarm, top);
            }
        }
        Self { cells, draws, bias, alarm, cost: slack.cost(placement), placement }
    }

    #[inline(always)]
    pub fn overdraws(&self, used: &U) -> bool {
        used.plus(&self.bias).meets(&self.alarm)
    }

    /// The totals after the move, where `shared` marks the fields that do not add up.
    #[inline(always)]
    pub fn drawn(&self, used: &U, shared: &U) -> U {
        used.without(&self.draws.and(shared)).plus(&self.draws)
    }

    /// The bits of the totals that each rule the move out on their own: those of other colours, and
    /// those of sums of at most one.
    pub fn blockers(&self, shared: &U) -> U {
        self.alarm.and(&self.draws.or(shared))
    }

    pub fn bytes(empty: &State<C, U>) -> usize {
        size_of::<Self>() + empty.cells.heap_bytes() + 3 * empty.used.heap_bytes()
    }
}
