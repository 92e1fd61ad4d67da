//! The dfs engine.

mod counts;
mod limits;
mod listing;
mod random;
mod rules;
mod shortcuts;
mod subtrees;

use num_bigint::BigUint;
use tilecount_search::dfs::{Options, Pruning, Stats};
use tilecount_search::order::Order;
use tilecount_search::{Problem, dfs};

use crate::common::control;

fn with_rules(rules: Pruning) -> Options {
    Options { rules: Some(rules), ..Options::default() }
}

fn scan(cells: Vec<u32>) -> Option<Order> {
    Some(Order { name: "given", across: (0..cells.len() as u32).collect(), cells })
}

fn by_rows(problem: &Problem) -> Option<Order> {
    scan((0..problem.cell_count() as u32).collect())
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn search(problem: &Problem, options: &Options) -> (BigUint, Stats) {
    dfs::count(problem, options, &control()).unwrap()
}
