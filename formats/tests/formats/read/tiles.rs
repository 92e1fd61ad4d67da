//! Lists and files of tiles, and files of runs and clues.

use tilecount_bitboard::{Cell, Grid, InputError, Orient, Size, TileSet};
use tilecount_formats::read::{self, inline_picture};

fn on(board: &str, spec: &str, orient: Orient) -> Result<TileSet, InputError> {
    read::tiles(spec, orient, &read::board(board).unwrap())
}

fn pieces(board: &str, spec: &str, orient: Orient) -> usize {
    on(board, spec, orient).unwrap().pieces.len()
}

fn copies(spec: &str, name: &str) -> (u32, Option<u32>) {
    let tiles = on("8x8", spec, Orient::Free).unwrap();
    let piece = tiles.pieces.iter().find(|piece| piece.name == name).unwrap();
    (piece.copies.min, piece.copies.max)
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, InputError>, cause: &str) {
    super::refused(result, &[cause]);
}

#[test]
fn families_have_the_published_numbers_of_shapes() {
    // OEIS A000105, A000988 and A001168.
    for (area, counts) in [(1, [1, 1, 1]), (4, [5, 7, 19]), (5, [12, 18, 63]), (7, [108, 196, 760])]
    {
        let spec = format!("polyominoes:{area}");
        let rules = [Orient::Free, Orient::OneSided, Orient::Fixed];
        assert_eq!(rules.map(|orient| pieces("8x8", &spec, orient)), counts);
    }
    assert_eq!(pieces("8x8", "polyominoes:10", Orient::Free), 4655);
    assert_eq!(pieces("4x4x4", "Pentominoes", Orient::OneSided), 12);
    assert_eq!(pieces("4x4x4", "dominoes", Orient::Fixed), 3);
}

#[test]
fn each_pentomino_has_its_letter_and_its_number_of_poses() {
    let tiles = on("8x8", "pentominoes", Orient::Free).unwrap();
    let found: Vec<_> =
        tiles.pieces.iter().map(|p| format!("{}:{}", p.name, p.poses.len())).collect();
    assert_eq!(found.join(" "), "F5:8 I5:2 L5:8 N5:8 P5:8 T5:4 U5:4 V5:4 W5:4 X5:1 Y5:8 Z5:4");
}

#[test]
fn every_name_reads_back_as_its_piece() {
    for orient in [Orient::Free, Orient::OneSided, Orient::Fixed] {
        for (board, spec) in
            [("6x6", "hexominoes,pentominoes,bars"), ("3x3x3", "soma,cubes,pentominoes")]
        {
            for piece in on(board, spec, orient).unwrap().pieces {
                assert_eq!(on(board, &piece.name, orient).unwrap().pieces[0].poses, piece.poses);
            }
        }
    }
}

#[test]
fn solid_pieces_are_never_mirrored() {
    let soma = on("3x3x3", "soma", Orient::Free).unwrap();
    let poses: Vec<_> = soma.pieces.iter().map(|piece| piece.poses.len()).collect();
    assert_eq!(poses, [12, 24, 12, 12, 12, 12, 8]);
    assert!(soma.pieces.iter().all(|piece| piece.copies.min == 1 && piece.copies.max == Some(1)));
    refused(on("3x9", "soma", Orient::Free), "solid");
}

#[test]
fn growing_families_stop_at_what_fits() {
    for (board, spec, count) in [
        ("3x5", "squares", 3),
        ("3x5", "bars", 5),
        ("2x3x4", "cubes", 2),
        ("2x3x4", "squares", 3),
        ("torus:2x3", "bars", 3),
        ("moebius:2x3", "bars", 6),
        ("0x0", "squares", 1),
    ] {
        assert_eq!(pieces(board, spec, Orient::Free), count, "{spec} on {board}");
    }
}

#[test]
fn limits_add_up_and_override_a_family() {
    assert_eq!(pieces("8x8", "domino,1x2,2x1,#/#,bars", Orient::Free), 8);
    assert_eq!(copies("L4=1,J4=0..2", "L4"), (1, Some(3)));
    assert_eq!(copies("tetrominoes=1,T4=1", "T4"), (2, Some(2)));
    assert_eq!(copies("tetrominoes,T4=0", "T4"), (0, Some(0)));
    assert_eq!(copies("T4=2..,tetrominoes", "T4"), (2, None));
    assert_eq!(copies("tetrominoes,T4=0", "L4"), (0, None));
    for mixed in ["T4,T4=1", "tetrominoes=1,T4", "tetrominoes=1,squares"] {
        refused(on("8x8", mixed, Orient::Free), "with and without");
    }
}

