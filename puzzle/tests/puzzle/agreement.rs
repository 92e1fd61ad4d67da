//! Every engine, order, rule set and thread count against a naive counter, on seeded random cases.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::{Laid, control, each_tiling, naive, problem, random_case};
use num_bigint::BigUint;
use tilecount_bitboard::{Cell, Orient, Region, Surface, TileSet, Turn};
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;
use tilecount_puzzle::Rules;
use tilecount_search::count::{Counted, Engine, Options, count};
use tilecount_search::dfs::{Pruning, Rule};
use tilecount_search::frontier::{Index, count_prefixes, explore};
use tilecount_search::order::{Order, Scan};
use tilecount_search::{Control, Error, determinant};

const SEARCHES: [Option<Engine>; 3] = [None, Some(Engine::Dfs), Some(Engine::Frontier)];

fn rules(tatami: bool, by: Vec<String>) -> Rules {
    let mut rules = Rules::default();
    (rules.tatami, rules.by) = (tatami, by);
    rules
}

fn counted(problem: &tilecount_search::Problem, options: Options) -> Counted {
    count(problem, &options, &control()).unwrap()
}

fn by(engine: Option<Engine>) -> Options {
    Options { engine, ..Options::default() }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn every_engine_order_and_rule_set_agrees_with_the_naive_counter() {
    let (mut tileable, mut determinants) = (0, 0);
    for seed in 0..400 {
        let (region, tiles) = random_case(seed);
        let (problem, expected) = (Puzzle::new(&region, &tiles).unwrap(), naive(&region, &tiles));
        let mut ways: Vec<Options> = Vec::new();
        for scan in Scan::ALL.map(Some).into_iter().chain([None]) {
            ways.extend(SEARCHES.map(|engine| Options { scan, ..by(engine) }));
        }
        let some = Rule::ALL.into_iter().zip(0..).filter(|(_, bit)| seed >> bit & 1 == 1);
        for rules in [Pruning::NONE, Pruning::ALL, some.map(|(rule, _)| rule).collect()] {
            ways.extend([false, true].map(|no_memo| Options {
                rules: Some(rules),
                no_memo,
                ..by(None)
            }));
        }
        if determinant::Kasteleyn::new(&problem, &control()).is_ok() {
            ways.push(by(Some(Engine::Determinant)));
            determinants += 1;
        }
        on_threads(1 + seed as usize % 3, || {
            for options in ways {
                let found = counted(&problem, options.clone()).total;
                assert_eq!(found, expected.into(), "seed {seed}, {options:?}");
            }
        });
        tileable += usize::from(expected > 0);
    }
    assert!(tileable > 150 && determinants > 0, "{tileable} tileable, {determinants} determinants");
}

#[test]
fn the_engines_agree_on_boards_too_large_to_list() {
    let boards = [
        ("9x9", "trominoes"),
        ("8x9", "tetrominoes"),
        ("13x13", "monomino,domino"),
        ("5x400", "monomino,L3"),
        ("3x3x8", "domino"),
        ("klein:4x8", "L4"),
        ("torus:6x6", "monomino=2,domino"),
        ("aztec:7", "domino,O4"),
    ];
    for (board, tiles) in boards {
        let problem = problem(board, tiles);
        let expected = counted(&problem, by(Some(Engine::Dfs))).total;
        assert_ne!(expected, BigUint::ZERO);
        for threads in [1, 3] {
            let found = on_threads(threads, || counted(&problem, by(Some(Engine::Frontier))));
            assert_eq!(found.total, expected, "{board} {tiles}");
        }
        for modulus in [1u128, 2, 1000, 1_000_000_007, 1 << 50, u64::MAX.into(), u128::MAX] {
            let options = Options { modulus: Some(modulus.into()), ..by(Some(Engine::Frontier)) };
            assert_eq!(
                counted(&problem, options).total,
                &expected % modulus,
                "{board} mod {modulus}"
            );
        }
    }
}

fn is_tatami(tiling: &[&Laid]) -> bool {
    let owner: BTreeMap<Cell, usize> = tiling
        .iter()
        .enumerate()
        .flat_map(|(tile, laid)| laid.1.iter().map(move |&c| (c, tile)))
        .collect();
    owner.keys().all(|&cell| {
        let square = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(r, c)| cell + Cell::flat(r, c));
        square.iter().filter_map(|cell| owner.get(cell)).collect::<BTreeSet<_>>().len() < 4
    })
}

