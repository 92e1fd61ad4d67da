//! `tilecount explain`, `check` and `export`, as a user runs them.

use std::fs;
use std::path::Path;

use crate::common::{run, run_in, run_with_input};

#[test]
fn the_simplest_reason_is_given() {
    for (puzzle, verdict, method, words) in [
        ("7x7", "untileable", "area", "49 cells"),
        ("mutilated:8", "untileable", "colouring", "30 against 32"),
        ("6x6x6 --tiles 1x2x4", "untileable", "colouring", "diagonals"),
        ("4x5 --tiles tetrominoes=1", "untileable", "colouring", "must be used"),
        ("4x4 --remove '0,1 1,0'", "untileable", "weights", "such as 0,0"),
        ("3x3 --tiles I4=1,monomino", "untileable", "weights", "I4 must be used"),
        ("6x6 --remove '1,0 1,2 0,3 5,5 5,1 3,3'", "untileable", "hall", "2 cells marked X"),
        ("3x5 --tiles L3", "untileable", "colouring", "0 or more"),
        ("8x10 --tiles T4", "untileable", "search", "not a certificate"),
        ("8x8 --remove 'a1 a8'", "tileable", "gomory", "0,0"),
        ("aztec:3", "tileable", "hall", "pairs all"),
        ("3x3x3 --tiles soma", "tileable", "search", "this tiling"),
    ] {
        let result = run(&format!("explain {puzzle} --format json")).json();
        assert_eq!([&result["verdict"], &result["method"]], [verdict, method], "{puzzle}");
        assert!(result["reason"].as_str().unwrap().contains(words), "{result}");
        assert_eq!(run(&format!("explain {puzzle}")).answer().lines().next(), Some(verdict));
    }
}

#[test]
fn straight_trominoes_cannot_tile_the_chessboard_without_a_corner() {
    let result = run("explain 8x8 --remove a1 --tiles I3 --method WEIGHTS --format json").json();
    let weights = result["weights"].as_array().unwrap();
    assert_eq!(weights.len(), 63);
    assert!(weights.iter().map(|weight| weight.as_i64().unwrap()).sum::<i64>() < 0);
}

#[test]
fn a_method_that_does_not_apply_is_inconclusive() {
    for arguments in [
        "3x3 --remove b2 --method height",
        "torus:4x4 --method winograd",
        "cylinder:2x3 --method hall",
        "cylinder:2x3 --method boundary",
        "3x3 --tiles L3 --method gomory",
        "4x4 --tiles domino=8 --orient fixed --method height",
    ] {
        assert!(run(&format!("explain {arguments}")).answer().starts_with("inconclusive\n"));
    }
}

#[test]
fn the_saved_files_hold_the_argument() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    run_in(folder.path(), "explain mutilated:8 --certificate c --proof p --svg s").answer();
    assert!(read("s").contains("32 black") && read("p").contains("conclusion UNSAT"));
    let checked = run_in(folder.path(), "check c --format json").json();
    assert_eq!([&checked["verdict"], &checked["board"]], ["untileable", "8x8, 62 of 64 cells"]);
    let forged = run_with_input("check -", read("c").replace(".#######", "#.######"));
    forged.fails(1, "not lighter");
    assert_eq!(forged.stdout, "rejected\n");
}

#[test]
fn a_search_is_not_offered_as_a_certificate() {
    let folder = tempfile::tempdir().unwrap();
    for flag in ["--certificate", "--proof"] {
        let searched =
            run_in(folder.path(), &format!("explain mutilated:4 --method search {flag} f"));
        searched.fails(2, "an exhaustive search leaves nothing to check");
        assert!(searched.stdout.starts_with("untileable\n"));
        run_in(folder.path(), &format!("explain 4x4 --method area {flag} f")).fails(2, "nothing");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn certificates_of_version_one_are_still_accepted() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for kind in ["area", "weights", "modular", "hall", "tiling"] {
        let checked = run_in(&fixtures, &format!("check certificate-v1-{kind}.json --format json"));
        assert_eq!(checked.json()["evidence"], kind);
    }
}

#[test]
fn what_is_not_a_certificate_is_told_from_what_cannot_be_read() {
    run_with_input("check -", "8x8").fails(1, "not a certificate");
    run("check no-such-file.json").fails(2, "no-such-file.json");
}

#[test]
fn limits_stop_a_linear_program() {
    let puzzle = "60x60 --remove '1,2 7,30 41,5 9,9' --tiles L4";
    run(&format!("explain {puzzle} --method weights --max-memory 1M")).fails(3, "memory");
    run(&format!("explain {puzzle} --method weights --timeout 200ms")).fails(3, "time limit");
}

#[test]
fn exports_name_their_placements() {
    let cnf = "c x1 domino 0,0 0,1\np cnf 1 2\n1 0\n1 0";
    assert_eq!(run("export 1x2").answer(), cnf);
    assert_eq!(run("export 1x2 --tiles domino=1 --format dlx").answer(), "0,0 0,1 b0\n0,0 0,1 b0");
    let problem = run("export 2x2 --tatami --format json").json();
    assert_eq!(problem["placements"].as_array().unwrap().len(), 4);
    assert_eq!(problem["budgets"], serde_json::json!([{ "min": 0, "max": 1 }]));
}
