//! Single pieces: by name, by size or as a picture on one line.

use std::sync::LazyLock;

use tilecount_bitboard::limits::{MAX_CELLS, MAX_TILE_CELLS, MAX_TILE_SET_CELLS};
use tilecount_bitboard::{Cell, Grid, InputError, Lattice, Shape, Size};

use super::alphabet::{Alphabet, Mark};
use super::grids::{self, HEXAGONAL, SQUARE, TRIANGULAR};
use super::words::{number, quoted, refuse, sides, size};

/// The usual names, each in the pose that `--orient fixed` keeps.
const POLYOMINOES: [(&str, &str); 23] = [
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

const POLYIAMONDS: [(&str, &str); 4] =
    [("moniamond", "A"), ("lozenge", "AV"), ("triamond", "AVA"), ("sphinx", SPHINX)];

const POLYHEXES: [(&str, &str); 4] =
    [("monohex", "#"), ("dihex", "#.#"), ("stone", ".#./#.#"), ("bone", "#.#.#")];

const SPHINX: &str = ".A.../AVAVA";

/// Four flat pieces, the two screws and the tripod.
const SOMA: [&str; 7] =
    ["#./##", "#./#./##", "###/.#.", ".##/##.", "##/#.//.#/..", "##/#.//../#.", "##/#.//#./.."];

/// Every piece that has a name.
pub(super) static NAMED: LazyLock<Vec<(&str, Shape)>> = LazyLock::new(|| {
    let tables = Grid::ALL.into_iter().zip([&POLYOMINOES[..], &POLYIAMONDS, &POLYHEXES]);
    let shapes = tables.flat_map(|(grid, table)| {
        table.iter().map(move |&(name, rows)| (name, built_in(grid, rows)))
    });
    shapes.collect()
});

pub(super) fn soma() -> Vec<Shape> {
    SOMA.map(|rows| built_in(Grid::Square, rows)).into()
}

pub(super) fn sphinx() -> Shape {
    built_in(Grid::Triangular, SPHINX)
}

fn built_in(grid: Grid, rows: &str) -> Shape {
    let shape = inline(rows, grid, Alphabet::of(None, grid, false), false);
    shape.and_then(Result::ok).expect("the built-in pictures are well formed")
}

fn named(name: &str) -> Option<&'static Shape> {
    let usual = if name.eq_ignore_ascii_case("V3") { "L3" } else { name };
    NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(usual)).map(|(_, shape)| shape)
}

/// The sides of `2x3` or `I7`.
fn brick_sides(name: &str) -> Option<Vec<usize>> {
    let bar = name.strip_prefix(['I', 'i']).and_then(number).map(|length| vec![1, length]);
    bar.or_else(|| sides(name).filter(|sides| sides.len() > 1))
}

/// The sizes, of 4 and 5, at which the bare letter `name` is a polyomino's.
pub(super) fn letter_sizes(name: &str) -> Vec<usize> {
    let is_letter = name.len() == 1;
    (4..=5).filter(|size| is_letter && named(&format!("{name}{size}")).is_some()).collect()
}

/// The grids on which `name` may be a piece: all of them, if it is not understood.
pub(super) fn grids_of(name: &str) -> &'static [Grid] {
    let is_drawn_in = |alphabet: Alphabet| {
        name.contains(|c| alphabet.is_cell(c))
            && name.chars().all(|c| c == '/' || alphabet.mark(c).is_some())
    };
    match named(name).map(Shape::grid) {
        Some(Grid::Square) => SQUARE,
        Some(Grid::Triangular) => TRIANGULAR,
        Some(Grid::Hexagonal) => HEXAGONAL,
        None if name.eq_ignore_ascii_case("V") => &[Grid::Square, Grid::Triangular],
        None if name.eq_ignore_ascii_case("soma") => SQUARE,
        None if brick_sides(name).is_some() || !letter_sizes(name).is_empty() => SQUARE,
        None if is_drawn_in(Alphabet::Triangles) => TRIANGULAR,
        None if is_drawn_in(Alphabet::Usual) => &[Grid::Square, Grid::Hexagonal],
        None => &Grid::ALL,
    }
}

