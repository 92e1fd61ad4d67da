//! Graphs, DLX files and exports, as a user runs them.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::common::{command, run, run_with_input};

/// The edges of the cube in so many dimensions.
fn cube(dimensions: u32) -> String {
    let ends = (0..1 << dimensions).flat_map(|a| (0..dimensions).map(move |bit| (a, a | 1 << bit)));
    ends.filter(|(a, b)| a != b).map(|(a, b)| format!("{a} {b}\n")).collect()
}

#[test]
fn matchings_of_the_cubes_are_the_published_ones() {
    // A005271 and A045310.
    assert_eq!(run_with_input("count - --input edges", cube(5)).answer(), "589185");
    assert_eq!(
        run_with_input("count - --input edges --tiles edge,vertex", cube(4)).answer(),
        "41025"
    );
}

#[test]
fn the_rules_apply_to_a_graph() {
    let answer = |flags: &str| {
        let run = run_with_input(&format!("count - --input edges {flags}"), cube(3));
        run.answer().replace('\n', ", ")
    };
    assert_eq!(answer("--tiles edge,vertex --by edge"), "0 1, 1 12, 2 42, 3 44, 4 9");
    assert_eq!(answer("--optional all"), "108");
    assert_eq!(answer("--optional all --total edge=2"), "42");
    assert_eq!(answer("--remove '0 1'"), "3");
    assert_eq!(answer("--weight edge=1/2"), "9/16");
}

#[test]
fn what_needs_a_board_is_refused_by_name() {
    for (flags, cause) in [
        ("--tiles domino", "edge and vertex"),
        ("--tatami", "--tatami"),
        ("--distinct", "--distinct"),
        ("--order rows", "--order rows"),
        ("--remove 9", "no vertex is called `9`"),
    ] {
        run_with_input(&format!("count - --input edges {flags}"), cube(2)).fails(2, cause);
    }
    run_with_input("count - --input dlx", "a b\na c").fails(2, "line 2, column 3");
}

#[test]
fn solve_lists_the_options_that_it_chose() {
    let solved = run_with_input("solve - --input dlx", "p q | x\np x:A\np q x\nq x:B");
    assert_eq!(solved.answer(), "p q x");
}

#[test]
fn weights_and_objectives_go_where_the_format_can_hold_them() {
    let weighted = "export 1x2 --tiles domino,monomino --weight domino=3/2";
    let cnf = run(weighted);
    assert!(cnf.answer().contains("c p weight 1 3/2 0\nc p weight -1 1 0\n"), "{cnf:?}");
    assert_eq!(run(&format!("{weighted} --format json")).json()["placements"][0]["weight"], "3/2");
    run(&format!("{weighted} --format opb")).fails(2, "--weight");

    let best = "export 1x2 --optional all --most tiles";
    assert!(run(&format!("{best} --format opb")).answer().contains("\nmin: -1 x1 ;\n"));
    let slack = json!({ "piece": null, "cells": [0], "uses": [], "score": 0 });
    assert_eq!(run(&format!("{best} --format json")).json()["placements"][1], slack);
    run(&format!("{best} --format dlx")).fails(2, "--most");

    run("export 2x2 --by domino").fails(2, "--by");
    run("export 2x4 --tiles domino,monomino --total cells=8..8 --format dlx")
        .fails(2, "--total cells");
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let mut export = command("export 100x100 --quiet");
    let mut child = export.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
