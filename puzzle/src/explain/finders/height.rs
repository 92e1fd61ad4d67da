//! Thurston's height function, for dominoes or lozenges on a flat region with no holes.
//!
//! Direct each edge of the grid so that its black cell lies to the right. In a tiling the height
//! rises by 1 along an edge, or falls by 3 if a domino lies across it, and by 2 for a lozenge. The
//! boundary's heights are the same in every tiling, and the highest tiling comes from the shortest
//! paths that leave them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use tilecount_bitboard::{Cell, Grid, Point, Surface};

use super::{Case, Evidence, Finding, Marking, counted, hall, is_black};
use crate::Geometry;
use tilecount_search::matching::NONE;
use tilecount_search::problem::CellId;
use tilecount_search::{Lists, Result};

/// A figure with more corners than this has no room for their heights.
const MOST_NUMBERED: usize = 1_000;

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
    /// Each as the first cell that has it, and its number among that cell's corners.
    points: Vec<(Cell, usize)>,
    /// For each point, the inner edges that rise from it.
    rising: Lists<Edge>,
    /// For a point on the boundary, the next one clockwise and the rise to it.
    rim: Vec<Option<(u32, i64)>>,
}

pub(super) fn find(case: &Case, geometry: &Geometry) -> Result<Finding> {
    let region = &geometry.region;
    let needs = "This method needs dominoes or lozenges, on a flat board with no holes and no \
                 joined edges.";
    if region.grid() == Grid::Hexagonal
        || region.surface() != Surface::Plane
        || !case.has_only_dimers(geometry)
    {
        return Ok(Finding::nothing(needs));
    }
    let (cells, sides) = (geometry.cells.len(), region.lattice().sides(Cell::default()).len());
    let _memory = case.control.reserve(160 * cells as u64)?;
    let mesh = Mesh::new(case, geometry)?;
    let (mut heights, drifts) = mesh.walk_rim();
    // Euler's characteristic: a part with no holes has 1, and one loop of boundary.
    if mesh.points.len() + cells + mesh.rising.items().len() != drifts.len() + sides * cells {
        return Ok(Finding::nothing(needs));
    }
    let rule = format!(
        "Chequer the board. Along the rim of a {}, the height rises by 1 at each edge with a black \
         cell on the right, and falls by 1 at each other.",
        region.grid().dimer()
    );
    let on_rim = mesh.figure(geometry, &heights);
    if let Some(drift) = drifts.iter().find(|&&drift| drift != 0) {
        let reason =
            format!("{rule} Once round the boundary it must return, but it changes by {drift}.");
        return Ok(refutation(case, geometry, &[], reason, on_rim));
    }
    if let Some(path) = mesh.extend(&mut heights, case)? {
        let (low, high) = (path[path.len() - 1].from as usize, path[0].to as usize);
        let reason = format!(
            "{rule} Along the boundary it rises by {} from {} to {}, but a path of {} joins them, \
             and no edge rises by more than 1.",
            heights[high] - heights[low],
            mesh.name(geometry, low),
            mesh.name(geometry, high),
            counted(path.len(), "edge")
        );
        let line =
            |edge: &Edge| (0, [edge.from, edge.to].map(|at| mesh.place(geometry, at as usize)));
        let figure = Marking { lines: path.iter().map(line).collect(), ..on_rim };
        return Ok(refutation(case, geometry, &path, reason, figure));
    }
    let mut mates = vec![NONE; cells];
    for edge in mesh.rising.items() {
        if heights[edge.to as usize] < heights[edge.from as usize] {
            (mates[edge.black as usize], mates[edge.white as usize]) = (edge.white, edge.black);
        }
    }
    let reason =
        format!("{rule} The boundary's heights extend inwards, and this is the highest tiling.");
    Ok(case.paired(&mates, reason, mesh.figure(geometry, &heights)))
}

