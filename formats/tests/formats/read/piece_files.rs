//! Files of pieces, as puzzlers keep them.

use serde_json::{Value, json};
use tilecount_bitboard::{Cell, Copies};
use tilecount_formats::read::{self, Setup, Source, inline_picture};
use tilecount_search::Result;

use super::{file, refused, setup};

/// The puzzle of `board` with the pieces of `text`, once each.
fn with_pieces<'a>(board: impl Into<Source<'a>>, text: &str, mut options: Value) -> Result<Setup> {
    let saved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&saved, text).unwrap();
    options["tiles"] = json!(format!("@{}=1", saved.path().display()));
    setup(board, options)
}

/// Each piece's entry and first pose.
#[track_caller]
fn shown(read: Result<Setup>) -> String {
    let pieces = read.unwrap().tiles.pieces;
    let all = pieces.iter().map(|p| format!("{} {}", read::entry(p), inline_picture(&p.poses[0])));
    all.collect::<Vec<_>>().join(", ")
}

fn pieces(text: &str) -> Result<Setup> {
    with_pieces("6x6", text, json!({}))
}

#[test]
fn pieces_keep_their_titles_and_letters() {
    for text in [
        "AA\nA\n\nBBB\nB\n",
        "Two pieces\n\nAA\nA.\n\nBBB   // the long one\nB..\n",
        "AA BBB\nA  B\n",
        "AABBB\nA.B..\n",
        "A,A,B,B,B\nA,,B,,\n",
        "A\n##\n#\nB:\n###\n#\n",
        "A\n\nXX\nX\n\nB\n\nXXX\nX\n",
        "A   B\n##  ###\n#   #\n",
        "A\n##/#.\nB\n###/#..\n",
        "{\"A\": [[1,1],[1,0]], \"B\": [[1,1,1],[1,0,0]]}",
        "A = [(0,0), (0,1), (1,0)]\nB = [(0,0), (0,1), (0,2), (1,0)]",
    ] {
        assert_eq!(shown(pieces(text)), "A=1 ##/#., B=1 ###/#..", "{text}");
    }
    for text in [
        "XX\nX\n\n###\n#\n",
        "##  ###\n#   #\n",
        "# #   # # #\n#     #\n",
        "# two pieces\n##   # small\n#\n\n###\n#\n",
        "TT\nT\n\nTTT\nT\n",
    ] {
        assert_eq!(shown(pieces(text)), "##/#.=1 ##/#., ###/#..=1 ###/#..", "{text}");
    }
    assert_eq!(shown(pieces("Alpha\n##\n\nBeta\n##\n")), "Alpha+Beta=2 ##");
    refused(pieces("PIECES\nAA\n"), &["line 1", "could be a word"]);
    refused(pieces("ABA\nBBB\n"), &["line 1, column 1", "several"]);
    refused(pieces("##\n\n# #\n"), &["line 3", "several"]);
    refused(pieces("#  #\n#  #\n"), &["--input picture", "--input spaced"]);
    refused(pieces("XX\n\nX\n\n###\n"), &["line 3", "name or a cell"]);
}

#[test]
fn a_title_selects_its_piece() {
    let read = pieces("Alpha\n##\n#\n\nBig, one\n###\n\nL3\n####\n").unwrap();
    let select = |text| read::pieces_named(text, &read.tiles, &read.region);
    for (text, piece) in [("alpha", 0), ("V3", 0), ("Big, one", 1), ("I3", 1), ("L3", 2)] {
        assert_eq!(select(text), Ok(vec![piece]), "{text}");
    }
    assert_eq!(read::selector("Alpha@2", &read.tiles, &read.region).unwrap().poses, [(0, 1)]);
    refused(select("Gamma"), &["`Gamma`"]);
}

#[test]
fn the_flags_reach_a_file_of_pieces() {
    let corner = "##/#.=1 ##/#.";
    let matrix = "[[[1,1],[1,0]]]";
    refused(pieces(matrix), &["--input coordinates", "--input matrix"]);
    for board in [Source::from("2x3"), file("###\n###\n")] {
        assert_eq!(shown(with_pieces(board, matrix, json!({"input": "matrix"}))), corner);
    }
    assert_eq!(shown(with_pieces("2x3", "..\n.#\n", json!({"cell-chars": "."}))), corner);
    assert_eq!(shown(with_pieces(file("@@@\n"), "@@\n@\n", json!({"cell-chars": "@"}))), corner);
    // Flags that the board needs leave alone the pieces that do not.
    assert_eq!(shown(with_pieces(file("..#\n"), "##\n#.\n", json!({"cell-chars": "."}))), corner);
    assert_eq!(
        shown(with_pieces(file("#\n\n#\n"), "##\n#.\n", json!({"input": "layers"}))),
        corner
    );
}

