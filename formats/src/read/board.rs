//! Boards by name or from a file.

use std::path::Path;

use super::file::{file_name, read_bytes};
use super::words::{quoted, refuse, sides, size};
use super::{board_from_bytes, cells, decode, lines};
use tilecount_bitboard::{Cell, InputError, Region, Size, Surface};

/// The form of a board file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A character for each position.
    Picture,
    /// A picture with a separator between positions.
    Spaced,
    /// A solid's layers, with blank lines between them.
    Layers,
    /// A pair or triple of numbers for each cell.
    Coordinates,
    /// A portable bitmap.
    Pbm,
    /// A picture whose letters may forbid a direction.
    Vax,
}

/// How to read a board, and what to take out of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoardOptions {
    /// Cells to take out, such as `a1 h8` or `0,0 7,7`.
    pub remove: Option<String>,
    /// The characters that are cells in a picture. All others are then gaps.
    pub cell_chars: Option<String>,
    /// The form of the file, if it is not to be recognised.
    pub input: Option<Input>,
}

/// A board, and what its reader has to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The board.
    pub region: Region,
    /// How the file was understood.
    pub notes: Vec<String>,
    /// Why it may have been meant otherwise.
    pub warnings: Vec<String>,
}

impl Reading {
    pub(super) fn of(region: Region) -> Self {
        Self { region, notes: Vec::new(), warnings: Vec::new() }
    }
}

/// The board that `spec` names: a named form such as `6x10` or `aztec:5`, a path, or `-`.
pub fn board(spec: &str) -> Result<Region, InputError> {
    board_with(spec, &BoardOptions::default())
}

/// Like [`board`], with options.
pub fn board_with(spec: &str, options: &BoardOptions) -> Result<Region, InputError> {
    Ok(read_board(spec, options)?.region)
}

/// Like [`board_with`], and tells how a file was understood.
pub fn read_board(spec: &str, options: &BoardOptions) -> Result<Reading, InputError> {
    let mut reading = match named(spec.trim())? {
        Some(_) if options.input.is_some() || options.cell_chars.is_some() => refuse!(
            "--input and --cell-chars are for files, and {} is a board's name; for a file of that \
             name, put ./ before it",
            quoted(spec)
        ),
        Some(region) => Reading::of(region),
        None => from_path(spec, options)?,
    };
    if let Some(list) = &options.remove {
        cells::remove(list, &mut reading.region).map_err(|error| error.within("--remove"))?;
    }
    Ok(reading)
}

/// The flat board that `text` draws, with a character for each position. Nothing is guessed: a
/// space is a gap, and a blank line inside is a row of gaps.
pub fn picture(text: &str) -> Result<Region, InputError> {
    let text = decode(text)?;
    super::picture::plain(lines::split_titles(&lines::split(&text)?).1)
}

fn from_path(spec: &str, options: &BoardOptions) -> Result<Reading, InputError> {
    let path = Path::new(spec);
    if spec != "-" && matches!(path.try_exists(), Ok(false)) {
        refuse!(
            "{} is neither a file nor a board such as 6x10, 4x4x8, mutilated:8, aztec:5, \
             cylinder:4x6, torus:6x6, moebius:4x6 or klein:4x6",
            quoted(spec)
        );
    }
    let is_vax = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vax"));
    let input = options.input.or(is_vax.then_some(Input::Vax));
    let options = BoardOptions { input, ..options.clone() };
    let reading = read_bytes(path).and_then(|bytes| board_from_bytes(&bytes, &options));
    reading.map_err(|error| error.within(file_name(path)))
}

/// The board of a named form, or nothing if `spec` has no such form.
fn named(spec: &str) -> Result<Option<Region>, InputError> {
    let Some((name, rest)) = spec.split_once(':') else {
        let Some(sides) = sides(spec).filter(|sides| sides.len() > 1) else { return Ok(None) };
        let surface = if sides.len() == 2 { Surface::Plane } else { Surface::Space };
        return Region::full(size(&sides, spec)?, surface).map(Some);
    };
    let name = name.trim().to_lowercase();
    let flat = || match sides(rest).as_deref() {
        Some(&[side]) => size(&[side, side], spec),
        Some(sides @ [_, _]) => size(sides, spec),
        _ => refuse!("{} needs a size such as {name}:8 or {name}:6x10", quoted(spec)),
    };
    let region = match name.as_str() {
        "mutilated" => mutilated(flat()?),
        "aztec" => match sides(rest).as_deref() {
            Some(&[order]) => aztec(size(&[order.saturating_mul(2); 2], spec)?),
            _ => refuse!("{} needs an order, as in aztec:5", quoted(spec)),
        },
        "cylinder" => Region::full(flat()?, Surface::Cylinder),
        "torus" => Region::full(flat()?, Surface::Torus),
        "moebius" | "mobius" | "möbius" => Region::full(flat()?, Surface::Moebius),
        "klein" => Region::full(flat()?, Surface::Klein),
        _ => return Ok(None),
    };
    region.map(Some)
}

fn mutilated(size: Size) -> Result<Region, InputError> {
    let mut region = Region::full(size, Surface::Plane)?;
    region.remove(Cell::flat(0, 0));
    region.remove(Cell::flat(size.rows as i32 - 1, size.columns as i32 - 1));
    Ok(region)
}

fn aztec(size: Size) -> Result<Region, InputError> {
    let mut region = Region::empty(size, Surface::Plane)?;
    let side = size.rows as i32;
    for row in 0..side {
        let margin = (2 * row + 1 - side).abs() / 2;
        for column in margin..side - margin {
            region.insert(Cell::flat(row, column));
        }
    }
    Ok(region)
}
