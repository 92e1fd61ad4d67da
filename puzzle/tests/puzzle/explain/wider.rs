//! Every method on the other grids, on graphs and DLX files, and under each rule.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use tilecount_bitboard::{Cell, Grid, Orient, Region, Shape, TileSet};
use tilecount_formats::cover::{self, Form};
use tilecount_formats::read::{self, options::BoardOptions, options::TileOptions};
use tilecount_puzzle::explain::{self, Evidence, ExplainOptions, Method, Verdict};
use tilecount_puzzle::{Puzzle, Rules};
use tilecount_search::problem::PlacementId;

use super::{cases, certificate, is_accepted, run};
use crate::common::control;

/// Whether some tiling extends `laid`, by trying each placement on the first bare cell.
fn any_tiling(
    puzzle: &Puzzle,
    laid: &mut Vec<PlacementId>,
    wanted: &dyn Fn(&[u32]) -> bool,
) -> bool {
    let covered: Vec<u32> =
        laid.iter().flat_map(|&at| &puzzle.covers()[at as usize]).copied().collect();
    let Some(bare) = (0..puzzle.cell_count() as u32).find(|cell| !covered.contains(cell)) else {
        return puzzle.is_tiling(laid) && wanted(laid);
    };
    puzzle.covers().iter().zip(0..).any(|(cells, placement)| {
        cells[0] == bare && !cells.iter().any(|cell| covered.contains(cell)) && {
            laid.push(placement);
            let is_found = any_tiling(puzzle, laid, wanted);
            laid.pop();
            is_found
        }
    })
}

/// Holds every method against the naive search, and counts the puzzles that each settles.
#[derive(Debug, Default)]
struct Trial {
    refuted: BTreeMap<&'static str, usize>,
    tiled: BTreeMap<&'static str, usize>,
    certified: usize,
}

impl Trial {
    /// `unstated` is what a certificate must be refused for, if anything.
    fn hold(&mut self, puzzle: &Puzzle, unstated: Option<&str>) {
        let is_tileable = any_tiling(puzzle, &mut Vec::new(), &|_| true);
        let truth = if is_tileable { Verdict::Tileable } else { Verdict::Untileable };
        let simplest = explain::explain(puzzle, &Default::default(), &control()).unwrap();
        let all = Method::ALL.into_iter().map(|method| run(puzzle, method));
        for found in all.filter(|found| found.verdict != Verdict::Inconclusive).chain([simplest]) {
            assert_eq!(found.verdict, truth, "{found:?} {puzzle:?}");
            let settled = if is_tileable { &mut self.tiled } else { &mut self.refuted };
            *settled.entry(found.method.name()).or_default() += 1;
            if let Some((tiling, worths)) = found.tiling().zip(puzzle.weights().objective.as_ref())
            {
                let worth =
                    |tiling: &[u32]| tiling.iter().map(|&at| worths[at as usize]).sum::<i64>();
                assert!(!any_tiling(puzzle, &mut Vec::new(), &|other| worth(other) > worth(tiling)));
            }
            match (&found.evidence, unstated) {
                (None, _) => {}
                (Some(evidence), None) => {
                    let certificate = certificate(puzzle, evidence);
                    assert!(is_accepted(&certificate), "{found:?} {certificate}");
                    self.certified += 1;
                }
                (Some(_), Some(rule)) => {
                    assert!(found.certificate(puzzle).unwrap_err().to_string().contains(rule));
                }
            }
        }
        if is_tileable && unstated.is_none() {
            assert!(!is_accepted(&certificate(puzzle, &Evidence::Area)));
        }
    }

    fn assert_often(settled: &BTreeMap<&str, usize>, methods: &[&str]) {
        assert!(methods.iter().all(|method| settled.get(method) > Some(&3)), "{settled:?}");
    }
}

fn setup(grid: Grid, board: &str, tiles: &str, orient: Orient) -> (Region, TileSet) {
    let (mut board_options, mut tile_options) = (BoardOptions::default(), TileOptions::default());
    (board_options.grid, tile_options.orient) = (Some(grid.to_string().parse().unwrap()), orient);
    tile_options.tiles = Some(tiles.into());
    let setup = read::setup(board, &board_options, &tile_options, &control()).unwrap();
    (setup.region, setup.tiles)
}

