//! The shapes that one entry of a tile list stands for.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use super::grid::{Alphabet, Mark};
use super::words::{number, quoted, refuse, sides, size};
use super::{drawn_pieces, file_name, read_text};
use tilecount_bitboard::limits::{
    MAX_CELLS, MAX_POLYOMINO_CELLS, MAX_TILE_CELLS, MAX_TILE_SET_CELLS,
};
use tilecount_bitboard::{Cell, InputError, Orient, Region, Shape, Size, Surface, polyforms};

/// The usual names, each in the pose that `--orient fixed` keeps.
const NAMED: [(&str, &str); 23] = [
    ("monomino", "#"),
    ("domino", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("I4", "####"),
    ("O4", "##/##"),
    ("T4", "###/.#."),
    ("L4", "#./#./##"),
    ("J4", ".#/.#/##"),
    ("S4", ".##/##."),
    ("Z4", "##./.##"),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "#./#./#./##"),
    ("N5", ".#/.#/##/#."),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#/##/.#/.#"),
    ("Z5", "##./.#./.##"),
];

/// The families of one to ten cells.
const FAMILIES: [&str; 10] = ["mon", "d", "tr", "tetr", "pent", "hex", "hept", "oct", "non", "dec"];

/// Four flat pieces, the two screws and the tripod.
const SOMA: [&str; 7] =
    ["#./##", "#./#./##", "###/.#.", ".##/##.", "##/#.//.#/..", "##/#.//../#.", "##/#.//#./.."];

static NAMED_SHAPES: LazyLock<Vec<(&str, Shape)>> =
    LazyLock::new(|| NAMED.iter().map(|&(name, rows)| (name, built_in(rows))).collect());

/// What an entry stands for, before any `=`.
pub(super) enum Entry {
    /// One piece.
    Single(Shape),
    /// Every pose of some shapes. The orientation rule decides which of them are one piece.
    Family(Vec<Shape>),
    /// Pieces as they were drawn. A shape that is drawn twice is two pieces.
    Drawn(Vec<Shape>),
    /// The same, to be used once each unless the entry says otherwise.
    Puzzle(Vec<Shape>),
}

impl Entry {
    pub(super) fn read(name: &str, region: &Region) -> Result<Self, InputError> {
        if let Some(path) = name.strip_prefix('@') {
            return drawn(Path::new(path)).map(Self::Drawn);
        }
        let lower = name.to_lowercase();
        if let Some(area) = family_area(&lower) {
            return family(area, name, region).map(Self::Family);
        }
        Ok(match lower.as_str() {
            "soma" => Self::Puzzle(SOMA.map(built_in).into()),
            "bars" => Self::Family(bricks(region, |k| [1, k, 1])?),
            "squares" => Self::Family(bricks(region, |k| [k, k, 1])?),
            "cubes" if region.surface() == Surface::Space => {
                Self::Family(bricks(region, |k| [k, k, k])?)
            }
            "cubes" => refuse!("`cubes` need a box such as 4x4x4; on a flat board use `squares`"),
            _ => Self::Single(single(name)?),
        })
    }
}

fn single(name: &str) -> Result<Shape, InputError> {
    let usual = if name.eq_ignore_ascii_case("V3") { "L3" } else { name };
    if let Some((_, shape)) = NAMED_SHAPES.iter().find(|(n, _)| n.eq_ignore_ascii_case(usual)) {
        return Ok(shape.clone());
    }
    let bar = name.strip_prefix(['I', 'i']).and_then(number).map(|length| vec![1, length]);
    if let Some(sides) = bar.or_else(|| sides(name).filter(|sides| sides.len() > 1)) {
        let size = size(&sides, name)?;
        check_cells(size.volume()).map_err(|error| error.within(quoted(name)))?;
        return Ok(brick(size));
    }
    // A bare `1` or `X` is likelier a slip for a size or for X5 than a picture of one cell.
    match inline(name).filter(|_| name.contains(['#', '/', '■', '█'])) {
        Some(shape) => check_area(shape).map_err(|error| error.within(quoted(name))),
        None => refuse!(
            "{} is not a tile: write a name such as domino, L3 or Y5, a family such as \
             tetrominoes, a brick such as 1x5, a picture such as ##./.##, or @FILE",
            quoted(name)
        ),
    }
}

/// `shape`, if it has a tile's size.
pub(super) fn check_area(shape: Shape) -> Result<Shape, InputError> {
    check_cells(shape.area())?;
    let size = shape.size();
    if size.volume() > MAX_CELLS {
        refuse!("the tile's box, {size}, is past the limit of {MAX_CELLS} cells");
    }
    Ok(shape)
}

fn check_cells(area: usize) -> Result<(), InputError> {
    match area {
        0 => refuse!("the tile has no cells"),
        1..=MAX_TILE_CELLS => Ok(()),
        _ => refuse!("the tile is past the limit of {MAX_TILE_CELLS} cells"),
    }
}

fn drawn(path: &Path) -> Result<Vec<Shape>, InputError> {
    drawn_pieces(&read_text(path)?).map_err(|error| error.within(file_name(path)))
}

