//! Counts a small subtree breadth first, with no memo.
//!
//! A depth-first search waits at each node: for a table, then for a move, then for a branch that could
//! not be predicted. The nodes of one depth are independent, so here two short loops with no such
//! branch take them all: one drops the moves that leave a dead cell, and the other makes the rest and
//! finds the moves that fit their states. In a puzzle that is
//! nearly all of the search. It serves states of one word of cells and one of budgets, under the rules
//! that act on a child as it is made.

mod search;

use tilecount_bitboard::bits::{Bitboard, Bits};

use super::rules::Pruner;
use super::state::Move;
use crate::{Control, Lists, Reservation};
pub(super) use search::{Counted, MOST_NODES, Room};

/// The most lengths of link in one window.
const MOST_STRIDES: usize = 8;

type Word = Bitboard<1>;

pub(super) struct Batch {
    positions: Vec<Position>,
    moves: Vec<Move<Word, Word>>,
    /// Their cells and costs again, close together.
    shapes: Vec<(u64, u64)>,
    /// The most strides of any position.
    strides: usize,
    shared: Word,
    guards: u64,
    _memory: Reservation,
}

/// All that a move from one position reads.
#[derive(Default)]
struct Position {
    first_move: u32,
    /// Its groups of 64 moves in the filter.
    first_group: u32,
    groups: u32,
    next_closing: u32,
    /// As in the links' edges. No cell is dependent if the `dead-cell` rule is off.
    board: u64,
    dependent: u64,
    strides: [(u32, u64); MOST_STRIDES],
}

#[inline(always)]
fn word(bits: &impl Bits) -> u64 {
    bits.words().first().copied().unwrap_or(0)
}

#[inline(always)]
fn bits(word: u64) -> Word {
    let mut bits = Word::zero(1);
    bits.words_mut()[0] = word;
    bits
}

impl Batch {
    /// `None` for a search that it does not serve, or if memory is short.
    pub fn new<C: Bits, U: Bits>(
        moves: &Lists<Move<C, U>>,
        shared: &U,
        pruner: &Pruner<C>,
        next_closing: &[u32],
        control: &Control,
    ) -> Option<Self> {
        let first = moves.items().first()?;
        if first.cells.capacity() > 64 || shared.capacity() > 64 || pruner.is_busy() {
            return None;
        }
        let bytes = moves.len() * size_of::<Position>()
            + moves.items().len() * (size_of::<Move<Word, Word>>() + 16);
        let _memory = control.reserve(bytes as u64).ok()?;
        let (mut positions, mut first_move, mut first_group, mut strides) = (Vec::new(), 0, 0, 0);
        for (at, moves) in moves.iter().enumerate() {
            let (groups, next_closing) = (moves.len().div_ceil(64) as u32, next_closing[at]);
            let mut position =
                Position { first_move, first_group, groups, next_closing, ..Position::default() };
            if let Some(window) = pruner.dead_cell_window(at as u32) {
                strides = strides.max(window.strides.len());
                position.board = word(&window.edges.board);
                position.dependent = word(&window.edges.dependent);
                for (index, (stride, mask)) in window.strides.iter().enumerate() {
                    *position.strides.get_mut(index)? = (*stride as u32, word(mask));
                }
            }
            positions.push(position);
            first_group += groups;
            first_move += moves.len() as u32;
        }
        let narrow = |step: &Move<C, U>| {
            let [draws, bias, alarm] = [&step.draws, &step.bias, &step.alarm].map(word).map(bits);
            let (cells, cost, placement) = (bits(word(&step.cells)), step.cost, step.placement);
            Move { cells, draws, bias, alarm, cost, placement }
        };
        let shapes = moves.items().iter().map(|step| (word(&step.cells), step.cost)).collect();
        let (moves, shared) = (moves.items().iter().map(narrow).collect(), bits(word(shared)));
        Some(Self {
            positions,
            moves,
            shapes,
            strides,
            shared,
            guards: pruner.slack().guards(),
            _memory,
        })
    }
}
