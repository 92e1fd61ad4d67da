//! The best perfect matchings of a bipartite graph, by the Hungarian method.
//!
//! Its prices prove the optimum, and more: the best matchings are exactly those made of edges that
//! have no slack. So a determinant over those edges alone sums over the best tilings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::problem::PlacementId;
use crate::{Control, Lists, Problem, Result};

pub(crate) struct Assignment {
    /// The greatest total.
    pub optimum: i128,
    /// For each placement. A tiling is best if and only if all of its placements are.
    pub is_tight: Vec<bool>,
}

/// The tilings with the greatest total of `sign * values`. `None` unless there is a tiling and the
/// placements are the edges of a bipartite graph.
pub(crate) fn best(
    problem: &Problem,
    values: &[i64],
    sign: i128,
    control: &Control,
) -> Result<Option<Assignment>> {
    let (covers, cells) = (problem.covers(), problem.cell_count());
    if covers.iter().any(|cells| cells.len() != 2) {
        return Ok(None);
    }
    let _memory = control.reserve((128 * cells + 64 * covers.len()) as u64)?;
    let mut search = Search {
        covers,
        covering: problem.covering(),
        values,
        sign,
        prices: vec![0; cells],
        mates: vec![None; cells],
        ways: vec![None; cells],
    };
    let Some(left) = search.one_side().filter(|left| 2 * left.len() == cells) else {
        return Ok(None);
    };
    for &cell in &left {
        search.prices[cell] =
            search.edges(cell).map(|(edge, _)| search.gain(edge)).max().unwrap_or(0);
    }
    for cell in left {
        if !search.augment(cell, control)? {
            return Ok(None);
        }
    }
    let is_tight = (0..covers.len() as PlacementId).map(|edge| search.slack(edge) == 0).collect();
    Ok(Some(Assignment { optimum: search.prices.iter().sum(), is_tight }))
}

struct Search<'a> {
    covers: &'a Lists<u32>,
    covering: Lists<PlacementId>,
    values: &'a [i64],
    sign: i128,
    /// No edge gains more than its two cells cost, and matched edges gain just that.
    prices: Vec<i128>,
    mates: Vec<Option<usize>>,
    /// For each cell on the right that this search has settled, the cell on the left before it.
    ways: Vec<Option<usize>>,
}

impl Search<'_> {
    fn gain(&self, edge: PlacementId) -> i128 {
        self.sign * i128::from(self.values[edge as usize])
    }

    fn slack(&self, edge: PlacementId) -> i128 {
        let cells = self.covers[edge as usize].iter();
        cells.map(|&cell| self.prices[cell as usize]).sum::<i128>() - self.gain(edge)
    }

    /// Each with the cell at its other end.
    fn edges(&self, cell: usize) -> impl Iterator<Item = (PlacementId, usize)> {
        self.covering[cell].iter().map(move |&edge| {
            let ends = &self.covers[edge as usize];
            (edge, (ends[0] ^ ends[1]) as usize ^ cell)
        })
    }

    fn one_side(&self) -> Option<Vec<usize>> {
        let (mut is_left, mut stack) = (vec![None; self.prices.len()], Vec::new());
        for root in 0..is_left.len() {
            stack.extend(is_left[root].is_none().then_some((root, true)));
            while let Some((cell, side)) = stack.pop() {
                match is_left[cell].replace(side) {
                    None => stack.extend(self.edges(cell).map(|(_, other)| (other, !side))),
                    Some(known) if known != side => return None,
                    Some(_) => {}
                }
            }
        }
        Some((0..is_left.len()).filter(|&cell| is_left[cell] == Some(true)).collect())
    }

    /// Matches `start` along the alternating path of least slack, if there is any.
    fn augment(&mut self, start: usize, control: &Control) -> Result<bool> {
        let (mut queue, mut settled) = (BinaryHeap::new(), Vec::new());
        let (mut left, mut distance) = (start, 0);
        let mut right = loop {
            control.check()?;
            for (edge, right) in self.edges(left).filter(|&(_, right)| self.ways[right].is_none()) {
                // Of equal paths the free end goes first, and then the shortest.
                let turn = self.mates[right].map(|_| settled.len());
                queue.push(Reverse((distance + self.slack(edge), turn, right, left)));
            }
            let mut nearest = std::iter::from_fn(|| queue.pop()).map(|Reverse(way)| way);
            let Some((far, _, right, before)) = nearest.find(|way| self.ways[way.2].is_none())
            else {
                return Ok(false);
            };
            (self.ways[right], distance) = (Some(before), far);
            settled.push((right, far));
            match self.mates[right] {
                Some(mate) => left = mate,
                None => break right,
            }
        };
        self.prices[start] -= distance;
        for &(right, far) in &settled {
            self.prices[right] += distance - far;
            if let Some(mate) = self.mates[right] {
                self.prices[mate] -= distance - far;
            }
        }
        while let Some(left) = self.ways[right] {
            self.mates[right] = Some(left);
            let Some(freed) = self.mates[left].replace(right) else { break };
            right = freed;
        }
        settled.into_iter().for_each(|(right, _)| self.ways[right] = None);
        Ok(true)
    }
}
