//! Boards and tiles as the command line takes them.

use std::path::Path;

use crate::common::{Run, run, run_in, run_with_input};

fn on_samples(arguments: &str) -> Run {
    run_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/samples"), arguments)
}

#[test]
fn standard_error_says_how_a_file_was_understood() {
    let file = "\u{feff}My ring\r\n1;1;1;1\r\n1;;;1\r\n1;1;1;1";
    let read = run_with_input("reach -", file);
    assert!(read.answer().starts_with("reachable"));
    for note in ["`My ring`, is taken as a title", "read as spaced", "board: 3x4, 10 cells"] {
        assert!(read.stderr.contains(note), "{read:?}");
    }
    assert_eq!(run_with_input("reach - --quiet", file).stderr, "");
}

#[test]
fn a_doubtful_picture_is_warned_of_even_when_quiet() {
    let read = run_with_input("reach - --quiet", "##XX\n####\n");
    assert!(read.stderr.starts_with("warning: both # and X"), "{read:?}");
}

#[test]
fn bad_input_has_status_two_and_names_its_place() {
    run_with_input("reach -", "##\n#?\n").fails(2, "standard input: line 2, column 2");
    on_samples("reach steps.txt").fails(2, "steps.txt: line 3 is blank");
    on_samples("reach .").fails(2, "cannot be read");
    on_samples("tiles @ring.cvs").fails(2, "ring.cvs: cannot be read");
    run("reach 8by8").fails(2, "neither a file nor a board");
    run("reach 8x8 --remove i1").fails(2, "off the 8x8 board");
    run("reach 8x8 --input vax").fails(2, "for files");
    run("tiles pentominoes,Q5").fails(2, "`Q5` is not a tile");
}

#[test]
fn input_past_a_limit_is_refused() {
    run("reach 999999x999999").fails(2, "limit");
    run("tiles polyominoes:40").fails(2, "limit");
    run_with_input("reach -", vec![b'#'; 21 << 20]).fails(2, "limit of 20 MiB");
}

#[test]
fn a_message_passes_on_no_control_character() {
    let refused = run_with_input("reach -", "1,1,1,1\n1,\u{1b}[2J,1,1\n");
    refused.fails(2, "\\u{1b}[2J");
    assert!(!refused.stderr.contains('\u{1b}'));
}

#[test]
fn tiles_draws_each_pose_that_will_be_used() {
    assert_eq!(
        run("tiles S4=0..2 --orient One-Sided").answer(),
        "S4=0..2: 4 cells, 2 poses\n.##   #.\n##.   ##\n      .#"
    );
    assert_eq!(
        run("tiles domino --board 2x2x2").answer(),
        "domino: 2 cells, 3 poses\n##   #   #|#\n     #"
    );
}

#[test]
fn tiles_lists_the_set_in_json() {
    let listed = on_samples("tiles @pieces.txt=1,monomino --orient fixed --format json").json();
    let expected = serde_json::json!({"orient": "fixed", "pieces": [
        {"name": "corner", "cells": 3, "min": 1, "max": 1, "poses": ["#./##"]},
        {"name": "bar", "cells": 3, "min": 1, "max": 1, "poses": ["###"]},
        {"name": "monomino", "cells": 1, "min": 0, "max": null, "poses": ["#"]},
    ]});
    assert_eq!(listed, expected);
    assert_eq!(run("tiles soma --format json").json()["pieces"].as_array().unwrap().len(), 7);
}

#[test]
fn tiles_draws_on_the_grid_that_the_set_needs() {
    assert_eq!(run("tiles stone").answer(), "stone: 3 cells, 2 poses\n.#.   #.#\n#.#   .#.");
    assert_eq!(run("tiles '#.#.#@1' --grid hexagonal").answer(), "bone@1: 3 cells, 1 pose\n#.#.#");
    for (set, count) in [("hexiamonds", 12), ("tetracubes", 8), ("triangles", 8)] {
        let listed = run(&format!("tiles {set} --format json")).json();
        assert_eq!(listed["pieces"].as_array().unwrap().len(), count);
    }
    run("tiles polycubes:40").fails(2, "limit");
    run("tiles lozenge --board 8x8").fails(2, "triangular grid");
}

#[test]
fn the_options_that_shape_a_board_reach_a_count() {
    for (arguments, count) in [
        ("count 1x2 --scale 2", "5"),
        ("count 4x4 --where 'r < 2'", "5"),
        ("count 4x4 --remove a1:d2", "5"),
        ("count hexagon:1 --grid triangular --scale 2", "20"),
        ("count 3x5 --tiles pentominoes=0..1,P5=0", "8"),
    ] {
        assert_eq!(run(arguments).answer(), count, "{arguments}");
    }
    run("count hexagon:3").fails(2, "--grid triangular or --grid hexagonal");
    assert!(on_samples("count hexagon.vax --distinct").stderr.contains("symmetries of the square"));
    assert_eq!(on_samples("count 2x3 --tiles @pieces.txt --by corner").answer(), "0 1\n1 0\n2 2");
}
