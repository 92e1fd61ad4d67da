//! What each way of deciding a board costs: the methods of `explain`, and a SAT solver.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Deserialize;
use tilecount_formats::table::Table;
use tilecount_puzzle::Puzzle;
use tilecount_puzzle::explain::{self, Method, Verdict};
use tilecount_puzzle::export::Format;
use tilecount_search::{Control, Error, Result};

use super::{Seconds, boards, timed};
use crate::sweep::Question;

const SOLVER: &str = "cadical";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    quick_cells: usize,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// A method of `explain`, or the solver, which a quick run leaves out.
    method: String,
    over: Vec<String>,
}

impl Arguments {
    pub fn measure(&self, question: &Question, quick: bool, control: &Control) -> Result<Table> {
        let mut table = Table::new(["method", "board", "rows", "cells", "verdict", "seconds"]);
        for Case { method: name, over } in &self.cases {
            let method = Method::ALL.into_iter().find(|method| method.name() == name);
            if method.is_none() && name != SOLVER {
                return Err(Error::input(format!(
                    "'{name}' is neither a method of explain nor {SOLVER}"
                )));
            }
            for (statement, region) in boards(question, over, control)? {
                if quick && (method.is_none() || region.area() > self.quick_cells) {
                    continue;
                }
                let puzzle = statement.puzzle(control)?;
                let (verdict, seconds) = match method {
                    Some(method) => {
                        quickest(|| Ok(explain::by_method(&puzzle, method, control)?.verdict))?
                    }
                    None => solve(&puzzle, control)?,
                };
                let (rows, cells) = (region.size().rows, region.area());
                table.push([&name, &statement.board, &rows, &cells, &verdict.name(), &seconds]);
            }
        }
        Ok(table)
    }
}

/// The least time of several runs, since one run of microseconds is mostly noise.
fn quickest(mut work: impl FnMut() -> Result<Verdict>) -> Result<(Verdict, Seconds)> {
    const RUNS: usize = 7;
    const LONG_ENOUGH: f64 = 0.2;
    let (verdict, mut least) = timed(&mut work)?;
    for _ in 1..RUNS {
        if least.0 < LONG_ENOUGH {
            least.0 = least.0.min(timed(&mut work)?.1.0);
        }
    }
    Ok((verdict, least))
}

/// The solver's verdict on the exported formula, and its seconds.
fn solve(puzzle: &Puzzle, control: &Control) -> Result<(Verdict, Seconds)> {
    let failed = |error: io::Error| {
        Error::input(format!("cannot run {SOLVER}: {error}; install it, or use --quick"))
    };
    let formula = tempfile::NamedTempFile::new().map_err(failed)?;
    puzzle.export(Format::Cnf, &mut formula.as_file(), &mut drop, control)?;
    let mut command = Command::new(SOLVER);
    command.args(["-q", "-n"]).arg(formula.path()).stdout(Stdio::null());
    quickest(|| {
        let mut solver = command.spawn().map_err(failed)?;
        loop {
            let status = solver.try_wait().map_err(failed)?;
            if let Err(stop) = control.check() {
                let _ = solver.kill().and_then(|()| solver.wait());
                return Err(stop);
            }
            match status.map(|status| (status.code(), status)) {
                None => std::thread::sleep(Duration::from_micros(500)),
                Some((Some(10), _)) => return Ok(Verdict::Tileable),
                Some((Some(20), _)) => return Ok(Verdict::Untileable),
                Some((_, status)) => {
                    return Err(Error::input(format!("{SOLVER} failed: {status}")));
                }
            }
        }
    })
}
