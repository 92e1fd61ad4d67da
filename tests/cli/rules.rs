//! The options that say what is counted.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::tempdir;

use crate::common::{run, run_in};

#[test]
fn published_values_are_reproduced() {
    for (arguments, count) in [
        // A124997, fault-free domino tilings of squares.
        ("8x8 --fault-free", "25506"),
        // A018807, the greatest packings of 2x2 squares.
        ("7x7 --tiles O4 --optional all --most tiles", "3600"),
        // A364418, stones of weight 3 and bones in benzels.
        ("benzel:5,6 --tiles stone,bone --weight stone=3", "10260"),
    ] {
        assert_eq!(run(&format!("count {arguments}")).answer(), count, "{arguments}");
    }
}

#[test]
fn weights_statistics_and_optima_print_exactly() {
    // The tilings of 2x3 have 0, 2 and 2 horizontal dominoes.
    for (arguments, output) in [
        ("2x3 --weight domino@horizontal=3/2", "11/2"),
        ("2x3 --weight domino@vertical=-1", "-3"),
        ("2x3 --weight domino@horizontal=0.5 --mod 7", "5"),
        ("2x3 --by domino@horizontal", "0 1\n1 0\n2 2\n3 0"),
        ("2x3 --by domino@horizontal --by domino@vertical", "0 3 1\n2 1 2"),
        ("2x3 --by volume", "0 1\n1 1\n2 1"),
        ("2x3 --tiles domino,O4=0..1,L3=0..2 --by pieces", "none 3\nL3 2\nO4 2"),
        ("2x3 --total domino@vertical=1", "2"),
    ] {
        assert_eq!(run(&format!("count {arguments}")).answer(), output, "{arguments}");
    }
    let json = run("count 3x3 --tiles squares,3x3=0 --fewest tiles --format json");
    let json: Value = serde_json::from_str(json.answer()).unwrap();
    assert_eq!((&json["count"], &json["optimum"]), (&"4".into(), &6.into()));
}

#[test]
fn a_heat_map_with_a_column_of_weights_is_read_back() {
    let folder = tempdir().unwrap();
    let table = run("heatmap 2x3 --format csv").answer().to_owned();
    let weight = |row: &str| {
        if row.starts_with("piece") {
            "weight"
        } else if row.contains("0,0 1,0") {
            "5/2"
        } else {
            "1"
        }
    };
    let rows: String = table.lines().map(|row| format!("{row},{}\n", weight(row))).collect();
    let counted = |contents: &str| {
        fs::write(folder.path().join("w.csv"), contents).unwrap();
        run_in(folder.path(), "count 2x3 --weights w.csv")
    };
    assert_eq!(counted(&rows).answer(), "6");
    assert_eq!(
        counted("\u{feff}My weights\r\n\r\nCells;Weight\r\n1,0 0,0;2.5\r\n;\r\n").answer(),
        "6"
    );
    counted("cells,weight\n\"0,0 1,1\",2\n").fails(2, "line 2: no placement");
    counted("cells,weight\n\"0,0 1,0\",2,5\n").fails(2, "decimal comma");
    counted("cells,weight\n\"0,0 1,0\",2\n\"1,0 0,0\",3\n").fails(2, "a weight already");
    counted("cells,weight\n\"0,0 1,0\",\n").fails(2, "no weight");
    counted(&table).fails(2, "columns cells and weight");
}

#[test]
fn a_rule_that_cannot_be_kept_is_refused_with_its_cause() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("given"), "AA.\nA..\n").unwrap();
    fs::write(folder.path().join("path.edges"), "a b\nb c\nc d\n").unwrap();
    for (arguments, cause) in [
        ("2x3 --by T4", "T4"),
        ("2x3 --weight domino", "has no ="),
        ("2x3 --weight domino=1/0", "not a number"),
        ("2x3 --total tiles=3..1", "ascending"),
        ("2x3 --most tiles --fewest tiles", "cannot go together"),
        ("2x3 --by pieces", "no piece has a limit"),
        ("2x3 --by volume --distinct", "--distinct"),
        ("2x3 --fault-free=diagonals", "names no lines"),
        ("2x3 --given given", "marked A are not a piece"),
        ("2x3 --weight domino@horizontal=1/2 --mod 4", "denominator"),
        ("moebius:2x4 --tiles L3 --by L3@1", "twisted"),
        ("hexagon:2 --tiles lozenge --tatami", "squares"),
        ("path.edges --fault-free", "needs a board on a grid"),
    ] {
        run_in(folder.path(), &format!("count {arguments}")).fails(2, cause);
    }
}

#[test]
fn a_weighted_sum_goes_through_checkpoints_and_shards() {
    let folder = tempdir().unwrap();
    let count =
        "count 4x4 --tiles L3,domino --weight L3=-3/2 --by L3 --by domino@vertical --distinct";
    let whole = run(count);
    for _ in 0..2 {
        assert_eq!(
            run_in(folder.path(), &format!("{count} --checkpoint saved")).answer(),
            whole.answer()
        );
    }
    run_in(folder.path(), &format!("{count} --weight domino=2 --checkpoint saved"))
        .fails(2, "another count");
    for shard in 0..2 {
        fs::write(
            folder.path().join(shard.to_string()),
            run(&format!("{count} --shard {shard}/2")).answer(),
        )
        .unwrap();
    }
    assert_eq!(run_in(folder.path(), "merge 0 1").answer(), whole.answer());
}

#[test]
fn stored_weighted_sums_of_version_2_still_open() {
    let (folder, fixtures) =
        (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    let count = "count 6x6 --weight domino@horizontal=-3/2 --by domino@vertical --fewest tiles";
    let whole = run(count);
    for engine in ["dfs", "frontier", "determinant"] {
        let merged =
            run_in(&fixtures, &format!("merge part-v2-{engine}-0.json part-v2-{engine}-1.json"));
        assert_eq!(merged.answer(), whole.answer(), "{engine}");
    }
    fs::copy(fixtures.join("checkpoint-v2"), folder.path().join("saved")).unwrap();
    let resumed = run_in(folder.path(), &format!("{count} --checkpoint saved"));
    assert!(resumed.stderr.contains("going on from"), "{resumed:?}");
    assert_eq!(resumed.answer(), whole.answer());
}

#[test]
fn a_limit_that_no_tiling_keeps_leaves_no_optimum() {
    for engine in ["dfs", "frontier", "determinant"] {
        let json = run(&format!(
            "count 4x4 --total domino=1 --most domino@vertical --engine {engine} --format json"
        ));
        let json: Value = serde_json::from_str(json.answer()).unwrap();
        assert_eq!((&json["count"], json.get("optimum")), (&"0".into(), None), "{engine}");
    }
}
