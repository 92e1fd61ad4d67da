//! `tilecount profile` and `tilecount experiment`, as a user meets them.

use std::fs;
use std::path::Path;

use crate::common::{run, run_in};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

fn strategies(arguments: &str) -> Vec<Value> {
    let profile = run(&format!("profile {arguments} --repeat 1 --format json")).json();
    profile["strategies"].as_array().unwrap().clone()
}

fn named<'a>(all: &'a [Value], name: &str) -> &'a Value {
    all.iter().find(|strategy| strategy["strategy"] == name).unwrap()
}

fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

fn edit(file: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(from), "{text}");
    fs::write(file, text.replacen(from, to, 1)).unwrap();
}

#[test]
fn every_strategy_gives_the_count_and_the_same_counters_each_time() {
    let arguments = "6x6 --prune parity,dead-cell --prune area --order rows,diagonals";
    let (first, second) = (strategies(arguments), strategies(arguments));
    assert_eq!(first.len(), 2 * 19);
    for (first, second) in first.iter().zip(&second) {
        // OEIS A004003.
        assert_eq!(first["count"], "6728");
        assert_eq!(first["stats"], second["stats"]);
    }
}

#[test]
fn only_perfect_pruning_visits_live_states_alone() {
    let all = strategies("6x6 --remove 'c3 d3 b5 f2'");
    assert_ne!(named(&all, "memo")["count"], "0");
    assert_eq!(named(&all, "matching")["live_share"], 1.0);
    assert!(named(&all, "memo")["live_share"].as_f64().unwrap() < 1.0);
    assert_eq!(named(&strategies("mutilated:6"), "memo")["live_share"], 0.0);
}

#[test]
fn a_strategy_past_its_time_is_marked_and_the_rest_go_on() {
    let profile = run("profile 4x60 --timeout 1s --repeat 1 --format csv");
    assert!(profile.answer().starts_with("strategy,order,threads,status,count,nodes,"));
    assert!(profile.answer().contains("\nno memo,auto,1,timeout,,"));
    assert!(profile.answer().contains("\nall but symmetry,auto,1,done,"));
    run("profile 4x60 --timeout 0s").fails(3, "time limit");
}

#[test]
fn a_profile_ends_with_flags_that_count_takes() {
    let folder = tempdir().unwrap();
    let profile =
        run_in(folder.path(), "profile 4x4 --tiles T4,L4 --thread-counts 1,2 --plot p.svg");
    let flags = profile.answer().lines().last().unwrap().strip_prefix("best: ").unwrap();
    let count = |flags: &str| run(&format!("count 4x4 --tiles T4,L4 {flags}")).answer().to_owned();
    assert_eq!(count(flags), count("--engine frontier"));
    assert!(fs::read_to_string(folder.path().join("p.svg")).unwrap().contains("states visited"));
}

const SQUARES: &str = r#"
title = "Squares"
[[table]]
name = "counts"
kind = "counts"
cases = [{ name = "=squares", board = "{n}x{n}", n = "2..8:2", quick_n = 4, published.6 = "6728" }]
[[plot]]
name = "counts"
title = "<Squares>"
[[plot.panel]]
table = "counts"
x = { column = "n", label = "n" }
y = { column = "count", label = "tilings", log = true }
"#;

#[test]
fn verify_finds_a_changed_count_or_a_lost_row_and_ignores_times() {
    let folder = folder_with("mine.toml", SQUARES);
    let experiment = |action| run_in(folder.path(), &format!("experiment {action} mine.toml"));
    let stored = folder.path().join("results/mine/counts.csv");
    experiment("verify").fails(2, "run.json");
    experiment("run").answer();
    experiment("run --quick").fails(2, "would replace the full results");
    edit(&stored, ",,,0.", ",,,77.");
    assert!(experiment("verify").answer().contains("agrees"));
    edit(&stored, "12988816", "12988817");
    experiment("verify").fails(1, "line 5 has count 12988817, not 12988816");
    assert!(experiment("verify --quick").answer().contains("agrees"));
    edit(&stored, "12988817", "12988816");
    edit(&folder.path().join("mine.toml"), "2..8:2", "2..6:2");
    experiment("verify").fails(1, "it has 4 rows, not 3");
    edit(&folder.path().join("mine.toml"), "6728", "6729");
    experiment("run").fails(1, "the published one 6729");
}

#[test]
fn stored_results_of_the_first_version_still_verify() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/experiment");
    let verified = run_in(&fixtures, "experiment verify sample.toml --out . --format json").json();
    assert_eq!(verified["experiments"][0]["rows"], "4");
}

#[test]
fn bad_declarations_are_refused_with_the_cause() {
    for (from, to, why) in [
        ("name = \"counts\"", "name = \"../counts\"", "only letters"),
        ("kind = \"counts\"", "kind = \"guesses\"", "unknown variant"),
        ("quick_n", "quik_n", "unknown field"),
        ("column = \"n\"", "column = \"m\"", "no column m"),
    ] {
        let folder = folder_with("mine.toml", &SQUARES.replacen(from, to, 1));
        run_in(folder.path(), "experiment run mine.toml").fails(2, why);
    }
    run("experiment run nothing").fails(2, "two-squares");
    run("experiment run records/nothing").fails(2, "no series is named");
    assert_eq!(run("experiment list").answer().lines().count(), 1 + 9);
}

