//! `tilecount count`.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanDuration;
use serde::Serialize;
use serde_json::json;
use tilecount_experiments::strip::Strip;
use tilecount_search::Bytes;

use crate::api::engine_line;
use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Format, Outcome};
use crate::{BigRational, Count, Counting, Engine, Estimate, Run, Shard, count_strip, factors};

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
    /// Also give the count's small prime factors, and what remains
    #[arg(long, conflicts_with_all = ["estimate", "shard"], help_heading = "Output")]
    factor: bool,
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
        let is_plain = !estimate && !double_check && shard.is_none();
        if is_plain && let Some(remainder) = count_strip(&self.problem.statement, counting, limits)?
        {
            let report = json!({"count": remainder.to_string(), "engine": Strip::ENGINE, "order": null, "stats": {}});
            return self.print(
                &BigRational::from_integer(remainder.clone().into()),
                remainder,
                report,
                context,
            );
        }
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
        let count = puzzle.count_guarded(counting, &run, limits)?;
        note_checks(&count, context);
        self.print(&count.count, &count, &count, context)
    }

    /// The count is printed even if a limit stops the search for its factors.
    fn print(
        &self,
        count: &BigRational,
        text: impl Display,
        report: impl Serialize,
        context: &Context,
    ) -> Outcome {
        context.keep_result();
        let found = self.factor.then(|| factors(count, &context.limits)).transpose();
        let factors = found.as_ref().ok().and_then(Option::as_deref);
        match (self.format, factors) {
            (Format::Text, None) => context.print(text)?,
            (Format::Text, Some(factors)) => context.print(format_args!("{text}\n{factors}"))?,
            (Format::Json, _) => context.print_json(&Factored { report, factors })?,
        }
        Ok(found.map(drop)?)
    }
}

#[derive(Serialize)]
struct Factored<'a, T> {
    #[serde(flatten)]
    report: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    factors: Option<&'a str>,
}

/// Notes the checks that a count passed, and its optimum.
pub(super) fn note_checks(count: &Count, context: &Context) {
    if count.spare_prime_agrees {
        context.note("check: a spare prime agrees");
    }
    if let Some(route) = &count.double_check {
        context.note(format_args!("double check: a second count agrees ({route})"));
    }
    if let Some(optimum) = count.optimum {
        context.note(format_args!("optimum: {optimum}"));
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
