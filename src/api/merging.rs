//! Puts the parts of a sharded count or sweep together.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use serde_json::error::Category;
use tilecount_experiments::sweep;
use tilecount_formats::read;
use tilecount_search::runs::{Merger, Part};

use super::{Count, Error, Limits, Sheet};

/// A part of a sweep of the most points fits.
const MOST_BYTES: usize = 1 << 30;

/// What the parts make.
#[derive(Debug)]
#[non_exhaustive]
pub enum Merged {
    /// The parts were of one count.
    Count(Count),
    /// They were of a sweep.
    Sweep(Sheet),
}

/// Puts together the files that the shards of a count or sweep wrote, in any order. It fails
/// unless they belong together and none is missing.
pub fn merge(files: &[impl AsRef<Path>], limits: &Limits) -> Result<Merged, Error> {
    let control = limits.control();
    let (mut sweeps, mut merger) = (Vec::new(), None::<Merger>);
    let mut memory = control.reserve(0)?;
    for path in files {
        control.check()?;
        let name = read::file_name(path.as_ref());
        let text = read::read_text_within(path, super::limits::fitting(MOST_BYTES, &control))?;
        let is_sweep = parse::<Head>(&name, &text)?.format.as_deref() == Some(sweep::PART_FORMAT);
        if merger.is_none() && (is_sweep || !sweeps.is_empty()) {
            memory.grow(text.len() as u64)?;
            sweeps.push((name, text));
            continue;
        }
        // Each value of the tree follows one of these marks, in a vector that may be half empty.
        let values = text.bytes().filter(|byte| b",[:".contains(byte)).count();
        let _tree = control.reserve((2 * values * size_of::<Value>() + 2 * text.len()) as u64)?;
        let part = Part::from_json(&name, &parse(&name, &text)?)?;
        match &mut merger {
            None => merger = Some(Merger::new(&name, part)?),
            Some(merger) => {
                if !merger.add(&name, part)? {
                    limits.warn(format_args!("{name} repeats a shard, which is counted once"));
                }
            }
        }
    }
    Ok(match merger {
        Some(merger) => Merged::Count(merger.finish()?.into()),
        None => Merged::Sweep(Sheet::merge(&sweeps)?),
    })
}

/// Reading this checks a file's syntax without building its tree.
#[derive(Deserialize)]
struct Head {
    format: Option<String>,
}

fn parse<'a, T: Deserialize<'a>>(name: &str, text: &'a str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| match error.classify() {
        Category::Eof => {
            Error::input(format!("{name} is empty or cut short; did its shard finish?"))
        }
        _ => Error::input(format!("{name} is not a part that --shard printed: {error}")),
    })
}
