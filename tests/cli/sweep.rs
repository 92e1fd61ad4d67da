//! `tilecount sweep`, as a user meets it.

mod long;
mod options;
mod sequences;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::common::{command, run, run_in, run_with_input};
use serde_json::Value;
use tempfile::{TempDir, tempdir};
use tilecount_experiments::sweep::{Format, merge};

fn rows(arguments: &str) -> Vec<Value> {
    run(&format!("sweep {arguments} --format json")).json()["rows"].as_array().unwrap().clone()
}

fn column(rows: &[Value], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].as_str().unwrap_or("-").to_owned()).collect()
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn fixtures() -> TempDir {
    let folder = tempdir().unwrap();
    for file in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sweep")).unwrap()
    {
        let file = file.unwrap();
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn a_b_file_holds_the_terms_and_nothing_else() {
    // OEIS A004003.
    let listed = run("sweep {2n}x{2n} n=1..4 --format bfile");
    assert_eq!(listed.answer(), "1 2\n2 36\n3 6728\n4 12988816");
}

#[test]
fn two_parameters_make_a_grid() {
    let grid = run("sweep {m}x{n} m=2..3 n=2..4");
    assert_eq!(grid.answer(), "m\\n  2  3   4\n  2  2  3   5\n  3  3  0  11");
}

#[test]
fn parameters_stand_in_tiles_and_removed_cells() {
    assert_eq!(column(&rows("1x6 k=1..4 --tiles monomino,1x{k}"), "count"), ["1", "13", "6", "4"]);
    let centred = rows("{2n+1}x{2n+1} n=1..3 --remove {n},{n}");
    assert_eq!(column(&centred, "count"), ["2", "196", "75272"]);
    let piped = run_with_input("sweep - k=0..2 --remove 0,{k} --format bfile", "###\n###\n###\n");
    assert_eq!(piped.answer(), "0 4\n1 0\n2 4");
}

#[test]
fn one_pass_agrees_with_separate_counts() {
    for strip in [
        "4x{n} n=0..13",
        "{n}x4 n=1..12 --tiles tetrominoes",
        "3x{n} n=1..11:2 --tiles trominoes --mod 7",
        "3x{n} n=1..10 --tiles L3,monomino=1",
        "3x{n} n=1..10 --tiles domino,monomino=1..2,O4=0..1",
        "2x{n} n=1..9 --tiles domino=2..,monomino",
        "4x{n} n=1..10 --tiles monomino,domino --tatami",
        "{n}x3 n=1..9 --tiles monomino,#./.#,domino --tatami",
        "3x{n} n=1..7 --tiles bars",
        "3x{n} n=1..7 --tiles squares",
        "2x2x{n} n=1..8",
        "2x{n}x3 n=1..7 --tiles L3",
        "cylinder:{n}x4 n=1..8 --tiles L3,domino",
        "3x{n} n=1..11 --remove 0,0",
        "4x{12-n} n=1..11",
        "{m}x{n} m=1..8 n=1..9",
        "{m}x{n} m=1..9 n=1..4 --tiles L3,monomino",
    ] {
        let (together, apart) = (rows(strip), rows(&format!("{strip} --engine dfs")));
        assert_eq!(column(&together, "count"), column(&apart, "count"), "{strip}");
    }
    // Counted alone, a board of odd area needs no engine.
    assert_eq!(column(&rows("3x{n} n=1..9"), "engine"), ["frontier"; 9]);
}

#[test]
fn boards_that_only_look_like_strips_are_counted_apart() {
    for boards in [
        "cylinder:4x{n} n=1..8",
        "torus:{n}x4 n=1..8",
        "moebius:{n}x4 n=1..8",
        "mutilated:3x{n} n=2..10",
        "3x{n} n=1..9 --remove 0,{n-1}",
        "3x{n} n=3..11 --remove '0,2 1,2 2,2'",
        "{n}x3 n=4..10 --remove '0,1 1,1 2,1 3,1'",
        "2x{n} n=1..8 --tiles domino,monomino={n}",
        "2x{n} n=1..8 --distinct",
        "3x{n} n=1..9 --remove 2,{n-1} --tatami",
    ] {
        let apart = rows(&format!("{boards} --engine dfs"));
        assert_eq!(column(&rows(boards), "count"), column(&apart, "count"), "{boards}");
    }
}

#[test]
fn holes_by_symmetry_agree_with_direct_counts() {
    for (board, holes, points) in
        [("3x3", 1, 9), ("2x3 --tiles L3,monomino --orient fixed", 2, 15), ("cylinder:2x4", 2, 28)]
    {
        let all = rows(&format!("{board} --holes {holes}"));
        assert_eq!(all.len(), points);
        for row in all {
            let cell = |hole: &Value| format!("{},{} ", hole[0], hole[1]);
            let cells: String = row["holes"].as_array().unwrap().iter().map(cell).collect();
            assert_eq!(row["count"], run(&format!("count {board} --remove '{cells}'")).answer());
        }
    }
    let engines = column(&rows("5x5 --holes 1"), "engine");
    assert_eq!(engines.iter().filter(|engine| *engine != "symmetry").count(), 6);
    assert!(run("sweep 3x3 --holes 1").answer().ends_with("\n\n4 0 4\n0 2 0\n4 0 4"));
}

#[test]
fn counts_by_copies_get_a_line_each() {
    let table = run("sweep 2x{n} n=2 --tiles monomino,domino --by domino");
    assert_eq!(
        table.answer(),
        "n  copies  count\n2       0      1\n2       1      4\n2       2      2"
    );
}

#[test]
fn a_recurrence_is_checked_or_not_claimed() {
    // OEIS A005178.
    let found = run("sweep 4x{n} n=1..14 --recurrence");
    let formula = "a(n) = a(n-1) + 5*a(n-2) + a(n-3) - a(n-4) for n >= 5";
    assert!(found.answer().contains(formula) && found.answer().contains("checked on 6 more"));
    assert!(run("sweep 4x{n} n=1..9 --recurrence").answer().contains("more terms are needed"));
    let stepped = run("sweep 3x{n} n=2..20:2 --recurrence --format json").json();
    assert_eq!(
        stepped["recurrences"][0]["recurrence"]["coefficients"],
        serde_json::json!(["4", "-1"])
    );
}

#[test]
fn a_point_past_a_limit_is_marked_and_the_others_go_on() {
    let slow = run("sweep {20-9n}x{20-9n} n=0,2 --engine dfs --no-memo --timeout 1s");
    slow.fails(3, "n=0 (timeout)");
    assert_eq!(slow.stdout, "n    count\n0  timeout\n2        2\n");
    let large = run("sweep {n}x{n} n=4,30 --engine frontier --max-memory 8M --format csv");
    large.fails(3, "n=30 (memory)");
    assert!(large.stdout.contains("\n4,36,done,") && large.stdout.ends_with("\n30,,memory,,,\n"));
}

#[test]
fn every_format_goes_on_from_its_stored_sample() {
    let folder = fixtures();
    for (file, flags, last) in [
        ("rows.csv", "", "\n6,13,done,"),
        ("rows.json", "", "\"count\":\"13\""),
        ("table.txt", "", "\n6     13\n"),
        ("b.txt", "--format bfile", "\n5 8\n6 13\n"),
    ] {
        let again = run_in(folder.path(), &format!("sweep 2x{{n}} n=1..6 --out {file} {flags}"));
        assert!(again.answer().is_empty() && again.stderr.contains("4 already counted"));
        // A narrower range loses nothing.
        run_in(folder.path(), &format!("sweep 2x{{n}} n=1..2 --out {file} {flags}")).answer();
        assert!(read(&folder, file).contains(last), "{file}");
    }
    let resumed =
        run_in(folder.path(), "sweep 3x3 --holes 1 --tiles @bar.txt --checkpoint holes.json");
    assert!(resumed.answer().ends_with("4 0 4") && resumed.stderr.contains("9 already counted"));
}

#[test]
fn a_foreign_or_damaged_file_is_refused_and_left_alone() {
    let folder = fixtures();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let json = read(&folder, "rows.json");
    write("notes.csv", "my,notes\n");
    write("altered.json", &json.replace("\"count\":\"5\"", "\"count\":\"6\""));
    write("cut.json", &json[..json.len() / 2]);
    write("later.json", &json.replace("\"version\":1", "\"version\":2"));
    write("b.txt", "1 1\n2 2\n3 777\n");
    write("bar.txt", "###\n");
    for (sweep, file, why) in [
        ("3x{n} n=1..6", "rows.csv", "another sweep"),
        ("2x{n} n=1..6 --tatami", "rows.json", "another sweep"),
        ("2x{n} n=1..6 --mod 5", "table.txt", "another sweep"),
        ("2x{n} n=1..6 --shard 0/2", "rows.json", "no --shard"),
        ("3x3 --holes 1 --tiles @bar.txt", "holes.json", "other contents"),
        ("2x{n} n=1..6", "notes.csv", "no record"),
        ("2x{n} n=1..6", "altered.json", "checksum"),
        ("2x{n} n=1..6", "cut.json", "damaged"),
        ("2x{n} n=1..6", "later.json", "version 2"),
        ("2x{n} n=1..6 --format bfile", "b.txt", "did not write"),
    ] {
        let before = read(&folder, file);
        run_in(folder.path(), &format!("sweep {sweep} --out {file}")).fails(2, why);
        assert_eq!(read(&folder, file), before);
    }
}

#[test]
fn rows_survive_a_kill() {
    let folder = tempdir().unwrap();
    let sweep = "sweep {n}x{n} n=2,4,16 --out b.txt --format bfile --quiet";
    let endless = format!("{sweep} --engine dfs --no-memo --timeout 60s");
    let mut child = command(&endless).current_dir(folder.path()).spawn().unwrap();
    let is_saved =
        || fs::read_to_string(folder.path().join("b.txt")).is_ok_and(|b| b == "2 2\n4 36\n");
    let deadline = Instant::now() + Duration::from_secs(50);
    while !is_saved() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_saved());
    run_in(folder.path(), sweep).answer();
    // OEIS A004003.
    assert_eq!(read(&folder, "b.txt"), "2 2\n4 36\n16 2444888770250892795802079170816\n");
}

#[test]
fn shards_merge_into_the_whole() {
    for sweep in ["{m}x{n} m=1..3 n=1..7", "3x4 --holes 2", "2x{n} n=1"] {
        let part = |index| run(&format!("sweep {sweep} --shard {index}/3")).answer().to_owned();
        let parts = [2, 0, 1, 0].map(|index| (format!("part{index}"), part(index)));
        let whole = run(&format!("sweep {sweep}"));
        assert_eq!(merge(&parts).unwrap().render(Format::Table), whole.stdout);
    }
}

#[test]
fn stored_parts_merge_only_when_complete_and_alike() {
    let folder = fixtures();
    let [first, second] =
        ["part0.json", "part1.json"].map(|name| (name.into(), read(&folder, name)));
    let merged = merge(&[first.clone(), second]).unwrap();
    assert_eq!(merged.render(Format::Bfile), "1 1\n2 2\n3 3\n4 5\n");
    let with = |other: &str| {
        let other = ("other".into(), run(&format!("sweep {other}")).stdout);
        merge(&[first.clone(), other]).unwrap_err().to_string()
    };
    assert!(with("2x{n} n=1..4 --shard 0/2").contains("missing: 1/2"));
    assert!(with("2x{n} n=2..5 --shard 1/2").contains("range differs"));
    assert!(with("2x{n} n=1..4 --shard 1/3").contains("number of shards"));
    assert!(with("3x{n} n=1..4 --shard 1/2").contains("it holds 3x{n}"));
    let again = run_in(folder.path(), "sweep 2x{n} n=1..4 --shard 0/2 --checkpoint part0.json");
    assert_eq!(again.json()["rows"], serde_json::from_str::<Value>(&first.1).unwrap()["rows"]);
}

#[test]
fn a_double_check_names_its_route_at_every_point() {
    let checked = column(&rows("4x{n} n=1..6 --engine frontier --double-check"), "checked");
    assert_eq!(checked, ["determinant"; 6]);
}

#[test]
fn names_stay_text_in_a_plot() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("<b>&.txt"), "##\n##\n").unwrap();
    run_in(folder.path(), "sweep '<b>&.txt' k=1..3 --tiles 1x{k} --plot p.svg").answer();
    let svg = read(&folder, "p.svg");
    assert!(svg.contains("&lt;b&gt;&amp;.txt") && !svg.contains("<b>") && !svg.contains("NaN"));
}

#[test]
fn bad_sweeps_are_refused_with_the_cause() {
    for (sweep, why) in [
        ("2x{n} n=1..10^12", "past the limit of 1000000"),
        ("{m}x{n} m=1..9999 n=1..9999", "past the limit of 1000000"),
        ("100x100 --holes 5", "past the limit of 1000000"),
        ("{n}x{n} n=1..99999", "at n=99999"),
        ("8x8", "needs a parameter"),
        ("8x8 n=1..3", "n is not used"),
        ("{n}x{m} n=1..3", "m has no range"),
        ("{n}x{n} n=1..3 n=4", "twice"),
        ("2x{n} n=3..1", "empty"),
        ("2x2 --holes 5", "more than the board has"),
        ("{m}x{n} m=1..2 n=1..2 --format bfile", "one parameter"),
        ("2x{n} n=1,2,4 --recurrence", "equal steps"),
        ("2x{n} n=1..4 --shard 0/2 --format csv", "always JSON"),
        ("2x{n} n=1..4 --tiles L3 --engine determinant", "at n="),
        ("2x{n} n=1..4 --out no/such/folder.csv", "cannot write"),
    ] {
        run(&format!("sweep {sweep}")).fails(2, why);
    }
}
