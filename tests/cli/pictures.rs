//! `solve` and `heatmap`, as a user runs them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::process::Stdio;

use crate::common::{command, run, run_in};
use serde_json::json;

/// The cells under each label of a plain grid.
fn tiles(grid: &str) -> BTreeMap<&str, Vec<(usize, usize)>> {
    let mut tiles = BTreeMap::<_, Vec<_>>::new();
    for (row, line) in grid.lines().enumerate() {
        for (column, label) in line.split_whitespace().enumerate() {
            tiles.entry(label).or_default().push((row, column));
        }
    }
    tiles
}

fn is_domino(cells: &[(usize, usize)]) -> bool {
    matches!(*cells, [a, b] if a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1)
}

#[test]
fn a_pipe_gets_a_grid_with_one_label_for_each_tile() {
    let solved = run("solve 21x21 --remove 10,10");
    let mut tiles = tiles(solved.answer());
    assert_eq!(tiles.remove("."), Some(vec![(10, 10)]));
    assert_eq!(tiles.len(), 220);
    assert!(tiles.values().all(|cells| is_domino(cells)));
}

#[test]
fn pieces_that_are_used_once_keep_their_letters() {
    let solved = run("solve 3x20 --tiles pentominoes=1 --distinct");
    let grids: Vec<&str> = solved.answer().split("\n\n").collect();
    assert_eq!(grids.len(), 2);
    for grid in grids {
        let tiles = tiles(grid);
        assert_eq!(tiles.keys().copied().collect::<String>(), "FILNPTUVWXYZ");
        assert!(tiles["I"].iter().all(|cell| cell.0 == tiles["I"][0].0));
    }
}

#[test]
fn all_tilings_are_shown_once_and_a_limit_cuts_them_short() {
    let all = run("solve 4x4 --all");
    let grids: Vec<&str> = all.answer().split("\n\n").collect();
    assert_eq!((grids.len(), BTreeSet::from_iter(&grids).len()), (36, 36));
    assert!(grids.iter().all(|grid| tiles(grid).values().all(|cells| is_domino(cells))));
    let count = |flags| {
        run(&format!("solve {flags} --format json")).json()["tilings"].as_array().unwrap().len()
    };
    assert_eq!(["4x4 --limit 5", "4x4 --distinct", "4x4 --all --tatami"].map(count), [5, 9, 2]);
    assert_eq!(["torus:2x2 --all", "4x4 --random --limit 50", "3x3"].map(count), [8, 50, 0]);
}

#[test]
fn a_solid_comes_layer_by_layer() {
    assert_eq!(run("solve 1x2x2 --tiles O4").answer(), "layer 0\nA A\nlayer 1\nA A");
    let tile = json!({"piece": "domino", "cells": [[0, 0, 0], [0, 0, 1]]});
    assert_eq!(run("solve 1x1x2 --format json").json(), json!({"tilings": [[tile]]}));
}

#[test]
fn a_reported_seed_gives_the_same_tiling_again() {
    let first = run("solve aztec:12 --random");
    let seed = first.stderr.lines().find_map(|line| line.strip_prefix("seed: ")).unwrap();
    let again = run(&format!("solve aztec:12 --random --seed {seed} --threads 1"));
    assert_eq!(first.answer(), again.answer());
}

#[test]
fn a_board_without_a_tiling_is_an_answer() {
    let solved = run("solve mutilated:40");
    assert_eq!(solved.answer(), "");
    assert!(solved.stderr.contains("no tiling"));
    assert_eq!(
        run("heatmap mutilated:8 --format json").json(),
        json!({"count": "0", "placements": []})
    );
}

#[test]
fn an_endless_listing_ends_with_its_pipe_or_its_time() {
    let mut endless = command("solve 30x30 --all --quiet");
    let mut child = endless.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));

    let cut = run("solve 30x30 --all --format json --timeout 50ms");
    cut.fails(3, "time limit");
    assert!(
        cut.stdout.is_empty() || serde_json::from_str::<serde_json::Value>(&cut.stdout).is_ok()
    );
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    run("solve 4x4 --seed 1").fails(2, "--random");
    run("solve 4x4 --random --all").fails(2, "--all");
    run("solve 4x4 --limit 0").fails(2, "--limit");
    run("solve 4x4 --random --limit 18446744073709551615").fails(3, "memory");
    run("solve 4x4 --svg no/such/folder.svg").fails(2, "no/such/folder.svg");
}

