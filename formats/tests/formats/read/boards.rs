//! One region gives one board, however it was saved.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilecount_bitboard::{Cell, InputError, Region, Size, Surface};
use tilecount_formats::read::options::BoardOptions;
use tilecount_formats::read::{self, Input, Reading};

use super::refused;

/// It has no symmetry, so a reader that turns or flips it is caught.
const HOOK: &str = ".###\n##.#\n##..\n";

fn hook() -> Region {
    let mut region = Region::empty(Size::flat(3, 4), Surface::Plane).unwrap();
    for (row, column) in [(0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 3), (2, 0), (2, 1)] {
        region.insert(Cell::flat(row, column));
    }
    region
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Reading, InputError> {
    read::board_from_bytes(bytes.as_ref(), &BoardOptions::default())
}

fn read_as(input: Input, text: &str) -> Region {
    let mut options = BoardOptions::default();
    options.input = Some(input);
    read::board_from_bytes(text.as_bytes(), &options).unwrap().region
}

fn read_chars(chars: &str, text: &str) -> Result<Region, InputError> {
    let mut options = BoardOptions::default();
    options.cell_chars = Some(chars.into());
    Ok(read::board_from_bytes(text.as_bytes(), &options)?.region)
}

fn without(spec: &str, cells: &str) -> Result<Region, InputError> {
    let mut region = read::board(spec)?;
    read::remove(cells, &mut region)?;
    Ok(region)
}

#[track_caller]
fn all_are_the_hook(files: &[&str]) {
    for file in files {
        assert_eq!(read(file).map(|reading| reading.region), Ok(hook()), "{file:?}");
    }
}

#[test]
fn named_boards_have_their_size_and_surface() {
    for (spec, size, area, surface) in [
        ("6x10", "6x10", 60, Surface::Plane),
        (" 6 × 10 ", "6x10", 60, Surface::Plane),
        ("0x0", "0x0", 0, Surface::Plane),
        ("2X3X4", "2x3x4", 24, Surface::Space),
        ("2x3x1", "2x3", 6, Surface::Space),
        ("Mutilated:8", "8x8", 62, Surface::Plane),
        ("aztec:5", "10x10", 60, Surface::Plane),
        ("cylinder:4x6", "4x6", 24, Surface::Cylinder),
        ("torus:6", "6x6", 36, Surface::Torus),
        ("moebius:4x6", "4x6", 24, Surface::Moebius),
        ("klein:4x6", "4x6", 24, Surface::Klein),
    ] {
        let region = read::board(spec).unwrap();
        let found = (region.size().to_string(), region.area(), region.surface());
        assert_eq!(found, (size.into(), area, surface), "{spec}");
    }
    assert_eq!(read::board("aztec:2"), read::picture(".##.\n####\n####\n.##."));
    assert_eq!(read::board("mutilated:2x3"), read::picture(".##\n##."));
}

#[test]
fn removed_cells_may_be_written_in_many_ways() {
    for cells in
        ["a3 c2 c1 d1", "A3,C2, c1;d1", "0,0 1,2 2,2 2,3", "[(0, 0), (1, 2), (2, 2), (2, 3)]"]
    {
        assert_eq!(without("3x4", cells), Ok(hook()), "{cells}");
    }
    assert!(!without("1x28", "ab1").unwrap().contains(Cell::flat(0, 27)));
    refused(without("3x4", "a4"), &["`a4` is off the 3x4 board"]);
    refused(without("3x4", "a1 2,0"), &["twice"]);
    refused(without("3x4", "0,0,2,2"), &["not a cell"]);
    refused(without("3x3x3", "1,1"), &["layer"]);
}

#[test]
fn a_picture_may_be_saved_in_many_ways() {
    all_are_the_hook(&[
        HOOK,
        ".###\r\n##.#\r\n##..\r\n",
        ".###\r##.#\r##..",
        "\u{feff}.###  \n##.#\t\n##",
        "\n\n     ###\n    ## #\n    ##\n \n",
        "\t.xXx\n\txx.X\n\tXX..\n",
        "```text\n.###\n##.#\n##..\n```\n",
        "0111\n1101\n1100\n",
        "_■■■\n■■_■\n■■__\n",
        "Hook\n.###\n##.#\n##..\n",
        "Example 1 (3, 4)\n=========\n\n.###\n##.#\n##..\n",
        "# my box\n# 3x4\n.###\n##.#\n##..\n",
        "3 4\n.###\n##.#\n##..\n",
        ". # # #\n# # . #\n# # . .\n",
        "  # # #\n# #   #\n# #\n",
    ]);
}

#[test]
fn a_spreadsheet_may_be_exported_in_many_ways() {
    all_are_the_hook(&[
        "0,1,1,1\n1,1,0,1\n1,1,0,0\n",
        ",1,1,1\n1,1,,1\n1,1,,\n",
        "sep=;\n;x;x;x\nx;x;;x\nx;x\n",
        "\t1\t1\t1\n1\t1\t\t1\n1\t1\t\t\n",
        "My board,,,,\n,,,,\n,,1,1,1\n,1,1,,1\n,1,1,,\n,,,,\n",
        "\"0\", \"1\", \"1\", \"1\"\n1, 1, 0, 1\n1, 1, 0, 0\n",
        "FALSE,TRUE,TRUE,TRUE\nTRUE,TRUE,FALSE,TRUE\nTRUE,TRUE,FALSE,FALSE\n",
        "0,0;1,0;1,0;1,0\n1,0;1,0;0,0;1,0\n1,0;1,0;0,0;0,0\n",
        "0E+00,1E+00,1,1\n1,1,0,1\n1,1,0,0\n",
        "0.0 1.0 1.0 1.0\n1.0 1.0 0.0 1.0\n1.0 1.0 0.0 0.0\n",
    ]);
    let parts = read("1,1,1,1\n,,,\n1,1,1,1\n").unwrap().region;
    assert_eq!(Ok(parts), read::picture("####\n....\n####"));
}

#[test]
fn text_is_utf_8_or_what_its_mark_says() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = format!("\u{feff}{HOOK}").encode_utf16().flat_map(order).collect();
        assert_eq!(read(&bytes).unwrap().region, hook());
        refused(read(&bytes[..bytes.len() - 1]), &["line 3", "UTF-8"]);
        refused(read(&bytes[2..]), &["UTF-8"]);
    }
    for title in [&b"Gr\xf6\xdfe zwei mal vier\n"[..], b"Gr\xf6\xdfe\n", b"\xdcbung\n"] {
        assert_eq!(read([title, HOOK.as_bytes()].concat()).unwrap().region, hook());
    }
    // Windows wrote an ellipsis for three dots.
    refused(read(b"######\n#\x85##\n"), &["line 2, column 2", "save the file as UTF-8"]);
    refused(read(b"\xb7\xb7\xb7#\n####\n"), &["line 1, column 1", "save the file as UTF-8"]);
    let mut named = BoardOptions::default();
    named.cell_chars = Some("#".into());
    refused(read::board_from_bytes(b"######\n#\x85##\n", &named), &["save the file as UTF-8"]);
}

