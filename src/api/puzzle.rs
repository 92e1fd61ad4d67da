//! A board, tiles and rules, ready for questions.

use std::sync::Arc;

use super::{Board, Error, Limits, Rules, Tiles};

/// A board, tiles and rules, with every placement worked out. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Puzzle(Arc<tilecount_puzzle::Puzzle>);

impl Puzzle {
    /// The tilings of `board` by `tiles`.
    pub fn new(board: &Board, tiles: &Tiles) -> Result<Self, Error> {
        Self::with_rules(board, tiles, &Rules::default(), &Limits::default())
    }

    /// The tilings of `board` by `tiles` that keep `rules`.
    pub fn with_rules(
        board: &Board,
        tiles: &Tiles,
        rules: &Rules,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let (region, control) = (board.region()?, limits.control());
        let tiles = tiles.on(region)?;
        Ok(Self::of(tilecount_puzzle::Puzzle::with_rules(region, &tiles, rules, &control)?))
    }

    pub(crate) fn of(inner: tilecount_puzzle::Puzzle) -> Self {
        Self(Arc::new(inner))
    }

    pub(crate) fn inner(&self) -> &tilecount_puzzle::Puzzle {
        &self.0
    }
}
