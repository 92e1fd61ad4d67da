//! The order in which an engine passes the cells. It matters more than any tuning.

mod adjacency;
mod cost;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::problem::CellId;
use crate::{Error, Problem, Result};
pub use adjacency::adjacency;

/// A way to scan any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scan {
    /// One row after another.
    Rows,
    /// One column after another.
    Columns,
    /// One layer of a solid after another.
    Layers,
    /// By `row + column + layer`.
    Diagonals,
    /// By `row - column + layer`.
    Antidiagonals,
    /// Along the arms of the region, with a front that is square to their sides.
    Arms,
    /// Along the arms, with a diagonal front.
    ArmsDiagonal,
}

impl Scan {
    /// Every scan, the plainest first.
    pub const ALL: [Self; 7] = [
        Self::Rows,
        Self::Columns,
        Self::Layers,
        Self::Diagonals,
        Self::Antidiagonals,
        Self::Arms,
        Self::ArmsDiagonal,
    ];

    /// What `--order` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rows => "rows",
            Self::Columns => "columns",
            Self::Layers => "layers",
            Self::Diagonals => "diagonals",
            Self::Antidiagonals => "antidiagonals",
            Self::Arms => "arms",
            Self::ArmsDiagonal => "arms-diagonal",
        }
    }
}

impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Scan {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|scan| scan.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Error::input(format!("unknown order '{name}'; the orders are {known}"))
        })
    }
}

/// A scan of one problem's cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    /// What `--order` calls it.
    pub name: &'static str,
    /// Every cell once, first to last.
    pub cells: Vec<CellId>,
    /// For each cell, its rank along the frontier, across the direction of the scan.
    pub across: Vec<u32>,
}

/// An order whose estimate is below this many states is not worth improving on.
const CHEAP_LOG2: f64 = 14.0;

impl Order {
    /// The cells of `problem` as `scan` passes them, or as they are numbered if it has no such scan.
    pub fn new(problem: &Problem, scan: Scan) -> Self {
        problem.hints().order(problem, scan).unwrap_or_else(|| {
            let cells: Vec<CellId> = (0..problem.cell_count() as u32).collect();
            Self { name: scan.name(), across: cells.clone(), cells }
        })
    }

    /// The order that looks cheapest at a glance.
    pub fn likely_best(problem: &Problem) -> Self {
        Self::candidates(problem).swap_remove(0).1
    }

    /// At least one order, each with the base-2 logarithm of a rough count of the states that it
    /// visits, the cheapest first. Of orders that cost the same only one is kept.
    pub fn candidates(problem: &Problem) -> Vec<(f64, Self)> {
        let floor = (problem.cell_count() as f64).log2() + 3.0;
        let mut scans = problem.hints().scans(problem);
        if scans.is_empty() {
            scans.push(Scan::Rows);
        }
        let mut found: Vec<(f64, Self)> = Vec::new();
        for scan in scans {
            if found.iter().any(|(cost, _)| *cost < CHEAP_LOG2.max(floor)) {
                break;
            }
            let order = Self::new(problem, scan);
            let cost = cost::log2_states(problem, &order);
            if found.iter().all(|(other, _)| (cost - other).abs() > 1e-6) {
                found.push((cost, order));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found
    }

    /// For each cell, its place in the scan.
    pub fn positions(&self) -> Vec<u32> {
        inverse(&self.cells)
    }
}

/// For each number, its place in `permutation`.
pub fn inverse(permutation: &[u32]) -> Vec<u32> {
    let mut places = vec![0; permutation.len()];
    permutation.iter().zip(0..).for_each(|(&item, place)| places[item as usize] = place);
    places
}

/// The cells sorted by `key`.
pub fn sorted_by<K: Ord>(problem: &Problem, key: impl Fn(usize) -> K) -> Vec<CellId> {
    let mut cells: Vec<CellId> = (0..problem.cell_count() as u32).collect();
    cells.sort_by_cached_key(|&cell| key(cell as usize));
    cells
}

/// Numbers the classes of cells that `beside` links, in the order of their first cells.
pub fn classes<I: Iterator<Item = usize>>(len: usize, beside: impl Fn(usize) -> I) -> Vec<usize> {
    let (mut class, mut count, mut stack) = (vec![usize::MAX; len], 0, Vec::new());
    for first in 0..len {
        if class[first] == usize::MAX {
            stack.push(first);
            while let Some(cell) = stack.pop() {
                class[cell] = count;
                stack.extend(beside(cell).filter(|&next| class[next] == usize::MAX));
            }
            count += 1;
        }
    }
    class
}

/// The cells beside `cell`.
pub fn neighbours(problem: &Problem, cell: usize) -> impl Iterator<Item = usize> + Clone + '_ {
    problem.neighbours()[cell].iter().map(|&next| next as usize)
}
