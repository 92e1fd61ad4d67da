//! Orders for a problem that has no geometry, from distances in the graph of neighbours.

use super::sweep::{BYTES_PER_CELL, Sweep, UNREACHED};
use super::{Order, Scan, greedy, inverse, sorted_by};
use crate::problem::CellId;
use crate::{Control, Lists, Problem, Reservation, Result};

/// A cell with this many times the usual number of neighbours is a *hub*, like the name of a piece.
/// It would be a short cut between all the others, so it is kept out of the sweep and passed last.
const HUB_FACTOR: usize = 4;

/// Landmarks of a problem's graph of neighbours, which all its structural orders share.
pub(super) struct Structure<'a> {
    problem: &'a Problem,
    control: &'a Control,
    /// With no links to hubs.
    neighbours: Lists<CellId>,
    is_hub: Vec<bool>,
    /// For each cell, the distance from a far end of its connected part.
    from_end: Vec<u32>,
    /// The same from a side that starts at that end.
    from_side: Vec<u32>,
    /// For each cell, how far it lies towards one end of the longest front and from the other.
    lateral: Vec<i64>,
    _memory: Reservation,
}

impl<'a> Structure<'a> {
    pub fn new(problem: &'a Problem, control: &'a Control) -> Result<Self> {
        let (len, all) = (problem.cell_count(), problem.neighbours());
        let _memory = control.reserve((BYTES_PER_CELL + 24) * len as u64 + all.bytes() as u64)?;
        let is_hub = hubs(all);
        let links = all.iter().zip(&is_hub).map(|(beside, &is_cut)| {
            let is_hub = &is_hub;
            beside.iter().copied().filter(move |&next| !is_cut && !is_hub[next as usize])
        });
        let neighbours: Lists<CellId> = links.collect();
        let sweep = Sweep { neighbours: &neighbours, control };
        let [mut from_end, mut from_side, mut scratch] = [(); 3].map(|()| vec![UNREACHED; len]);
        let mut lateral = vec![0; len];
        for cell in 0..len {
            if from_end[cell] == UNREACHED {
                let end = far_end(sweep, cell as CellId, &mut scratch)?;
                let part = sweep.spread(vec![end], &mut from_end)?;
                sweep.spread(side(sweep, &part, &from_end), &mut from_side)?;
                measure_across(sweep, &part, &from_end, &mut scratch, &mut lateral)?;
            }
        }
        Ok(Self { problem, control, neighbours, is_hub, from_end, from_side, lateral, _memory })
    }

    pub fn order(&self, scan: Scan) -> Result<Order> {
        let (len, control) = (self.is_hub.len(), self.control);
        let sweep = Sweep { neighbours: &self.neighbours, control };
        let bearing = |_, _, next: usize| match scan {
            // On a rectangle this measures the way along the side.
            Scan::FromSide => i64::from(self.from_side[next]) - i64::from(self.from_end[next]),
            _ => self.lateral[next],
        };
        let mut order = match scan {
            Scan::FromSide => sweep.follow(scan, &self.from_side, false, &bearing)?,
            _ => sweep.follow(scan, &self.from_end, scan == Scan::Spectral, &bearing)?,
        };
        if scan == Scan::MinimumFrontier {
            order.cells = greedy::minimum_frontier(self.problem, &order.cells, control)?;
            let height: Vec<f64> = order.positions().into_iter().map(f64::from).collect();
            order.across = sweep.ranks_along_front(&order.cells, &height, &bearing)?;
        }
        order.cells.sort_by_key(|&cell| self.is_hub[cell as usize]);
        let across = sorted_by(len, |cell| (self.is_hub[cell], order.across[cell]), control)?;
        Ok(Order { across: inverse(&across), ..order })
    }
}

/// For each list, whether it is far longer than the median.
pub(super) fn hubs<T>(lists: &Lists<T>) -> Vec<bool> {
    let mut lengths: Vec<usize> = lists.iter().map(<[T]>::len).collect();
    let usual = if lists.is_empty() { 0 } else { *lengths.select_nth_unstable(lists.len() / 2).1 };
    lists.iter().map(|list| list.len() > HUB_FACTOR * usual.max(2)).collect()
}

/// A cell that is about as far from some other as any is, and has few neighbours (George and Liu).
fn far_end(sweep: Sweep, start: CellId, scratch: &mut [u32]) -> Result<CellId> {
    let mut end = start;
    for _ in 0..2 {
        let part = sweep.spread(vec![end], scratch)?;
        let last = part.chunk_by(|&a, &b| scratch[a as usize] == scratch[b as usize]).next_back();
        let farthest = last.into_iter().flatten().copied();
        end = farthest.min_by_key(|&cell| sweep.neighbours[cell as usize].len()).unwrap_or(end);
        part.iter().for_each(|&cell| scratch[cell as usize] = UNREACHED);
    }
    Ok(end)
}

/// A shortest path from the first cell of `part` to the nearest that has no more neighbours. On a
/// rectangle that is a short side.
fn side(sweep: Sweep, part: &[CellId], distance: &[u32]) -> Vec<CellId> {
    let degree = |cell: usize| sweep.neighbours[cell].len();
    let mut cells = part.iter().map(|&cell| cell as usize);
    let end = cells.next().expect("a part has a cell");
    let corner = cells.find(|&cell| degree(cell) <= degree(end)).unwrap_or(end);
    let back = |&cell: &usize| {
        let nearer = sweep.beside(cell).filter(|&next| distance[next] < distance[cell]);
        nearer.min_by_key(|&next| degree(next))
    };
    std::iter::successors(Some(corner), back).map(|cell| cell as CellId).collect()
}

/// Sets `lateral` to the difference of the distances from the two ends of the longest front, so that
/// the first cell of `part` is not on the negative side.
fn measure_across(
    sweep: Sweep,
    part: &[CellId],
    distance: &[u32],
    scratch: &mut [u32],
    lateral: &mut [i64],
) -> Result<()> {
    let fronts = part.chunk_by(|&a, &b| distance[a as usize] == distance[b as usize]);
    let front = fronts.rev().max_by_key(|front| front.len()).expect("a part has a cell");
    let mut pole = front[0];
    // The first round only finds one end.
    for sign in [0, 1, -1] {
        sweep.spread(vec![pole], scratch)?;
        pole = front.iter().copied().max_by_key(|&cell| scratch[cell as usize]).unwrap_or(pole);
        for &cell in part {
            let steps = std::mem::replace(&mut scratch[cell as usize], UNREACHED);
            lateral[cell as usize] += sign * i64::from(steps);
        }
    }
    if lateral[part[0] as usize] < 0 {
        part.iter().for_each(|&cell| lateral[cell as usize] *= -1);
    }
    Ok(())
}
