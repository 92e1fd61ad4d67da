//! Families of pieces: all shapes of a size, or all sizes of a shape.

use std::collections::HashSet;

use tilecount_bitboard::limits::{
    MAX_POLYCUBE_CELLS, MAX_POLYHEX_CELLS, MAX_POLYIAMOND_CELLS, MAX_POLYOMINO_CELLS,
};
use tilecount_bitboard::{Cell, Grid, Orient, Region, Shape, Size, Surface, polyforms};
use tilecount_search::{Control, Reservation, Result};

use super::entry::range;
use super::grids::{HEXAGONAL, SQUARE, TRIANGULAR};
use super::pieces::{NAMED, brick, check_cells, check_total, triangle};
use super::words::{quoted, refuse};

/// What stands for one to ten cells before a vowel, and before a consonant.
const STEMS: [&str; 10] = ["mon", "d", "tr", "tetr", "pent", "hex", "hept", "oct", "non", "dec"];
const PREFIXES: [&str; 10] =
    ["mono", "di", "tri", "tetra", "penta", "hexa", "hepta", "octa", "nona", "deca"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Polyominoes,
    Polyiamonds,
    Polyhexes,
    Polycubes,
    /// Triangles that point up, with the sides that are named.
    Triangle,
    /// These last have every size that fits the board.
    Triangles,
    Bars,
    Squares,
    Rectangles,
    Cubes,
}

const ENDINGS: [(&str, Kind, [&str; 10]); 5] = [
    ("ominoes", Kind::Polyominoes, STEMS),
    ("ominos", Kind::Polyominoes, STEMS),
    ("iamonds", Kind::Polyiamonds, STEMS),
    ("hexes", Kind::Polyhexes, PREFIXES),
    ("cubes", Kind::Polycubes, PREFIXES),
];

/// A family's name. Its sizes are not checked until its shapes are made.
pub(super) struct Family<'a> {
    name: &'a str,
    kind: Kind,
    sizes: Option<(usize, Option<usize>)>,
}

impl<'a> Family<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let lower = name.to_lowercase();
        let (word, sizes) = lower.split_once(':').map_or((&*lower, None), |(w, s)| (w, Some(s)));
        let (kind, sizes) = match (word.trim(), sizes) {
            ("bars", None) => (Kind::Bars, None),
            ("squares", None) => (Kind::Squares, None),
            ("rectangles", None) => (Kind::Rectangles, None),
            ("cubes", None) => (Kind::Cubes, None),
            ("triangles", None) => (Kind::Triangles, None),
            ("triangle", Some(sizes)) => (Kind::Triangle, range(sizes)),
            (word, sizes) => ENDINGS.iter().find_map(|&(ending, kind, stems)| {
                let area = match (word.strip_suffix(ending)?, sizes) {
                    ("poly", Some(sizes)) => return Some((kind, range(sizes))),
                    ("tri", None) => 3,
                    (stem, None) => stems.iter().position(|&known| known == stem)? + 1,
                    _ => return None,
                };
                Some((kind, Some((area, Some(area)))))
            })?,
        };
        Some(Self { name, kind, sizes })
    }

    pub fn grids(&self) -> &'static [Grid] {
        match self.kind {
            Kind::Polyiamonds | Kind::Triangle | Kind::Triangles => TRIANGULAR,
            Kind::Polyhexes => HEXAGONAL,
            _ => SQUARE,
        }
    }

    /// Whether it is one piece, as `triangle:3` is.
    pub fn is_single(&self) -> bool {
        self.kind == Kind::Triangle && self.sizes.is_some_and(|(min, max)| Some(min) == max)
    }

    /// Its members in every pose. The orientation rule decides which of them are one piece.
    pub fn shapes(&self, region: &Region, control: &Control) -> Result<Shapes> {
        let mut shapes = Shapes { all: Vec::new(), cells: 0, memory: control.reserve(0)? };
        let (name, is_solid) = (quoted(self.name), region.surface() == Surface::Space);
        match self.kind {
            Kind::Cubes | Kind::Polycubes if !is_solid => {
                let flat = if self.kind == Kind::Cubes { "squares" } else { "polyominoes:n" };
                refuse!("{name} need a box such as 4x4x4; on a flat board use `{flat}`")
            }
            Kind::Bars => _ = shapes.add_bricks(region, 1, |k| [1, k, 1])?,
            Kind::Squares => _ = shapes.add_bricks(region, 1, |k| [k, k, 1])?,
            Kind::Cubes => _ = shapes.add_bricks(region, 1, |k| [k, k, k])?,
            Kind::Rectangles => {
                let mut rows = 1;
                while shapes.add_bricks(region, rows, |k| [rows, k, 1])? {
                    rows += 1;
                }
            }
            Kind::Triangles => {
                let Size { rows, columns, .. } = region.size();
                let rotations = Orient::OneSided.turns_on(Grid::Triangular, Surface::Plane);
                for side in 1..=rows.min(columns.div_ceil(2)).max(1) {
                    let up = triangle(side);
                    let down = up.turned(rotations[1]);
                    [up, down].into_iter().try_for_each(|shape| shapes.add(shape))?;
                }
            }
            Kind::Triangle => {
                for side in self.sizes(usize::MAX)? {
                    check_cells(side.saturating_mul(side)).map_err(|error| error.within(&name))?;
                    shapes.add(triangle(side))?;
                }
            }
            _ => {
                let most = match self.kind {
                    Kind::Polyiamonds => MAX_POLYIAMOND_CELLS,
                    Kind::Polyhexes => MAX_POLYHEX_CELLS,
                    Kind::Polycubes => MAX_POLYCUBE_CELLS,
                    // In a box each shape has three planes to lie in.
                    _ => MAX_POLYOMINO_CELLS - usize::from(is_solid),
                };
                for area in self.sizes(most)? {
                    shapes.add_polyforms(region, self.kind == Kind::Polycubes, area, control)?;
                }
            }
        }
        Ok(shapes)
    }

    fn sizes(&self, most: usize) -> Result<std::ops::RangeInclusive<usize>> {
        let name = quoted(self.name);
        match self.sizes {
            Some((min, Some(max))) if min > max => refuse!("{name} has an empty range"),
            Some((min, Some(max))) if (1..=most).contains(&max) => Ok(min.max(1)..=max),
            Some((_, Some(_))) if self.kind != Kind::Triangle => {
                refuse!("{name}: the limit here is 1 to {most} cells a piece")
            }
            _ => refuse!("{name} needs a size from 1, such as 3, or a range such as 1..4"),
        }
    }
}

