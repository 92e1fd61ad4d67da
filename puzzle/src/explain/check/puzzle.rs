//! The problem that a certificate states, and every way to lay its pieces.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Deserialize;

use super::{Certificate, require};
use tilecount_search::{Control, Result};

/// `[layer, row, column]`.
type Point = [i64; 3];

/// Layers of rows, with `#` for a cell and `.` for none.
pub(super) type Picture = Vec<Vec<String>>;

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
    shape: Picture,
    min: u32,
    max: Option<u32>,
}

/// A piece, ready to be laid.
pub(super) struct Kind {
    shape: Vec<Point>,
    pub(super) area: usize,
    pub(super) min: usize,
    /// No more than the board has the area for.
    pub(super) max: usize,
}

pub(super) struct Puzzle<'a> {
    file: &'a Certificate,
    control: &'a Control,
    size: Point,
    /// The number of the cell at each point of the box, in reading order.
    numbers: Vec<Option<u32>>,
    walls: HashSet<[usize; 2]>,
    pub(super) area: usize,
    pub(super) kinds: Vec<Kind>,
}

impl<'a> Puzzle<'a> {
    pub(super) fn new(file: &'a Certificate, control: &'a Control) -> Result<Self> {
        let (size, cells) = read(&file.board)?;
        let is_solid = file.surface == Surface::Space;
        require(is_solid || size[0] == 1, "only a board in space may have several layers")?;
        let mut numbers = vec![None; size.iter().product::<i64>() as usize];
        cells.iter().zip(0..).for_each(|(&at, number)| numbers[index(size, at)] = Some(number));
        let area = cells.len();
        let is_wall = |&[a, b]: &[usize; 2]| a < b && b < area;
        require(file.walls.iter().all(is_wall), "a wall does not name two cells, ascending")?;
        let kinds = file.pieces.iter().map(|piece| {
            let (size, shape) = read(&piece.shape)?;
            let (min, max) = (piece.min as usize, piece.max.map_or(usize::MAX, |max| max as usize));
            require(!shape.is_empty() && min <= max, "a piece has no cells, or an empty range")?;
            require(is_solid || size[0] == 1, "only a piece in space may have several layers")?;
            Ok(Kind { min, max: max.min(area / shape.len()), area: shape.len(), shape })
        });
        let (kinds, walls) = (kinds.collect::<Result<_>>()?, file.walls.iter().copied().collect());
        Ok(Self { file, control, size, numbers, walls, area, kinds })
    }

    /// Calls `visit` with the ascending cells of every placement of a piece that may be used.
    pub(super) fn for_each_placement(
        &self,
        kind: &Kind,
        mut visit: impl FnMut(&[usize]) -> Result<()>,
    ) -> Result<()> {
        let mut cells = Vec::new();
        for pose in self.poses(&kind.shape).iter().filter(|_| kind.max > 0) {
            let seams = seams(pose);
            for (done, origin) in points(self.size).enumerate() {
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

    /// The images of a shape under the allowed turns, each moved to the origin.
    fn poses(&self, shape: &[Point]) -> BTreeSet<Vec<Point>> {
        type Turn = fn(Point) -> Point;
        let spin: Turn = |[layer, row, column]| [layer, column, -row];
        let turns: &[Turn] = match (self.file.orient, self.file.surface) {
            (Orient::Fixed, _) => &[],
            (_, Surface::Space) => &[spin, |[layer, row, column]| [row, -layer, column]],
            (Orient::OneSided, _) => &[spin],
            (Orient::Free, _) => &[spin, |[layer, row, column]| [layer, -row, column]],
        };
        let (mut poses, mut waiting) = (BTreeSet::new(), vec![shape.to_vec()]);
        while let Some(mut pose) = waiting.pop() {
            let shift = [0, 1, 2].map(|axis| -pose.iter().map(|at| at[axis]).min().unwrap_or(0));
            pose.iter_mut().for_each(|at| *at = add(*at, shift));
            pose.sort_unstable();
            if poses.insert(pose.clone()) {
                waiting.extend(turns.iter().map(|turn| pose.iter().copied().map(turn).collect()));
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
        let walls = Some(self.walls.len()).filter(|&walls| walls > 0);
        let walls = walls.map_or(String::new(), |walls| format!(", walls: {walls}"));
        format!("{rows}x{columns}{surface}, {} of {} cells{walls}", self.area, self.numbers.len())
    }

    pub(super) fn describe_pieces(&self) -> String {
        let pieces = self.file.pieces.iter().map(|Piece { shape, min, max }| {
            let shape = shape.iter().map(|rows| rows.join("/")).collect::<Vec<_>>().join("//");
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

/// The size of a picture, and its cells in reading order.
fn read(picture: &Picture) -> Result<(Point, Vec<Point>)> {
    let rows = picture.first().map_or(0, Vec::len);
    let columns = picture.iter().flatten().next().map_or(0, String::len);
    let is_row = |row: &String| row.len() == columns && row.bytes().all(|c| b"#.".contains(&c));
    let is_box = picture.iter().all(|layer| layer.len() == rows && layer.iter().all(is_row));
    require(is_box, "a picture is not a box of # and . characters")?;
    let size = [picture.len(), rows, columns].map(|side| side as i64);
    let marks = picture.iter().flatten().flat_map(|row| row.bytes());
    Ok((
        size,
        points(size).zip(marks).filter(|&(_, mark)| mark == b'#').map(|(at, _)| at).collect(),
    ))
}

fn points([layers, rows, columns]: Point) -> impl Iterator<Item = Point> {
    (0..layers * rows * columns).map(move |n| [n / columns / rows, n / columns % rows, n % columns])
}

fn index([_, rows, columns]: Point, [layer, row, column]: Point) -> usize {
    ((layer * rows + row) * columns + column) as usize
}

fn add(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

/// The pairs of a pose's cells that share a side, which a wall may not part.
fn seams(pose: &[Point]) -> Vec<(usize, usize)> {
    let places: HashMap<Point, usize> = pose.iter().copied().zip(0..).collect();
    let steps = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
    let pairs = pose.iter().enumerate().flat_map(|(i, &at)| steps.map(|step| (i, add(at, step))));
    pairs.filter_map(|(i, next)| Some((i, *places.get(&next)?))).collect()
}
