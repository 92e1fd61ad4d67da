//! Finding, listing, sampling and probabilities, against a plain enumeration.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Cell, Orient, Region};
use tilecount_formats::read;
use tilecount_puzzle::tilings::{self, Listing, Tilings};
use tilecount_puzzle::{Puzzle, Rules};
use tilecount_search::problem::{PlacementId, Weights};
use tilecount_search::{Control, Error, Problem};

type Tiling = Vec<PlacementId>;

fn control() -> Control {
    Control::new(1 << 30)
}

fn holed(board: &str, holes: &[(i32, i32)]) -> Region {
    let mut region = read::board(board).unwrap();
    holes.iter().for_each(|&(row, column)| assert!(region.remove(Cell::flat(row, column))));
    region
}

fn tiled(region: &Region, tiles: &str) -> Puzzle {
    Puzzle::new(region, &read::tiles(tiles, Orient::Free, region).unwrap()).unwrap()
}

fn problem(board: &str, tiles: &str) -> Puzzle {
    tiled(&holed(board, &[]), tiles)
}

fn walled(board: &str, a: (i32, i32), b: (i32, i32)) -> Puzzle {
    let mut region = holed(board, &[]);
    region.add_wall(Cell::flat(a.0, a.1), Cell::flat(b.0, b.1));
    tiled(&region, "domino")
}

/// Problems for each way of sampling, with a few dozen or hundred tilings each.
fn small_problems() -> Vec<Puzzle> {
    vec![
        problem("4x4", "domino"),
        problem("aztec:3", "domino"),
        problem("9x2", "domino"),
        tiled(&holed("5x5", &[(0, 0), (0, 3), (4, 4)]), "domino"),
        // A wall from the rim leaves flips enough, but a free one and a hole do not.
        walled("4x5", (0, 1), (0, 2)),
        walled("4x5", (1, 2), (2, 2)),
        tiled(&holed("3x3", &[(1, 1)]), "domino"),
        tiled(&holed("5x5", &[(2, 2)]), "domino"),
        problem("torus:2x4", "domino"),
        problem("moebius:3x4", "domino"),
        problem("2x2x3", "domino"),
        problem("4x4", "tetrominoes"),
        problem("3x3", "domino,monomino=1..3"),
        problem("4x5", "L4=0..2,T4=0..2,I4=0..1,O4=0..1,S4=0..1"),
        problem("3x6", "hexominoes"),
    ]
}

fn enumerated(problem: &Problem) -> BTreeSet<Tiling> {
    let mut all = BTreeSet::new();
    let mut stack = vec![(0u64, Tiling::new())];
    while let Some((covered, mut tiles)) = stack.pop() {
        let first = covered.trailing_ones();
        for (cells, placement) in problem.covers().iter().zip(0..) {
            let mask = cells.iter().fold(0, |mask, &cell| mask | 1 << cell);
            if cells[0] == first && covered & mask == 0 {
                stack.push((covered | mask, [&tiles[..], &[placement]].concat()));
            }
        }
        tiles.sort_unstable();
        all.extend(problem.is_tiling(&tiles).then_some(tiles));
    }
    all
}

fn listed(problem: &Problem, distinct: bool, limit: Option<u64>) -> Vec<Tiling> {
    let mut all = Vec::new();
    let mut keep = |tiling: &[PlacementId]| {
        assert!(problem.is_tiling(tiling));
        all.push(tiling.to_vec());
        ControlFlow::Continue(())
    };
    tilings::list(problem, Listing { distinct, limit }, &control(), &mut keep).unwrap();
    all
}

#[test]
fn every_tiling_is_listed_exactly_once() {
    for problem in small_problems() {
        let mut all = listed(&problem, false, None);
        all.sort();
        assert_eq!(all, Vec::from_iter(enumerated(&problem)));
        assert_eq!(listed(&problem, false, Some(3)).len(), all.len().min(3));
    }
}

