//! The frontier engine's shortcuts, each against the plain index.

use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_puzzle::{Puzzle, Statement};
use tilecount_search::count::{Answer, Engine, Options, Stats, answer};
use tilecount_search::frontier::hashed::{Contest, States};
use tilecount_search::frontier::{Arithmetic, Index, Side};
use tilecount_search::order::{Order, Scan};
use tilecount_search::runs::recount;
use tilecount_search::{Control, Problem};

use crate::common::{control, problem};

/// A board with no limits on its tiles, and one of its orders. Most are the same after a half-turn.
fn random_case(seed: u64) -> (Puzzle, Order) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (rows, columns) = (rng.random_range(1..=5), rng.random_range(2..=6));
    let squares = [
        "monomino",
        "domino",
        "L3",
        "I3",
        "O4",
        "S4",
        "T4",
        "tetrominoes",
        "X5,Z5",
        "#.#",
        "###/#.#/###",
        "bars",
        "rectangles",
    ];
    let (kind, names): (_, &[&str]) = match rng.random_range(0..10) {
        0 => ("torus:", &squares[..7]),
        1 => ("parallelogram:", &["moniamond", "lozenge", "triamond", "tetriamonds"]),
        2 => ("parallelogram:", &["monohex", "dihex", "stone", "bone"]),
        _ => ("", &squares),
    };
    let (rows, columns) =
        if kind.is_empty() { (rows, columns) } else { (rows.min(3), columns.min(4)) };
    let mut statement = Statement::default();
    statement.board = format!("{kind}{rows}x{columns}");
    let count = rng.random_range(2..=3);
    let mut tiles: Vec<&str> = names.choose_multiple(rng, count).copied().collect();
    if let Some(family) = tiles.iter().copied().find(|name| name.ends_with('s')) {
        tiles.retain(|&name| name == family || name == "L3");
    }
    statement.tiles.tiles = Some(tiles.join(","));
    for _ in 0..rng.random_range(0..3) * usize::from(kind.is_empty()) {
        let (row, column) = (rng.random_range(0..rows), rng.random_range(0..columns));
        let image = (rows - 1 - row, columns - 1 - column);
        let holes = [(row, column), image].map(|(row, column)| format!("{row},{column}"));
        statement.reading.remove.extend(holes.into_iter().take(rng.random_range(1..6)));
    }
    statement.reading.remove.sort();
    statement.reading.remove.dedup();
    let puzzle = statement.puzzle(&control()).unwrap();
    let scan = *[Scan::Rows, Scan::Columns, Scan::Diagonals].choose(rng).unwrap();
    let order = Order::by(&puzzle, scan, &control()).unwrap();
    (puzzle, order)
}

fn count(index: &Index) -> BigUint {
    index.count(None, &control()).unwrap().remove(0)
}

fn hashed(problem: &Problem, order: &Order, states: States) -> Option<BigUint> {
    let mut contest = Contest::new(problem, vec![order.clone()], states, &control()).unwrap();
    contest.advance(u64::MAX, &control()).unwrap().map(|found| found.count.into())
}

#[test]
fn every_shortcut_counts_as_the_plain_index_does() {
    let mut taken = [0; 4];
    for seed in 0..250 {
        let (problem, order) = random_case(seed);
        let plain = Index::new(&problem, order.clone(), &control()).unwrap();
        let (expected, side) = (count(&plain), [Side::First, Side::Last][seed as usize % 2]);
        let half = plain.half(&problem, side, None, &control()).unwrap();
        let found = [
            half.as_ref().map(count),
            Index::open(&problem, order.clone(), 1 << 18, &control()).unwrap().as_ref().map(count),
            hashed(&problem, &order, States::Covered),
            hashed(&problem, &order, States::Open),
        ];
        for (shortcut, found) in found.into_iter().enumerate() {
            assert!(found.iter().all(|found| *found == expected), "{seed} {shortcut}");
            taken[shortcut] += usize::from(found.is_some() && expected > 1u32.into());
        }
    }
    assert!(taken.iter().all(|&cases| cases >= 50), "{taken:?}");
}

