//! `tilecount profile`.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use tilecount_experiments::profile::{Profile, Strategy};
use tilecount_puzzle::Puzzle;
use tilecount_puzzle::Rules;
use tilecount_search::dfs::RuleSet;
use tilecount_search::files;
use tilecount_search::order::Scan;

use crate::cli::counting::Auto;
use crate::cli::input::PuzzleArgs;
use crate::cli::{Context, Outcome};

/// Without the memo, few searches would ever end.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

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
    puzzle: PuzzleArgs,
    /// Allow no four tiles to meet at a point
    #[arg(long)]
    tatami: bool,
    /// A further set of rules to try, such as parity,dead-cell; it may be repeated
    #[arg(long, value_name = "RULES")]
    prune: Vec<RuleSet>,
    /// Scan orders to try, such as auto,rows,diagonals
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "auto")]
    order: Vec<Auto<Scan>>,
    /// Numbers of threads to try, such as 1,2,4
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..=1024))]
    thread_counts: Vec<u16>,
    #[arg(from_global)]
    threads: Option<u16>,
    /// Timed runs of each strategy
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    /// The form of the result
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    /// Draw the states visited at each depth, as SVG
    #[arg(long, value_name = "FILE")]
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
        let (region, tiles) = self.puzzle.read(context)?;
        let rules = Rules { tatami: self.tatami, ..Default::default() };
        let problem = Puzzle::with_rules(&region, &tiles, &rules, &context.untimed)?;
        let scans: Vec<Option<Scan>> = self.order.iter().map(|order| order.0).collect();
        let mut threads: Vec<usize> =
            self.thread_counts.iter().map(|&count| count.into()).collect();
        if threads.is_empty() {
            threads.push(self.threads.map_or(1, usize::from));
        }
        let strategies = Strategy::across(&self.prune, &scans, &threads);
        let timeout = context.timeout.or(Some(DEFAULT_TIMEOUT));
        let profile =
            Profile::measure(&problem, strategies, self.repeat.into(), timeout, &context.untimed)?;

        let checked = profile.check();
        let best =
            profile.best_flags().filter(|_| checked.is_ok()).map(|flags| format!("best: {flags}"));
        match self.format {
            Format::Table => {
                let last = best.map_or(String::new(), |best| format!("\n\n{best}"));
                context.print(format_args!("{}{last}", profile.summary()))?;
            }
            Format::Csv => {
                context.print(profile.table().to_csv().trim_end())?;
                best.iter().for_each(|best| context.note(best));
            }
            Format::Json => context.print_json(&profile.to_json())?,
        }
        if let Some(path) = &self.plot {
            let title = format!("{} by {}", self.puzzle.board.spec, self.puzzle.tiles.spec);
            files::write(path, profile.plot(&title))?;
        }
        Ok(checked?)
    }
}
