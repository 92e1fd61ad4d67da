//! The two questions of `tour` behind one call: how many tours, or which one fits some clues.

use std::path::{Path, PathBuf};

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use tilecount_bitboard::{Cell, Region};
use tilecount_formats::draw::{self, Picture, Screen};
use tilecount_formats::read;
use tilecount_search::{Control, Error, Result};

use super::{Clues, Ends, Tours, check_grid, search, solve};
use crate::figure::Spelling;

/// Which tours are meant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct TourOptions {
    /// The first cell, such as a8 or 0,0 (any, if not given)
    #[cfg_attr(feature = "clap", arg(long, value_name = "CELL"))]
    pub from: Option<String>,
    /// The last cell (any, if not given)
    #[cfg_attr(feature = "clap", arg(long, value_name = "CELL"))]
    pub to: Option<String>,
    /// Count the tours that return to their first cell
    #[cfg_attr(feature = "clap", arg(long))]
    pub closed: bool,
    /// Solve the Numbrix puzzle in this file: rows of numbers, with . for a blank
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub clues: Option<PathBuf>,
    /// Give one tour after the count
    #[cfg_attr(feature = "clap", arg(long))]
    pub show: bool,
}

/// What was found. Its serde form is the JSON of `tour`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// A count.
    Counted {
        /// The count, and one tour if it was asked for.
        tours: Tours,
        /// Whether they return to their first cell.
        is_closed: bool,
    },
    /// The solutions of a Numbrix puzzle: none, its only one, or two.
    Numbrix(Vec<Vec<Cell>>),
}

/// Counts the tours of `region` that `options` mean, or solves their clues.
pub fn answer(region: &Region, options: &TourOptions, control: &Control) -> Result<Answer> {
    check_grid(region)?;
    let has_ends = options.from.is_some() || options.to.is_some();
    match &options.clues {
        Some(_) if has_ends || options.closed => {
            Err(Error::input("--clues cannot be used with --from, --to or --closed"))
        }
        Some(path) => numbrix(region, path, control),
        None if has_ends && options.closed => {
            Err(Error::input("--closed cannot be used with --from or --to"))
        }
        None => {
            let end = |name: &Option<String>| name.as_ref().map(|name| read::cell(name, region));
            let (from, to) = (end(&options.from).transpose()?, end(&options.to).transpose()?);
            let ends = if options.closed { Ends::Closed } else { Ends::Open(from, to) };
            match search(region, ends, options.show, control) {
                Ok(tours) => Ok(Answer::Counted { tours, is_closed: options.closed }),
                Err(Error::Input(cause)) => {
                    Err(Error::input(options.spelling(region).respell(&cause.to_string())))
                }
                Err(error) => Err(error),
            }
        }
    }
}

impl TourOptions {
    /// How the ends were spelled.
    #[doc(hidden)]
    pub fn spelling(&self, region: &Region) -> Spelling {
        Spelling::of(self.from.iter().chain(&self.to).map(String::as_str), region)
    }
}

fn numbrix(region: &Region, path: &Path, control: &Control) -> Result<Answer> {
    let clues = Clues::parse(&read::read_text(path)?, region)
        .map_err(|error| Error::input(format!("{}: {error}", read::file_name(path))))?;
    Ok(Answer::Numbrix(solve(region, &clues, 2, control)?))
}

impl Answer {
    /// The tours that it holds, each from its first cell.
    pub fn examples(&self) -> &[Vec<Cell>] {
        match self {
            Self::Counted { tours, .. } => tours.example.as_slice(),
            Self::Numbrix(solutions) => solutions,
        }
    }

    /// The count, or `unsolvable`, `unique` or `ambiguous`.
    pub fn headline(&self) -> String {
        match self {
            Self::Counted { tours, .. } => tours.count.to_string(),
            Self::Numbrix(solutions) => {
                ["unsolvable", "unique", "ambiguous"][solutions.len()].into()
            }
        }
    }

    /// The headline, and a picture of each tour.
    pub fn text(&self, region: &Region, screen: Option<Screen>) -> String {
        let grids = self.pictures(region).map(|picture| format!("\n{}", picture.draw(screen)));
        self.headline() + &grids.collect::<Vec<_>>().join("\n")
    }

    /// The tours, or the bare board if it holds none, as the text of an SVG file.
    pub fn svg(&self, region: &Region, control: &Control) -> Result<String> {
        let _memory = Picture::reserve(region, self.examples().len().max(1), control)?;
        let mut pictures: Vec<Picture> = self.pictures(region).collect();
        if pictures.is_empty() {
            pictures.push(Picture::new(region));
        }
        draw::svg_within(&pictures, control)
    }

    fn pictures<'a>(&self, region: &'a Region) -> impl Iterator<Item = Picture<'a>> {
        self.examples().iter().map(move |tour| {
            let mut picture = Picture::new(region);
            match self {
                Self::Counted { is_closed: true, .. } => picture.path(&[tour, &tour[..1]].concat()),
                Self::Counted { .. } => picture.path(tour),
                Self::Numbrix(_) => {
                    picture.path(tour);
                    tour.iter().zip(1..).for_each(|(&cell, number)| picture.text(cell, number));
                }
            }
            picture
        })
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = |tour: &Vec<Cell>| tour.iter().map(Cell::to_string).collect::<Vec<_>>();
        let mut map = serializer.serialize_map(None)?;
        match self {
            Self::Counted { tours, .. } => {
                map.serialize_entry("count", &self.headline())?;
                map.serialize_entry("stats", &serde_json::json!({ "states": tours.states }))?;
                if let Some(reason) = &tours.obstacle {
                    map.serialize_entry("reason", reason)?;
                }
                if let Some(tour) = &tours.example {
                    map.serialize_entry("tour", &names(tour))?;
                }
            }
            Self::Numbrix(solutions) => {
                map.serialize_entry("verdict", &self.headline())?;
                map.serialize_entry("solutions", &Vec::from_iter(solutions.iter().map(names)))?;
            }
        }
        map.end()
    }
}
