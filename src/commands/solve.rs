//! `tilecount solve`: tilings to look at.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Format, Outcome};
use crate::{Listing, Puzzle, Screen, Tiling};

pub const NO_TILING: &str = "there is no tiling; `tilecount explain` says why";

const EXAMPLES: &str = "\
Examples:
  tilecount solve 6x10 --tiles pentominoes=1
  tilecount solve 3x20 --tiles pentominoes=1 --distinct
  tilecount solve 8x8 --tiles T4 --limit 4 --format json
  tilecount solve aztec:100 --random --seed 1 --svg aztec.svg";

/// An SVG file holds at most this many tilings.
const MOST_DRAWN: usize = 400;
/// This many tilings are sent on one by one.
const MOST_FLUSHED: u64 = 10_000;

/// Show one tiling, all of them, or a uniformly random one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    which: Which,
    /// Also draw the tilings in this file
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    svg: Option<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: Format,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which tilings")]
struct Which {
    /// Every tiling, once
    #[arg(long)]
    all: bool,
    /// Up to N tilings; with --random, N independent ones
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// One tiling from each class under the board's symmetries
    #[arg(long)]
    distinct: bool,
    /// A tiling drawn exactly uniformly from all
    #[arg(long, conflicts_with_all = ["all", "distinct"])]
    random: bool,
    /// Makes --random repeatable [default: a new one, which is reported]
    #[arg(long, value_name = "S", requires = "random")]
    seed: Option<u64>,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let (puzzle, which) = (self.problem.puzzle(context)?, &self.which);
        let seed = which.random.then(|| which.seed.unwrap_or_else(|| new_seed(context)));
        let (format, screen) = (self.format, context.screen());
        let mut printer = Printer { context, screen, format, seed, printed: 0, out: None };
        let (mut printed, mut drawn) = (Ok(()), Vec::new());
        let searched = which.search(&puzzle, seed, context, |tiling| {
            if self.svg.is_some() && drawn.len() <= MOST_DRAWN {
                drawn.push(tiling.clone());
            }
            if printed.is_ok() {
                printed = printer.print(&tiling);
            }
            // A reader that has left the pipe may still want the file.
            let is_wanted = printed.is_ok() || (1..=MOST_DRAWN).contains(&drawn.len());
            if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let printed = printed.and_then(|()| printer.finish(searched.is_ok()));
        if let Some(path) = self.svg.filter(|_| !drawn.is_empty()) {
            if drawn.len() > MOST_DRAWN {
                context.warn(format_args!("only the first {MOST_DRAWN} tilings are drawn"));
                drawn.pop();
            }
            // The tilings that were found before a time limit are still drawn.
            let limits = context.limits.clone().start_clock();
            context.save(&path, puzzle.svg(&drawn, &limits)?)?;
        }
        searched?;
        Ok(printed?)
    }
}

impl Which {
    fn search(
        &self,
        puzzle: &Puzzle,
        seed: Option<u64>,
        context: &Context,
        mut visit: impl FnMut(Tiling) -> ControlFlow<()>,
    ) -> Outcome {
        let limit = self.limit.or((!self.all && !self.distinct).then_some(1));
        if let (Some(seed), Some(limit)) = (seed, limit) {
            let drawn = puzzle.sample(seed, limit as usize, &context.limits)?;
            let _ = drawn.into_iter().try_for_each(visit);
            return Ok(());
        }
        let listing = Listing { distinct: self.distinct, limit };
        for tiling in puzzle.tilings(listing, &context.limits) {
            if visit(tiling?).is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn new_seed(context: &Context) -> u64 {
    // The standard library seeds its hashers from the system. Nine digits are easy to type again.
    let seed = RandomState::new().hash_one(()) % 1_000_000_000;
    context.note(format_args!("seed: {seed}"));
    seed
}

/// Streams tilings to standard output.
struct Printer<'a> {
    context: &'a Context,
    screen: Option<Screen>,
    format: Format,
    seed: Option<u64>,
    printed: u64,
    /// Opened for the first tiling, which takes the progress bar off the screen.
    out: Option<Box<dyn Write + Send>>,
}

impl Printer<'_> {
    fn print(&mut self, tiling: &Tiling) -> io::Result<()> {
        let is_first = self.printed == 0;
        let out = self.out.get_or_insert_with(|| Box::new(self.context.output()));
        match self.format {
            Format::Text => {
                let picture = tiling.draw(self.screen);
                writeln!(out, "{}{picture}", if is_first { "" } else { "\n" })?;
            }
            Format::Json => {
                writeln!(out, "{}", if is_first { "{\"tilings\":[" } else { "," })?;
                serde_json::to_writer(&mut *out, tiling)?;
            }
        }
        // The next tiling may be long in coming, but a flood of them is better buffered.
        self.printed += 1;
        if self.printed <= MOST_FLUSHED { out.flush() } else { Ok(()) }
    }

    /// Closes the JSON also after a failure, so that the tilings so far can be read.
    fn finish(&mut self, is_complete: bool) -> io::Result<()> {
        let is_empty = self.printed == 0;
        self.out.take().map_or(Ok(()), |mut out| out.flush())?;
        if is_empty && is_complete {
            self.context.warn(NO_TILING);
        }
        if self.format == Format::Text || is_empty && !is_complete {
            return Ok(());
        }
        let mut out = self.context.output();
        write!(out, "{}]", if is_empty { "{\"tilings\":[" } else { "\n" })?;
        if let Some(seed) = self.seed {
            write!(out, ",\"seed\":\"{seed}\"")?;
        }
        writeln!(out, "}}")?;
        out.flush()
    }
}
