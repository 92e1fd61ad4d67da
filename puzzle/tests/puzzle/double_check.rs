//! Second counts, by another route.

use num_bigint::BigInt;
use tilecount_search::Error;
use tilecount_search::count::{Engine, Options, Stats, answer};
use tilecount_search::runs::recount;

use crate::common::{control, problem};

#[test]
fn another_engine_confirms_a_true_count_and_rejects_a_false_one() {
    for (tiles, engine, route) in [
        ("domino", Engine::Dfs, "determinant"),
        ("domino", Engine::Determinant, "frontier"),
        ("trominoes", Engine::Frontier, "dfs"),
        ("trominoes", Engine::Dfs, "frontier"),
    ] {
        let problem = problem("6x6", tiles);
        for distinct in [false, true] {
            let options = Options { engine: Some(engine), distinct, ..Default::default() };
            let mut first = answer(&problem, &options, &control()).unwrap();
            let check = |first: &_| recount(&problem, &options, first, &control());
            assert!(check(&first).unwrap().starts_with(route));
            first.sums.by.values_mut().for_each(|sum| *sum += BigInt::from(1));
            assert!(matches!(check(&first), Err(Error::Check(_))));
        }
    }
}

#[test]
fn each_engine_has_a_second_route_of_its_own() {
    for (board, tiles, route) in [
        ("40x40", "domino", "determinant, on the mirrored board, with other primes"),
        ("4x30", "tetrominoes", "backwards, with other primes"),
        ("2x3x4", "L3", "backwards, with other primes"),
        ("6x10", "pentominoes=1", "backwards"),
        ("2x3x10", "pentominoes=1", "dfs, on the mirrored board"),
    ] {
        let (problem, options) = (problem(board, tiles), Options::default());
        let mut first = answer(&problem, &options, &control()).unwrap();
        // After so large a pass, no search is affordable.
        if let Stats::Frontier { states, .. } = &mut first.stats {
            *states = u64::MAX;
        }
        let taken = recount(&problem, &options, &first, &control()).unwrap();
        assert!(
            taken.starts_with(first.engine.unwrap().name()) && taken.ends_with(route),
            "{board}: {taken}"
        );
    }
}

#[test]
fn a_wide_board_is_not_counted_again_by_the_search() {
    let (problem, options) = (problem("17x17", "monomino,domino"), Options::default());
    let first = answer(&problem, &options, &control()).unwrap();
    assert!(recount(&problem, &options, &first, &control()).unwrap().starts_with("frontier"));
}
