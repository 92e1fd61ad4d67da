//! `tilecount merge`.

use std::path::PathBuf;

use super::count;
use super::sweep::{SheetFormat, print_sheet};
use crate::cli::{Context, Failure, Format, Outcome};
use crate::{Merged, merge};

/// Put the parts of a sharded count or sweep together
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilecount count 12x12 --tiles tetrominoes --shard 0/2 > 0.part
  tilecount count 12x12 --tiles tetrominoes --shard 1/2 > 1.part
  tilecount merge 0.part 1.part")]
pub struct Args {
    /// What each shard printed, in any order
    #[arg(required = true, value_name = "FILE")]
    parts: Vec<PathBuf>,
    /// The form of the result: text or json, and for a sweep also csv or bfile [default: text]
    #[arg(long, ignore_case = true, hide_possible_values = true)]
    format: Option<SheetFormat>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        match (merge(&self.parts, &context.limits)?, self.format) {
            (Merged::Sweep(sheet), format) => print_sheet(&sheet, format, context),
            (Merged::Count(count), None | Some(SheetFormat::Table)) => {
                count::print(&count, Format::Text, context)
            }
            (Merged::Count(count), Some(SheetFormat::Json)) => {
                count::print(&count, Format::Json, context)
            }
            _ => Err(Failure::input("a single count is printed as text or json")),
        }
    }
}