#[test]
fn a_case_takes_the_options_of_a_sweep_and_errors_point_at_their_line() {
    let case = r#"title = "Packings"
[[table]]
name = "counts"
kind = "counts"
[[table.cases]]
name = "T"
board = "{n}x{m}"
over = ["m=4"]
n = "3..4"
tiles = "T4"
optional = "all"
most = "tiles"
mod = 1000
published."4,4" = "2"
"#;
    let folder = folder_with("mine.toml", case);
    run_in(folder.path(), "experiment run mine.toml").answer();
    let stored = fs::read_to_string(folder.path().join("results/mine/counts.csv")).unwrap();
    let lines: Vec<&str> = stored.lines().collect();
    assert!(lines[0].ends_with(",seconds,m,optimum") && lines[2].ends_with(",4,4"), "{stored}");
    assert!(lines[2].starts_with("T,4,16,2,0.043322,2,"), "{stored}");
    for (from, to, why) in [
        ("most =", "mots =", "line 12"),
        ("mod = 1000", "tatami = 3", "line 13"),
        ("\"T4\"", "\"T9\"", "mine.toml, line 5: "),
    ] {
        let folder = folder_with("mine.toml", &case.replacen(from, to, 1));
        run_in(folder.path(), "experiment run mine.toml").fails(2, why);
    }
}

#[test]
fn two_monomers_are_counted_at_each_distance_and_an_exponent_is_fitted() {
    let declared =
        "title = ''\n[[table]]\nname = 's'\nkind = 'monomers'\nsides = [12]\nquick_cells = 0";
    let folder = folder_with("mine.toml", declared);
    run_in(folder.path(), "experiment run mine.toml").answer();
    let stored = fs::read_to_string(folder.path().join("results/mine/s.csv")).unwrap();
    let second = stored.lines().nth(2).unwrap();
    let count = run("count 12x12 --remove '6,4 6,7' --engine frontier");
    assert!(second.starts_with(&format!("12x12,12,3,\"6,4 6,7\",{},", count.answer())), "{stored}");
    // On so small a board, the distances 1 and 3 are all that is fitted.
    let beside: f64 = run("count 12x12 --remove '6,5 6,6'").answer().parse().unwrap();
    let exponent = (count.answer().parse::<f64>().unwrap() / beside).log(3.0);
    assert!(second.ends_with(&format!(",{exponent:.4}")), "{stored}");
}

#[test]
fn a_series_keeps_its_rules_on_record_and_numbers_its_b_file() {
    let series = "title = ''\n[[series]]\nname = 's'\nboard = 'triangle:{n/2}'\ntiles = 'triangles'\n\
        distinct = true\nindex = 'n/2'\nterms = [{ n = 6 }, { n = 8 }]";
    let folder = folder_with("mine.toml", series);
    let experiment = || run_in(folder.path(), "experiment run mine.toml -q");
    assert_eq!(experiment().stderr, "");
    // OEIS A358716.
    assert_eq!(
        fs::read_to_string(folder.path().join("results/mine/s.b.txt")).unwrap(),
        "3 3\n4 12\n"
    );
    edit(&folder.path().join("mine.toml"), "index = 'n/2'", "");
    assert!(experiment().stderr.contains("gap from 6 to 8"));
    edit(&folder.path().join("mine.toml"), "distinct = true", "");
    experiment().fails(2, "another question");
}

const RECORDS: &str = r#"
title = "Records"
[[series]]
name = "squares"
board = "{n}x{n}"
source = "OEIS A004003"
terms = [{ n = 4, check = "spare-prime" }, { n = 6, published = "6728" }, { n = 8 }]
[[series]]
name = "slow"
board = "{n}x{n}"
engine = "dfs"
terms = [{ n = 2 }, { n = 40 }]
"#;

#[test]
fn records_are_checked_kept_and_not_counted_twice() {
    let folder = folder_with("long.toml", RECORDS);
    let experiment = |words: &str| run_in(folder.path(), &format!("experiment {words}"));
    let path = |name: &str| folder.path().join("results/long").join(name);
    let read = |name: &str| fs::read_to_string(path(name)).unwrap();
    experiment("run long.toml/squares").answer();
    assert_eq!(read("squares.b.txt"), "4 36\n6 6728\n8 12988816\n");
    let records = read("squares.csv");
    for check in
        ["4,36,a spare prime", "6728,the published value,6728,OEIS A004003", "another route"]
    {
        assert!(records.contains(check), "{records}");
    }
    experiment("run long.toml --timeout 1s").fails(3, "time limit");
    assert_eq!((read("squares.csv"), read("slow.b.txt").as_str()), (records, "2 2\n"));
    experiment("run long.toml --timeout 1s").fails(3, "going on from its checkpoint");
    assert!(experiment("verify long.toml").answer().ends_with(" 4"));
    edit(&path("squares.csv"), "12988816", "12988817");
    experiment("verify long.toml").fails(1, "differs from its records");
    edit(&path("squares.b.txt"), "12988816", "12988817");
    experiment("verify long.toml").fails(1, "the recorded one 12988817");
    edit(&folder.path().join("long.toml"), "{n}x{n}", "{n}x4");
    experiment("run long.toml").fails(2, "another question");
}