#[test]
fn tallies_and_the_tatami_rule_agree_with_filtering_a_list() {
    let region = read::board("4x4").unwrap();
    // This heptomino touches itself at a corner.
    let touching = read::tiles("###/#.#/##.,monomino,domino", Orient::Free, &region).unwrap();
    for (region, tiles) in (1000..1250).map(random_case).chain([(region, touching)]) {
        let tatami = region.surface() == Surface::Plane;
        let mut expected = BTreeMap::new();
        each_tiling(&region, &tiles, &mut |tiling| {
            if !tatami || is_tatami(tiling) {
                let copies = tiling.iter().filter(|tile| tile.0 == 0).count();
                *expected.entry(copies).or_insert(BigUint::ZERO) += 1u32;
            }
        });
        let problem = Puzzle::with_rules(
            &region,
            &tiles,
            &rules(tatami, vec![tiles.pieces[0].name.clone()]),
            &control(),
        )
        .unwrap();
        for engine in SEARCHES {
            let found = counted(&problem, by(engine)).by.into_iter().enumerate();
            let found: BTreeMap<_, _> =
                found.filter(|(_, count)| *count != BigUint::ZERO).collect();
            assert_eq!(found, expected, "{engine:?} {region:?} {tiles:?}");
        }
    }
}

/// Counts the least image of each tiling. `None` if tiles are not told apart by their cells.
fn classes_by_listing(region: &Region, tiles: &TileSet) -> Option<usize> {
    let (size, surface) = (region.size(), region.surface());
    let far = tiles
        .pieces
        .iter()
        .flat_map(|piece| &piece.poses)
        .flat_map(|pose| pose.far_corner().axes());
    if surface.joins_columns() && 2 * far.max().unwrap() as usize >= size.rows.min(size.columns) {
        return None;
    }
    let is_closed = |turn: Turn| {
        tiles.pieces.iter().all(|piece| {
            let turned = piece.poses.iter().map(|pose| pose.turned(turn));
            turned.clone().all(|pose| {
                tiles.pieces.iter().any(|p| p.copies == piece.copies && p.poses.contains(&pose))
            })
        })
    };
    let motions: Vec<_> = region.symmetries().filter(|motion| is_closed(motion.turn)).collect();
    let mut classes = BTreeSet::new();
    each_tiling(region, tiles, &mut |tiling| {
        let images = motions.iter().map(|motion| {
            let moved =
                |tile: &&Laid| tile.1.iter().map(|&cell| region.wrap(motion.apply(cell))).collect();
            tiling.iter().map(moved).collect::<BTreeSet<BTreeSet<Cell>>>()
        });
        classes.insert(images.min());
    });
    Some(classes.len())
}

#[test]
fn burnside_agrees_with_canonical_forms() {
    let joined =
        ["torus:4x4", "cylinder:3x4", "moebius:3x4", "moebius:4x3", "klein:4x4", "klein:3x4"];
    let joined = joined
        .into_iter()
        .flat_map(|board| ["domino", "L3", "monomino=1,L3"].map(|tiles| (board, tiles)));
    let joined = joined.map(|(board, tiles)| {
        let region = read::board(board).unwrap();
        let tiles = read::tiles(tiles, Orient::Free, &region).unwrap();
        (region, tiles)
    });
    let mut compared = 0;
    for (region, tiles) in (2000..2250).map(random_case).chain(joined) {
        let problem = Puzzle::new(&region, &tiles).unwrap();
        let found = SEARCHES
            .map(|engine| counted(&problem, Options { distinct: true, ..by(engine) }).total);
        let expected =
            classes_by_listing(&region, &tiles).inspect(|&n| compared += usize::from(n > 1));
        let expected = expected.map_or(found[0].clone(), BigUint::from);
        assert!(
            found.iter().all(|found| *found == expected),
            "{found:?} {expected} {region:?} {tiles:?}"
        );
        let options = Options { distinct: true, modulus: Some(4u32.into()), ..by(None) };
        assert_eq!(counted(&problem, options).total, expected % 4u32);
    }
    assert!(compared > 40, "{compared}");
}

