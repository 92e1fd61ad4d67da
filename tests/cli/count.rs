//! `tilecount count` as users run it.

use std::process::Stdio;

use crate::common::{command, run, run_with_input};
use num_bigint::BigUint;

const ENGINES: [&str; 3] = ["auto", "dfs", "frontier"];

#[test]
fn every_engine_gives_the_published_counts() {
    let rows: Vec<&str> =
        include_str!("../published.tsv").lines().filter(|row| !row.starts_with('#')).collect();
    assert!(rows.len() > 40);
    for row in rows {
        let [arguments, count, source] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        for engine in ENGINES {
            let found = run(&format!("{arguments} --engine {engine}"));
            assert_eq!(found.answer(), count, "{arguments} by {engine}, {source}");
        }
    }
}

#[test]
fn classic_puzzles_have_their_known_numbers_of_solutions() {
    assert_eq!(run("count 3x3x3 --tiles soma --distinct").answer(), "240");
    assert_eq!(run("count 3x20 --tiles pentominoes=1 --distinct").answer(), "2");
    assert_eq!(run("count 7x7 --remove 3,3").answer(), "75272");
    assert_eq!(run("count torus:2x2").answer(), "8");
    assert_eq!(run("count mutilated:8 --engine dfs --prune none").answer(), "0");
}

#[test]
fn the_empty_board_has_one_tiling() {
    for engine in ENGINES {
        for flags in ["", "--distinct", "--tatami", "--order arms"] {
            assert_eq!(run(&format!("count 0x0 --engine {engine} {flags}")).answer(), "1");
        }
        assert_eq!(run(&format!("count 0x0 --engine {engine} --tiles domino=1")).answer(), "0");
    }
}

#[test]
fn a_long_strip_gives_a_fibonacci_number() {
    let next = |(a, b): (BigUint, BigUint), _| (b.clone(), a + b);
    let expected = (0..20_000).fold((1u32.into(), 1u32.into()), next).0.to_string();
    for engine in ENGINES {
        assert_eq!(run(&format!("count 2x20000 --engine {engine}")).answer(), expected);
    }
}

#[test]
fn all_three_engines_agree_on_a_picture_with_holes() {
    let holes = [(3, 3), (3, 10), (7, 6), (7, 7), (10, 3), (10, 10)];
    let row = |row| {
        (0..14).map(|column| if holes.contains(&(row, column)) { '.' } else { '#' }).collect()
    };
    let picture = (0..14).map(row).collect::<Vec<String>>().join("\n");
    let [dfs, frontier, determinant] = ["dfs", "frontier", "determinant"].map(|engine| {
        run_with_input(&format!("count - --engine {engine}"), &picture).answer().to_owned()
    });
    assert!(dfs == frontier && dfs == determinant && dfs != "0", "{dfs} {frontier} {determinant}");
}

#[test]
fn by_gives_a_line_for_each_number_of_copies() {
    for engine in ENGINES {
        let counted =
            run(&format!("count 2x3 --tiles monomino,domino --by domino --engine {engine}"));
        assert_eq!(counted.answer(), "0 1\n1 7\n2 11\n3 3");
    }
    let json = run("count 2x3 --tiles monomino,domino --by domino --mod 5 --format json").json();
    assert_eq!((&json["count"], &json["by"][2]["count"]), (&"2".into(), &"1".into()));
}

#[test]
fn json_has_the_count_as_a_string_and_the_counters() {
    let json = run("count 6x6 --engine DFS --prune dead-cell --format json").json();
    assert_eq!((&json["count"], &json["engine"]), (&"6728".into(), &"dfs".into()));
    for counter in ["nodes", "memo_hits", "memo_entries"] {
        assert!(json["stats"][counter].as_u64().unwrap() > 0, "{json}");
    }
    assert!(json["stats"]["pruned"]["dead-cell"].is_u64(), "{json}");
}

#[test]
fn an_estimate_knows_the_widest_layer_without_counting() {
    let json =
        run("count 30x30 --engine frontier --order diagonals --estimate --format json").json();
    // 30 choose 15.
    assert_eq!(json["widest_layer"].as_f64(), Some(155_117_520.0));
    assert!(run("count 8x8 --engine dfs --estimate").answer().contains("states"));
}

#[test]
fn a_zero_from_the_areas_is_explained_even_when_quiet() {
    let counted = run("count 5x5 --quiet");
    assert_eq!(counted.answer(), "0");
    assert!(counted.stderr.contains("area of 25"), "{counted:?}");
    assert_eq!(run("count mutilated:8 --quiet").stderr, "");
}

#[test]
fn contradictions_are_refused_by_name() {
    run("count 4x4 --mod 0").fails(2, "at least 1");
    run("count 4x4 --engine frontier --prune parity").fails(2, "dfs engine");
    run("count 4x4 --engine quantum").fails(2, "quantum");
    run("count 4x4 --order spiral").fails(2, "spiral");
    run("count 4x4 --by T4").fails(2, "T4");
    run("count 4x4 --threads 0").fails(2, "--threads");
    run("count torus:4x4 --tatami").fails(2, "flat board");
    run("count moebius:4x4 --tiles L4 --orient one-sided").fails(2, "mirror image");
}

#[test]
fn limits_end_a_run_with_status_3() {
    run("count 16x16 --tiles tetrominoes --max-memory 100M").fails(3, "GiB of memory");
    run("count 100x100 --engine frontier --order diagonals --timeout 1ms").fails(3, "time limit");
    run("count 30x30 --engine dfs --timeout 50ms").fails(3, "time limit");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        command("count 8x8 --quiet").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn every_command_has_examples_in_its_help() {
    let help = run("--help");
    let listed = help.answer().lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"count"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = run(&format!("{command} --help"));
        assert!(help.answer().contains("Examples:"), "{command}");
        assert!(run("completions bash").answer().contains(command));
    }
    assert_eq!(run("--version").answer(), concat!("tilecount ", env!("CARGO_PKG_VERSION")));
}
