//! `tilecount export`.

use std::io::Write;

use clap::ValueEnum;
use serde_json::{Value, json};

use tilecount_puzzle::Puzzle;
use tilecount_puzzle::explain::export;

use crate::cli::input::ProblemArgs;
use crate::cli::{Context, Outcome};

/// Write the problem for other solvers
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The form of the result
    #[arg(long, value_enum, default_value = "cnf", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// DIMACS clauses
    Cnf,
    /// Pseudo-Boolean constraints
    Opb,
    /// Items and options for Knuth's DLX programs
    Dlx,
    /// Cells, placements and budgets
    Json,
}

const EXAMPLES: &str = "\
Examples:
  tilecount export mutilated:8 --format cnf | cadical
  tilecount export 6x10 --tiles pentominoes=1 --format dlx";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let (problem, _memory) = self.problem.read(context)?;
        let format = match self.format {
            Format::Cnf => export::Format::Cnf,
            Format::Opb => export::Format::Opb,
            Format::Dlx => export::Format::Dlx,
            Format::Json => return print_json(&problem, context),
        };
        let export = export::Export::new(&problem, format, &context.control)?;
        let mut out = context.output();
        export.write(&mut out)?;
        Ok(out.flush()?)
    }
}

fn print_json(problem: &Puzzle, context: &Context) -> Outcome {
    const BYTES_PER_PLACEMENT: usize = 600;
    let bytes = problem.covers().len() * BYTES_PER_PLACEMENT
        + size_of::<Value>() * problem.covers().items().len();
    let _memory = context.control.reserve(bytes as u64)?;
    let geometry = problem.geometry().expect("the problem was made from a board");
    let placements = geometry.labels.iter().enumerate().map(|(placement, label)| {
        let uses = problem.uses()[placement].iter().map(|taken| [taken.budget, taken.amount]);
        json!({
            "piece": geometry.tiles.pieces[label.piece as usize].name,
            "cells": &problem.covers()[placement],
            "uses": uses.collect::<Vec<_>>(),
        })
    });
    let budgets =
        problem.budgets().iter().map(|range| json!({ "min": range.min, "max": range.max }));
    context.print_json(&json!({
        "cells": problem.cells().iter().map(ToString::to_string).collect::<Value>(),
        "placements": placements.collect::<Value>(),
        "budgets": budgets.collect::<Value>(),
    }))
}
