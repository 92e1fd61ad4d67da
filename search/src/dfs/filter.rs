//! Finds the moves that fit, 64 at a time and without a branch for each.
//!
//! For each byte of a state, a table gives the moves that its value leaves possible. The moves that
//! fit are those that every byte leaves.

use tilecount_bitboard::bits::Bits;

use super::state::{Move, State};
use crate::{Control, Lists, Reservation};

/// Tables that outgrow the cache are slower than trying each move.
const MOST_BYTES: usize = 32 << 20;

/// Below this many moves to a position, trying each is as fast.
const LEAST_MOVES: usize = 4;

type Table = [u64; 256];

pub(super) struct MoveFilter {
    /// For each position, and each 64 of its moves, a table for each byte.
    tables: Lists<Table>,
    cell_bytes: usize,
    budget_bytes: usize,
    _memory: Reservation,
}

impl MoveFilter {
    /// `None` where it would not pay.
    pub fn new<C: Bits, U: Bits>(
        moves: &Lists<Move<C, U>>,
        shared: &U,
        control: &Control,
    ) -> Option<Self> {
        let all = moves.items().iter();
        let cell_bytes = all.clone().map(|step| step.cells.end()).max()?.div_ceil(8);
        let budget_bytes = all.map(|step| step.blockers(shared).end()).max()?.div_ceil(8);
        let groups: usize = moves.iter().map(|moves| moves.len().div_ceil(64)).sum();
        let bytes = groups * (cell_bytes + budget_bytes) * size_of::<Table>();
        let pays = moves.items().len() >= LEAST_MOVES * moves.len()
            && bytes <= MOST_BYTES
            && bytes as u64 <= control.available() / 8;
        let _memory = pays.then(|| control.reserve(bytes as u64).ok())??;
        let tables = moves.iter().map(|moves| {
            moves.chunks(64).flat_map(|group| {
                let cells = tables(group.iter().map(|step| step.cells.clone()), cell_bytes);
                cells.chain(tables(group.iter().map(|step| step.blockers(shared)), budget_bytes))
            })
        });
        Some(Self { tables: tables.collect(), cell_bytes, budget_bytes, _memory })
    }

    /// Of the moves from `64 * group` on at the state's position, those that overlap no covered
    /// cell and have no blocker among the totals.
    #[inline(always)]
    pub fn fitting<C: Bits, U: Bits>(&self, state: &State<C, U>, group: usize) -> u64 {
        let stride = self.cell_bytes + self.budget_bytes;
        let tables = &self.tables[state.at as usize][group * stride..][..stride];
        let (cells, budgets) = tables.split_at(self.cell_bytes);
        unblocked(cells, &state.cells) & unblocked(budgets, &state.used)
    }
}

#[inline(always)]
fn unblocked(tables: &[Table], bits: &impl Bits) -> u64 {
    let mut left = !0;
    for (&word, tables) in bits.words().iter().zip(tables.chunks(8)) {
        for (table, byte) in tables.iter().zip(word.to_le_bytes()) {
            left &= table[byte as usize];
        }
    }
    left
}

fn tables<B: Bits>(masks: impl Iterator<Item = B>, bytes: usize) -> impl Iterator<Item = Table> {
    let (mut all, mut needing) = (0, vec![0u64; 8 * bytes]);
    for (index, mask) in masks.enumerate() {
        all |= 1 << index;
        mask.iter().for_each(|bit| needing[bit] |= 1 << index);
    }
    (0..bytes).map(move |byte| {
        let mut table = [all; 256];
        for bit in 0..8 {
            let (without, with) = table.split_at_mut(1 << bit);
            let blocked = needing[8 * byte + bit];
            with.iter_mut().zip(without).for_each(|(with, without)| *with = *without & !blocked);
        }
        table
    })
}
