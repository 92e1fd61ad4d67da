//! Sweeps over `n`, beside published values.

use std::collections::BTreeMap;

use serde::Deserialize;
use tilecount_search::{Control, Error, Result};

use crate::Table;
use crate::sweep::{Parameter, Question, Settings, Sweep};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counts {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    board: String,
    #[serde(default = "super::domino")]
    tiles: String,
    /// The values of `n`.
    n: String,
    /// The greatest `n` of a quick run.
    quick_n: Option<i64>,
    #[serde(default)]
    source: String,
    /// From `n` to the count that `source` gives.
    #[serde(default)]
    published: BTreeMap<String, String>,
}

impl Counts {
    pub fn measure(&self, quick: bool, control: &Control) -> Result<Table> {
        let columns = ["series", "n", "cells", "count", "growth", "published", "source", "seconds"];
        let mut table = Table::new(columns);
        self.cases.iter().try_for_each(|case| case.measure(quick, &mut table, control))?;
        Ok(table)
    }
}

impl Case {
    fn measure(&self, quick: bool, table: &mut Table, control: &Control) -> Result<()> {
        let mut range: Parameter = format!("n={}", self.n).parse()?;
        range.values.retain(|&n| !quick || self.quick_n.is_none_or(|most| n <= most));
        if range.values.is_empty() {
            return Ok(());
        }
        let question =
            Question { board: self.board.clone(), tiles: self.tiles.clone(), ..Default::default() };
        let sweep = Sweep::new(question, &[range], control)?;
        let mut sheet = sweep.blank_sheet();
        sweep.run(&Settings::default(), &mut sheet, &mut [], control)?;
        sheet.check_limits()?;
        for (n, counts) in
            sheet.rows.iter().filter_map(|(at, row)| Some((at.values[0], row.counts()?)))
        {
            let (name, count) = (&self.name, &counts.count);
            let (published, source) = match self.published.get(&n.to_string()) {
                Some(value) if value != count => {
                    let why = format!(
                        "{name} at n={n}: the count is {count}, and the published one {value}"
                    );
                    return Err(Error::Check(why));
                }
                Some(value) => (value.as_str(), self.source.as_str()),
                None => ("", ""),
            };
            let growth =
                Some(counts.ln() / counts.cells as f64).filter(|growth| growth.is_finite());
            let growth = growth.map_or(String::new(), |growth| format!("{growth:.6}"));
            let seconds = super::Seconds(counts.seconds);
            table.push([name, &n, &counts.cells, count, &growth, &published, &source, &seconds]);
        }
        Ok(())
    }
}
