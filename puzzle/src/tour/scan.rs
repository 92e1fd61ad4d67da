//! The order in which the search passes the cells, and the edges that cross its frontier.

use crate::Puzzle;
use tilecount_search::order::{self, Order};
use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::{Control, Error, Lists, Result};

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
pub(super) struct Scan {
    edges: Lists<PlacementId>,
    order: Order,
    ranks: Vec<u32>,
    done: usize,
    /// Sorted by rank.
    frontier: Vec<(PlacementId, Mask)>,
}

impl Scan {
    /// The scan that cuts the fewest edges.
    pub(super) fn new(board: &Puzzle, control: &Control) -> Result<Self> {
        let edges = board.covering();
        // A diagonal front cuts twice as many edges as a straight one.
        let scans =
            [order::Scan::Rows, order::Scan::Columns, order::Scan::Layers, order::Scan::Arms];
        let mut best: Option<((f64, usize), Order)> = None;
        for scan in scans {
            let order = Order::by(board, scan, control)?;
            let rating = rate(board, &edges, &order);
            if best.as_ref().is_none_or(|(least, _)| rating.0 < least.0) {
                best = Some((rating, order));
            }
        }
        let ((_, width), order) = best.expect("there are orders");
        if width > Mask::BITS as usize {
            return Err(Error::input(format!(
                "this board is too wide to count tours on: a scan cuts {width} steps at once, \
                 past the limit of {}",
                Mask::BITS
            )));
        }
        control.check()?;
        let ranks = ranks(board, &edges, &order);
        Ok(Self { edges, order, ranks, done: 0, frontier: Vec::new() })
    }

    fn plugs(&self, edges: &[PlacementId]) -> Vec<Plug> {
        let mut passed = 0;
        let plugs = self.frontier.iter().map(|&(edge, bit)| {
            passed |= bit;
            Plug { edge, bit, before: passed ^ bit }
        });
        plugs.filter(|plug| edges.contains(&plug.edge)).collect()
    }
}

impl Iterator for Scan {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let cell = *self.order.cells.get(self.done)?;
        self.done += 1;
        let edges = &self.edges[cell as usize];
        let incoming = self.plugs(edges);
        self.frontier.retain(|(edge, _)| !edges.contains(edge));
        for &edge in edges.iter().filter(|&&edge| incoming.iter().all(|plug| plug.edge != edge)) {
            let used = self.frontier.iter().fold(0 as Mask, |used, (_, bit)| used | bit);
            let rank = |edge: PlacementId| self.ranks[edge as usize];
            let at = self.frontier.partition_point(|&(open, _)| rank(open) < rank(edge));
            self.frontier.insert(at, (edge, 1 << used.trailing_ones()));
        }
        let is_last = self.done == self.order.cells.len();
        Some(Step { cell, incoming, outgoing: self.plugs(edges), is_last })
    }
}

/// Each edge's place along the frontier, on a board that is in one piece.
///
/// Any order gives the right count, but in this one the paths of a planar board never cross, which
/// keeps the patterns few. It is the order in which a walk round a spanning tree meets the edges,
/// where the tree spans each part of the passed cells at every step.
fn ranks(board: &Puzzle, edges: &Lists<PlacementId>, order: &Order) -> Vec<u32> {
    let geometry = board.geometry().expect("the steps were laid on a board");
    let times = order.positions();
    let beyond = |edge: PlacementId, cell: CellId| {
        let pair = &board.covers()[edge as usize];
        pair[0] ^ pair[1] ^ cell
    };
    let is_earlier = |a: CellId, b: CellId| times[a as usize] < times[b as usize];
    let mut is_branch = vec![false; board.covers().len()];
    let mut leaders: Vec<CellId> = (0..board.cell_count() as u32).collect();
    for &cell in &order.cells {
        for &edge in edges[cell as usize].iter().filter(|&&e| is_earlier(beyond(e, cell), cell)) {
            // A part is led by its latest cell.
            let mut member = beyond(edge, cell) as usize;
            while member != cell as usize {
                let leader = std::mem::replace(&mut leaders[member], cell) as usize;
                is_branch[edge as usize] |= leader == member;
                member = if leader == member { cell as usize } else { leader };
            }
        }
    }
    // Round a cell: forwards along each axis, then backwards along each.
    let bearing = |edge: PlacementId, cell: CellId| {
        let label = geometry.labels[edge as usize];
        (label.origin != board.cells()[cell as usize], label.pose)
    };
    let mut ranks = vec![0; board.covers().len()];
    let (mut cell, mut facing) = (order.cells[0], (true, u32::MAX));
    for rank in 0..2 * ranks.len() as u32 {
        let turn = |&edge: &PlacementId| (bearing(edge, cell) <= facing, bearing(edge, cell));
        let edge = edges[cell as usize].iter().copied().min_by_key(turn).expect("no cell is alone");
        if is_earlier(cell, beyond(edge, cell)) {
            ranks[edge as usize] = rank;
        }
        if is_branch[edge as usize] {
            cell = beyond(edge, cell);
        }
        facing = bearing(edge, cell);
    }
    ranks
}

/// An estimate of the work, and the most edges that are cut at once.
fn rate(board: &Puzzle, edges: &Lists<PlacementId>, order: &Order) -> (f64, usize) {
    let mut is_cut = vec![false; board.covers().len()];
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
