//! Runs the built program as a user would.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// What a run left behind.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The program, with `arguments` split as a shell would.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilecount"));
    command.args(shlex::split(arguments).expect("balanced quotes"));
    command
}

pub fn run(arguments: &str) -> Run {
    run_in(Path::new("."), arguments)
}

pub fn run_in(folder: &Path, arguments: &str) -> Run {
    finish(command(arguments).current_dir(folder), b"")
}

pub fn run_with_input(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    finish(&mut command(arguments), input.as_ref())
}

fn finish(command: &mut Command, input: &[u8]) -> Run {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // The program may refuse before it has read everything.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The first word of a line in the kernel's status of `child`, while it lives.
#[cfg(target_os = "linux")]
pub fn process_field(child: &std::process::Child, name: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let rest = status.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next().map(String::from)
}

/// The most memory that `child` has held so far.
#[cfg(target_os = "linux")]
pub fn peak_bytes(child: &std::process::Child) -> Option<u64> {
    Some(process_field(child, "VmHWM:")?.parse::<u64>().ok()? << 10)
}

impl Run {
    /// Standard output without its last newline, from a run that must have succeeded.
    #[track_caller]
    pub fn answer(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.stdout.strip_suffix('\n').unwrap_or(&self.stdout)
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.answer()).unwrap()
    }

    /// Asserts the exit status, and that standard error names `cause`.
    #[track_caller]
    pub fn fails(&self, status: i32, cause: &str) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(self.stderr.contains(cause), "no {cause:?} in {self:?}");
    }
}
