//! Every method and certificate against a naive counter.

mod wider;

use std::collections::BTreeMap;

use crate::common::{control, problem, random_case};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tilecount_bitboard::{Cell, Orient, Region, Size, Surface, TileSet};
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;
use tilecount_puzzle::explain::{self, Evidence, Explanation, Method, Verdict, certificate, check};
use tilecount_search::{Error, dfs};

fn run(problem: &Puzzle, method: Method) -> Explanation {
    explain::by_method(problem, method, &control()).unwrap()
}

fn certificate(problem: &Puzzle, evidence: &Evidence) -> Value {
    serde_json::from_str(&certificate::text(problem, evidence).unwrap()).unwrap()
}

fn is_accepted(certificate: &Value) -> bool {
    match check::verify(&certificate.to_string(), &control()) {
        Ok(_) => true,
        Err(Error::Check(_)) => false,
        Err(error) => panic!("{error}"),
    }
}

/// A flat board with bites out of it, and sometimes walls.
fn domino_case(seed: u64) -> (Region, TileSet) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let size = Size::flat(random.random_range(2..=5), random.random_range(2..=6));
    let mut region = Region::full(size, Surface::Plane).unwrap();
    let [holes, walls] = [[0, 2, 2, 3, 4, 6, 8], [0, 0, 0, 0, 1, 2, 6]].map(|counts| {
        let count = counts[random.random_range(0..7)];
        (0..count).map(|_| size.cell(random.random_range(0..size.volume()))).collect::<Vec<_>>()
    });
    holes.into_iter().for_each(|cell| _ = region.remove(cell));
    for cell in walls {
        region
            .add_wall(cell, cell + [Cell::flat(0, 1), Cell::flat(1, 0)][random.random_range(0..2)]);
    }
    let tiles = read::tiles("domino", Orient::Free, &region).unwrap();
    (region, tiles)
}

/// The shared cases, the same with a cell less so that areas may not match, and dominoes.
fn cases(seeds: u64) -> impl Iterator<Item = (Region, TileSet)> {
    (0..seeds).flat_map(|seed| {
        let (region, tiles) = random_case(seed);
        let mut smaller = region.clone();
        smaller.remove(region.size().cell(seed as usize % region.size().volume()));
        [(region, tiles.clone()), (smaller, tiles), domino_case(seed)]
    })
}

/// By a search with no pruning, so that it shares no argument with the methods.
fn is_tileable(problem: &Puzzle) -> bool {
    let options = dfs::Options { rules: Some(dfs::Pruning::NONE), ..Default::default() };
    dfs::count(problem, &options, &control()).unwrap().0 != 0u32.into()
}

#[test]
fn no_method_contradicts_the_counter_and_the_checker_accepts_all_evidence() {
    let mut settled = BTreeMap::new();
    for (region, tiles) in cases(500) {
        let problem = Puzzle::new(&region, &tiles).unwrap();
        let truth = if is_tileable(&problem) { Verdict::Tileable } else { Verdict::Untileable };
        assert_eq!(
            explain::explain(&problem, &Default::default(), &control()).unwrap().verdict,
            truth
        );
        for method in Method::ALL {
            let Explanation { verdict, evidence, .. } = run(&problem, method);
            if verdict != Verdict::Inconclusive {
                assert_eq!(verdict, truth, "{method:?} {region:?} {tiles:?}");
                *settled.entry(method.name()).or_insert(0) += 1;
            }
            if let Some(certificate) = evidence.map(|evidence| certificate(&problem, &evidence)) {
                assert!(is_accepted(&certificate), "{method:?} {certificate}");
            }
        }
    }
    assert!(Method::ALL.iter().all(|method| settled[method.name()] > 20), "{settled:?}");
}

#[test]
fn the_checker_accepts_no_refutation_of_a_board_that_has_a_tiling() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let problems = cases(150).map(|(region, tiles)| Puzzle::new(&region, &tiles).unwrap());
    for problem in problems.filter(is_tileable) {
        assert!(!is_accepted(&certificate(&problem, &Evidence::Area)));
        for _ in 0..10 {
            let weights: Vec<i64> =
                problem.cells().iter().map(|_| random.random_range(-1..=1)).collect();
            let crowd =
                (0..).zip(&weights).filter(|(_, weight)| **weight < 0).map(|(cell, _)| cell);
            let forgeries = [
                Evidence::Hall(crowd.collect()),
                Evidence::Modular { weights: weights.clone(), modulus: random.random_range(2..5) },
                Evidence::Weights(weights),
            ];
            for forgery in forgeries.map(|forgery| certificate(&problem, &forgery)) {
                assert!(!is_accepted(&forgery), "{forgery}");
            }
        }
    }
}

#[test]
fn the_domino_methods_are_complete_where_they_apply() {
    let mut cut_by_a_path = 0;
    for (region, tiles) in (0..3000).map(domino_case) {
        let problem = Puzzle::new(&region, &tiles).unwrap();
        let (hall, height) = (run(&problem, Method::Hall), run(&problem, Method::Height));
        assert_ne!(hall.verdict, Verdict::Inconclusive);
        assert!(height.verdict == hall.verdict || height.reason.contains("no holes"), "{region:?}");
        cut_by_a_path += usize::from(height.reason.contains("joins them"));
    }
    assert!(cut_by_a_path > 5, "{cut_by_a_path}");
}

