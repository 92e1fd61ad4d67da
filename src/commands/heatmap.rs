//! `tilecount heatmap`: each placement's exact probability.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use num_traits::Zero;

use super::solve::NO_TILING;
use crate::Heatmap;
use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Outcome};

const EXAMPLES: &str = "\
Examples:
  tilecount heatmap 4x4
  tilecount heatmap aztec:20 --svg aztec.svg > aztec.txt
  tilecount heatmap 6x10 --tiles pentominoes=1 --format csv";

/// Give each placement's exact probability among all tilings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Also draw the probabilities in this file, a panel for each pose
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    svg: Option<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text", ignore_case = true, help_heading = "Output")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let limits = &context.limits;
        let heatmap = self.problem.puzzle(context)?.heatmap(limits)?;
        if heatmap.count().is_zero() {
            context.warn(NO_TILING);
            return self.print(&heatmap, context);
        }
        context.note(format_args!("tilings: {}", heatmap.count()));
        // The file comes first, in case the reader of the table leaves early.
        let saved = self.svg.as_ref().map(|path| context.save(path, heatmap.svg(limits)?));
        let printed = self.print(&heatmap, context);
        saved.transpose().and(printed)?;
        if let (Format::Text, Some(screen)) = (self.format, context.screen())
            && let Some(maps) = heatmap.draw(screen, limits)?
        {
            context.print(format_args!("\n{maps}"))?;
        }
        Ok(())
    }

    fn print(&self, heatmap: &Heatmap, context: &Context) -> Outcome {
        match self.format {
            Format::Text => context.print(heatmap),
            Format::Json => context.print_json(heatmap),
            Format::Csv => {
                let mut out = context.output();
                heatmap.write_csv(&mut out)?;
                Ok(out.flush()?)
            }
        }
    }
}
