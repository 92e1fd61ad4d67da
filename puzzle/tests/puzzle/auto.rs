//! The choice of an engine.

use tilecount_puzzle::{Puzzle, Statement};
use tilecount_search::Problem;
use tilecount_search::count::{Engine, Method, Options, count, estimate};
use tilecount_search::order::Order;

use crate::common::{control, problem};

fn choose(problem: &Problem) -> Method {
    Method::choose(problem, &Default::default(), &control()).unwrap()
}

#[test]
fn each_kind_of_problem_gets_the_engine_that_suits_it() {
    for (board, tiles, engine) in [
        ("30x30", "domino", Engine::Determinant),
        ("8x8", "tetrominoes", Engine::Frontier),
        ("6x10", "pentominoes=1", Engine::Dfs),
        ("6x6x6", "1x2x4", Engine::Dfs),
        ("15x15", "I5", Engine::Dfs),
        ("5x500", "I5", Engine::Frontier),
        ("6x8", "tetrominoes=0..3", Engine::Dfs),
        ("13x13", "monomino=1,L3", Engine::Frontier),
    ] {
        let method = choose(&problem(board, tiles));
        assert_eq!(method.engine(), Some(engine), "{board} {tiles}");
    }
}

#[test]
fn an_index_that_is_quickly_built_still_races_the_other_orders() {
    let problem = problem("15x15", "trominoes,monomino=0..1");
    assert_eq!(Order::cheapest(&problem, &control()).unwrap().name, "rows");
    let method = choose(&problem);
    assert_eq!(method.order(), Some("diagonals"));
}

fn tatami_square() -> Puzzle {
    let mut statement = Statement::default();
    statement.board = "20x20".into();
    (statement.tiles.tiles, statement.rules.tatami) = (Some("monomino,domino".into()), true);
    statement.puzzle(&control()).unwrap()
}

#[test]
fn a_sample_that_dies_out_early_does_not_commit_the_count_to_the_search() {
    let counted = count(&tatami_square(), &Default::default(), &control()).unwrap();
    // Erickson, Ruskey, Schurch and Woodcock: 2^(n-1) (3n - 4) + 2 on a square of side n.
    assert_eq!((counted.engine, counted.total), (Some(Engine::Frontier), 29_360_130u32.into()));
}

#[test]
fn an_estimate_says_when_it_cannot_tell() {
    for (engine, is_lower_bound) in [(Engine::Dfs, true), (Engine::Frontier, false)] {
        let options = Options { engine: Some(engine), ..Options::default() };
        assert_eq!(
            estimate(&tatami_square(), &options, &control()).unwrap().is_lower_bound,
            is_lower_bound
        );
    }
}