#[test]
fn the_classes_of_distinct_tilings_part_all_tilings() {
    for problem in small_problems() {
        for limit in [None, Some(5000)] {
            let class = |tiling: &Tiling| {
                let images = problem.symmetries().map(|symmetry| {
                    BTreeSet::from_iter(tiling.iter().map(|&p| symmetry.placements[p as usize]))
                });
                images.map(Vec::from_iter).collect::<BTreeSet<Tiling>>()
            };
            let mut all: Vec<Tiling> =
                listed(&problem, true, limit).iter().flat_map(class).collect();
            all.sort();
            assert_eq!(all, Vec::from_iter(enumerated(&problem)));
        }
    }
}

#[test]
fn samples_are_uniform_over_all_tilings() {
    const EACH: usize = 60;
    for (problem, seed) in small_problems().iter().zip(0..) {
        let mut hits: BTreeMap<Tiling, f64> =
            enumerated(problem).into_iter().map(|t| (t, 0.0)).collect();
        assert!(hits.len() > 1, "problem {seed}");
        for tiling in tilings::sample(problem, seed, EACH * hits.len(), &control()).unwrap() {
            *hits.get_mut(&tiling).expect("a sample is a tiling") += 1.0;
        }
        let (expected, freedom) = (EACH as f64, hits.len() as f64 - 1.0);
        let chi_squared: f64 = hits.values().map(|n| (n - expected).powi(2) / expected).sum();
        assert!(
            chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(),
            "problem {seed}: {chi_squared}"
        );
    }
}

/// These boards are large enough for their bits to wrap from word to word.
#[test]
fn coupled_samples_hold_each_domino_as_often_as_the_determinant_says() {
    const SAMPLES: usize = 1500;
    for board in ["aztec:7", "150x3", "4x45"] {
        let problem = problem(board, "domino");
        let odds = tilings::odds(&problem, &control()).unwrap().unwrap();
        let mut hits = vec![0.0; problem.covers().len()];
        for tiling in tilings::sample(&problem, 1, SAMPLES, &control()).unwrap() {
            assert!(problem.is_tiling(&tiling));
            tiling.iter().for_each(|&placement| hits[placement as usize] += 1.0);
        }
        for (placement, hits) in hits.into_iter().enumerate() {
            let share = odds.approximate(placement);
            let spread = (SAMPLES as f64 * share * (1.0 - share)).sqrt();
            let gap = (hits - SAMPLES as f64 * share).abs();
            assert!(gap < 4.5 * spread + 1.0, "{board}: placement {placement}");
        }
    }
}

#[test]
fn a_seed_gives_the_same_tilings_on_any_number_of_threads() {
    for (board, tiles) in
        [("aztec:20", "domino"), ("6x8", "tetrominoes"), ("3x20", "pentominoes=1")]
    {
        let problem = problem(board, tiles);
        let on = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| tilings::sample(&problem, seed, 6, &control()).unwrap())
        };
        let tilings = on(1, 5);
        assert!(tilings.iter().all(|tiling| problem.is_tiling(tiling)));
        assert_eq!(tilings, on(3, 5));
        assert_ne!(tilings, on(1, 6));
    }
}

#[test]
fn occurrences_are_those_in_the_list_of_all_tilings() {
    for problem in small_problems() {
        let (all, odds) =
            (enumerated(&problem), tilings::odds(&problem, &control()).unwrap().unwrap());
        let holding = |placement| all.iter().filter(|tiling| tiling.contains(&placement)).count();
        let expected =
            (0..problem.covers().len() as u32).map(|placement| holding(placement).into());
        assert_eq!(odds.occurrences, expected.collect::<Vec<BigInt>>());
        assert_eq!(odds.tilings, all.len().into());
    }
}

#[test]
fn probabilities_are_in_lowest_terms_and_survive_counts_beyond_a_double() {
    let odds = |board| tilings::odds(&problem(board, "domino"), &control()).unwrap().unwrap();
    assert_eq!(odds("4x4").fraction(0), (1u32.into(), 2u32.into()));
    assert!((odds("52x52").approximate(0) - 0.5).abs() < 1e-15);
}

