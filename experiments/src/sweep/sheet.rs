//! What is known at each point of a sweep.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use tilecount_bitboard::Cell;
use tilecount_puzzle::Key;
use tilecount_search::runs::Shard;
use tilecount_search::{Control, Error, Result};

use super::identity::checksum;
use super::{Axes, Identity};
use crate::sequence::Factors;

/// One board of a sweep.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// A value for each parameter.
    pub values: Vec<i64>,
    /// The cells that `--holes` takes out, ascending.
    pub holes: Vec<Cell>,
}

impl Point {
    /// The point with these values and no holes.
    pub fn at(values: Vec<i64>) -> Self {
        Self { values, holes: Vec::new() }
    }

    /// The holes as `--remove` reads them.
    pub(super) fn hole_list(&self) -> String {
        self.holes.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
    }

    /// Such as `m=3 n=4 without 0,0`.
    pub fn describe(&self, axes: &Axes) -> String {
        let named = axes.names.iter().zip(axes.shown(&self.values));
        let values = named.map(|(name, value)| format!("{name}={value}"));
        let holes = (!self.holes.is_empty()).then(|| format!("without {}", self.hole_list()));
        values.chain(holes).collect::<Vec<_>>().join(" ")
    }

    /// `error`, saying that it arose at this point.
    pub(super) fn blame(&self, axes: &Axes, error: Error) -> Error {
        let place = self.describe(axes);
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

/// The result at one point. Counts are decimal, and with weights they may be fractions `p/q`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// The number of tilings.
    pub count: String,
    /// With `--by`, the count for each number of copies from 0 up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by: Vec<String>,
    /// With any other `--by`, each combination of values that occurs, and its count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joint: Vec<(Vec<Key>, String)>,
    /// With `--most` or `--fewest`, that number, if there is a tiling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub optimum: Option<i64>,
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

impl Counts {
    /// With `--by`, the values of the statistics for each count.
    pub fn lines(&self) -> Vec<(Vec<Key>, &str)> {
        let by = self.by.iter().zip(0..).map(|(count, copies)| (vec![Key::Number(copies)], count));
        let joint = self.joint.iter().map(|(values, count)| (values.clone(), count));
        by.chain(joint).map(|(values, count)| (values, count.as_str())).collect()
    }

    /// All that was counted, as checksums spell it.
    pub(super) fn spelled(&self) -> String {
        let mut text = format!("{}:{}", self.count, self.by.join(" "));
        text.extend(
            self.joint
                .iter()
                .map(|(values, count)| format!(":{}={count}", serde_json::json!(values))),
        );
        text.extend(self.optimum.iter().map(|optimum| format!(":optimum {optimum}")));
        text
    }
}

impl Row {
    /// The result, if there is one.
    pub fn counts(&self) -> Option<&Counts> {
        if let Self::Done(counts) = self { Some(counts) } else { None }
    }

    pub(super) fn has_tiling(&self) -> bool {
        self.counts().is_some_and(|counts| counts.count != "0")
    }

    /// The count, or else the word for why there is none.
    pub fn shown(&self) -> &str {
        self.counts().map_or(self.status(), |counts| &counts.count)
    }

    /// The word for what became of it.
    pub fn status(&self) -> &'static str {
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
    pub question: Identity,
    /// What it was counted over.
    pub parameters: Axes,
    pub(super) files: BTreeMap<String, u32>,
    pub(super) part: Option<Part>,
    /// A row for every point.
    pub rows: BTreeMap<Point, Row>,
    /// From each count to its factors, once those have been asked for.
    pub factors: HashMap<String, String>,
}

impl Sheet {
    /// The rows, parted wherever any parameter but the last changes.
    pub(super) fn lines(&self) -> Vec<Vec<(&Point, &Row)>> {
        let rows: Vec<_> = self.rows.iter().collect();
        let fixed = ..self.parameters.names.len().saturating_sub(1);
        rows.chunk_by(|a, b| a.0.values[fixed] == b.0.values[fixed]).map(<[_]>::to_vec).collect()
    }

    /// The first point that is known to have a tiling.
    pub fn first_tileable(&self) -> Option<&Point> {
        self.rows.iter().find(|(_, row)| row.has_tiling()).map(|(point, _)| point)
    }

    /// Finds the factors of the counts that lack them. Tables then have a column for those.
    pub fn factor(&mut self, control: &Control) -> Result<()> {
        for counts in self.rows.values().filter_map(Row::counts) {
            for count in counts.lines().into_iter().map(|line| line.1).chain([&*counts.count]) {
                if !self.factors.contains_key(count)
                    && let Ok(number) = count.parse()
                {
                    self.factors.insert(count.into(), Factors::of(&number, control)?.to_string());
                }
            }
        }
        Ok(())
    }

    /// Why `other` is not about the same boards and tiles, if it is not. Ranges may differ.
    pub(super) fn mismatch(&self, other: &Self) -> Option<String> {
        if (&self.question, &self.parameters) != (&other.question, &other.parameters) {
            let names = other.parameters.names.join(" and ");
            let words =
                other.parameters.words.values().map(|words| format!(" ({})", words.join(",")));
            let names = names + &words.collect::<String>();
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
            && old.spelled() != new.spelled()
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
        self.factors.extend(other.factors);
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