#[test]
fn one_pass_counts_every_length_of_a_strip() {
    for (tiles, tatami) in [
        ("tetrominoes", false),
        ("monomino=2,domino", false),
        ("monomino,domino", true),
        ("T4", false),
    ] {
        let strip = |rows: usize| {
            let region = read::board(&format!("{rows}x4")).unwrap();
            let tiles = read::tiles(tiles, Orient::Free, &region).unwrap();
            Puzzle::with_rules(&region, &tiles, &rules(tatami, Vec::new()), &control()).unwrap()
        };
        let (long, mut found) = (strip(13), Vec::new());
        let prefixes: Vec<usize> = (0..=13).map(|rows| 4 * rows).collect();
        let mut note = |_, count| {
            found.push(count);
            Ok(())
        };
        count_prefixes(
            &long,
            Order::by(&long, Scan::Rows, &control()).unwrap(),
            &prefixes,
            None,
            &control(),
            &mut note,
        )
        .unwrap();
        let separate = (0..=13).map(|rows| counted(&strip(rows), by(Some(Engine::Dfs))).total);
        assert_eq!(found, separate.collect::<Vec<_>>(), "{tiles}");
    }
}

#[test]
fn ranks_give_each_tiling_once_and_occurrences_add_up() {
    for seed in 3000..3200 {
        let (region, tiles) = random_case(seed);
        let (problem, expected) = (Puzzle::new(&region, &tiles).unwrap(), naive(&region, &tiles));
        let (index, mut ranks) = (Index::best(&problem, &control()).unwrap(), 0u32..);
        let all = index
            .sample(&mut |_| ranks.next().unwrap().into(), expected as usize, &control())
            .unwrap();
        assert!(all.iter().all(|tiling| problem.is_tiling(tiling)));
        assert_eq!(all.iter().collect::<BTreeSet<_>>().len() as u64, expected);
        let mut holding = vec![BigUint::ZERO; problem.covers().len()];
        all.iter().flatten().for_each(|&placement| holding[placement as usize] += 1u32);
        assert_eq!(index.occurrences(&control()).unwrap(), (expected.into(), holding));
        let found = explore(&problem, index.order(), &[], &control()).unwrap().tiling;
        assert_eq!(found.map(|tiling| problem.is_tiling(&tiling)), (expected > 0).then_some(true));
    }
}

#[test]
fn exploring_weighs_every_state() {
    let problem = problem("2x2", "domino");
    let explored = explore(
        &problem,
        &Order::by(&problem, Scan::Rows, &control()).unwrap(),
        &[1, -10, -100, 1000],
        &control(),
    );
    let explored = explored.unwrap();
    // The start, two states after each of the first two cells, and one after each of the others.
    assert_eq!((explored.states, explored.balance), (7u32.into(), (-99, 891)));
}

#[test]
fn a_small_budget_changes_the_route_but_not_the_count() {
    let problem = problem("17x7", "monomino,domino");
    let index =
        Index::new(&problem, Order::by(&problem, Scan::Columns, &control()).unwrap(), &control())
            .unwrap();
    let layer = index.widest() as u64;
    let tight = Control::new(14 * layer);
    assert_eq!(index.count(None, &tight), index.count(None, &control()));
    // That held two layers of four bytes a state. Slabs hold one.
    let (modulus, tighter) = (Some(&65_521u32.into()), Control::new(7 * layer));
    assert_eq!(index.count(modulus, &tighter), index.count(modulus, &control()));
    assert!(matches!(index.count(None, &Control::new(4 * layer)), Err(Error::Memory { .. })));
}

#[test]
fn layers_that_do_not_fit_are_computed_again() {
    let problem = problem("12x14", "monomino,domino");
    let (index, roomy) = (Index::best(&problem, &control()).unwrap(), control());
    let expected = index.occurrences(&roomy).unwrap();
    assert_eq!(index.occurrences(&Control::new(roomy.peak() / 3)), Ok(expected));
}

#[test]
fn the_chosen_order_follows_the_shape() {
    let widest =
        |problem: &tilecount_search::Problem| Index::best(problem, &control()).unwrap().widest();
    assert_eq!(widest(&problem("6x100", "tetrominoes")), widest(&problem("100x6", "tetrominoes")));
    let mut ring = read::board("40x40").unwrap();
    (6..34)
        .for_each(|row| (6..34).for_each(|column| assert!(ring.remove(Cell::flat(row, column)))));
    let dominoes = read::tiles("domino", Orient::Free, &ring).unwrap();
    assert!(widest(&Puzzle::new(&ring, &dominoes).unwrap()) < 5000.0);
}

#[test]
fn a_longer_strip_has_more_states_but_no_larger_index() {
    let [short, long] = ["6x100", "6x1000"]
        .map(|board| Index::best(&problem(board, "tetrominoes"), &control()).unwrap());
    assert_eq!(short.nodes(), long.nodes());
    assert!((10.0..11.0).contains(&(long.states() / short.states())));
}
