//! The order in which the search passes the cells, and the edges that cross its frontier.

use crate::order::{self, Order};
use crate::problem::{CellId, PlacementId};
use crate::{Error, Lists, Problem, Result};

/// A set of edges of the frontier, a bit each.
pub(super) type Mask = u128;

/// An edge that crosses the frontier.
#[derive(Clone, Copy)]
pub(super) struct Plug {
    pub(super) edge: PlacementId,
    pub(super) bit: Mask,
    /// The edges that come before it along the frontier.
    pub(super) before: Mask,
}

/// The passing of one cell.
pub(super) struct Step {
    pub(super) cell: CellId,
    /// Its edges to earlier cells, in order along the old frontier.
    pub(super) incoming: Vec<Plug>,
    /// Its edges to later cells, in order along the new frontier.
    pub(super) outgoing: Vec<Plug>,
    pub(super) is_last: bool,
}

/// The steps of a scan.
pub(super) struct Scan<'a> {
    board: &'a Problem,
    edges: Lists<PlacementId>,
    order: Order,
    done: usize,
    /// Sorted across the scan, so that on a flat board the paths behind it never cross.
    frontier: Vec<(PlacementId, Mask)>,
}

impl<'a> Scan<'a> {
    /// The scan that cuts the fewest edges.
    pub(super) fn new(board: &'a Problem) -> Result<Self> {
        let edges = board.covering();
        // A diagonal front cuts twice as many edges as a straight one.
        let scans =
            [order::Scan::Rows, order::Scan::Columns, order::Scan::Layers, order::Scan::Arms];
        let orders = scans.into_iter().map(|scan| Order::new(board, scan));
        let rated = orders.map(|order| (rate(board, &edges, &order), order));
        let ((_, width), order) =
            rated.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0)).expect("there are orders");
        if width > Mask::BITS as usize {
            return Err(Error::input(format!(
                "this board is too wide to count tours on: a scan cuts {width} steps at once, \
                 past the limit of {}",
                Mask::BITS
            )));
        }
        Ok(Self { board, edges, order, done: 0, frontier: Vec::new() })
    }

    fn plugs(&self, edges: &[PlacementId]) -> Vec<Plug> {
        let mut passed = 0;
        let plugs = self.frontier.iter().map(|&(edge, bit)| {
            passed |= bit;
            Plug { edge, bit, before: passed ^ bit }
        });
        plugs.filter(|plug| edges.contains(&plug.edge)).collect()
    }

    fn across(&self, edge: PlacementId) -> u32 {
        self.board.covers[edge as usize].iter().map(|&cell| self.order.across[cell as usize]).sum()
    }
}

impl Iterator for Scan<'_> {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let cell = *self.order.cells.get(self.done)?;
        self.done += 1;
        let edges = &self.edges[cell as usize];
        let incoming = self.plugs(edges);
        self.frontier.retain(|(edge, _)| !edges.contains(edge));
        for &edge in edges.iter().filter(|&&edge| incoming.iter().all(|plug| plug.edge != edge)) {
            let used = self.frontier.iter().fold(0 as Mask, |used, (_, bit)| used | bit);
            let at = self.frontier.partition_point(|open| self.across(open.0) <= self.across(edge));
            self.frontier.insert(at, (edge, 1 << used.trailing_ones()));
        }
        let is_last = self.done == self.order.cells.len();
        Some(Step { cell, incoming, outgoing: self.plugs(edges), is_last })
    }
}

/// An estimate of the work, and the most edges that are cut at once.
fn rate(board: &Problem, edges: &Lists<PlacementId>, order: &Order) -> (f64, usize) {
    let mut is_cut = vec![false; board.covers.len()];
    let (mut work, mut width, mut widest) = (0.0, 0, 0);
    for &cell in &order.cells {
        for &edge in &edges[cell as usize] {
            is_cut[edge as usize] ^= true;
            width += if is_cut[edge as usize] { 1 } else { -1 };
        }
        work += 3f64.powi(width);
        widest = widest.max(width as usize);
    }
    (work, widest)
}
