//! Each placement's exact probability.

use std::fmt;
use std::io::{self, Write};

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use rayon::prelude::*;
use serde::ser::{Serialize, SerializeMap, Serializer};
use tilecount_puzzle::figure::{self, Chance};
use tilecount_puzzle::tilings;

use super::{Error, Limits, Puzzle, Screen, Tile};

const HEADING: [&str; 5] = ["piece", "cells", "occurs", "decimal", "probability"];

/// How likely each placement is. It displays as a table, and serialises as `tilecount heatmap` does.
#[derive(Clone, Debug)]
pub struct Heatmap {
    puzzle: Puzzle,
    count: BigRational,
    probabilities: Vec<BigRational>,
}

impl Puzzle {
    /// Each placement's exact probability among all tilings.
    ///
    /// ```
    /// use tilecount::{Board, Limits, Puzzle, Tiles};
    ///
    /// let puzzle = Puzzle::new(&Board::rectangle(2, 3)?, &Tiles::default())?;
    /// let heatmap = puzzle.heatmap(&Limits::default())?;
    /// assert_eq!(puzzle.tile(0).unwrap().cells, [[0, 0], [0, 1]]);
    /// assert_eq!(heatmap.probabilities()[0].to_string(), "1/3");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn heatmap(&self, limits: &Limits) -> Result<Heatmap, Error> {
        let (puzzle, control) = (self.clone(), limits.control());
        let Some(odds) = tilings::odds(self.inner(), &control)? else {
            return Ok(Heatmap { puzzle, count: BigRational::zero(), probabilities: Vec::new() });
        };
        let each = odds.tilings.bits() / 4 + 2 * size_of::<BigRational>() as u64;
        let _memory = control.reserve(self.placement_count() as u64 * each)?;
        let probabilities = (0..self.placement_count()).into_par_iter().map(|placement| {
            control.check()?;
            let (numerator, denominator) = odds.fraction(placement);
            Ok(BigRational::new_raw(numerator, denominator))
        });
        let probabilities = probabilities.collect::<Result<_, Error>>()?;
        Ok(Heatmap { puzzle, count: odds.count, probabilities })
    }
}

impl Heatmap {
    /// The number of tilings, or the sum of their weights.
    pub fn count(&self) -> &BigRational {
        &self.count
    }

    /// One for each placement, as [`Puzzle::tile`] numbers them, or none if there is no tiling.
    pub fn probabilities(&self) -> &[BigRational] {
        &self.probabilities
    }

    /// The text of an SVG file, with a panel for each pose.
    pub fn svg(&self, limits: &Limits) -> Result<String, Error> {
        if self.probabilities.is_empty() {
            return self.puzzle.svg(&[], limits);
        }
        Ok(figure::heat_svg(self.puzzle.inner(), &self.chances(), &limits.control())?)
    }

    /// The same panels for a terminal, unless there are none or too many to take in.
    pub fn draw(&self, screen: Screen, limits: &Limits) -> Result<Option<String>, Error> {
        if self.probabilities.is_empty() {
            return Ok(None);
        }
        Ok(figure::heat_text(
            self.puzzle.inner(),
            &self.chances(),
            Some(screen),
            &limits.control(),
        )?)
    }

    /// Writes the table as CSV. With a column named `weight`, that is a file of weights.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        self.records().try_for_each(|record| {
            // Through a buffer, since the writer's own errors hide a closed pipe.
            let mut line = csv::Writer::from_writer(Vec::new());
            line.write_record(record)?;
            out.write_all(&line.into_inner().map_err(|error| error.into_error())?)
        })
    }

    fn chances(&self) -> Vec<Chance> {
        let chance = |probability: &BigRational| match probability {
            never if never.is_zero() => Chance::Never,
            always if always.is_one() => Chance::Always,
            _ => Chance::Sometimes(decimal(probability)),
        };
        self.probabilities.iter().map(chance).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.probabilities.iter().enumerate().map(|(placement, probability)| Row {
            tile: self.puzzle.tile(placement).expect("each probability is of a tile"),
            occurs: match probability {
                never if never.is_zero() => "never",
                always if always.is_one() => "always",
                _ => "sometimes",
            },
            decimal: decimal(probability),
            probability: Fraction(probability),
        })
    }

    fn records(&self) -> impl Iterator<Item = [String; 5]> {
        let rows = self.rows().map(|row| {
            let [piece, cells, occurs, decimal] = row.short_fields();
            [piece, cells, occurs, decimal, row.probability.to_string()]
        });
        std::iter::once(HEADING.map(String::from)).chain(rows)
    }
}

fn decimal(probability: &BigRational) -> f64 {
    probability.to_f64().unwrap_or(f64::NAN)
}

#[derive(serde::Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    tile: Tile,
    occurs: &'static str,
    decimal: f64,
    probability: Fraction<'a>,
}

impl Row<'_> {
    /// All but the fraction, which can be long and slow to spell.
    fn short_fields(&self) -> [String; 4] {
        let cell = |axes: &Vec<i32>| axes.iter().map(i32::to_string).collect::<Vec<_>>().join(",");
        let cells = self.tile.cells.iter().map(cell).chain(self.tile.items.iter().cloned());
        let cells = cells.collect::<Vec<_>>().join(" ");
        [self.tile.piece.clone(), cells, self.occurs.into(), format!("{:.6}", self.decimal)]
    }
}

/// Always with its denominator, as in `1/1`.
struct Fraction<'a>(&'a BigRational);

impl fmt::Display for Fraction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0.numer(), self.0.denom())
    }
}

impl Serialize for Fraction<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Heatmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut widths: [usize; 4] = std::array::from_fn(|column| HEADING[column].len());
        for row in self.rows() {
            for (width, field) in widths.iter_mut().zip(row.short_fields()) {
                *width = field.chars().count().max(*width);
            }
        }
        for (index, record) in self.records().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            for (field, width) in record.iter().zip(widths) {
                // A width in a format string has a limit, which a large tile's cells pass.
                write!(f, "{field}{}  ", " ".repeat(width - field.chars().count()))?;
            }
            f.write_str(&record[widths.len()])?;
        }
        Ok(())
    }
}

impl Serialize for Heatmap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Rows<'a>(&'a Heatmap);
        impl Serialize for Rows<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.rows())
            }
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("count", &self.count.to_string())?;
        map.serialize_entry("placements", &Rows(self))?;
        map.end()
    }
}
