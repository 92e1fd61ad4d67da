//! Commands that argue about a board.

mod check;
mod explain;
mod export;
mod tour;

use clap::Subcommand;

use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// Shows a tiling, or says why there is none
    Explain(explain::Explain),
    /// Accepts or rejects a certificate that `explain` wrote
    Check(check::Check),
    /// Writes the problem for other solvers
    Export(export::Export),
    /// Counts wazir tours, or solves a Numbrix puzzle
    Tour(tour::Tour),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Explain(command) => command.run(context),
            Self::Check(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Tour(command) => command.run(context),
        }
    }
}
