//! Every command keeps to `--timeout`, Ctrl-C and `--max-memory`. The margins of time are wide, since
//! each case would run for minutes, or for ever, if its limit did not hold.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::common::{command, peak_bytes, process_field, run};

/// For each command, arguments that need far more time, and far more memory, than they are given.
/// Standard input stays open and empty.
const CASES: [(&str, &str, &str); 13] = [
    ("count", "2000x2000", "4096x4096"),
    ("reach", "8x8 --replay -", "mutilated:4000"),
    ("sweep", "'{n}x{n}' n=1500..1501", "'{n}x{n}' n=4000..4001"),
    ("profile", "30x30 --tiles tetrominoes --repeat 1", "4096x4096"),
    ("solve", "30x30 --tiles tetrominoes --all", "1000x1000 --tiles Y5"),
    ("heatmap", "400x400", "4096x4096"),
    ("explain", "-", "102x102x102 --tiles 1x2x4"),
    ("check", "-", "/dev/zero"),
    ("export", "500x500 --tiles monomino=50000,domino", "4096x4096"),
    ("tour", "3x1000000", "3x5000000"),
    ("tiles", "polyominoes:12", "polyominoes:12"),
    ("merge", "/dev/stdin", "/dev/zero"),
    ("experiment", "run slow.toml", "run large.toml"),
];
/// Its work does not depend on any input.
const EXEMPT: [&str; 2] = ["completions", "help"];

const BUDGET: u64 = 48 << 20;
const MOST_RESIDENT: u64 = BUDGET + BUDGET / 10;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

fn start(command: &mut Command, folder: &Path) -> Child {
    for (name, side) in [("slow", 1500), ("large", 4000)] {
        let experiment = format!(
            "title = 'Too much'\n[[table]]\nname = 'counts'\nkind = 'counts'\n\
             cases = [{{ name = 'square', board = '{{n}}x{{n}}', n = '{side}' }}]"
        );
        fs::write(folder.join(format!("{name}.toml")), experiment).unwrap();
    }
    let command = command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::null());
    command.stderr(fs::File::create(folder.join("stderr")).unwrap()).spawn().unwrap()
}

/// How the run ended, what it said and the most memory that it was seen to hold.
fn finish(mut child: Child, folder: &Path) -> (ExitStatus, String, u64) {
    let (started, mut peak) = (Instant::now(), 0);
    loop {
        if let Some(status) = child.try_wait().unwrap() {
            return (status, fs::read_to_string(folder.join("stderr")).unwrap(), peak);
        }
        if started.elapsed() > LONGEST_WAIT {
            child.kill().unwrap();
        }
        peak = peak.max(peak_bytes(&child).unwrap_or(0));
        sleep(Duration::from_millis(1));
    }
}

/// These tests may inherit an ignored signal, as a shell's background jobs do SIGINT.
const DEFAULT_SIGNALS: &[&str] = &["env", "--default-signal"];

