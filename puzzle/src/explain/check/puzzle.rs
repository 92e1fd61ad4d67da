//! The problem that a certificate states, and every way to lay its pieces.

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;

use super::grid::{Grid, Picture, Point, add, cells, points};
use super::{Certificate, require, require_cells};
use tilecount_search::{Control, Result};

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Surface {
    Plane,
    Space,
    Cylinder,
    Torus,
    Moebius,
    Klein,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Orient {
    Free,
    OneSided,
    Fixed,
}

impl Orient {
    pub(super) fn name(self) -> &'static str {
        ["free", "one-sided", "fixed"][self as usize]
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Piece {
    /// Either this, which turns by the rule, or the poses, which do not.
    shape: Option<Picture>,
    pub(super) poses: Option<Vec<Picture>>,
    min: u32,
    max: Option<u32>,
}

/// A piece that is ready to be laid, or the empty cell.
pub(super) struct Kind {
    /// None for the empty cell, whose placements are the optional cells.
    shapes: Vec<Vec<Point>>,
    turns: bool,
    pub(super) area: usize,
    pub(super) min: usize,
    /// No more than the board has the area for.
    pub(super) max: usize,
}

pub(super) struct Puzzle<'a> {
    file: &'a Certificate,
    control: &'a Control,
    grid: Grid,
    size: Point,
    /// How far the board's columns lie from those of the shapes.
    shift: i64,
    /// The number of the cell at each point of the box, in reading order.
    numbers: Vec<Option<u32>>,
    walls: HashSet<[usize; 2]>,
    pub(super) optional: &'a [usize],
    pub(super) area: usize,
    /// The pieces as they are listed, then the empty cell if any may be.
    pub(super) kinds: Vec<Kind>,
}

impl<'a> Puzzle<'a> {
    pub(super) fn new(file: &'a Certificate, control: &'a Control) -> Result<Self> {
        let grid = file.grid.unwrap_or_default();
        let (size, shift) = grid.measure(&file.board)?;
        let is_solid = file.surface == Surface::Space;
        require(is_solid || size[0] == 1, "only a board in space may have several layers")?;
        let is_flat = file.surface == Surface::Plane;
        require(is_flat || grid == Grid::Square, "only squares have layers or joins")?;
        let (mut numbers, mut area) = (vec![None; size.iter().product::<i64>() as usize], 0);
        for (at, _) in cells(&file.board, size) {
            numbers[index(size, at)] = Some(area as u32);
            area += 1;
        }
        let is_wall = |&[a, b]: &[usize; 2]| a < b && b < area;
        require(file.walls.iter().all(is_wall), "a wall does not name two cells, ascending")?;
        let kind = |piece: &Piece| {
            require(
                piece.shape.is_some() != piece.poses.is_some(),
                "a piece needs a shape or poses",
            )?;
            let is_single = piece.pictures().all(|picture| picture.len() == 1);
            require(is_solid || is_single, "only a piece in space may have several layers")?;
            let shapes: Vec<_> =
                piece.pictures().map(|one| grid.shape(one)).collect::<Result<_>>()?;
            let cells = shapes.first().map_or(0, Vec::len);
            require(shapes.iter().all(|shape| shape.len() == cells), "poses differ in area")?;
            let (min, max) = (piece.min as usize, piece.max.map_or(usize::MAX, |max| max as usize));
            require(cells > 0 && min <= max, "a piece has no cells, or an empty range")?;
            let turns = piece.shape.is_some();
            Ok(Kind { shapes, turns, area: cells, min, max: max.min(area / cells) })
        };
        let mut kinds: Vec<Kind> = file.pieces.iter().map(kind).collect::<Result<_>>()?;
        let optional = file.optional.as_deref().unwrap_or_default();
        require_cells(optional, area)?;
        if !optional.is_empty() {
            let max = optional.len();
            kinds.push(Kind { shapes: Vec::new(), turns: false, area: 1, min: 0, max });
        }
        let walls = file.walls.iter().copied().collect();
        Ok(Self { file, control, grid, size, shift, numbers, walls, optional, area, kinds })
    }

    /// Calls `visit` with the ascending cells of every placement of a piece that may be used.
    pub(super) fn for_each_placement(
        &self,
        kind: &Kind,
        mut visit: impl FnMut(&[usize]) -> Result<()>,
    ) -> Result<()> {
        if kind.shapes.is_empty() {
            return self.optional.iter().try_for_each(|&cell| visit(&[cell]));
        }
        // A shape has up to 24 poses, and each of their cells 24 bytes.
        let _memory = self.control.reserve((32 * 24 * kind.area) as u64)?;
        let mut cells = Vec::new();
        for pose in self.poses(kind).iter().filter(|_| kind.max > 0) {
            let seams = self.grid.seams(pose);
            let left = pose.iter().map(|at| at[2]).min().unwrap_or(0);
            let origins = points(self.size).map(|corner| add(corner, [0, 0, -left]));
            let fits = |&origin: &Point| self.grid.is_translation(add(origin, [0, 0, self.shift]));
            for (done, origin) in origins.filter(fits).enumerate() {
                if done % 256 == 0 {
                    self.control.check()?;
                }
                cells.clear();
                cells.extend(pose.iter().map_while(|&at| self.cell(add(origin, at))));
                let is_walled = |&(i, j): &(usize, usize)| {
                    self.walls.contains(&[cells[i].min(cells[j]), cells[i].max(cells[j])])
                };
                if cells.len() == pose.len() && !seams.iter().any(is_walled) {
                    cells.sort_unstable();
                    if cells.is_sorted_by(|a, b| a < b) {
                        visit(&cells)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The images of a piece under the allowed turns, each moved to the origin.
    fn poses(&self, kind: &Kind) -> BTreeSet<Vec<Point>> {
        type Turn = fn(Grid, Point) -> Point;
        let turns: &[Turn] = match (self.file.orient, self.file.surface) {
            _ if !kind.turns => &[],
            (Orient::Fixed, _) => &[],
            (_, Surface::Space) => &[Grid::spin, |_, [layer, row, column]| [row, -layer, column]],
            (Orient::OneSided, _) => &[Grid::spin],
            (Orient::Free, _) => &[Grid::spin, |_, [layer, row, column]| [layer, row, -column]],
        };
        let (mut poses, mut waiting) = (BTreeSet::new(), kind.shapes.clone());
        while let Some(pose) = waiting.pop() {
            let pose = self.grid.settled(pose);
            if poses.insert(pose.clone()) {
                let turned = |turn: &Turn| pose.iter().map(|&at| turn(self.grid, at)).collect();
                waiting.extend(turns.iter().map(turned));
            }
        }
        poses
    }

    /// The cell at a point that may lie past the last row or column.
    fn cell(&self, [layer, mut row, mut column]: Point) -> Option<usize> {
        use Surface::*;
        let ([_, rows, columns], surface) = (self.size, self.file.surface);
        if matches!(surface, Moebius | Klein) && column / columns % 2 == 1 {
            row = rows - 1 - row;
        }
        if matches!(surface, Torus | Klein) {
            row = row.rem_euclid(rows);
        }
        if !matches!(surface, Plane | Space) {
            column %= columns;
        }
        let at = [layer, row, column];
        let is_inside = (0..3).all(|axis| (0..self.size[axis]).contains(&at[axis]));
        is_inside.then(|| self.numbers[index(self.size, at)])?.map(|number| number as usize)
    }

    pub(super) fn describe_board(&self) -> String {
        let [layers, rows, columns] = self.size;
        let surface = match self.file.surface {
            Surface::Plane => String::new(),
            Surface::Space => format!("x{layers} box"),
            joined => format!(" {joined:?}").to_lowercase(),
        };
        let mut words = match self.grid {
            Grid::Square => {
                format!("{rows}x{columns}{surface}, {} of {} cells", self.area, self.numbers.len())
            }
            grid => format!("{grid:?}, {rows} rows, {} cells", self.area).to_lowercase(),
        };
        for (noun, count) in [("walls", self.walls.len()), ("optional", self.optional.len())] {
            if count > 0 {
                words += &format!(", {noun}: {count}");
            }
        }
        words
    }

    pub(super) fn describe_pieces(&self) -> String {
        let pieces = self.file.pieces.iter().map(|piece @ Piece { min, max, .. }| {
            let inline = |picture: &Picture| {
                picture.iter().map(|rows| rows.join("/")).collect::<Vec<_>>().join("//")
            };
            let mut shape = piece.pictures().map(inline).collect::<Vec<_>>().join(" or ");
            if piece.poses.is_some() {
                shape = format!("({shape}, unturned)");
            }
            match max {
                None if *min == 0 => shape,
                None => format!("{shape}={min}.."),
                Some(max) if max == min => format!("{shape}={min}"),
                Some(max) => format!("{shape}={min}..{max}"),
            }
        });
        pieces.collect::<Vec<_>>().join(",")
    }
}

impl Piece {
    fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.shape.iter().chain(self.poses.iter().flatten())
    }
}

fn index([_, rows, columns]: Point, [layer, row, column]: Point) -> usize {
    ((layer * rows + row) * columns + column) as usize
}
