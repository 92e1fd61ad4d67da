//! Figures of a puzzle that has no board: a small graph is drawn, and anything else is listed.

use tilecount_formats::draw::{self, Graph, Paint};
use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::{Control, Result};

use super::heat::{Chance, Scale};
use crate::Puzzle;

/// A circle of more vertices than this is too large for a screen.
const MOST_VERTICES: usize = 100;

/// What a line of a listing takes as an SVG element, roughly.
const LINE_BYTES: u64 = 1024;

const CHOSEN: Paint = Paint::Kind(0);

/// The name of a cell, a vertex or an item.
pub(crate) fn cell_name(puzzle: &Puzzle, cell: CellId) -> String {
    match puzzle.names() {
        // An option whose items all have bounds is given a cell of its own, which has no name.
        Some(legend) => legend.cell_name(cell).map_or_else(|| format!("#{cell}"), String::from),
        None => puzzle.cells()[cell as usize].to_string(),
    }
}

/// The name of a placement's piece, unless it only leaves a cell empty.
pub(crate) fn piece_name(puzzle: &Puzzle, placement: PlacementId) -> Option<&str> {
    let Some(geometry) = puzzle.geometry() else { return puzzle.names()?.kind(placement) };
    Some(&geometry.tiles.pieces[geometry.labels.get(placement as usize)?.piece as usize].name)
}

/// The options of these placements, as a file has them.
pub(super) fn lines(puzzle: &Puzzle, placements: &[PlacementId]) -> impl Iterator<Item = String> {
    placements.iter().filter_map(|&placement| puzzle.names()?.text(placement))
}

pub(super) fn tilings_svg(
    puzzle: &Puzzle,
    tilings: &[Vec<PlacementId>],
    control: &Control,
) -> Result<String> {
    let _memory =
        control.reserve(LINE_BYTES * tilings.iter().map(Vec::len).sum::<usize>() as u64)?;
    if let [tiling] = tilings {
        let paint = |placement| tiling.contains(&(placement as PlacementId)).then_some(CHOSEN);
        if let Some(graph) = graph(puzzle, paint) {
            return Ok(graph.svg());
        }
    }
    let mut listed = Vec::new();
    for tiling in tilings {
        listed.extend(lines(puzzle, tiling).map(|line| (line, Some(CHOSEN))));
        listed.push((String::new(), None));
    }
    listed.pop();
    Ok(draw::listing(&listed, &[]))
}

pub(super) fn heat_svg(puzzle: &Puzzle, chances: &[Chance], control: &Control) -> Result<String> {
    let _memory = control.reserve(LINE_BYTES * chances.len() as u64)?;
    let scale = Scale::new(chances);
    if let Some(graph) =
        graph(puzzle, |placement| chances.get(placement).map(|&chance| scale.paint(chance)))
    {
        return Ok(Graph { key: scale.key(), ..graph }.svg());
    }
    let listed = chances.iter().zip(0..).filter_map(|(&chance, placement)| {
        let option = puzzle.names()?.text(placement)?;
        Some((format!("{:>4}  {option}", chance.text()), Some(scale.paint(chance))))
    });
    Ok(draw::listing(&listed.collect::<Vec<_>>(), &scale.key()))
}

/// The puzzle as a graph, if it is a small one. A placement of one cell paints its vertex.
fn graph(puzzle: &Puzzle, paint: impl Fn(usize) -> Option<Paint>) -> Option<Graph> {
    if puzzle.cell_count() > MOST_VERTICES {
        return None;
    }
    let names = (0..puzzle.cell_count() as CellId).map(|cell| (cell_name(puzzle, cell), None));
    let mut graph = Graph { vertices: names.collect(), edges: Vec::new(), key: Vec::new() };
    for (placement, cells) in puzzle.covers().iter().enumerate() {
        match *cells {
            _ if piece_name(puzzle, placement as PlacementId) == Some("option") => return None,
            [vertex] => graph.vertices[vertex as usize].1 = paint(placement),
            [from, to] => graph.edges.push(([from as usize, to as usize], paint(placement))),
            _ => return None,
        }
    }
    Some(graph)
}
