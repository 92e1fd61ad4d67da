//! Regions that options carve out, and the forms in brackets and with labels.

use serde_json::{Value, json};
use tilecount_bitboard::{Cell, Size};
use tilecount_formats::read::{self, Source};

use super::{drawn, file, refused, setup};

#[track_caller]
fn picture<'a>(board: impl Into<Source<'a>>, options: Value) -> String {
    drawn(&setup(board, options).unwrap().region)
}

#[test]
fn staircases_and_aztec_rectangles_have_their_cells() {
    assert_eq!(picture("staircase:3", json!({})), "#../##./###");
    assert_eq!(picture("aztec:1x2", json!({})), "##./###/.##");
    for (m, n) in [(0, 0), (2, 5), (4, 1), (3, 3)] {
        assert_eq!(read::board(&format!("aztec:{m}x{n}")).unwrap().area(), 2 * m * n + m + n);
    }
}

#[test]
fn a_condition_keeps_cells_after_scaling_and_removal() {
    assert_eq!(picture("3x3", json!({"where": "abs(r-c) <= 1"})), "##./###/.##");
    assert_eq!(picture("1x2x2", json!({"where": "l == c"})), "#./.#");
    assert_eq!(picture("1x2", json!({"scale": 2, "remove": "1,3", "where": "c > 0"})), ".###/.##.");
    refused(setup("3x3", json!({"where": "1 % (r - 1)"})), &["--where, at 1,0", "zero"]);
    refused(setup("3x3", json!({"where": "x > 1"})), &["--where"]);
}

#[test]
fn blocks_and_centred_boards_are_removed() {
    for list in ["b2:c3", "c2 : b3", "1,1:2,2", "(2,2):(1,1)", "2x2", "aztec:1", "b2:b3,c2:c3"] {
        assert_eq!(picture("4x4", json!({"remove": list})), "####/#..#/#..#/####", "{list}");
    }
    assert_eq!(picture("2x4", json!({"remove": ["a1", "2x2", "0x0"]})), "#..#/...#");
    assert_eq!(picture("3x1x3", json!({"remove": "1x1x1"})), "#/#/#/#/./#/#/#/#");
    let holed = |board, hole, tiles| picture(board, json!({"remove": hole, "tiles": tiles}));
    assert_eq!(holed("hexagon:2", "hexagon:1,1,1", "lozenge"), ".AVAVA./AV...VA/VA...AV/.VAVAV.");
    assert_eq!(holed("triangle:4", "triangle:1", "lozenge"), "...A.../..AVA../.AV.VA./AVAVAVA");
    assert_eq!(holed("triangle:4", "hexagon:1", "dihex"), "...#.../..#.#../.#...#./#.#.#.#");
    refused(setup("4x4", json!({"remove": "3x3"})), &["--remove", "`3x3`", "centre"]);
    refused(setup("triangle:4", json!({"remove": "triangle:2", "tiles": "lozenge"})), &["centre"]);
    refused(setup("4x4", json!({"remove": "hexagon:1"})), &["no board of the square grid"]);
    refused(setup("aztec:3", json!({"remove": "a1:b1"})), &["covers no cell"]);
    refused(setup("4x4", json!({"remove": "a1:e1"})), &["off the 4x4 board"]);
}

#[test]
fn a_list_of_cells_names_them_in_reading_order() {
    let board = read::board("mutilated:3").unwrap();
    assert_eq!(read::cells("c3 a1:b1", &board).unwrap(), [(0, 2), (2, 0), (2, 1)].map(at));
    assert_eq!(read::cells("All", &board).unwrap().len(), 7);
    refused(read::cells("a3", &board), &["not a cell of the board"]);
    let wide = read::board("3x800").unwrap();
    for cell in [(0, 0), (1, 25), (2, 26), (0, 702)].map(at) {
        assert_eq!(read::cell(&read::chess_name(cell, wide.size()), &wide), Ok(cell));
    }
    assert_eq!(read::chess_name(at((0, 27)), Size::flat(2, 30)), "ab2");
    assert!(read::names_chess_squares("0,0 a1:b2") && !read::names_chess_squares("0,0 aztec:2"));
}

fn at((row, column): (i32, i32)) -> Cell {
    Cell::flat(row, column)
}

#[test]
fn each_label_of_a_table_is_a_cell() {
    for table in [
        "Jan Feb Mar\n1   2   3   4\n        Sun Mon\n",
        "Jan Feb Mar\n  1   2   3   4\n        Sun Mon\n",
        "Jan Feb Mar\n1 2 3 4\n. . Sun Mon\n",
        "Calendar puzzle\n\nJan,Feb,Mar,\n1.0,2.0,3.0,4.0\n,,Sun,Mon\n,,,\n",
        "# a small year\nJan\tFeb\tMar\n1\t2\t3\t4\n\t\tSun\tMon\n",
    ] {
        for list in ["Feb 3 mon", "Feb,3,Mon"] {
            assert_eq!(picture(file(table), json!({"remove": list})), "#.#./##.#/..#.", "{table}");
        }
    }
    refused(setup(file("Jan Feb\n1 2 3 4\n"), json!({"remove": "Dec"})), &["`Dec`", "labels"]);
    refused(setup(file("Calendar\nJan Feb\n1 2 3 4\n"), json!({})), &["line 1", "title"]);
    refused(
        setup(file("My year\nJan  Feb\n1    2    3    4\n"), json!({"input": "labels"})),
        &["line up"],
    );
    refused(setup(file("a b\nb c\n"), json!({"input": "labels"})), &["line 2, column 1", "repeat"]);
    let small = "Jan Feb\n1 2\n3 4\n";
    refused(setup(file(small), json!({})), &["--input labels", "--input coordinates"]);
    assert_eq!(picture(file(small), json!({"input": "labels"})), "##/##/##");
}

