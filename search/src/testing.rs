//! Real boards for the tests that need this crate's private parts.
//!
//! The puzzle crate links its own build of this one, so its problems are copied across.

use std::sync::Arc;

use tilecount_puzzle::{Puzzle, search};

use crate::Problem;
use crate::order::{Order, Scan};
use crate::problem::{Budget, Builder, Hints, Use};

struct Copied(Puzzle);

impl Hints for Copied {
    fn scans(&self, _: &Problem) -> Vec<Scan> {
        self.0.hints().scans(&self.0).iter().map(|scan| scan.name().parse().unwrap()).collect()
    }

    fn order(&self, _: &Problem, scan: Scan, _: &crate::Control) -> crate::Result<Option<Order>> {
        let (scan, control) = (scan.name().parse().unwrap(), search::Control::new(u64::MAX));
        let order = search::order::Order::by(&self.0, scan, &control).unwrap();
        Ok(Some(Order { name: order.name, cells: order.cells, across: order.across }))
    }

    fn is_solid(&self) -> bool {
        self.0.hints().is_solid()
    }
}

/// The problem of a named board and a list of tiles.
pub fn problem(board: &str, tiles: &str) -> Problem {
    let puzzle = Puzzle::named(board, tiles).unwrap();
    let mut builder = Builder::new(puzzle.cell_count()).unwrap();
    for budget in puzzle.budgets() {
        builder.budget(Budget::sum(budget.min, budget.max)).unwrap();
    }
    for (cells, uses) in puzzle.covers().iter().zip(puzzle.uses().iter()) {
        let uses = uses.iter().map(|taken| Use { budget: taken.budget, amount: taken.amount });
        builder.place(cells, &uses.collect::<Vec<_>>()).unwrap();
    }
    builder.neighbours(puzzle.neighbours().iter().map(<[_]>::to_vec).collect());
    builder.hints(Arc::new(Copied(puzzle)));
    builder.finish().unwrap()
}
