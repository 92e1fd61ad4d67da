//! One file a command.

mod completions;
mod count;
mod inputs;
mod merge;
mod pictures;
mod proofs;
mod studies;

use clap::Subcommand;

use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {
    Count(count::Args),
    #[command(flatten)]
    Inputs(inputs::Command),
    #[command(flatten)]
    Studies(studies::Command),
    #[command(flatten)]
    Pictures(pictures::Command),
    #[command(flatten)]
    Proofs(proofs::Command),
    Merge(merge::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Count(args) => count::run(&args, context),
            Self::Merge(args) => merge::run(&args, context),
            Self::Completions(args) => completions::run(&args, context),
            Self::Inputs(command) => command.run(context),
            Self::Studies(command) => command.run(context),
            Self::Pictures(command) => command.run(context),
            Self::Proofs(command) => command.run(context),
        }
    }
}
