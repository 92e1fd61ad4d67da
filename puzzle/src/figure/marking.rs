//! Marks and numbers on the cells of a puzzle, such as an argument points at.

use tilecount_bitboard::Point;
use tilecount_formats::draw::{self, Paint, Picture, Screen};
use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::{Control, Result};

use super::structure::{self, cell_name};
use crate::{Geometry, Puzzle};

/// What is drawn on a puzzle besides a tiling.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marking {
    /// What stands in the cells.
    pub cells: Cells,
    /// Bold lines, each on a layer. Only SVG shows them.
    pub lines: Vec<(i32, [Point; 2])>,
    /// Numbers on corners. Only SVG shows them.
    pub corners: Vec<(Point, i64)>,
}

/// What stands in the cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cells {
    /// Nothing.
    #[default]
    Bare,
    /// A number for each cell.
    Numbers(Vec<i64>),
    /// For each cell, an index in the legend.
    Marks(Vec<u32>, Vec<Mark>),
}

/// An entry in a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// What is written in the cell, if anything.
    pub symbol: String,
    /// How the cell is filled.
    pub paint: Paint,
    /// What the fill stands for, if that needs saying.
    pub meaning: String,
}

impl From<Cells> for Marking {
    fn from(cells: Cells) -> Self {
        Self { cells, ..Self::default() }
    }
}

impl Marking {
    /// The board with the marks and `tiling` on it. With no board, the tiling's placements, or the
    /// cells that bear each mark.
    pub fn text(&self, puzzle: &Puzzle, tiling: &[PlacementId], screen: Option<Screen>) -> String {
        match puzzle.geometry() {
            Some(geometry) => self.picture(geometry, tiling).draw(screen),
            None if self.cells == Cells::Bare => super::tiling_text(puzzle, tiling, screen),
            None => self.groups(puzzle).map(|group| group.0).collect::<Vec<_>>().join("\n"),
        }
    }

    /// The same as the text of an SVG file.
    pub fn svg(
        &self,
        puzzle: &Puzzle,
        tiling: &[PlacementId],
        caption: &str,
        control: &Control,
    ) -> Result<String> {
        let Some(geometry) = puzzle.geometry() else {
            if self.cells == Cells::Bare {
                return structure::tilings_svg(puzzle, &[tiling.to_vec()], control);
            }
            return Ok(draw::listing(&self.groups(puzzle).collect::<Vec<_>>(), &self.key()));
        };
        let _memory = Picture::reserve(&geometry.region, 1, control)?;
        let mut picture = self.picture(geometry, tiling);
        picture.caption(caption);
        self.key().into_iter().for_each(|(paint, meaning)| picture.key(paint, meaning));
        self.lines.iter().for_each(|&(layer, [from, to])| picture.line(layer, from, to));
        self.corners.iter().for_each(|&(corner, number)| picture.corner_text(corner, number));
        draw::svg_within(&[picture], control)
    }

    fn picture<'a>(&self, geometry: &'a Geometry, tiling: &[PlacementId]) -> Picture<'a> {
        let mut picture = super::tiling(geometry, tiling);
        for (&cell, (text, paint)) in geometry.cells.iter().zip(self.each_cell()) {
            picture.shade(cell, paint);
            if !text.is_empty() {
                picture.text(cell, text);
            }
        }
        picture
    }

    /// The text and fill of each cell, or nothing if they are bare.
    fn each_cell(&self) -> Box<dyn Iterator<Item = (String, Paint)> + '_> {
        match &self.cells {
            Cells::Bare => Box::new(std::iter::empty()),
            Cells::Numbers(numbers) => {
                let least = numbers.iter().copied().min().unwrap_or(0);
                let spread = numbers.iter().map(|number| number - least).max().unwrap_or(0).max(1);
                let heat = move |number| Paint::Heat((number - least) as f64 / spread as f64);
                Box::new(numbers.iter().map(move |&number| (number.to_string(), heat(number))))
            }
            Cells::Marks(marks, legend) => {
                let marks = marks.iter().map(|&mark| &legend[mark as usize]);
                Box::new(marks.map(|mark| (mark.symbol.clone(), mark.paint)))
            }
        }
    }

    /// A line for each text, with the names of the cells that bear it.
    fn groups(&self, puzzle: &Puzzle) -> impl Iterator<Item = (String, Option<Paint>)> {
        let mut groups = indexmap::IndexMap::new();
        for ((text, paint), cell) in self.each_cell().zip(0 as CellId..) {
            if !text.is_empty() {
                let line =
                    groups.entry(text).or_insert_with_key(|text| (format!("{text}:"), Some(paint)));
                line.0 += &format!(" {}", cell_name(puzzle, cell));
            }
        }
        groups.into_values()
    }

    fn key(&self) -> Vec<(Paint, String)> {
        let Cells::Marks(_, legend) = &self.cells else { return Vec::new() };
        let explained = legend.iter().filter(|mark| !mark.meaning.is_empty());
        explained.map(|mark| (mark.paint, mark.meaning.clone())).collect()
    }
}
