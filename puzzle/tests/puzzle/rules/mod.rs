//! The rules, crossed with each other and with every way to count, against naive enumeration.

mod naive;

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Zero;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Cell, Surface};
use tilecount_formats::read;
use tilecount_puzzle::{Count, Counting, Key, Puzzle, Run, Statement};
use tilecount_search::Error;
use tilecount_search::runs::{Merger, Part, Shard};

use crate::common::control;
use naive::{Case, Tile, Worth};

/// The optimum, and the sums that are not zero.
type Expected = (Option<i64>, BTreeMap<Vec<i64>, BigRational>);

fn random_case(random: &mut ChaCha8Rng) -> Case {
    let squares = [
        "domino",
        "domino",
        "domino,L3",
        "monomino=0..2,domino",
        "L3,I3=0..1,domino",
        "T4,domino=1..",
    ];
    let (boards, lists): (&[&str], &[&str]) = match random.random_range(0..8) {
        0 => (&["hexagon:1", "triangle:3", "parallelogram:2x3"], &["lozenge", "lozenge,triamond"]),
        1 => (
            &["hexagon:2", "triangle:4", "parallelogram:3x3"],
            &["dihex", "dihex,stone", "bone,dihex"],
        ),
        2 => (&["cylinder:2x4", "torus:3x3", "2x2x2"], &["domino", "domino,L3=0..1"]),
        _ => (&["2x3", "3x3", "3x4", "2x5"], &squares),
    };
    let mut tiles = read::options::TileOptions::default();
    tiles.tiles = Some(lists.choose(random).unwrap().to_string());
    let setup =
        read::setup(boards.choose(random).unwrap(), &Default::default(), &tiles, &control())
            .unwrap();
    Case::new(setup.region, setup.tiles, random)
}

/// One tiling of each class. Each symmetry must carry tilings to tilings of the same worth.
fn classes(puzzle: &Puzzle, tilings: &[(Vec<Tile>, Worth)]) -> Vec<Worth> {
    let shape = |tiles: &[Tile], image: &dyn Fn(Cell) -> Cell| -> BTreeSet<BTreeSet<Cell>> {
        tiles.iter().map(|tile| tile.cells.iter().map(|&cell| image(cell)).collect()).collect()
    };
    let all: BTreeMap<_, _> =
        tilings.iter().map(|(tiles, worth)| (shape(tiles, &|cell| cell), worth)).collect();
    let (cells, symmetries) = (puzzle.cells(), puzzle.symmetries().collect::<Vec<_>>());
    let mut least = BTreeMap::new();
    for (tiles, worth) in tilings {
        let images = symmetries.iter().map(|symmetry| {
            let image = shape(tiles, &|cell| {
                cells[symmetry.cells[cells.binary_search(&cell).unwrap()] as usize]
            });
            assert_eq!(all.get(&image), Some(&worth));
            image
        });
        least.insert(images.min().unwrap(), worth.clone());
    }
    least.into_values().collect()
}

fn expected(case: &Case, worths: &[Worth], modulus: Option<i64>) -> Expected {
    let values = worths.iter().filter_map(|worth| worth.objective);
    let optimum = if case.objective == Some(true) { values.max() } else { values.min() };
    let mut sums = BTreeMap::<Vec<i64>, BigRational>::new();
    for worth in worths.iter().filter(|worth| worth.objective == optimum) {
        *sums.entry(worth.key.clone()).or_default() += &worth.weight;
    }
    if let Some(modulus) = modulus.map(BigInt::from) {
        for sum in sums.values_mut() {
            let is_remainder =
                |rest: &BigInt| (rest * sum.denom() - sum.numer()).is_multiple_of(&modulus);
            *sum = (0..).map(BigInt::from).find(is_remainder).unwrap().into();
        }
    }
    sums.retain(|_, sum| !sum.is_zero());
    (optimum, sums)
}

fn found(count: Count) -> Expected {
    let number = |key: &Key| if let Key::Number(number) = key { *number } else { panic!("{key}") };
    let mut sums: BTreeMap<_, _> = match count.by {
        None => [(Vec::new(), count.count)].into(),
        Some(lines) => lines
            .into_iter()
            .map(|line| (line.key.iter().map(number).collect(), line.count))
            .collect(),
    };
    sums.retain(|_, sum| !sum.is_zero());
    (count.optimum, sums)
}

