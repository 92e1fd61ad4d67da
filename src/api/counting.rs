//! Counts, their estimates and their shards.

use std::path::Path;
use std::time::Duration;

use num_bigint::BigUint;
use tilecount_experiments::strip::Strip;
use tilecount_formats::read;
pub use tilecount_search::count::Spread;
use tilecount_search::frontier;
pub use tilecount_search::ranks::Ranks;
use tilecount_search::runs::Event;

use super::{
    Board, Count, Counting, Engine, Error, Estimate, Level, Limits, Puzzle, Rules, Run, Shard,
    Statement, Tiles,
};

/// The options of [`count_with`]. Start from the default and set the fields you need.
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
    let (mut rules, mut counting) = (Rules::default(), Counting::default());
    (rules.tatami, counting.distinct) = (tatami, distinct);
    counting.modulus = modulus.map(|modulus| modulus.to_string());
    let count = Puzzle::with_rules(board, tiles, &rules, &limits)?.count(&counting, &limits)?.count;
    match count.numer().to_biguint() {
        Some(whole) if count.is_integer() => Ok(whole),
        _ => {
            Err(Error::input("these weights do not add up to a natural number; use Puzzle::count"))
        }
    }
}

/// Fails if the options make no sense on any board. A count would say the same, but only once its
/// puzzle is made.
pub fn check_counting(counting: &Counting) -> Result<(), Error> {
    Ok(counting.options().map(drop)?)
}

/// What reports call the engine of [`count_strip`].
pub const STRIP_ENGINE: &str = Strip::ENGINE;

/// The remainder of the count of a rectangle, box or cylinder that is so long that its recurrence is
/// the best way, as for `6x1000000000000`. It is `None` for any other puzzle, or without a modulus.
pub fn count_strip(
    statement: &Statement,
    counting: &Counting,
    limits: &Limits,
) -> Result<Option<BigUint>, Error> {
    let Some(strip) = Strip::long(statement, counting) else { return Ok(None) };
    let Some((remainder, _cells)) = strip.count(&limits.control())? else { return Ok(None) };
    limits.note(format_args!("engine: {}", Strip::ENGINE));
    Ok(Some(remainder))
}

/// Joins the MPI job that started this process. It fails without the Cargo feature `mpi`.
///
/// Rank 0 then counts, with the result in [`Run::ranks`], and every other rank calls [`serve`].
///
/// ```no_run
/// use tilecount::{Board, Counting, Limits, Puzzle, Rules, Run, Tiles};
///
/// let (mut run, limits) = (Run::default(), Limits::default());
/// run.ranks = Some(tilecount::join_mpi()?);
/// if !tilecount::serve(&run, &limits) {
///     let (board, tiles) = (Board::rectangle(16, 16)?, Tiles::new("tetrominoes"));
///     let puzzle = Puzzle::with_rules(&board, &tiles, &Rules::default(), &limits)?;
///     println!("{}", puzzle.count_guarded(&Counting::default(), &run, &limits)?);
/// }
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn join_mpi() -> Result<Ranks, Error> {
    Ok(Ranks::join()?)
}

/// On any rank but 0, does its share of rank 0's counts until that drops its [`Ranks`], and gives
/// true. It keeps to the memory of `limits` and uses the folder of `run`. Rank 0 decides when to
/// stop, and reports every failure. On rank 0, or with no ranks, it gives false at once.
pub fn serve(run: &Run, limits: &Limits) -> bool {
    let follower = run.ranks.as_ref().filter(|ranks| ranks.rank() > 0);
    follower.inspect(|ranks| frontier::serve(ranks, &run.spread(&limits.control()))).is_some()
}

