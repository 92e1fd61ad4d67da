//! Rows of text under headings, for people and for spreadsheets.

use std::borrow::Cow;
use std::fmt;

/// A longer cell runs past its column and does not widen it.
const WIDEST_COLUMN: usize = 48;

/// Rows of text under headings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// The headings.
    pub columns: Vec<String>,
    /// Each has a cell for every column.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(columns: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { columns: columns.into_iter().map(|name| name.to_string()).collect(), rows: vec![] }
    }

    /// Appends a row.
    pub fn push<const N: usize>(&mut self, cells: [&dyn fmt::Display; N]) {
        self.rows.push(cells.map(ToString::to_string).into());
    }

    /// The inverse of [`Table::to_csv`].
    pub fn from_csv(text: &str) -> csv::Result<Self> {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let mut table = Self::new(reader.headers()?);
        let plain = |cell: &str| {
            cell.strip_prefix('\'').filter(|rest| as_text(rest) == cell).unwrap_or(cell).to_owned()
        };
        for record in reader.records() {
            table.rows.push(record?.iter().map(plain).collect());
        }
        Ok(table)
    }

    /// Comma-separated values, with a final newline. No cell can be taken for a formula.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in self.lines() {
            let cells = row.iter().map(|cell| as_text(cell).into_owned());
            writer.write_record(cells).expect("rows have one length, and memory takes any write");
        }
        String::from_utf8(writer.into_inner().expect("it is flushed")).expect("text went in")
    }

    /// An object for each row. Cells stay strings, since doubles would round counts.
    pub fn to_json(&self) -> serde_json::Value {
        let object = |row: &Vec<String>| -> serde_json::Value {
            self.columns.iter().cloned().zip(row.iter().cloned()).collect()
        };
        self.rows.iter().map(object).collect()
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.columns).chain(&self.rows)
    }
}

/// Aligned columns, numbers to the right, with no final newline.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = |column: usize| {
            let lengths = self.lines().map(|row| row[column].chars().count());
            let width = lengths.max().unwrap_or(0).min(WIDEST_COLUMN);
            let is_number = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit());
            (width, self.rows.iter().any(|row| is_number(&row[column])))
        };
        let layouts: Vec<(usize, bool)> = (0..self.columns.len()).map(layout).collect();
        for (place, row) in self.lines().enumerate() {
            let cells = row.iter().zip(&layouts).map(|(cell, &(width, is_numeric))| {
                if is_numeric { format!("{cell:>width$}") } else { format!("{cell:width$}") }
            });
            let line = cells.collect::<Vec<_>>().join("  ");
            write!(f, "{}{}", if place == 0 { "" } else { "\n" }, line.trim_end())?;
        }
        Ok(())
    }
}

/// Spreadsheets run a cell that starts with one of these signs, unless an apostrophe comes first.
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_number = cell.splitn(2, '/').all(|part| part.parse::<f64>().is_ok());
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number;
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_csv() {
        let mut table = Table::new(["name", "n"]);
        table.rows.push(vec!["=1+1".into(), "-3/2".into()]);
        table.rows.push(vec!["a,\"b\"".into(), "@pieces".into()]);
        assert_eq!(table.to_csv(), "name,n\n'=1+1,-3/2\n\"a,\"\"b\"\"\",'@pieces\n");
        assert_eq!(Table::from_csv(&table.to_csv()).unwrap(), table);
    }
}
