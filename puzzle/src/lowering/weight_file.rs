//! `--weights`: the table that `heatmap` writes, with a further column.

use std::path::Path;

use foldhash::HashMap;
use num_rational::BigRational;
use tilecount_formats::read;
use tilecount_search::{Control, Error, Result};

use super::subject::Subject;
use super::within;
use super::worth::number_in;

/// A heat map of a large board, with its exact probabilities, is larger than other files.
const MOST_BYTES: usize = 256 << 20;

/// The weight of each placement that has a row with one.
pub(super) fn read(
    path: &str,
    subject: &impl Subject,
    placements: usize,
    control: &Control,
) -> Result<HashMap<usize, BigRational>> {
    let text = read::read_text_within(Path::new(path), MOST_BYTES)?;
    let _memory = control.reserve((text.len() + 160 * placements) as u64)?;
    let mut known = HashMap::<String, Vec<(String, usize)>>::default();
    for placement in 0..placements {
        if let Some((piece, cells)) = subject.words(placement) {
            known.entry(sorted(&cells)).or_default().push((piece, placement));
        }
    }
    parse(&text, &known, control).map_err(|error| within(read::file_name(Path::new(path)), error))
}

fn parse(
    text: &str,
    known: &HashMap<String, Vec<(String, usize)>>,
    control: &Control,
) -> Result<HashMap<usize, BigRational>> {
    let column = |row: &csv::StringRecord, name: &str| {
        row.iter().position(|field| field.eq_ignore_ascii_case(name))
    };
    // Spreadsheets part their fields in one of these ways, and the heading shows which.
    let table = |delimiter| {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut rows = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
        let columns = rows.find_map(|row| {
            Some((
                column(&row, "cells")?,
                column(&row, "weight")?,
                column(&row, "piece"),
                row.len(),
            ))
        })?;
        Some((columns, rows))
    };
    let Some(((cells, weight, piece, width), rows)) = b",;\t".iter().copied().find_map(table)
    else {
        return Err(Error::input(
            "no row names the columns cells and weight; start from what heatmap --format csv writes",
        ));
    };
    let mut weights = HashMap::default();
    for row in rows.filter(|row| row.iter().any(|field| !field.is_empty())) {
        control.check()?;
        let line = format!("line {}", row.position().map_or(0, csv::Position::line));
        let refuse = |why: String| Err(within(&line, Error::input(why)));
        let field = |index: usize| row.get(index).unwrap_or("");
        if row.iter().skip(width).any(|field| !field.is_empty()) {
            return refuse(
                "it has more fields than the heading; is a decimal comma unquoted?".into(),
            );
        }
        let is_named =
            |(name, _): &&(String, usize)| piece.is_none_or(|at| ["", name].contains(&field(at)));
        let same_cells = known.get(&sorted(field(cells))).map_or(&[][..], Vec::as_slice);
        let placement = match same_cells.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [&(_, placement)] => placement,
            [] => return refuse(format!("no placement covers just the cells '{}'", field(cells))),
            _ => return refuse(format!("several placements cover the cells '{}'", field(cells))),
        };
        if field(weight).is_empty() {
            return refuse("it has no weight; write 1, or leave the row out".into());
        }
        let value = number_in(field(weight)).map_err(|error| within(&line, error))?;
        if weights.insert(placement, value).is_some() {
            return refuse(format!("the cells '{}' have a weight already", field(cells)));
        }
    }
    Ok(weights)
}

/// The cells in one order, and with the layer of a solid's first layer left out.
fn sorted(cells: &str) -> String {
    let flat = |cell| match str::strip_suffix(cell, ",0") {
        Some(rest) if rest.contains(',') => rest,
        _ => cell,
    };
    let mut cells: Vec<&str> = cells.split_whitespace().map(flat).collect();
    cells.sort_unstable();
    cells.join(" ")
}
