//! Sweeps, beside published values.

use std::collections::BTreeMap;

use serde::Deserialize;
use tilecount_formats::table::Table;
use tilecount_search::{Control, Error, Result};

use super::{Cases, Job, parameters};
use crate::experiment::declaration::Declared;
use crate::sweep::{Axes, Parameter, Settings, Sweep, Term, ln};

/// The columns of every such table. Those that some options add come after them.
const COLUMNS: [&str; 8] =
    ["series", "n", "cells", "count", "growth", "published", "source", "seconds"];

type Line = Vec<(String, String)>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counts {
    cases: Cases<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    /// The values of `n`.
    n: Option<String>,
    /// Any other parameters, which come before `n`.
    #[serde(default)]
    over: Vec<String>,
    /// The greatest `n` of a quick run.
    quick_n: Option<i64>,
    #[serde(default)]
    source: String,
    /// From a row's values, with commas between them, to the count that `source` gives.
    #[serde(default)]
    published: BTreeMap<String, String>,
}

impl Counts {
    pub fn measure(&self, job: &Job) -> Result<Table> {
        let lines = job.each(&self.cases, |case| measure(case, job.quick, job.control))?.concat();
        let mut table = Table::new(COLUMNS);
        for (name, _) in lines.iter().flatten() {
            if !table.columns.contains(name) && name != "status" && name != "engine" {
                table.columns.push(name.clone());
            }
        }
        for line in lines {
            let line: BTreeMap<String, String> = line.into_iter().collect();
            table.rows.push(
                table
                    .columns
                    .iter()
                    .map(|name| line.get(name).cloned().unwrap_or_default())
                    .collect(),
            );
        }
        Ok(table)
    }
}

fn measure(case: &Declared<Case>, quick: bool, control: &Control) -> Result<Vec<Line>> {
    let (Case { name, source, published, .. }, question) = (&case.own, case.question()?);
    let (wants_findings, with_functions) = (question.options.recurrence, question.options.gf);
    let Some(parameters) = case.own.parameters(quick)? else { return Ok(Vec::new()) };
    let sweep = Sweep::new(question, &parameters, control)?;
    let mut sheet = sweep.blank_sheet();
    sweep.check_findings(&sheet, Term::Count)?;
    sweep.run(Settings { timeout: None, listener: &drop }, &mut sheet, &mut [], control)?;
    sheet.check_limits()?;
    let Table { columns, rows } = sheet.table(true);
    let place = |wanted: &str| columns.iter().position(|column| column == wanted);
    let [count, cells] = ["count", "cells"].map(|name| place(name).expect("every table has it"));
    let keys = ..place("optimum").unwrap_or(count);
    let mut lines = Vec::new();
    for row in rows {
        let growth = ln(&row[count]) / row[cells].parse().unwrap_or(f64::NAN);
        let mut more = vec![("series", name.clone())];
        more.extend(growth.is_finite().then(|| ("growth", format!("{growth:.6}"))));
        if let Some(value) = published.get(&row[keys].join(",")) {
            if *value != row[count] {
                let at =
                    columns.iter().zip(&row[keys]).map(|(name, value)| format!(" {name}={value}"));
                let (at, count) = (at.collect::<String>(), &row[count]);
                let why =
                    format!("{name} at{at}: the count is {count}, and the published one {value}");
                return Err(Error::Check(why));
            }
            more.extend([("published", value.clone()), ("source", source.clone())]);
        }
        let more = more.into_iter().map(|(name, cell)| (name.to_owned(), cell));
        lines.push(columns.iter().cloned().zip(row).chain(more).collect());
    }
    if wants_findings || with_functions {
        for finding in sweep.findings(&sheet, Term::Count, with_functions, control)? {
            lines.push(vec![
                ("series".into(), name.clone()),
                ("finding".into(), finding.lines().join("; ")),
            ]);
        }
    }
    Ok(lines)
}

impl Case {
    /// `None` if a quick run has nothing to count.
    fn parameters(&self, quick: bool) -> Result<Option<Vec<Parameter>>> {
        let mut all = parameters(&self.over)?;
        if let Some(range) = &self.n {
            let mut range: Parameter = format!("n={range}").parse()?;
            if let Some(most) = self.quick_n.filter(|_| quick) {
                let values = Axes::grid(&[range])?.1.concat();
                if values[0] > most {
                    return Ok(None);
                }
                range = Parameter::new("n", values.into_iter().filter(|&n| n <= most))?;
            }
            all.push(range);
        }
        Ok(Some(all))
    }
}
