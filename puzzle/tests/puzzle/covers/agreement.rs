//! Every engine, order and pruning rule on problems that have no geometry.

use std::sync::Arc;

use num_rational::BigRational;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use tilecount_formats::cover::Form;
use tilecount_puzzle::{Counting, Puzzle};
use tilecount_search::Error;
use tilecount_search::count::{self, Engine, Options};
use tilecount_search::dfs::Rule;
use tilecount_search::order::Scan;
use tilecount_search::problem::NoHints;

use super::{by, count, puzzle, random, read_back, tuned, whole};
use crate::common::{control, naive, random_case};

/// Returns whether the determinant engine took the problem. It alone may decline.
#[track_caller]
fn check(puzzle: &Puzzle, expected: &BigRational, text: &str) -> bool {
    let mut ways = vec![Counting::default(), tuned(|how| how.no_memo = true)];
    for scan in Scan::STRUCTURAL {
        ways.extend(["dfs", "frontier"].map(|engine| by(engine, scan.name())));
    }
    let rules = Rule::ALL.into_iter().map(|rule| rule.name()).chain(["none", "all"]);
    ways.extend(rules.map(|rules| tuned(|how| how.prune = Some(rules.into()))));
    for counting in ways {
        assert_eq!(count(puzzle, &counting).as_ref(), Ok(expected), "{counting:?}\n{text}");
    }
    let by_determinant = count(puzzle, &by("determinant", "auto"));
    if !matches!(by_determinant, Err(Error::Declined(_))) {
        assert_eq!(by_determinant.as_ref(), Ok(expected), "determinant\n{text}");
    }
    by_determinant.is_ok()
}

#[test]
fn random_dlx_files_agree_with_trying_every_set_of_options() {
    let mut solvable = 0;
    for seed in 0..160 {
        let (text, expected) = random::dlx(seed);
        check(&puzzle(&text, Form::Dlx, None), &whole(expected), &text);
        solvable += usize::from(expected > 1);
    }
    assert!(solvable > 50, "{solvable}");
}

#[test]
fn random_graphs_agree_with_trying_every_set_of_edges_in_every_form() {
    let mut determinants = 0;
    for seed in 0..90 {
        let graph = random::Graph::new(seed);
        let (tiles, spare) =
            [("edge", 0), ("edge", 0), ("vertex,edge", 8), ("edge,vertex=0..2", 2)]
                [seed as usize % 4];
        let (expected, text) = (graph.matchings(spare), graph.dimacs());
        determinants +=
            usize::from(check(&puzzle(&text, Form::Dimacs, Some(tiles)), &expected, &text));
        let plain = (!seed.is_multiple_of(3)).then(|| (graph.graph6(), Form::Graph6));
        for (text, form) in
            plain.into_iter().chain(graph.edge_list().map(|list| (list, Form::Edges)))
        {
            let found = count(&puzzle(&text, form, Some(tiles)), &Counting::default());
            assert_eq!(found.unwrap(), expected, "{text}");
        }
    }
    assert!(determinants > 20, "{determinants}");
}

#[test]
fn with_its_cells_shuffled_a_problem_has_the_same_count_or_is_declined() {
    let mut determinants = 0;
    let dominoes = ["6x6", "aztec:3", "cylinder:4x5", "torus:4x4", "moebius:3x4"].map(|board| {
        let puzzle = Puzzle::named(board, "domino").unwrap();
        let expected = count::count(&puzzle, &Options::default(), &control()).unwrap().total;
        (puzzle, expected)
    });
    let others = (0..100).map(random_case).map(|(region, tiles)| {
        (Puzzle::new(&region, &tiles).unwrap(), naive(&region, &tiles).into())
    });
    for ((puzzle, expected), seed) in dominoes.into_iter().chain(others).zip(0..) {
        let mut numbers: Vec<u32> = (0..puzzle.cell_count() as u32).collect();
        numbers.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let shuffled = puzzle.renumbered(&numbers, Arc::new(NoHints));
        for engine in Engine::ALL.map(Some).into_iter().chain([None]) {
            match count::count(&shuffled, &Options { engine, ..Options::default() }, &control()) {
                Err(Error::Declined(_)) if engine == Some(Engine::Determinant) => continue,
                found => assert_eq!(found.unwrap().total, expected, "seed {seed}, {engine:?}"),
            }
            determinants += usize::from(engine == Some(Engine::Determinant));
        }
    }
    assert!(determinants >= 3, "{determinants}");
}

#[test]
fn an_exported_board_reads_back_to_the_same_count() {
    for seed in 0..60 {
        let (region, tiles) = random_case(seed);
        let back = read_back(&Puzzle::new(&region, &tiles).unwrap(), seed);
        check(&back, &whole(naive(&region, &tiles)), &format!("seed {seed}"));
    }
}

#[test]
fn a_shuffled_puzzle_keeps_its_pieces_symmetries_and_solidity() {
    for (board, tiles, symmetries) in [("6x10", "pentominoes=1", 4), ("3x3x3", "soma", 48)] {
        let board = Puzzle::named(board, tiles).unwrap();
        let back = read_back(&board, 1);
        assert_eq!((back.cell_count(), back.budgets()), (board.cell_count(), board.budgets()));
        assert_eq!(back.symmetries().count(), symmetries);
        assert_eq!(back.hints().is_solid(), board.hints().is_solid());
    }
}