/// The piece `name` on `grid`. If `marks` are those of a coloured board, a picture may have them.
pub(super) fn single(name: &str, grid: Grid, marks: &str) -> Result<Shape, InputError> {
    let within = |error: InputError| error.within(quoted(name));
    if let Some(shape) = named(name) {
        return Ok(shape.clone());
    }
    if let Some(sides) = brick_sides(name) {
        let size = size(&sides, name)?;
        check_cells(size.volume()).map_err(within)?;
        return Ok(brick(size));
    }
    let is_marked = |c| marks.contains(grids::colour(grid, c));
    let is_coloured =
        name.contains(is_marked) && name.chars().all(|c| "/._-".contains(c) || is_marked(c));
    // A bare `1` or `X` is likelier a slip for a size or for X5 than a picture of one cell.
    let is_picture = name.contains(['#', '/', '■', '█']) || grid == Grid::Triangular || is_coloured;
    let drawn = inline(name, grid, Alphabet::of(None, grid, is_coloured), is_coloured);
    let shape = match drawn.filter(|_| is_picture) {
        Some(shape) => shape.and_then(check_area).map_err(within)?,
        None => {
            let examples = match grid {
                Grid::Square => {
                    "domino, L3 or Y5, a family such as tetrominoes, a brick such as 1x5, a \
                     picture such as ##./.##"
                }
                Grid::Triangular => {
                    "lozenge or sphinx, a family such as hexiamonds, a picture such as .A./AVA"
                }
                Grid::Hexagonal => {
                    "dihex, stone or bone, a family such as tetrahexes, a picture such as .#./#.#"
                }
            };
            refuse!("{} is not a tile: write a name such as {examples}, or @FILE", quoted(name))
        }
    };
    if !marks.is_empty() && !is_coloured && name.contains(|c| !"#/._-".contains(c)) {
        refuse!("{} has a mark that the board lacks; it has {}", quoted(name), quoted(marks));
    }
    Ok(shape)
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

pub(super) fn check_cells(area: usize) -> Result<(), InputError> {
    match area {
        0 => refuse!("the tile has no cells"),
        1..=MAX_TILE_CELLS => Ok(()),
        _ => refuse!("the tile is past the limit of {MAX_TILE_CELLS} cells"),
    }
}

pub(super) fn check_total(cells: usize) -> Result<(), InputError> {
    if cells > MAX_TILE_SET_CELLS {
        refuse!("these tiles are past the limit of {MAX_TILE_SET_CELLS} cells over all poses");
    }
    Ok(())
}

/// The shape of these cells, each drawn with a character, which is kept if `is_coloured`.
pub(super) fn drawn(
    lattice: Lattice,
    cells: impl Iterator<Item = (Cell, char)>,
    is_coloured: bool,
) -> Shape {
    if is_coloured {
        Shape::marked(lattice, cells.map(|(cell, c)| (cell, grids::colour(lattice.grid(), c))))
    } else {
        Shape::on(lattice, cells.map(|(cell, _)| cell))
    }
}

/// Reads a picture with `/` between rows and `//` between layers, if `text` is one.
pub(super) fn inline(
    text: &str,
    grid: Grid,
    alphabet: Alphabet,
    is_coloured: bool,
) -> Option<Result<Shape, InputError>> {
    let mut cells = Vec::new();
    for (rows, layer) in text.split("//").zip(0..) {
        for (marks, row) in rows.split('/').zip(0..) {
            for (c, column) in marks.chars().zip(0..) {
                let mark = alphabet.mark(c).filter(|&mark| mark != Mark::Blank)?;
                if mark == Mark::Cell && cells.len() <= MAX_TILE_CELLS {
                    cells.push((Cell { layer, row, column }, c));
                }
            }
        }
    }
    let lattice = grids::lattice(grid, cells.iter().copied()).map_err(|(cell, fault)| {
        InputError::new(format!("row {}, column {}: {fault}", cell.row + 1, cell.column + 1))
    });
    Some(lattice.map(|lattice| drawn(lattice, cells.into_iter(), is_coloured)))
}

/// `shape` as `--tiles` reads it, with `/` between rows and `//` between layers.
pub fn inline_picture(shape: &Shape) -> String {
    let far = shape.far_corner();
    let mark = |cell| {
        let Ok(index) = shape.cells().binary_search(&cell) else { return '.' };
        match (shape.grid(), shape.marks().get(index), shape.lattice().points_down(cell)) {
            (Grid::Triangular, Some('a'), true) => 'v',
            (_, _, true) => 'V',
            (_, Some(&mark), _) => mark,
            (Grid::Triangular, None, _) => 'A',
            _ => '#',
        }
    };
    let row = |layer, row| (0..=far.column).map(move |column| mark(Cell { layer, row, column }));
    let layer = |layer| (0..=far.row).map(|r| row(layer, r).collect()).collect::<Vec<String>>();
    (0..=far.layer).map(|index| layer(index).join("/")).collect::<Vec<_>>().join("//")
}

/// A name that reads back as `shape` in this very pose.
pub(super) fn name_of(shape: &Shape) -> String {
    let size = shape.size();
    match (NAMED.iter().find(|(_, named)| named == shape), shape.grid()) {
        (Some((name, _)), _) => name.to_string(),
        _ if !shape.marks().is_empty() => inline_picture(shape),
        (_, Grid::Square) if size.volume() == shape.area() => size.to_string(),
        (_, Grid::Triangular)
            if shape.area() == size.rows.pow(2) && *shape == triangle(size.rows) =>
        {
            format!("triangle:{}", size.rows)
        }
        _ => inline_picture(shape),
    }
}

pub(super) fn brick(size: Size) -> Shape {
    Shape::new((0..size.volume()).map(|index| size.cell(index)))
}

/// The triangle with this side that points up.
pub(super) fn triangle(side: usize) -> Shape {
    let rows = 0..side as i32;
    let cells = rows.flat_map(|row| (-row..=row).map(move |column| Cell::flat(row, column)));
    Shape::on(Lattice::through(Grid::Triangular, Cell::default()), cells)
}
