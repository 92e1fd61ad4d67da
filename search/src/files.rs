//! Writing files so that a crash or a full disk leaves the old contents whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

/// Replaces `path` by what `fill` writes: aside first, then renamed into place.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    try_replace(path, fill)
        .map_err(|error| Error::input(format!("cannot write {}: {error}", path.display())))
}

/// [`replace`] for contents that are already in memory.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |out| out.write_all(contents.as_ref()))
}

fn try_replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill_all = |file: &File| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    };
    // A rename would put a plain file in place of a device or a pipe.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fill_all(&File::create(path)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let aside = tempfile::Builder::new()
        .prefix(".tilecount-")
        .make_in(folder, |name| File::create_new(name))?;
    fill_all(aside.as_file())?;
    aside.as_file().sync_all()?;
    aside.persist(&target)?;
    Ok(())
}
