//! `tilecount count`.

use std::fmt::Display;

use serde::Serialize;
use serde_json::json;

use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Format, Outcome, forecast};
use crate::{
    BigRational, Count, Counting, Run, STRIP_ENGINE, Shard, check_counting, count_strip, factors,
    serve,
};

/// Count the tilings of a board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilecount count 8x8
  tilecount count region.txt --tiles tetrominoes
  tilecount count 6x10 --tiles pentominoes=1 --distinct
  tilecount count mutilated:8 --engine dfs --prune none
  tilecount count 4x4 --tiles monomino,domino --by domino
  tilecount count 14x14 --tiles tetrominoes --checkpoint 14.checkpoint --double-check
  tilecount count 16x16 --tiles tetrominoes --max-memory 2G --scratch /var/tmp")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    run: Run,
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
    #[arg(long, conflicts_with_all = ["double_check", "checkpoint", "shard", "mpi"])]
    estimate: bool,
    /// With --estimate: the cost on N ranks, each with these limits and threads
    #[arg(long, value_name = "N", requires = "estimate")]
    ranks: Option<usize>,
    /// Spread the layers over the ranks that mpirun or srun started
    #[arg(long)]
    mpi: bool,
    /// Do share I of N (I from 0), and print a part for `merge`
    #[arg(long, value_name = "I/N", conflicts_with = "double_check")]
    shard: Option<Shard>,
}

impl Args {
    /// Whether the process must join an MPI job before it starts.
    pub fn is_mpi(&self) -> bool {
        self.long.mpi
    }

    pub fn run(&self, context: &Context) -> Outcome {
        let (counting, limits, mut run) = (&self.counting, &context.limits, self.run.clone());
        let LongRun { estimate, ranks, shard, .. } = self.long;
        run.ranks.clone_from(&context.ranks);
        if run.checkpoint.is_some() && context.is_follower() {
            context.catch_signals();
        }
        if serve(&run, limits) {
            return Ok(());
        }
        check_counting(counting)?;
        let is_plain = !estimate && !run.double_check && shard.is_none();
        if is_plain && let Some(remainder) = count_strip(&self.problem.statement, counting, limits)?
        {
            let report = json!({"count": remainder.to_string(), "engine": STRIP_ENGINE, "order": null, "stats": {}});
            return self.print(
                &BigRational::from_integer(remainder.clone().into()),
                remainder,
                report,
                context,
            );
        }
        let puzzle = self.problem.puzzle(context)?;
        if estimate {
            let estimate = puzzle.estimate_guarded(counting, &run, ranks, limits)?;
            return match self.format {
                Format::Text => context.print(forecast::describe(&estimate)),
                Format::Json => context.print_json(&estimate),
            };
        }
        if run.checkpoint.is_some() {
            context.catch_signals();
        }
        if let Some(shard) = shard {
            return context.print(puzzle.count_shard_guarded(counting, shard, &run, limits)?);
        }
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
