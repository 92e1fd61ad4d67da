//! The rows of a sweep.

use std::fmt;

use num_rational::BigRational;
use serde::{Serialize, Serializer};
use tilecount_experiments::sweep::{self as inner, HoleMaps};
use tilecount_formats::draw::Screen;
use tilecount_puzzle::Key;

use super::{Layout, Sequence, SheetFormat};
use crate::api::{Error, Limits};

/// A row for every point of a sweep. It displays as `tilecount sweep` prints it, and serialises as
/// its JSON.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub(super) inner: inner::Sheet,
    pub(super) maps: HoleMaps,
}

/// What is known at one point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// A value for each parameter. A word's is its place in its list, from 1.
    pub values: Vec<i64>,
    /// For each parameter, the word that it stands for, if it does.
    pub words: Vec<Option<String>>,
    /// The row, column and layer of each cell that the option `holes` took out.
    pub holes: Vec<[i32; 3]>,
    /// `done`, or why there is no count: `timeout`, `memory` or `pending`.
    pub status: &'static str,
    /// A whole number, unless a weight is a fraction.
    pub count: Option<BigRational>,
    /// The most or the fewest, if that was asked for and there is a tiling.
    pub optimum: Option<i64>,
    /// The count in parts, each with a value for each thing that was counted by.
    pub by: Vec<(Vec<Key>, BigRational)>,
    /// The count's factors, if they were asked for.
    pub factors: Option<String>,
    /// The board's area.
    pub cells: Option<usize>,
    /// The engine, or `symmetry` for a count that was taken from a like point.
    pub engine: Option<String>,
    /// In a pass that gives many lengths, the time since the pass began.
    pub seconds: Option<f64>,
}

impl Sheet {
    pub(super) fn of(inner: inner::Sheet) -> Self {
        Self { inner, maps: HoleMaps::default() }
    }

    /// The whole sweep, from a name and the JSON of each shard.
    pub fn merge(parts: &[(String, String)]) -> Result<Self, Error> {
        Ok(Self::of(inner::merge(parts)?))
    }

    /// The parameters' names. One whose range depends on the other comes second.
    pub fn parameters(&self) -> &[String] {
        &self.inner.parameters.names
    }

    /// The rows, by ascending values.
    pub fn rows(&self) -> Vec<Row> {
        let row = |(point, row): (&inner::Point, &inner::Row)| {
            let (counts, values) = (row.counts(), point.values.clone());
            let word = |(axis, &value)| self.inner.parameters.word(axis, value).cloned();
            let lines = counts.iter().flat_map(|counts| counts.lines());
            Row {
                words: values.iter().enumerate().map(word).collect(),
                values,
                holes: point.holes.iter().map(|hole| hole.axes()).collect(),
                status: row.status(),
                count: counts.and_then(|counts| counts.count.parse().ok()),
                optimum: counts.and_then(|counts| counts.optimum),
                by: lines.filter_map(|(key, count)| Some((key, count.parse().ok()?))).collect(),
                factors: self.inner.factors.get(row.shown()).cloned(),
                cells: counts.map(|counts| counts.cells),
                engine: counts.map(|counts| counts.engine.clone()),
                seconds: counts.map(|counts| counts.seconds),
            }
        };
        self.inner.rows.iter().map(row).collect()
    }

    /// The rows as text. It warns of anything for which the OEIS would refuse one of its forms.
    pub fn text(&self, layout: impl Into<Layout>, limits: &Limits) -> Result<String, Error> {
        self.report(layout.into(), &[], None, limits)
    }

    /// The same with findings, in the formats that have room for them.
    pub(crate) fn report(
        &self,
        layout: Layout,
        sequences: &[Sequence],
        screen: Option<Screen>,
        limits: &Limits,
    ) -> Result<String, Error> {
        self.inner.check_layout(layout)?;
        self.inner.objections(layout).iter().for_each(|objection| limits.warn(objection));
        Ok(match layout.format {
            SheetFormat::Table => {
                let lines: String = sequences.iter().map(|one| format!("{one}\n")).collect();
                self.inner.render(layout) + &self.maps.text(&self.inner, screen) + &lines
            }
            SheetFormat::Json => {
                self.inner.to_json(&sequences.iter().map(|one| one.0.clone()).collect::<Vec<_>>())
            }
            _ => self.inner.render(layout),
        })
    }

    /// A chart of growth per cell and of cost, or for one hole the map.
    pub fn svg(&self) -> Result<String, Error> {
        Ok(self.maps.svg(&self.inner).unwrap_or_else(|| self.inner.plot()))
    }

    /// Warns of the points that have no count, and fails as the first that passed a limit did.
    pub fn check_limits(&self, limits: &Limits) -> Result<(), Error> {
        const MOST_NAMED: usize = 8;
        let marked = self.inner.rows.iter().filter(|(_, row)| row.counts().is_none());
        let name = |(point, row): (&inner::Point, &inner::Row)| {
            format!("{} ({})", point.describe(&self.inner.parameters), row.status())
        };
        let mut names: Vec<String> = marked.clone().take(MOST_NAMED).map(name).collect();
        let count = marked.count();
        names.extend((count > MOST_NAMED).then(|| "and more".into()));
        if count > 0 {
            limits.warn(format_args!("no count at {}: {}", points(count), names.join(", ")));
        }
        Ok(self.inner.check_limits()?)
    }

    /// The number of points that have a count.
    pub fn counted(&self) -> usize {
        self.inner.counted().count()
    }

    /// What is asked, and how much of it is known.
    pub fn describe(&self) -> String {
        let [board, tiles, orient] =
            ["board", "tiles", "orient"].map(|name| self.inner.question.text(name));
        let known = match self.counted() {
            0 => String::new(),
            done => format!(", {done} already counted"),
        };
        format!(
            "board: {board}, {}{known}\ntiles: {tiles} ({orient})",
            points(self.inner.rows.len())
        )
    }
}

fn points(count: usize) -> String {
    format!("{count} point{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.inner.render(SheetFormat::Table) + &self.maps.text(&self.inner, None);
        f.write_str(text.trim_end())
    }
}

impl Serialize for Sheet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.document(&[]).serialize(serializer)
    }
}
