//! Finds a few cells whose removal cuts a part of the graph in two.
//!
//! The cut is made at one level of an axis. If the graph came without axes, the levels are
//! distances from a far end of the part.

use super::graph::Graph;
use crate::matching::{NONE, pace};
use crate::problem::CellId;
use crate::{Control, Result};

/// Parts of at most this many cells are not worth cutting.
pub(super) const LEAF: usize = 16;

/// No edge joins `low` to `high`. `high` is not empty, and not all of the part.
#[derive(Default)]
pub(super) struct Cut {
    pub(super) low: Vec<CellId>,
    pub(super) separator: Vec<CellId>,
    pub(super) high: Vec<CellId>,
}

pub(super) struct Separators<'a> {
    graph: &'a Graph,
    /// The cells that are in no part any more.
    is_removed: Vec<bool>,
    /// The cells that have an edge which climbs more than one level of an axis, as across a join.
    jumps: Vec<bool>,
    /// Space for two sweeps.
    distances: [Vec<u32>; 2],
    control: &'a Control,
}

/// A level to cut at, and the size of its separator for the pairs of cells that it parts.
#[derive(Clone, Copy)]
struct Choice<'a> {
    levels: &'a [u32],
    is_axis: bool,
    level: u32,
    cost: f64,
}

impl<'a> Separators<'a> {
    pub(super) fn new(graph: &'a Graph, removed: &[CellId], control: &'a Control) -> Self {
        let (mut is_removed, mut jumps) = (vec![false; graph.cells()], vec![false; graph.cells()]);
        removed.iter().for_each(|&cell| is_removed[cell as usize] = true);
        for axis in &graph.axes {
            for ends in &graph.ends {
                let [a, b] = ends.map(|cell| cell as usize);
                if axis[a].abs_diff(axis[b]) > 1 {
                    (jumps[a], jumps[b]) = (true, true);
                }
            }
        }
        Self { graph, is_removed, jumps, distances: Default::default(), control }
    }

    /// Cuts a part of two cells or more, all of whose outer neighbours are removed, and removes the
    /// separator.
    pub(super) fn cut(&mut self, part: &[CellId]) -> Result<Cut> {
        self.control.check()?;
        let mut best = self.best(part, &self.graph.axes, true);
        let mut distances = std::mem::take(&mut self.distances);
        if best.is_none() {
            // The first sweep only finds a far end for the second.
            let mut start = part[0];
            for sweep in [0, 1, 0] {
                start = self.sweep(part, start, &mut distances[sweep])?;
            }
            best = self.best(part, &distances, false);
        }
        let choice = best.expect("a sweep gives two cells two levels");
        let mut cut = Cut::default();
        for &cell in part {
            if choice.levels[cell as usize] > choice.level {
                cut.high.push(cell);
            } else if self.reach(cell, choice.levels, choice.is_axis) > choice.level {
                cut.separator.push(cell);
            } else {
                cut.low.push(cell);
            }
        }
        cut.separator.iter().for_each(|&cell| self.is_removed[cell as usize] = true);
        self.distances = distances;
        Ok(cut)
    }

    fn best<'b>(&self, part: &[CellId], axes: &'b [Vec<u32>], is_axis: bool) -> Option<Choice<'b>> {
        let mut best: Option<Choice> = None;
        for levels in axes {
            let all = part.iter().map(|&cell| levels[cell as usize]);
            let (least, most) = all.fold((NONE, 0), |(least, most), l| (least.min(l), most.max(l)));
            // For each level, the cells on it, and the cells that reach it and no further.
            let mut tallies = vec![[0u32; 2]; (most - least) as usize + 2];
            for &cell in part {
                tallies[(levels[cell as usize] - least) as usize][0] += 1;
                tallies[(self.reach(cell, levels, is_axis) - least) as usize][1] += 1;
            }
            let (mut not_high, mut low) = (0, 0);
            for (level, [on, reaching]) in (least..most).zip(tallies) {
                (not_high, low) = (not_high + on, low + reaching);
                let pairs = f64::from(low + 1) * f64::from(part.len() as u32 - not_high + 1);
                let cost = (f64::from(not_high - low) + 0.5) / pairs;
                if best.is_none_or(|best| cost < best.cost) {
                    best = Some(Choice { levels, is_axis, level, cost });
                }
            }
        }
        best
    }

    /// At least the level of the cell and of its neighbours in its part.
    #[inline]
    fn reach(&self, cell: CellId, levels: &[u32], is_axis: bool) -> u32 {
        let own = levels[cell as usize];
        if is_axis && !self.jumps[cell as usize] {
            return own + 1;
        }
        self.neighbours(cell).fold(own, |most, next| most.max(levels[next as usize]))
    }

    fn neighbours(&self, cell: CellId) -> impl Iterator<Item = CellId> + '_ {
        self.graph.neighbours(cell).filter(|&next| !self.is_removed[next as usize])
    }

    /// Notes each cell's distance from `start`, with any other components following on one by one.
    /// Returns a cell of the first that is furthest.
    fn sweep(&self, part: &[CellId], start: CellId, levels: &mut Vec<u32>) -> Result<CellId> {
        levels.resize(self.graph.cells(), NONE);
        part.iter().for_each(|&cell| levels[cell as usize] = NONE);
        let (mut queue, mut done, mut furthest) = (Vec::<CellId>::new(), 0, None);
        for &root in std::iter::once(&start).chain(part) {
            if levels[root as usize] == NONE {
                levels[root as usize] = queue.last().map_or(0, |&last| levels[last as usize] + 1);
                queue.push(root);
            }
            while let Some(&cell) = queue.get(done) {
                done += 1;
                pace(done, self.control)?;
                for next in self.neighbours(cell) {
                    if levels[next as usize] == NONE {
                        levels[next as usize] = levels[cell as usize] + 1;
                        queue.push(next);
                    }
                }
            }
            furthest = furthest.or(queue.last().copied());
        }
        Ok(furthest.unwrap_or(start))
    }
}
