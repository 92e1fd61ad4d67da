//! Maximum matchings by Hopcroft and Karp's method: as many dominoes as a board can hold.

use crate::problem::{CellId, PlacementId};
use crate::{Control, Error, Lists, Problem, Result};

/// No cell, or no depth.
pub const NONE: u32 = u32::MAX;

/// A largest set of placements that do not overlap, ascending. Budgets are ignored.
///
/// Every placement must have two cells, and the graph that they form must be bipartite.
pub fn maximum(problem: &Problem, control: &Control) -> Result<Vec<PlacementId>> {
    let _memory = control.reserve(Graph::bytes(problem))?;
    let graph = Graph::new(problem).ok_or_else(|| {
        Error::declined(
            "a matching needs tiles of two cells, on a board that two colours can chequer",
        )
    })?;
    Ok(placements(problem, &graph.mates(control)?))
}

/// One placement for each pair of mates.
pub fn placements(problem: &Problem, mates: &[CellId]) -> Vec<PlacementId> {
    let mut taken = vec![false; mates.len()];
    let is_chosen = |&placement: &PlacementId| {
        let cells = &problem.covers()[placement as usize];
        let first = cells[0] as usize;
        mates[first] == cells[1] && !std::mem::replace(&mut taken[first], true)
    };
    (0..problem.covers().len() as u32).filter(is_chosen).collect()
}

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
        (32 * problem.cell_count() + 8 * problem.covers().len()) as u64
    }

    /// `None` unless the problem is such a graph.
    pub fn new(problem: &Problem) -> Option<Self> {
        if problem.covers().iter().any(|cells| cells.len() != 2) {
            return None;
        }
        let arcs =
            problem.covers().iter().flat_map(|c| [(c[0] as usize, c[1]), (c[1] as usize, c[0])]);
        let partners = Lists::grouped(problem.cell_count(), arcs);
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
                        Some(found) if found == side => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        Some(Self { partners, is_left: sides.into_iter().flatten().collect() })
    }

    /// Each cell's partner in a maximum matching, or [`NONE`].
    pub fn mates(&self, control: &Control) -> Result<Vec<CellId>> {
        let mut mates = self.greedy();
        let cells = 0..mates.len() as u32;
        let mut free: Vec<CellId> = cells.filter(|&cell| self.is_left[cell as usize]).collect();
        let mut depths = vec![NONE; mates.len()];
        let (mut queue, mut path) = (Vec::new(), Vec::new());
        loop {
            control.check()?;
            free.retain(|&cell| mates[cell as usize] == NONE);
            queue.clone_from(&free);
            self.measure(&mates, &mut queue, &mut depths);
            let grown =
                free.iter().filter(|&&root| self.augment(root, &mut mates, &mut depths, &mut path));
            if grown.count() == 0 {
                return Ok(mates);
            }
            queue.iter().for_each(|&cell| depths[cell as usize] = NONE);
        }
    }

    /// Karp and Sipser's start: a cell with one free partner takes it, which is never a mistake.
    fn greedy(&self) -> Vec<CellId> {
        let mut mates = vec![NONE; self.partners.len()];
        let mut options: Vec<u32> = self.partners.iter().map(|all| all.len() as u32).collect();
        let cells = 0..mates.len();
        let mut forced: Vec<usize> = cells.clone().filter(|&cell| options[cell] == 1).collect();
        let mut rest = cells;
        while let Some(cell) = forced.pop().or_else(|| rest.next()) {
            let partner = self.partners[cell].iter().find(|&&next| mates[next as usize] == NONE);
            let (NONE, Some(&partner)) = (mates[cell], partner) else { continue };
            (mates[cell], mates[partner as usize]) = (partner, cell as u32);
            for &next in self.partners[cell].iter().chain(&self.partners[partner as usize]) {
                options[next as usize] -= 1;
                if options[next as usize] == 1 {
                    forced.push(next as usize);
                }
            }
        }
        mates
    }

    /// Extends `queue` by the left cells that alternating paths reach, and notes how far each is.
    ///
    /// It goes on past the first free right cell: on a grid, taking paths of all lengths in one
    /// phase needs far fewer phases.
    fn measure(&self, mates: &[CellId], queue: &mut Vec<CellId>, depths: &mut [u32]) {
        queue.iter().for_each(|&cell| depths[cell as usize] = 0);
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            done += 1;
            for &partner in &self.partners[cell as usize] {
                let next = mates[partner as usize];
                if next != NONE && depths[next as usize] == NONE {
                    depths[next as usize] = depths[cell as usize] + 1;
                    queue.push(next);
                }
            }
        }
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

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn graph(cells: usize, edges: &[[u32; 2]]) -> Problem {
        let mut builder = crate::problem::Builder::new(cells).unwrap();
        for edge in edges {
            builder.place(edge, &[]).unwrap();
        }
        builder.finish().unwrap()
    }

    fn largest(edges: &[[u32; 2]], used: u32) -> usize {
        let Some((&[a, b], rest)) = edges.split_first() else { return 0 };
        let both = 1 << a | 1 << b;
        let with = if used & both == 0 { 1 + largest(rest, used | both) } else { 0 };
        with.max(largest(rest, used))
    }

    #[test]
    fn matchings_are_as_large_as_brute_force_finds() {
        let (mut random, control) = (ChaCha8Rng::seed_from_u64(5), Control::new(1 << 20));
        for _ in 0..500 {
            let mut edge = || [random.random_range(0..7), random.random_range(7..14)];
            let edges: Vec<_> = (0..18).map(|_| edge()).collect();
            let found = maximum(&graph(14, &edges), &control).unwrap();
            let cells = found.iter().flat_map(|&placement| edges[placement as usize]);
            let covered = cells.fold(0u32, |set, cell| set | 1 << cell).count_ones() as usize;
            assert_eq!((found.len(), covered), (largest(&edges, 0), 2 * found.len()));
        }
    }

    #[test]
    fn an_odd_cycle_is_refused() {
        let triangle = graph(3, &[[0, 1], [1, 2], [0, 2]]);
        assert!(matches!(maximum(&triangle, &Control::new(1 << 20)), Err(Error::Declined(_))));
    }
}
