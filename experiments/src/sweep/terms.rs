//! A sheet as one sequence, for the OEIS.

use std::borrow::Cow;

use tilecount_search::{Error, Result};

use super::{Counts, Format, Layout, Read, Row, Sheet, Term};

/// The OEIS refuses a b-file with a longer line.
const LONGEST_LINE: usize = 1000;

/// About what the OEIS shows of an entry's data.
const LONGEST_DATA: usize = 260;

/// The rows of an array. An entry is `None` where it has not been counted.
type Array<'a> = Vec<Vec<Option<Cow<'a, str>>>>;

impl Term {
    pub(super) fn of(self, counts: &Counts) -> Option<Cow<'_, str>> {
        match self {
            Self::Count => Some(Cow::from(&counts.count)),
            Self::Optimum => counts.optimum.map(|best| best.to_string().into()),
        }
    }
}

impl Sheet {
    /// Fails unless the rows can be read as one sequence.
    pub(super) fn check_terms(&self, layout: Layout) -> Result<()> {
        let (axes, by) = (self.parameters.names.len(), self.question.values("by"));
        let is_array = match (axes, by.as_slice()) {
            _ if self.question.has("holes") => None,
            (1, []) => Some(false),
            (2, []) => Some(true),
            (1, [only]) if only != "pieces" && layout.term == Term::Count => Some(true),
            _ => None,
        };
        let mut firsts = self.rows.keys().map(|point| point.values[0]);
        let why = match (is_array, layout.read) {
            (None, _) | (Some(true), None) => {
                "a sequence has one count for each n, so it takes one parameter and neither --holes \
                 nor --by; --read rows or antidiagonals flattens two parameters, or one and --by"
            }
            (Some(false), Some(_)) => "--read needs two parameters, or one and --by",
            (Some(false), None)
                if layout.format == Format::Oeis
                    && firsts
                        .next()
                        .is_some_and(|first| firsts.zip(1..).any(|(n, k)| n - k != first)) =>
            {
                "the OEIS numbers its terms in steps of 1; for every second n, write {2n}"
            }
            _ => return Ok(()),
        };
        Err(Error::input(why))
    }

    /// Each term with its index. A flattened array ends before its first unknown entry.
    fn terms(&self, layout: Layout) -> Vec<(i64, Cow<'_, str>)> {
        let term = |row| Row::counts(row).and_then(|counts| layout.term.of(counts));
        let Some(read) = layout.read else {
            let known = self.rows.iter().filter_map(|(at, row)| Some((at.values[0], term(row)?)));
            return known.collect();
        };
        let has_by = self.question.has("by");
        let rows: Array = if has_by {
            let row = |row| match Row::counts(row) {
                Some(counts) => counts.by.iter().map(|count| Some(count.into())).collect(),
                None => vec![None],
            };
            self.rows.values().map(row).collect()
        } else {
            let row = |line: Vec<_>| line.into_iter().map(|(_, row)| term(row)).collect();
            self.lines().into_iter().map(row).collect()
        };
        let offset = self.rows.keys().next().map_or(0, |point| point.values[0]);
        let numbered = |(place, term): (usize, _)| Some((offset.checked_add(place as i64)?, term?));
        if read == Read::Rows {
            return rows.into_iter().flatten().enumerate().map_while(numbered).collect();
        }
        // No tiling has more copies than a row of --by lists.
        let entry = &|row: usize, column: usize| match rows.get(row)?.get(column) {
            None if has_by && rows[row] != [None] => Some("0".into()),
            found => found?.clone(),
        };
        let antidiagonal = |sum| (0..=sum).map(move |row| entry(row, sum - row));
        (0..).flat_map(antidiagonal).enumerate().map_while(numbered).collect()
    }

    pub(super) fn b_file(&self, layout: Layout) -> String {
        self.terms(layout).iter().map(|(n, term)| format!("{n} {term}\n")).collect()
    }

    /// The terms up to the first gap.
    pub(super) fn oeis_entry(&self, layout: Layout) -> String {
        let terms = self.terms(layout);
        let Some(run) = terms.chunk_by(|a, b| b.0 - 1 == a.0).next() else { return String::new() };
        let data: Vec<&str> = run.iter().map(|(_, term)| &**term).collect();
        format!("offset: {}\ndata: {}\n", run[0].0, data.join(", "))
    }

    /// Why the OEIS would not take the result as it is.
    pub fn objections(&self, layout: Layout) -> Vec<String> {
        match layout.format {
            Format::Bfile => objections_to_b_file(&self.terms(layout)),
            Format::Oeis => {
                let (terms, entry) = (self.terms(layout), self.oeis_entry(layout));
                let length = entry.split_once("data: ").map_or(0, |(_, data)| data.len());
                let advice = "submit the later terms with --format bfile";
                let long = (length > LONGEST_DATA).then(|| {
                    format!("the OEIS shows about {LONGEST_DATA} characters of data; {advice}")
                });
                objections_to_b_file(&terms).into_iter().chain(long).collect()
            }
            Format::Table | Format::Csv | Format::Json => Vec::new(),
        }
    }
}

/// Why the OEIS would not take a b-file of these terms.
pub(crate) fn objections_to_b_file(terms: &[(i64, Cow<str>)]) -> Vec<String> {
    let gap = terms.windows(2).find(|pair| pair[1].0 - 1 != pair[0].0).map(|pair| {
        let (from, to) = (pair[0].0, pair[1].0);
        format!("the index has a gap from {from} to {to}, and the OEIS wants steps of 1")
    });
    let is_long =
        |(n, term): &&(i64, Cow<str>)| n.to_string().len() + 1 + term.len() > LONGEST_LINE;
    let long = terms.iter().find(is_long).map(|(n, _)| {
        format!("the line for {n} is too long for the OEIS, which takes {LONGEST_LINE} characters")
    });
    let fraction = terms.iter().find(|(_, term)| term.contains('/'));
    let fraction =
        fraction.map(|(n, _)| format!("term {n} is a fraction, and the OEIS takes whole numbers"));
    [gap, long, fraction].into_iter().flatten().collect()
}
