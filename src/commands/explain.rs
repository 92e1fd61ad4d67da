//! `tilecount explain`.

use std::path::PathBuf;

use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Format, Outcome};
use crate::{ExplainOptions, Explanation};

/// Show a tiling, or say why there is none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    puzzle: ProblemArgs,
    #[command(flatten, next_help_heading = "Arguments to try")]
    options: ExplainOptions,
    /// Save the problem and the evidence, for `tilecount check`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    certificate: Option<PathBuf>,
    /// Save a VeriPB proof about the formula of `tilecount export --format opb`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    proof: Option<PathBuf>,
    /// Save the picture
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    svg: Option<PathBuf>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount explain mutilated:8
  tilecount explain 6x6x6 --tiles 1x2x4 --svg bricks.svg
  tilecount explain 6x6 --tiles 1x4 --colouring '(r+c) % 4'
  tilecount explain 10x10 --tiles T4 --method modular --certificate t.json";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let explanation = self.puzzle.puzzle(context)?.explain(&self.options, &context.limits)?;
        // Neither a closed pipe nor a file that cannot be written may cost the other result.
        let saved = self.save(&explanation, context);
        let printed = match self.format {
            Format::Json => context.print_json(&explanation),
            Format::Text => {
                if explanation.is_too_large_to_print() {
                    context.note("the picture is too large to print; --svg FILE saves it");
                }
                context.print(explanation.draw(context.screen()))
            }
        };
        saved.and(printed)
    }

    fn save(&self, explanation: &Explanation, context: &Context) -> Outcome {
        if let Some(path) = &self.svg {
            context.save(path, explanation.svg_within(&context.limits)?)?;
        }
        if let Some(path) = &self.certificate {
            context.save(path, explanation.certificate()?)?;
        }
        if let Some(path) = &self.proof {
            context.save(path, explanation.proof(&context.limits)?)?;
        }
        Ok(())
    }
}
