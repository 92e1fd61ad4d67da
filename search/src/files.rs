//! Writing files so that a crash, a full disk or a second run leaves the old contents whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crate::{Error, Result};

static REPLACING: AtomicUsize = AtomicUsize::new(0);

/// Whether some thread is saving a file, so that it is a bad moment to end the process.
pub fn is_replacing() -> bool {
    REPLACING.load(SeqCst) > 0
}

/// Replaces `path` by what `fill` writes: aside first, then renamed into place.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    REPLACING.fetch_add(1, SeqCst);
    let outcome = try_replace(path, fill);
    REPLACING.fetch_sub(1, SeqCst);
    outcome.map_err(|error| Error::Io(format!("cannot write {}: {error}", path.display())))
}

/// The error for a file that cannot be read.
pub(crate) fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::Io(format!("cannot read {}: {error}", path.display()))
}

/// [`replace`] for contents that are already in memory.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |out| out.write_all(contents.as_ref()))
}

/// Removes what earlier runs were writing aside for `path` when they were killed.
pub fn remove_leftovers(path: &Path) {
    let Ok(Some(target)) = Target::of(path) else { return };
    for entry in fs::read_dir(&target.folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&target.aside_prefix()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The sole right to rewrite a file, until it is dropped or the process ends.
///
/// [`replace`] swaps the file for another, so the lock is held on a hidden one beside it.
#[derive(Debug)]
pub struct Lock(Option<(File, PathBuf)>);

impl Lock {
    /// Fails if another run holds `path`. Streams need no lock, and nor does a folder that takes no
    /// file. A file system without locks, as some clusters have, is used without.
    pub fn new(path: &Path) -> Result<Self> {
        let Ok(Some(target)) = Target::of(path) else { return Ok(Self(None)) };
        let name = target.folder.join(format!("{}.lock", target.stem));
        loop {
            let opened = File::options().append(true).create(true).open(&name);
            // Another user's lock file can only be read.
            let Ok(file) = opened.or_else(|_| File::open(&name)) else { return Ok(Self(None)) };
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(Error::Io(format!(
                    "{} is in use by another run; wait for that one, or name another file",
                    path.display()
                )));
            }
            // The last holder may have removed the file between our opening and our locking it.
            if is_named(&file, &name) {
                return Ok(Self(Some((file, name))));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((_, name)) = &self.0 {
            let _ = fs::remove_file(name);
        }
    }
}

#[cfg(unix)]
fn is_named(file: &File, name: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let inode = |found: io::Result<fs::Metadata>| found.ok().map(|found| found.ino());
    inode(file.metadata()) == inode(fs::metadata(name))
}

#[cfg(not(unix))]
fn is_named(_: &File, name: &Path) -> bool {
    name.exists()
}

/// Whether `path` is a device, a pipe or a stream, which a rename would put a plain file in place of.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// A plain file, with links followed.
struct Target {
    path: PathBuf,
    folder: PathBuf,
    /// How the hidden files beside it start: with a hash, since its name may be as long as can be.
    stem: String,
}

impl Target {
    /// `None` for a stream.
    fn of(path: &Path) -> io::Result<Option<Self>> {
        if is_stream(path) {
            return Ok(None);
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let name = path.file_name().unwrap_or_default();
        let stem = format!(".tilecount-{:08x}", crc32fast::hash(name.as_encoded_bytes()));
        Ok(Some(Self { folder: path.parent().unwrap_or(&path).into(), stem, path }))
    }

    fn aside_prefix(&self) -> String {
        format!("{}-", self.stem)
    }
}

fn try_replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill_all = |file: &File| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    };
    let Some(target) = Target::of(path)? else {
        return fill_all(&File::options().append(true).open(path)?);
    };
    let aside = tempfile::Builder::new()
        .prefix(&target.aside_prefix())
        .make_in(&target.folder, |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(&target.path) {
        // Some file systems have no modes to set.
        let _ = aside.as_file().set_permissions(old.permissions());
    }
    fill_all(aside.as_file())?;
    aside.as_file().sync_all()?;
    aside.persist(&target.path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_outlasts_a_rewrite_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.csv");
        let lock = Lock::new(&path).unwrap();
        write(&path, "1").unwrap();
        remove_leftovers(&path);
        let refusal = Lock::new(&folder.path().join("./rows.csv")).unwrap_err();
        assert!(refusal.to_string().contains("rows.csv is in use"));
        drop(Lock::new(&folder.path().join("other.csv")).unwrap());
        drop(lock);
        drop(Lock::new(&path).unwrap());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_rewritten_file_keeps_its_mode() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("private");
        write(&path, "1").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        write(&path, "2").unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
