//! `tilecount tour`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tilecount_bitboard::{Cell, Region};
use tilecount_formats::read;
use tilecount_puzzle::tour::{self, Clues, Ends};

use crate::cli::draw::Picture;
use crate::cli::input::BoardArgs;
use crate::cli::{Context, Failure, Format, Outcome};

/// Count wazir tours, or solve a Numbrix puzzle
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// The first cell, such as a8 or 0,0 [default: any]
    #[arg(long, value_name = "CELL")]
    from: Option<String>,
    /// The last cell [default: any]
    #[arg(long, value_name = "CELL")]
    to: Option<String>,
    /// Count the tours that return to their first cell
    #[arg(long, conflicts_with_all = ["from", "to"])]
    closed: bool,
    /// Solve the Numbrix puzzle in this file: rows of numbers, with . for a blank
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "closed"])]
    clues: Option<PathBuf>,
    /// Draw one tour after the count
    #[arg(long)]
    show: bool,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount tour 8x8 --closed
  tilecount tour 7x7 --from a1 --to g7 --show
  tilecount tour 9x9 --clues numbrix.txt";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let region = self.board.read(context)?;
        match &self.clues {
            Some(path) => self.solve(&region, path, context),
            None => self.count(&region, context),
        }
    }

    fn count(&self, region: &Region, context: &Context) -> Outcome {
        let end =
            |name: &Option<String>| name.as_ref().map(|name| read::cell(name, region)).transpose();
        let ends =
            if self.closed { Ends::Closed } else { Ends::Open(end(&self.from)?, end(&self.to)?) };
        let search = if self.show { tour::count_and_show } else { tour::count };
        let tours = search(region, ends, &context.control)?;
        tours.obstacle.iter().for_each(|obstacle| context.note(obstacle));
        if self.format == Format::Json {
            let mut result =
                json!({ "count": tours.count.to_string(), "stats": { "states": tours.states } });
            tours.obstacle.iter().for_each(|obstacle| result["reason"] = json!(obstacle));
            tours.example.iter().for_each(|example| result["tour"] = names(example));
            return context.print_json(&result);
        }
        let Some(mut example) = tours.example else { return context.print(tours.count) };
        if self.closed {
            example.push(example[0]);
        }
        let mut picture = Picture::new(region);
        picture.path(&example);
        context.print(format_args!("{}\n{}", tours.count, picture.for_stdout()))
    }

    fn solve(&self, region: &Region, path: &Path, context: &Context) -> Outcome {
        let clues = Clues::parse(&read::read_text(path)?, region)
            .map_err(|error| Failure::input(format!("{}: {error}", read::file_name(path))))?;
        let solutions = tour::solve(region, &clues, 2, &context.control)?;
        let verdict = ["unsolvable", "unique", "ambiguous"][solutions.len()];
        if self.format == Format::Json {
            let solutions: Value = solutions.iter().map(|solution| names(solution)).collect();
            return context.print_json(&json!({ "verdict": verdict, "solutions": solutions }));
        }
        let grids = solutions.iter().map(|solution| {
            let mut picture = Picture::new(region);
            picture.path(solution);
            solution.iter().zip(1..).for_each(|(&cell, number)| picture.text(cell, number));
            format!("\n{}", picture.for_stdout())
        });
        context.print(format_args!("{verdict}{}", grids.collect::<Vec<_>>().join("\n")))
    }
}

fn names(cells: &[Cell]) -> Value {
    cells.iter().map(ToString::to_string).collect()
}