#[test]
fn half_a_pass_serves_long_counts_remainders_and_bounds() {
    for (board, tiles) in [("13x31", "monomino,domino"), ("7x12", "tetrominoes")] {
        let problem = problem(board, tiles);
        let plain = Index::best(&problem, &control()).unwrap();
        let half = plain.half(&problem, Side::Last, None, &control()).unwrap().unwrap();
        let (expected, run) = (count(&plain), |how| half.run(how, &control()).unwrap().remove(0));
        assert_eq!(run(Arithmetic::Exact), expected);
        for modulus in [65_521, 1_000_000_000_039] {
            assert_eq!(run(Arithmetic::Modulo(modulus)), &expected % modulus);
        }
        assert!((expected.clone()..&expected << 8).contains(&run(Arithmetic::UpperBound)));
    }
}

#[test]
fn hashed_layers_of_many_parts_agree_and_give_up_at_their_limits() {
    let cases = [("10x15", "Y5", States::Covered), ("6x6", "hexominoes", States::Open)];
    for (board, tiles, states) in cases {
        let problem = problem(board, tiles);
        let order = Order::cheapest(&problem, &control()).unwrap();
        let expected = count(&Index::new(&problem, order.clone(), &control()).unwrap());
        assert_eq!(hashed(&problem, &order, states), Some(expected));
        let small = Control::new(1 << 30);
        let mut contest = Contest::new(&problem, vec![order], states, &small).unwrap();
        let _others = small.reserve(small.available() - (100 << 10)).unwrap();
        assert!(
            contest.advance(u64::MAX, &small).unwrap().is_none() && contest.forecast().is_none()
        );
    }
    // Fibonacci's numbers pass 2^128 at 2x186.
    for (length, fits) in [(185, true), (186, false)] {
        let problem = problem(&format!("2x{length}"), "domino");
        let order = Order::cheapest(&problem, &control()).unwrap();
        let expected = count(&Index::new(&problem, order.clone(), &control()).unwrap());
        assert_eq!(hashed(&problem, &order, States::Covered), fits.then_some(expected));
    }
}

fn counted(board: &str, tiles: &str, expected: &str) -> (Puzzle, Answer) {
    let mut statement = Statement::default();
    (statement.board, statement.tiles.tiles) = (board.into(), Some(tiles.into()));
    let problem = statement.puzzle(&control()).unwrap();
    let first = answer(&problem, &Options::default(), &control()).unwrap();
    assert_eq!(first.clone().counted(&problem, None).total.to_string(), expected);
    (problem, first)
}

#[test]
fn rigid_tiles_are_hashed_and_then_counted_again_by_the_search() {
    // OEIS A279887.
    let (_, Answer { stats, .. }) = counted("sphinx:8", "sphinx", "2614508085");
    assert!(matches!(stats, Stats::Frontier { index_nodes: 0, .. }));
    // The search of order 8 takes seconds, so order 6 stands in, as if it had been a vast count.
    let (problem, mut first) = counted("sphinx:6", "sphinx", "71838");
    first.engine = Some(Engine::Frontier);
    first.stats = Stats::Frontier { states: u64::MAX, widest_layer: 1, index_nodes: 0 };
    assert_eq!(recount(&problem, &Options::default(), &first, &control()).unwrap(), "dfs");
}

#[test]
fn tiles_stay_open_in_a_second_count_only_where_the_plain_index_is_out_of_reach() {
    // OEIS A182275.
    let expected = "59647666241586874002530830848160043213559146735474";
    let (problem, first) = counted("12x12", "rectangles", expected);
    let route = recount(&problem, &Options::default(), &first, &control()).unwrap();
    assert!(route.contains("backwards, with open tiles"), "{route}");
}
