//! Recovers which cells lie side by side from the placements alone.
//!
//! The nearer two cells are, the more placements they share. So each placement is joined up by its
//! strongest pairs, in a maximum spanning tree. For tiles on a grid those pairs are the grid's edges.

use std::collections::BTreeMap;

use super::pace;
use crate::problem::CellId;
use crate::{Control, Lists, Reservation, Result};

/// The pairs of cells that may be looked at: this many, and some more for each entry. Past that the
/// largest placements are left out, which say least about what is near.
const FREE_PAIRS: usize = 1 << 22;
const PAIRS_PER_ENTRY: usize = 8;

/// For each cell, the cells beside it, ascending. `covers` has the cells of each placement.
pub fn adjacency(len: usize, covers: &Lists<CellId>, control: &Control) -> Result<Lists<CellId>> {
    let mut memory = control.reserve(16 * len as u64)?;
    let partners = partners(len, covers, &mut memory, control)?;
    let starts: Vec<usize> =
        partners.iter().scan(0, |at, list| Some(std::mem::replace(at, *at + list.len()))).collect();
    let slot = |from: CellId, to: CellId| {
        starts[from as usize] + partners[from as usize].partition_point(|&(other, _)| other < to)
    };

    let mut is_link = vec![false; partners.items().len()];
    // Prim's method: each cell outside the tree, with its strongest pair into the tree.
    let mut outside: Vec<(CellId, CellId, f32)> = Vec::new();
    for (cells, placement) in affordable(covers) {
        pace(placement as usize * cells.len().next_power_of_two(), control)?;
        let mut newest = cells[0];
        outside.extend(cells[1..].iter().map(|&cell| (cell, newest, 0.0)));
        while !outside.is_empty() {
            for (cell, anchor, strength) in &mut outside {
                let offered = partners.items()[slot(newest, *cell)].1;
                if offered > *strength {
                    (*anchor, *strength) = (newest, offered);
                }
            }
            let best = (0..outside.len()).max_by(|&a, &b| outside[a].2.total_cmp(&outside[b].2));
            let (cell, anchor, _) = outside.swap_remove(best.expect("a cell is outside"));
            (is_link[slot(cell, anchor)], is_link[slot(anchor, cell)]) = (true, true);
            newest = cell;
        }
    }
    let is_link = &is_link;
    let links = partners.iter().zip(&starts).map(|(list, &start)| {
        list.iter().zip(start..).filter(|&(_, slot)| is_link[slot]).map(|(&(other, _), _)| other)
    });
    Ok(links.collect())
}

/// For each cell, those that share a placement with it, ascending and itself included, each with the
/// strength of the pair.
pub(super) fn partners(
    len: usize,
    covers: &Lists<CellId>,
    memory: &mut Reservation,
    control: &Control,
) -> Result<Lists<(CellId, f32)>> {
    memory.grow(4 * (covers.items().len() + 5 * len) as u64)?;
    let pairs =
        affordable(covers).flat_map(|(cells, id)| cells.iter().map(move |&c| (c as usize, id)));
    let covering = Lists::grouped(len, pairs);
    let (mut partners, mut met, mut shared) = (Lists::default(), Vec::new(), vec![0u32; len]);
    for placements in covering.iter() {
        pace(partners.len() * placements.len().next_power_of_two(), control)?;
        for &other in placements.iter().flat_map(|&placement| &covers[placement as usize]) {
            met.extend((shared[other as usize] == 0).then_some(other));
            shared[other as usize] += 1;
        }
        met.sort_unstable();
        memory.grow(18 * met.len() as u64)?;
        partners.push(met.drain(..).map(|other| {
            // Relative to the placements of both cells, so that the rim is judged like the middle.
            let both = (placements.len() as f32 * covering[other as usize].len() as f32).sqrt();
            (other, std::mem::take(&mut shared[other as usize]) as f32 / both)
        }));
    }
    Ok(partners)
}

/// The placements whose pairs are looked at, with their numbers.
fn affordable(covers: &Lists<CellId>) -> impl Iterator<Item = (&[CellId], u32)> + Clone {
    let allowed = FREE_PAIRS + PAIRS_PER_ENTRY * covers.items().len();
    let mut pairs_by_size = BTreeMap::new();
    for cells in covers.iter() {
        *pairs_by_size.entry(cells.len()).or_insert(0) += cells.len().pow(2);
    }
    let sizes = pairs_by_size.into_iter().scan(0, |total, (size, pairs)| {
        *total += pairs;
        (*total <= allowed).then_some(size)
    });
    let largest = sizes.last().unwrap_or(0);
    covers.iter().zip(0..).filter(move |(cells, _)| (2..=largest).contains(&cells.len()))
}
