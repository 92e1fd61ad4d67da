//! `tilecount experiment`.

use clap::Subcommand;

use crate::cli::{Context, Format, Outcome};
use crate::{ExperimentOptions, Experiments};

/// List, run or verify the named experiments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ExperimentOptions,
    /// The form of what is printed
    #[arg(long, global = true, default_value = "text", ignore_case = true)]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount experiment list
  tilecount experiment run sizes two-squares --out my-results
  tilecount experiment verify --quick";

#[derive(Subcommand)]
enum Action {
    /// Name the experiments
    #[command(after_help = EXAMPLES)]
    List,
    /// Write each experiment's tables and plots to a folder of its name
    #[command(after_help = EXAMPLES)]
    Run {
        /// Experiments by name, or .toml files that declare them
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
    },
    /// Measure again, and compare all but times and memory with the stored results
    #[command(after_help = EXAMPLES)]
    Verify {
        /// Experiments by name, or .toml files that declare them [default: all but records]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        let (options, limits) = (&self.options, &context.limits);
        let table = match &self.action {
            Action::List => Experiments::all()?.list(),
            Action::Run { names } => {
                context.catch_signals();
                Experiments::named(names)?.run(options, limits)?
            }
            Action::Verify { names } if names.is_empty() => {
                Experiments::all()?.without_records().verify(options, limits)?
            }
            Action::Verify { names } => Experiments::named(names)?.verify(options, limits)?,
        };
        match self.format {
            Format::Text => context.print(&table)?,
            Format::Json => context.print_json(&table)?,
        }
        Ok(table.verdict()?)
    }
}
