//! `tilecount merge`.

use std::path::PathBuf;

use super::count::note_checks;
use super::sweep::{SheetFormat, print_sheet};
use crate::cli::{Context, Failure, Outcome};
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
        let count = match merge(&self.parts, &context.limits)? {
            Merged::Sweep(sheet) => return print_sheet(&sheet, self.format, context),
            Merged::Count(count) => count,
        };
        note_checks(&count, context);
        match self.format {
            None | Some(SheetFormat::Table) => context.print(count),
            Some(SheetFormat::Json) => context.print_json(&count),
            Some(_) => Err(Failure::input("a single count is printed as text or json")),
        }
    }
}
