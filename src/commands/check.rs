//! `tilecount check`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::json;
use tilecount_formats::read;
use tilecount_search::Error;

use crate::cli::{Context, Failure, Format, Outcome};
use crate::{ErrorKind, check};

/// Enough for a tiling of the largest board, which is more than other files may hold.
const MOST_BYTES: u64 = 512 << 20;

/// Accept or reject a certificate that `explain` wrote
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The certificate, or - for standard input
    file: PathBuf,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount explain mutilated:8 --certificate mutilated.json
  tilecount check mutilated.json";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        match check(&read(&self.file)?, &context.limits) {
            Ok(accepted) if self.format == Format::Json => context.print_json(&accepted),
            Ok(accepted) => context.print(accepted),
            Err(cause) if cause.kind() == ErrorKind::Check => {
                // A closed pipe must not turn a rejection into a quiet success.
                let _ = match self.format {
                    Format::Text => context.print("rejected"),
                    Format::Json => context
                        .print_json(&json!({ "accepted": false, "cause": cause.to_string() })),
                };
                Err(Error::Check(format!("{}: {cause}", read::file_name(&self.file))).into())
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn read(path: &Path) -> Outcome<String> {
    let refuse = |cause: String| Failure::input(format!("{}: {cause}", read::file_name(path)));
    let unreadable = |error: io::Error| refuse(format!("cannot be read: {error}"));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut bytes = Vec::new();
    if source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MOST_BYTES
    {
        return Err(refuse(format!("the file is past the limit of {} MiB", MOST_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
