//! Counts whose layers pass the memory budget. Ranks are tested in `frontier::slabs`, and by `.ci/mpi`.

use std::fs;

use tempfile::tempdir;

use crate::common::{run, run_in};

/// Its layers have 2^18 states, which take 1 MiB.
const COUNT: &str = "count 18x18 --tiles monomino,domino --mod 1000003 --order rows --threads 1";

#[test]
fn one_layer_of_memory_is_enough_and_with_a_scratch_folder_less() {
    let (folder, plain) = (tempdir().unwrap(), run(COUNT));
    assert_eq!(run(&format!("{COUNT} --max-memory 1600K")).answer(), plain.answer());
    let small = format!("{COUNT} --max-memory 500K");
    run(&small).fails(3, "MiB of memory");
    assert_eq!(run_in(folder.path(), &format!("{small} --scratch .")).answer(), plain.answer());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
#[cfg(unix)]
fn a_disk_that_fills_is_an_error() {
    let (folder, program) = (tempdir().unwrap(), env!("CARGO_BIN_EXE_tilecount"));
    let script =
        format!("trap '' XFSZ; ulimit -f 100; \"$0\" {COUNT} --max-memory 500K --scratch .");
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script, program]).current_dir(&folder).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b""[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to the scratch folder"));
}

#[test]
fn what_slabs_cannot_count_is_refused_by_name() {
    for (options, cause) in [
        ("--scratch missing", "'missing' is none"),
        ("--scratch . --engine dfs", "--scratch belongs to the frontier engine"),
        ("--scratch . --weight domino=2", "--scratch takes a plain count"),
        ("--estimate --ranks 2 --engine determinant", "--mpi belongs to the frontier engine"),
        ("--estimate --ranks 0", "--ranks must be from 1"),
        ("--ranks 2", "--estimate"),
    ] {
        run(&format!("count 4x4 {options}")).fails(2, cause);
    }
    #[cfg(not(feature = "mpi"))]
    run("count 4x4 --mpi").fails(2, "the Cargo feature 'mpi'");
}

#[test]
fn an_estimate_divides_memory_among_ranks_and_gives_their_traffic() {
    let estimate = |options| run(&format!("{COUNT} --estimate --format json {options}")).json();
    let [one, four] = ["--ranks 1", "--ranks 4"].map(estimate);
    let memory = |estimate: &serde_json::Value| estimate["memory_bytes"].as_f64().unwrap();
    assert!(memory(&one) - memory(&four) > 0.75 * f64::from(1 << 20));
    assert_eq!(one["spread"]["traffic_bytes"], 0.0);
    assert!(four["spread"]["traffic_bytes"].as_f64().unwrap() > f64::from(18 << 20) * 0.75);
    assert_eq!(four["spread"]["balance"].as_f64().map(|share| share > 0.9), Some(true));
    let disk = estimate("--max-memory 500K --scratch .")["spread"]["disk_bytes"].as_f64().unwrap();
    assert!((1.0..1.1).contains(&(disk / f64::from(1 << 20))), "{disk}");
    assert!(estimate("").get("spread").is_none());
}
