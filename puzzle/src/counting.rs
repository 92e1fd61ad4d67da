//! Counts of a puzzle: how to make them, and the calls that do.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tilecount_formats::read;
use tilecount_search::count::{self, Engine, Estimate, Options};
use tilecount_search::ranks::Ranks;
use tilecount_search::runs::{self, Event, Listener, Part, Shard, Store};
use tilecount_search::{Control, Error, Result};

use crate::lowering::refuse_on_cover;
use crate::{Count, Puzzle, colouring};

/// How to count, as users write it. Whatever is left out, or is `auto`, is chosen to suit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "How to count", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Counting {
    /// Count tilings that a symmetry of the board carries to each other as one
    #[cfg_attr(feature = "clap", arg(long))]
    pub distinct: bool,

    /// Give the remainder of the count by M
    #[cfg_attr(feature = "clap", arg(long = "mod", value_name = "M"))]
    #[serde(rename = "mod")]
    pub modulus: Option<String>,

    /// auto, dfs, frontier or determinant [default: auto]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub engine: Option<String>,

    /// The scan, such as rows, columns, layers, diagonals, antidiagonals or arms [default: auto]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub order: Option<String>,

    /// Pruning rules of dfs: none, all, or a list of area, parity, dead-cell, components, matching
    /// and symmetry [default: those that pay]
    #[cfg_attr(feature = "clap", arg(long, value_name = "RULES"))]
    pub prune: Option<String>,

    /// A colouring of your own for the parity rule of dfs, such as '(r+2*c) % 3'
    #[cfg_attr(feature = "clap", arg(long, value_name = "EXPRESSION"))]
    pub colouring: Vec<String>,

    /// Search by dfs without the memo
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_memo: bool,
}

impl Counting {
    /// The options that need no board, once they are found to make sense together.
    #[doc(hidden)]
    pub fn options(&self) -> Result<Options> {
        fn choice<T: FromStr<Err = Error>>(name: Option<&str>) -> Result<Option<T>> {
            name.filter(|name| !name.eq_ignore_ascii_case("auto")).map(str::parse).transpose()
        }
        let modulus = self.modulus.as_ref().map(|digits| {
            let refusal = |_| Error::input(format!("--mod needs a whole number, not '{digits}'"));
            digits.trim().parse().map_err(refusal)
        });
        let options = Options {
            engine: choice(self.engine.as_deref())?,
            scan: choice(self.order.as_deref())?,
            rules: self.prune.as_deref().map(str::parse).transpose()?,
            no_memo: self.no_memo,
            colourings: Vec::new(),
            modulus: modulus.transpose()?,
            distinct: self.distinct,
        };
        options.validate()?;
        Ok(options)
    }
}

/// What guards a long count, and where its layers may go.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Long runs", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Run {
    /// Save the work here at intervals and when it is stopped, and go on from it
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub checkpoint: Option<PathBuf>,

    /// Count again by another route, and fail on a difference
    #[cfg_attr(feature = "clap", arg(long))]
    pub double_check: bool,

    /// Keep layers that do not fit in memory in this folder
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIR"))]
    pub scratch: Option<PathBuf>,

    /// Spread the layers over the ranks of an MPI job, of which this is rank 0
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub ranks: Option<Ranks>,
}

impl Run {
    /// `control`, with this run's folder and ranks.
    #[doc(hidden)]
    pub fn spread(&self, control: &Control) -> Control {
        control.clone().spread(self.scratch.clone(), self.ranks.clone())
    }
}

impl Puzzle {
    /// The number of tilings, or the sum of their weights.
    pub fn count(
        &self,
        counting: &Counting,
        run: &Run,
        control: &Control,
        listener: Listener,
    ) -> Result<Count> {
        let control = &run.spread(control);
        let options = self.options(counting, control)?;
        self.warn(counting, listener);
        let store = Store { checkpoint: run.checkpoint.as_deref(), legend: None };
        let answer = runs::answer(self, &options, &store, control, listener)?;
        let mut count = Count::new(&answer, self.axes(), options.modulus.as_ref());
        if run.double_check {
            let route = runs::recount(self, &options, &answer, control);
            // If a limit stops the second count, the first is not lost.
            if route.as_ref().is_err_and(|error| !matches!(error, Error::Check(_))) {
                listener(Event::Warning(format!(
                    "the first count, unchecked, was {}",
                    count.count
                )));
            }
            count.double_check = Some(route?);
        }
        Ok(count)
    }

    /// One shard's share of the count.
    pub fn count_shard(
        &self,
        counting: &Counting,
        shard: Shard,
        checkpoint: Option<&Path>,
        control: &Control,
        listener: Listener,
    ) -> Result<Part> {
        // A tally explains itself, and such parts stay as they were released.
        let needs_legend =
            !self.weights().statistics.is_empty() || self.weights().objective.is_some();
        let legend = needs_legend.then(|| serde_json::json!(self.axes()));
        let store = Store { checkpoint, legend };
        self.warn(counting, listener);
        runs::part(self, &self.options(counting, control)?, shard, &store, control, listener)
    }

    /// What the count would cost.
    pub fn estimate(&self, counting: &Counting, control: &Control) -> Result<Estimate> {
        count::estimate(self, &self.options(counting, control)?, control)
    }

    fn warn(&self, counting: &Counting, listener: Listener) {
        if let Some(geometry) = self.geometry().filter(|_| counting.distinct) {
            read::distinct_warning(&geometry.region)
                .map(Event::Warning)
                .into_iter()
                .for_each(listener);
        }
        if self.is_refuted() {
            listener(Event::Warning(format!(
                "no allowed numbers of these tiles add up to the board's area of {}, so the count is 0",
                self.cell_count()
            )));
        }
    }

    fn options(&self, counting: &Counting, control: &Control) -> Result<Options> {
        refuse_on_cover(&[(counting.distinct && self.names().is_some(), "--distinct")])?;
        if counting.distinct && self.axes().has_volume() {
            return Err(Error::input(
                "--by volume cannot go with --distinct: a symmetry may turn the heights upside down",
            ));
        }
        let colourings = colouring::evaluate(self, &counting.colouring, control)?;
        let mut options = Options { colourings, ..counting.options()? };
        if control.is_spread() {
            self.check_spread(&options, control)?;
        }
        if control.ranks().is_some() {
            options.engine = Some(Engine::Frontier);
        }
        Ok(options)
    }

    /// Only the frontier engine's plain counts are cut into slabs.
    fn check_spread(&self, options: &Options, control: &Control) -> Result<()> {
        let flag = if control.ranks().is_some() { "--mpi" } else { "--scratch" };
        if control.ranks().is_some_and(|ranks| ranks.rank() > 0) {
            return Err(Error::input("only rank 0 counts; the other ranks serve it"));
        }
        if let Some(folder) = control.scratch().filter(|folder| !folder.is_dir()) {
            return Err(Error::Io(format!(
                "--scratch needs a folder, and '{}' is none",
                folder.display()
            )));
        }
        match options.forced_engine() {
            _ if !self.weights().is_plain() => Err(Error::input(format!(
                "{flag} takes a plain count, or one by the copies of a piece; it cannot go with \
                 weights, an optimum or any other --by"
            ))),
            Some(engine) if engine != Engine::Frontier => {
                Err(Error::input(format!("{flag} belongs to the frontier engine, not to {engine}")))
            }
            _ => Ok(()),
        }
    }
}