/// Reads a picture with `/` between rows and `//` between layers.
pub(super) fn inline(text: &str) -> Option<Shape> {
    let mut cells = Vec::new();
    for (rows, layer) in text.split("//").zip(0..) {
        for (marks, row) in rows.split('/').zip(0..) {
            for (mark, column) in marks.chars().zip(0..) {
                if Alphabet::default().mark(mark).filter(|&mark| mark != Mark::Blank)? == Mark::Cell
                    && cells.len() <= MAX_TILE_CELLS
                {
                    cells.push(Cell { layer, row, column });
                }
            }
        }
    }
    Some(Shape::new(cells))
}

fn built_in(rows: &str) -> Shape {
    inline(rows).expect("the built-in pictures are well formed")
}

/// `shape` as `--tiles` reads it, with `/` between rows and `//` between layers.
pub fn inline_picture(shape: &Shape) -> String {
    let far = shape.far_corner();
    let mark = |cell| if shape.cells().binary_search(&cell).is_ok() { '#' } else { '.' };
    let row = |layer, row| (0..=far.column).map(move |column| mark(Cell { layer, row, column }));
    let layer = |layer| (0..=far.row).map(|r| row(layer, r).collect()).collect::<Vec<String>>();
    (0..=far.layer).map(|index| layer(index).join("/")).collect::<Vec<_>>().join("//")
}

/// A name that reads back as `shape` in this very pose.
pub(super) fn name_of(shape: &Shape) -> String {
    let size = shape.size();
    match NAMED_SHAPES.iter().find(|(_, named)| named == shape) {
        Some((name, _)) => name.to_string(),
        None if size.volume() == shape.area() => size.to_string(),
        None => inline_picture(shape),
    }
}

fn brick(size: Size) -> Shape {
    Shape::new((0..size.volume()).map(|index| size.cell(index)))
}

fn family_area(name: &str) -> Option<usize> {
    let (word, area) = name.split_once(':').map_or((name, None), |(w, area)| (w, Some(area)));
    let stem = word.strip_suffix("ominoes").or_else(|| word.strip_suffix("ominos"))?;
    match (stem, area) {
        ("poly", Some(area)) => number(area),
        ("tri", None) => Some(3),
        (_, None) => FAMILIES.iter().position(|&known| known == stem).map(|index| index + 1),
        _ => None,
    }
}

fn family(area: usize, name: &str, region: &Region) -> Result<Vec<Shape>, InputError> {
    // In a box each shape has three planes to lie in.
    let is_solid = region.surface() == Surface::Space;
    let most = MAX_POLYOMINO_CELLS - usize::from(is_solid);
    if !(1..=most).contains(&area) {
        refuse!("{}: the limit here is 1 to {most} cells a polyomino", quoted(name));
    }
    let mut all = Vec::new();
    polyforms::each(region.grid(), false, area, &mut |shape| {
        all.push(shape);
        Ok::<_, InputError>(())
    })?;
    all.sort_by_cached_key(|shape| (shape.far_corner().row, shape.clone()));
    let named = NAMED_SHAPES.iter().map(|(_, shape)| shape).filter(|shape| shape.area() == area);
    let mut shapes: Vec<Shape> = named.cloned().chain(all).collect();
    if is_solid {
        let stood = |shape: &Shape, by| {
            Shape::new(shape.cells().iter().map(|cell| {
                let mut axes = cell.axes();
                axes.rotate_left(by);
                Cell::from_axes(axes)
            }))
        };
        shapes = (0..3).flat_map(|by| shapes.iter().map(move |s| stood(s, by))).collect();
    }
    Ok(shapes)
}

/// The bricks `sides(1)`, `sides(2)` and so on, in all poses, for as long as one pose fits.
fn bricks(region: &Region, sides: fn(usize) -> [usize; 3]) -> Result<Vec<Shape>, InputError> {
    let (mut sizes, mut total) = (Vec::new(), 0);
    let turns = Orient::Free.turns(region.surface());
    for k in 1.. {
        let corner = Cell::from_axes(sides(k).map(|side| side as i32));
        let turned = turns.iter().map(|turn| turn.apply(corner).axes());
        let mut poses: Vec<_> =
            turned.map(|axes| axes.map(|s| s.unsigned_abs() as usize)).collect();
        let mut seen = HashSet::new();
        poses.retain(|&pose| seen.insert(pose));
        let poses = poses.into_iter().map(|[rows, columns, layers]| Size { rows, columns, layers });
        if k > 1 && !poses.clone().any(|size| fits(size, region)) {
            break;
        }
        total += poses.clone().map(Size::volume).sum::<usize>();
        check_total(total)?;
        sizes.extend(poses);
    }
    Ok(sizes.into_iter().map(brick).collect())
}

/// Whether a brick fits in the box of `region` without overlapping itself.
fn fits(brick: Size, region: &Region) -> bool {
    let size = region.size();
    // A twisted join brings a low brick back on other rows, so it can go round twice.
    let laps = if region.surface().is_twisted() && 2 * brick.rows <= size.rows { 2 } else { 1 };
    brick.rows <= size.rows && brick.columns <= laps * size.columns && brick.layers <= size.layers
}

pub(super) fn check_total(cells: usize) -> Result<(), InputError> {
    if cells > MAX_TILE_SET_CELLS {
        refuse!("these tiles are past the limit of {MAX_TILE_SET_CELLS} cells over all poses");
    }
    Ok(())
}
