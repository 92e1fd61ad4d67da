//! Cells by name: chess squares, or `row,column[,layer]`.

use super::words::{integer, number, quoted, refuse};
use tilecount_bitboard::limits::MAX_CELLS;
use tilecount_bitboard::{Cell, InputError, Region, Size, Surface};

/// The position that `text` names inside the box of `region`. It may be a hole.
pub fn cell(text: &str, region: &Region) -> Result<Cell, InputError> {
    let (text, size) = (text.trim(), region.size());
    let Some((cell, has_layer)) = position(text, size) else {
        refuse!("{} is not a cell: write a chess square such as a1, or row,column", quoted(text));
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

/// Splits a list of cells into their names: `a1 h8`, `a1,h8`, `0,0 7,7` or `(0, 0), (7, 7)`.
fn names(list: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for group in list.split(['(', ')', '[', ']', ';', '\n']) {
        let group = group.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        for word in group.split_whitespace().map(|word| word.trim_matches(',')) {
            if word.starts_with(|c: char| c.is_ascii_alphabetic()) {
                names.extend(word.split(',').map(String::from));
            } else if !word.is_empty() {
                names.push(word.into());
            }
        }
    }
    names
}

/// Takes the cells of `list` out of `region`, as `--remove` does.
pub fn remove(list: &str, region: &mut Region) -> Result<(), InputError> {
    for name in names(list) {
        if !region.remove(cell(&name, region)?) {
            refuse!("{} is not a cell of the board, or is named twice", quoted(&name));
        }
    }
    Ok(())
}
