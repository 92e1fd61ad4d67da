use std::time::Duration;

use num_bigint::BigUint;
use tilecount_search::count as engines;

use super::{Board, Error, Limits, Puzzle, Rules, Tiles};

/// What to count, and within which limits. Start from the default and set the fields you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Count tilings that a symmetry of the board carries to each other as one.
    pub distinct: bool,
    /// Allow no four tiles to meet at a point.
    pub tatami: bool,
    /// Give the remainder of the count by this number.
    pub modulus: Option<BigUint>,
    /// The memory budget in bytes. The default is most of what is free.
    pub max_memory: Option<u64>,
    /// The time limit.
    pub timeout: Option<Duration>,
}

/// The number of tilings of `board` by `tiles`.
pub fn count(board: &Board, tiles: &Tiles) -> Result<BigUint, Error> {
    count_with(board, tiles, &Options::default())
}

/// [`count`] with options.
///
/// ```
/// use tilecount::{Board, Options, Tiles, count_with};
///
/// let mut options = Options::default();
/// options.distinct = true;
/// let solutions = count_with(&Board::load("3x3x3")?, &Tiles::new("soma"), &options)?;
/// assert_eq!(solutions, 240u32.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn count_with(board: &Board, tiles: &Tiles, options: &Options) -> Result<BigUint, Error> {
    let Options { distinct, tatami, modulus, max_memory, timeout } = options.clone();
    let mut limits = Limits::default().start_clock();
    if let Some(bytes) = max_memory {
        limits = limits.max_memory(bytes);
    }
    if let Some(timeout) = timeout {
        limits = limits.timeout(timeout);
    }
    let mut rules = Rules::default();
    rules.tatami = tatami;
    let puzzle = Puzzle::with_rules(board, tiles, &rules, &limits)?;
    let options = engines::Options { distinct, modulus, ..Default::default() };
    Ok(engines::count(puzzle.inner(), &options, &limits.control())?.total)
}
