//! Boards and pieces of triangles and hexagons.

use serde_json::json;
use tilecount_bitboard::{Cell, Grid, Region, Shape};
use tilecount_formats::read::{self, inline_picture};

use super::{drawn, file, refused, setup};

fn on(grid: &str, board: &str) -> Region {
    setup(board, json!({"grid": grid})).unwrap().region
}

#[test]
fn named_boards_have_their_pictures() {
    for (grid, board, picture) in [
        ("triangular", "triangle:2", ".A./AVA"),
        ("triangular", "hexagon:2", ".AVAVA./AVAVAVA/VAVAVAV/.VAVAV."),
        ("triangular", "hexagon:2,2,1", "AVAVA./VAVAVA/.VAVAV"),
        ("triangular", "hexagon:0,1,1", "A/V"),
        ("triangular", "parallelogram:2x2", ".AVAV/AVAV."),
        ("triangular", "trapezoid:2x3", ".AVA./AVAVA"),
        ("triangular", "sphinx:1", ".A.../AVAVA"),
        ("triangular", "sphinx:2", "...A......./..AVA....../.AVAVAVAVA./AVAVAVAVAVA"),
        ("hexagonal", "triangle:3", "..#../.#.#./#.#.#"),
        ("hexagonal", "hexagon:1", "#"),
        ("hexagonal", "hexagon:2", ".#.#./#.#.#/.#.#."),
        ("hexagonal", "hexagon:2,2,1", "#.#./.#.#"),
        ("hexagonal", "parallelogram:2x3", ".#.#.#/#.#.#."),
        ("hexagonal", "trapezoid:2x3", ".#.#./#.#.#"),
    ] {
        let region = on(grid, board);
        assert_eq!(drawn(&region), picture, "{board}");
        let text = picture.replace('/', "\n");
        for text in [text.replace('.', " "), format!("My board\n\n{text}")] {
            assert_eq!(setup(file(&text), json!({"grid": grid})).unwrap().region, region);
        }
    }
    for board in ["triangle:0", "hexagon:0", "parallelogram:3x0", "parallelogram:0x3"] {
        assert_eq!(on("triangular", board).area() + on("hexagonal", board).area(), 0);
    }
    assert_eq!(read::board("sphinx:0").unwrap().area(), 0);
    // Nine bones tile it (OEIS A364134).
    assert_eq!(read::board("benzel:5,7").unwrap().area(), 27);
    for board in ["triangle:99999", "hexagon:9999", "benzel:99999,99999", "sphinx:99999999"] {
        let grid = if board.starts_with('b') { "hexagonal" } else { "triangular" };
        refused(setup(board, json!({"grid": grid})), &["limit"]);
    }
    refused(setup("trapezoid:5x3", json!({"tiles": "dihex"})), &["base"]);
}

#[test]
fn each_board_has_its_symmetries_and_they_carry_poses_to_poses() {
    for (board, order) in
        [("hexagon:3", 12), ("triangle:4", 6), ("hexagon:2,3,3", 4), ("hexagon:2,3,4", 2)]
    {
        for tiles in ["pentiamonds", "trihexes"] {
            let read = setup(board, json!({"tiles": tiles})).unwrap();
            let (region, pose) = (&read.region, &read.tiles.pieces[1].poses[1]);
            assert_eq!(region.symmetries().count(), order, "{board}");
            let origin = region.origins(pose).last().unwrap();
            for motion in region.symmetries() {
                let cells = pose.cells().iter().map(|&cell| motion.apply(origin + cell));
                let (image, at) = (pose.turned(motion.turn), motion.origin(pose, origin));
                assert_eq!(Shape::on(region.lattice(), cells), image);
                assert_eq!(image.lattice().moved(at), region.lattice());
            }
        }
    }
    assert_eq!(read::board("benzel:5,7").unwrap().symmetries().count(), 3);
    assert_eq!(read::board("benzel:5,5").unwrap().symmetries().count(), 6);
    assert_eq!(read::board("sphinx:3").unwrap().symmetries().count(), 1);
}

#[test]
fn families_have_the_published_numbers_of_shapes() {
    // OEIS A000577, A006534 and A001420; A000228, A006535 and A001207; A000162 and A001931.
    for (board, tiles, counts) in [
        ("hexagon:3", "moniamonds", [1, 1, 2]),
        ("hexagon:3", "hexiamonds", [12, 19, 94]),
        ("hexagon:3", "octiamonds", [66, 120, 675]),
        ("hexagon:3", "trihexes", [3, 3, 11]),
        ("hexagon:3", "hexahexes", [82, 147, 814]),
        ("hexagon:3", "polyhexes:1..4", [12, 15, 59]),
        ("triangle:5", "triangles", [5, 5, 10]),
        ("triangle:5", "triangle:2..3", [2, 2, 2]),
        ("4x4x4", "tetracubes", [8, 8, 86]),
        ("4x4x4", "polycubes:5", [29, 29, 534]),
        ("2x3", "rectangles", [5, 5, 8]),
    ] {
        let count = |orient| {
            setup(board, json!({"tiles": tiles, "orient": orient})).unwrap().tiles.pieces.len()
        };
        assert_eq!(["free", "one-sided", "fixed"].map(count), counts, "{tiles}");
    }
    refused(setup("hexagon:3", json!({"tiles": "polyhexes:11"})), &["limit"]);
    refused(setup("hexagon:3", json!({"tiles": "polyhexes:3..2"})), &["empty range"]);
    refused(setup("4x4", json!({"tiles": "pentacubes"})), &["box"]);
}

