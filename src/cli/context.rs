//! The flags that every command takes, and the surroundings that they set up.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::Serialize;
use tilecount_search::Control;

use super::progress::Progress;
use super::{Failure, Outcome, units};

/// Searches recurse once for each tile or variable. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 256 << 20;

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

/// The output formats of a command that has no table to print.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// What a command runs in.
pub struct Context {
    /// The limits for the whole command.
    pub control: Control,
    /// The same without the time limit, for commands that apply it to each of many counts.
    pub untimed: Control,
    /// What `--timeout` gave.
    pub timeout: Option<Duration>,
    quiet: bool,
    progress: Arc<Progress>,
    pool: rayon::ThreadPool,
}

impl Context {
    pub fn start(args: &GlobalArgs) -> Outcome<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(args.threads.map_or(0, usize::from))
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| Failure::input(format!("cannot start the threads: {error}")))?;
        let progress = Arc::new(Progress::new());
        let mut untimed = args.max_memory.map_or_else(Control::default, Control::new);
        if !args.quiet && io::stderr().is_terminal() {
            untimed = untimed.with_observer(Some(progress.clone()));
        }
        let control = args.timeout.into_iter().fold(untimed.clone(), Control::with_timeout);
        Ok(Self { control, untimed, timeout: args.timeout, quiet: args.quiet, progress, pool })
    }

    /// Runs `command` on the threads that were asked for.
    pub fn enter(&self, command: impl FnOnce() -> Outcome + Send) -> Outcome {
        let outcome = self.pool.install(command);
        self.progress.clear();
        outcome
    }

    /// Turns SIGINT and SIGTERM into an interrupt of `control`, for a command with work to save.
    pub fn catch_signals(&self) {
        let control = self.control.clone();
        if let Err(error) = ctrlc::set_handler(move || control.interrupt()) {
            self.warn(format_args!("a signal will end the run without saving: {error}"));
        }
    }

    /// Says what was understood, on standard error, unless `--quiet` was given.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            let _ = self.progress.suspend(|| writeln!(io::stderr(), "{message}"));
        }
    }

    /// Warns on standard error.
    pub fn warn(&self, message: impl Display) {
        let _ = self.progress.suspend(|| writeln!(io::stderr(), "warning: {message}"));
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
        self.print(serde_json::to_string(result).map_err(io::Error::from)?)
    }
}
