//! `tilecount heatmap`: each placement's exact probability.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::PathBuf;

use clap::ValueEnum;
use num_traits::Zero;
use rayon::prelude::*;
use serde::Serialize;
use tilecount_puzzle::Geometry;
use tilecount_puzzle::tilings::{self, Odds};

use crate::cli::draw::{Paint, Picture, save_svg};
use crate::cli::input::ProblemArgs;
use crate::cli::tilings::{NO_TILING, Tile, geometry};
use crate::cli::{Context, Outcome};

const EXAMPLES: &str = "\
Examples:
  tilecount heatmap 4x4
  tilecount heatmap aztec:20 --svg aztec.svg > aztec.txt
  tilecount heatmap 6x10 --tiles pentominoes=1 --format csv";

/// A terminal shows the pictures of at most this many poses.
const MOST_SHOWN: usize = 8;
/// On boards with a longer side there is no room for numbers.
const MOST_NUMBERED: usize = 16;
/// Few shades keep a file small, and no eye tells more apart.
const SHADES: f64 = 32.0;

/// Give each placement's exact probability among all tilings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Also draw the probabilities in this file, a panel for each pose
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
}

#[derive(Serialize)]
struct Report<'a> {
    count: String,
    placements: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    tile: Tile<'a>,
    occurs: &'static str,
    decimal: f64,
    probability: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let (problem, _memory) = self.problem.read(context)?;
        let (geometry, control) = (geometry(&problem), &context.control);
        let Some(odds) = tilings::odds(&problem, control)? else {
            context.warn(NO_TILING);
            return self.print(&Report { count: "0".into(), placements: Vec::new() }, context);
        };
        context.note(format_args!("tilings: {}", odds.tilings));
        let poses = poses(geometry);
        let is_shown = matches!(self.format, Format::Text)
            && io::stdout().is_terminal()
            && poses.len() <= MOST_SHOWN;
        let drawn = if is_shown || self.svg.is_some() { &poses[..] } else { &[] };
        let _pictures = Picture::reserve(&geometry.region, drawn.len(), control)?;
        let pictures = pictures(geometry, &odds, drawn);
        // The file comes first, in case the reader of the table leaves early.
        let saved = self.svg.as_ref().map_or(Ok(()), |path| save_svg(path, &pictures));
        // Two numbers in decimal take about 0.6 bytes for each bit of one.
        let _rows = control.reserve(geometry.labels.len() as u64 * (odds.tilings.bits() + 256))?;
        let rows = (0..geometry.labels.len()).into_par_iter().map(|placement| {
            control.check()?;
            Ok(row(geometry, &odds, placement))
        });
        let placements = rows.collect::<Outcome<_>>()?;
        let printed = self.print(&Report { count: odds.tilings.to_string(), placements }, context);
        saved.and(printed)?;
        for (picture, placements) in pictures.iter().zip(&poses).filter(|_| is_shown) {
            let caption = caption(geometry, placements.start);
            context
                .print(format_args!("\n{caption}, at its first cell\n{}", picture.for_stdout()))?;
        }
        Ok(())
    }

    fn print(&self, report: &Report, context: &Context) -> Outcome {
        let heading = ["piece", "cells", "occurs", "decimal", "probability"].map(String::from);
        let records =
            || std::iter::once(heading.clone()).chain(report.placements.iter().map(record));
        let mut out = context.output();
        match self.format {
            Format::Json => {
                serde_json::to_writer(&mut out, report).map_err(io::Error::from)?;
                writeln!(out)?;
            }
            Format::Csv => {
                for record in records() {
                    // Through a buffer, since the writer's own errors hide a closed pipe.
                    let mut line = csv::Writer::from_writer(Vec::new());
                    line.write_record(record).map_err(io::Error::from)?;
                    out.write_all(&line.into_inner().map_err(|error| error.into_error())?)?;
                }
            }
            Format::Text => {
                let widths = records().fold([0; 4], |widths, record| {
                    std::array::from_fn(|column| record[column].chars().count().max(widths[column]))
                });
                for record in records() {
                    for (field, width) in record.iter().zip(widths) {
                        write!(out, "{field:width$}  ")?;
                    }
                    writeln!(out, "{}", record[widths.len()])?;
                }
            }
        }
        Ok(out.flush()?)
    }
}

