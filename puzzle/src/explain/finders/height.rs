//! Thurston's height function, for dominoes on a flat region with no holes.
//!
//! Direct each edge of the grid so that its black cell lies to the right. In a tiling the height
//! rises by 1 along an edge, or falls by 3 if a domino lies across it. The boundary's heights are
//! the same in every tiling, and the highest tiling comes from the shortest paths that leave them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use tilecount_bitboard::{Cell, Surface};

use super::{Case, Evidence, Finding, counted, hall, is_black};
use tilecount_search::matching::NONE;
use tilecount_search::problem::CellId;
use tilecount_search::{Lists, Result};

/// A cell's corners, clockwise. Side `k` runs from corner `k` to the next.
const CORNERS: [Cell; 4] = [Cell::flat(0, 0), Cell::flat(0, 1), Cell::flat(1, 1), Cell::flat(1, 0)];
const ACROSS: [Cell; 4] =
    [Cell::flat(-1, 0), Cell::flat(0, 1), Cell::flat(1, 0), Cell::flat(0, -1)];

/// An inner edge, in the direction in which the height rises.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: u32,
    to: u32,
    black: CellId,
    white: CellId,
}

/// The corners of the cells. Cells that touch only at a corner or along a wall share none.
struct Mesh {
    points: Vec<Cell>,
    /// For each point, the inner edges that rise from it.
    rising: Lists<Edge>,
    /// For a point on the boundary, the next one clockwise and the rise to it.
    rim: Vec<Option<(u32, i64)>>,
}

pub(super) fn find(case: &Case) -> Result<Finding> {
    let needs = "This method needs dominoes, on a flat board with no holes and no joined edges.";
    if !case.has_only_dominoes() || case.geometry.region.surface() != Surface::Plane {
        return Ok(Finding::nothing(needs));
    }
    let cells = case.problem.cell_count();
    let _memory = case.control.reserve(100 * cells as u64)?;
    let mesh = Mesh::new(case);
    let (mut heights, drifts) = mesh.walk_rim();
    // Euler's characteristic: a part with no holes has 1, and one loop of boundary.
    if mesh.points.len() + cells + mesh.rising.items().len() != drifts.len() + 4 * cells {
        return Ok(Finding::nothing(needs));
    }
    let rule = "Chequer the board. Along the rim of a domino, the height rises by 1 at each edge \
                with a black cell on the right, and falls by 1 at each other.";
    if let Some(drift) = drifts.iter().find(|&&drift| drift != 0) {
        let reason =
            format!("{rule} Once round the boundary it must return, but it changes by {drift}.");
        return Ok(refutation(case, &[], reason));
    }
    if let Some(path) = mesh.extend(&mut heights, case)? {
        let (low, high) = (path[path.len() - 1].from as usize, path[0].to as usize);
        let reason = format!(
            "{rule} Along the boundary it rises by {} from the top left corner of {} to that of \
             {}, but a path of {} joins them, and no edge rises by more than 1.",
            heights[high] - heights[low],
            mesh.points[low],
            mesh.points[high],
            counted(path.len(), "edge")
        );
        return Ok(refutation(case, &path, reason));
    }
    let mut mates = vec![NONE; cells];
    for edge in mesh.rising.items() {
        if heights[edge.to as usize] < heights[edge.from as usize] {
            (mates[edge.black as usize], mates[edge.white as usize]) = (edge.white, edge.black);
        }
    }
    let reason =
        format!("{rule} The boundary's heights extend inwards, and this is the highest tiling.");
    Ok(case.paired(&mates, reason))
}