/// A small board of triangles or hexagons with bites out of it, and sometimes a wall.
fn grid_case(grid: Grid, random: &mut impl Rng) -> Puzzle {
    let (boards, tiles): (&[&str], &[&str]) = if grid == Grid::Triangular {
        (
            &["triangle:4", "hexagon:1,2,2", "parallelogram:3x3", "trapezoid:2x4", "hexagon:2"],
            &[
                "lozenge",
                "lozenge",
                "lozenge",
                "triamond",
                "sphinx",
                "tetriamonds",
                "lozenge@1,triamond=0..2",
            ],
        )
    } else {
        (
            &["triangle:4", "triangle:5", "hexagon:2,2,3", "parallelogram:3x4"],
            &[
                "dihex",
                "stone",
                "bone",
                "stone,bone",
                "tetrahexes=0..1",
                "bone@1,dihex=1",
                "trihexes=1..",
            ],
        )
    };
    let orient =
        *[Orient::Free, Orient::Free, Orient::OneSided, Orient::Fixed].choose(random).unwrap();
    let (mut region, tiles) =
        setup(grid, boards.choose(random).unwrap(), tiles.choose(random).unwrap(), orient);
    let cells: Vec<_> = region.cells().collect();
    let bites = random.random_range(0..5);
    cells.choose_multiple(random, bites).for_each(|&cell| _ = region.remove(cell));
    let cell = *cells.choose(random).unwrap();
    let beside: Vec<_> = region.neighbours(cell).collect();
    if let Some(&next) = beside.choose(random).filter(|_| random.random_ratio(1, 4)) {
        region.add_wall(cell, next);
    }
    Puzzle::new(&region, &tiles).unwrap()
}

#[test]
fn on_triangles_and_hexagons_no_method_is_wrong_and_every_certificate_checks() {
    let mut random = ChaCha8Rng::seed_from_u64(13);
    for (grid, refuting, tiling) in [
        (
            Grid::Triangular,
            &["colouring", "hall", "boundary", "height"][..],
            &["hall", "height"][..],
        ),
        (Grid::Hexagonal, &["area", "colouring", "weights", "modular"], &["search"]),
    ] {
        let mut trial = Trial::default();
        (0..200).for_each(|_| trial.hold(&grid_case(grid, &mut random), None));
        Trial::assert_often(&trial.refuted, refuting);
        Trial::assert_often(&trial.tiled, tiling);
    }
}

#[test]
fn the_checker_lays_every_placement_on_triangles_and_hexagons_and_no_other() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for grid in [Grid::Triangular, Grid::Hexagonal].repeat(20) {
        let puzzle = grid_case(grid, &mut random);
        let base = certificate(&puzzle, &Evidence::Area);
        // With every cell optional, one tile is a tiling just when it is a placement.
        let is_placement = |piece: u32, cells: &[u32]| {
            let mut claim = base.clone();
            claim["pieces"].as_array_mut().unwrap().iter_mut().for_each(|p| p["min"] = json!(0));
            claim["optional"] = (0..puzzle.cell_count()).collect();
            (claim["verdict"], claim["evidence"]) =
                (json!("tileable"), json!({ "tiling": [[piece, cells]] }));
            is_accepted(&claim)
        };
        let labels = &puzzle.geometry().unwrap().labels;
        let laid: Vec<_> =
            labels.iter().map(|label| label.piece).zip(puzzle.covers().iter()).collect();
        for &(piece, cells) in laid.choose_multiple(&mut random, 20) {
            assert!(is_placement(piece, cells), "{cells:?} {base}");
            let moved: Vec<u32> = cells.iter().map(|cell| cell + 1).collect();
            assert_eq!(is_placement(piece, &moved), laid.contains(&(piece, &moved)), "{base}");
        }
    }
}

#[test]
fn under_every_rule_no_method_is_wrong_and_a_certificate_checks_or_is_refused() {
    let mut random = ChaCha8Rng::seed_from_u64(14);
    let mut trials = BTreeMap::<_, Trial>::new();
    for (region, tiles) in cases(350).filter(|(region, _)| (1..=14).contains(&region.area())) {
        let cells: Vec<_> = region.cells().collect();
        let name = |cell: &Cell| match region.size().layers {
            1 => cell.to_string(),
            _ => format!("{},{},{}", cell.row, cell.column, cell.layer),
        };
        let mut rules = Rules::default();
        if random.random() {
            let some: Vec<String> = cells.choose_multiple(&mut random, 3).map(name).collect();
            rules.optional.push(some.join(" "));
        }
        let flags = ["", "", "--total", "--total", "--tatami", "--fault-free", "--most", "--given"];
        let flag = *flags.choose(&mut random).unwrap();
        match flag {
            "--total" => {
                let (selector, per_tile) =
                    *[("tiles", 3), ("cells", 1)].choose(&mut random).unwrap();
                let total =
                    (region.area() / per_tile + 1).saturating_sub(random.random_range(0..4));
                let [before, after] =
                    [["", ""], ["..", ""], ["", ".."]].choose(&mut random).unwrap();
                rules.total.push(format!("{selector}={before}{total}{after}"));
            }
            "--tatami" => rules.tatami = true,
            "--fault-free" => rules.fault_free = Some("columns".into()),
            "--most" => rules.most = Some("tiles".into()),
            "--given" => rules.given = given(&Puzzle::new(&region, &tiles).unwrap(), &mut random),
            _ => rules.by = vec!["tiles".into()],
        }
        // Some rules are for flat boards only.
        let Ok(puzzle) = Puzzle::with_rules(&region, &tiles, &rules, &control()) else { continue };
        if flag != "--given" || rules.given.is_some() {
            trials
                .entry(flag)
                .or_default()
                .hold(&puzzle, Some(flag).filter(|flag| !flag.is_empty()));
        }
    }
    assert!(trials.len() == 6 && trials[""].certified > 100, "{trials:?}");
    for trial in trials.values() {
        Trial::assert_often(&trial.refuted, &["weights", "modular", "search"]);
        Trial::assert_often(&trial.tiled, &["search"]);
    }
}

