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
    /// For each position, and each 64 of its moves, the tables of each pair of bytes.
    tables: Vec<[Table; 2]>,
    /// For each position, the groups of 64 moves before it.
    first_groups: Vec<u32>,
    cell_pairs: usize,
    budget_pairs: usize,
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
        let cell_pairs = all.clone().map(|step| step.cells.end()).max()?.div_ceil(16);
        let budget_pairs = all.map(|step| step.blockers(shared).end()).max()?.div_ceil(16);
        let groups: usize = moves.iter().map(|moves| moves.len().div_ceil(64)).sum();
        let bytes = groups * (cell_pairs + budget_pairs) * size_of::<[Table; 2]>();
        let pays = moves.items().len() >= LEAST_MOVES * moves.len()
            && bytes <= MOST_BYTES
            && bytes as u64 <= control.available() / 8;
        let _memory = pays.then(|| control.reserve(bytes as u64).ok())??;
        let mut all = Vec::with_capacity(groups * (cell_pairs + budget_pairs));
        let mut first_groups = Vec::new();
        for moves in moves.iter() {
            first_groups.push((all.len() / (cell_pairs + budget_pairs)) as u32);
            for group in moves.chunks(64) {
                all.extend(tables(group.iter().map(|step| step.cells.clone()), cell_pairs));
                all.extend(tables(group.iter().map(|step| step.blockers(shared)), budget_pairs));
            }
        }
        Some(Self { tables: all, first_groups, cell_pairs, budget_pairs, _memory })
    }

    /// Of the moves from `64 * group` on at the state's position, those that overlap no covered
    /// cell and have no blocker among the totals.
    #[inline(always)]
    pub fn fitting<C: Bits, U: Bits>(&self, state: &State<C, U>, group: usize) -> u64 {
        self.fitting_in(self.first_groups[state.at as usize] + group as u32, state)
    }

    /// The same, where the groups of all positions are numbered together.
    #[inline(always)]
    pub fn fitting_in<C: Bits, U: Bits>(&self, group: u32, state: &State<C, U>) -> u64 {
        let stride = self.cell_pairs + self.budget_pairs;
        let tables = &self.tables[group as usize * stride..][..stride];
        let (cells, budgets) = tables.split_at(self.cell_pairs);
        unblocked(cells, &state.cells) & unblocked(budgets, &state.used)
    }
}

/// The loops have fixed lengths, so they unroll.
#[inline(always)]
fn unblocked(tables: &[[Table; 2]], bits: &impl Bits) -> u64 {
    let mut left = !0;
    for (index, &word) in bits.words().iter().enumerate() {
        for pair in 0..4 {
            let Some([low, high]) = tables.get(4 * index + pair) else { return left };
            let bytes = (word >> (16 * pair)) as usize;
            left &= low[bytes & 255] & high[bytes >> 8 & 255];
        }
    }
    left
}

fn tables<B: Bits>(
    masks: impl Iterator<Item = B>,
    pairs: usize,
) -> impl Iterator<Item = [Table; 2]> {
    let (mut all, mut needing) = (0, vec![0u64; 16 * pairs]);
    for (index, mask) in masks.enumerate() {
        all |= 1 << index;
        mask.iter().for_each(|bit| needing[bit] |= 1 << index);
    }
    (0..pairs).map(move |pair| [0, 8].map(|from| table(all, &needing[16 * pair + from..][..8])))
}

/// For each value of a byte, `all` less the moves that need one of its bits to be clear.
fn table(all: u64, needing: &[u64]) -> Table {
    let mut table = [all; 256];
    for (bit, blocked) in needing.iter().enumerate() {
        let (without, with) = table.split_at_mut(1 << bit);
        with.iter_mut().zip(without).for_each(|(with, without)| *with = *without & !blocked);
    }
    table
}