#[test]
fn figures_colour_the_four_kinds_of_domino_and_keep_their_text() {
    let folder = tempfile::tempdir().unwrap();
    let drawn = |arguments: &str| {
        run_in(folder.path(), &format!("{arguments} --svg out.svg")).answer();
        std::fs::read_to_string(folder.path().join("out.svg")).unwrap()
    };
    assert_eq!(drawn("solve aztec:10 --random --seed 1").matches("z\" fill=").count(), 4);
    assert_eq!(drawn("solve 3x3x3 --tiles soma").matches("layer ").count(), 3);
    let heat = drawn("heatmap 2x3");
    assert!(["domino as ##", "33%", "67%"].iter().all(|text| heat.contains(text)), "{heat}");
}

#[test]
fn lozenges_come_in_three_shades_and_as_neighbours_in_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let solved = run_in(folder.path(), "solve hexagon:3 --tiles lozenge --random --seed 1 --svg s");
    let page = std::fs::read_to_string(folder.path().join("s")).unwrap();
    assert_eq!(page.matches("z\" fill=").count(), 3);
    let spaced: String =
        solved.stdout.replace(' ', ".").chars().flat_map(|letter| [letter, ' ']).collect();
    let mut tiles = tiles(&spaced);
    tiles.remove(".");
    assert!(tiles.len() == 27 && tiles.values().all(|cells| is_domino(cells)), "{solved:?}");
}

#[test]
fn a_cell_that_stays_empty_is_no_tile() {
    assert_eq!(run("solve 1x3 --optional 0,0").answer(), "# A A");
}

#[test]
fn a_graph_is_drawn_on_a_circle_and_a_dlx_file_is_listed() {
    let folder = tempfile::tempdir().unwrap();
    let drawn = |command: &str, file: &str, text: &str| {
        std::fs::write(folder.path().join(file), text).unwrap();
        run_in(folder.path(), &format!("{command} {file} --svg s")).answer();
        std::fs::read_to_string(folder.path().join("s")).unwrap()
    };
    let square = drawn("solve", "g.edges", "a b\nb c\nc d\nd a\n");
    assert_eq!(["<circle", "<path", "#4f93d2"].map(|part| square.matches(part).count()), [4, 4, 2]);
    assert!(drawn("heatmap", "f.dlx", "a <b>\na <b>\na\n<b>\n").contains("50%  a &lt;b&gt;"));
}

#[test]
fn a_heatmap_marks_what_never_and_what_always_occurs() {
    let rows = [
        "piece,cells,occurs,decimal,probability",
        "domino,\"0,0 0,1\",always,1.000000,1/1",
        "domino,\"0,1 0,2\",never,0.000000,0/1",
        "domino,\"0,2 0,3\",sometimes,0.500000,1/2",
    ];
    let table = run("heatmap 2x4 --remove '1,0 1,1' --format csv");
    assert_eq!(table.answer().lines().take(4).collect::<Vec<_>>(), rows);
}

#[test]
fn the_probabilities_over_each_cell_sum_to_exactly_one() {
    for puzzle in ["7x7 --remove d4", "5x6 --tiles trominoes", "3x20 --tiles pentominoes=1"] {
        let report = run(&format!("heatmap {puzzle} --format json")).json();
        let number = |text: &str| text.parse::<u64>().unwrap();
        let count = number(report["count"].as_str().unwrap());
        let mut sums = BTreeMap::<String, u64>::new();
        for placement in report["placements"].as_array().unwrap() {
            let (above, below) =
                placement["probability"].as_str().unwrap().split_once('/').unwrap();
            for cell in placement["cells"].as_array().unwrap() {
                *sums.entry(cell.to_string()).or_default() += count / number(below) * number(above);
            }
        }
        assert!(sums.len() >= 30 && sums.values().all(|&sum| sum == count), "{puzzle}");
    }
}
