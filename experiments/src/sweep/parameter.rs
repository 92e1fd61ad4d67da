//! Parameters and their values, such as `n=2..20:2`, `m=1..n` and `month=Jan,Feb`.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde_json::Value;
use tilecount_formats::expression::Expression;
use tilecount_search::{Control, Error, Reservation, Result};

use super::{MAX_POINTS, POINT_BYTES};

/// Outputs use these words beside the parameters' names.
const RESERVED: [&str; 11] = [
    "by", "cells", "checked", "copies", "count", "engine", "factors", "holes", "optimum",
    "seconds", "status",
];

/// A name, and what it stands for in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    name: String,
    values: Values,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Values {
    /// Distinct and ascending.
    Numbers(Vec<i64>),
    /// A list with letters in it. Only the other parameter's name tells ranges from words.
    Written(String),
    /// In arithmetic, each is its place from 1.
    Words(Vec<String>),
}

impl Parameter {
    /// One that takes these numbers, in ascending order.
    pub fn new(name: &str, values: impl IntoIterator<Item = i64>) -> Result<Self> {
        let values = ascending(values.into_iter().take(MAX_POINTS + 1).collect());
        check_points(values.len() as u128)?;
        Self::named(name, Values::Numbers(values))
    }

    fn named(name: &str, values: Values) -> Result<Self> {
        let name = name.trim().to_ascii_lowercase();
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphabetic()) {
            return Err(malformed());
        }
        if RESERVED.contains(&name.as_str()) {
            return Err(Error::input(format!("'{name}' is the name of a column; choose another")));
        }
        Ok(Self { name, values })
    }

    /// Settles whether a written list holds words, or ranges that depend on `other`.
    fn resolved(&self, other: &[&str]) -> Result<Self> {
        let Values::Written(list) = &self.values else { return Ok(self.clone()) };
        let Err(error) = ranges(list, other) else { return Ok(self.clone()) };
        let words: Vec<String> = list.split(',').map(|word| word.trim().to_owned()).collect();
        if list.contains("..") || !words.iter().all(|word| word.contains(char::is_alphabetic)) {
            return Err(error);
        }
        if let Some(at) = (0..words.len()).find(|&at| words[..at].contains(&words[at])) {
            return Err(Error::input(format!("{} has {} twice", self.name, words[at])));
        }
        Ok(Self { name: self.name.clone(), values: Values::Words(words) })
    }

    /// Its values, given those of the parameters before it.
    fn values(&self, names: &[&str], earlier: &[i64]) -> Result<Vec<i64>> {
        match &self.values {
            Values::Numbers(values) => Ok(values.clone()),
            Values::Words(words) => Ok((1..=words.len() as i64).collect()),
            Values::Written(list) => numbers(list, names, earlier),
        }
    }
}

fn malformed() -> Error {
    Error::input("expected a name of letters and a range, such as n=2..20:2")
}

/// Reads `NAME=` and a list of words, or of numbers and ranges `FIRST..LAST[:STEP]`.
impl FromStr for Parameter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, list) = text.split_once('=').ok_or_else(malformed)?;
        let values = match list.contains(char::is_alphabetic) {
            true => Values::Written(list.into()),
            false => Values::Numbers(numbers(list, &[], &[])?),
        };
        Self::named(name, values)
    }
}

