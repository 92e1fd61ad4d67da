//! The kinds of table that an experiment can declare, one to a file.

mod arguments;
mod counts;
mod pairs;
mod profiles;
mod random;
mod reach;

use std::fmt;
use std::str::FromStr;
use std::time::Instant;

use serde::Deserialize;
use tilecount_bitboard::{Orient, Region};
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;
use tilecount_search::{Control, Error, Result};

use crate::Table;
use crate::sweep::{self, Parameter};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Kind {
    Arguments(arguments::Arguments),
    Counts(counts::Counts),
    Pairs(pairs::Pairs),
    Profiles(profiles::Profiles),
    Random(random::Random),
    Reach(reach::Reach),
}

impl Kind {
    /// A quick table has some of the full table's rows, in the same order.
    pub fn measure(&self, quick: bool, control: &Control) -> Result<Table> {
        match self {
            Self::Arguments(kind) => kind.measure(quick, control),
            Self::Counts(kind) => kind.measure(quick, control),
            Self::Pairs(kind) => kind.measure(control),
            Self::Profiles(kind) => kind.measure(quick, control),
            Self::Random(kind) => kind.measure(quick, control),
            Self::Reach(kind) => kind.measure(quick, control),
        }
    }
}

/// The boards that `template` gives over some ranges.
fn boards(template: &str, ranges: &[String]) -> Result<Vec<(String, Region)>> {
    let parameters: Vec<Parameter> =
        ranges.iter().map(|range| range.parse()).collect::<Result<_>>()?;
    let names: Vec<String> = parameters.iter().map(|one| one.name.clone()).collect();
    let board = |values: &Vec<i64>| {
        let name = sweep::fill(template, &names, values)?;
        let region = read::board(&name)?;
        Ok((name, region))
    };
    sweep::grid(&parameters)?.iter().map(board).collect()
}

fn problem(region: &Region, tiles: &str) -> Result<Puzzle> {
    Puzzle::new(region, &read::tiles(tiles, Orient::Free, region)?)
}

pub(super) fn domino() -> String {
    "domino".into()
}

pub(super) fn parsed<T: FromStr<Err = Error>>(text: &Option<String>) -> Result<Option<T>> {
    text.as_deref().map(str::parse).transpose()
}

struct Seconds(f64);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.6}", self.0)
    }
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Seconds)> {
    let started = Instant::now();
    Ok((work()?, Seconds(started.elapsed().as_secs_f64())))
}