impl Mesh {
    fn new(case: &Case, geometry: &Geometry) -> Result<Self> {
        let (cells, lattice) = (&geometry.cells, geometry.region.lattice());
        let sides = lattice.sides(Cell::default()).len();
        // The cell beyond a side, and its own number for that side.
        let beyond = |cell: usize, side: usize| {
            let next = lattice.sides(cells[cell]).nth(side)?;
            let id =
                geometry.cell_at(next).filter(|_| !geometry.region.has_wall(cells[cell], next))?;
            Some((id as usize, lattice.sides(next).position(|back| back == cells[cell])?))
        };
        let (mut points, mut ids) = (Vec::new(), vec![[NONE; 4]; cells.len()]);
        let corners = || (0..cells.len()).flat_map(|cell| (0..sides).map(move |k| (cell, k)));
        let mut stack = Vec::new();
        for (cell, k) in corners() {
            if cell % 4096 == 0 {
                case.control.check()?;
            }
            if ids[cell][k] == NONE {
                points.push((cells[cell], k));
                stack.push((cell, k));
            }
            // Side `k` runs from corner `k` to the next, and the cell beyond runs it the other way.
            while let Some((cell, k)) = stack.pop() {
                if std::mem::replace(&mut ids[cell][k], points.len() as u32 - 1) == NONE {
                    stack.extend(beyond(cell, k).map(|(next, side)| (next, (side + 1) % sides)));
                    stack.extend(beyond(cell, (k + sides - 1) % sides));
                }
            }
        }
        let (mut rim, mut edges) = (vec![None; points.len()], Vec::new());
        for (cell, k) in corners() {
            let (from, to) = (ids[cell][k], ids[cell][(k + 1) % sides]);
            match (beyond(cell, k), is_black(geometry, cells[cell])) {
                (None, is_black) => rim[from as usize] = Some((to, if is_black { 1 } else { -1 })),
                (Some((white, _)), true) => {
                    edges.push(Edge { from, to, black: cell as u32, white: white as u32 });
                }
                (Some(_), false) => {}
            }
        }
        let rising = Lists::grouped(points.len(), edges.iter().map(|&e| (e.from as usize, e)));
        Ok(Self { points, rising, rim })
    }

    fn place(&self, geometry: &Geometry, point: usize) -> Point {
        let (cell, corner) = self.points[point];
        geometry.region.lattice().corners(cell).nth(corner).expect("the cell has this corner")
    }

    fn name(&self, geometry: &Geometry, point: usize) -> String {
        let (cell, corner) = self.points[point];
        let names: &[&str] = match geometry.region.grid() {
            Grid::Square => &["top left", "top right", "bottom right", "bottom left"],
            _ if geometry.region.lattice().points_down(cell) => &["left", "right", "bottom"],
            _ => &["top", "right", "left"],
        };
        format!("the {} corner of {cell}", names[corner])
    }

    /// The heights that are known so far, each on its corner.
    fn figure(&self, geometry: &Geometry, heights: &[i64]) -> Marking {
        let shown = if heights.len() <= MOST_NUMBERED { heights } else { &[] };
        let known = shown.iter().enumerate().filter(|&(_, &height)| height != i64::MAX);
        let corners = known.map(|(point, &height)| (self.place(geometry, point), height));
        Marking { corners: corners.collect(), ..Marking::default() }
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
fn refutation(
    case: &Case,
    geometry: &Geometry,
    path: &[Edge],
    reason: String,
    figure: Marking,
) -> Finding {
    let puzzle = case.puzzle;
    let cut: HashSet<_> =
        path.iter().flat_map(|e| [(e.black, e.white), (e.white, e.black)]).collect();
    let touching: HashSet<CellId> = cut.iter().map(|&(cell, _)| cell).collect();
    let (mut is_seen, mut crowds) = (vec![false; puzzle.cell_count()], Vec::new());
    for root in 0..puzzle.cell_count() as u32 {
        let (mut stack, mut colours) = (vec![root], [Vec::new(), Vec::new()]);
        while let Some(cell) = stack.pop() {
            if !std::mem::replace(&mut is_seen[cell as usize], true) {
                colours[usize::from(is_black(geometry, puzzle.cells()[cell as usize]))].push(cell);
                let beside = puzzle.neighbours()[cell as usize].iter();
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
    let (argument, cells) = hall::describe(case, &crowd);
    Finding::new(format!("{reason} {argument}"), Evidence::Hall(crowd), Marking { cells, ..figure })
}
