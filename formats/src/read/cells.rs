//! Cells by name: chess squares, `row,column[,layer]`, labels, blocks and centred boards.

use super::named::Named;
use super::words::{integer, number, quoted, refuse};
use tilecount_bitboard::limits::MAX_CELLS;
use tilecount_bitboard::{Cell, Grid, InputError, Region, Size, Surface};

/// The position that `text` names inside the box of `region`. It may be a hole.
pub fn cell(text: &str, region: &Region) -> Result<Cell, InputError> {
    let (text, size) = (text.trim(), region.size());
    if let Some(cell) = region.labelled(text) {
        return Ok(cell);
    }
    let Some((cell, has_layer)) = position(text, size) else {
        let label =
            if region.labels().next().is_some() { "one of the board's labels, " } else { "" };
        refuse!(
            "{} is not a cell: write {label}a chess square such as a1, or row,column",
            quoted(text)
        );
    };
    if region.surface() == Surface::Space && size.layers > 1 && !has_layer {
        refuse!("{} names no layer: in a box, write row,column,layer", quoted(text));
    }
    if size.index(cell).is_none() {
        refuse!("{} is off the {size} board (rows and columns count from 0)", quoted(text));
    }
    Ok(cell)
}

/// The position that `text` names, on the board or off it, and whether it names a layer.
fn position(text: &str, size: Size) -> Option<(Cell, bool)> {
    if let Some(cell) = square(text, size) {
        return Some((cell, false));
    }
    let parts = text.trim_matches(['(', ')', '[', ']']).split(',');
    match *parts.map(integer).collect::<Option<Vec<_>>>()? {
        [row, column] => Some((Cell::flat(row, column), false)),
        [row, column, layer] => Some((Cell::from_axes([row, column, layer]), true)),
        _ => None,
    }
}

/// The position of a chess square, on the board or off it. After z come aa, ab and so on.
pub(super) fn square(text: &str, size: Size) -> Option<Cell> {
    const FAR_OFF: usize = 2 * MAX_CELLS;
    let (file, rank) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let letters = file.bytes().map(|letter| usize::from(letter.to_ascii_lowercase() - b'a'));
    let file = letters.fold(0, |sum, letter| (sum * 26 + letter + 1).min(FAR_OFF));
    let row = size.rows as i32 - number(rank)?.min(FAR_OFF) as i32;
    Some(Cell::flat(row, file.checked_sub(1)? as i32))
}

/// The chess square of `cell` on a flat board of `size`.
pub fn chess_name(cell: Cell, size: Size) -> String {
    let files = std::iter::successors(Some(cell.column), |file| Some(file / 26 - 1));
    let letters: Vec<u8> = files.take_while(|&file| file >= 0).map(|f| (f % 26) as u8).collect();
    let file: String = letters.iter().rev().map(|letter| char::from(b'a' + letter)).collect();
    format!("{file}{}", size.rows as i32 - cell.row)
}

/// Whether a list of cells names any as a chess square.
pub fn names_chess_squares(list: &str) -> bool {
    let is_square = |name: &str| square(name, Size::flat(0, 0)).is_some();
    names(list).iter().any(|name| name.split(':').any(is_square))
}

/// Splits a list of cells into their names: `a1 h8`, `a1,h8`, `0,0 7,7` or `(0, 0), (7, 7)`.
fn names(list: &str) -> Vec<String> {
    let tight = |text: &str, sign| text.split(sign).map(str::trim).collect::<Vec<_>>().join(sign);
    let list = tight(list, ":").replace("):(", ":").replace("]:[", ":");
    let mut names: Vec<String> = Vec::new();
    for group in list.split(['(', ')', '[', ']', ';', '\n']) {
        for word in tight(group, ",").split_whitespace() {
            // Numbers stay with the numbers or the colon before them, as in `hexagon:2,3,4`.
            let mut takes_number = false;
            for part in word.split(',').filter(|part| !part.is_empty()) {
                let is_number = part.split(':').next().and_then(integer).is_some();
                match names.last_mut().filter(|_| takes_number && is_number) {
                    Some(name) => name.extend([",", part]),
                    None => names.push(part.into()),
                }
                takes_number = part.rsplit(':').next().and_then(integer).is_some();
            }
        }
    }
    names
}

/// The cells of `region` that `list` names, in reading order: `all`, or as `--remove` reads them.
pub fn cells(list: &str, region: &Region) -> Result<Vec<Cell>, InputError> {
    if list.trim().eq_ignore_ascii_case("all") {
        return Ok(region.cells().collect());
    }
    let mut rest = region.clone();
    remove(list, &mut rest)?;
    Ok(region.cells().filter(|&cell| !rest.contains(cell)).collect())
}

/// Takes the cells of `list` out of `region`, as `--remove` does. A single cell must be there. A
/// block or a centred board takes what it covers, and must cover something.
pub fn remove(list: &str, region: &mut Region) -> Result<(), InputError> {
    let whole = region.clone();
    for name in names(list) {
        // A board of size 0, with which a family of holes may start, has nothing to take.
        let (mut is_empty, mut is_covered) = (true, false);
        let mut take = |cell| {
            is_empty = false;
            is_covered |= whole.contains(cell);
            region.remove(cell);
        };
        if let Some(board) = Named::parse(&name).filter(|_| whole.labelled(&name).is_none()) {
            if !board.grids().contains(&whole.grid()) {
                refuse!("{} is no board of the {} grid", quoted(&name), whole.grid());
            }
            let hole = board.region(whole.grid())?;
            let shift = centring(&hole, &whole).map_err(|error| error.within(quoted(&name)))?;
            let moved = |cell| Cell::from_axes(hole.lattice().coordinates(cell)) + shift;
            hole.cells().for_each(|cell| take(whole.lattice().cell(moved(cell).axes())));
        } else if let Some((a, b)) = name.split_once(':') {
            let (least, most) =
                Cell::bounds([cell(a, &whole)?, cell(b, &whole)?]).unwrap_or_default();
            let block = Size::between(least, most);
            (0..block.volume()).for_each(|index| take(least + block.cell(index)));
        } else if region.remove(cell(&name, &whole)?) {
            continue;
        } else {
            refuse!("{} is not a cell of the board, or is named twice", quoted(&name));
        }
        if !is_covered && !is_empty {
            refuse!("{} covers no cell of the board", quoted(&name));
        }
    }
    Ok(())
}

/// What to add to the lattice coordinates of `hole` to bring its centre onto that of `board`.
fn centring(hole: &Region, board: &Region) -> Result<Cell, InputError> {
    // Twice the middle of each coordinate's range.
    let middle = |region: &Region| {
        let Size { rows, columns, layers } = region.size();
        let coordinates = |cell| Cell::from_axes(region.lattice().coordinates(cell));
        let (least, most) = Cell::bounds(region.cells().map(coordinates)).unwrap_or_default();
        match region.grid() {
            Grid::Square => Cell::from_axes([rows, columns, layers].map(|side| side as i32 - 1)),
            _ => least + most,
        }
    };
    let twice = (middle(board) - middle(hole)).axes();
    // Among triangles and hexagons, the three coordinates of a translation add up to 0.
    let excess = if board.grid() == Grid::Square { 0 } else { twice.iter().sum() };
    let sixfold = twice.map(|part| 3 * part - excess);
    if hole.area() > 0 && sixfold.iter().any(|part| part % 6 != 0) {
        refuse!("with its centre on the board's, its cells are not the board's; change its size");
    }
    Ok(Cell::from_axes(sixfold.map(|part| part / 6)))
}
