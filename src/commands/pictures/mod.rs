//! Commands that show tilings.

mod heatmap;
mod solve;

use clap::{Args, Subcommand};
use serde::Serialize;
use tilecount_bitboard::Surface;
use tilecount_search::Problem;
use tilecount_search::problem::{Geometry, Rules};

use crate::cli::input::PuzzleArgs;
use crate::cli::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// Shows one tiling, all of them, or a uniformly random one
    Solve(solve::Solve),
    /// Gives each placement's exact probability among all tilings
    Heatmap(heatmap::Heatmap),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Solve(command) => command.run(context),
            Self::Heatmap(command) => command.run(context),
        }
    }
}

const NO_TILING: &str = "there is no tiling; `tilecount explain` says why";

#[derive(Args)]
struct ProblemArgs {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Only tilings in which no four tiles meet at a point
    #[arg(long)]
    tatami: bool,
}

impl ProblemArgs {
    fn read(&self, context: &Context) -> Outcome<Problem> {
        let (region, tiles) = self.puzzle.read(context)?;
        let rules = Rules { tatami: self.tatami, ..Rules::default() };
        Ok(Problem::with_rules(&region, &tiles, rules)?)
    }
}

fn geometry(problem: &Problem) -> &Geometry {
    problem.geometry.as_deref().expect("it was made from a region")
}

/// A placement as JSON has it.
#[derive(Serialize)]
struct Tile<'a> {
    piece: &'a str,
    /// Row, column and, in a solid, layer. They run on past a joined edge, which shows the route.
    cells: Vec<Vec<i32>>,
}

impl<'a> Tile<'a> {
    fn new(geometry: &'a Geometry, placement: usize) -> Self {
        let label = geometry.labels[placement];
        let axes = if geometry.region.surface() == Surface::Space { 3 } else { 2 };
        Self {
            piece: &geometry.tiles.pieces[label.piece as usize].name,
            cells: geometry.positions(label).map(|cell| cell.axes()[..axes].to_vec()).collect(),
        }
    }
}
