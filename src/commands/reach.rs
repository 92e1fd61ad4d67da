//! `tilecount reach`: whether a run of dominoes ends in exactly a board's cells.

use std::path::Path;

use crate::ReachOptions;
use crate::cli::input::BoardArgs;
use crate::cli::{Context, Failure, Format, Outcome};

/// Find a run of dominoes that ends in exactly a board's cells, or show that none does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten, next_help_heading = "Runs")]
    options: ReachOptions,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount reach mutilated:8
  tilecount reach mutilated:4 --literal
  tilecount reach 8x8 --cells 10
  tilecount reach 8x8 --remove 'a1 h1' > run.txt
  tilecount reach 8x8 --remove 'a1 h1' --replay run.txt";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        if self.board.spec == "-" && self.options.replay.as_deref() == Some(Path::new("-")) {
            return Err(Failure::input("standard input can hold the board or the run, not both"));
        }
        let reach = self.board.board(context)?.reach(&self.options, &context.limits)?;
        match self.format {
            Format::Json => context.print_json(&reach),
            Format::Text => context.print(reach),
        }
    }
}