#[test]
fn gomory_tiles_a_rectangle_without_any_two_squares_of_opposite_colours() {
    for board in ["2x2", "4x5", "5x4", "2x7"].map(|board| read::board(board).unwrap()) {
        let tiles = read::tiles("domino", Orient::Free, &board).unwrap();
        for (a, b) in board.cells().flat_map(|a| board.cells().map(move |b| (a, b))) {
            let mut region = board.clone();
            [a, b].iter().for_each(|&cell| _ = region.remove(cell));
            let verdict = run(&Puzzle::new(&region, &tiles).unwrap(), Method::Gomory).verdict;
            let differ = (a.row + a.column + b.row + b.column) % 2 == 1;
            assert_eq!(verdict, if differ { Verdict::Tileable } else { Verdict::Inconclusive });
        }
    }
}

#[test]
fn the_classic_problems_fall_to_their_classic_methods() {
    for method in [Method::Weights, Method::Colouring] {
        for (board, tiles) in [("10x10", "1x4"), ("6x6x6", "1x2x4"), ("mutilated:8", "domino")] {
            assert_eq!(run(&problem(board, tiles), method).verdict, Verdict::Untileable);
        }
    }
    for (tile, least) in [("T4", 8), ("L4", 4)] {
        let problem = problem("10x10", tile);
        assert_eq!(run(&problem, Method::Weights).verdict, Verdict::Inconclusive);
        let evidence = run(&problem, Method::Modular).evidence;
        assert!(matches!(evidence, Some(Evidence::Modular { modulus, .. }) if modulus == least));
    }
}

#[test]
fn a_modulus_may_be_a_large_prime_that_divides_the_area_of_a_tile() {
    let evidence = run(&problem("1x40", "1x37"), Method::Modular).evidence;
    assert!(matches!(evidence, Some(Evidence::Modular { .. })));
    let problem = problem("1x40", "1x37");
    assert!(explain::proof::text(&problem, &Evidence::Area, &control()).unwrap().contains(" 37 d"));
}

#[test]
fn a_certificate_is_rejected_when_any_field_is_altered() {
    let alterations = [
        (
            "mutilated:4",
            "domino",
            Method::Colouring,
            vec![
                ("/format", json!("tilecount")),
                ("/version", json!(2)),
                ("/surface", json!("moebius")),
                ("/surface", json!("sphere")),
                ("/board/0/0", json!("#.##")),
                ("/board/0/0", json!("####")),
                ("/board/0/0", json!("###")),
                ("/board/0/1", json!("#x##")),
                ("/walls", json!([[0, 14]])),
                ("/pieces/0/shape", json!([["#.#"]])),
                ("/pieces/0/shape", json!([[".."]])),
                ("/pieces/0/shape", json!([["#"], ["#"]])),
                ("/verdict", json!("tileable")),
                ("/evidence", json!("area")),
                ("/evidence", json!("search")),
                ("/evidence/weights/0", json!(-2)),
                ("/evidence/weights/0", json!(i64::MAX)),
                ("/evidence/weights", json!([-1])),
            ],
        ),
        (
            "2x3",
            "L3",
            Method::Search,
            vec![
                ("/walls", json!([[0, 3]])),
                ("/orient", json!("fixed")),
                ("/pieces/0/min", json!(3)),
                ("/pieces/0/max", json!(1)),
                ("/pieces", json!([])),
                ("/verdict", json!("untileable")),
                ("/evidence/tiling/0/0", json!(1)),
                ("/evidence/tiling/0/1/0", json!(99)),
                ("/evidence/tiling", json!([[0, [0, 1, 2]], [0, [3, 4, 5]]])),
                ("/evidence/tiling", json!([[0, [0, 1, 3]]])),
            ],
        ),
        (
            "6x6",
            "T4",
            Method::Modular,
            vec![
                ("/evidence/modular/modulus", json!(4)),
                ("/evidence/modular/modulus", json!(16)),
                ("/evidence/modular/modulus", json!(0)),
                ("/evidence/modular/weights/7", json!(2)),
                ("/evidence/modular/weights", json!([])),
            ],
        ),
        (
            "4x5",
            "tetrominoes=1",
            Method::Colouring,
            vec![("/pieces", json!([{ "shape": [["###", ".#."]], "min": 0 }]))],
        ),
        (
            "mutilated:4",
            "domino",
            Method::Hall,
            vec![
                ("/evidence/hall", json!([0])),
                ("/evidence/hall", json!([0, 0, 0, 0])),
                ("/evidence/hall", json!([20, 21])),
                ("/pieces/0/shape", json!([["#"]])),
            ],
        ),
        (
            "3x3",
            "domino",
            Method::Area,
            vec![("/board/0/1", json!("#.#")), ("/pieces/0/shape", json!([["###"]]))],
        ),
    ];
    for (board, tiles, method, changes) in alterations {
        let problem = problem(board, tiles);
        let sound = certificate(&problem, &run(&problem, method).evidence.unwrap());
        assert!(is_accepted(&sound));
        for (field, value) in changes {
            let mut altered = sound.clone();
            *altered.pointer_mut(field).unwrap() = value;
            assert!(!is_accepted(&altered), "{field} in {altered}");
        }
        for field in sound.as_object().unwrap().keys() {
            let mut altered = sound.clone();
            let value = altered.as_object_mut().unwrap().remove(field).unwrap();
            assert!(!is_accepted(&altered), "without {field}");
            altered = sound.clone();
            altered[format!("{field}2")] = value;
            assert!(!is_accepted(&altered), "with {field}2");
        }
    }
}
