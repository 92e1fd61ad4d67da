//! A set of tiles as it will be used.

use std::fmt;

use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};
use tilecount_bitboard::{Piece, Shape, TileSet};
use tilecount_formats::read::options::{BoardOptions, TileOptions};
use tilecount_formats::read::{self, counted, inline_picture};

use super::{Error, ErrorKind, Limits};

/// Which tiles to show, and for which board.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PiecesOptions {
    /// The list of tiles, and how they may lie.
    #[serde(flatten)]
    pub tiles: TileOptions,
    /// The board that they are for. Without one it is `8x8`, `4x4x4` or `triangle:8`, as they need.
    pub board: Option<String>,
    /// The grid, and how the board and any file of pieces are read.
    #[serde(flatten)]
    pub reading: BoardOptions,
}

/// Pieces in every pose that they may take. They display and serialise as `tilecount tiles` does.
#[derive(Clone, Debug)]
pub struct Pieces(TileSet);

/// The pieces that a list of tiles stands for.
///
/// ```
/// use tilecount::{Limits, PiecesOptions, pieces};
///
/// let mut options = PiecesOptions::default();
/// options.tiles.tiles = Some("trihexes".into());
/// assert!(pieces(&options, &Limits::default())?.names().eq(["stone", "bone", "#.#./...#"]));
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn pieces(options: &PiecesOptions, limits: &Limits) -> Result<Pieces, Error> {
    let control = limits.control();
    let on = |board: &str| {
        read::setup(board, &options.reading, &options.tiles, &control).map_err(Error::from)
    };
    let list = options.tiles.tiles.as_deref().unwrap_or_default();
    let setup = match &options.board {
        Some(board) => on(board)?,
        None if options.tiles.coloured => {
            return Err(Error::input("--coloured needs --board, whose marks the pieces must have"));
        }
        None => match on(read::sample_board(list, options.reading.grid.map(Into::into))?) {
            Err(flat) if flat.kind() == ErrorKind::Input && flat.to_string().contains("a box") => {
                on("4x4x4")?
            }
            flat => flat?,
        },
    };
    setup.notes.iter().for_each(|note| limits.note(note));
    setup.warnings.iter().for_each(|warning| limits.warn(warning));
    limits.note(format_args!("tiles: {}", read::describe_tiles(&setup.tiles)));
    Ok(Pieces(setup.tiles))
}

impl Pieces {
    /// The name of each piece.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.pieces.iter().map(|piece| piece.name.as_str())
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, piece) in self.0.pieces.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n\n" };
            let (cells, poses) =
                (counted(piece.area(), "cell"), counted(piece.poses.len(), "pose"));
            write!(f, "{gap}{}: {cells}, {poses}\n{}", read::entry(piece), draw(&piece.poses))?;
        }
        Ok(())
    }
}

impl Serialize for Pieces {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("orient", &self.0.orient)?;
        map.serialize_entry("pieces", &self.0.pieces.iter().map(Listed).collect::<Vec<_>>())?;
        map.end()
    }
}

struct Listed<'a>(&'a Piece);

impl Serialize for Listed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (piece, mut map) = (self.0, serializer.serialize_map(Some(5))?);
        map.serialize_entry("name", &piece.name)?;
        map.serialize_entry("cells", &piece.area())?;
        map.serialize_entry("min", &piece.copies.min)?;
        map.serialize_entry("max", &piece.copies.max)?;
        map.serialize_entry("poses", &piece.poses.iter().map(inline_picture).collect::<Vec<_>>())?;
        map.end()
    }
}

/// The poses side by side, in bands that fit a terminal.
fn draw(poses: &[Shape]) -> String {
    const WIDTH: usize = 80;
    const GAP: &str = "   ";
    let width = |rows: &[String]| rows[0].chars().count();
    let mut bands: Vec<Vec<String>> = Vec::new();
    for rows in poses.iter().map(rows) {
        match bands.last_mut() {
            Some(band) if width(band) + GAP.len() + width(&rows) <= WIDTH => {
                let width = width(band);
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
