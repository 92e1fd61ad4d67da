//! The model of runs, and the searches against it and each other.

use std::collections::HashSet;

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use tilecount_bitboard::{Region, Size, Surface};
use tilecount_formats::read;
use tilecount_puzzle::reach::{self, Balance, Engine, State, StepError, Target, run, step};
use tilecount_search::{Control, Error};

const ENGINES: [Engine; 3] = [Engine::Dfs, Engine::DfsWithoutMemo, Engine::Frontier];
const EVEN: Balance = Balance { least: 0, most: 0 };

fn control() -> Control {
    Control::new(1 << 30)
}

fn target(spec: &str) -> Target {
    Target::new(&read::board(spec).unwrap()).unwrap()
}

fn subset(size: Size, mut has: impl FnMut(usize) -> bool) -> Region {
    let mut region = Region::empty(size, Surface::Plane).unwrap();
    (0..size.volume()).filter(|&at| has(at)).for_each(|at| _ = region.insert(size.cell(at)));
    region
}

#[test]
fn the_last_row_and_column_are_on_the_board() {
    let empty = State::empty(8, 8).unwrap();
    let state = step(&empty, [(7, 7), (7, 6)]).unwrap();
    assert_eq!(state.covered().collect::<Vec<_>>(), [(7, 6), (7, 7)]);
    assert_eq!(step(&empty, [(7, 7), (7, 8)]), Err(StepError::OffBoard((7, 8))));
    assert_eq!(step(&empty, [(-1, 0), (0, 0)]), Err(StepError::OffBoard((-1, 0))));
    assert!(State::empty(1 << 20, 1 << 20).is_err());
}

#[test]
fn states_are_sets_of_squares() {
    let empty = State::empty(2, 2).unwrap();
    let across = run(&empty, [[(0, 0), (0, 1)], [(1, 0), (1, 1)]]).unwrap();
    assert_eq!(Ok(across), run(&empty, [[(1, 1), (0, 1)], [(0, 0), (1, 0)]]));
}

#[test]
fn a_run_stops_at_its_first_illegal_placement() {
    let empty = State::empty(2, 3).unwrap();
    for (domino, message) in [
        ([(0, 2), (1, 0)], "0,2 and 1,0 are not adjacent"),
        ([(1, 1), (1, 1)], "1,1 and 1,1 are not adjacent"),
        ([(1, 1), (0, 1)], "0,1 is already covered"),
        ([(1, 1), (2, 1)], "2,1 is off the board"),
    ] {
        let error = run(&empty, [[(0, 0), (0, 1)], domino, [(9, 9), (9, 9)]]).unwrap_err();
        assert_eq!(error.to_string(), format!("placement 2 is illegal: {message}"));
    }
}

#[test]
fn every_engine_reaches_just_the_states_that_steps_reach() {
    let size = Size::flat(3, 4);
    let squares = || (0..3).flat_map(|row| (0..4).map(move |column| (row, column)));
    let mut pending = vec![State::empty(3, 4).unwrap()];
    let mut reached: HashSet<State> = pending.iter().cloned().collect();
    while let Some(state) = pending.pop() {
        let dominoes = squares().flat_map(|a| squares().map(move |b| [a, b]));
        let next = dominoes.filter_map(|domino| step(&state, domino).ok());
        pending.extend(next.filter(|next| reached.insert(next.clone())));
    }
    let literal = reach::literal(&target("3x4"), Engine::Dfs, &control()).unwrap();
    assert_eq!(literal.states, reached.len().into());
    let bits = |state: &State| state.covered().map(|(r, c)| 1 << (4 * r + c)).sum();
    let reached: HashSet<usize> = reached.iter().map(bits).collect();
    for set in 0..1 << 12 {
        let target = Target::new(&subset(size, |at| set >> at & 1 == 1)).unwrap();
        for engine in ENGINES {
            let report = reach::search(&target, engine, &control()).unwrap();
            assert_eq!(report.run.is_some(), reached.contains(&set), "{set:012b} by {engine:?}");
            assert_eq!(report.balance, EVEN);
        }
    }
}

#[test]
fn every_engine_agrees_with_a_maximum_matching_on_random_targets() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut verdicts = HashSet::new();
    for _ in 0..200 {
        let size = Size::flat(random.random_range(1..8), random.random_range(1..8));
        let region = subset(size, |_| random.random_bool(0.92));
        let target = Target::new(&region).unwrap();
        let is_perfect = 2 * target.longest_run(&control()).unwrap().len() == region.area();
        verdicts.insert(is_perfect);
        for engine in ENGINES {
            let report = reach::search(&target, engine, &control()).unwrap();
            assert_eq!(report.run.is_some(), is_perfect, "{region:?} by {engine:?}");
        }
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn no_run_reaches_the_mutilated_board_and_the_controls_are_reached() {
    let mutilated = target("mutilated:8");
    assert_eq!(mutilated.balance(), -2);
    assert_eq!(mutilated.longest_run(&control()).unwrap().len(), 30);
    for engine in ENGINES {
        let report = reach::search(&mutilated, engine, &control()).unwrap();
        assert_eq!((report.run, report.balance, report.engine), (None, EVEN, engine));
    }
    assert_eq!(reach::controls(Size::flat(8, 8), Engine::Dfs, 0, &control()), Ok(32 * 32));
    assert_eq!(reach::controls(Size::flat(10, 10), Engine::Dfs, 5, &control()), Ok(5));
}

#[test]
fn both_engines_exhaust_a_larger_board_and_auto_gives_way_to_the_frontier() {
    for (spec, asked, used) in [
        ("mutilated:14", Engine::Dfs, Engine::Dfs),
        ("mutilated:8", Engine::Auto, Engine::Dfs),
        ("mutilated:30", Engine::Auto, Engine::Frontier),
    ] {
        let report = reach::search(&target(spec), asked, &control()).unwrap();
        assert_eq!((report.run, report.balance, report.engine), (None, EVEN, used));
    }
}

#[test]
fn the_literal_search_confirms_the_largest_small_case() {
    let report = reach::literal(&target("mutilated:4x6"), Engine::Dfs, &control()).unwrap();
    assert_eq!((report.run, report.balance), (None, EVEN));
    assert!(
        reach::literal(&target("mutilated:4x5"), Engine::Dfs, &control()).unwrap().run.is_some()
    );
}

#[test]
fn long_and_empty_boards_are_searched_depth_first() {
    for (spec, dominoes) in [("2x100000", 100_000), ("0x0", 0)] {
        let report = reach::search(&target(spec), Engine::Dfs, &control()).unwrap();
        assert_eq!(report.run.unwrap().len(), dominoes);
    }
}

#[test]
fn a_search_answers_to_its_limits() {
    let large = target("mutilated:30");
    let refused = reach::search(&large, Engine::Dfs, &Control::new(1 << 20));
    assert!(matches!(refused, Err(Error::Memory { .. })), "{refused:?}");
    let stopped = control();
    stopped.interrupt();
    assert_eq!(reach::search(&large, Engine::DfsWithoutMemo, &stopped), Err(Error::Interrupted));
}
