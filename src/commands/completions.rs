//! `tilecount completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Context, Format, Outcome};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilecount completions bash > ~/.local/share/bash-completion/completions/tilecount
  tilecount completions fish > ~/.config/fish/completions/tilecount.fish")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
    /// The form of the result
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        // The generator panics if a write fails, so it gets a buffer and not a pipe.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::cli::Cli::command(),
            "tilecount",
            &mut script,
        );
        let script = String::from_utf8_lossy(&script);
        match self.format {
            Format::Text => context.print(script.trim_end()),
            Format::Json => context.print_json(&serde_json::json!({ "script": script })),
        }
    }
}