impl Mesh {
    fn new(case: &Case) -> Self {
        let cells = case.problem.cells();
        let beyond = |cell: usize, side: usize| {
            let next = cells[cell] + ACROSS[side];
            case.geometry
                .cell_at(next)
                .filter(|_| !case.geometry.region.has_wall(cells[cell], next))
        };
        let (mut points, mut ids) = (Vec::new(), vec![[NONE; 4]; cells.len()]);
        let corners = || (0..cells.len()).flat_map(|cell| (0..4).map(move |k| (cell, k)));
        let mut stack = Vec::new();
        for (cell, k) in corners() {
            if ids[cell][k] == NONE {
                points.push(cells[cell] + CORNERS[k]);
                stack.push((cell, k));
            }
            while let Some((cell, k)) = stack.pop() {
                if std::mem::replace(&mut ids[cell][k], points.len() as u32 - 1) == NONE {
                    let (before, after) = ((k + 3) % 4, (k + 1) % 4);
                    stack.extend(beyond(cell, k).map(|next| (next as usize, before)));
                    stack.extend(beyond(cell, before).map(|next| (next as usize, after)));
                }
            }
        }
        let (mut rim, mut edges) = (vec![None; points.len()], Vec::new());
        for (cell, k) in corners() {
            let (from, to) = (ids[cell][k], ids[cell][(k + 1) % 4]);
            match (beyond(cell, k), is_black(cells[cell])) {
                (None, is_black) => rim[from as usize] = Some((to, if is_black { 1 } else { -1 })),
                (Some(white), true) => edges.push(Edge { from, to, black: cell as u32, white }),
                (Some(_), false) => {}
            }
        }
        let rising = Lists::grouped(points.len(), edges.iter().map(|&e| (e.from as usize, e)));
        Self { points, rising, rim }
    }

    /// The heights on the boundary, with `i64::MAX` inside, and the change round each loop.
    fn walk_rim(&self) -> (Vec<i64>, Vec<i64>) {
        let (mut heights, mut drifts) = (vec![i64::MAX; self.points.len()], Vec::new());
        for start in 0..heights.len() {
            if self.rim[start].is_some() && heights[start] == i64::MAX {
                let (mut point, mut height) = (start, 0);
                while let (Some((next, rise)), i64::MAX) = (self.rim[point], heights[point]) {
                    heights[point] = height;
                    (point, height) = (next as usize, height + rise);
                }
                drifts.push(height);
            }
        }
        (heights, drifts)
    }

    /// Gives the inner points their greatest heights. Returns, last edge first, a path between two
    /// points of the boundary that is too short for the rise between them.
    fn extend(&self, heights: &mut [i64], case: &Case) -> Result<Option<Vec<Edge>>> {
        let on_rim = (0..heights.len()).filter(|&point| self.rim[point].is_some());
        let mut queue: BinaryHeap<_> =
            on_rim.map(|point| Reverse((heights[point], point))).collect();
        let mut arrivals = vec![None; heights.len()];
        while let Some(Reverse((height, point))) = queue.pop() {
            if point % 4096 == 0 {
                case.control.check()?;
            }
            for edge in &self.rising[point] {
                let to = edge.to as usize;
                if height + 1 < heights[to] {
                    if self.rim[to].is_some() {
                        let path = std::iter::successors(Some(edge), |e| arrivals[e.from as usize]);
                        return Ok(Some(path.copied().collect()));
                    }
                    (heights[to], arrivals[to]) = (height + 1, Some(edge));
                    queue.push(Reverse((height + 1, to)));
                }
            }
        }
        Ok(None)
    }
}

/// Cutting along `path` leaves a part in which one colour outnumbers the other and does not touch
/// the cut. Its cells of that colour have too few neighbours.
fn refutation(case: &Case, path: &[Edge], reason: String) -> Finding {
    let problem = case.problem;
    let cut: HashSet<_> =
        path.iter().flat_map(|e| [(e.black, e.white), (e.white, e.black)]).collect();
    let touching: HashSet<CellId> = cut.iter().map(|&(cell, _)| cell).collect();
    let (mut is_seen, mut crowds) = (vec![false; problem.cell_count()], Vec::new());
    for root in 0..problem.cell_count() as u32 {
        let (mut stack, mut colours) = (vec![root], [Vec::new(), Vec::new()]);
        while let Some(cell) = stack.pop() {
            if !std::mem::replace(&mut is_seen[cell as usize], true) {
                colours[usize::from(is_black(problem.cells()[cell as usize]))].push(cell);
                let beside = problem.neighbours()[cell as usize].iter();
                stack.extend(beside.filter(|&&next| !cut.contains(&(cell, next))));
            }
        }
        colours.sort_by_key(Vec::len);
        let [fewer, more] = colours;
        if more.len() > fewer.len() && !more.iter().any(|cell| touching.contains(cell)) {
            crowds.push(more);
        }
    }
    let mut crowd = crowds.into_iter().min_by_key(Vec::len).unwrap_or_default();
    crowd.sort_unstable();
    let (argument, figure) = hall::describe(case, &crowd);
    Finding::new(format!("{reason} {argument}"), Evidence::Hall(crowd), figure)
}
