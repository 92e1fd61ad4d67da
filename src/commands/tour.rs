//! `tilecount tour`.

use crate::TourOptions;
use crate::cli::input::BoardArgs;
use crate::cli::{Context, Format, Outcome};

/// Count wazir tours, or solve a Numbrix puzzle
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten, next_help_heading = "Tours")]
    options: TourOptions,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount tour 8x8 --closed
  tilecount tour 7x7 --from a1 --to g7 --show
  tilecount tour 9x9 --clues numbrix.txt";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let tours = self.board.board(context)?.tour(&self.options, &context.limits)?;
        match self.format {
            Format::Json => context.print_json(&tours),
            Format::Text => context.print(tours.draw(context.screen())),
        }
    }
}
