//! Checkpoints, shards, second counts and memory budgets.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::sleep;
use std::time::Duration;

use crate::common::{command, run, run_in};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tempfile::tempdir;
use tilecount_bitboard::Orient;
use tilecount_formats::read;
use tilecount_search::Problem;
use tilecount_search::count::{self, Answer, Engine, Options};
use tilecount_search::runs::{self, Event, Store};
use tilecount_search::{Control, Error, Observer};

/// Small counts that between them use every engine with every option.
const VARIED: [&str; 16] = [
    "12x12 --engine determinant",
    "8x8 --engine determinant --distinct --mod 1000",
    "mutilated:8 --engine determinant",
    "6x20 --tiles trominoes --engine frontier",
    // Its estimate is far too low, so one shard has to add primes.
    "4x400 --tiles squares --engine frontier",
    "6x12 --tiles trominoes --engine frontier --mod 1000000007",
    "6x12 --tiles trominoes --engine frontier --mod 100000000000000000000000",
    "6x6 --tiles monomino,domino --engine frontier --by domino --distinct",
    "torus:4x4 --engine frontier --distinct --mod 6",
    "mutilated:6 --engine frontier",
    "6x6 --tiles trominoes --engine dfs --distinct --mod 1024",
    "5x5 --tiles monomino,domino --engine dfs --by monomino --tatami",
    "4x4 --engine dfs --no-memo --order columns",
    "3x20 --tiles pentominoes=1",
    "7x8 --tatami",
    "3x3 --distinct",
];

fn spawn(folder: &Path, arguments: &str) -> Child {
    let mut command = command(arguments);
    command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// Waits until the file has changed from `before`, or `child` has ended.
fn await_save(child: &mut Child, file: &Path, before: &Option<Vec<u8>>) {
    while child.try_wait().unwrap().is_none() && fs::read(file).ok() == *before {
        sleep(Duration::from_millis(2));
    }
}

/// Writes the parts `0` to `shards - 1`, each with other threads and memory, and names them.
fn write_parts(folder: &Path, count: &str, shards: usize) -> String {
    let write = |shard: usize| {
        let limits = format!("--threads {} --max-memory {}M", shard + 1, 64 << shard);
        let part = run(&format!("count {count} --shard {shard}/{shards} {limits}"));
        fs::write(folder.join(shard.to_string()), part.answer()).unwrap();
        shard.to_string()
    };
    (0..shards).rev().map(write).collect::<Vec<_>>().join(" ")
}

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

#[test]
fn every_engine_survives_being_killed_at_random_moments() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for count in [
        "count 8x120 --tiles tetrominoes --engine frontier",
        "count 8x8 --tiles tetrominoes --engine dfs --distinct",
        "count 90x90 --engine determinant",
    ] {
        let folder = tempdir().unwrap();
        let (file, mut kills) = (folder.path().join("saved"), 0);
        let resumed = |threads: usize| format!("{count} --checkpoint saved --threads {threads}");
        for threads in [1, 3, 2, 1, 2] {
            let before = fs::read(&file).ok();
            let mut child = spawn(folder.path(), &resumed(threads));
            await_save(&mut child, &file, &before);
            sleep(Duration::from_micros(random.random_range(0..10_000 * threads as u64)));
            child.kill().unwrap();
            let status = child.wait().unwrap();
            assert!(status.success() || status.code().is_none(), "{count}: {status}");
            kills += usize::from(!status.success());
        }
        assert!(kills > 0, "{count} is too short to be killed");
        assert_eq!(run_in(folder.path(), &resumed(2)).answer(), run(count).answer(), "{count}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a save was left aside");
    }
}

/// Interrupts a run at its so-manyth report of counting.
struct Fuse(Control, AtomicUsize);

impl Observer for Fuse {
    fn progress(&self, phase: &'static str, _: f64) {
        if phase == "counting" && self.1.fetch_sub(1, Relaxed) == 1 {
            self.0.interrupt();
        }
    }
}

