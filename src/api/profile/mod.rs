//! What pruning rules cut, and what they cost.

mod prune;

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;
use tilecount_experiments::profile::{self as inner, Measured, Strategy};
use tilecount_search::Error as Cause;

use super::{Error, Limits, Puzzle, Tiling};
pub use prune::{Prune, SearchState, UserRule};

/// Without the memo, few searches would ever end.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

const DEFAULT_REPEAT: u16 = 3;
const MOST_THREADS: u16 = 1024;

/// What a profile tries, beyond the standard strategies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "What to try", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Profiling {
    /// A further set of rules to try, such as parity,dead-cell; it may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "RULES"))]
    pub prune: Vec<String>,

    /// A colouring of your own for the parity rule, such as '(r+2*c) % 3'; it may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "EXPRESSION"))]
    pub colouring: Vec<String>,

    /// Scan orders to try, such as auto,rows,diagonals (auto unless given)
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAMES"))]
    pub order: Vec<String>,

    /// Numbers of threads to try, such as 1,2,4 (one unless given)
    #[cfg_attr(feature = "cli", arg(long, value_name = "LIST", value_delimiter = ','))]
    pub thread_counts: Vec<u16>,

    /// Timed runs of each strategy (3 unless given)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub repeat: Option<u16>,
}

impl Profiling {
    fn strategies(&self, puzzle: &Puzzle, rules: &[UserRule]) -> Result<Vec<Strategy>, Error> {
        if self.repeat == Some(0) {
            return Err(Error::input("--repeat must be at least 1"));
        }
        if self.thread_counts.iter().any(|count| !(1..=MOST_THREADS).contains(count)) {
            return Err(Error::input(format!("--thread-counts must be from 1 to {MOST_THREADS}")));
        }
        let sets = self.prune.iter().map(|set| set.parse()).collect::<Result<Vec<_>, _>>()?;
        let mut kinds = Strategy::standard_and(&sets, &self.colouring);
        for rule in rules {
            for strategy in Strategy::of_user_rule(rule.name(), rule.on(puzzle)) {
                if kinds.iter().any(|known| known.name == strategy.name) {
                    return Err(Error::input(format!("two rules are called '{}'", rule.name())));
                }
                kinds.push(strategy);
            }
        }
        let scan =
            |name: &str| (!name.eq_ignore_ascii_case("auto")).then(|| name.parse()).transpose();
        let names = self.order.iter().flat_map(|names| names.split(','));
        let mut scans = names.map(scan).collect::<Result<Vec<_>, Cause>>()?;
        scans.resize(scans.len().max(1), None);
        let mut threads: Vec<usize> =
            self.thread_counts.iter().map(|&count| count.into()).collect();
        threads.resize(threads.len().max(1), 1);
        Ok(Strategy::across(&kinds, &scans, &threads))
    }
}

impl Puzzle {
    /// Searches under many pruning strategies, and under each of your `rules`: alone, and beside
    /// the rules that the engine would pick. The time limit is for each run, and is 10 s if none is
    /// set.
    ///
    /// ```
    /// use tilecount::{Board, Limits, Profiling, Puzzle, SearchState, Tiles, UserRule};
    ///
    /// let puzzle = Puzzle::new(&Board::rectangle(4, 4)?, &Tiles::default())?;
    /// let rash = UserRule::new("rash", |state: &SearchState| Ok(state.depth() == 7));
    /// let profile = puzzle.profile(&Profiling::default(), &[rash], &Limits::default())?;
    /// let unsound = profile.unsound();
    /// assert_eq!(unsound[0].rule, "rash");
    /// assert_eq!(unsound[0].cut.as_ref().unwrap().tiles().count(), 7);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn profile(
        &self,
        profiling: &Profiling,
        rules: &[UserRule],
        limits: &Limits,
    ) -> Result<Profile, Error> {
        let strategies = profiling.strategies(self, rules)?;
        if !self.inner().weights().is_plain() || self.inner().tally().is_some() {
            limits.note("weights and optima change no state, so the counts are of all tilings");
        }
        let (control, timeout) = limits.for_each_count();
        let repeat = profiling.repeat.unwrap_or(DEFAULT_REPEAT).into();
        let timeout = timeout.or(Some(DEFAULT_TIMEOUT));
        let inner = inner::Profile::measure(self.inner(), strategies, repeat, timeout, control)?;
        Ok(Profile { puzzle: self.clone(), inner })
    }
}