#[test]
fn one_tiling_is_found_on_boards_far_too_large_to_count() {
    let holes = [(5, 5), (9, 9), (30, 30), (3, 3)];
    for problem in [
        problem("aztec:80", "domino"),
        problem("2x20000", "domino"),
        problem("torus:31x32", "domino"),
        problem("64x64", "L3,monomino=1"),
        problem("20x20", "domino,monomino=10"),
        problem("30x30", "domino,L3=40,X5=2"),
        problem("60x60", "T4"),
        problem("40x45", "Y5"),
        problem("12x12x12", "1x2x4"),
        problem("aztec:20", "pentominoes"),
        tiled(&holed("50x50", &holes), "L3"),
        tiled(&holed("50x50", &holes), "L4,T4"),
    ] {
        // Without a guess the complete search would hang this test, where it should fail.
        assert!(tilings::guess(&problem, &control()).unwrap().is_some());
        assert!(problem.is_tiling(&tilings::find(&problem, &control()).unwrap().unwrap()));
    }
}

#[test]
fn a_board_without_a_tiling_gives_none_in_every_way() {
    for (board, tiles) in [
        ("mutilated:60", "domino"),
        ("101x101", "tetrominoes"),
        ("6x6", "T4"),
        ("30x30", "1x4"),
        ("4x4", "domino=0..7,1x9"),
        ("2x55", "T4,1x60"),
        ("4x5", "tetrominoes=1"),
    ] {
        let problem = problem(board, tiles);
        assert_eq!(tilings::find(&problem, &control()), Ok(None), "{board}");
        assert_eq!(tilings::sample(&problem, 0, 2, &control()), Ok(Vec::new()));
        assert_eq!(tilings::odds(&problem, &control()), Ok(None));
        assert!(listed(&problem, true, None).is_empty());
    }
}

/// A problem with a seeded objective or factors or both, and the weight of each best tiling.
fn weighted(
    problem: &Problem,
    seed: u64,
    factors: &[&str],
) -> (Problem, BTreeMap<Tiling, BigRational>) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let placements = 0..problem.covers().len();
    let objective: Vec<i64> = placements.clone().map(|_| random.random_range(-4..=5) / 4).collect();
    let factors =
        placements.map(|_| factors.choose(random).unwrap().parse::<BigRational>().unwrap());
    let weights = Weights {
        factors: (!seed.is_multiple_of(3)).then(|| factors.collect()),
        objective: (seed % 3 != 1).then_some(objective),
        statistics: vec![vec![1; problem.covers().len()]],
    };
    let worth = |tiling: &Tiling| -> i64 {
        weights.objective.iter().flat_map(|of| tiling.iter().map(|&id| of[id as usize])).sum()
    };
    let weight = |tiling: &Tiling| -> BigRational {
        weights.factors.iter().flat_map(|of| tiling.iter().map(|&id| of.of(id as usize))).product()
    };
    let all = enumerated(problem);
    let best = all.iter().filter(|&tiling| Some(worth(tiling)) == all.iter().map(worth).max());
    let best = best.map(|tiling| (tiling.clone(), weight(tiling))).collect();
    (problem.with_weights(weights.clone()), best)
}

#[test]
fn listings_and_odds_range_over_the_best_tilings_by_their_weights() {
    for (puzzle, first) in small_problems().iter().zip((0..).step_by(3)) {
        for seed in first..first + 3 {
            let (problem, best) = weighted(puzzle, seed, &["1", "1", "2", "3/2", "-1/3", "0"]);
            let mut all = listed(&problem, false, None);
            all.sort();
            assert!(all.iter().eq(best.keys()), "seed {seed}");
            assert!(best.contains_key(&listed(&problem, false, Some(1))[0]), "seed {seed}");
            let total: BigRational = best.values().sum();
            let odds = tilings::odds(&problem, &control());
            if total.is_zero() {
                assert!(matches!(odds, Err(Error::Input(_))), "seed {seed}");
                continue;
            }
            let odds = odds.unwrap().unwrap();
            assert_eq!(odds.count, total, "seed {seed}");
            for placement in 0..problem.covers().len() {
                let holding =
                    best.iter().filter(|(tiling, _)| tiling.contains(&(placement as u32)));
                let share = holding.map(|(_, weight)| weight).sum::<BigRational>() / &total;
                assert_eq!(odds.fraction(placement), share.into_raw(), "seed {seed}");
            }
        }
    }
}