/// The first value, the last and the step of each item of a list.
fn ranges(list: &str, names: &[&str]) -> Result<Vec<[Expression; 3]>> {
    let (list, mut depth) = (list.replace('{', "(").replace('}', ")"), 0);
    let is_separator = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    let range = |item: &str| {
        let (range, step) = item.split_once(':').unwrap_or((item, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        let read = |text| Expression::parse(text, names);
        Ok([read(first)?, read(last.trim_start_matches('='))?, read(step)?])
    };
    list.split(is_separator).map(range).collect()
}

/// Only a range that depends on another parameter may be empty.
fn numbers(list: &str, names: &[&str], earlier: &[i64]) -> Result<Vec<i64>> {
    let mut values = Vec::new();
    for range in ranges(list, names)? {
        let [first, last, step] = range.each_ref().map(|end| end.evaluate(earlier));
        let (first, last, step) = (first?, last?, step?);
        if step < 1 || last < first && !range.iter().any(|end| end.uses(0)) {
            return Err(Error::input(format!(
                "'{list}' is empty: a range goes upward, by a step of 1 or more"
            )));
        }
        if first <= last {
            let more = u128::from(last.abs_diff(first) / step.unsigned_abs()) + 1;
            check_points(values.len() as u128 + more)?;
            values.extend((first..=last).step_by(step as usize));
        }
    }
    Ok(ascending(values))
}

fn ascending(mut values: Vec<i64>) -> Vec<i64> {
    values.sort_unstable();
    values.dedup();
    values
}

fn check_points(points: u128) -> Result<()> {
    if points > MAX_POINTS as u128 {
        let message = format!("{points} points are past the limit of {MAX_POINTS} for a sweep");
        return Err(Error::input(message));
    }
    Ok(())
}

/// The parameters of a sweep, without their ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Axes {
    /// One that depends on the other comes second.
    pub names: Vec<String>,
    /// The lists of those that stand for words.
    pub(super) words: BTreeMap<String, Vec<String>>,
}

impl Axes {
    /// The axes, and every combination of values, ascending.
    pub fn grid(parameters: &[Parameter]) -> Result<(Self, Vec<Vec<i64>>)> {
        let control = Control::new(u64::MAX);
        Self::grid_within(parameters, &mut control.reserve(0)?, &control)
    }

    /// The same, claiming the memory that a sweep of those points takes.
    pub(super) fn grid_within(
        parameters: &[Parameter],
        memory: &mut Reservation,
        control: &Control,
    ) -> Result<(Self, Vec<Vec<i64>>)> {
        let mut parameters = match parameters {
            [] => Vec::new(),
            [only] => vec![only.resolved(&[])?],
            [first, second] if first.name == second.name => {
                return Err(Error::input(format!("the parameter {} is given twice", first.name)));
            }
            [first, second] => {
                vec![first.resolved(&[&second.name])?, second.resolved(&[&first.name])?]
            }
            _ => return Err(Error::input("a sweep takes at most two parameters")),
        };
        parameters.sort_by_key(
            |one| matches!(&one.values, Values::Written(list) if ranges(list, &[]).is_err()),
        );
        let (mut axes, mut grid) = (Self::default(), vec![Vec::new()]);
        for parameter in parameters {
            let names: Vec<&str> = axes.names.iter().map(String::as_str).collect();
            if let Values::Numbers(values) = &parameter.values {
                check_points(grid.len() as u128 * values.len() as u128)?;
            }
            let mut longer = Vec::new();
            for earlier in &grid {
                let values = parameter.values(&names, earlier)?;
                check_points((longer.len() + values.len()) as u128)?;
                control.check()?;
                memory.resize((longer.len() + values.len()) as u64 * POINT_BYTES)?;
                longer.extend(values.into_iter().map(|value| [earlier, &[value][..]].concat()));
            }
            if longer.is_empty() {
                return Err(Error::input(format!("the range of {} is empty", parameter.name)));
            }
            grid = longer;
            axes.names.push(parameter.name.clone());
            if let Values::Words(words) = parameter.values {
                axes.words.insert(parameter.name, words);
            }
        }
        Ok((axes, grid))
    }

    /// The word that a value of one axis stands for, if it does.
    pub fn word(&self, axis: usize, value: i64) -> Option<&String> {
        self.words.get(&self.names[axis])?.get(usize::try_from(value).ok()?.checked_sub(1)?)
    }

    pub(super) fn show(&self, axis: usize, value: i64) -> String {
        self.word(axis, value).cloned().unwrap_or_else(|| value.to_string())
    }

    /// Each value as it is shown: a number or a word.
    pub fn shown(&self, values: &[i64]) -> Vec<String> {
        values.iter().enumerate().map(|(axis, &value)| self.show(axis, value)).collect()
    }

    pub(super) fn to_json(&self, axis: usize, value: i64) -> Value {
        self.word(axis, value).map_or(value.into(), |word| word.as_str().into())
    }

    /// The inverse of [`Axes::to_json`].
    pub(super) fn value(&self, name: &str, json: &Value) -> Option<i64> {
        let Some(words) = self.words.get(name) else { return json.as_i64() };
        words.iter().position(|word| json == word).map(|place| place as i64 + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(ranges: &[&str]) -> Result<String> {
        let parameters: Vec<_> = ranges.iter().map(|range| range.parse()).collect::<Result<_>>()?;
        let (axes, grid) = Axes::grid(&parameters)?;
        let shown: Vec<String> = grid.iter().map(|values| axes.shown(values).join("/")).collect();
        Ok(format!("{}: {}", axes.names.join("/"), shown.join(" ")))
    }

    #[test]
    fn ranges_include_both_ends_and_join_into_one_list() {
        assert_eq!(points(&["N = 8, 2..7:2, 10^2, 4"]).unwrap(), "n: 2 4 6 8 100");
    }

    #[test]
    fn a_range_may_depend_on_the_other_parameter() {
        assert_eq!(points(&["m=1..min(n-1, 2)", "n=1..4"]).unwrap(), "n/m: 2/1 3/1 3/2 4/1 4/2");
        assert_eq!(points(&["t=T4,L3", "k=t"]).unwrap(), "t/k: T4/1 L3/2");
        assert!(points(&["m=1..n", "n=1..m"]).is_err());
    }

    #[test]
    fn malformed_and_endless_ranges_are_refused() {
        let widest = "n=-9223372036854775807..9223372036854775807";
        let slips = ["n", "=1", "n=", "n=3..1", "n=1..5:0", "n=1.5", "n=1..", "n=1,2,x", "n=1..k"];
        for text in slips.into_iter().chain(["n=10^99", "n=a,a", widest]) {
            assert!(points(&[text]).is_err(), "{text}");
        }
    }
}