/// Counts by the frontier engine, stopping after every `stride` steps. Each attempt takes the next
/// of `budgets`.
fn count_in_fits(problem: &Problem, stride: usize, budgets: &[u64]) -> (Answer, usize) {
    let options = Options { engine: Some(Engine::Frontier), ..Default::default() };
    let folder = tempdir().unwrap();
    let file = folder.path().join("saved");
    let store = Store { checkpoint: Some(&file), legend: None };
    let listener = |event| {
        assert!(!matches!(event, Event::Warning(text) if text.contains("starts again")));
    };
    for (stops, &budget) in budgets.iter().cycle().enumerate().take(100) {
        let control = Control::new(budget);
        let fuse = Arc::new(Fuse(control.clone(), stride.into()));
        match runs::answer(problem, &options, &store, &control.with_observer(Some(fuse)), &listener)
        {
            Ok(finished) => return (finished, stops),
            Err(error) => assert_eq!(error, Error::Interrupted),
        }
    }
    panic!("the count makes no progress");
}

#[test]
fn the_frontier_goes_on_from_any_layer_of_any_kind_of_pass() {
    let region = read::board("14x20").unwrap();
    let tiles = read::tiles("monomino,domino", Orient::Free, &region).unwrap();
    let problem = tilecount_puzzle::Puzzle::new(&region, &tiles).unwrap();
    let [exact, wide, narrow] = [1 << 30, 600 << 10, 300 << 10];
    let options = Options { engine: Some(Engine::Frontier), ..Default::default() };
    let expected = count::count(&problem, &options, &Control::new(exact)).unwrap().total;
    for (stride, budgets) in
        [(29, &[exact][..]), (113, &[wide]), (181, &[narrow]), (150, &[exact, narrow, wide])]
    {
        let (finished, stops) = count_in_fits(&problem, stride, budgets);
        assert_eq!(finished.clone().counted(&problem, None).total, expected);
        assert_eq!(finished.spare_prime_agrees, budgets != [exact]);
        assert!(stops > 2);
    }
}

#[test]
fn a_pass_that_takes_a_shortcut_goes_on_from_any_layer() {
    for (board, tiles, stride) in [("12x12", "bars", 40), ("17x17", "monomino,domino", 37)] {
        let region = read::board(board).unwrap();
        let tiles = read::tiles(tiles, Orient::Free, &region).unwrap();
        let problem = tilecount_puzzle::Puzzle::new(&region, &tiles).unwrap();
        let control = Control::new(1 << 30);
        let expected = count::count(&problem, &Options::default(), &control).unwrap().total;
        let (finished, stops) = count_in_fits(&problem, stride, &[1 << 30]);
        assert_eq!(finished.counted(&problem, None).total, expected);
        assert!(stops > 2);
    }
}

#[test]
#[cfg(unix)]
fn a_signal_leaves_a_sound_checkpoint_and_status_130() {
    use std::os::unix::process::ExitStatusExt;

    for signal in ["INT", "TERM"] {
        let folder = tempdir().unwrap();
        let count = "count 12x200 --tiles tetrominoes --checkpoint saved --threads 1";
        let mut child = spawn(folder.path(), count);
        await_save(&mut child, &folder.path().join("saved"), &None);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        // SIGINT is raised again, which a shell shows as 130 too.
        let status = child.wait().unwrap();
        assert_eq!(status.code().or(status.signal().map(|signal| 128 + signal)), Some(130));
        run_in(folder.path(), &format!("{count} --mod 7")).fails(2, "differs in --mod");
    }
}