fn in_shards(puzzle: &Puzzle, counting: &Counting, shards: usize) -> Count {
    let part = |index| {
        let part = puzzle.count_shard(
            counting,
            Shard::new(index, shards).unwrap(),
            None,
            &control(),
            &|_| {},
        );
        Part::from_json("part", &part.unwrap().to_json()).unwrap()
    };
    let mut merger = Merger::new("part", part(0)).unwrap();
    (1..shards).for_each(|index| assert!(merger.add("part", part(index)).unwrap()));
    merger.finish().unwrap().into()
}

#[test]
fn every_mix_of_rules_counts_as_a_naive_enumeration_does() {
    let (mut nonzero, mut determinants) = (0, 0);
    for seed in 0..150 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let case = random_case(random);
        let (rules, tilings) = (case.rules(), case.tilings());
        let puzzle = Puzzle::with_rules(&case.region, &case.tiles, &rules, &control()).unwrap();
        let mut counting = Counting::default();
        // Across a join, two placements may have the same cells.
        counting.distinct =
            random.random() && matches!(case.region.surface(), Surface::Plane | Surface::Space);
        let modulus = *[None, None, Some(7), Some(25)].choose(random).unwrap();
        counting.modulus = modulus.map(|modulus| modulus.to_string());
        let worths = match counting.distinct {
            true => classes(&puzzle, &tilings),
            false => tilings.into_iter().map(|(_, worth)| worth).collect(),
        };
        let expected = expected(&case, &worths, modulus);
        nonzero += usize::from(!expected.1.is_empty());
        for engine in ["auto", "dfs", "frontier", "determinant"] {
            counting.engine = Some(engine.into());
            let about = format!("seed {seed}: {:?} {rules:?} {counting:?}", puzzle.describe());
            let mut run = Run::default();
            run.double_check = random.random_ratio(1, 4);
            match puzzle.count(&counting, &run, &control(), &|_| {}) {
                Err(Error::Declined(_)) if engine == "determinant" => continue,
                count => assert_eq!(found(count.expect(&about)), expected, "{about}"),
            }
            determinants += usize::from(engine == "determinant");
            if random.random_ratio(1, 4) {
                assert_eq!(
                    found(in_shards(&puzzle, &counting, random.random_range(1..4))),
                    expected,
                    "{about}"
                );
            }
        }
    }
    assert!(nonzero > 70 && determinants > 5, "{nonzero} {determinants}");
}

fn stated(board: &str, rules: serde_json::Value) -> Puzzle {
    let mut statement = Statement::default();
    (statement.board, statement.rules) = (board.into(), serde_json::from_value(rules).unwrap());
    statement.puzzle(&control()).unwrap()
}

#[test]
fn each_rule_keeps_just_the_symmetries_that_survive_it_and_changes_the_fingerprint() {
    use serde_json::json;
    let mut fingerprints = BTreeSet::new();
    for (rules, order) in [
        (json!({}), 8),
        (json!({"tatami": true}), 8),
        (json!({"fault-free": "all"}), 8),
        (json!({"fault-free": "rows"}), 4),
        (json!({"weight": ["domino=2"]}), 8),
        (json!({"weight": ["domino=3"]}), 8),
        (json!({"weight": ["domino@horizontal=2"]}), 4),
        (json!({"by": ["domino@vertical"]}), 4),
        (json!({"most": "domino@vertical"}), 4),
        (json!({"fewest": "domino@vertical"}), 4),
        (json!({"total": ["domino@vertical=4"]}), 4),
        (json!({"total": ["domino@vertical=2..6", "domino@horizontal=2..6"]}), 8),
        (json!({"optional": ["all"]}), 8),
        (json!({"optional": ["a1 d4"]}), 4),
        (json!({"optional": ["a1 a2"]}), 1),
        (json!({"given": ".AA.\n....\n....\n....\n"}), 2),
    ] {
        let puzzle = stated("4x4", rules.clone());
        assert_eq!(puzzle.symmetries().count(), order, "{rules}");
        assert!(fingerprints.insert(puzzle.fingerprint()), "{rules}");
    }
}
