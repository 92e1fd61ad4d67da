//! A sheet as a table, a grid or CSV, and the choice among all forms.

use std::collections::BTreeSet;

use tilecount_formats::table::Table;
use tilecount_search::{Error, Result};

use super::{Counts, Point, Row, Sheet};

/// A form of a sweep's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[strum(ascii_case_insensitive)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns, or a grid for two parameters
    #[default]
    #[cfg_attr(feature = "clap", value(alias = "text"))]
    Table,
    /// A line for each point, with its engine and time
    Csv,
    /// The stored form
    Json,
    /// An index and a term on each line, for the OEIS
    #[cfg_attr(feature = "clap", value(alias = "b-file"))]
    Bfile,
    /// The offset and the data of an OEIS entry
    Oeis,
}

/// How an array becomes one sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[strum(ascii_case_insensitive)]
#[non_exhaustive]
pub enum Read {
    /// Each row in turn, as for a triangle
    Rows,
    /// Each antidiagonal in turn, from the first row down
    Antidiagonals,
}

/// Which number of each point a sequence is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[strum(ascii_case_insensitive)]
#[non_exhaustive]
pub enum Term {
    /// The number of tilings
    #[default]
    Count,
    /// The most or the fewest that a tiling has
    Optimum,
}

/// How a sweep's rows are written. A [`Format`] converts to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The form.
    pub format: Format,
    /// For the OEIS's forms: how two parameters, or one and a statistic, are flattened.
    pub read: Option<Read>,
    /// For the OEIS's forms and for recurrences: what the terms are.
    pub term: Term,
}

impl From<Format> for Layout {
    fn from(format: Format) -> Self {
        Self { format, ..Self::default() }
    }
}

impl Sheet {
    /// Fails if the rows cannot be written in this way.
    pub fn check_layout(&self, layout: Layout) -> Result<()> {
        self.check_term(layout.term)?;
        match layout.format {
            Format::Bfile | Format::Oeis => self.check_terms(layout),
            _ if layout.read.is_some() => Err(Error::input("--read is for --format bfile or oeis")),
            _ => Ok(()),
        }
    }

    pub(super) fn check_term(&self, term: Term) -> Result<()> {
        if term == Term::Optimum && !self.has_optimum() {
            return Err(Error::input("--term optimum needs --most or --fewest"));
        }
        Ok(())
    }

    /// The rows in a way that passed [`Sheet::check_layout`]. Each line ends in a newline.
    pub fn render(&self, layout: impl Into<Layout>) -> String {
        let layout = layout.into();
        match layout.format {
            Format::Table if self.fits_grid() => format!("{}\n", self.grid()),
            Format::Table => format!("{}\n", self.table(false)),
            Format::Csv => self.table(true).to_csv(),
            Format::Json => self.to_json(&[]),
            Format::Bfile => self.b_file(layout),
            Format::Oeis => self.oeis_entry(layout),
        }
    }

    pub(super) fn has_one_count_a_point(&self) -> bool {
        let is_parted = |counts: &Counts| !counts.by.is_empty() || !counts.joint.is_empty();
        !self.question.has("holes") && !self.question.has("by") && !self.counted().any(is_parted)
    }

    /// The results so far.
    pub fn counted(&self) -> impl Iterator<Item = &Counts> {
        self.rows.values().filter_map(Row::counts)
    }

    fn has_optimum(&self) -> bool {
        self.question.has("most")
            || self.question.has("fewest")
            || self.counted().any(|counts| counts.optimum.is_some())
    }

    fn fits_grid(&self) -> bool {
        let is_bare = self.has_one_count_a_point() && !self.has_optimum();
        self.parameters.names.len() == 2 && is_bare && self.factors.is_empty()
    }

    /// The columns that tell points apart.
    pub(super) fn key_columns(&self) -> Vec<String> {
        let holes = self.question.has("holes").then(|| "holes".into());
        self.parameters.names.iter().cloned().chain(holes).collect()
    }

    pub(super) fn key_cells(&self, point: &Point) -> Vec<String> {
        let holes = self.question.has("holes").then(|| point.hole_list());
        self.parameters.shown(&point.values).into_iter().chain(holes).collect()
    }

    /// A line for each point, or with `--by` for each value at each point. With `has_details` it
    /// has the status and the cost as well.
    pub fn table(&self, has_details: bool) -> Table {
        let mut statistics = match self.question.values("by").as_slice() {
            [only] if only != "pieces" => vec!["copies".into()],
            all => all.to_vec(),
        };
        // A function's puzzles bring their own rules.
        let keys = self.counted().filter_map(|counts| Some(counts.lines().first()?.0.len()));
        statistics.resize(keys.fold(statistics.len(), usize::max), "by".into());
        let (has_optimum, has_factors) = (self.has_optimum(), !self.factors.is_empty());
        let mut table = Table::new(self.key_columns().iter().chain(&statistics));
        let shared =
            [has_optimum.then_some("optimum"), Some("count"), has_factors.then_some("factors")];
        let details = ["status", "cells", "engine", "seconds"].into_iter().filter(|_| has_details);
        table.columns.extend(shared.into_iter().flatten().chain(details).map(String::from));
        for (point, row) in &self.rows {
            let mut lines = row.counts().map(Counts::lines).unwrap_or_default();
            if lines.is_empty() {
                let count = if has_details && row.counts().is_none() { "" } else { row.shown() };
                lines.push((Vec::new(), count));
            }
            let optimum =
                row.counts().and_then(|counts| counts.optimum).map(|best| best.to_string());
            for (values, count) in lines {
                let mut cells = self.key_cells(point);
                let value = |at: usize| values.get(at).map(ToString::to_string).unwrap_or_default();
                cells.extend((0..statistics.len()).map(value));
                cells.extend(has_optimum.then(|| optimum.clone().unwrap_or_default()));
                cells.push(count.into());
                cells.extend(
                    has_factors.then(|| self.factors.get(count).cloned().unwrap_or_default()),
                );
                cells.extend(has_details.then(|| details_of(row)).into_iter().flatten());
                table.rows.push(cells);
            }
        }
        table
    }

    /// The first parameter runs down, and the second across.
    fn grid(&self) -> Table {
        let across: BTreeSet<i64> = self.rows.keys().map(|point| point.values[1]).collect();
        let mut table = Table::new([self.parameters.names.join("\\")]);
        table.columns.extend(across.iter().map(|&value| self.parameters.show(1, value)));
        for line in self.lines() {
            let down = line[0].0.values[0];
            let cell = |&across: &i64| {
                let row = self.rows.get(&Point::at(vec![down, across]));
                row.map_or("", Row::shown).to_owned()
            };
            let heading = self.parameters.show(0, down);
            table.rows.push([heading].into_iter().chain(across.iter().map(cell)).collect());
        }
        table
    }
}

fn details_of(row: &Row) -> [String; 4] {
    let [cells, engine, seconds] = row.counts().map_or_else(Default::default, |counts| {
        [counts.cells.to_string(), counts.engine.clone(), format!("{:.6}", counts.seconds)]
    });
    [row.status().into(), cells, engine, seconds]
}
