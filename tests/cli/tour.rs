//! `tilecount tour`, as a user runs it.

use crate::common::{run, run_with_input};

#[test]
fn published_counts_are_reproduced() {
    for (arguments, count, source) in [
        ("13x13 --from 0,0 --to 12,12", "17337631013706758184626", "A001184"),
        ("10x10 --from a1 --to a10", "1013346943033", "A000532"),
        ("7x4 --from 0,0 --to 6,0", "0", "A271592"),
        ("8x8 --closed", "4638576", "A003763"),
        ("6x9 --closed", "175294", "A321172"),
    ] {
        assert_eq!(run(&format!("tour {arguments}")).answer(), count, "{source}");
    }
}

#[test]
fn a_cube_has_six_closed_tours() {
    assert_eq!(run("tour 2x2x2 --closed").answer(), "6");
}

#[test]
fn a_zero_comes_with_its_reason() {
    let corners = run("tour 8x8 --from a8 --to h1");
    assert_eq!(corners.answer(), "0");
    assert!(corners.stderr.contains("32 cells of each colour"), "{corners:?}");
    assert!(corners.stderr.contains("but a8 and h1 have the same"), "{corners:?}");
    for (arguments, reason) in [
        ("mutilated:8", "differ by one at most"),
        ("5x5 --closed", "13 cells of one colour and 12"),
        ("5x5 --from 0,1", "0,1 has the other"),
        ("1x5 --remove 0,2", "No walk leads from 0,0 to 0,3"),
    ] {
        let result = run(&format!("tour {arguments} --format json")).json();
        assert_eq!(result["count"], "0");
        assert!(result["reason"].as_str().unwrap().contains(reason), "{result}");
    }
}

#[test]
fn a_shown_tour_runs_from_the_first_cell_to_the_last() {
    assert_eq!(run("tour 2x3 --from 1,2 --to 0,0 --show").answer(), "1\n6 3 2\n5 4 1");
    let result = run("tour 1x3 --to 0,0 --show --format json").json();
    assert_eq!(result["tour"], serde_json::json!(["0,2", "0,1", "0,0"]));
}

#[test]
fn numbrix_says_whether_its_solution_is_unique() {
    let solve = |clues: &str| run_with_input("tour 3x3 --clues -", clues);
    for clues in ["1 . 3\n_ 9 -\n0 . 5\n", "Monday\r\n1;;3\r\n;9;\r\n;;5", "1\t\t3\n\t9\n\t\t5"] {
        assert_eq!(solve(clues).answer(), "unique\n1 2 3\n8 9 4\n7 6 5");
    }
    for clues in ["1.0,,3.0\n,9.0,\n,,5.0", "Monday,,\n,,\n1,,3\n,9,\n,,5"] {
        assert_eq!(solve(clues).answer(), "unique\n1 2 3\n8 9 4\n7 6 5");
    }
    assert!(solve(",,\n,9,\n,,").answer().starts_with("ambiguous\n"));
    assert!(solve("1 . .\n. 9 .\n. . .").answer().starts_with("ambiguous\n"));
    assert_eq!(solve(". 1 .\n. . .\n. . .").answer(), "unsolvable");
}

#[test]
fn bad_clues_are_refused_with_their_place() {
    let solve = |clues: &str| run_with_input("tour 2x2 --remove 1,1 --clues -", clues);
    solve("1 .\n").fails(2, "the board has 2 rows, the clues 1");
    solve("1 .\n\n. . .").fails(2, "line 3: the board has 2 columns, this line 3");
    solve("1 x\n. .").fails(2, "line 1: 'x' is not a blank");
    solve("1\n. .").fails(2, "line 1: the board has 2 columns, this line 1");
    solve("4 .\n. .").fails(2, "a number up to 3");
    solve("1 1\n. .").fails(2, "1 stands at both 0,0 and 0,1");
    solve(". .\n. 2").fails(2, "where the board has no cell");
}

#[test]
fn impossible_requests_are_refused() {
    run("tour 4x4 --from a1 --to a1").fails(2, "--closed");
    run("tour mutilated:4 --from 0,0").fails(2, "no cell at 0,0");
    run("tour 4x4 --closed --from a1").fails(2, "--from");
    run("tour mutilated:4 --from a4").fails(2, "no cell at a4");
    run("tour benzel:4,4").fails(2, "tour needs a board of squares, not a hexagonal grid");
    run_with_input("tour - --input edges", "a b\n").fails(2, "not a graph");
    run("tour 200x200 --closed").fails(2, "too wide");
    run("tour 30x30 --closed --max-memory 4M").fails(3, "memory");
    run("tour 24x24 --closed --timeout 50ms").fails(3, "time limit");
}
