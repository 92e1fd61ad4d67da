//! Portable bitmaps, plain (P1) and raw (P4). A black pixel, 1, is a cell.

use super::words::{number, quoted, refuse, size};
use tilecount_bitboard::{Cell, InputError, Region, Surface};

/// Whether `bytes` start as a Netpbm image of any kind does.
pub(super) fn has_magic(bytes: &[u8]) -> bool {
    let mut header = Header { bytes, at: 0 };
    matches!(header.word(), [b'P' | b'p', b'1'..=b'6']) && header.number().is_ok()
}

pub(super) fn read(bytes: &[u8]) -> Result<Region, InputError> {
    let mut header = Header { bytes, at: 0 };
    let is_raw = match header.word() {
        [b'P' | b'p', b'1'] => false,
        [b'P' | b'p', b'4'] => true,
        [b'P' | b'p', b'2'..=b'6'] => {
            refuse!("this is a grey or colour image; save it as a black-and-white PBM")
        }
        _ => refuse!("a PBM image starts with P1 or P4"),
    };
    let (columns, rows) = (header.number()?, header.number()?);
    let size = size(&[rows, columns], &format!("{columns} by {rows}"))?;
    let mut region = Region::empty(size, Surface::Plane)?;
    if is_raw { raw(header, &mut region) } else { plain(header, &mut region) }?;
    if region.area() == 0 && size.volume() > 0 {
        refuse!("the image is all white, and cells are black (1)");
    }
    Ok(region)
}

fn raw(mut header: Header, region: &mut Region) -> Result<(), InputError> {
    let size = region.size();
    let row_bytes = size.columns.div_ceil(8);
    let needed = size.rows * row_bytes;
    header.skip_comment();
    // One white-space character ends the header. Any further one is pixels, so a header that
    // ends in CRLF can be told only by the length.
    let raster = match &header.bytes[header.at..] {
        [b'\r', b'\n', raster @ ..] if raster.len() >= needed => raster,
        [_, raster @ ..] | raster @ [] => raster,
    };
    if raster.len() < needed || !raster[needed..].trim_ascii().is_empty() {
        refuse!(
            "the header's {} by {} pixels take {needed} bytes, but {} follow",
            size.columns,
            size.rows,
            raster.len()
        );
    }
    for (row, bytes) in raster[..needed].chunks(row_bytes.max(1)).enumerate() {
        for column in (0..size.columns).filter(|at| bytes[at / 8] << (at % 8) & 0x80 != 0) {
            region.insert(Cell::flat(row as i32, column as i32));
        }
    }
    Ok(())
}

fn plain(mut header: Header, region: &mut Region) -> Result<(), InputError> {
    let (size, mut pixels) = (region.size(), 0);
    while let Some(byte) = header.skip_space() {
        if !matches!(byte, b'0' | b'1') {
            let found = quoted(&char::from(byte).to_string());
            refuse!("{}: {found} is not a pixel, 0 or 1", header.place());
        }
        if byte == b'1' && pixels < size.volume() {
            region.insert(size.cell(pixels));
        }
        pixels += 1;
        header.at += 1;
    }
    if pixels != size.volume() {
        refuse!("the header says {} by {} pixels, but {pixels} follow", size.columns, size.rows);
    }
    Ok(())
}

/// A place in the part of an image that is text.
struct Header<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Header<'a> {
    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.bytes[self.at..];
        let taken = &rest[..rest.iter().take_while(|&&byte| keep(byte)).count()];
        self.at += taken.len();
        taken
    }

    fn skip_comment(&mut self) -> bool {
        let is_comment = self.bytes.get(self.at) == Some(&b'#');
        self.take_while(|byte| is_comment && !matches!(byte, b'\n' | b'\r'));
        is_comment
    }

    /// Passes white space and comments, and shows the byte after them.
    fn skip_space(&mut self) -> Option<u8> {
        while !self.take_while(|byte| byte.is_ascii_whitespace()).is_empty() || self.skip_comment()
        {
        }
        self.bytes.get(self.at).copied()
    }

    fn word(&mut self) -> &'a [u8] {
        self.skip_space();
        self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'#')
    }

    fn number(&mut self) -> Result<usize, InputError> {
        self.skip_space();
        let start = Self { ..*self };
        match str::from_utf8(self.word()).ok().and_then(number) {
            Some(number) => Ok(number),
            None => refuse!("{}: the header needs a width and then a height", start.place()),
        }
    }

    fn place(&self) -> String {
        let lines = || self.bytes[..self.at].rsplit(|&byte| byte == b'\n');
        format!("line {}, column {}", lines().count(), lines().next().map_or(0, <[u8]>::len) + 1)
    }
}
