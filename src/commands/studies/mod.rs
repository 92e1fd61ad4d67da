//! Commands that count many times.

mod experiment;
mod hole_map;
mod profile;
mod sweep;

use clap::Subcommand;

use crate::cli::{Context, Outcome};
pub use sweep::{SheetFormat, print_sheet};

#[derive(Subcommand)]
pub enum Command {
    Sweep(Box<sweep::Args>),
    Profile(Box<profile::Args>),
    Experiment(experiment::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Sweep(args) => sweep::run(&args, context),
            Self::Profile(args) => profile::run(&args, context),
            Self::Experiment(args) => experiment::run(&args, context),
        }
    }
}
