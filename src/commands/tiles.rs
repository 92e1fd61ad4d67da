//! `tilecount tiles`: draws a set of tiles as it will be used.

use tilecount_formats::read::options::choice;

use crate::cli::{Context, Format, Outcome};
use crate::{BoardOptions, Orient, PiecesOptions};

/// Draw a set of tiles as it will be used
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A list of tiles, as for --tiles
    #[arg(value_name = "SET")]
    set: String,
    /// How tiles may be moved: turned and flipped, only turned, or neither
    #[arg(long, value_name = "RULE", default_value_t, ignore_case = true)]
    #[arg(value_parser = choice::<Orient>())]
    orient: Orient,
    /// Keep the marks that the pieces are drawn with, which must be those of --board
    #[arg(long, alias = "colored")]
    coloured: bool,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// The board that the tiles are for [default: 8x8, 4x4x4 or triangle:8, as they need]
    #[arg(long, value_name = "BOARD", help_heading = "The board")]
    board: Option<String>,
    #[command(flatten, next_help_heading = "The board")]
    reading: BoardOptions,
}

const EXAMPLES: &str = "\
Examples:
  tilecount tiles pentominoes
  tilecount tiles L4,S4=2 --orient one-sided
  tilecount tiles squares --board 3x5
  tilecount tiles hexiamonds";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let mut options =
            PiecesOptions { board: self.board, reading: self.reading, ..PiecesOptions::default() };
        options.tiles.tiles = Some(self.set);
        options.tiles.orient = self.orient;
        options.tiles.coloured = self.coloured;
        let pieces = crate::pieces(&options, &context.limits)?;
        if self.format == Format::Json {
            context.print_json(&pieces)
        } else {
            context.print(pieces)
        }
    }
}
