//! Pruning profiles of several problems, on one thread so that the counters are reproducible.

use serde::Deserialize;
use tilecount_formats::table::Table;
use tilecount_search::{Error, Result};

use super::random::{holed, seeded};
use super::{Cases, Job, boards};
use crate::profile::{Profile, Strategy};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profiles {
    repeat: usize,
    cases: Cases<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    #[serde(default)]
    over: Vec<String>,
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
    pub fn measure(&self, job: &Job) -> Result<Table> {
        let Job { quick, control, .. } = *job;
        let mut table = Table::new(["problem", "board", "rows", "cells", "tiles"]);
        table.columns.extend(Profile(Vec::new()).table().columns);
        job.each(&self.cases, |declared| {
            let case = &declared.own;
            for (mut statement, whole) in boards(&declared.question()?, &case.over, control)? {
                let region = holed(&whole, case.hole_pairs, &mut seeded(case.seed))?;
                let holes = whole.cells().filter(|&cell| !region.contains(cell));
                statement.reading.remove.extend(holes.map(|hole| hole.to_string()));
                if quick && region.area() > case.quick_cells {
                    continue;
                }
                let (problem, repeat) =
                    (statement.puzzle(control)?, if quick { 1 } else { self.repeat });
                let profile =
                    Profile::measure(&problem, case.strategies()?, repeat, None, control)?;
                profile.check()?;
                check_memory(&profile)?;
                let [rows, cells] = [region.size().rows, region.area()].map(|n| n.to_string());
                let tiles = statement.tiles.tiles.unwrap_or(region.grid().dimer().into());
                let head = [case.name.clone(), statement.board, rows, cells, tiles];
                table.rows.extend(profile.table().rows.iter().map(|row| [&head[..], row].concat()));
            }
            Ok(())
        })?;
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
