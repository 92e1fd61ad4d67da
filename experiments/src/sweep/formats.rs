//! A sheet as a table, a grid, CSV or a b-file.

use std::collections::BTreeSet;

use tilecount_search::{Error, Result};

use super::{Point, Row, Sheet};
use crate::Table;

/// A form of a sweep's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns, or a grid for two parameters.
    Table,
    /// A line for each point, with its engine and time.
    Csv,
    /// The stored form.
    Json,
    /// `n a(n)`, as the OEIS takes it.
    Bfile,
}

impl Sheet {
    /// Fails if the rows cannot be written in this format.
    pub fn check_format(&self, format: Format) -> Result<()> {
        if format == Format::Bfile && !(self.parameters.len() == 1 && self.has_one_count_a_point())
        {
            return Err(Error::input(
                "a b-file holds one count for each n, so it takes one parameter and neither --holes \
                 nor --by",
            ));
        }
        Ok(())
    }

    /// The rows in a format that passed [`Sheet::check_format`]. Each line ends in a newline.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table if self.parameters.len() == 2 && self.has_one_count_a_point() => {
                format!("{}\n", self.grid())
            }
            Format::Table => {
                let cells =
                    |row: &Row, count: Option<&str>| vec![count.unwrap_or(row.status()).into()];
                format!("{}\n", self.table(&["count"], cells))
            }
            Format::Csv => {
                self.table(&["count", "status", "cells", "engine", "seconds"], details).to_csv()
            }
            Format::Json => self.to_json(&[]),
            Format::Bfile => {
                let line = |(point, row): (&Point, &Row)| {
                    Some(format!("{} {}\n", point.values.first()?, row.counts()?.count))
                };
                self.rows.iter().filter_map(line).collect()
            }
        }
    }

    pub(super) fn has_one_count_a_point(&self) -> bool {
        self.question.holes.is_none() && self.question.by.is_none()
    }

    /// The columns that tell points apart.
    pub(super) fn key_columns(&self) -> Vec<String> {
        let holes = self.question.holes.map(|_| "holes".into());
        self.parameters.iter().cloned().chain(holes).collect()
    }

    pub(super) fn key_cells(&self, point: &Point) -> Vec<String> {
        let holes = self.question.holes.map(|_| point.hole_list());
        point.values.iter().map(i64::to_string).chain(holes).collect()
    }

    /// A line for each point, or with `--by` for each number of copies at each point.
    fn table(&self, columns: &[&str], cells: impl Fn(&Row, Option<&str>) -> Vec<String>) -> Table {
        let has_copies = self.question.by.is_some();
        let mut table = Table::new(self.key_columns());
        table.columns.extend(has_copies.then(|| "copies".into()));
        table.columns.extend(columns.iter().map(|&name| name.into()));
        for (point, row) in &self.rows {
            let mut line = |copies: Option<String>, count: Option<&str>| {
                let keys = self.key_cells(point).into_iter().chain(copies);
                table.rows.push(keys.chain(cells(row, count)).collect());
            };
            match row.counts() {
                Some(counts) if has_copies => {
                    let by = counts.by.iter().enumerate();
                    by.for_each(|(copies, count)| line(Some(copies.to_string()), Some(count)));
                }
                Some(counts) => line(None, Some(&counts.count)),
                None => line(has_copies.then(String::new), None),
            }
        }
        table
    }

    /// The first parameter runs down, and the second across.
    fn grid(&self) -> Table {
        let values = |axis: usize| -> BTreeSet<i64> {
            self.rows.keys().map(|point| point.values[axis]).collect()
        };
        let across = values(1);
        let mut table = Table::new([self.parameters.join("\\")]);
        table.columns.extend(across.iter().map(i64::to_string));
        for down in values(0) {
            let cell = |&across: &i64| {
                let row = self.rows.get(&Point { values: vec![down, across], holes: Vec::new() });
                row.unwrap_or(&Row::Pending).shown().to_owned()
            };
            table
                .rows
                .push([down.to_string()].into_iter().chain(across.iter().map(cell)).collect());
        }
        table
    }
}

fn details(row: &Row, count: Option<&str>) -> Vec<String> {
    let cost = row.counts().map_or_else(Default::default, |counts| {
        [counts.cells.to_string(), counts.engine.clone(), format!("{:.6}", counts.seconds)]
    });
    [count.unwrap_or_default().into(), row.status().into()].into_iter().chain(cost).collect()
}