#[test]
fn a_checkpoint_changes_no_answer_and_keeps_it() {
    for count in VARIED {
        let (folder, plain) = (tempdir().unwrap(), run(&format!("count {count}")));
        for _ in 0..2 {
            let saved = run_in(folder.path(), &format!("count {count} --checkpoint saved"));
            assert_eq!(saved.answer(), plain.answer(), "{count}");
        }
    }
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("saved");
    let count =
        |options: &str| run_in(folder.path(), &format!("count {options} --checkpoint saved"));
    let refuses = |contents: &[u8], options: &str, cause: &str| {
        fs::write(&file, contents).unwrap();
        let refused = count(options);
        refused.fails(2, "error: saved ");
        refused.fails(2, cause);
        assert_eq!(fs::read(&file).unwrap(), contents);
    };
    count("6x6 --engine frontier --order rows").answer();
    let good = fs::read(&file).unwrap();
    for (options, cause) in [
        ("6x8", "the board"),
        ("6x6 --tiles L3", "the tiles"),
        ("6x6 --tatami", "the rules"),
        ("6x6 --mod 7", "--mod"),
        ("6x6 --distinct", "--distinct"),
        ("6x6 --by domino", "--by"),
        ("6x6 --shard 0/2", "--shard"),
        ("6x6 --engine dfs", "--engine"),
        ("6x6 --order columns", "--order"),
    ] {
        refuses(&good, options, cause);
    }
    refuses(b"", "6x6", "not a checkpoint");
    refuses(b"my notes\n", "6x6", "not a checkpoint");
    refuses(b"tilecount-checkpoint 9\n", "6x6", "newer");
    let layered = fixture("checkpoint-frontier");
    for at in (30..layered.len()).step_by(layered.len() / 7).chain([layered.len() - 1]) {
        let mut flipped = layered.clone();
        flipped[at] ^= 1;
        refuses(&flipped, "6x6", "damaged");
        refuses(&layered[..at], "6x6", "damaged");
    }
    run("count 6x6 --checkpoint no/such/folder").fails(2, "no/such/folder");
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_last_good_checkpoint_and_the_count_goes_on() {
    let (folder, (name, count)) = (tempdir().unwrap(), STORED[0]);
    let stored = fixture(&format!("checkpoint-{name}"));
    fs::write(folder.path().join("saved"), &stored).unwrap();
    let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" count {count} --checkpoint saved");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_tilecount")]).current_dir(folder.path());
    let output = shell.output().unwrap();
    assert_eq!(output.stdout, run(&format!("count {count}")).stdout.as_bytes());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write saved"));
    assert_eq!(fs::read(folder.path().join("saved")).unwrap(), stored);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// Unfinished checkpoints as version 1 wrote them. They must never be written again.
const STORED: [(&str, &str); 4] = [
    ("frontier", "8x100 --tiles monomino,domino"),
    ("residues", "6x30 --tiles trominoes --shard 0/1"),
    ("dfs", "6x8 --tiles tetrominoes"),
    ("determinant", "40x40"),
];

#[test]
fn checkpoints_of_version_1_are_resumed() {
    for (name, count) in STORED {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("saved"), fixture(&format!("checkpoint-{name}"))).unwrap();
        let mut resumed = run_in(folder.path(), &format!("count {count} --checkpoint saved"));
        assert!(resumed.stderr.contains("going on") && !resumed.stderr.contains("warning"));
        let whole = count.trim_end_matches(" --shard 0/1");
        if whole != count {
            fs::write(folder.path().join("part"), resumed.answer()).unwrap();
            resumed = run_in(folder.path(), "merge part");
        }
        assert_eq!(resumed.answer(), run(&format!("count {whole}")).answer(), "{name}");
    }
}

#[test]
fn checkpoints_of_version_3_are_resumed_with_their_shortcuts() {
    for (name, count) in
        [("open", "count 12x12 --tiles bars"), ("half", "count 14x60 --tiles monomino,domino")]
    {
        let (folder, saved) = (tempdir().unwrap(), fixture(&format!("checkpoint-v3-{name}")));
        let text = String::from_utf8_lossy(&saved);
        assert!(text.contains(&format!("\"shortcut\":\"{name}")) && text.contains("\"layers\""));
        fs::write(folder.path().join("saved"), saved).unwrap();
        let resumed = run_in(folder.path(), &format!("{count} --checkpoint saved"));
        assert!(resumed.stderr.contains("going on") && !resumed.stderr.contains("warning"));
        assert_eq!(resumed.answer(), run(count).answer(), "{name}");
    }
}

