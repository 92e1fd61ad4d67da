//! Measures again, and compares with what is stored.

use tilecount_formats::table::Table;
use tilecount_search::{Error, Result};

use super::provenance::Provenance;
use super::{Experiment, Setting, read_table, records};

/// Whether a column depends on the machine. All others are compared.
fn varies(column: &str) -> bool {
    column.ends_with("seconds") || column.ends_with("bytes")
}

impl Experiment {
    /// Fails unless every row comes out as it is stored. Returns the number of rows compared.
    pub fn verify(&self, setting: &Setting) -> Result<usize> {
        let folder = setting.results.join(&self.name);
        let mut rows = records::verify(&self.plans(setting)?, &folder, setting)?;
        if self.tables.is_empty() {
            return Ok(rows);
        }
        let was_quick = Provenance::read(&folder)?.quick;
        for (name, fresh) in self.measure(setting.quick || was_quick, setting)? {
            let path = folder.join(format!("{name}.csv"));
            compare(&read_table(&path)?, &fresh, was_quick || !setting.quick)
                .map_err(|why| Error::Check(format!("{}: {why}", path.display())))?;
            rows += fresh.rows.len();
        }
        Ok(rows)
    }
}

/// The fresh rows must be among the stored ones in the same order, and all of them if `is_whole`.
fn compare(stored: &Table, fresh: &Table, is_whole: bool) -> Result<(), String> {
    // Results of an earlier release lack the columns that were added since.
    if stored.columns.is_empty() || !fresh.columns.starts_with(&stored.columns) {
        return Err(format!("the columns are now {}", fresh.columns.join(",")));
    }
    let compared: Vec<usize> =
        (0..stored.columns.len()).filter(|&at| !varies(&fresh.columns[at])).collect();
    let mut rest = stored.rows.iter();
    for row in &fresh.rows {
        let shared =
            |other: &[String]| compared.iter().take_while(|&&at| row[at] == other[at]).count();
        if rest.any(|other| shared(other) == compared.len()) {
            continue;
        }
        let nearest = stored.rows.iter().zip(2..).max_by_key(|(other, _)| shared(other));
        let difference = nearest.and_then(|(other, line)| {
            let &at = compared.get(shared(other))?;
            Some(format!("; line {line} has {} {}, not {}", fresh.columns[at], other[at], row[at]))
        });
        return Err(format!(
            "the row {} is missing{}",
            row.join(","),
            difference.unwrap_or_default()
        ));
    }
    if is_whole && stored.rows.len() != fresh.rows.len() {
        return Err(format!("it has {} rows, not {}", stored.rows.len(), fresh.rows.len()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_that_was_added_since_is_not_compared() {
        let (mut stored, mut fresh) =
            (Table::new(["n", "count"]), Table::new(["n", "count", "new"]));
        stored.push([&2, &36]);
        fresh.push([&2, &36, &1]);
        assert_eq!(compare(&stored, &fresh, true), Ok(()));
        assert!(compare(&fresh, &stored, true).unwrap_err().contains("columns"));
        stored.rows[0][1] = "35".into();
        assert!(compare(&stored, &fresh, true).unwrap_err().contains("has count 35, not 36"));
    }
}
