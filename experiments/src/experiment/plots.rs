//! Plots, declared by the columns that they show.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use tilecount_formats::plot::{self, Axis, Grid, Lines, Panel};
use tilecount_formats::table::Table;
use tilecount_search::{Error, Result, files};

use super::FileName;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Plot {
    name: FileName,
    title: String,
    #[serde(rename = "panel")]
    panels: Vec<Layout>,
}

/// Curves of `y` against `x`, or with a `shade` a grid that has `x` across and `y` down.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout {
    table: String,
    /// For some columns, the values that a row must have one of.
    #[serde(default)]
    only: BTreeMap<String, Vec<String>>,
    x: Column,
    y: Column,
    shade: Option<Column>,
    /// The column that names each row's curve.
    curves: Option<String>,
    level: Option<(String, f64)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Column {
    column: String,
    label: String,
    #[serde(default)]
    log: bool,
    /// For a shade: divide by the value in the grid's row of this name.
    relative_to: Option<String>,
}

impl Plot {
    pub fn write(&self, tables: &[(&str, Table)], folder: &Path) -> Result<()> {
        let panel = |layout: &Layout| {
            let table = tables.iter().find(|(name, _)| *name == layout.table);
            layout.panel(&table.ok_or_else(|| format!("there is no table {}", layout.table))?.1)
        };
        let panels: Result<Vec<Panel>, String> = self.panels.iter().map(panel).collect();
        let panels = panels.map_err(|why| Error::input(format!("plot {}: {why}", self.name.0)))?;
        files::write(
            &folder.join(format!("{}.svg", self.name.0)),
            plot::chart(&self.title, &panels),
        )
    }
}

impl Layout {
    fn panel(&self, table: &Table) -> Result<Panel, String> {
        let place = |name: &String| {
            let place = table.columns.iter().position(|column| column == name);
            place.ok_or_else(|| format!("the table {} has no column {name}", self.table))
        };
        let mut rows: Vec<&Vec<String>> = table.rows.iter().collect();
        for (column, values) in &self.only {
            let column = place(column)?;
            rows.retain(|row| values.contains(&row[column]));
        }
        let (x, y) = (place(&self.x.column)?, place(&self.y.column)?);
        if let Some(shade) = &self.shade {
            return Ok(Panel::Grid(self.grid(shade, &rows, [y, x, place(&shade.column)?])));
        }
        let axis = |column: &Column| Axis { label: column.label.clone(), is_log: column.log };
        let mut lines =
            Lines { level: self.level.clone(), ..Lines::new(axis(&self.x), axis(&self.y)) };
        let curves = self.curves.as_ref().map(place).transpose()?;
        for row in rows {
            lines.add(curves.map_or("", |at| &row[at]), (number(&row[x]), number(&row[y])));
        }
        Ok(Panel::Lines(lines))
    }

    fn grid(
        &self,
        shade: &Column,
        lines: &[&Vec<String>],
        [down, across, value]: [usize; 3],
    ) -> Grid {
        let (rows, columns) = (names(lines, down), names(lines, across));
        let place = |names: &[String], name: &String| names.iter().position(|known| known == name);
        let cell = |line: &&Vec<String>| {
            let unit = shade.relative_to.as_ref().map_or(Some(1.0), |base| {
                let is_base =
                    |other: &&&Vec<String>| other[down] == *base && other[across] == line[across];
                Some(number(&lines.iter().find(is_base)?[value]))
            })?;
            let value = Some(number(&line[value]) / unit).filter(|value| value.is_finite())?;
            Some((place(&rows, &line[down])?, place(&columns, &line[across])?, value))
        };
        let cells = lines.iter().filter_map(cell).collect();
        let labels = [&self.y, &self.x, shade].map(|column| column.label.clone());
        Grid { labels, rows, columns, cells, is_ratio: shade.relative_to.is_some() }
    }
}

/// A cell that is no number is not drawn.
fn number(cell: &str) -> f64 {
    cell.parse().unwrap_or(f64::NAN)
}

/// The distinct values of a column: ascending if they are whole numbers, and else as they come.
fn names(rows: &[&Vec<String>], column: usize) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for row in rows {
        if !names.contains(&row[column]) {
            names.push(row[column].clone());
        }
    }
    names.sort_by_key(|name| name.parse::<i64>().ok());
    names
}
