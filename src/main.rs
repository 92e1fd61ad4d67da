//! The `tilecount` command line.

mod cli;
mod commands;

use std::process::ExitCode;

use clap::Parser;

use cli::{Context, GlobalArgs};

/// Counts the tilings of any region, exactly
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    global: GlobalArgs,
}

const EXAMPLES: &str = "\
Examples:
  tilecount count 8x8
  tilecount count 6x10 --tiles pentominoes=1 --distinct
  tilecount reach mutilated:8";

fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let outcome =
        Context::start(&global).and_then(|context| context.enter(|| command.run(&context)));
    outcome.map_or_else(cli::Failure::report, |()| ExitCode::SUCCESS)
}
