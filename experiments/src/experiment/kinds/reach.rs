//! Whether runs reach some boards, by searches that know nothing of colour, with their controls.

use serde::Deserialize;
use tilecount_formats::table::Table;
use tilecount_puzzle::reach::{self, Engine, Target};
use tilecount_search::{Error, Result};

use super::{Cases, Job, boards, timed};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reach {
    cases: Cases<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    over: Vec<String>,
    search: Search,
    /// Pairs of holes to try as controls, on boards too large to try all.
    sample: usize,
    quick_cells: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Search {
    Dfs,
    Frontier,
}

impl Reach {
    pub fn measure(&self, job: &Job) -> Result<Table> {
        let Job { quick, control, .. } = *job;
        let mut table = Table::new(["search", "board", "rows", "columns", "verdict", "states"]);
        let more =
            ["target_balance", "least_balance", "most_balance", "controls_reached", "seconds"];
        table.columns.extend(more.map(String::from));
        job.each(&self.cases, |declared| {
            let (case, question) = (&declared.own, declared.question()?);
            if (&question.statement.tiles, &question.statement.rules)
                != (&Default::default(), &Default::default())
            {
                return Err(Error::input("reach lays dominoes, and takes no other tiles or rules"));
            }
            let engine = match case.search {
                Search::Dfs => Engine::Dfs,
                Search::Frontier => Engine::Frontier,
            };
            for (statement, region) in boards(&question, &case.over, control)? {
                if quick && region.area() > case.quick_cells {
                    continue;
                }
                let (target, size) = (Target::new(&region)?, region.size());
                let (report, seconds) = timed(|| reach::search(&target, engine, control))?;
                let with_full_board = 1 + reach::controls(size, engine, case.sample, control)?;
                table.push([
                    &engine.name(),
                    &statement.board,
                    &size.rows,
                    &size.columns,
                    &if report.run.is_some() { "reachable" } else { "unreachable" },
                    &report.states,
                    &target.balance(),
                    &report.balance.least,
                    &report.balance.most,
                    &with_full_board,
                    &seconds,
                ]);
            }
            Ok(())
        })?;
        Ok(table)
    }
}
