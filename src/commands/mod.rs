//! One file a command.

mod inputs;
mod pictures;
mod proofs;
mod studies;

use clap::Subcommand;

use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Inputs(inputs::Command),
    #[command(flatten)]
    Studies(studies::Command),
    #[command(flatten)]
    Pictures(pictures::Command),
    #[command(flatten)]
    Proofs(proofs::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Inputs(command) => command.run(context),
            Self::Studies(command) => command.run(context),
            Self::Pictures(command) => command.run(context),
            Self::Proofs(command) => command.run(context),
        }
    }
}
