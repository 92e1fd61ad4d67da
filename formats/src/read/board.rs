//! Boards by name or from a file, and what the options then do to them.

use std::path::Path;

use tilecount_bitboard::limits::MAX_FILE_BYTES;
use tilecount_bitboard::{Cell, InputError, Region};
use tilecount_search::Control;

use super::board_file::{self, Style};
use super::file::{check_length, file_name, read_bytes};
use super::grids::Choice;
use super::named::Named;
use super::options::{BoardOptions, Input, TileOptions};
use super::words::{number, quoted, refuse};
use super::{cells, decode, entry, lines, titles};
use crate::aside;
use crate::expression::Expression;

/// Where a board comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source<'a> {
    /// A name such as `6x10` or `aztec:5`, a path, or `-` for standard input.
    Spec(&'a str),
    /// The contents of a file.
    Text(&'a [u8]),
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Source<'a> {
    fn from(spec: &'a T) -> Self {
        Self::Spec(spec.as_ref())
    }
}

impl Source<'_> {
    /// Whether it is a board's name, so that no file is read for it.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Spec(spec) if Named::parse(spec).is_some())
    }

    /// The form that `--input` gives, or else the ending of a path.
    fn form(self, options: &BoardOptions) -> Option<Input> {
        let Self::Spec(spec) = self else { return options.input };
        let ending = Path::new(spec).extension().and_then(|ending| ending.to_str());
        options.input.or(match ending.unwrap_or_default().to_lowercase().as_str() {
            "vax" => Some(Input::Vax),
            "g6" | "graph6" => Some(Input::Graph6),
            "dimacs" => Some(Input::Dimacs),
            "edges" => Some(Input::Edges),
            "dlx" => Some(Input::Dlx),
            _ => None,
        })
    }
}

/// A board, and what its reader has to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The board.
    pub region: Region,
    /// How the file was understood.
    pub notes: Vec<String>,
    /// Why it may have been meant otherwise.
    pub warnings: Vec<String>,
}

impl Reading {
    pub(super) fn of(region: Region) -> Self {
        Self { region, notes: Vec::new(), warnings: Vec::new() }
    }
}

/// The form of `source` if it is a graph or an exact cover, which [`open_board`] does not read.
pub fn cover_form<'a>(source: impl Into<Source<'a>>, options: &BoardOptions) -> Option<Input> {
    let source = source.into();
    source.form(options).filter(|form| form.is_cover() && !source.is_named())
}

/// The board that `spec` names, with no options.
pub fn board(spec: &str) -> Result<Region, InputError> {
    Ok(open_board(spec, &BoardOptions::default(), &TileOptions::default())?.region)
}

/// The flat board of squares that `text` draws, with a character for each position. Nothing is
/// guessed: a space is a gap, and a blank line inside is a row of gaps.
pub fn picture(text: &str) -> Result<Region, InputError> {
    check_length(text.len(), MAX_FILE_BYTES)?;
    let text = decode(text)?;
    super::picture::plain(titles::split_titles(&lines::split(&text)?).1)
}

/// The board as `source` has it, before [`shape_board`]. The tiles may decide its grid.
pub fn open_board<'a>(
    source: impl Into<Source<'a>>,
    options: &BoardOptions,
    tiles: &TileOptions,
) -> Result<Reading, InputError> {
    let source = source.into();
    let list = tiles.tiles.as_deref().unwrap_or_default();
    let mut choice = Choice::new(options.grid.map(Into::into));
    if let Source::Spec(spec) = source
        && let Some(named) = Named::parse(spec)
    {
        if (options.input.is_some() || options.cell_chars.is_some()) && !entry::has_file(list) {
            refuse!(
                "--input and --cell-chars are for files, and {} is a board's name; for a file of \
                 that name, put ./ before it",
                quoted(spec)
            );
        }
        if tiles.coloured {
            refuse!("--coloured needs a board that is drawn with marks, not {}", quoted(spec));
        }
        choice.narrow(spec, named.grids())?;
        entry::narrow(&mut choice, list)?;
        return named.region(choice.settle()?).map(Reading::of);
    }
    entry::narrow(&mut choice, list)?;
    let style = Style {
        grid: choice.settle()?,
        input: source.form(options),
        cell_chars: options.cell_chars.as_deref(),
        is_coloured: tiles.coloured,
    };
    // A form in brackets may have been named for a file of pieces.
    let is_shared = entry::has_file(list);
    let read = |bytes: &[u8]| board_file::read(bytes, style, &choice.grids, is_shared);
    match source {
        Source::Text(bytes) => read(bytes),
        Source::Spec(spec) => {
            let path = Path::new(spec);
            if spec != "-" && matches!(path.try_exists(), Ok(false)) {
                refuse!(
                    "{} is neither a file nor a board such as 6x10, 4x4x8, mutilated:8, aztec:5, \
                     torus:6x6, triangle:5 or hexagon:3",
                    quoted(spec)
                );
            }
            let reading = read_bytes(path, MAX_FILE_BYTES).and_then(|bytes| read(&bytes));
            reading.map_err(|error| error.within(file_name(path)))
        }
    }
}

/// [`open_board`], for as long as `control` allows.
pub fn open_board_within(
    source: Source,
    options: &BoardOptions,
    tiles: &TileOptions,
    control: &Control,
) -> tilecount_search::Result<Reading> {
    if source.is_named() {
        return Ok(open_board(source, options, tiles)?);
    }
    let (options, tiles) = (options.clone(), tiles.clone());
    Ok(match source {
        Source::Spec(spec) => {
            let spec = spec.to_owned();
            aside(control, move || open_board(&spec, &options, &tiles))??
        }
        Source::Text(bytes) => {
            check_length(bytes.len(), MAX_FILE_BYTES)?;
            let bytes = bytes.to_vec();
            aside(control, move || open_board(Source::Text(&bytes), &options, &tiles))??
        }
    })
}

/// Applies `--scale`, then `--remove`, then `--where`.
pub fn shape_board(
    region: &mut Region,
    options: &BoardOptions,
    control: &Control,
) -> tilecount_search::Result<()> {
    if let Some(text) = &options.scale {
        let Some(factor) = number(text) else {
            refuse!("--scale: {} is not a whole number", quoted(text));
        };
        *region = region.scaled(factor).map_err(|error| error.within("--scale"))?;
    }
    if !options.remove.is_empty() {
        cells::remove(&options.remove.join(" "), region)
            .map_err(|error| error.within("--remove"))?;
    }
    if let Some(text) = &options.keep {
        let condition =
            Expression::parse(text, &["r", "c", "l"]).map_err(|error| error.within("--where"))?;
        let keeps = |cell: Cell| {
            let value = condition.evaluate(&cell.axes().map(i64::from));
            value.map_err(|error| error.within(format_args!("--where, at {cell}")))
        };
        for (index, cell) in region.clone().cells().enumerate() {
            if index % 1024 == 0 {
                control.check()?;
            }
            if keeps(cell)? == 0 {
                region.remove(cell);
            }
        }
    }
    Ok(())
}