#[test]
fn every_name_reads_back_as_its_piece() {
    for (grid, tiles) in [
        ("triangular", "polyiamonds:1..6,triangles"),
        ("hexagonal", "polyhexes:1..4"),
        ("hexagonal", "trihexes@2,tetrahexes@one-sided,bone@horizontal"),
    ] {
        for orient in ["free", "one-sided"] {
            let read = |tiles: &str| {
                setup("hexagon:3", json!({"grid": grid, "tiles": tiles, "orient": orient})).unwrap()
            };
            for piece in read(tiles).tiles.pieces {
                assert_eq!(read(&piece.name).tiles.pieces[0].poses, piece.poses, "{}", piece.name);
            }
        }
    }
}

#[test]
fn a_name_decides_the_grid_and_the_grid_the_tile() {
    let tile = |board, options| setup(board, options).map(|s| s.tiles.pieces[0].name.clone());
    assert_eq!(tile("sphinx:2", json!({})).unwrap(), "lozenge");
    assert_eq!(tile("benzel:3,3", json!({})).unwrap(), "dihex");
    assert_eq!(tile("hexagon:3", json!({"tiles": "#.#.#"})).unwrap(), "bone");
    assert_eq!(tile("hexagon:3", json!({"tiles": ".A./AVA"})).unwrap(), "triangle:2");
    refused(tile("hexagon:3", json!({})), &["--grid triangular", "--grid hexagonal"]);
    refused(tile("8x8", json!({"tiles": "lozenge"})), &["`lozenge` is on the triangular", "`8x8`"]);
    refused(tile("hexagon:3", json!({"tiles": "lozenge,bone"})), &["`bone`", "`lozenge`"]);
    refused(tile("8x8", json!({"grid": "hexagonal"})), &["--grid is hexagonal"]);
    refused(tile("hexagon:3", json!({"tiles": "AVV"})), &["column 3", "points down"]);
    assert_eq!(setup(file("AVA\nVAV\n"), json!({})).unwrap().region.grid(), Grid::Triangular);
}

#[test]
fn a_cell_out_of_place_is_refused_with_its_line_and_column() {
    let (triangles, hexagons) = (json!({"tiles": "lozenge"}), json!({"tiles": "dihex"}));
    refused(setup(file("Title\n AVA\nVAVAV\n"), triangles.clone()), &["line 3, column 1", "down"]);
    refused(setup(file("AVA\n#AV\n"), triangles.clone()), &["line 2, column 1", "`#`"]);
    refused(setup(file("[[0,0],[0,1]]"), triangles), &["which triangles point up"]);
    refused(setup(file("  # #\n  # #\n"), hexagons.clone()), &["line 2, column 3", "out of step"]);
    assert_eq!(drawn(&setup(file("0 2\n1 1\n1 3\n"), hexagons).unwrap().region), ".#./#.#");
}

#[test]
fn a_vax_file_has_triangles_only_on_their_grid() {
    let text = "# a hexagon\n4 7\n AVAVA\nAVAVAVA\nVAVAVAV\n VAVAV\n";
    let squares = setup(file(text), json!({})).unwrap().region;
    assert!(squares.grid() == Grid::Square && read::distinct_warning(&squares).is_some());
    let triangles = setup(file(text), json!({"tiles": "lozenge"})).unwrap().region;
    assert_eq!(triangles, on("triangular", "hexagon:2"));
    assert_eq!(read::distinct_warning(&triangles), None);
    refused(setup(file("2 3\nAVA\nVXV\n"), json!({"grid": "triangular"})), &["line 3, column 2"]);
}

#[test]
fn scaling_gives_the_larger_board() {
    for (small, factor, large) in [
        ("hexagon:1,2,1", 3, "hexagon:3,6,3"),
        ("hexagon:1,1,2", 2, "hexagon:2,2,4"),
        ("trapezoid:2x3", 2, "trapezoid:4x6"),
    ] {
        let scaled = setup(small, json!({"grid": "triangular", "scale": factor})).unwrap();
        assert_eq!(scaled.region, on("triangular", large));
    }
    for (small, large) in [("2x3", "4x6"), ("1x2x3", "2x4x6"), ("klein:2x3", "klein:4x6")] {
        assert_eq!(Ok(setup(small, json!({"scale": 2})).unwrap().region), read::board(large));
    }
    let walled = setup(file("1 2\nX<\n"), json!({"scale": 2})).unwrap().region;
    assert!(walled.walls().eq([0, 1].map(|row| (Cell::flat(row, 1), Cell::flat(row, 2)))));
    refused(setup("benzel:3,3", json!({"scale": 2})), &["--scale", "hexagons"]);
    refused(setup("8x8", json!({"scale": 99999999999u64})), &["--scale", "limit"]);
    refused(setup("8x8", json!({"scale": "1.5"})), &["--scale", "whole number"]);
}

