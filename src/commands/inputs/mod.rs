//! Commands that read boards, tiles and runs.

use clap::Subcommand;

use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> Outcome {
        match self {}
    }
}
