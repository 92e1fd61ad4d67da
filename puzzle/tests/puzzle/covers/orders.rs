//! Scan orders: that each is sound on every grid, and that a good one is found.

use tilecount_formats::cover::Form;
use tilecount_puzzle::{Puzzle, Run, Statement};
use tilecount_search::frontier::Index;
use tilecount_search::order::{Order, Scan};
use tilecount_search::{Control, Error};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{by, count, puzzle, read_back, tuned, whole};
use crate::common::control;

/// The tilings of the cells in `free`, by listing them.
fn listed(placements: &[u64], free: u64) -> u64 {
    let fits = |&&cells: &&u64| cells & !free == 0 && cells & free & free.wrapping_neg() != 0;
    let after = |cells: &u64| listed(placements, free & !cells);
    if free == 0 { 1 } else { placements.iter().filter(fits).map(after).sum() }
}

#[test]
fn every_order_counts_triangles_and_hexagons_with_holes() {
    let boards = ["triangle:5", "hexagon:2", "parallelogram:3x4", "trapezoid:3x5"];
    let tiles =
        ["moniamond,triamond", "lozenge,triamond", "lozenge", "dihex", "monohex,stone", "trihexes"];
    let mut tileable = 0;
    for seed in 0..48 {
        let mut statement = Statement::default();
        statement.board = boards[seed % 4].into();
        statement.tiles.tiles = Some(tiles[seed / 4 % 6].into());
        let cells = statement.puzzle(&control()).unwrap().cells().to_vec();
        let holes = cells.choose_multiple(&mut ChaCha8Rng::seed_from_u64(seed as u64), seed % 5);
        statement.reading.remove = holes.map(ToString::to_string).collect();
        let puzzle = statement.puzzle(&control()).unwrap();
        let masks = puzzle.covers().iter().map(|cells| cells.iter().map(|cell| 1 << cell).sum());
        let expected = listed(&masks.collect::<Vec<u64>>(), (1 << puzzle.cell_count()) - 1);
        for scan in Scan::ALL.into_iter().filter(|&scan| scan != Scan::Layers) {
            for engine in ["dfs", "frontier"] {
                let found = count(&puzzle, &by(engine, scan.name()));
                assert_eq!(found, Ok(whole(expected)), "{engine} by {scan}: {statement:?}");
            }
        }
        tileable += usize::from(expected > 0);
    }
    assert!(tileable > 20, "{tileable}");
}

#[test]
fn the_three_axes_of_a_hexagon_cost_the_same_from_both_ends() {
    for tiles in ["lozenge,triamond", "dihex,stone"] {
        let puzzle = Puzzle::named("hexagon:3", tiles).unwrap();
        let states = |scan: &str| {
            let order = Order::by(&puzzle, scan.parse().unwrap(), &control()).unwrap();
            Index::new(&puzzle, order, &control()).unwrap().states()
        };
        for axis in ["rows", "diagonals", "antidiagonals"] {
            assert_eq!([states(axis), states(&format!("{axis}-reversed"))], [states("rows"); 2]);
        }
    }
}

#[test]
fn an_order_that_means_nothing_is_refused_by_name() {
    let graph = puzzle("a b", Form::Edges, None);
    for (puzzle, order) in [
        (&graph, "rows"),
        (&graph, "arms"),
        (&Puzzle::named("hexagon:2", "lozenge").unwrap(), "layers"),
    ] {
        let refusal = count(puzzle, &by("auto", order)).unwrap_err().to_string();
        assert!(refusal.contains(&format!("--order {order} means nothing")), "{refusal}");
    }
}

#[test]
fn structure_alone_finds_an_order_about_as_good_as_the_boards() {
    let cases = [
        ("6x30", "tetrominoes"),
        ("12x12", "monomino,domino"),
        ("12x12", "I3"),
        ("7x13", "monomino=1,L3"),
        ("3x3x12", "domino"),
        ("cylinder:20x6", "L3"),
        ("aztec:7", "domino,O4"),
        ("triangle:12", "stone,bone"),
        ("hexagon:5", "lozenge"),
    ];
    for (name, tiles) in cases {
        let board = Puzzle::named(name, tiles).unwrap();
        let states = |puzzle: &Puzzle| Index::best(puzzle, &control()).unwrap().states();
        let (known, found) = (states(&board), states(&read_back(&board, 1)));
        assert!(found <= 3.0 * known, "{name} by {tiles}: {found} states against {known}");
    }
}

#[test]
fn a_strip_needs_little_memory_up_to_symmetry_whichever_way_it_lies() {
    let counting = tuned(|how| (how.distinct, how.engine) = (true, Some("frontier".into())));
    let distinct = |board: &str| {
        let puzzle = Puzzle::named(board, "domino").unwrap();
        puzzle.count(&counting, &Run::default(), &Control::new(32 << 20), &|_| {}).unwrap().count
    };
    assert_eq!(distinct("2x100"), "286573922023384182100".parse().unwrap());
    assert_eq!(distinct("4x40"), distinct("40x4"));
    assert_eq!(distinct("60x2x2"), distinct("2x2x60"));
    assert!(distinct("cylinder:2x60") > whole(0));
}

#[test]
fn every_order_answers_to_the_limits() {
    let puzzle = Puzzle::named("40x40", "domino").unwrap();
    let stopped = control();
    stopped.interrupt();
    for scan in Scan::ALL {
        assert_eq!(Order::by(&puzzle, scan, &stopped), Err(Error::Interrupted));
        let refusal = Order::by(&puzzle, scan, &Control::new(10_000));
        assert!(matches!(refusal, Err(Error::Memory { .. })), "{scan}");
    }
}