#[test]
fn pieces_are_found_by_any_of_their_names() {
    let board = read::board("8x8").unwrap();
    let tiles = read::tiles("monomino,tetrominoes,domino", Orient::Free, &board).unwrap();
    assert_eq!(read::pieces_named("2x1", &tiles, &board), Ok(vec![6]));
    assert_eq!(read::pieces_named("squares", &tiles, &board), Ok(vec![0, 2]));
    refused(read::pieces_named("L3", &tiles, &board), "not among");
}

#[test]
fn a_faulty_list_names_its_cause() {
    for (spec, cause) in [
        ("", "empty"),
        ("Q4", "`Q4` is not a tile"),
        ("0x2", "no cells"),
        ("T4=x", "number of copies"),
        ("T4=3..1", "empty range"),
        ("cubes", "need a box"),
        ("polyominoes:40", "limit"),
        ("99999x99999", "limit"),
        ("@no-such-file", "no-such-file"),
    ] {
        refused(on("8x8", spec, Orient::Free), cause);
    }
    refused(on("2x100000", "bars", Orient::Free), "limit");
}

#[test]
fn a_file_of_pieces_may_be_saved_in_many_ways() {
    for file in [
        "###\n.#.\n\n##\n",
        "My pieces\n\n  XXX\n   X\n\n\n  xx",
        "T4\n###\n #\nthe domino\n##\n",
        "X\n###\n #\n\nD:\n##\n",
        "1 1 1\n0 1 0\n\n1 1\n",
        "1,1,1\n,1,\n,,\n1,1,\n",
        "###/.#.\n##\n",
        "[[(0,0), (0,1), (0,2), (1,1)], [(5,5), (5,6)]]",
        "Polyomino: [(0,0), (0,1), (0,2), (1,1)], Color: red\nPolyomino: [(0,0), (0,1)], Color: gray",
    ] {
        let shapes = read::drawn_pieces(file, Grid::Square)
            .unwrap_or_else(|error| panic!("{file:?}: {error}"));
        assert_eq!(
            shapes.iter().map(inline_picture).collect::<Vec<_>>(),
            ["###/.#.", "##"],
            "{file:?}"
        );
    }
    refused(
        read::drawn_pieces("##\n\n##.##\n", Grid::Square),
        "line 3, column 1: this could be several pieces",
    );
    refused(read::drawn_pieces("##\n\n#?\n", Grid::Square), "line 3, column 2");
    refused(read::drawn_pieces("##\n\nL\nL\n", Grid::Square), "line 3");
    refused(read::drawn_pieces("\n", Grid::Square), "no pieces");
}

#[test]
fn a_run_may_be_written_in_many_ways() {
    let read = |file: &str| read::run(file, Size::flat(2, 3));
    let expected = [[(0, 0), (1, 0)], [(0, 1), (0, 2)]].map(|d| d.map(|(r, c)| Cell::flat(r, c)));
    for file in [
        "reachable\n0,0 1,0\n0,1 0,2\n",
        "Run 1 of 2\n\n a2 A1 # first\n\n b2-c2",
        "1. a2,a1\n2. b2,c2\n",
        "0;0;1;0\n0\t1\t0\t2\n",
        "(0, 0) - (1, 0)\n(0, 1) - (0, 2)\n",
        "[((0, 0), (1, 0)),\n ((0, 1),\n (0, 2))]",
        "{\"reachable\": true, \"run\": [[[0,0],[1,0]], [\"b2\",\"c2\"]]}",
    ] {
        let cells = read(file).map(|moves| moves.iter().map(|m| m.cells).collect::<Vec<_>>());
        assert_eq!(cells, Ok(expected.to_vec()), "{file:?}");
    }
    refused(read("0,0 1,0\n0,1\n0,2\n"), "line 2");
    refused(read("0,0 1,0\n0,1 ?\n"), "line 2, column 5");
    refused(read("place a2 a1\n"), "line 1, column 1");
    refused(read("unreachable\n"), "no placement");
}

#[test]
fn a_table_keeps_its_empty_fields_and_rows() {
    let rows =
        |file| read::table(file).unwrap().into_iter().map(|row| (row.line, row.fields.join("|")));
    for file in
        ["My clues\n,,\n1,,3\n\n,\"5\",\n", "\n\t\t\n1\t\t3\n \n\t5", "sep=;\n;;\n1; ;3\n\n;5"]
    {
        assert!(rows(file).eq([(2, "".into()), (3, "1||3".into()), (5, "|5".into())]), "{file:?}");
    }
    assert!(rows("Puzzle 7\n\n\t 1  .\n\t 4  3 \n").eq([(3, "1|.".into()), (4, "4|3".into())]));
}
