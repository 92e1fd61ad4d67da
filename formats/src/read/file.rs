//! Turns a file into text. Every file that the program reads comes through here.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tilecount_bitboard::InputError;
use tilecount_bitboard::limits::MAX_FILE_BYTES;

use super::words::refuse;

/// What to say of text in which [`decode`] had to put U+FFFD for some bytes.
pub(super) const UNDECODED: &str =
    "this is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8";

/// The decoded text of a file, or of standard input for `-`. Errors name the file.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, InputError> {
    read_text_within(path, MAX_FILE_BYTES)
}

/// Like [`read_text`], for a file of at most `limit` bytes.
pub fn read_text_within(path: impl AsRef<Path>, limit: usize) -> Result<String, InputError> {
    let path = path.as_ref();
    read_bytes(path, limit).and_then(decode).map_err(|error| error.within(file_name(path)))
}

/// What messages call the file at `path`.
pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

pub(super) fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, InputError> {
    let unreadable = |error: io::Error| InputError::new(format!("cannot be read: {error}"));
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let length = file.metadata().map_err(unreadable)?.len();
        let length = usize::try_from(length).unwrap_or(usize::MAX);
        check_length(length, limit)?;
        bytes.try_reserve_exact(length).map_err(|error| unreadable(error.into()))?;
        Box::new(file)
    };
    source.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
    check_length(bytes.len(), limit)?;
    Ok(bytes)
}

pub(super) fn check_length(bytes: usize, limit: usize) -> Result<(), InputError> {
    if bytes > limit {
        refuse!("the input is past the limit of {} MiB", limit >> 20);
    }
    Ok(())
}

/// Reads UTF-8, or what a byte-order mark says, and ends lines with `\n`. Bytes that cannot be
/// decoded become U+FFFD, which a title may hold and a reader must refuse anywhere else.
pub fn decode(bytes: impl AsRef<[u8]>) -> Result<String, InputError> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes.as_ref());
    if text.contains('\0') {
        refuse!("this is not a text file; if it is meant to be, save it as UTF-8");
    }
    // MS-DOS ended a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if !text.contains('\r') {
        return Ok(text.into());
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}
