//! The order in which an engine passes the cells. It matters more than any tuning.
//!
//! A problem's [hints](crate::problem::Hints) may offer scans that follow a board. The
//! [structural](Scan::STRUCTURAL) ones are found here, from the placements alone.

mod adjacency;
mod cost;
mod greedy;
mod sorting;
mod structure;
pub mod sweep;

pub use crate::problem::{Order, Scan};
use crate::{Control, Error, Lists, Problem, Result};
pub use adjacency::adjacency;
pub(crate) use cost::Growth;
pub use sorting::{components, inverse, sorted_by};

/// An order whose estimate is below this many states is not worth improving on.
const CHEAP_LOG2: f64 = 14.0;

/// Nor is one with this few states for each cell, since to find another costs as much.
const CHEAP_PER_CELL_LOG2: f64 = 3.0;

impl Order {
    /// The cells of `problem` as `scan` passes them. A scan that means nothing there is refused.
    pub fn by(problem: &Problem, scan: Scan, control: &Control) -> Result<Self> {
        if Scan::STRUCTURAL.contains(&scan) {
            return structure::Structure::new(problem, control)?.order(scan);
        }
        let forwards = scan.reverses().unwrap_or(scan);
        let Some(mut order) = problem.hints().order(problem, forwards, control)? else {
            let mut others = problem.hints().scans(problem);
            others.extend(Scan::STRUCTURAL);
            let others: Vec<&str> = others.into_iter().map(Scan::name).collect();
            let others = others.join(", ");
            return Err(Error::input(format!("--order {scan} means nothing here; use {others}")));
        };
        if scan != forwards {
            let last = order.cells.len().saturating_sub(1) as u32;
            order.name = scan.name();
            order.cells.reverse();
            order.across.iter_mut().for_each(|rank| *rank = last - *rank);
        }
        Ok(order)
    }

    /// The order that looks cheapest at a glance.
    pub fn cheapest(problem: &Problem, control: &Control) -> Result<Self> {
        Ok(Self::ranked(problem, control)?.swap_remove(0).1)
    }

    /// At least one order, each with the base-2 logarithm of a rough count of the states that it
    /// visits, the cheapest first. Of orders that cost the same only one is kept.
    pub fn ranked(problem: &Problem, control: &Control) -> Result<Vec<(f64, Self)>> {
        Self::ranked_among(problem, problem.hints().scans(problem), control)
    }

    /// The same orders, and those that run them backwards. With rigid tiles, the end that a scan
    /// starts from matters more than its width.
    pub(crate) fn both_ways(problem: &Problem, control: &Control) -> Result<Vec<Self>> {
        let offered = problem.hints().scans(problem);
        let is_wanted = |scan: &Scan| offered.contains(&scan.reverses().unwrap_or(*scan));
        let ranked = Self::ranked_among(
            problem,
            Scan::ALL.into_iter().filter(is_wanted).collect(),
            control,
        )?;
        Ok(ranked.into_iter().map(|(_, order)| order).collect())
    }

    fn ranked_among(
        problem: &Problem,
        mut scans: Vec<Scan>,
        control: &Control,
    ) -> Result<Vec<(f64, Self)>> {
        let cheap = CHEAP_LOG2.max((problem.cell_count() as f64).log2() + CHEAP_PER_CELL_LOG2);
        let structure =
            scans.is_empty().then(|| structure::Structure::new(problem, control)).transpose()?;
        if structure.is_some() {
            scans.extend(Scan::STRUCTURAL);
        }
        let (mut found, mut memory) = (Vec::<(f64, Self)>::new(), control.reserve(0)?);
        for scan in scans {
            if found.iter().any(|(cost, _)| *cost < cheap) {
                break;
            }
            let order = match &structure {
                Some(structure) => structure.order(scan)?,
                None => Self::by(problem, scan, control)?,
            };
            memory.grow(8 * problem.cell_count() as u64)?;
            // A board's budgets cost about the same in all of its scans.
            let cost = cost::log2_states(problem, &order, structure.is_some(), control)?;
            if found.iter().all(|(other, _)| (cost - other).abs() > 1e-6) {
                found.push((cost, order));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(found)
    }

    /// For each placement, the places of its cells in the scan, ascending.
    pub(crate) fn placements(&self, problem: &Problem, control: &Control) -> Result<Lists<u32>> {
        let (positions, mut all, mut places) = (self.positions(), Lists::default(), Vec::new());
        for (placement, cells) in problem.covers().iter().enumerate() {
            pace(16 * placement, control)?;
            places.extend(cells.iter().map(|&cell| positions[cell as usize]));
            places.sort_unstable();
            all.push(places.drain(..));
        }
        Ok(all)
    }

    /// For each cell, its place in the scan.
    pub fn positions(&self) -> Vec<u32> {
        inverse(&self.cells)
    }
}

/// Checks `control` at every so many values of `step`, each of which takes well under a microsecond.
#[inline]
fn pace(step: usize, control: &Control) -> Result<()> {
    if step.is_multiple_of(1 << 12) { control.check() } else { Ok(()) }
}
