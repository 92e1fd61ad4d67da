//! `tilecount profile`.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::Profiling;
use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Outcome};

/// Search one board under many pruning strategies, and see which pays
#[derive(clap::Args)]
#[command(after_help = "\
Each run has one thread and 10 s, unless --threads and --timeout say otherwise.

Examples:
  tilecount profile 8x8 --tiles T4,L4 --plot rules.svg
  tilecount profile mutilated:8 --prune parity,dead-cell --format csv
  tilecount profile 9x9 --tiles trominoes --order rows,diagonals --thread-counts 1,4")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    profiling: Profiling,
    #[arg(from_global)]
    threads: Option<u16>,
    /// The form of the result
    #[arg(long, default_value = "table", ignore_case = true, help_heading = "Output")]
    format: Format,
    /// Draw the states visited at each depth, as SVG
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Table,
    Csv,
    Json,
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        let puzzle = self.problem.puzzle(context)?;
        let mut profiling = self.profiling.clone();
        if profiling.thread_counts.is_empty() {
            profiling.thread_counts.extend(self.threads);
        }
        let profile = puzzle.profile(&profiling, &[], &context.limits)?;
        match self.format {
            Format::Table => context.print(&profile)?,
            Format::Json => context.print_json(&profile)?,
            Format::Csv => {
                context.print(profile.csv().trim_end())?;
                if let Some(flags) = profile.best() {
                    context.note(format_args!("best: {flags}"));
                }
            }
        }
        if let Some(path) = &self.plot {
            context.save(path, profile.svg()?)?;
        }
        Ok(profile.check()?)
    }
}
