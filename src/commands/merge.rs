//! `tilecount merge`.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tilecount_experiments::sweep;
use tilecount_search::runs::{Merger, Part};

use super::count::Report;
use super::sweep::{SheetFormat, print_sheet};
use crate::cli::{Context, Failure, Format, Outcome};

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

/// A part as it was read.
struct Stored {
    name: String,
    text: String,
    json: Value,
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        let mut parts = self.parts.iter().map(|path| {
            context.control.check()?;
            read(path)
        });
        let first = parts.next().expect("one file is required")?;
        if first.json["format"] == sweep::PART_FORMAT {
            let all = std::iter::once(Ok(first)).chain(parts);
            let texts = all.map(|part| part.map(|part| (part.name, part.text)));
            let sheet = sweep::merge(&texts.collect::<Outcome<Vec<_>>>()?)?;
            return print_sheet(&sheet, self.format, context);
        }
        let format = match self.format {
            None | Some(SheetFormat::Table) => Format::Text,
            Some(SheetFormat::Json) => Format::Json,
            Some(_) => return Err(Failure::input("a single count is printed as text or json")),
        };
        let mut merger = Merger::new(&first.name, Part::from_json(&first.name, &first.json)?)?;
        for part in parts {
            let Stored { name, json, .. } = part?;
            if !merger.add(&name, Part::from_json(&name, &json)?)? {
                context.warn(format_args!("{name} repeats a shard, which is counted once"));
            }
        }
        let merged = merger.finish()?;
        let (has_tally, spare_prime_agrees) = (merged.has_tally, merged.spare_prime_agrees);
        Report { counted: merged.counted, has_tally, spare_prime_agrees, second_route: None }
            .print(format, context)
    }
}

fn read(path: &Path) -> Outcome<Stored> {
    let name = path.display().to_string();
    let refuse = |why: String| Failure::input(format!("{name} {why}"));
    let file =
        std::fs::File::open(path).map_err(|error| refuse(format!("cannot be read: {error}")))?;
    // Parsing as it reads refuses a huge checkpoint, given by mistake, at its first byte.
    let json: Value = serde_json::from_reader(std::io::BufReader::new(file)).map_err(|error| {
        refuse(match error.classify() {
            serde_json::error::Category::Io => format!("cannot be read: {error}"),
            serde_json::error::Category::Eof => {
                "is empty or cut short; did its shard finish?".into()
            }
            _ => format!("is not a part that --shard printed: {error}"),
        })
    })?;
    Ok(Stored { text: json.to_string(), json, name })
}
