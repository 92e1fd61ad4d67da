//! Wazir tours: walks that step from a cell to one beside it and visit every cell once.
//!
//! A step is a placement of a domino, so walls and joined edges mean what they do for tilings.

mod answer;
mod clues;
mod counts;
mod layer;
mod numbrix;
mod obstacle;
mod patterns;
mod scan;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use tilecount_bitboard::{Cell, Copies, Grid, Orient, Piece, Region, Shape, TileSet};

use crate::{Puzzle, Rules};
pub use answer::{Answer, TourOptions, answer};
pub use clues::Clues;
use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::{Control, Error, Lists, Reservation, Result};

/// Where a tour starts and stops. A tour and its reverse are one tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    /// Nowhere: the last cell is beside the first.
    Closed,
    /// At the cells that are given, and otherwise anywhere.
    Open(Option<Cell>, Option<Cell>),
}

/// The tours of a board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tours {
    /// How many there are.
    pub count: BigUint,
    /// Why there are none, if that took no search.
    pub obstacle: Option<String>,
    /// One of them from its start, if it was asked for.
    pub example: Option<Vec<Cell>>,
    /// The most states that one layer of the search held.
    pub states: u64,
}

/// Up to `limit` solutions of a Numbrix puzzle, each as the cells numbered 1, 2 and so on.
pub fn solve(
    region: &Region,
    clues: &Clues,
    limit: usize,
    control: &Control,
) -> Result<Vec<Vec<Cell>>> {
    let (board, _memory) = steps_of(region, control)?;
    let given = clues.0.iter().map(|&(cell, number)| Ok((find(&board, cell)?, number - 1)));
    let solutions = numbrix::solve(&board, &given.collect::<Result<Vec<_>>>()?, limit, control)?;
    Ok(solutions.iter().map(|tour| positions(&board, tour)).collect())
}

/// [`Ends`] on one board.
struct Goal {
    closed: bool,
    /// The cells at which the tour must end.
    fixed: Vec<CellId>,
}

/// Counts the tours of `region`. To `show` one of them, a trace of every layer must be kept.
fn search(region: &Region, ends: Ends, show: bool, control: &Control) -> Result<Tours> {
    let (board, _memory) = steps_of(region, control)?;
    let goal = match ends {
        Ends::Closed => Goal { closed: true, fixed: Vec::new() },
        Ends::Open(from, to) => {
            let fixed = from.into_iter().chain(to).map(|cell| find(&board, cell));
            Goal { closed: false, fixed: fixed.collect::<Result<_>>()? }
        }
    };
    if board.cell_count() == 1 && !goal.closed {
        let example = show.then(|| board.cells().to_vec());
        return Ok(Tours { count: 1u32.into(), example, ..Tours::default() });
    }
    if matches!(goal.fixed[..], [from, to] if from == to) {
        return Err(Error::input("a tour cannot start and stop at one cell; use --closed"));
    }
    if let Some(obstacle) = obstacle::find(&board, &goal) {
        return Ok(Tours { obstacle: Some(obstacle), ..Tours::default() });
    }
    let counted = counts::run(&board, &goal, show, control)?;
    let example = counted.steps.map(|steps| {
        let mut tour = walk(&board, &steps, goal.fixed.first().copied());
        if matches!(ends, Ends::Open(None, Some(_))) {
            tour.reverse();
        }
        positions(&board, &tour)
    });
    Ok(Tours { count: counted.count, obstacle: None, example, states: counted.states })
}

fn check_grid(region: &Region) -> Result<()> {
    match region.grid() {
        Grid::Square => Ok(()),
        grid => Err(Error::input(format!("tour needs a board of squares, not a {grid} grid"))),
    }
}

/// The puzzle whose placements are the wazir's steps, and the memory to plan a search of it.
fn steps_of(region: &Region, control: &Control) -> Result<(Puzzle, Reservation)> {
    /// The edges at each cell, two orders with their sort keys, the ranks and the tour.
    const BYTES_PER_CELL: u64 = 96;
    check_grid(region)?;
    let memory = control.reserve(BYTES_PER_CELL * region.area() as u64)?;
    let along = |step| Shape::new([Cell::default(), Cell::from_axes(step)]);
    let poses = [[0, 1, 0], [1, 0, 0], [0, 0, 1]].map(along).to_vec();
    let domino = Piece { name: "domino".into(), poses, copies: Copies::UNLIMITED };
    let steps = TileSet { pieces: vec![domino], orient: Orient::Free };
    Ok((Puzzle::with_rules(region, &steps, &Rules::default(), control)?, memory))
}

fn find(board: &Puzzle, cell: Cell) -> Result<CellId> {
    let found = board.cells().binary_search(&cell).map(|id| id as CellId);
    found.map_err(|_| Error::input(format!("the board has no cell at {cell}")))
}

fn positions(board: &Puzzle, tour: &[CellId]) -> Vec<Cell> {
    tour.iter().map(|&cell| board.cells()[cell as usize]).collect()
}

/// The cells along the tour that takes these steps.
fn walk(board: &Puzzle, steps: &[PlacementId], start: Option<CellId>) -> Vec<CellId> {
    let pairs = steps.iter().map(|&step| &board.covers()[step as usize]);
    let arcs = pairs.flat_map(|pair| [(pair[0] as usize, pair[1]), (pair[1] as usize, pair[0])]);
    let beside = Lists::grouped(board.cell_count(), arcs);
    let an_end = || beside.iter().position(|next| next.len() == 1).unwrap_or(0) as CellId;
    let mut tour = vec![start.unwrap_or_else(an_end)];
    let mut before = None;
    for done in 0..board.cell_count() - 1 {
        let onward = beside[tour[done] as usize].iter().find(|&&next| Some(next) != before);
        tour.push(*onward.expect("a tour goes on until it has met every cell"));
        before = Some(tour[done]);
    }
    tour
}
