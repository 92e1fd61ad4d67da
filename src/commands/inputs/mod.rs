//! Commands that read boards, tiles and runs.

mod reach;
mod tiles;

use clap::Subcommand;

use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// Finds a run of dominoes that ends in exactly a board's cells, or shows that none does
    Reach(reach::Reach),
    /// Draws a set of tiles as it will be used
    Tiles(tiles::Tiles),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Reach(command) => command.run(context),
            Self::Tiles(command) => command.run(context),
        }
    }
}
