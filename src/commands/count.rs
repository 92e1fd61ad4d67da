//! `tilecount count`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanDuration;
use tilecount_search::Bytes;

use crate::api::engine_line;
use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Format, Outcome};
use crate::{Count, Counting, Engine, Estimate, Run, Shard};

/// Count the tilings of a board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilecount count 8x8
  tilecount count region.txt --tiles tetrominoes
  tilecount count 6x10 --tiles pentominoes=1 --distinct
  tilecount count mutilated:8 --engine dfs --prune none
  tilecount count 4x4 --tiles monomino,domino --by domino
  tilecount count 14x14 --tiles tetrominoes --checkpoint 14.checkpoint --double-check")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    long: LongRun,
    /// The form of the result
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    format: Format,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
struct LongRun {
    /// Say what the count would cost, and do not run it
    #[arg(long, conflicts_with_all = ["double_check", "checkpoint", "shard"])]
    estimate: bool,
    /// Count again by another route, and fail on a difference
    #[arg(long, conflicts_with = "shard")]
    double_check: bool,
    /// Save the work here at intervals and on a signal, and go on from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Do share I of N (I from 0), and print a part for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        let (counting, limits) = (&self.counting, &context.limits);
        let LongRun { estimate, double_check, checkpoint, shard } = &self.long;
        counting.options()?;
        let puzzle = self.problem.puzzle(context)?;
        if *estimate {
            let estimate = puzzle.estimate(counting, limits)?;
            return match self.format {
                Format::Text => context.print(describe(&estimate)),
                Format::Json => context.print_json(&estimate),
            };
        }
        if checkpoint.is_some() {
            context.catch_signals();
        }
        if let Some(shard) = *shard {
            return context.print(puzzle.count_shard(
                counting,
                shard,
                checkpoint.as_deref(),
                limits,
            )?);
        }
        let mut run = Run::default();
        (run.checkpoint, run.double_check) = (checkpoint.clone(), *double_check);
        print(&puzzle.count_guarded(counting, &run, limits)?, self.format, context)
    }
}

/// Prints a count, and notes the checks that it passed.
pub(super) fn print(count: &Count, format: Format, context: &Context) -> Outcome {
    if count.spare_prime_agrees {
        context.note("check: a spare prime agrees");
    }
    if let Some(route) = &count.double_check {
        context.note(format_args!("double check: a second count agrees ({route})"));
    }
    if let Some(optimum) = count.optimum {
        context.note(format_args!("optimum: {optimum}"));
    }
    context.keep_result();
    match format {
        Format::Text => context.print(count),
        Format::Json => context.print_json(count),
    }
}

fn describe(estimate: &Estimate) -> String {
    let number = |n: f64| if n < 1e15 { format!("{n:.0}") } else { format!("{n:.2e}") };
    let rough = if estimate.engine == Some(Engine::Dfs) { "very roughly " } else { "" };
    let memory = |bytes: f64| {
        if bytes < 1e18 { Bytes(bytes as u64).to_string() } else { format!("{bytes:.1e} B") }
    };
    let about = if estimate.is_lower_bound { "at least" } else { "about" };
    let time = match estimate.seconds {
        ..1.0 if estimate.is_lower_bound => "cannot tell".into(),
        ..1.0 => "under a second".into(),
        seconds @ ..1e10 => format!("{about} {}", HumanDuration(Duration::from_secs_f64(seconds))),
        _ => "centuries".into(),
    };
    let lines = [
        Some(engine_line(estimate.engine, estimate.order)),
        estimate.states.map(|states| format!("states: {rough}{}", number(states))),
        estimate.widest_layer.map(|states| format!("widest layer: {}", number(states))),
        estimate.memory_bytes.map(|bytes| format!("memory: {}", memory(bytes))),
        Some(format!("time: {time}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
