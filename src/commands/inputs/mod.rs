//! Commands that read boards, tiles and runs.

mod tiles;

use clap::Subcommand;

use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// Draws a set of tiles as it will be used
    Tiles(tiles::Tiles),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Tiles(command) => command.run(context),
        }
    }
}
