//! A puzzle as users state it: a board's name or file, a list of tiles, and rules.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilecount_bitboard::{Orient, Region};
use tilecount_formats::cover::{self, Form, Graph};
use tilecount_formats::read::options::{BoardOptions, TileOptions};
use tilecount_formats::read::{self, Input, Reading, Source};
use tilecount_search::{Control, Result};

use crate::lowering::{refuse_on_cover, within};
use crate::{Puzzle, Rules};

/// All that decides what is counted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Statement {
    /// 6x10, 4x4x8, mutilated:8, aztec:5, torus:6x6, triangle:5, hexagon:3, another name, a file, or
    /// - for standard input
    #[cfg_attr(feature = "clap", arg(value_name = "BOARD"))]
    pub board: String,

    /// How to read the board.
    #[cfg_attr(feature = "clap", command(flatten, next_help_heading = "The board"))]
    #[serde(flatten)]
    pub reading: BoardOptions,

    /// The tiles.
    #[cfg_attr(feature = "clap", command(flatten, next_help_heading = "The tiles"))]
    #[serde(flatten)]
    pub tiles: TileOptions,

    /// The further rules.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub rules: Rules,
}

/// A board as it was given, before any option has changed it.
#[derive(Clone)]
pub enum Opened {
    /// Cells on a grid.
    Board(Reading),
    /// A graph or an exact cover, as text: its tiles decide what is made of it.
    Cover(Form, Arc<str>),
    /// A graph that was built in memory.
    Graph(Graph),
}

impl Opened {
    /// How a board's file was understood.
    pub fn notes(&self) -> &[String] {
        if let Self::Board(reading) = self { &reading.notes } else { &[] }
    }

    /// Why it may have been meant otherwise.
    pub fn warnings(&self) -> &[String] {
        if let Self::Board(reading) = self { &reading.warnings } else { &[] }
    }
}

impl From<Region> for Opened {
    fn from(region: Region) -> Self {
        Self::Board(Reading { region, notes: Vec::new(), warnings: Vec::new() })
    }
}

// The supported API has its own ways in, so these stay out of its documentation.
#[doc(hidden)]
impl Statement {
    /// Reads the board and makes the puzzle. What the board's reader had to say is lost.
    pub fn puzzle(&self, control: &Control) -> Result<Puzzle> {
        self.puzzle_from(&self.open(control)?, control)
    }

    /// Reads the board. A sweep does this once, since it may come from a pipe.
    pub fn open(&self, control: &Control) -> Result<Opened> {
        self.open_source(Source::Spec(&self.board), control)
    }

    /// The same, with the board from `source`.
    pub fn open_source(&self, source: Source, control: &Control) -> Result<Opened> {
        control.check()?;
        let form = match read::cover_form(source, &self.reading) {
            None => {
                let reading = read::open_board_within(source, &self.reading, &self.tiles, control);
                return reading.map(Opened::Board);
            }
            Some(Input::Graph6) => Form::Graph6,
            Some(Input::Dimacs) => Form::Dimacs,
            Some(Input::Edges) => Form::Edges,
            Some(_) => Form::Dlx,
        };
        let text = match source {
            Source::Spec(path) => read::read_text(Path::new(path))?,
            Source::Text(bytes) => read::decode(bytes)?,
        };
        Ok(Opened::Cover(form, text.into()))
    }

    /// The puzzle on a board that is open.
    pub fn puzzle_from(&self, opened: &Opened, control: &Control) -> Result<Puzzle> {
        let tiles = self.tiles.tiles.as_deref();
        match opened {
            Opened::Board(reading) => {
                let mut region = reading.region.clone();
                read::shape_board(&mut region, &self.reading, control)?;
                let (tiles, remarks) =
                    read::tile_set(&self.board, &self.reading, &self.tiles, &region, control)?;
                let puzzle = Puzzle::with_rules(&region, &tiles, &self.rules, control)?;
                Ok(puzzle.remarked(remarks.notes, remarks.warnings))
            }
            Opened::Cover(form, text) => {
                let reading =
                    cover::parse(text, *form, tiles, control).map_err(|error| match &*self.board {
                        "" => error,
                        path => within(read::file_name(Path::new(path)), error),
                    });
                self.of_cover(reading?, control)
            }
            Opened::Graph(graph) => self.of_cover(graph.clone().cover(tiles)?, control),
        }
    }

    fn of_cover(&self, reading: cover::Reading, control: &Control) -> Result<Puzzle> {
        let cover::Reading { mut cover, notes, warnings } = reading;
        let BoardOptions { remove, keep, scale, grid, cell_chars, .. } = &self.reading;
        let geometric = [
            (keep.is_some(), "--where"),
            (scale.is_some(), "--scale"),
            (grid.is_some(), "--grid"),
            (cell_chars.is_some(), "--cell-chars"),
            (self.tiles.orient != Orient::Free, "--orient"),
            (self.tiles.coloured, "--coloured"),
        ];
        refuse_on_cover(&geometric)?;
        for items in remove {
            cover.remove(items).map_err(|error| within("--remove", error))?;
        }
        Ok(Puzzle::of_cover(cover, &self.rules, control)?.remarked(notes, warnings))
    }
}
