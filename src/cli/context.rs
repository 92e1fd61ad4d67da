//! The flags that every command takes, and the surroundings that they set up.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::Serialize;
use tilecount_formats::draw::Screen;
use tilecount_search::{Reservation, files};

use super::progress::Progress;
use super::watch::{self, Watch};
use super::{Failure, Outcome, process, units};
use crate::api::Level;
use crate::{Limits, Ranks};

/// What the program's code and stacks keep resident, and the allocator's small change.
const PROGRAM_BYTES: u64 = if cfg!(debug_assertions) { 18 << 20 } else { 12 << 20 };

/// A budget hardly larger than the program could never hold, and is left to the engine.
const LEAST_BUDGET: u64 = 20 << 20;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct GlobalArgs {
    /// Threads to use [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Memory budget, such as 4G [default: most of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::bytes)]
    max_memory: Option<u64>,
    /// Time limit, such as 90s or 2h
    #[arg(long, global = true, value_name = "TIME", value_parser = units::duration)]
    timeout: Option<Duration>,
    /// Leave only warnings and errors on standard error
    #[arg(long, short, global = true)]
    quiet: bool,
}

impl GlobalArgs {
    /// The default budget is shared with the other `neighbours` on this machine.
    fn limits(&self, progress: &Arc<Progress>, neighbours: usize) -> Limits {
        let (quiet, bar) = (self.quiet, progress.clone());
        let mut limits = Limits::default().start_clock().on_remark(move |remark| {
            if remark.level != Level::Note || !quiet {
                let label = if remark.level == Level::Note { "" } else { "warning: " };
                let _ = bar.suspend(|| writeln!(io::stderr(), "{label}{}", remark.text));
            }
        });
        let free = limits.control().budget() / neighbours as u64;
        // Stacks and the allocator's arenas take address space that is never touched.
        let space = process::address_space().map_or(u64::MAX, |space| space / 3 * 2);
        limits = limits.max_memory(self.max_memory.unwrap_or(free.min(space)));
        if let Some(timeout) = self.timeout {
            limits = limits.timeout(timeout);
        }
        if !quiet && io::stderr().is_terminal() {
            let bar = progress.clone();
            limits = limits.on_progress(move |phase, done| bar.report(phase, done));
        }
        limits
    }
}

/// The output formats of a command that has no table to print.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// What a command runs in.
pub struct Context {
    /// The limits for the whole command. Its remarks go to standard error.
    pub limits: Limits,
    /// The MPI job that this process belongs to.
    pub ranks: Option<Ranks>,
    progress: Arc<Progress>,
    watch: Arc<Watch>,
    pool: rayon::ThreadPool,
    _program: Reservation,
}

impl Context {
    /// A command whose limits are for each of many counts is not ended when one passes them.
    pub fn start(
        args: &GlobalArgs,
        limits_each_count: bool,
        ranks: Option<Ranks>,
    ) -> Outcome<Self> {
        let no_threads =
            |error: &dyn Display| Failure::input(format!("cannot start the threads: {error}"));
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(args.threads.map_or(0, usize::from))
            .build()
            .map_err(|error| no_threads(&error))?;
        let progress = Arc::new(Progress::new());
        let limits = args.limits(&progress, ranks.as_ref().map_or(1, Ranks::neighbours));
        let control = limits.control();
        let budget = control.budget();
        process::return_freed_blocks(budget);
        let program = PROGRAM_BYTES.min(budget.saturating_sub(LEAST_BUDGET) / 2);
        // Under Python the interpreter is already resident, and under MPI the library.
        let host = watch::resident_bytes().saturating_sub(PROGRAM_BYTES);
        let most_resident =
            budget.saturating_add(budget / 12 + 2 * (PROGRAM_BYTES - program) + host);
        let watch = Watch::start(limits.clone(), most_resident, progress.clone())
            .map_err(|error| no_threads(&error))?;
        let _program = control.reserve(program)?;
        let context = Self { limits, ranks, progress, watch, pool, _program };
        if limits_each_count || context.is_follower() {
            context.watch.stand_down();
        }
        Ok(context)
    }

    /// Whether another process, rank 0, decides when this one stops.
    pub fn is_follower(&self) -> bool {
        self.ranks.as_ref().is_some_and(|ranks| ranks.rank() > 0)
    }

    /// Runs `command` on the threads that were asked for, and gives the exit status.
    pub fn enter(&self, command: impl FnOnce() -> Outcome + Send) -> u8 {
        let outcome = self.pool.install(command);
        self.watch.stand_down();
        self.progress.clear();
        let status = outcome.map_or_else(Failure::report, |()| 0);
        self.watch.finish();
        status
    }

    /// For a command with work to save: a signal cancels it, and a limit is left to it.
    pub fn catch_signals(&self) {
        self.watch.stand_down();
        if let Err(error) = self.watch.catch_signals() {
            self.warn(format_args!("a signal will end the run without saving: {error}"));
        }
    }

    /// Once an answer is found, no limit stops it from being printed.
    pub fn keep_result(&self) {
        self.watch.stand_down();
    }

    /// Says what was understood, on standard error, unless `--quiet` was given.
    pub fn note(&self, message: impl Display) {
        self.limits.note(message);
    }

    /// Warns on standard error.
    pub fn warn(&self, message: impl Display) {
        self.limits.warn(message);
    }

    /// What standard output can show, if it is a terminal.
    pub fn screen(&self) -> Option<Screen> {
        let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        io::stdout().is_terminal().then(|| Screen {
            columns: console::Term::stdout().size().1.into(),
            has_colour: !is_refused && !is_dumb,
        })
    }

    /// Buffered standard output, for long results. Flush it, or a failed write goes unseen.
    pub fn output(&self) -> impl Write + use<> {
        self.progress.clear();
        BufWriter::new(io::stdout())
    }

    /// Prints a result and a newline.
    pub fn print(&self, result: impl Display) -> Outcome {
        let mut out = self.output();
        writeln!(out, "{result}")?;
        Ok(out.flush()?)
    }

    /// Prints a result as one line of JSON.
    pub fn print_json(&self, result: &impl Serialize) -> Outcome {
        let mut out = self.output();
        serde_json::to_writer(&mut out, result).map_err(io::Error::from)?;
        writeln!(out)?;
        Ok(out.flush()?)
    }

    /// Writes a result to a file, whole or not at all.
    pub fn save(&self, path: &Path, text: String) -> Outcome {
        let end = if text.ends_with('\n') { "" } else { "\n" };
        Ok(files::replace(path, |out| write!(out, "{text}{end}"))?)
    }
}