#[test]
fn a_list_of_poses_is_not_counted_as_copies_in_silence() {
    let nested = "[[[0,0],[0,1]],[[0,0],[1,0]]],\n[[[0,0],[0,1],[0,2]],[[0,0],[1,0],[2,0]]]";
    refused(pieces(nested), &["poses of one shape"]);
    assert!(pieces("##\n\n#\n#\n").unwrap().warnings[0].contains("poses of one shape"));
    assert!(pieces("##\n\n##\n").unwrap().warnings.is_empty());
}

#[test]
fn no_copies_leave_a_piece_out_of_any_group() {
    let copies = |board, tiles: &str, name: &str| {
        let pieces = setup(board, json!({"tiles": tiles})).unwrap().tiles.pieces;
        let Copies { min, max } = pieces.iter().find(|piece| piece.name == name).unwrap().copies;
        (min, max.unwrap())
    };
    for tiles in ["pentominoes=0..1,P5=0", "P5=0,pentominoes=1", "polyominoes:4..5=1,pentominoes=0"]
    {
        assert_eq!(copies("6x6", tiles, "P5"), (0, 0), "{tiles}");
    }
    assert_eq!(copies("3x3x3", "soma,T4=0", "T4"), (0, 0));
    assert_eq!(copies("6x6", "pentominoes=0,P5=1", "P5"), (1, 1));
    assert_eq!(copies("6x6", "pentominoes=1,P5=0..1", "P5"), (1, 2));
}

#[test]
fn triangles_and_hexagons_are_drawn_as_on_a_board() {
    let on = |grid, text| with_pieces("hexagon:3", text, json!({"grid": grid}));
    assert_eq!(
        shown(on("triangular", "Cap\n A\nAVA\n\nAV  VAV\n")),
        "Cap=1 .A./AVA, lozenge=1 AV, VAV=1 VAV"
    );
    assert_eq!(shown(on("hexagonal", " #    # # #\n# #\n")), "stone=1 .#./#.#, bone=1 #.#.#");
    assert_eq!(shown(on("hexagonal", " a b b\na a\n")), "a=1 .#./#.#, b=1 #.#");
    refused(on("triangular", "AV\n\nAVA\nVAA\n"), &["line 4, column 3", "points up"]);
    refused(on("hexagonal", "# #\n# #\n"), &["line 2, column 1", "out of step"]);
}

#[test]
fn marks_tell_poses_apart_and_must_match_the_board() {
    let coloured = json!({"coloured": true});
    let read = with_pieces(file("Board\nRGR\nGRG\n"), "Bar\nRG\n\nRG\nG\n\n##\n", coloured.clone());
    let Setup { region, tiles, .. } = read.unwrap();
    let places = |piece: usize| {
        let poses = tiles.pieces[piece].poses.iter();
        let each = poses.map(|p| region.origins(p).filter(|&at| region.allows(p, at)).count());
        (&*tiles.pieces[piece].name, each.collect::<Vec<_>>())
    };
    assert_eq!(places(0), ("Bar", vec![2, 2, 2, 1]));
    assert_eq!(places(1), ("RG/G.", vec![1; 4]));
    assert_eq!(places(2), ("domino", vec![4, 3]));
    assert_eq!((region.mark(Cell::flat(1, 0)), region.symmetries().count()), (Some('G'), 2));
    assert_eq!(read::pieces_named("domino", &tiles, &region), Ok(vec![0, 2]));
    assert_eq!(read::pieces_named("RG/G.", &tiles, &region), Ok(vec![1]));
    refused(with_pieces(file("RG\n"), "RB\n", coloured.clone()), &["line 1, column 2", "`B`"]);
    refused(with_pieces(file("RG\n"), "RGZ\nG\n", coloured.clone()), &["line 1", "stray mark"]);
    refused(setup(file("0101\n1010\n"), coloured.clone()), &["--cell-chars"]);
    refused(setup("4x4", coloured), &["--coloured"]);
}