#[test]
fn parts_of_version_1_are_merged() {
    for (name, count) in [
        ("frontier", "6x12 --tiles trominoes"),
        ("dfs", "4x4 --tiles monomino,domino --by domino --distinct --mod 100"),
        ("determinant", "12x12"),
    ] {
        let merge =
            format!("merge tests/fixtures/part-{name}-0.json tests/fixtures/part-{name}-1.json");
        assert_eq!(run(&merge).answer(), run(&format!("count {count}")).answer());
    }
}

#[test]
fn merged_shards_give_the_plain_count() {
    for (count, shards) in VARIED.into_iter().zip([3, 2, 4, 1].into_iter().cycle()) {
        let folder = tempdir().unwrap();
        let names = write_parts(folder.path(), count, shards);
        let merged = run_in(folder.path(), &format!("merge {names}"));
        assert_eq!(merged.answer(), run(&format!("count {count}")).answer(), "{count}");
    }
}

#[test]
fn merge_takes_the_parts_of_a_sweep_but_not_mixed_with_those_of_a_count() {
    let (folder, sweep) = (tempdir().unwrap(), "sweep '{n}x4' n=1..7");
    let merge = |names: &str| run_in(folder.path(), &format!("merge {names}"));
    write_parts(folder.path(), "4x4", 2);
    for (shard, name) in ["a", "b"].into_iter().enumerate() {
        let part = run(&format!("{sweep} --shard {shard}/2"));
        fs::write(folder.path().join(name), part.answer()).unwrap();
    }
    let whole = run(&format!("{sweep} --format bfile"));
    assert_eq!(merge("b a --format bfile").answer(), whole.answer());
    merge("a 1").fails(2, "error: 1 ");
    merge("0 b").fails(2, "error: b ");
    merge("0 1 --format bfile").fails(2, "text or json");
}

#[test]
fn merge_names_what_is_missing_or_foreign_and_counts_nothing_twice() {
    let folder = tempdir().unwrap();
    let merge = |names: &str| run_in(folder.path(), &format!("merge {names}"));
    write_parts(folder.path(), "8x8 --engine dfs", 4);
    // A004003
    assert_eq!(merge("0 1 2 3 1 --format json").json()["count"], "12988816");
    merge("0 2 2 0").fails(2, "2 shards are missing: 1/4, 3/4");
    merge("0 1 2").fails(2, "shard 3/4 is missing");
    for (other, cause) in [
        ("8x6 --engine dfs --shard 3/4", "the board"),
        ("8x8 --engine dfs --shard 3/4 --mod 9", "--mod"),
        ("8x8 --engine dfs --shard 3/5", "the number of shards"),
        ("8x8 --engine frontier --shard 3/4", "how the count was divided"),
        ("8x8 --format json", "other is not a part"),
        ("8x8", "other is not a part"),
    ] {
        fs::write(folder.path().join("other"), run(&format!("count {other}")).answer()).unwrap();
        merge("0 1 2 other").fails(2, cause);
    }
    fs::write(folder.path().join("empty"), "").unwrap();
    merge("0 empty").fails(2, "empty is empty");
    merge("0 absent").fails(2, "absent: cannot be read");
    run("count 8x8 --shard 4/4").fails(2, "the last is 3/4");
}

