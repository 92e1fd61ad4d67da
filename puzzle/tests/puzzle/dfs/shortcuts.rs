//! The quicker ways to search, against the plain one.

use std::sync::Arc;

use num_bigint::BigUint;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::Orient;
use tilecount_formats::read;
use tilecount_puzzle::{Puzzle, Rules};
use tilecount_search::dfs::{Options, Rule};
use tilecount_search::problem::{Budget, Builder, Hints, Use};

use super::random::tilings;
use super::{by_rows, on_threads, search, with_rules};
use crate::common::{control, problem};

/// Makes the search branch on the tightest cell.
struct Solid;

impl Hints for Solid {
    fn is_solid(&self) -> bool {
        true
    }
}

#[test]
fn branching_on_the_tightest_cell_keeps_colours_and_needs() {
    let (board, mut tiled) = (problem("2x3x5", "P5"), 0);
    for seed in 0..12 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut builder = Builder::new(board.cell_count()).unwrap();
        let budgets = [Budget::NEED, Budget::shared(3), Budget::sum(1, 1), Budget::sum(0, 1)];
        let ids = budgets.map(|budget| builder.budget(budget).unwrap());
        for cells in
            board.covers().iter().filter(|cells| !(cells[1] + seed as u32).is_multiple_of(3))
        {
            let mut uses = Vec::new();
            for (budget, Budget { max, .. }) in ids.into_iter().zip(budgets) {
                let amount = random.random_range(1..=max);
                uses.extend(random.random_ratio(1, 4).then_some(Use { budget, amount }));
            }
            builder.place(cells, &uses).unwrap();
        }
        builder.hints(Arc::new(Solid));
        let problem = builder.finish().unwrap();
        let expected = tilings(&problem).unwrap().len();
        assert_eq!(search(&problem, &Options::default()).0, expected.into(), "seed {seed}");
        tiled += usize::from(expected > 0);
    }
    assert!(tiled >= 3, "{tiled}");
}

/// A board with a few random cells taken out.
fn holed(board: &str, holes: usize, tiles: &str, rules: &Rules, random: &mut ChaCha8Rng) -> Puzzle {
    let mut region = read::board(board).unwrap();
    for _ in 0..holes {
        region.remove(*region.cells().collect::<Vec<_>>().choose(random).unwrap());
    }
    let tiles = read::tiles(tiles, Orient::Free, &region).unwrap();
    Puzzle::with_rules(&region, &tiles, rules, &control()).unwrap()
}

#[test]
fn branching_on_the_tightest_cell_agrees_with_the_scan_as_its_tables_narrow() {
    let (random, mut tiled) = (&mut ChaCha8Rng::seed_from_u64(0), 0);
    for (board, holes, tiles) in [
        ("3x3x3", 0, "pentominoes=0..1,domino=1"),
        ("2x4x4", 2, "pentominoes=0..1"),
        ("2x3x5", 0, "P5=1..3,L5,V5,N5=0..1"),
        ("2x4x5", 0, "L5,U5=2"),
    ] {
        let problem = holed(board, holes, tiles, &Rules::default(), random);
        let scanned =
            search(&problem, &Options { order: by_rows(&problem), ..Options::default() }).0;
        assert_eq!(search(&problem, &Options::default()).0, scanned, "{board} by {tiles}");
        tiled += usize::from(scanned > BigUint::ZERO);
    }
    assert!(tiled >= 3, "{tiled}");
}

#[test]
fn a_subtree_has_the_same_nodes_breadth_first_as_depth_first() {
    let (random, mut long) = (&mut ChaCha8Rng::seed_from_u64(0), 0);
    for (board, holes, tiles, tatami, rules) in [
        ("8x5", 0, "pentominoes=0..1", false, "dead-cell"),
        ("10x4", 0, "F5=1,I5=1,L5=1,N5=1,P5=1,T5=1,U5=1,Y5=1", false, "none"),
        ("6x5", 2, "T4=2,L4,S4=0..2,I4,O4", false, "none"),
        ("6x5", 0, "tetrominoes,domino=1", true, "dead-cell"),
        ("cylinder:6x4", 0, "tetrominoes", false, "dead-cell"),
        ("3x3x3", 3, "L4,T4", false, "dead-cell"),
    ] {
        let mut counted = Rules::default();
        counted.tatami = tatami;
        let problem = holed(board, holes, tiles, &counted, random);
        let [batched, plain] = [false, true].map(|is_recount| {
            let options = with_rules(rules.parse().unwrap());
            let options =
                Options { no_memo: true, is_recount, order: by_rows(&problem), ..options };
            let (count, stats) = on_threads(1, || search(&problem, &options));
            (count, stats.live_nodes, stats.nodes_by_depth)
        });
        assert_eq!(batched, plain, "{board} by {tiles}");
        long += usize::from(plain.0 > BigUint::ZERO && plain.2.iter().sum::<u64>() > 10_000);
    }
    // A depth is batched only once a few thousand nodes have been sampled.
    assert!(long >= 3, "{long}");
}

#[test]
fn a_tight_colouring_is_picked_and_cuts_no_tiling() {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    for (board, holes, tiles) in [
        ("8x8", 0, "I3,monomino=1"),
        ("9x9", 0, "I4,monomino=1"),
        ("9x9", 1, "I3,monomino=2"),
        ("mutilated:8", 0, "domino,monomino=2"),
        ("mutilated:8", 1, "domino,monomino=0..3"),
        ("8x5", 0, "pentominoes=0..1"),
    ] {
        let problem = holed(board, holes, tiles, &Rules::default(), random);
        let (count, stats) = search(&problem, &with_rules("parity,dead-cell".parse().unwrap()));
        let (expected, plain) =
            search(&problem, &Options { is_recount: true, ..Options::default() });
        assert_eq!(count, expected, "{board} by {tiles}");
        assert!(stats.pruned[Rule::Parity] > 0 && !plain.rules.contains(Rule::Parity), "{board}");
    }
    let rules = |tiles| search(&problem("8x8", tiles), &Options::default()).1.rules;
    assert!(
        rules("I3,monomino=1").contains(Rule::Parity) && !rules("domino").contains(Rule::Parity)
    );
}