impl Puzzle {
    /// The number of tilings, or the sum of their weights.
    ///
    /// ```
    /// use tilecount::{Board, Counting, Limits, Puzzle, Rules, Tiles};
    ///
    /// let mut rules = Rules::default();
    /// rules.by.push("domino".into());
    /// let (tiles, limits) = (Tiles::new("monomino,domino"), Limits::default());
    /// let puzzle = Puzzle::with_rules(&Board::rectangle(2, 2)?, &tiles, &rules, &limits)?;
    /// let count = puzzle.count(&Counting::default(), &limits)?;
    /// assert_eq!(count.count.to_string(), "7");
    /// assert_eq!(count.to_string(), "0 1\n1 4\n2 2");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn count(&self, counting: &Counting, limits: &Limits) -> Result<Count, Error> {
        self.count_guarded(counting, &Run::default(), limits)
    }

    /// The same with a checkpoint, a second count by another route, a scratch folder or MPI ranks.
    pub fn count_guarded(
        &self,
        counting: &Counting,
        run: &Run,
        limits: &Limits,
    ) -> Result<Count, Error> {
        let listener = |event| self.announce(event, run.checkpoint.as_deref(), limits);
        Ok(self.inner().count(counting, run, &limits.control(), &listener)?)
    }

    /// One share of the count, as the text of a file for [`merge`](super::merge).
    pub fn count_shard(
        &self,
        counting: &Counting,
        shard: Shard,
        checkpoint: Option<&Path>,
        limits: &Limits,
    ) -> Result<String, Error> {
        let mut run = Run::default();
        run.checkpoint = checkpoint.map(Into::into);
        self.count_shard_guarded(counting, shard, &run, limits)
    }

    /// The same with all that a [`Run`] can ask for, but for a second count.
    pub fn count_shard_guarded(
        &self,
        counting: &Counting,
        shard: Shard,
        run: &Run,
        limits: &Limits,
    ) -> Result<String, Error> {
        let listener = |event| self.announce(event, run.checkpoint.as_deref(), limits);
        if run.double_check {
            return Err(Error::input("--double-check cannot go with --shard"));
        }
        let (checkpoint, control) = (run.checkpoint.as_deref(), run.spread(&limits.control()));
        let part = self.inner().count_shard(counting, shard, checkpoint, &control, &listener)?;
        if part.units() < shard.count() {
            let units = read::counted(part.units(), "unit");
            limits.note(format_args!("this count has only {units} of work to share out"));
        }
        Ok(part.to_json().to_string())
    }

    /// What the count would cost.
    pub fn estimate(&self, counting: &Counting, limits: &Limits) -> Result<Estimate, Error> {
        self.estimate_guarded(counting, &Run::default(), None, limits)
    }

    /// The same with the scratch folder of `run`, in one process or on so many MPI `ranks`. Each is
    /// taken to have these limits and the current threads.
    pub fn estimate_guarded(
        &self,
        counting: &Counting,
        run: &Run,
        ranks: Option<usize>,
        limits: &Limits,
    ) -> Result<Estimate, Error> {
        let ranks = ranks.map(Ranks::imagined).transpose()?;
        Ok(self.inner().estimate(counting, &limits.control().spread(run.scratch.clone(), ranks))?)
    }

    fn announce(&self, event: Event, checkpoint: Option<&Path>, limits: &Limits) {
        let file = checkpoint.unwrap_or(Path::new("")).display();
        match event {
            Event::Started(engine, order) => limits.note(engine_line(Some(engine), order)),
            Event::Resumed => limits.note(format_args!("checkpoint: going on from {file}")),
            Event::Stopped => {
                limits.note(format_args!("checkpoint: the same command resumes {file}"))
            }
            Event::Warning(why) if self.inner().is_refuted() => limits.remark(&why, Level::Zero),
            Event::Warning(message) => limits.warn(message),
        }
    }
}

pub(crate) fn engine_line(engine: Option<Engine>, order: Option<&str>) -> String {
    let order = order.map_or(String::new(), |order| format!(", by {order}"));
    format!("engine: {}{order}", engine.map_or("none", Engine::name))
}