fn launched_by(launcher: &[&str], arguments: &str) -> Command {
    let plain = command(arguments);
    let mut program = Command::new(launcher[0]);
    program.args(&launcher[1..]).arg(plain.get_program()).args(plain.get_args());
    program
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn the_table_of_limits_has_every_command() {
    let help = run("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    let covered: Vec<&str> = CASES.iter().map(|case| case.0).chain(EXEMPT).collect();
    assert_eq!(names, covered);
}

#[test]
fn every_command_stops_at_its_time_limit() {
    for (name, slow, _) in CASES {
        let folder = tempfile::tempdir().unwrap();
        let mut program = command(&format!("{name} {slow} --timeout 10ms --threads 1"));
        let (status, said, _) = finish(start(&mut program, folder.path()), folder.path());
        // A command that gives the limit to each of its counts reports them, and may succeed.
        let goes_on = ["sweep", "profile", "experiment"].contains(&name) && status.success();
        let is_stopped = status.code() == Some(3) && said.contains("time");
        assert!(is_stopped || goes_on, "{name} {slow}: {status}\n{said}");
    }
}

#[test]
fn every_command_dies_of_ctrl_c() {
    for (name, slow, _) in CASES {
        let folder = tempfile::tempdir().unwrap();
        let mut program = launched_by(DEFAULT_SIGNALS, &format!("{name} {slow} --threads 1"));
        let mut child = start(&mut program, folder.path());
        // Until the program is loaded, the signal might still be ignored, or would only end `env`.
        while process_field(&child, "Name:").as_deref() != Some("tilecount") {
            assert_eq!(child.try_wait().unwrap(), None, "{name} {slow} did not start");
            sleep(Duration::from_millis(1));
        }
        sleep(Duration::from_millis(50));
        send("INT", &child);
        let (status, said, _) = finish(child, folder.path());
        assert_eq!(status.signal(), Some(2), "{name} {slow}: {status}\n{said}");
    }
}

#[test]
fn every_command_stays_within_a_tenth_of_its_memory_budget() {
    for (name, _, large) in CASES {
        let folder = tempfile::tempdir().unwrap();
        let mut program = command(&format!("{name} {large} --max-memory {BUDGET} --threads 1"));
        // On a busy machine the watch may wake late, so a run that goes over is tried again.
        let mut attempt = || finish(start(&mut program, folder.path()), folder.path());
        let within = (0..4).map(|_| attempt()).find(|&(_, _, peak)| peak <= MOST_RESIDENT);
        let (status, said, peak) = within.unwrap_or_else(attempt);
        assert!(matches!(status.code(), Some(0 | 2 | 3)), "{name} {large}: {status}\n{said}");
        assert!(peak <= MOST_RESIDENT, "{name} {large}: {peak} bytes\n{said}");
    }
}

#[test]
fn a_hang_up_stops_a_run_unless_nohup_protects_it() {
    let catches = |child: &Child, signal: u32| {
        let mask = process_field(child, "SigCgt:").unwrap();
        u64::from_str_radix(&mask, 16).unwrap() >> (signal - 1) & 1 == 1
    };
    for (launcher, catches_hang_ups) in [(DEFAULT_SIGNALS, true), (&["nohup"], false)] {
        let folder = tempfile::tempdir().unwrap();
        let mut program = launched_by(launcher, "count 200x200 --checkpoint saved --threads 1");
        let child = start(&mut program, folder.path());
        // SIGTERM, number 15, is the last signal to be caught.
        while !catches(&child, 15) {
            sleep(Duration::from_millis(1));
        }
        assert_eq!(catches(&child, 1), catches_hang_ups);
        send(if catches_hang_ups { "HUP" } else { "TERM" }, &child);
        assert_eq!(finish(child, folder.path()).0.code(), Some(130));
    }
}

/// Docker mounts a container's own group as the root. The mock lies in a namespace of its own.
#[test]
fn the_default_budget_is_what_a_control_group_has_left() {
    let apart = |script: &str| {
        let mut unshare = Command::new("unshare");
        unshare.args(["--map-root-user", "--mount", "sh", "-ec", script]);
        unshare.arg(env!("CARGO_BIN_EXE_tilecount")).output().ok()
    };
    let mount = "mount -t tmpfs none /sys/fs/cgroup; cd /sys/fs/cgroup";
    if !apart(mount).is_some_and(|output| output.status.success()) {
        return eprintln!("skipped: this system gives no mount namespace");
    }
    let (limit, used, resident) = (512 << 20, 400 << 20, 256 << 20);
    let versions = [
        ("mkdir memory; cd memory", "limit_in_bytes", "usage_in_bytes", "total_rss"),
        ("true", "max", "current", "anon"),
    ];
    for (enter, most, usage, key) in versions {
        let output = apart(&format!(
            "{mount}; {enter}; echo {limit} >memory.{most}; echo {used} >memory.{usage}
             echo {key} {resident} >memory.stat; exec \"$0\" count 4096x4096 --timeout 5s"
        ));
        let said = String::from_utf8(output.unwrap().stderr).unwrap();
        // Seven eighths of what is not resident, since cached files give way.
        assert!(said.contains("the budget is 224.0 MiB"), "{most}: {said}");
    }
}

#[test]
fn many_threads_fit_a_limit_on_address_space() {
    let script = "ulimit -v 4000000 && exec \"$0\" count 8x8 --threads 16";
    let shell = Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_tilecount")]).output();
    assert_eq!(shell.unwrap().stdout, b"12988816\n");
}