#[test]
fn coordinates_may_be_listed_in_many_ways() {
    all_are_the_hook(&[
        "0 1\n0 2\n0 3\n1 0\n1 1\n1 3\n2 0\n2 1\n",
        "# a hook\n-1,-1\n-1,0\n-1,1 # the tip\n\n0,-2\n0,-1\n0,1\n1,-2\n1,-1",
        "column;row\n1;0\n2;0\n3;0\n0;1\n1;1\n3;1\n0;2\n1.0;2.0\n",
        "note,row,col\n\"the top, left\",0,1\n,0,2\n,0,3\n,1,0\n,1,1\n,1,3\n,2,0\nlast one,2E+00,1\n",
        ",x,y\n0,1,0\n1,2,0\n2,3,0\n3,0,1\n4,1,1\n5,3,1\n6,0,2\n7,1,2\n",
        "(0, 1)\n(0, 2)\n(0, 3)\n(1, 0)\n(1, 1)\n(1, 3)\n(2, 0)\n(2, 1)\n",
        "[[0,1],[0,2],[0,3],[1,0],\n [1,1],[1,3],[2,0],[2,1]]",
        "{\n \"cells\": [[0,1],[0,2],[0,3],[1,0],[1,1],[1,3],[2,0],[2,1]]\n}",
        "frozenset({(0,1),(0,2),(0,3),(1,0),(1,1),(1,3),(2,0),(2,1)})",
        "Polyomino: [(0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 3), (2, 0), (2, 1)], Color: gray",
    ]);
    assert_eq!(read("[(5,5,5), (5,5,6)]").map(|r| r.region), read::board("1x1x2"));
}

