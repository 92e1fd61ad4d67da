//! The model that the claim is about: states, steps and runs.

use bitvec::prelude::*;
use tilecount_bitboard::limits::MAX_CELLS;

/// A square as `(row, column)`, from `(0, 0)` at the top left.
pub type Square = (i32, i32);

/// A placement of a domino: its two squares, in either order. [`step`] decides whether it is legal.
pub type Domino = [Square; 2];

/// A rectangular board and the set of its squares that are covered.
///
/// States are equal when they cover the same squares of the same board, whichever dominoes did so
/// and in whatever order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    rows: usize,
    columns: usize,
    covered: BitVec,
}

impl State {
    /// A board with nothing on it. `rows` and `columns` are sizes, not last indexes.
    ///
    /// # Errors
    ///
    /// If the board is past the limit on the number of squares.
    pub fn empty(rows: usize, columns: usize) -> Result<Self, BoardTooLarge> {
        let squares = rows.saturating_mul(columns);
        if squares.max(rows).max(columns) > MAX_CELLS {
            return Err(BoardTooLarge);
        }
        Ok(Self { rows, columns, covered: bitvec![0; squares] })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Whether `square` is on the board and covered.
    pub fn is_covered(&self, square: Square) -> bool {
        self.index(square).is_some_and(|index| self.covered[index])
    }

    /// The covered squares, row by row.
    pub fn covered(&self) -> impl Iterator<Item = Square> + '_ {
        let square = |index| ((index / self.columns) as i32, (index % self.columns) as i32);
        self.covered.iter_ones().map(square)
    }

    /// The covered set as bits, row by row, if the board has at most 32 squares.
    pub(super) fn bits(&self) -> usize {
        if self.covered.is_empty() { 0 } else { self.covered.load_le() }
    }

    fn index(&self, (row, column): Square) -> Option<usize> {
        let within = |at: i32, side: usize| usize::try_from(at).ok().filter(|&at| at < side);
        Some(within(row, self.rows)? * self.columns + within(column, self.columns)?)
    }

    /// The rules of the game. Returns the indexes that a legal `domino` covers.
    fn admit(&self, domino @ [a, b]: Domino) -> Result<[usize; 2], StepError> {
        let index = |square| self.index(square).ok_or(StepError::OffBoard(square));
        let indexes = [index(a)?, index(b)?];
        if a.0.abs_diff(b.0) + a.1.abs_diff(b.1) != 1 {
            return Err(StepError::NotAdjacent(domino));
        }
        match (0..2).find(|&half| self.covered[indexes[half]]) {
            Some(half) => Err(StepError::AlreadyCovered(domino[half])),
            None => Ok(indexes),
        }
    }

    fn covering(mut self, indexes: [usize; 2]) -> Self {
        indexes.into_iter().for_each(|index| self.covered.set(index, true));
        self
    }
}

/// The state after one more domino.
///
/// # Errors
///
/// If a square is off the board, the two are not adjacent, or one is covered, checked in that order.
pub fn step(state: &State, domino: Domino) -> Result<State, StepError> {
    let indexes = state.admit(domino)?;
    Ok(state.clone().covering(indexes))
}

/// The state after a [`step`] for each of `dominoes` in turn.
///
/// # Errors
///
/// Names the first placement that is illegal, and why.
pub fn run(start: &State, dominoes: impl IntoIterator<Item = Domino>) -> Result<State, RunError> {
    dominoes.into_iter().enumerate().try_fold(start.clone(), |state, (index, domino)| {
        let indexes = state.admit(domino).map_err(|cause| RunError { index, cause })?;
        Ok(state.covering(indexes))
    })
}

/// Why a placement is illegal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// This square is not on the board.
    #[error("{},{} is off the board", .0.0, .0.1)]
    OffBoard(Square),
    /// These squares share no side.
    #[error("{},{} and {},{} are not adjacent", .0[0].0, .0[0].1, .0[1].0, .0[1].1)]
    NotAdjacent(Domino),
    /// An earlier domino lies on this square.
    #[error("{},{} is already covered", .0.0, .0.1)]
    AlreadyCovered(Square),
}

/// The first illegal placement of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("placement {} is illegal: {cause}", index + 1)]
#[non_exhaustive]
pub struct RunError {
    /// Its place in the run, from 0. The message counts from 1.
    pub index: usize,
    /// Why it is illegal.
    pub cause: StepError,
}

/// A board with more squares than the limit allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the board is past the limit of {MAX_CELLS} squares")]
#[non_exhaustive]
pub struct BoardTooLarge;