#[test]
fn a_matrix_or_a_list_of_strings_is_a_picture() {
    for text in [
        "[[0,1,1,1],[1,1,0,1]]",
        "[[0. 1. 1. 1.]\n [1. 1. 0. 1.]]",
        "array([[False, True, True, True],\n       [True, True, False, True]], dtype=bool)",
        "{\"board\":[[0,1,1,1],[1,1,0,1]]}",
        "[\n  \".###\",\n  \"##.#\"\n]",
        "[' ###', '## #']",
    ] {
        assert_eq!(picture(file(text), json!({})), ".###/##.#", "{text}");
    }
    let narrow = "[[1,1,1],[1,1,0],[0,1,1]]";
    refused(setup(file(narrow), json!({})), &["--input coordinates", "--input matrix"]);
    assert_eq!(picture(file(narrow), json!({"input": "matrix"})), "###/##./.##");
    assert_eq!(picture(file("[[0,0],[0,1],[1,0],[1,1]]"), json!({})), "##/##");
    assert_eq!(picture(file("[[1,1],[1,1]]"), json!({})), "##/##");
    assert_eq!(picture(file("[[[1,0]],[[1,1]]]"), json!({"input": "matrix"})), "#./##");
    refused(setup(file("[[1,1,1,1],[1,1,1]]"), json!({})), &["column 18", "4 values"]);
}

#[test]
fn nothing_in_a_file_is_passed_over() {
    for text in [
        "{\"width\":4,\"height\":4}",
        "{\"width\":4,\"height\":4,\"holes\":[[0,2]]}",
        "[{\"x\":0,\"y\":0},{\"x\":1,\"y\":0}]",
        "{\"board\": \"none\"}",
        "{\"rows\": [\n\"####\",\n\"####\"\n]}",
        "[[\"##\", \"##\"], [\"##\", \"##\"]]",
        "[[1,1,1,1],[null,null,null,null]]",
        "id,Zeile,Spalte\n1,0,0\n2,0,1\n",
        "id Zeile Spalte\n1 0 0\n2 0 1\n",
    ] {
        assert!(setup(file(text), json!({})).is_err(), "{text}");
    }
    assert_eq!(setup(file("[]"), json!({})).unwrap().region.area(), 0);
    let masked = setup(file("row,col,on\n0,0,1\n0,1,0\n0,2,1\n"), json!({})).unwrap();
    assert!(masked.warnings[0].contains("column 3"));
    let dots = json!({"cell-chars": "."});
    for rooms in ["2\n1 4\n#..#\n1 3\n...\n", "#..#\n2 3\n...\n", "#..#\nRoom two\n...\n"] {
        refused(setup(file(rooms), dots.clone()), &["one board"]);
    }
    let room = "3 5\n#####\n#...#\n#####\n";
    assert_eq!(picture(file(room), dots), "...../.###./.....");
    assert!(setup(file(room), json!({})).unwrap().warnings[0].contains("frame"));
}

#[test]
fn a_comment_may_follow_a_row() {
    for text in ["ooo # top\no.o\n", "###   # top row\n#.# // a.b\n", "x,x,x % one\nx,,x\n"] {
        assert_eq!(picture(file(text), json!({})), "###/#.#", "{text}");
    }
    assert_eq!(picture(file("...  # etc.\n.#.\n"), json!({"cell-chars": "."})), "###/#.#");
    refused(setup(file("## # top\n####\n"), json!({})), &["line 1"]);
}

#[test]
fn given_pieces_are_found_by_their_letters() {
    let given = |board, tiles, text| {
        let region = setup(board, json!({"tiles": tiles})).unwrap().region;
        let shown = |(letter, cells): (String, Vec<Cell>)| {
            cells.iter().fold(letter, |text, cell| format!("{text} {cell}"))
        };
        read::given(text, &region)
            .map(|all| all.into_iter().map(shown).collect::<Vec<_>>().join("; "))
    };
    for text in ["AAb\n..b\n", "My start\n  A A b\n  # # b\n", "A,A,b\n,,b\n"] {
        assert_eq!(given("2x3", "domino", text).unwrap(), "A 0,0 0,1; b 0,2 1,2");
    }
    assert_eq!(given("1x2x2", "domino", "A.\n\nA.\n").unwrap(), "A 0,0 0,0,1");
    assert_eq!(given("hexagon:1", "lozenge", "bbA\nVAV\n").unwrap(), "b 0,0 0,1");
    assert_eq!(given("hexagon:1", "lozenge", "AA.\n...\n").unwrap(), "A 0,0 0,1");
    assert_eq!(given("triangle:2", "dihex", " a\na .\n").unwrap(), "a 0,1 1,0");
    refused(given("2x3", "domino", "AA\n"), &["1x2", "2x3"]);
    refused(given("mutilated:3", "domino", "AA.\n...\n...\n"), &["line 1, column 1", "no cell"]);
}

#[test]
fn a_table_of_clues_may_come_from_a_spreadsheet() {
    let rows = |text| {
        let rows = read::table_of(text, 2).unwrap().into_iter();
        rows.map(|row| row.fields.join("|")).collect::<Vec<_>>()
    };
    for text in ["1.0,,3.0\n,9.0,\n", "Clues,,\n,,\n1,,3\n,9,\n,,\n", "1,0;;3,00\n;9;\n;;\n"] {
        assert_eq!(rows(text), ["1||3", "|9"], "{text}");
    }
    assert_eq!(rows("Clues,,\n,,\n1,,3\n"), ["", "1||3"]);
    assert_eq!(rows(",,\n1,,3\n,,\n").len(), 3);
}
