//! One file a command.

mod check;
mod completions;
mod count;
mod experiment;
mod explain;
mod export;
mod heatmap;
mod merge;
mod profile;
mod reach;
mod solve;
mod sweep;
mod tiles;
mod tour;

use clap::Subcommand;

use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {
    Count(count::Args),
    Reach(reach::Args),
    Sweep(Box<sweep::Args>),
    Profile(Box<profile::Args>),
    Solve(solve::Args),
    Heatmap(heatmap::Args),
    Explain(explain::Args),
    Check(check::Args),
    Export(export::Args),
    Tour(tour::Args),
    Tiles(tiles::Args),
    Merge(merge::Args),
    Experiment(experiment::Args),
    Completions(completions::Args),
}

impl Command {
    /// Whether a limit ends one of many counts, and the command goes on to the next.
    pub fn limits_each_count(&self) -> bool {
        matches!(self, Self::Sweep(_) | Self::Profile(_) | Self::Experiment(_))
    }

    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Count(args) => args.run(context),
            Self::Reach(args) => args.run(context),
            Self::Solve(args) => args.run(context),
            Self::Heatmap(args) => args.run(context),
            Self::Explain(args) => args.run(context),
            Self::Check(args) => args.run(context),
            Self::Export(args) => args.run(context),
            Self::Tour(args) => args.run(context),
            Self::Tiles(args) => args.run(context),
            Self::Merge(args) => args.run(context),
            Self::Completions(args) => args.run(context),
            Self::Sweep(args) => args.run(context),
            Self::Profile(args) => args.run(context),
            Self::Experiment(args) => args.run(context),
        }
    }
}
