//! Whether runs reach some boards, by searches that know nothing of colour, with their controls.

use serde::Deserialize;
use tilecount_puzzle::reach::{self, Engine, Target};
use tilecount_search::{Control, Result};

use super::{boards, timed};
use crate::Table;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reach {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    board: String,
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
    pub fn measure(&self, quick: bool, control: &Control) -> Result<Table> {
        let mut table = Table::new(["search", "board", "rows", "columns", "verdict", "states"]);
        let more =
            ["target_balance", "least_balance", "most_balance", "controls_reached", "seconds"];
        table.columns.extend(more.map(String::from));
        for case in &self.cases {
            let engine = match case.search {
                Search::Dfs => Engine::Dfs,
                Search::Frontier => Engine::Frontier,
            };
            for (board, region) in boards(&case.board, &case.over)? {
                if quick && region.area() > case.quick_cells {
                    continue;
                }
                let (target, size) = (Target::new(&region)?, region.size());
                let (report, seconds) = timed(|| reach::search(&target, engine, control))?;
                let with_full_board = 1 + reach::controls(size, engine, case.sample, control)?;
                table.push([
                    &engine.name(),
                    &board,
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
        }
        Ok(table)
    }
}