/// What each strategy did. It displays as a table, and serialises as `tilecount profile` does.
#[derive(Clone, Debug)]
pub struct Profile {
    puzzle: Puzzle,
    inner: inner::Profile,
}

/// One strategy's line of a profile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProfileRow {
    /// Such as `memo`, `all but parity`, a rule of yours, or `default + ` and a rule of yours.
    pub strategy: String,
    /// `done`, `timeout` or `memory`. A rule of yours may also be `unsound`, or `unchecked` if no
    /// built-in strategy finished.
    pub status: &'static str,
    /// The number of tilings, if the search finished.
    pub count: Option<BigUint>,
    /// The states that it visited.
    pub nodes: Option<u64>,
    /// The states that a rule of yours cut.
    pub user_cuts: Option<u64>,
    /// The median time.
    pub seconds: Option<f64>,
}

/// A rule of yours that changed the count.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unsound {
    /// Its name.
    pub rule: String,
    /// The tiles of a state that it cut wrongly, unless the limits ended the search for one.
    pub cut: Option<Tiling>,
    /// A whole tiling that holds those tiles.
    pub tiling: Option<Tiling>,
}

impl Profile {
    /// A line for each strategy, in each order and on each number of threads.
    pub fn rows(&self) -> Vec<ProfileRow> {
        let row = |(strategy, outcome): &(Strategy, Result<Measured, Cause>)| {
            let measured = outcome.as_ref().ok();
            ProfileRow {
                strategy: strategy.name.clone(),
                status: inner::status(outcome),
                count: measured.map(|measured| measured.count.clone()),
                nodes: measured.map(|measured| measured.stats.nodes),
                user_cuts: measured.map(|measured| measured.stats.user_cuts),
                seconds: measured.map(Measured::seconds),
            }
        };
        self.inner.0.iter().map(row).collect()
    }

    /// Each rule of yours that lost tilings.
    pub fn unsound(&self) -> Vec<Unsound> {
        let tiling = |mut placements: Vec<_>| {
            placements.sort_unstable();
            Tiling::new(&self.puzzle, placements)
        };
        let unsound = self.inner.unsound().into_iter().map(|(rule, proof)| Unsound {
            rule: rule.into(),
            cut: proof.map(|proof| tiling(proof.placed.clone())),
            tiling: proof.map(|proof| tiling([&proof.placed[..], &proof.completion].concat())),
        });
        unsound.collect()
    }

    /// Fails if two built-in strategies gave different counts, or if none finished.
    pub fn check(&self) -> Result<(), Error> {
        Ok(self.inner.check()?)
    }

    /// The flags of `tilecount count` for the quickest built-in strategy, if the check passes.
    pub fn best(&self) -> Option<String> {
        self.inner.best_flags().filter(|_| self.check().is_ok())
    }

    /// Every figure, as CSV.
    pub fn csv(&self) -> String {
        self.inner.table().to_csv()
    }

    /// The text of an SVG chart of the states visited at each depth.
    pub fn svg(&self) -> Result<String, Error> {
        Ok(self.inner.plot(&inner::title(self.puzzle.inner())))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.inner.summary())?;
        for Unsound { rule, cut, tiling } in self.unsound() {
            write!(f, "\n\n{rule} is unsound: it changed the count.")?;
            if let Some((cut, tiling)) = cut.zip(tiling) {
                write!(f, " It cut\n\n{cut}\n\nwhich leads to\n\n{tiling}")?;
            }
        }
        self.best().map_or(Ok(()), |flags| write!(f, "\n\nbest: {flags}"))
    }
}

impl Serialize for Profile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut all = self.inner.to_json();
        if self.inner.has_user_rules() {
            all["unsound"] = json!(self.unsound());
        }
        all.serialize(serializer)
    }
}
