//! Commands that show tilings.

use clap::Subcommand;

use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> Outcome {
        match self {}
    }
}
