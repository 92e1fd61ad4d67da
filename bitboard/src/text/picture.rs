//! Boards drawn with a character for each position.

use super::words::refuse;
use super::{BoardOptions, Input};
use crate::{Cell, InputError, Region, Size, Surface};

pub(super) fn read(text: &str, options: &BoardOptions) -> Result<Region, InputError> {
    if options.input.is_some_and(|input| input != Input::Picture) {
        refuse!("only --input picture can be read");
    }
    let mut cells = Vec::new();
    let lines: Vec<&str> = text.trim_matches('\n').lines().map(str::trim_end).collect();
    for (line, row) in lines.iter().zip(0..) {
        for (c, column) in line.chars().zip(0..) {
            match &options.cell_chars {
                Some(chars) => cells.extend(chars.contains(c).then_some(Cell::flat(row, column))),
                None if "#Xx*1Oo■█".contains(c) => cells.push(Cell::flat(row, column)),
                None if ".0_- ".contains(c) => {}
                None => refuse!("line {}, column {}: {c:?} is not a cell", row + 1, column + 1),
            }
        }
    }
    let columns = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let mut region = Region::empty(Size::flat(lines.len(), columns), Surface::Plane)?;
    for cell in cells {
        region.insert(cell);
    }
    Ok(region)
}
