//! Pruning profiles of several problems, on one thread so that the counters are reproducible.

use serde::Deserialize;
use tilecount_search::{Control, Error, Result};

use super::random::{holed, seeded};
use super::{boards, problem};
use crate::Table;
use crate::profile::{Profile, Strategy};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profiles {
    repeat: usize,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    board: String,
    #[serde(default)]
    over: Vec<String>,
    #[serde(default = "super::domino")]
    tiles: String,
    /// Take out this many random cells of each colour.
    #[serde(default)]
    hole_pairs: usize,
    #[serde(default)]
    seed: u64,
    /// Strategies by name, if not all.
    strategies: Option<Vec<String>>,
    /// Strategies that would take too long.
    #[serde(default)]
    skip: Vec<String>,
    /// The largest board of a quick run.
    #[serde(default)]
    quick_cells: usize,
}

impl Profiles {
    pub fn measure(&self, quick: bool, control: &Control) -> Result<Table> {
        let mut table = Table::new(["problem", "board", "rows", "cells", "tiles"]);
        table.columns.extend(Profile(Vec::new()).table().columns);
        for case in &self.cases {
            for (board, region) in boards(&case.board, &case.over)? {
                let region = holed(&region, case.hole_pairs, &mut seeded(case.seed))?;
                if quick && region.area() > case.quick_cells {
                    continue;
                }
                let (problem, repeat) =
                    (problem(&region, &case.tiles)?, if quick { 1 } else { self.repeat });
                let profile =
                    Profile::measure(&problem, case.strategies()?, repeat, None, control)?;
                profile.check()?;
                check_memory(&profile)?;
                let [rows, cells] = [region.size().rows, region.area()].map(|n| n.to_string());
                let head = [case.name.clone(), board, rows, cells, case.tiles.clone()];
                table.rows.extend(profile.table().rows.iter().map(|row| [&head[..], row].concat()));
            }
        }
        Ok(table)
    }
}

impl Case {
    fn strategies(&self) -> Result<Vec<Strategy>> {
        let mut all = Strategy::standard();
        let mut named = self.strategies.iter().flatten().chain(&self.skip);
        if let Some(name) = named.find(|&name| all.iter().all(|known| known.name != *name)) {
            return Err(Error::input(format!("'{name}' is not a strategy of a profile")));
        }
        all.retain(|Strategy { name, .. }| {
            self.strategies.as_ref().is_none_or(|only| only.contains(name))
                && !self.skip.contains(name)
        });
        Ok(all)
    }
}

/// A memo that had to forget gives counters that another machine would not.
fn check_memory(profile: &Profile) -> Result<()> {
    profile.0.iter().try_for_each(|(_, outcome)| match outcome {
        Err(limit) => Err(limit.clone()),
        Ok(measured) if measured.stats.memo_evictions > 0 => {
            Err(Error::input("the memo outgrew --max-memory, so the counters cannot be reproduced"))
        }
        Ok(_) => Ok(()),
    })
}
