//! A parameter and its values, such as `n=2..20:2`.

use std::str::FromStr;

use tilecount_search::{Error, Result};

use super::{MAX_POINTS, template};

/// Outputs use these words beside the parameters' names.
const RESERVED: [&str; 9] =
    ["by", "cells", "checked", "copies", "count", "engine", "holes", "seconds", "status"];

/// A name, and the whole numbers that it stands for in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Letters, in lower case.
    pub name: String,
    /// Distinct and ascending.
    pub values: Vec<i64>,
}

/// Reads `NAME=` and a list of numbers and ranges `FIRST..LAST[:STEP]`, which include both ends.
impl FromStr for Parameter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, list) = text.split_once('=').unwrap_or_default();
        let name = name.trim().to_ascii_lowercase();
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphabetic()) {
            return Err(Error::input("expected a name of letters and a range, such as n=2..20:2"));
        }
        if RESERVED.contains(&name.as_str()) {
            return Err(Error::input(format!("'{name}' is the name of a column; choose another")));
        }
        let mut values = Vec::new();
        for item in list.split(',') {
            let (range, step) = item.split_once(':').unwrap_or((item, "1"));
            let (first, last) = range.split_once("..").unwrap_or((range, range));
            let [first, last, step] = [first, last.trim_start_matches('='), step].map(number);
            let (first, last, step) = (first?, last?, step?);
            if step < 1 || last < first {
                return Err(Error::input(format!(
                    "'{item}' is empty: a range goes upward, by a step of 1 or more"
                )));
            }
            let more = u128::from(last.abs_diff(first) / step.unsigned_abs()) + 1;
            check_points(values.len() as u128 + more)?;
            values.extend((first..=last).step_by(step as usize));
        }
        values.sort_unstable();
        values.dedup();
        Ok(Self { name, values })
    }
}

fn number(text: &str) -> Result<i64> {
    template::evaluate(text, &[], &[])
        .map_err(|_| Error::input(format!("'{text}' is not a whole number of up to 18 digits")))
}

fn check_points(points: u128) -> Result<()> {
    if points > MAX_POINTS as u128 {
        let message = format!("{points} points are past the limit of {MAX_POINTS} for a sweep");
        return Err(Error::input(message));
    }
    Ok(())
}

/// Every combination of values, ascending.
pub(crate) fn grid(parameters: &[Parameter]) -> Result<Vec<Vec<i64>>> {
    match parameters {
        [] => Ok(vec![Vec::new()]),
        [only] => Ok(only.values.iter().map(|&value| vec![value]).collect()),
        [first, second] if first.name == second.name => {
            Err(Error::input(format!("the parameter {} is given twice", first.name)))
        }
        [first, second] => {
            check_points(first.values.len() as u128 * second.values.len() as u128)?;
            let row = |&a: &i64| second.values.iter().map(move |&b| vec![a, b]);
            Ok(first.values.iter().flat_map(row).collect())
        }
        _ => Err(Error::input("a sweep takes at most two parameters")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends_and_join_into_one_list() {
        let parsed: Parameter = "N = 8, 2..7:2, 10^2, 4".parse().unwrap();
        assert_eq!((parsed.name.as_str(), parsed.values), ("n", vec![2, 4, 6, 8, 100]));
    }

    #[test]
    fn malformed_and_endless_ranges_are_refused() {
        let widest = "n=-9223372036854775807..9223372036854775807";
        for text in ["n", "=1", "n=", "n=3..1", "n=1..5:0", "n=1.5", "n=1..", "n=10^99", widest] {
            assert!(text.parse::<Parameter>().is_err(), "{text}");
        }
    }
}
