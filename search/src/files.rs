//! Writing files so that a crash or a full disk leaves the old contents whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

/// Replaces `path` by what `fill` writes: aside first, then renamed into place.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    try_replace(path, fill)
        .map_err(|error| Error::Io(format!("cannot write {}: {error}", path.display())))
}

/// [`replace`] for contents that are already in memory.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |out| out.write_all(contents.as_ref()))
}

/// Removes what earlier runs were writing aside for `path` when they were killed.
pub fn remove_leftovers(path: &Path) {
    let Ok(target) = fs::canonicalize(path) else { return };
    let (prefix, folder) = (aside_prefix(&target), target.parent().unwrap_or(&target));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// It holds a hash of the target's name, since the name itself may be as long as names can be.
fn aside_prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default();
    format!(".tilecount-{:08x}-", crc32fast::hash(name.as_encoded_bytes()))
}

fn try_replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill_all = |file: &File| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    };
    // A rename would put a plain file in place of a device or a pipe, or of the file behind a stream.
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|name| path.starts_with(name));
    if is_stream || fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fill_all(&File::options().append(true).open(path)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let aside = tempfile::Builder::new()
        .prefix(&aside_prefix(&target))
        .make_in(folder, |name| File::create_new(name))?;
    fill_all(aside.as_file())?;
    aside.as_file().sync_all()?;
    aside.persist(&target)?;
    Ok(())
}
