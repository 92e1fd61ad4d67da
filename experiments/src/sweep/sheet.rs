//! What is known at each point of a sweep.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilecount_bitboard::Cell;
use tilecount_search::runs::Shard;
use tilecount_search::{Error, Result};

use super::Question;
use super::question::checksum;

/// One board of a sweep.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// A value for each parameter.
    pub values: Vec<i64>,
    /// The cells that `--holes` takes out, ascending.
    pub holes: Vec<Cell>,
}

impl Point {
    /// The holes as `--remove` reads them.
    pub(super) fn hole_list(&self) -> String {
        self.holes.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
    }

    /// Such as `m=3 n=4 without 0,0`.
    pub fn describe(&self, names: &[String]) -> String {
        let values = names.iter().zip(&self.values).map(|(name, value)| format!("{name}={value}"));
        let holes = (!self.holes.is_empty()).then(|| format!("without {}", self.hole_list()));
        values.chain(holes).collect::<Vec<_>>().join(" ")
    }

    /// `error`, saying that it arose at this point.
    pub(super) fn blame(&self, names: &[String], error: Error) -> Error {
        let place = self.describe(names);
        match error {
            _ if place.is_empty() => error,
            Error::Declined(why) => Error::Declined(format!("at {place}: {why}")),
            Error::Input(error) => error.within(format_args!("at {place}")).into(),
            Error::Check(why) => Error::Check(format!("at {place}: {why}")),
            _ => error,
        }
    }
}

/// What became of one point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Row {
    /// It was counted.
    Done(Counts),
    /// It went past its time limit.
    Timeout,
    /// It went past the memory budget.
    Memory {
        /// The bytes that it is known to need.
        needed_bytes: u64,
        /// The bytes that it had.
        budget_bytes: u64,
    },
    /// It has not had its turn.
    Pending,
}

/// The result at one point. Counts are decimal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// The number of tilings.
    pub count: String,
    /// With `--by`, the count for each number of copies from 0 up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by: Vec<String>,
    /// The board's area.
    pub cells: usize,
    /// The engine, or `symmetry` for a count that was taken from a like point.
    pub engine: String,
    /// In a pass that gives many lengths, the time since the pass began.
    pub seconds: f64,
    /// The route of the second count, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checked: Option<String>,
}

impl Row {
    /// The result, if there is one.
    pub fn counts(&self) -> Option<&Counts> {
        if let Self::Done(counts) = self { Some(counts) } else { None }
    }

    /// The count, or else the word for why there is none.
    pub fn shown(&self) -> &str {
        self.counts().map_or(self.status(), |counts| &counts.count)
    }

    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::Done(_) => "done",
            Self::Timeout => "timeout",
            Self::Memory { .. } => "memory",
            Self::Pending => "pending",
        }
    }

    /// Of two rows for one point, the one that knows more is kept.
    fn knowledge(&self) -> u8 {
        match self {
            Self::Pending => 0,
            Self::Timeout | Self::Memory { .. } => 1,
            Self::Done(counts) => 2 + u8::from(counts.checked.is_some()),
        }
    }
}

/// A shard's place in the whole sweep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Part {
    pub shard: Shard,
    /// The number of points in all shards together.
    pub points: usize,
    /// A checksum of those points.
    pub points_checksum: u32,
}

impl Part {
    pub fn of<'a>(shard: Shard, points: impl IntoIterator<Item = &'a Point>) -> Self {
        let keys: Vec<String> = points.into_iter().map(key).collect();
        Self { shard, points: keys.len(), points_checksum: checksum(keys) }
    }
}

/// A point as checksums spell it.
pub(super) fn key(point: &Point) -> String {
    let values: String = point.values.iter().map(|value| format!("{value} ")).collect();
    values + &point.hole_list()
}

/// A sweep's rows, and what ties them to it.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// What was counted.
    pub question: Question,
    /// The parameters' names.
    pub parameters: Vec<String>,
    pub(super) files: BTreeMap<String, u32>,
    pub(super) part: Option<Part>,
    /// A row for every point.
    pub rows: BTreeMap<Point, Row>,
}

impl Sheet {
    /// Why `other` is not about the same boards and tiles, if it is not. Ranges may differ.
    pub(super) fn mismatch(&self, other: &Self) -> Option<String> {
        if (&self.question, &self.parameters) != (&other.question, &other.parameters) {
            let names = other.parameters.join(" and ");
            let over = if names.is_empty() { "" } else { ", over " };
            return Some(format!("it holds {}{over}{names}", other.question.title()));
        }
        let differs =
            |name: &&String| other.files.get(*name).is_some_and(|sum| *sum != self.files[*name]);
        self.files.keys().find(differs).map(|name| format!("{name} had other contents then"))
    }

    /// Enters a row, unless more is known already. Two counts for one point must agree.
    pub(super) fn enter(&mut self, point: &Point, row: Row) -> Result<()> {
        let known = self.rows.entry(point.clone()).or_insert(Row::Pending);
        if let (Row::Done(old), Row::Done(new)) = (&*known, &row)
            && (&old.count, &old.by) != (&new.count, &new.by)
        {
            let why = format!("two counts differ, {} and {}; trust neither", old.count, new.count);
            return Err(point.blame(&self.parameters, Error::Check(why)));
        }
        if row.knowledge() >= known.knowledge() {
            *known = row;
        }
        Ok(())
    }

    /// Enters all that `other` knows.
    pub(super) fn absorb(&mut self, other: Self) -> Result<()> {
        self.files.extend(other.files);
        other.rows.into_iter().try_for_each(|(point, row)| self.enter(&point, row))
    }

    /// Fails as the first point that went past a limit did.
    pub fn check_limits(&self) -> Result<()> {
        use tilecount_search::Bytes;
        self.rows.values().try_for_each(|row| match *row {
            Row::Timeout => Err(Error::Timeout),
            Row::Memory { needed_bytes, budget_bytes } => {
                Err(Error::Memory { needed: Bytes(needed_bytes), budget: Bytes(budget_bytes) })
            }
            Row::Done(_) | Row::Pending => Ok(()),
        })
    }
}
