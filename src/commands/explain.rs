//! `tilecount explain`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};
use tilecount_puzzle::Geometry;
use tilecount_puzzle::Puzzle;
use tilecount_puzzle::explain::{self, Evidence, Explanation, Figure, Method, Tone, Verdict};
use tilecount_search::files;

use crate::cli::draw::{Paint, Picture, save_svg};
use crate::cli::input::PuzzleArgs;
use crate::cli::{Context, Failure, Format, Outcome};

/// A figure with more positions than this would scroll its argument out of sight.
const MOST_PRINTED: usize = 2_500;

const LINE_WIDTH: usize = 80;

/// Show a tiling, or say why there is none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Use this argument alone [default: the simplest that works]
    #[arg(long, value_parser = method_parser(), ignore_case = true)]
    method: Option<Method>,
    /// Save the problem and the evidence, for `tilecount check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Save a VeriPB proof about the formula of `tilecount export --format opb`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Save the picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount explain mutilated:8
  tilecount explain 6x6x6 --tiles 1x2x4 --svg bricks.svg
  tilecount explain 10x10 --tiles T4 --method modular --certificate t.json";

fn method_parser() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::name)).map(|name| {
        let named =
            Method::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(&name));
        named.expect("only the names of methods get here")
    })
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let (region, tiles) = self.puzzle.read(context)?;
        let problem = Puzzle::new(&region, &tiles)?;
        let explanation = match self.method {
            Some(method) => explain::by_method(&problem, method, &context.control)?,
            None => explain::simplest(&problem, &context.control)?,
        };
        context.note(format_args!("method: {}", explanation.method.name()));
        // Neither a closed pipe nor a file that cannot be written may cost the other result.
        let saved = self.save(&problem, &explanation, context);
        let printed = match self.format {
            Format::Text => context.print(text(&problem, &explanation, context)),
            Format::Json => context.print_json(&as_json(&problem, &explanation)),
        };
        saved.and(printed)
    }

    fn save(&self, problem: &Puzzle, explanation: &Explanation, context: &Context) -> Outcome {
        if let Some(path) = &self.svg {
            save_svg(path, &[picture(problem, explanation)])?;
        }
        let evidence = |file: &str| {
            let cause = match explanation.verdict {
                Verdict::Inconclusive => "the method proved nothing",
                _ => "an exhaustive search leaves nothing to check",
            };
            let evidence = explanation.evidence.as_ref();
            evidence.ok_or_else(|| Failure::input(format!("no {file} was written: {cause}")))
        };
        if let Some(path) = &self.certificate {
            files::write(path, explain::certificate::text(problem, evidence("certificate")?)?)?;
        }
        if let Some(path) = &self.proof {
            files::write(
                path,
                explain::proof::text(problem, evidence("proof")?, &context.control)?,
            )?;
        }
        Ok(())
    }
}

fn geometry(problem: &Puzzle) -> &Geometry {
    problem.geometry().expect("the problem was made from a board")
}

fn text(problem: &Puzzle, explanation: &Explanation, context: &Context) -> String {
    let words = format!("{}\n{}", explanation.verdict.name(), wrapped(&explanation.reason));
    let is_tiling = explanation.verdict == Verdict::Tileable;
    if !is_tiling && explanation.figure == Figure::Bare {
        return words;
    }
    if !is_tiling && geometry(problem).region.size().volume() > MOST_PRINTED {
        context.note("the picture is too large to print; --svg FILE saves it");
        return words;
    }
    format!("{words}\n\n{}", picture(problem, explanation).for_stdout())
}

fn wrapped(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

fn picture<'a>(problem: &'a Puzzle, explanation: &Explanation) -> Picture<'a> {
    let mut picture = match &explanation.evidence {
        Some(Evidence::Tiling(placements)) => Picture::of_tiling(geometry(problem), placements),
        _ => Picture::new(&geometry(problem).region),
    };
    picture.caption(format!("{} ({})", explanation.verdict.name(), explanation.method.name()));
    match &explanation.figure {
        Figure::Bare => {}
        Figure::Numbers(numbers) => {
            let least = numbers.iter().copied().min().unwrap_or(0);
            let spread = numbers.iter().map(|number| number - least).max().unwrap_or(0).max(1);
            for (&cell, number) in problem.cells().iter().zip(numbers) {
                picture.text(cell, number);
                picture.shade(cell, Paint::Heat((number - least) as f64 / spread as f64));
            }
        }
        Figure::Marks(marks, legend) => {
            for (&cell, &mark) in problem.cells().iter().zip(marks) {
                let mark = &legend[mark as usize];
                picture.shade(cell, paint(mark.tone));
                if !mark.symbol.is_empty() {
                    picture.text(cell, &mark.symbol);
                }
            }
            for mark in legend.iter().filter(|mark| !mark.meaning.is_empty()) {
                picture.key(paint(mark.tone), &mark.meaning);
            }
        }
    }
    picture
}

fn paint(tone: Tone) -> Paint {
    match tone {
        Tone::Light => Paint::Light,
        Tone::Dark => Paint::Dark,
        Tone::Hue(hue) => Paint::Kind(hue),
    }
}

fn as_json(problem: &Puzzle, explanation: &Explanation) -> Value {
    let Explanation { verdict, method, reason, evidence, states, .. } = explanation;
    let mut result =
        json!({ "verdict": verdict.name(), "method": method.name(), "reason": reason });
    let names = |cells: &[u32]| -> Value {
        cells.iter().map(|&cell| problem.cells()[cell as usize].to_string()).collect()
    };
    match evidence {
        Some(Evidence::Tiling(placements)) => {
            let Geometry { tiles, labels, .. } = geometry(problem);
            let tiles = placements.iter().map(|&placement| {
                let piece = &tiles.pieces[labels[placement as usize].piece as usize];
                json!({ "piece": piece.name, "cells": names(&problem.covers()[placement as usize]) })
            });
            result["tiling"] = tiles.collect();
        }
        Some(Evidence::Weights(weights)) => result["weights"] = json!(weights),
        Some(Evidence::Modular { weights, modulus }) => {
            result["modulus"] = json!(modulus);
            result["weights"] = json!(weights);
        }
        Some(Evidence::Hall(crowd)) => result["cells"] = names(crowd),
        Some(Evidence::Area) | None => {}
    }
    if let Some(states) = states {
        result["states"] = json!(states.to_string());
    }
    result
}
