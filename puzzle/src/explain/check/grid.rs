//! The checker's own geometry: pictures, and how their cells turn and touch.
//!
//! Triangles and hexagons are moved sideways if need be, so that row plus column is even on every
//! hexagon and every triangle that points up. A step whose parts have an even sum keeps that so.

use std::collections::HashMap;

use serde::Deserialize;
use tilecount_search::Result;

use super::require;

/// `[layer, row, column]`.
pub(super) type Point = [i64; 3];

/// Layers of rows, with `.` where there is no cell.
pub(super) type Picture = Vec<Vec<String>>;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Grid {
    #[default]
    Square,
    Triangular,
    Hexagonal,
}

impl Grid {
    /// The size of a picture, and the step of 0 or 1 columns that its cells must be moved by.
    pub(super) fn measure(self, picture: &Picture) -> Result<(Point, i64)> {
        let rows = picture.first().map_or(0, Vec::len);
        let columns = picture.iter().flatten().next().map_or(0, String::len);
        let allowed: &[u8] = if self == Self::Triangular { b"AV." } else { b"#." };
        let is_row =
            |row: &String| row.len() == columns && row.bytes().all(|c| allowed.contains(&c));
        let is_box = picture.iter().all(|layer| layer.len() == rows && layer.iter().all(is_row));
        require(is_box, "a picture is not a box of its grid's characters")?;
        let size = [picture.len(), rows, columns].map(|side| side as i64);
        let mut shifts = cells(picture, size).map(|([_, row, column], character)| match self {
            Self::Square => 0,
            _ => (row + column + i64::from(character == b'V')) % 2,
        });
        let shift = shifts.next().unwrap_or(0);
        require(shifts.all(|other| other == shift), "the cells of a picture are not on one grid")?;
        Ok((size, shift))
    }

    /// The cells of a piece.
    pub(super) fn shape(self, picture: &Picture) -> Result<Vec<Point>> {
        let (size, shift) = self.measure(picture)?;
        Ok(cells(picture, size).map(|(at, _)| add(at, [0, 0, shift])).collect())
    }

    /// Whether a step leads from each cell to one of the same kind.
    pub(super) fn is_translation(self, [_, rows, columns]: Point) -> bool {
        self == Self::Square || (rows + columns) % 2 == 0
    }

    /// The least turn in the plane: a quarter, or a sixth about the top of the triangle at 0,0 or
    /// the middle of the hexagon there.
    pub(super) fn spin(self, [layer, row, column]: Point) -> Point {
        // A cell's middle is `column` half widths to the right, and `down` thirds of a row below.
        let down = match self {
            Self::Square => return [layer, column, -row],
            Self::Triangular => 3 * row + 2 - (row + column).rem_euclid(2),
            Self::Hexagonal => 3 * row,
        };
        [layer, ((3 * column + down) / 2).div_euclid(3), (column - down) / 2]
    }

    /// The shape sorted, and as close to the origin as translations take it.
    pub(super) fn settled(self, mut shape: Vec<Point>) -> Vec<Point> {
        let mut step = [0, 1, 2].map(|axis| -shape.iter().map(|at| at[axis]).min().unwrap_or(0));
        step[2] += i64::from(!self.is_translation(step));
        shape.iter_mut().for_each(|at| *at = add(*at, step));
        shape.sort_unstable();
        shape
    }

    /// The pairs of a shape's cells that share a side, which a wall may not part.
    pub(super) fn seams(self, shape: &[Point]) -> Vec<(usize, usize)> {
        let places: HashMap<Point, usize> = shape.iter().copied().zip(0..).collect();
        let onward = |at: Point| -> &[Point] {
            match self {
                Self::Square => &[[1, 0, 0], [0, 1, 0], [0, 0, 1]],
                Self::Triangular if self.is_translation(at) => &[[0, 0, 1], [0, 1, 0]],
                Self::Triangular => &[[0, 0, 1]],
                Self::Hexagonal => &[[0, 0, 2], [0, 1, -1], [0, 1, 1]],
            }
        };
        let cells = shape.iter().enumerate();
        let pairs =
            cells.flat_map(|(i, &at)| onward(at).iter().map(move |&step| (i, add(at, step))));
        pairs.filter_map(|(i, next)| Some((i, *places.get(&next)?))).collect()
    }
}

/// The cells of a picture of this size in reading order, each with its character.
pub(super) fn cells(picture: &Picture, size: Point) -> impl Iterator<Item = (Point, u8)> {
    let characters = picture.iter().flatten().flat_map(|row| row.bytes());
    points(size).zip(characters).filter(|&(_, character)| character != b'.')
}

pub(super) fn points([layers, rows, columns]: Point) -> impl Iterator<Item = Point> {
    (0..layers * rows * columns).map(move |n| [n / columns / rows, n / columns % rows, n % columns])
}

pub(super) fn add(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}
