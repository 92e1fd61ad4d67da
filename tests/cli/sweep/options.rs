//! Every option of a count, at each point of a sweep.

use std::fs;

use tempfile::tempdir;

use super::{column, fixtures, read, rows};
use crate::common::{run, run_in};

#[test]
fn each_point_has_what_count_gives_with_the_same_options() {
    for words in [
        "3x{n} --optional all",
        "3x{n} --optional 0,{n-1}",
        "3x{n} --tiles T4 --optional all --most tiles",
        "3x{n} --tiles domino,monomino --total monomino=0..{n}",
        "3x{n} --tiles domino,monomino --total monomino=2..3",
        "4x{n} --weight domino@horizontal={n}/2",
        "4x{n} --weight domino@vertical=-1",
        "5x{n} --fault-free=columns",
        "4x{n} --mod {n+2}",
        "3x{n} --tiles rectangles",
        "4x{n} --where '(r+2*c) % 5 != 0' --tiles domino,monomino",
        "6x6 --where 'abs(r-c) <= {n}'",
        "2x1 --scale {n}",
        "triangle:{n} --tiles stone,bone",
        "parallelogram:{n}x2 --tiles dihex",
        "trapezoid:2x{n+1} --tiles lozenge,moniamond --distinct",
    ] {
        let swept = rows(&format!("{words} n=2..7"));
        for (n, row) in [(2, &swept[0]), (5, &swept[3]), (6, &swept[4])] {
            let values = [("{n}", n), ("{n-1}", n - 1), ("{n+1}", n + 1), ("{n+2}", n + 2)];
            let fill =
                |words: String, (name, value): (_, i32)| words.replace(name, &value.to_string());
            let filled = values.into_iter().fold(words.into(), fill);
            let alone = run(&format!("count {filled} --format json")).json();
            assert_eq!(
                (&row["count"], &row["optimum"]),
                (&alone["count"], &alone["optimum"]),
                "{filled}"
            );
        }
    }
}

#[test]
fn optima_and_joint_counts_have_their_columns() {
    // OEIS A256535.
    let packed = "sweep {n}x{n} n=3..5 --tiles T4 --optional all --most tiles";
    assert!(run(&format!("{packed} --format csv")).answer().starts_with("n,optimum,count,"));
    assert_eq!(run(&format!("{packed} --format bfile --term optimum")).answer(), "3 1\n4 4\n5 5");
    let joint = run("sweep 2x{n} n=2 --by domino@horizontal --by domino@vertical --format csv");
    let lines: Vec<_> =
        joint.answer().lines().map(|line| line.split(",done").next().unwrap()).collect();
    assert!(lines[0].starts_with("n,domino@horizontal,domino@vertical,count,"));
    assert_eq!(lines[1..], ["2,0,2,1", "2,2,0,1"]);
}

#[test]
fn graphs_are_swept_and_their_files_are_part_of_the_sweep() {
    let folder = tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("1.edges", "a b\nb c\nc d\nd a\n");
    write("2.edges", "a b 1/2\nb c\nc d\nd a\n");
    let sweep = || run_in(folder.path(), "sweep {k}.edges k=1..2 --format bfile --checkpoint c");
    assert_eq!(sweep().answer(), "1 2\n2 3/2");
    write("2.edges", "a b 1/3\nb c\nc d\nd a\n");
    sweep().fails(2, "2.edges had other contents");
}

#[test]
fn every_rule_and_its_files_are_part_of_a_sweep() {
    let folder = fixtures();
    for option in
        ["--optional all", "--weight domino=2", "--fault-free", "--where r<5", "--scale 2"]
    {
        let other =
            run_in(folder.path(), &format!("sweep 2x{{n}} n=1..6 {option} --out rows.json"));
        other.fails(2, "another sweep");
    }
    let given = |picture: &str| {
        fs::write(folder.path().join("given.txt"), picture).unwrap();
        run_in(folder.path(), "sweep 2x3 k=1..2 --weight domino={k} --given given.txt --out g.csv")
    };
    given("A##\nA##\n").answer();
    given("AA#\n###\n").fails(2, "given.txt had other contents");
}

#[test]
fn a_stored_sweep_with_words_and_rules_goes_on() {
    let folder = fixtures();
    let sweep = "sweep 2x{n} piece=L3,domino n=2..4 --tiles {piece} --optional all --most cells \
        --by {piece}@1 --by tiles --weight tiles=1/2 --checkpoint rules.json";
    let resumed = run_in(folder.path(), sweep);
    assert!(resumed.stderr.contains("4 already counted"), "{resumed:?}");
    assert_eq!(resumed.answer(), run(&sweep.replace(" --checkpoint rules.json", "")).answer());
    assert!(read(&folder, "rules.json").contains(r#""at":{"n":4,"piece":"domino"}"#));
    run_in(folder.path(), &sweep.replace("L3,domino", "domino,L3")).fails(2, "another sweep");
}

#[test]
fn a_range_may_depend_on_the_other_and_the_year_has_366_days() {
    assert_eq!(
        run("sweep {n}x{m} m=1..n n=2..3").answer(),
        "n\\m  1  2  3\n  2  1  2\n  3  0  3  0"
    );
    let months = "month=Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec";
    let days = "day=1..30+(month+month/8)%2-(month==2)";
    let year = rows(&format!(
        "docs/samples/calendar.txt {months} {days} --remove '{{month}} {{day}}' --tiles 7x7"
    ));
    assert_eq!(
        (year.len(), &year[59]["at"]),
        (366, &serde_json::json!({"month": "Feb", "day": 29}))
    );
    run("sweep 2x{2n} n=1a,2a").fails(2, "not used as a word");
}

#[test]
fn the_first_tileable_point_ends_a_sweep() {
    let folder = tempdir().unwrap();
    let first = "sweep {n}x{n} n=1..40 --tiles T4 --first";
    assert_eq!(column(&rows(&first[6..]), "count"), ["0", "0", "0", "2"]);
    for _ in 0..2 {
        run_in(folder.path(), &format!("{first} --out t.txt")).answer();
        assert_eq!(read(&folder, "t.txt"), run(first).stdout);
    }
    assert!(run("sweep 3x{n} n=1,3 --first").stderr.contains("no tiling was found"));
    run("sweep 3x{n} n=1..3 --first --mod 3").fails(2, "--first cannot go with --mod");
}

#[test]
fn help_shows_its_expressions() {
    assert!(run("sweep --help").answer().contains("'4x{n}' n=0..20 --gf"));
}
