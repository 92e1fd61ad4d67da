//! `tilecount tiles`: draws a set of tiles as it will be used.

use std::io::Write;

use serde_json::{Value, json};
use tilecount_bitboard::{Piece, Shape};
use tilecount_formats::read::{self, inline_picture};

use crate::cli::input::{OrientArgs, counted, describe_tiles, entry};
use crate::cli::{Context, Format, Outcome};

/// Draw a set of tiles as it will be used
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A list of tiles, as for --tiles
    #[arg(value_name = "SET")]
    set: String,
    #[command(flatten)]
    orient: OrientArgs,
    /// The board that the tiles are for [default: 8x8, or 4x4x4 for solid tiles]
    #[arg(long, value_name = "BOARD")]
    board: Option<String>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount tiles pentominoes
  tilecount tiles L4,S4=2 --orient one-sided
  tilecount tiles squares --board 3x5";

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let on = |board| read::tiles(&self.set, self.orient.rule(), &read::board(board)?);
        let tiles = match &self.board {
            Some(board) => on(board)?,
            None => on("8x8").or_else(|flat_error| on("4x4x4").map_err(|_| flat_error))?,
        };
        context.note(format_args!("tiles: {}", describe_tiles(&tiles)));
        if self.format == Format::Json {
            let pieces: Vec<Value> = tiles.pieces.iter().map(piece_json).collect();
            return context.print_json(&json!({ "orient": tiles.orient.name(), "pieces": pieces }));
        }
        let mut out = context.output();
        for (index, piece) in tiles.pieces.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            let (cells, poses) =
                (counted(piece.area(), "cell"), counted(piece.poses.len(), "pose"));
            writeln!(out, "{gap}{}: {cells}, {poses}\n{}", entry(piece), draw(&piece.poses))?;
        }
        Ok(out.flush()?)
    }
}

fn piece_json(piece: &Piece) -> Value {
    json!({
        "name": piece.name,
        "cells": piece.area(),
        "min": piece.copies.min,
        "max": piece.copies.max,
        "poses": piece.poses.iter().map(inline_picture).collect::<Vec<_>>(),
    })
}

/// The poses side by side, in bands that fit a terminal.
fn draw(poses: &[Shape]) -> String {
    const WIDTH: usize = 80;
    const GAP: &str = "   ";
    let mut bands: Vec<Vec<String>> = Vec::new();
    for rows in poses.iter().map(rows) {
        match bands.last_mut() {
            Some(band) if band[0].len() + GAP.len() + rows[0].len() <= WIDTH => {
                let width = band[0].len();
                band.resize(band.len().max(rows.len()), String::new());
                for (line, row) in band.iter_mut().zip(rows) {
                    *line = format!("{line:width$}{GAP}{row}");
                }
            }
            _ => bands.push(rows),
        }
    }
    bands.iter().map(|band| band.join("\n")).collect::<Vec<_>>().join("\n\n")
}

/// The rows of one pose, with `|` between its layers.
fn rows(pose: &Shape) -> Vec<String> {
    let picture = inline_picture(pose);
    let layers: Vec<Vec<&str>> =
        picture.split("//").map(|rows| rows.split('/').collect()).collect();
    let row = |row: usize| layers.iter().map(|layer| layer[row]).collect::<Vec<_>>().join("|");
    (0..layers[0].len()).map(row).collect()
}
