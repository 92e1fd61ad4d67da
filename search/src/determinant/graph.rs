//! The graph of a problem, drawn on a surface.

use super::planarity;
use crate::matching::{NONE, pace};
use crate::problem::{CellId, Embedding};
use crate::{Control, Lists, Result};

/// One end of an edge: twice the edge's index, plus 0 or 1.
pub(super) type Dart = u32;

/// No board is this long, so an axis with such a level is nonsense, and would only take memory.
const LEVEL_LIMIT: u32 = 1 << 26;

/// A rotation system: a graph with the order of the edges round each cell. It has no loops.
pub(super) struct Graph {
    /// The cells of each edge.
    pub(super) ends: Vec<[CellId; 2]>,
    /// For each cell, the darts at it, clockwise.
    pub(super) rotation: Lists<Dart>,
    /// For each edge, whether clockwise at one end arrives as anticlockwise at the other.
    pub(super) is_twisted: Vec<bool>,
    /// See [`Embedding::axes`]. There may be none.
    pub(super) axes: Vec<Vec<u32>>,
}

impl Graph {
    /// The graph as `hint` draws it, unless the hint is for another graph.
    pub(super) fn drawn(
        cells: usize,
        covers: &Lists<CellId>,
        hint: Embedding,
        control: &Control,
    ) -> Result<Option<Self>> {
        let Embedding { bearings, is_twisted, axes } = hint;
        let fits = |axis: &Vec<u32>| axis.len() == cells && axis.iter().all(|&l| l < LEVEL_LIMIT);
        let (ends, []) = covers.items().as_chunks() else { return Ok(None) };
        let lengths = [ends.len(), bearings.len(), is_twisted.len()];
        if lengths != [covers.len(); 3] || !axes.iter().all(fits) {
            return Ok(None);
        }
        let (mut rotation, mut darts) = (Lists::default(), Vec::new());
        for (cell, unsorted) in darts_by_cell(cells, ends).iter().enumerate() {
            pace(cell, control)?;
            darts.extend_from_slice(unsorted);
            darts.sort_unstable_by_key(|&dart| {
                let (edge, end) = (dart as usize / 2, dart as usize % 2);
                // Edges side by side arrive in the opposite order, unless they are twisted.
                (bearings[edge][end], if end == 1 && !is_twisted[edge] { !dart } else { dart })
            });
            rotation.push(darts.drain(..));
        }
        Ok(Some(Self { ends: ends.to_vec(), rotation, is_twisted, axes }))
    }

    /// The graph drawn in the plane, if it can be. Edge `n` is placement `n`.
    ///
    /// Placements of one cell become edges to further vertices, which is possible if their cells
    /// can all be drawn on one face.
    pub(super) fn planar(
        mut cells: usize,
        covers: &Lists<CellId>,
        control: &Control,
    ) -> Result<Option<Self>> {
        let apex = cells as CellId;
        let edge = |cover: &[CellId]| [cover[0], cover.get(1).copied().unwrap_or(apex)];
        let mut ends: Vec<[CellId; 2]> = covers.iter().map(edge).collect();
        if ends.iter().any(|ends| ends[1] == apex) {
            let Some(rotation) = planarity::rotation(cells + 1, &ends, control)? else {
                return Ok(None);
            };
            cells = split_apex(apex, &rotation[cells], &mut ends);
        }
        let rotation = planarity::rotation(cells, &ends, control)?;
        let is_twisted = vec![false; ends.len()];
        Ok(rotation.map(|rotation| Self { ends, rotation, is_twisted, axes: Vec::new() }))
    }

    pub(super) fn cells(&self) -> usize {
        self.rotation.len()
    }

    /// The cell at the other end of a dart's edge.
    pub(super) fn across(&self, dart: Dart) -> CellId {
        self.ends.as_flattened()[dart as usize ^ 1]
    }

    pub(super) fn neighbours(&self, cell: CellId) -> impl Iterator<Item = CellId> + '_ {
        self.rotation[cell as usize].iter().map(|&dart| self.across(dart))
    }

    /// The graph of `cells` and the wanted edges among them, and the edge here of each edge there.
    pub(super) fn restricted(
        &self,
        cells: &[CellId],
        is_wanted: impl Fn(usize) -> bool,
    ) -> (Self, Vec<usize>) {
        let mut new_cells = vec![NONE; self.cells()];
        cells.iter().zip(0..).for_each(|(&old, new)| new_cells[old as usize] = new);
        let ends = |edge: usize| self.ends[edge].map(|cell| new_cells[cell as usize]);
        let stays = |&edge: &usize| !ends(edge).contains(&NONE) && is_wanted(edge);
        let edges: Vec<usize> = (0..self.ends.len()).filter(stays).collect();
        let mut new_edges = vec![None; self.ends.len()];
        edges.iter().zip(0..).for_each(|(&old, new)| new_edges[old] = Some(new));
        let new_dart = |&dart: &Dart| Some(2 * new_edges[dart as usize / 2]? + dart % 2);
        let darts = |&cell: &CellId| self.rotation[cell as usize].iter().filter_map(new_dart);
        let levels = |axis: &Vec<u32>| cells.iter().map(|&cell| axis[cell as usize]).collect();
        let graph = Self {
            ends: edges.iter().map(|&edge| ends(edge)).collect(),
            rotation: cells.iter().map(darts).collect(),
            is_twisted: edges.iter().map(|&edge| self.is_twisted[edge]).collect(),
            axes: self.axes.iter().map(levels).collect(),
        };
        (graph, edges)
    }
}

pub(super) fn darts_by_cell(cells: usize, ends: &[[CellId; 2]]) -> Lists<Dart> {
    Lists::grouped(cells, ends.as_flattened().iter().map(|&cell| cell as usize).zip(0..))
}

/// Replaces the last vertex by a chain of triangles, one for each of its `darts`, and returns the
/// new number of vertices.
///
/// A matching enters a triangle by one or three edges, and then goes on inside it in just one way
/// (Fisher's construction). So any choice of the darts extends along the chain in one way, and the
/// end of the chain agrees because the vertices are even in number.
fn split_apex(apex: CellId, darts: &[Dart], ends: &mut Vec<[CellId; 2]>) -> usize {
    let mut next = apex;
    for &dart in darts {
        let [left, tip, right] = [next, next + 1, next + 2];
        ends[dart as usize / 2][1] = tip;
        ends.extend([[left, tip], [tip, right], [left, right]]);
        if left > apex {
            ends.push([left - 1, left]);
        }
        next += 3;
    }
    if next % 2 == 1 {
        ends.push([next - 1, next]);
    }
    next.next_multiple_of(2) as usize
}
