//! `tilecount reach`.

use crate::common::{run, run_with_input};
use serde_json::json;

#[test]
fn the_mutilated_board_is_unreachable_by_each_engine() {
    for engine in ["dfs", "frontier"] {
        let answer = run(&format!("reach mutilated:8 --engine {engine} --format json")).json();
        assert_eq!(answer["reachable"], false);
        assert_eq!(answer["engine"], engine);
        assert_eq!(answer["most_dominoes"], 30);
        assert_eq!((&answer["balance"], &answer["target_balance"]), (&json!([0, 0]), &json!(-2)));
        assert_eq!(answer["controls"], 1 + 32 * 32);
    }
    assert!(run("reach mutilated:8").answer().starts_with("unreachable\n"));
}

#[test]
fn the_memo_saves_states() {
    let states = |flags: &str| {
        let answer = run(&format!("reach mutilated:6 --engine dfs {flags} --format json")).json();
        answer["states"].as_str().unwrap().parse::<u64>().unwrap()
    };
    assert!(states("") < states("--no-memo"));
}

#[test]
fn replay_accepts_what_reach_prints() {
    for board in ["8x8", "8x8 --remove 'a1 h1'", "0x0", "8x8 --cells 10", "2x4 --literal"] {
        for format in ["text", "json"] {
            let found = run(&format!("reach {board} --format {format}"));
            let replay = format!("reach {} --replay -", board.replace("--literal", ""));
            assert_eq!(run_with_input(&replay, found.answer()).answer(), "reachable");
        }
    }
}

#[test]
fn replay_names_the_first_illegal_placement() {
    let replay = |file| run_with_input("reach 8x8 --replay -", file);
    replay("a1 a2\n\nh8 i8\na1 a2")
        .fails(1, "line 3: placement 2 is illegal: 0,8 is off the board");
    replay("0,0 -1,0").fails(1, "-1,0 is off the board");
    replay("0,0 1,1").fails(1, "not adjacent");
    replay("a1 a2\na2 a3").fails(1, "6,0 is already covered");
    replay("a1 a2\na2 a3").fails(1, "as the file has it, a2 is already covered");
    replay("a1 a2\nb1").fails(2, "line 2");
}

#[test]
fn replay_checks_where_a_legal_run_ends() {
    run_with_input("reach 2x2 --replay -", "a1 a2").fails(1, "2 of the target's 4 squares");
    run_with_input("reach 2x2 --cells 0 --replay -", "a1 a2").fails(1, "2 squares, not 0");
    run_with_input("reach mutilated:2x3 --replay -", "a1 a2").fails(1, "outside the target");
}

#[test]
fn cells_asks_for_a_run_of_that_many_squares() {
    assert_eq!(run("reach 8x8 --cells 10").answer().lines().count(), 1 + 5);
    for (cells, verdict) in [(60, true), (61, false), (62, false), (64, false)] {
        let answer = run(&format!("reach mutilated:8 --cells {cells} --format json")).json();
        assert_eq!(answer["reachable"], verdict, "{cells}");
    }
}

#[test]
fn literal_visits_every_state() {
    // The empty board, four single dominoes and the full board.
    let answer = run("reach mutilated:2 --literal --format json").json();
    assert_eq!((&answer["states"], &answer["reachable"]), (&json!("6"), &json!(false)));
    run("reach mutilated:8 --literal").fails(2, "up to 25 squares");
}

#[test]
fn a_board_outside_the_model_is_refused() {
    run("reach torus:4x4").fails(2, "flat rectangle");
    run("reach 2x2x2").fails(2, "flat rectangle");
    run_with_input("reach -", "2 2\nXX\nAX\n").fails(2, "walls");
    run("reach sphinx:2").fails(2, "reach needs a board of squares, not a triangular grid");
    run_with_input("reach - --input edges", "a b\n").fails(2, "not a graph");
    run("reach 2x2 --replay - --literal").fails(2, "--replay cannot be used with");
    run("reach 2x2 --cells 2 --literal").fails(2, "--literal cannot be used with --cells");
    run("reach - --replay -").fails(2, "not both");
}

#[test]
fn a_limit_gives_no_verdict() {
    let stopped = run("reach mutilated:40 --no-memo --timeout 50ms");
    stopped.fails(3, "time limit");
    assert_eq!(stopped.stdout, "");
}