#[test]
fn a_faulty_list_of_coordinates_is_refused_at_its_place() {
    refused(read("0 2\n0 3\n0 2\n"), &["line 3, column 1", "0,2 is repeated", "line 1"]);
    refused(read("[(0,0), (0,0)]"), &["repeated"]);
    refused(read("0 2\n0 3\n0 4.5\n"), &["line 3, column 3", "whole number"]);
    refused(read("0 2\n0 3 1\n"), &["line 2", "have 2 numbers"]);
    refused(read("[(0,2), (0,3)"), &["brackets close"]);
    refused(read("[[0 2] ... [0 9]]"), &["`...`"]);
    refused(read("{\"size\": [4, 4], \"cells\": [[0, 2]]}"), &["2 lists"]);
    refused(read("[[(0,2)], [(0,3)]]"), &["2 lists"]);
    refused(read("0 0\n99999 99999\n"), &["limit"]);
    refused(read("0 0\n0 99999999999999999999999\n"), &["limit"]);
}

#[test]
fn a_pbm_image_gives_its_width_first() {
    all_are_the_hook(&[
        "P1\n# hook\n4 3\n0 1 1 1\n1 1 0 1\n1 1 0 0\n",
        "\u{feff}P1 4 3 011111011100",
    ]);
    assert_eq!(read(b"P4\n4 3\n\x7f\xd0\xc3").unwrap().region, hook());
    // These pixels are the bytes of white space, and the second row has padding.
    let wide = read(b"P4 9 2\n\n\x80 \xff").map(|reading| reading.region);
    assert_eq!(wide, read::picture("....#.#.#\n..#.....#"));
    refused(read("P1 4 3 0111"), &["4 by 3", "4 follow"]);
    refused(read("P1 1 1 11"), &["2 follow"]);
    refused(read(b"P4 4000 4000\n\xff"), &["2000000 bytes"]);
    refused(read(b"P4 999999 999999\n\xff"), &["limit"]);
    refused(read(b"P5 1 1 255\n\xff"), &["grey"]);
}

#[test]
fn vax_letters_become_walls() {
    all_are_the_hook(&["# a hook\n9 9\n XXX\nXX X\nXX\n"]);
    for (letter, beyond) in [('A', (0, 1)), ('v', (2, 1)), ('<', (1, 0)), ('>', (1, 2))] {
        let region = read(format!("3 3\nXXX\nX{letter}X\nXXX\n")).unwrap().region;
        assert!(region.has_wall(Cell::flat(1, 1), Cell::flat(beyond.0, beyond.1)));
        assert_eq!(region.walls().count(), 1);
    }
    refused(read("2 2\nXXX\nXAX\n"), &["line 1", "bounds"]);
    refused(read("AVAV\nXXXX\n"), &["line 1, column 1", "--input vax"]);
}

#[test]
fn a_file_with_two_readings_is_refused_and_the_flag_decides() {
    let blocks = "##\n##\n\n##\n##\n";
    refused(read(blocks), &["line 3", "--input layers", "--input picture"]);
    assert_eq!(Ok(read_as(Input::Layers, blocks)), read::board("2x2x2"));
    assert_eq!(Ok(read_as(Input::Picture, blocks)), read::picture("##\n##\n..\n##\n##"));
    let titled = "Layer 1\n1,1\n1,1\nLayer 2\n1,1\n1,1\n";
    assert_eq!(Ok(read_as(Input::Layers, titled)), read::board("2x2x2"));

    let bits = "0 0\n0 1\n1 1\n";
    refused(read(bits), &["--input coordinates", "--input spaced"]);
    assert_eq!(Ok(read_as(Input::Coordinates, bits)), read::picture("##\n.#"));
    assert_eq!(Ok(read_as(Input::Spaced, bits)), read::picture("..\n.#\n##"));
    assert_eq!(read("1 1\n1 1\n").map(|r| r.region), read::board("2x2"));

    refused(read("0 0\n0 1\n0 0\n"), &["--input spaced", "line 3", "0,0 is repeated"]);

    let bars = "#  #\n#  #\n";
    refused(read(bars), &["--input picture", "--input spaced"]);
    assert_eq!(Ok(read_as(Input::Spaced, bars)), read::board("2x2"));
    assert_eq!(Ok(read_as(Input::Picture, "# #\n# #")), read::picture("#.#\n#.#"));
}

