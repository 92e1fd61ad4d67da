//! A board, tiles and rules, ready for questions.

use std::fmt;
use std::sync::Arc;

use super::{Board, Error, Limits, Rules, Statement, Tiles};

/// A board, tiles and rules, with every placement worked out. Clones are cheap. It displays as a
/// line each on the board and the tiles.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(super) inner: Arc<tilecount_puzzle::Puzzle>,
    named_cells: Arc<str>,
}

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
        let mut statement = Statement::default();
        statement.tiles.clone_from(&tiles.0);
        statement.rules.clone_from(rules);
        Self::on(board, &statement, limits)
    }

    /// The puzzle that the command line would make of the same words.
    ///
    /// ```
    /// use tilecount::{Counting, Limits, Puzzle, Statement};
    ///
    /// let mut statement = Statement::default();
    /// statement.board = "hexagon:3".into();
    /// statement.tiles.tiles = Some("lozenge".into());
    /// let limits = Limits::default();
    /// let count = Puzzle::read(&statement, &limits)?.count(&Counting::default(), &limits)?;
    /// assert_eq!(count.to_string(), "980");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read(statement: &Statement, limits: &Limits) -> Result<Self, Error> {
        Self::on(&Board::open(statement, limits)?, statement, limits)
    }

    /// The same on `board`, in place of the one that `statement` names.
    pub fn on(board: &Board, statement: &Statement, limits: &Limits) -> Result<Self, Error> {
        let inner = statement.puzzle_from(&board.0, &limits.control())?;
        inner.describe().iter().for_each(|line| limits.note(line));
        inner.warnings().iter().for_each(|warning| limits.warn(warning));
        let named = [&statement.reading.remove[..], &statement.rules.optional].concat();
        Ok(Self { inner: Arc::new(inner), named_cells: named.join(" ").into() })
    }

    pub(crate) fn inner(&self) -> &tilecount_puzzle::Puzzle {
        &self.inner
    }

    /// The cells that the options named, as the user spelled them.
    pub(crate) fn named_cells(&self) -> &str {
        &self.named_cells
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.inner.describe().join("\n"))
    }
}