#[test]
fn samples_are_as_likely_as_their_weights_make_them() {
    const SAMPLES: usize = 1500;
    for (puzzle, seed) in small_problems().iter().zip(0..) {
        let (problem, best) = weighted(puzzle, seed, &["1", "1", "2", "3/2"]);
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let drawn =
            tilecount_search::tilings::sample(&problem, random, SAMPLES, &control()).unwrap();
        assert!(drawn.len() == SAMPLES && drawn.iter().all(|tiling| best.contains_key(tiling)));
        let total: BigRational = best.values().sum();
        for (tiling, weight) in &best {
            let expected = SAMPLES as f64 * (weight / &total).to_f64().unwrap();
            let hits = drawn.iter().filter(|&one| one == tiling).count() as f64;
            assert!((hits - expected).abs() < 4.5 * expected.sqrt() + 2.0, "seed {seed}");
        }
    }
    let (negative, _) = weighted(&problem("4x4", "domino"), 1, &["1", "-2"]);
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let refusal = tilecount_search::tilings::sample(&negative, random, 1, &control()).unwrap_err();
    assert!(refusal.to_string().contains("negative weight such as -2"), "{refusal}");
}

#[test]
fn a_best_packing_is_found_by_guess_search_or_index() {
    let mut rules = Rules::default();
    (rules.optional, rules.most) = (vec!["all".into()], Some("tiles".into()));
    for (board, tiles, most) in [("41x41", "L3", 560), ("5x5", "T4", 5), ("12x12", "S4", 33)] {
        let region = holed(board, &[]);
        let tiles = read::tiles(tiles, Orient::Free, &region).unwrap();
        let puzzle = Puzzle::with_rules(&region, &tiles, &rules, &control()).unwrap();
        let tiling = tilings::find(&puzzle, &control()).unwrap().unwrap();
        let laid = tiling.iter().filter(|&&id| puzzle.covers()[id as usize].len() > 1);
        assert_eq!((puzzle.is_tiling(&tiling), laid.count()), (true, most), "{board}");
    }
}

#[test]
fn a_listing_that_stalls_goes_on_by_the_index() {
    let puzzle = problem("16x16", "X5=40,monomino");
    let all = listed(&puzzle, false, None);
    assert_eq!((all.len(), BTreeSet::from_iter(&all).len()), (32, 32));
}

#[test]
fn a_listing_goes_on_after_a_timeout() {
    let puzzle = problem("6x6", "domino");
    let (late, patient) = (control().with_timeout(std::time::Duration::ZERO), control());
    let (mut listing, mut all, mut timeouts) =
        (Tilings::new(&puzzle, Listing::default()), Vec::new(), 0);
    while let Some(tiling) = listing.next(&late).unwrap_or_else(|_| {
        timeouts += 1;
        listing.next(&patient).unwrap()
    }) {
        all.push(tiling);
    }
    assert!(timeouts > 10 && all.len() == 6728 && all == listed(&puzzle, false, None));
}

#[test]
fn too_little_memory_is_a_refusal() {
    for problem in [problem("40x40", "domino"), problem("8x8", "tetrominoes")] {
        let tight = Control::new(20_000);
        assert!(matches!(tilings::odds(&problem, &tight), Err(Error::Memory { .. })));
        assert!(matches!(tilings::sample(&problem, 0, 1, &tight), Err(Error::Memory { .. })));
    }
}