/// Shapes, and their claim on the memory budget.
pub(super) struct Shapes {
    pub all: Vec<Shape>,
    cells: usize,
    memory: Reservation,
}

/// What `shape` takes, with its place in a list that is sorted or hashed.
pub(super) fn footprint(shape: &Shape) -> u64 {
    (size_of_val(shape.cells()) + size_of_val(shape.marks()) + 2 * size_of::<Shape>()) as u64
}

impl Shapes {
    fn add(&mut self, shape: Shape) -> Result<()> {
        self.cells += shape.area();
        check_total(self.cells)?;
        self.memory.grow(footprint(&shape))?;
        self.all.push(shape);
        Ok(())
    }

    /// Adds those with names first, so that each is met in its usual pose, and then the lowest.
    fn add_polyforms(
        &mut self,
        region: &Region,
        are_cubes: bool,
        area: usize,
        control: &Control,
    ) -> Result<()> {
        let (grid, start) = (region.grid(), self.all.len());
        let named = NAMED.iter().map(|(_, shape)| shape);
        self.all
            .extend(named.filter(|shape| (shape.grid(), shape.area()) == (grid, area)).cloned());
        // Sorting many short lists leaves room to stop between them.
        let mut by_height = std::collections::BTreeMap::<_, Vec<Shape>>::new();
        polyforms::each(grid, are_cubes, area, &mut |shape| {
            let far = shape.far_corner();
            self.add(shape)?;
            by_height.entry((far.layer, far.row)).or_default().extend(self.all.pop());
            control.check()
        })?;
        for mut shapes in by_height.into_values() {
            control.check()?;
            shapes.sort_unstable();
            self.all.append(&mut shapes);
        }
        if region.surface() == Surface::Space && !are_cubes {
            let flat = start..self.all.len();
            for (by, index) in [1, 2].into_iter().flat_map(|by| flat.clone().map(move |i| (by, i)))
            {
                control.check()?;
                self.add(Shape::new(self.all[index].cells().iter().map(|cell| {
                    let mut axes = cell.axes();
                    axes.rotate_left(by);
                    Cell::from_axes(axes)
                })))?;
            }
        }
        Ok(())
    }

    /// Adds the bricks `sides(first)`, `sides(first + 1)` and so on, in all poses, for as long as
    /// one pose fits. The unit cell is added to any board. False if there was none to add.
    fn add_bricks(
        &mut self,
        region: &Region,
        first: usize,
        sides: impl Fn(usize) -> [usize; 3],
    ) -> Result<bool> {
        let (before, turns) = (self.all.len(), Orient::Free.turns(region.surface()));
        for k in first.. {
            let corner = Cell::from_axes(sides(k).map(|side| side as i32));
            let turned = turns.iter().map(|turn| turn.apply(corner).axes());
            let sizes = turned.map(|axes| axes.map(|side| side.unsigned_abs() as usize));
            let mut seen = HashSet::new();
            let poses: Vec<Size> = (sizes.filter(|&size| seen.insert(size)))
                .map(|[rows, columns, layers]| Size { rows, columns, layers })
                .collect();
            if k > 1 && !poses.iter().any(|&size| fits(size, region)) {
                break;
            }
            poses.into_iter().try_for_each(|size| self.add(brick(size)))?;
        }
        Ok(self.all.len() > before)
    }
}

/// Whether a brick fits in the box of `region` without overlapping itself.
fn fits(brick: Size, region: &Region) -> bool {
    let size = region.size();
    // A twisted join brings a low brick back on other rows, so it can go round twice.
    let laps = if region.surface().is_twisted() && 2 * brick.rows <= size.rows { 2 } else { 1 };
    brick.rows <= size.rows && brick.columns <= laps * size.columns && brick.layers <= size.layers
}
