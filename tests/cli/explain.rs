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
fn certificates_of_version_two_are_still_accepted() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for (name, board, evidence) in [
        ("triangular", "triangular, 4 rows, 24 cells", "tiling"),
        ("hexagonal", "hexagonal, 5 rows, 15 cells", "weights"),
        ("optional", "3x3, 9 of 9 cells, optional: 1", "weights"),
        ("poses", "3x4, 12 of 12 cells", "weights"),
    ] {
        let file = format!("certificate-v2-{name}.json");
        let checked = run_in(&fixtures, &format!("check {file} --format json")).json();
        assert_eq!([&checked["board"], &checked["evidence"]], [board, evidence]);
        let text = fs::read_to_string(fixtures.join(file)).unwrap();
        let older = run_with_input("check -", text.replace("\"version\":2", "\"version\":1"));
        older.fails(1, "not those of this version");
    }
    let text = fs::read_to_string(fixtures.join("certificate-v2-triangular.json")).unwrap();
    run_with_input("check -", text.replacen("AVAVA", "AVVVA", 1)).fails(1, "not on one grid");
}

#[test]
fn a_certificate_may_be_saved_as_utf16() {
    let text = include_str!("../fixtures/certificate-v1-hall.json");
    let bytes = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    assert!(run_with_input("check -", bytes).answer().starts_with("accepted\n"));
}

#[test]
fn a_file_that_cannot_state_a_rule_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), &format!("explain {arguments} f"));
    run("4x4 --tatami --certificate").fails(2, "a certificate cannot state --tatami");
    run("4x4 --by domino --proof").fails(2, "a proof cannot state --by");
    run("3x3 --optional all --most tiles --proof").fails(2, "a proof cannot state --most");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn figures_show_the_tour_the_heights_and_the_grid_lines() {
    let folder = tempfile::tempdir().unwrap();
    let drawn = |arguments: &str| {
        run_in(folder.path(), &format!("explain {arguments} --svg s")).answer();
        fs::read_to_string(folder.path().join("s")).unwrap()
    };
    let bold_lines = |page: String| {
        let path = page.lines().find(|line| line.contains("#1d4f9c")).unwrap();
        path.split('"').nth(1).unwrap().matches(['h', 'v']).count()
    };
    // A closed tour of two rows has four straight parts.
    assert_eq!(bold_lines(drawn("2x4 --remove 'a1 a2' --method gomory")), 4);
    assert_eq!(bold_lines(drawn("mutilated:8 --method winograd")), 14);
    assert_eq!(drawn("2x4 --method height").matches("<circle").count(), 3 * 5);
    assert_eq!(drawn("hexagon:1 --tiles lozenge --method height").matches("<circle").count(), 7);
}

#[test]
fn cells_come_back_as_they_were_given_but_for_json() {
    let arguments = "explain 8x8 --remove 'c3 c4'";
    assert!(run(arguments).answer().replace('\n', " ").contains("squares c4 and c3 have"));
    assert!(run(&format!("{arguments} --format json")).answer().contains("squares 4,2 and 5,2"));
}

#[test]
fn a_graph_is_explained_by_the_names_of_its_vertices() {
    let explained =
        |edges, flags| run_with_input(&format!("explain - --input edges {flags}"), edges);
    let star = explained("hub a\nhub b\nhub c\n", "");
    assert!(star.answer().starts_with("untileable\n") && star.answer().contains("\n\no: hub\nX: "));
    let path = explained("a b\nb c\nc d\n", "--format json").json();
    assert_eq!(path["tiling"][1], serde_json::json!({ "piece": "edge", "cells": ["c", "d"] }));
    explained("a b\n", "--colouring r").fails(2, "--colouring needs a board");
}

#[test]
fn a_matching_refutes_a_graph_that_cannot_be_chequered() {
    // Three triangles hang from one vertex, which can serve only one of them.
    let triangles = "h a\na b\nb c\nc a\nh d\nd e\ne f\nf d\nh g\ng i\ni j\nj g\n";
    let explained = run_with_input("explain - --input edges --format json", triangles).json();
    assert_eq!(explained["verdict"], "untileable");
    assert!(explained["reason"].as_str().unwrap().contains("4 tiles and leaves 2 cells bare"));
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
