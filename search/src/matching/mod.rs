//! Maximum matchings: as many tiles of two cells as a board can hold.

mod bipartite;
mod blossom;
mod sets;

use crate::problem::{CellId, PlacementId};
use crate::{Control, Error, Lists, Problem, Result};
pub use bipartite::Graph;
pub(crate) use sets::Sets;

/// No cell, or no depth.
pub const NONE: u32 = u32::MAX;

/// A largest set of placements that do not overlap, ascending. Budgets are ignored. It is declined
/// unless every placement has two cells.
pub fn maximum(problem: &Problem, control: &Control) -> Result<Vec<PlacementId>> {
    let edges =
        pairs(problem).ok_or_else(|| Error::declined("a matching needs tiles of two cells"));
    of_edges(problem.cell_count(), edges?, control)
}

/// The same for any graph without loops.
pub(crate) fn of_edges(cells: usize, edges: &[[CellId; 2]], control: &Control) -> Result<Vec<u32>> {
    let _memory = control.reserve(bytes(cells, edges.len()))?;
    let partners = partners(cells, edges);
    control.check()?;
    let mates = match Graph::chequered(partners) {
        Ok(graph) => graph.mates(control)?,
        Err(partners) => {
            let mut mates = greedy(&partners);
            blossom::enlarge(&partners, &mut mates, control)?;
            mates
        }
    };
    Ok(chosen(edges, &mates))
}

/// One placement for each pair of mates, where every placement has two cells.
pub fn placements(problem: &Problem, mates: &[CellId]) -> Vec<PlacementId> {
    chosen(pairs(problem).unwrap_or_default(), mates)
}

/// How many of the placements close a cycle, where every one has two cells. In the plane that is
/// the number of bounded faces.
pub fn cycles(problem: &Problem) -> usize {
    let mut joined = Sets::new(problem.cell_count());
    pairs(problem).unwrap_or_default().iter().filter(|&&[a, b]| !joined.join(a, b)).count()
}

/// Calls [`Control::check`] about once a millisecond, in a loop of short steps over a graph.
#[inline]
pub(crate) fn pace(step: usize, control: &Control) -> Result<()> {
    if step.is_multiple_of(1 << 15) { control.check() } else { Ok(()) }
}

/// The placements, if each has two cells.
fn pairs(problem: &Problem) -> Option<&[[CellId; 2]]> {
    let covers = problem.covers();
    covers.iter().all(|cells| cells.len() == 2).then(|| covers.items().as_chunks().0)
}

fn bytes(cells: usize, edges: usize) -> u64 {
    (32 * cells + 8 * edges) as u64
}

fn partners(cells: usize, edges: &[[CellId; 2]]) -> Lists<CellId> {
    Lists::grouped(cells, edges.iter().flat_map(|&[a, b]| [(a as usize, b), (b as usize, a)]))
}

fn chosen(edges: &[[CellId; 2]], mates: &[CellId]) -> Vec<u32> {
    let mut is_taken = vec![false; mates.len()];
    let is_chosen = |&edge: &u32| {
        let [a, b] = edges[edge as usize];
        mates[a as usize] == b && !std::mem::replace(&mut is_taken[a.min(b) as usize], true)
    };
    (0..edges.len() as u32).filter(is_chosen).collect()
}

/// Karp and Sipser's start: a cell with one free partner takes it, which is never a mistake.
fn greedy(partners: &Lists<CellId>) -> Vec<CellId> {
    let mut mates = vec![NONE; partners.len()];
    let mut options: Vec<u32> = partners.iter().map(|all| all.len() as u32).collect();
    let cells = 0..mates.len();
    let mut forced: Vec<usize> = cells.clone().filter(|&cell| options[cell] == 1).collect();
    let mut rest = cells;
    while let Some(cell) = forced.pop().or_else(|| rest.next()) {
        let partner = partners[cell].iter().find(|&&next| mates[next as usize] == NONE);
        let (NONE, Some(&partner)) = (mates[cell], partner) else { continue };
        (mates[cell], mates[partner as usize]) = (partner, cell as u32);
        for &next in partners[cell].iter().chain(&partners[partner as usize]) {
            options[next as usize] -= 1;
            if options[next as usize] == 1 {
                forced.push(next as usize);
            }
        }
    }
    mates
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
        for round in 0..1500 {
            let mut edge = || match (round % 3, random.random_range(0..14)) {
                (0, cell) => [cell / 2, random.random_range(7..14)],
                (_, cell) => [cell, (cell + random.random_range(1..14)) % 14],
            };
            let edges: Vec<_> = (0..16 + round % 8).map(|_| edge()).collect();
            let found = maximum(&graph(14, &edges), &control).unwrap();
            let cells = found.iter().flat_map(|&placement| edges[placement as usize]);
            let covered = cells.fold(0u32, |set, cell| set | 1 << cell).count_ones() as usize;
            assert_eq!((found.len(), covered), (largest(&edges, 0), 2 * found.len()));
        }
    }

    #[test]
    fn blossoms_lead_to_a_hidden_perfect_matching_from_a_poor_start() {
        let (mut random, control) = (ChaCha8Rng::seed_from_u64(6), Control::new(1 << 20));
        for cells in (4..600).step_by(2) {
            let mut edge = |cell| [cell, (cell + random.random_range(1..cells.min(9))) % cells];
            let mut edges: Vec<_> = (0..cells).map(&mut edge).collect();
            edges.extend((0..cells / 2).map(|cell| [cell, cell + cells / 2]));
            let mut mates = vec![NONE; cells as usize];
            blossom::enlarge(&partners(cells as usize, &edges), &mut mates, &control).unwrap();
            assert!(graph(cells as usize, &edges).is_tiling(&chosen(&edges, &mates)), "{cells}");
        }
    }
}