/// A picture of a flat board with one placement marked.
fn given(puzzle: &Puzzle, random: &mut impl Rng) -> Option<String> {
    let geometry = puzzle.geometry()?;
    let (size, placements) = (geometry.region.size(), Vec::from_iter(puzzle.covers().iter()));
    let chosen = placements.choose(random).filter(|_| size.layers == 1)?;
    let character = |index| match geometry.cell_at(size.cell(index)) {
        Some(cell) if chosen.contains(&cell) => 'Q',
        Some(_) => '#',
        None => '.',
    };
    let row = |row| (row * size.columns..(row + 1) * size.columns).map(character).chain(['\n']);
    Some((0..size.rows).flat_map(row).collect())
}

#[test]
fn marks_that_must_match_are_kept_and_no_certificate_states_them() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut trial = Trial::default();
    for _ in 0..60 {
        let (mut region, mut tiles) = setup(Grid::Square, "3x4", "domino", Orient::Free);
        for cell in region.clone().cells() {
            let colour = region.lattice().colour(cell) ^ usize::from(random.random_ratio(1, 12));
            region.set_mark(cell, ['w', 'b'][colour]);
        }
        let marked = |pose: &Shape| {
            let mark = |marks: [char; 2]| pose.cells().iter().copied().zip(marks);
            [['w', 'b'], ['b', 'w']].map(|m| Shape::marked(pose.lattice(), mark(m)))
        };
        tiles.pieces[0].poses = tiles.pieces[0].poses.iter().flat_map(marked).collect();
        trial.hold(&Puzzle::new(&region, &tiles).unwrap(), Some("--coloured"));
    }
    Trial::assert_often(&trial.refuted, &["hall", "weights"]);
    Trial::assert_often(&trial.tiled, &["hall", "height"]);
}

#[test]
fn on_graphs_and_dlx_files_no_method_is_wrong() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for form in [Form::Edges, Form::Dlx] {
        let mut trial = Trial::default();
        for _ in 0..200 {
            let is_graph = form == Form::Edges;
            let mut text = String::from(if is_graph { "" } else { "a b c d e 1:2|m | x y\n" });
            for _ in 0..random.random_range(3..12) {
                let names =
                    &["a", "b", "c", "d", "e", "f", "g", "h"][..if is_graph { 8 } else { 5 }];
                let count = if is_graph { 2 } else { random.random_range(1..4) };
                let items = Vec::from_iter(names.choose_multiple(&mut random, count).copied());
                let more = ["", " m", " m x", " x", " y:r", " m y:g"].choose(&mut random).unwrap();
                text += &format!("{}{}\n", items.join(" "), if is_graph { "" } else { more });
            }
            let cover = cover::parse(&text, form, None, &control()).unwrap().cover;
            let puzzle = Puzzle::of_cover(cover, &Rules::default(), &control()).unwrap();
            trial.hold(&puzzle, Some("a graph or a DLX file"));
            assert!(run(&puzzle, Method::Height).reason.contains("needs a board"));
        }
        Trial::assert_often(&trial.refuted, &["weights", "modular", "search"]);
        assert!(trial.refuted.contains_key("area") && trial.refuted.contains_key("hall"));
        Trial::assert_often(&trial.tiled, &["search"]);
    }
}

#[test]
fn a_colouring_of_ones_own_is_tried_first_or_alone() {
    let puzzle = Puzzle::named("6x6", "1x4").unwrap();
    let explained = |colouring: &str, method| {
        let mut options = ExplainOptions::default();
        (options.colouring, options.method) = (vec![colouring.into()], method);
        explain::explain(&puzzle, &options, &control())
    };
    assert!(explained("(r-c) % 4 * 10", None).unwrap().reason.contains("'(r-c) % 4 * 10'"));
    assert!(explained("0", None).unwrap().reason.contains("diagonals"));
    assert_eq!(explained("0", Some(Method::Colouring)).unwrap().verdict, Verdict::Inconclusive);
    assert!(explained("6*r+c", None).unwrap_err().to_string().contains("36 colours"));
    assert!(explained("r", Some(Method::Hall)).unwrap_err().to_string().contains("--method hall"));
}
