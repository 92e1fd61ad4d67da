//! Maximum matchings of bipartite graphs, by Hopcroft and Karp's method.

use super::{NONE, greedy, pace, pairs, partners};
use crate::problem::CellId;
use crate::{Control, Lists, Problem, Result};

/// The bipartite graph whose edges are the placements.
pub struct Graph {
    /// For each cell, the other cell of each of its placements.
    pub partners: Lists<CellId>,
    /// The side of each cell. The first cell of each component is on the left.
    is_left: Vec<bool>,
}

impl Graph {
    /// The memory that the graph and its matching take.
    pub fn bytes(problem: &Problem) -> u64 {
        super::bytes(problem.cell_count(), problem.covers().len())
    }

    /// `None` unless the problem is such a graph.
    pub fn new(problem: &Problem) -> Option<Self> {
        Self::chequered(partners(problem.cell_count(), pairs(problem)?)).ok()
    }

    /// Gives `partners` back if they have a cycle of odd length.
    pub(super) fn chequered(partners: Lists<CellId>) -> Result<Self, Lists<CellId>> {
        let mut sides = vec![None; partners.len()];
        let mut stack = Vec::new();
        for root in 0..sides.len() {
            if sides[root].is_none() {
                stack.push((root, true));
                sides[root] = Some(true);
            }
            while let Some((cell, side)) = stack.pop() {
                for &next in &partners[cell] {
                    match sides[next as usize].replace(!side) {
                        None => stack.push((next as usize, !side)),
                        Some(found) if found == side => return Err(partners),
                        Some(_) => {}
                    }
                }
            }
        }
        Ok(Self { partners, is_left: sides.into_iter().flatten().collect() })
    }

    /// Each cell's partner in a maximum matching, or [`NONE`].
    pub fn mates(&self, control: &Control) -> Result<Vec<CellId>> {
        let mut mates = greedy(&self.partners);
        let cells = 0..mates.len() as u32;
        let mut free: Vec<CellId> = cells.filter(|&cell| self.is_left[cell as usize]).collect();
        let mut depths = vec![NONE; mates.len()];
        let (mut queue, mut path) = (Vec::new(), Vec::new());
        loop {
            control.check()?;
            free.retain(|&cell| mates[cell as usize] == NONE);
            queue.clone_from(&free);
            self.measure(&mates, &mut queue, &mut depths, control)?;
            let grown =
                free.iter().filter(|&&root| self.augment(root, &mut mates, &mut depths, &mut path));
            if grown.count() == 0 {
                return Ok(mates);
            }
            queue.iter().for_each(|&cell| depths[cell as usize] = NONE);
        }
    }

    /// Extends `queue` by the left cells that alternating paths reach, and notes how far each is.
    ///
    /// It goes on past the first free right cell: on a grid, taking paths of all lengths in one
    /// phase needs far fewer phases.
    fn measure(
        &self,
        mates: &[CellId],
        queue: &mut Vec<CellId>,
        depths: &mut [u32],
        control: &Control,
    ) -> Result<()> {
        queue.iter().for_each(|&cell| depths[cell as usize] = 0);
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            done += 1;
            pace(done, control)?;
            for &partner in &self.partners[cell as usize] {
                let next = mates[partner as usize];
                if next != NONE && depths[next as usize] == NONE {
                    depths[next as usize] = depths[cell as usize] + 1;
                    queue.push(next);
                }
            }
        }
        Ok(())
    }

    /// Follows rising depths from `root` to a free cell and swaps the path. A cell that has been
    /// left loses its depth, so a phase passes each edge once.
    fn augment(
        &self,
        root: CellId,
        mates: &mut [CellId],
        depths: &mut [u32],
        path: &mut Vec<(CellId, u32)>,
    ) -> bool {
        path.push((root, 0));
        while let Some((cell, tried)) = path.last_mut() {
            let Some(&partner) = self.partners[*cell as usize].get(*tried as usize) else {
                depths[*cell as usize] = NONE;
                path.pop();
                continue;
            };
            *tried += 1;
            let next = mates[partner as usize];
            if next == NONE {
                for (cell, tried) in path.drain(..) {
                    let partner = self.partners[cell as usize][tried as usize - 1];
                    (mates[cell as usize], mates[partner as usize]) = (partner, cell);
                    depths[cell as usize] = NONE;
                }
                return true;
            }
            if depths[next as usize] == path.len() as u32 {
                path.push((next, 0));
            }
        }
        false
    }
}
