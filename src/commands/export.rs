//! `tilecount export`.

use std::io::{self, Write};

use crate::ExportFormat;
use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Outcome};

/// Write the problem for other solvers
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The form of the result
    #[arg(long, value_enum, default_value = "cnf", ignore_case = true, help_heading = "Output")]
    format: ExportFormat,
}

const EXAMPLES: &str = "\
Examples:
  tilecount export mutilated:8 --format cnf | cadical
  tilecount export 6x10 --tiles pentominoes=1 --format dlx";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let puzzle = self.problem.puzzle(context)?;
        let mut out = Watched { out: context.output(), failure: None };
        let exported = puzzle.export(self.format, &mut out, &context.limits);
        out.failure.map_or(Ok(()), Err)?;
        Ok(exported?)
    }
}

/// Keeps the writer's own error, so that a closed pipe ends the command quietly.
struct Watched<W> {
    out: W,
    failure: Option<io::Error>,
}

impl<W> Watched<W> {
    fn keep(&mut self, error: io::Error) -> io::Error {
        self.failure.insert(error).kind().into()
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes).map(|()| bytes.len()).map_err(|error| self.keep(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.keep(error))
    }
}
