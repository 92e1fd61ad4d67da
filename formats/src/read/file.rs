//! Turns a file into text, however it was saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::words::refuse;
use tilecount_bitboard::InputError;
use tilecount_bitboard::limits::MAX_FILE_BYTES;

/// The decoded text of a file, or of standard input for `-`. Errors name the file.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, InputError> {
    let path = path.as_ref();
    read_bytes(path).and_then(decode).map_err(|error| error.within(file_name(path)))
}

/// What messages call the file at `path`.
pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, InputError> {
    let unreadable = |error: io::Error| InputError::new(format!("cannot be read: {error}"));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        check_length(file.metadata().map_err(unreadable)?.len())?;
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_length(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_length(bytes: u64) -> Result<(), InputError> {
    if bytes > MAX_FILE_BYTES as u64 {
        refuse!("the input is past the limit of {} MiB", MAX_FILE_BYTES >> 20);
    }
    Ok(())
}

/// Reads UTF-8, UTF-16 or, failing those, Latin-1. Drops byte-order marks, and ends lines with `\n`.
pub fn decode(bytes: impl AsRef<[u8]>) -> Result<String, InputError> {
    let bytes = bytes.as_ref();
    check_length(bytes.len() as u64)?;
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes)?.into(),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes)?.into(),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Cow::from(text),
            Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        },
    };
    if text.contains('\0') {
        refuse!("this is not a text file");
    }
    // MS-DOS ended a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if !text.contains('\r') {
        return Ok(text.into());
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, InputError> {
    let (pairs, rest) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect() {
        Ok(text) if rest.is_empty() => Ok(text),
        _ => refuse!("this is not a text file, or is damaged UTF-16"),
    }
}
