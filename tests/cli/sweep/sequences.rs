//! Generating functions, the OEIS's forms, factors, and very long strips.

use serde_json::Value;
use tempfile::tempdir;

use super::{column, read, rows};
use crate::common::{run, run_in};

fn function(arguments: &str) -> Value {
    run(&format!("sweep {arguments} --gf --format json")).json()["recurrences"][0]["gf"].clone()
}

#[test]
fn a_generating_function_is_in_lowest_terms_and_in_powers_of_the_parameter() {
    // OEIS A005178 and A001835.
    let four = function("4x{n} n=0..20");
    assert_eq!(four["formula"], "(1 - x^2)/(1 - x - 5*x^2 - x^3 + x^4)");
    assert_eq!((&four["growth"], &four["states"]), (&2.840536194.into(), &6.into()));
    assert_eq!(function("3x{2n} n=0..12")["formula"], "(1 - x)/(1 - 4*x + x^2)");
    assert_eq!(function("3x{n} n=2..24:2")["formula"], "(3*x^2 - x^4)/(1 - 4*x^2 + x^4)");
    let weighted = function("2x{n} n=0..12 --weight domino@horizontal=1/2");
    assert_eq!(
        (&weighted["formula"], &weighted["status"]),
        (&"1/(1 - x - 1/4*x^2)".into(), &"proved".into())
    );
}

#[test]
fn only_a_strip_with_enough_terms_is_proved() {
    for (sweep, status) in [
        // It has 20 states and order 8, and the matrix holds from n = 1.
        ("6x{n} n=1..27", "fitted"),
        ("6x{n} n=1..28", "proved"),
        ("{n}x3 n=1..40 --tatami", "proved"),
        ("parallelogram:2x{n} n=1..20 --tiles dihex", "proved"),
        // These follow one recurrence over the range, and leave it later.
        ("2x{n} n=1..20 --tiles domino,1x30", "fitted"),
        ("1x{n} n=1..20 --tiles domino,monomino=0..25", "fitted"),
        ("1x{n} n=1..20 --tiles domino,monomino --total monomino=0..25", "fitted"),
        ("2x{n} n=1..20 --where c<25", "fitted"),
        ("2x{min(n,9999)} n=1..20", "fitted"),
        ("2x1{n} n=0..9", "fitted"),
        // These are true, and not for that reason.
        ("1x{n} n=1..20 --tiles bars", "fitted"),
        ("cylinder:2x{n} n=3..30", "fitted"),
    ] {
        assert_eq!(function(sweep)["status"], status, "{sweep}");
    }
}

#[test]
fn a_polynomial_is_recognised() {
    // Of the 2n(n-1) places for a domino, any two that do not overlap.
    let two = function("{n}x{n} n=2..10 --tiles domino=2,monomino");
    assert_eq!(two["polynomial"]["formula"], "2*n^4 - 4*n^3 - 5*n^2 + 13*n - 4");
    assert_eq!((&two["growth"], &two["status"]), (&1.0.into(), &"fitted".into()));
}

#[test]
fn arrays_and_triangles_are_flattened() {
    let data = |words: &str| run(&format!("sweep {words} --format oeis")).answer().to_owned();
    assert_eq!(data("2x{n} n=0..4"), "offset: 0\ndata: 1, 1, 2, 3, 5");
    assert_eq!(data("{n}x{m} n=1..3 m=1..n --read rows"), "offset: 1\ndata: 0, 1, 2, 0, 3, 0");
    assert_eq!(
        data("{2m}x{n} m=1..3 n=1..3 --read antidiagonals"),
        "offset: 1\ndata: 1, 2, 1, 3, 5, 1"
    );
    let by = "1x{n} n=1..4 --tiles monomino,domino --by domino --read";
    assert_eq!(data(&format!("{by} rows")), "offset: 1\ndata: 1, 1, 1, 1, 2, 1, 3, 1");
    assert_eq!(
        data(&format!("{by} antidiagonals")),
        "offset: 1\ndata: 1, 0, 1, 0, 1, 1, 0, 0, 2, 1, 0, 0, 0, 3"
    );
    run("sweep 2x{n} n=2..8:2 --format oeis").fails(2, "steps of 1");
    run("sweep 2x{n} n=1..4 --format bfile --read rows").fails(2, "two parameters");
}

#[test]
fn a_b_file_that_the_oeis_would_refuse_gets_a_warning() {
    let folder = tempdir().unwrap();
    let warnings =
        |words: &str| run_in(folder.path(), &format!("sweep {words} --format bfile -q")).stderr;
    assert_eq!(warnings("2x{n} n=1..3 --out b.txt"), "");
    assert!(warnings("2x{n} n=5..6 --out b.txt").contains("gap from 3 to 5"));
    // Fibonacci's numbers pass 995 digits at 2x4762.
    assert!(warnings("2x{n} n=4760..4764").contains("line for 4762 is too long"));
}

#[test]
fn factors_get_a_column_that_a_stored_sweep_keeps() {
    let folder = tempdir().unwrap();
    for range in ["8", "4"] {
        run_in(folder.path(), &format!("sweep {{n}}x{{n}} n={range} --factor --out f.csv"))
            .answer();
    }
    let stored = read(&folder, "f.csv");
    assert!(stored.contains("\n4,36,2^2 * 3^2,") && stored.contains(",2^4 * 17^2 * 53^2,"));
}

#[test]
fn a_strip_of_any_length_has_a_remainder() {
    // Project Euler 324.
    let towers = rows("3x3x{10^k} k=6 --mod 100000007");
    assert_eq!(column(&towers, "count"), ["30808124"]);
    // Fibonacci's numbers have the period 1,500,000 modulo a million.
    let strips = rows("2x{1500000*10^k+30} k=0,9 --mod 1000000");
    assert_eq!(column(&strips, "count"), ["346269", "346269"]);
    run("sweep 2x{10^k} k=12 --mod 7 --distinct").fails(2, "cannot have --distinct");
    run("sweep 2x{10^k} k=12 --mod 7 --tiles bars").fails(2, "grow with it");
}