#[test]
fn a_picture_that_looks_inverted_names_the_flag() {
    let holes = "X...\n....\n....\n...X\n";
    refused(read("...\n...\n"), &["--cell-chars"]);
    refused(read(holes), &["inverted", "--cell-chars"]);
    assert_eq!(read_chars(".", holes), read::board("mutilated:4"));
    assert_eq!(read_chars("X", holes).unwrap().area(), 2);
    for doubtful in ["......\n..XX..\n......\n", "##X\n###\n"] {
        assert!(read(doubtful).unwrap().warnings[0].contains("--cell-chars"));
    }
    assert!(read(HOOK).unwrap().warnings.is_empty());
}

#[test]
fn any_characters_can_be_named_as_cells() {
    assert_eq!(read_chars("AB", "CABA\nBBDA\nABEF\n"), Ok(hook()));
    assert_eq!(read_chars("x", "Next example\n.xxx\nxx.x\nxx..\n"), Ok(hook()));
    assert_eq!(read_chars(" ", "#   \n  # \n  ##\n"), Ok(hook()));
    assert_eq!(read_chars("0", "1,0,0,0\n0,0,1,0\n0,0,1,1\n"), Ok(hook()));
    refused(read_chars("@", HOOK), &["--cell-chars"]);
}

#[test]
fn a_slip_in_a_row_is_not_taken_for_a_title() {
    refused(read("##a#\n####\n"), &["line 1, column 3", "`a`"]);
    refused(read("XXBX\nXXXX\n"), &["line 1, column 3"]);
    refused(read("■■\n■?\n"), &["line 2, column 2"]);
    refused(read("1,1,1,1\n1,2,1,1\n"), &["line 2, column 3"]);
    refused(read("# title\n#\n##\n"), &["line 2", "comment"]);
    refused(read(""), &["no board"]);
    refused(read(b"\x89PNG\r\n\x1a\n\0\0"), &["not a text file"]);
}

#[test]
fn a_first_row_with_words_in_it_is_not_taken_for_a_title() {
    for file in [
        "Infinity,1,1,1\n1,1,1,1\n",
        "#DIV/0!,1,1,1\n1,1,1,1\n",
        "about 1;1;1;1\n1;1;1;1\n",
        "#### top row\n####\n",
        "# # # top row\n# # #\n",
        "1111 top row\n1111\n",
        "11 top row\n11\n",
        "board: ##\n       ##\n",
        "inf 2\n0 3\n0 4\n",
        "#N/A,2\n0,3\n0,4\n",
    ] {
        refused(read(file), &["line 1, column"]);
    }
    refused(read("row,column\nabout 0,2\n0,3\n"), &["line 2, column 1"]);
    assert_eq!(read("0 2 # the origin\n0 3\n").map(|r| r.region), read::board("1x2"));
}

#[test]
fn boards_past_the_limit_are_refused() {
    for spec in
        ["999999x999999", "0x99999999999999999999", "aztec:99999999999999999999", "torus:5000"]
    {
        refused(read::board(spec), &["limit"]);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 30).unwrap();
    refused(read::board(file.path().to_str().unwrap()), &["limit of 20 MiB"]);
}

/// `rows` written with the given marks and separator.
fn written(rows: &[Vec<bool>], marks: [&str; 2], separator: &str) -> String {
    let line = |row: &Vec<bool>| {
        row.iter().map(|&is_cell| marks[usize::from(is_cell)]).collect::<Vec<_>>().join(separator)
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn a_random_region_is_read_rightly_or_refused_with_a_flag(
        rows in (1..6usize).prop_flat_map(|n| prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.8), n), 1..6)),
        marks in prop::sample::select(vec![[".", "#"], ["0", "1"], ["-", "x"], ["_", "O"]]),
        separator in prop::sample::select(vec!["", " ", ",", ", ", ";", "\t", "  "]),
        title in prop::sample::select(vec!["", "Board 7\n", "# the region\n\n"]),
    ) {
        let expected = read::picture(&written(&rows, [".", "#"], "")).unwrap();
        match read(format!("{title}{}", written(&rows, marks, separator))) {
            Ok(reading) => prop_assert_eq!(reading.region, expected),
            Err(error) => prop_assert!(error.to_string().contains(" --") || error.to_string().contains("(--"), "{}", error),
        }
    }
}