#[test]
fn a_spare_prime_catches_a_residue_that_was_wrong_before_its_checksum_was_taken() {
    for name in ["frontier", "determinant"] {
        let folder = tempdir().unwrap();
        let [first, second] = [0, 1].map(|shard| fixture(&format!("part-{name}-{shard}.json")));
        fs::write(folder.path().join("0"), first).unwrap();
        fs::write(folder.path().join("1"), &second).unwrap();
        let mut part: Value = serde_json::from_slice(&second).unwrap();
        let residues = part["record"]["terms"][0]["results"]["residues"].as_object_mut().unwrap();
        residues.values_mut().next().unwrap()[0] = "12345".into();
        let merge = |part: &Value, names: &str| {
            fs::write(folder.path().join("bad"), part.to_string()).unwrap();
            run_in(folder.path(), &format!("merge {names}"))
        };
        merge(&part, "0 bad").fails(1, "bad is damaged");
        part["checksum"] = format!("{:08x}", crc32(part["record"].to_string().as_bytes())).into();
        merge(&part, "0 bad").fails(1, "spare prime");
        merge(&part, "0 1 bad").fails(1, "different results");
    }
}

#[test]
fn a_double_check_agrees_by_another_route() {
    for count in VARIED {
        let folder = tempdir().unwrap();
        let check = format!("count {count} --double-check --checkpoint saved --format json");
        // The second time, the first count is only read.
        for _ in 0..2 {
            let checked = run_in(folder.path(), &check).json();
            let (route, engine) = (checked["double_check"].as_str(), checked["engine"].as_str());
            assert_ne!(route.unwrap().split(',').next(), engine, "{count}");
        }
    }
}

#[test]
fn a_double_check_fails_loudly_on_a_wrong_count() {
    let folder = tempdir().unwrap();
    let (count, file) =
        ("count 8x8 --engine frontier --checkpoint saved", folder.path().join("saved"));
    run_in(folder.path(), count).answer();
    let stored = fs::read(&file).unwrap();
    let wrong =
        str::from_utf8(&stored[..stored.len() - 4]).unwrap().replace("12988816", "12988817");
    fs::write(&file, [wrong.as_bytes(), &crc32(wrong.as_bytes()).to_le_bytes()].concat()).unwrap();
    let checked = run_in(folder.path(), &format!("{count} --double-check"));
    checked.fails(1, "12988817");
    assert_eq!(checked.stdout, "");
}

#[test]
#[cfg(target_os = "linux")]
fn every_engine_stays_within_a_tenth_of_its_memory_budget() {
    const BUDGET: u64 = 56 << 20;
    // Each would take far more if it could, and is stopped once its peak has long stood still.
    for count in [
        "22x22 --tiles monomino,domino --engine frontier --threads 4",
        "24x24 --engine dfs --threads 4",
        // Each thread has a heap of its own, where evicted entries leave free pages.
        "24x24 --engine dfs --threads 16",
        "300x300 --engine determinant --threads 4",
    ] {
        let arguments = format!("count {count} --max-memory {BUDGET} --timeout 100s");
        let (mut child, mut peak, mut still) = (spawn(Path::new("."), &arguments), 0, 0);
        while let Some(now) = crate::common::peak_bytes(&child).filter(|_| still < 50) {
            still = if now == peak && peak > BUDGET / 2 { still + 1 } else { 0 };
            peak = now;
            sleep(Duration::from_millis(10));
        }
        child.kill().unwrap();
        let status = child.wait().unwrap();
        assert!(status.success() || status.code().is_none(), "{count}: {status}");
        assert!((BUDGET / 2..=BUDGET + BUDGET / 10).contains(&peak), "{count}: {peak} bytes");
    }
}

#[test]
fn a_checkpoint_in_use_is_refused_by_name_and_left_alone() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("saved");
    let count = "count 6x6 --checkpoint saved";
    assert_eq!(run_in(folder.path(), count).answer(), "6728");
    let (before, lock) =
        (fs::read(&file).unwrap(), tilecount_search::files::Lock::new(&file).unwrap());
    run_in(folder.path(), count).fails(2, "saved");
    assert_eq!(fs::read(&file).unwrap(), before);
    drop(lock);
    assert_eq!(run_in(folder.path(), count).answer(), "6728");
}