fn row<'a>(geometry: &'a Geometry, odds: &Odds, placement: usize) -> Row<'a> {
    let (numerator, denominator) = odds.fraction(placement);
    Row {
        tile: Tile::new(geometry, placement),
        occurs: match &odds.occurrences[placement] {
            count if count.is_zero() => "never",
            count if *count == odds.tilings => "always",
            _ => "sometimes",
        },
        decimal: odds.approximate(placement),
        probability: format!("{numerator}/{denominator}"),
    }
}

fn record(row: &Row) -> [String; 5] {
    let cell = |axes: &Vec<i32>| axes.iter().map(i32::to_string).collect::<Vec<_>>().join(",");
    let cells = row.tile.cells.iter().map(cell).collect::<Vec<_>>().join(" ");
    let decimal = format!("{:.6}", row.decimal);
    [row.tile.piece.into(), cells, row.occurs.into(), decimal, row.probability.clone()]
}

/// The placements of each pose that has any.
fn poses(geometry: &Geometry) -> Vec<Range<usize>> {
    let poses = geometry.labels.chunk_by(|a, b| (a.piece, a.pose) == (b.piece, b.pose));
    let ranges =
        poses.scan(0, |end, labels| Some(std::mem::replace(end, *end + labels.len())..*end));
    ranges.collect()
}

/// The piece of a placement, and a picture of its pose.
fn caption(geometry: &Geometry, placement: usize) -> String {
    let label = geometry.labels[placement];
    let piece = &geometry.tiles.pieces[label.piece as usize];
    let pose = tilecount_formats::read::inline_picture(&piece.poses[label.pose as usize]);
    format!("{} as {pose}", piece.name)
}

/// For each pose, the board with each placement's probability on its first cell.
fn pictures<'a>(geometry: &'a Geometry, odds: &Odds, poses: &[Range<usize>]) -> Vec<Picture<'a>> {
    let (never, always) = (Paint::Dark, Paint::Kind(0));
    let is_forced = |placement: usize| odds.occurrences[placement] == odds.tilings;
    let open = poses.iter().cloned().flatten().filter(|&placement| !is_forced(placement));
    let most = open.map(|placement| odds.approximate(placement)).fold(0.0, f64::max);
    let size = geometry.region.size();
    let draw = |placements: &Range<usize>| {
        let mut picture = Picture::new(&geometry.region);
        picture.caption(caption(geometry, placements.start));
        for placement in placements.clone() {
            let first = geometry.positions(geometry.labels[placement]).next();
            let first = geometry.region.wrap(first.expect("a tile has cells"));
            let share = odds.approximate(placement);
            let (paint, text) = if odds.occurrences[placement].is_zero() {
                (never, "×".into())
            } else if is_forced(placement) {
                (always, "all".into())
            } else {
                (Paint::Heat((share / most * SHADES).round() / SHADES), percent(share))
            };
            picture.shade(first, paint);
            if size.rows.max(size.columns) <= MOST_NUMBERED {
                picture.text(first, text);
            }
        }
        picture
    };
    let mut pictures: Vec<Picture> = poses.iter().map(draw).collect();
    if let Some(last) = pictures.last_mut() {
        last.key(never, "never");
        for heat in [0.0, 0.5, 1.0].into_iter().filter(|_| most > 0.0) {
            last.key(Paint::Heat(heat), percent(heat * most));
        }
        last.key(always, "always");
    }
    pictures
}

/// Never rounded to a certainty.
fn percent(share: f64) -> String {
    match 100.0 * share {
        ..0.05 => "<.1%".into(),
        percent @ ..9.95 => format!("{percent:.1}%"),
        percent @ ..99.5 => format!("{percent:.0}%"),
        _ => ">99%".into(),
    }
}
