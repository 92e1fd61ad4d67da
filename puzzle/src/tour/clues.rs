//! The given numbers of a Numbrix puzzle, and their text form.

use std::collections::HashMap;

use tilecount_bitboard::{Cell, Region};
use tilecount_formats::read;

use tilecount_search::{Error, Result};

/// Cells of a board with their places along a tour, from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clues(pub(super) Vec<(Cell, usize)>);

impl Clues {
    /// Reads a line for each row of the board's box, layer after layer, with a number or a blank
    /// (`.`, `_`, `-`, `0` or an empty field) for each column, as [`read::table`] splits them.
    pub fn parse(source: &str, region: &Region) -> Result<Self> {
        let size = region.size();
        let (area, rows) = (region.area(), size.rows * size.layers);
        let lines = read::table_of(source, rows)?;
        let texts: Vec<&str> = source.lines().collect();
        if lines.len() != rows {
            let found = lines.len();
            return Err(Error::input(format!("the board has {rows} rows, the clues {found}")));
        }
        let (mut clues, mut seen) = (Vec::new(), HashMap::new());
        for (row, read::Row { line, fields: words }) in lines.into_iter().enumerate() {
            let fail = |cause: String| Err(Error::input(format!("line {line}: {cause}")));
            // A spreadsheet leaves out the last blanks of a row. Between spaces, a missing entry
            // is a slip that would shift the numbers after it.
            let may_be_short =
                texts.get(line - 1).is_some_and(|l| l.contains([',', ';', '\t', '|']));
            if words.len() > size.columns || words.len() < size.columns && !may_be_short {
                let (wanted, found) = (size.columns, words.len());
                return fail(format!("the board has {wanted} columns, this line {found}"));
            }
            for (column, word) in words.into_iter().enumerate() {
                let cell = size.cell(row * size.columns + column);
                let number = match word.parse::<usize>() {
                    Ok(0) => continue,
                    Err(_) if word.chars().all(|c| "._-".contains(c)) => continue,
                    Ok(number) if number <= area => number,
                    _ => return fail(format!("'{word}' is not a blank or a number up to {area}")),
                };
                if !region.contains(cell) {
                    return fail(format!("{number} stands at {cell}, where the board has no cell"));
                }
                if let Some(first) = seen.insert(number, cell) {
                    return fail(format!("{number} stands at both {first} and {cell}"));
                }
                clues.push((cell, number));
            }
        }
        Ok(Self(clues))
    }
}
