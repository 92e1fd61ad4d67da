//! The command line's shell: flags, limits, output and errors.

mod context;
mod failure;
pub mod forecast;
pub mod input;
mod process;
mod progress;
pub mod units;
mod watch;

use std::ffi::OsString;

use clap::Parser;

use crate::commands::Command;
pub use context::{Context, Format, GlobalArgs};
pub use failure::{Failure, Outcome};

/// Counts the tilings of any region, exactly
#[derive(Parser)]
#[command(name = "tilecount", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

const EXAMPLES: &str = "\
Examples:
  tilecount count 8x8
  tilecount count 6x10 --tiles pentominoes=1 --distinct
  tilecount reach mutilated:8";

/// Runs the program and gives its exit status. The first argument is the program's name.
///
/// It takes over the process: it catches signals, tunes the allocator and may exit.
pub fn command_line(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Cli { command, global } = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let ranks = matches!(&command, Command::Count(count) if count.is_mpi()).then(crate::join_mpi);
    let start = |ranks| Context::start(&global, command.limits_each_count(), ranks);
    match ranks.transpose().map_err(Failure::from).and_then(start) {
        Ok(context) => context.enter(|| command.run(&context)),
        Err(failure) => failure.report(),
    }
}