#[test]
fn an_entry_may_set_its_own_poses() {
    let pieces = |board, tiles| {
        let shown = |piece: &tilecount_bitboard::Piece| {
            let poses: Vec<String> = piece.poses.iter().map(inline_picture).collect();
            format!("{} {}", read::entry(piece), poses.join(" "))
        };
        let read = setup(board, json!({"tiles": tiles}));
        read.map(|read| read.tiles.pieces.iter().map(shown).collect::<Vec<_>>().join(", "))
    };
    for (tiles, expected) in [
        ("domino@vertical", "domino@vertical #/#"),
        ("L3@2=1", "L3@2=1 ##/#."),
        ("S4@fixed,L3@free@1", "S4@fixed .##/##., L3@1 #./##"),
        ("S4@one-sided", "S4@one-sided .##/##. #./##/.#"),
        ("domino,domino@horizontal=2", "domino #/#, domino@horizontal=2 ##"),
        ("domino@1,domino@horizontal", "domino@1 ##"),
        ("domino=3,domino@2=0", "domino=3 ##, domino@2=0 #/#"),
    ] {
        assert_eq!(pieces("4x4", tiles).unwrap(), expected);
    }
    assert_eq!(pieces("hexagon:2", "lozenge@vertical").unwrap(), "lozenge@vertical A/V");
    for (tiles, cause) in [
        ("domino@3", "names no pose"),
        ("domino@0", "names no pose"),
        ("L3@horizontal", "only a bar"),
        ("domino@upright", "needs a pose"),
        ("domino=3,domino@1=1", "--total"),
        ("domino=0,domino@1=1", "leaves it out"),
    ] {
        refused(pieces("4x4", tiles), &[cause]);
    }
}

#[test]
fn a_selector_names_poses_or_is_refused() {
    let select = |board, tiles, text| {
        let read = setup(board, json!({"tiles": tiles})).unwrap();
        read::selector(text, &read.tiles, &read.region)
    };
    for (board, tiles, text, poses) in [
        ("4x4", "monomino,domino", "tiles", &[(0, 0), (1, 0), (1, 1)][..]),
        ("4x4", "monomino,2x1", "domino@horizontal", &[(1, 1)]),
        ("4x4", "monomino,domino", "domino@2,monomino", &[(0, 0), (1, 1)]),
        ("4x4", "dominoes@fixed", "domino", &[(0, 0), (1, 0)]),
        ("4x4", "O4,I5,X5", "I,x", &[(1, 0), (1, 1), (2, 0)]),
        ("benzel:3,3", "stone,bone@1,bone@3", "bone@3", &[(2, 0)]),
        ("benzel:3,3", "stone,bone@1,bone@3", "bone", &[(1, 0), (2, 0)]),
    ] {
        assert_eq!(select(board, tiles, text).unwrap().poses, poses, "{text}");
    }
    assert!(select("4x4", "L3", "cells").unwrap().counts_cells);
    refused(select("benzel:3,3", "bone@1,bone@3", "bone@2"), &["`bone@2`"]);
    refused(select("4x4", "I4,I5", "I"), &["needs its size"]);
    refused(select("4x4", "domino", "lozenge"), &["triangular"]);
    refused(select("4x4", "domino", "domino=2"), &["without a number"]);
}

#[test]
fn bare_letters_share_the_one_size_that_they_all_have() {
    let names = |tiles| {
        let read = setup("8x8", json!({"tiles": tiles}));
        read.map(|read| read.tiles.pieces.iter().map(read::entry).collect::<Vec<_>>().join(","))
    };
    assert_eq!(names("F,I=2,l").unwrap(), "F5,I5=2,L5");
    assert_eq!(names("O,T,monomino").unwrap(), "O4,T4,monomino");
    for tiles in ["I,L,T", "I,O,N"] {
        refused(names(tiles), &["`I` needs its size"]);
    }
}

#[test]
fn a_large_family_stops_at_the_limits() {
    use tilecount_formats::read::options::TileOptions;
    use tilecount_search::{Control, Error};

    let mut tiles = TileOptions::default();
    tiles.tiles = Some("polyominoes:12".into());
    let read = |control| read::setup("8x8", &Default::default(), &tiles, &control).map(drop);
    assert!(matches!(read(Control::new(1 << 20)), Err(Error::Memory { .. })));
    let stopped = Control::new(1 << 30);
    stopped.interrupt();
    assert_eq!(read(stopped), Err(Error::Interrupted));
}
