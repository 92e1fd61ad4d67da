//! Runs the `console` blocks of the manual, each page in a scratch copy of `docs/samples`.
//!
//! A line that starts with `$ ` is a shell command, and the lines after it are its standard output.
//! A line `...` stands for any number of lines.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let (mut found, mut is_inside) = (Vec::<(&str, Vec<&str>)>::new(), false);
    for line in page.lines() {
        if line.starts_with("```") {
            is_inside = line == "```console";
        } else if is_inside {
            match line.strip_prefix("$ ") {
                Some(command) => found.push((command, Vec::new())),
                None => {
                    found.last_mut().expect("a block starts with a command").1.push(line.trim_end())
                }
            }
        }
    }
    found
}

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected.split_first() {
        Some((&"...", rest)) => (0..=found.len()).any(|skip| matches(rest, &found[skip..])),
        Some((line, rest)) => found.first() == Some(line) && matches(rest, &found[1..]),
        None => found.is_empty(),
    }
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

#[test]
fn the_manual_shows_what_the_program_prints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let program = Path::new(env!("CARGO_BIN_EXE_tilecount")).parent().unwrap();
    let path = format!("{}:{}", program.display(), env::var("PATH").unwrap());
    let pages =
        files(&root.join("docs")).filter(|page| page.extension().is_some_and(|e| e == "md"));
    let (mut ran, mut wrong) = (0, String::new());
    for page in pages.chain([root.join("README.md")]) {
        let scratch = tempfile::tempdir().unwrap();
        for sample in files(&root.join("docs/samples")) {
            fs::copy(&sample, scratch.path().join(sample.file_name().unwrap())).unwrap();
        }
        for (command, expected) in examples(&fs::read_to_string(&page).unwrap()) {
            let mut shell = Command::new("sh");
            let output = shell
                .args(["-c", command])
                .env("PATH", &path)
                .current_dir(&scratch)
                .output()
                .unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            let lines: Vec<&str> = printed.lines().map(str::trim_end).collect();
            if !output.status.success() || !matches(&expected, &lines) {
                let said = String::from_utf8_lossy(&output.stderr);
                wrong += &format!("{}: $ {command}\n{printed}{said}\n", page.display());
            }
            ran += 1;
        }
    }
    assert!(wrong.is_empty() && ran > 20, "of {ran} examples, these differ:\n{wrong}");
}
