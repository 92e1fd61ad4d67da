//! The order in which an engine passes the cells.

use crate::Problem;
use crate::problem::CellId;

/// A scan of a problem's cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    /// What `--order` calls it.
    pub name: &'static str,
    /// Every cell once, first to last.
    pub cells: Vec<CellId>,
    /// For each cell, its rank along the frontier, across the direction of the scan.
    pub across: Vec<u32>,
}

impl Order {
    /// The order that looks cheapest at a glance.
    pub fn likely_best(problem: &Problem) -> Self {
        let all = || 0..problem.cells.len() as u32;
        Self { name: "rows", cells: all().collect(), across: all().collect() }
    }
}
