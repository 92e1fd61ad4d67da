//! The options that say how a board and its tiles are read. Flags, experiment files and both
//! libraries share them. Values that a sweep may fill in are kept as text.

use serde::{Deserialize, Deserializer, Serialize};
use strum::{Display, EnumString, VariantNames};
use tilecount_bitboard::{self as bitboard, Orient};

/// The shape of the cells.
// This is the supported API's name for a grid. The internal crates match on all of theirs, so that
// the compiler finds each place that another grid would need.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Grid {
    /// Squares, or cubes in a solid.
    #[default]
    Square,
    /// Equilateral triangles in rows.
    Triangular,
    /// Regular hexagons in rows, each with a corner at the top.
    Hexagonal,
}

#[doc(hidden)]
impl From<Grid> for bitboard::Grid {
    fn from(grid: Grid) -> Self {
        match grid {
            Grid::Square => Self::Square,
            Grid::Triangular => Self::Triangular,
            Grid::Hexagonal => Self::Hexagonal,
        }
    }
}

/// The form of a file.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Input {
    /// A character for each position.
    Picture,
    /// A picture with a separator between positions.
    Spaced,
    /// A solid's layers, with blank lines between them.
    Layers,
    /// A pair or triple of numbers for each cell.
    Coordinates,
    /// Rows of 0 and 1 in brackets.
    Matrix,
    /// A table with a label for each cell.
    Labels,
    /// A portable bitmap.
    Pbm,
    /// A picture whose letters may forbid a direction.
    Vax,
    /// A graph in McKay's compact form.
    Graph6,
    /// A graph in the DIMACS form.
    Dimacs,
    /// A graph with an edge on each line.
    Edges,
    /// An exact cover in Knuth's text form.
    Dlx,
}

impl Input {
    /// Whether it holds a graph or an exact cover, which has no geometry.
    pub fn is_cover(self) -> bool {
        matches!(self, Self::Graph6 | Self::Dimacs | Self::Edges | Self::Dlx)
    }
}

/// How to read a board, and what to do to it: it is scaled first, and then loses cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct BoardOptions {
    /// Cells to take out: 'a1 h8' (a1 is bottom left), '0,0 7,7' (row,column from top left), a
    /// block such as a1:d4, a centred board such as aztec:3, or labels
    #[cfg_attr(feature = "clap", arg(long, value_name = "CELLS"))]
    #[serde(deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub remove: Vec<String>,
    /// Keep only the cells whose row r, column c and layer l satisfy this, as in 'abs(r-c) <= 3'
    #[cfg_attr(
        feature = "clap",
        arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)
    )]
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub keep: Option<String>,
    /// Enlarge the board N times, before any cell is taken out
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "text_or_number", skip_serializing_if = "Option::is_none")]
    pub scale: Option<String>,
    /// The shape of the cells [default: what the board or a tile implies, or else square]
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "GRID", ignore_case = true, value_parser = choice::<Grid>())
    )]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<Grid>,
    /// The characters that are cells in a picture; all others are gaps
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARS", allow_hyphen_values = true))]
    #[serde(alias = "cell_chars", skip_serializing_if = "Option::is_none")]
    pub cell_chars: Option<String>,
    /// The form of a file [default: recognised]
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "FORM", ignore_case = true, value_parser = choice::<Input>())
    )]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Input>,
}

/// Which tiles there are, and how they may lie.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct TileOptions {
    /// A list such as L3,O4 or pentominoes=1 or 1x2x4 or '##./.##' or @pieces.txt [default: domino,
    /// lozenge or dihex, by the grid]
    #[cfg_attr(feature = "clap", arg(long, value_name = "LIST"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<String>,
    /// How tiles may be moved: turned and flipped, only turned, or neither
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "RULE", default_value_t, ignore_case = true),
        arg(value_parser = choice::<Orient>())
    )]
    pub orient: Orient,
    /// The marks that a piece is drawn with must match those of the cells under it
    #[cfg_attr(feature = "clap", arg(long, alias = "colored"))]
    #[serde(alias = "colored", skip_serializing_if = "std::ops::Not::not")]
    pub coloured: bool,
}

/// Parses a flag whose value is one of the names of `T`.
#[cfg(feature = "clap")]
pub fn choice<T>() -> impl clap::builder::TypedValueParser<Value = T>
where
    T: VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

fn one_or_many<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Value {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Value::deserialize(source)? {
        Value::One(text) => vec![text],
        Value::Many(texts) => texts,
    })
}

fn text_or_number<'de, D: Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a whole number")]
    enum Value {
        Text(String),
        Number(i64),
    }
    Ok(Option::deserialize(source)?.map(|value| match value {
        Value::Text(text) => text,
        Value::Number(number) => number.to_string(),
    }))
}
