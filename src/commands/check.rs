//! `tilecount check`.

use std::path::PathBuf;

use serde_json::json;
use tilecount_formats::read;
use tilecount_search::Error;

use crate::cli::{Context, Format, Outcome};
use crate::{ErrorKind, check_file};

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
        match check_file(&self.file, &context.limits) {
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
