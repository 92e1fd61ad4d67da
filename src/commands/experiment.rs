//! `tilecount experiment`.

use std::path::PathBuf;

use clap::Subcommand;
use serde_json::json;
use tilecount_experiments::experiment::{Experiment, Setting};
use tilecount_formats::table::Table;
use tilecount_search::Error;

use crate::cli::{Context, Format, Outcome};

/// List, run or verify the named experiments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Measure only the small cases
    #[arg(long, global = true)]
    quick: bool,
    /// The folder that holds the results
    #[arg(long, global = true, value_name = "DIR", default_value = "results")]
    out: PathBuf,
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
        let (control, timeout) = context.limits.for_each_count();
        let setting = Setting {
            results: &self.out,
            quick: self.quick,
            timeout,
            control,
            note: &|message| context.note(message),
            warn: &|message| context.warn(message),
        };
        let mut table = Table::new(["name"]);
        let mut outcome = Ok(());
        match &self.action {
            Action::List => {
                table.columns.push("title".into());
                Experiment::all()?.iter().for_each(|one| table.push([&one.name, &one.title]));
            }
            Action::Run { names } => {
                table.columns.push("folder".into());
                context.catch_signals();
                for experiment in find(names)? {
                    table.push([&experiment.name, &experiment.run(&setting)?.display()]);
                }
            }
            Action::Verify { names } => {
                table.columns.extend(["verdict", "rows"].map(String::from));
                for experiment in find(names)? {
                    match experiment.verify(&setting) {
                        Err(Error::Check(why)) => {
                            context.warn(why);
                            table.push([&experiment.name, &"differs", &""]);
                            outcome = Err(Error::Check("the results are not as stored".into()));
                        }
                        rows => table.push([&experiment.name, &"agrees", &rows?]),
                    }
                }
            }
        }
        match self.format {
            Format::Text => context.print(table)?,
            Format::Json => context.print_json(&json!({"experiments": table.to_json()}))?,
        }
        Ok(outcome?)
    }
}

fn find(names: &[String]) -> Result<Vec<Experiment>, Error> {
    if names.is_empty() {
        return Ok(Experiment::all()?.into_iter().filter(|one| !one.is_long()).collect());
    }
    names.iter().map(|name| Experiment::find(name)).collect()
}
