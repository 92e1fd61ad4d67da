//! Commands that count many times.

mod hole_map;
mod sweep;

use clap::Subcommand;

use crate::cli::{Context, Outcome};
#[allow(unused_imports, reason = "`merge` prints a sweep too")]
pub use sweep::{SheetFormat, print_sheet};

#[derive(Subcommand)]
pub enum Command {
    Sweep(Box<sweep::Args>),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Sweep(args) => sweep::run(&args, context),
        }
    }
}
