//! Where pieces wait for their slab: in pages of memory, or of a scratch file.
//!
//! The pages of a bin that has been read are used again at once, so the whole stays near one layer.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use crate::frontier::buffer::Buffer;
use crate::{Bytes, Control, Error, Result};

/// Each bin wastes part of a page, which at this many a slab is about 2% of the whole.
const PAGES_A_SLAB: usize = 64;

/// Memory is taken this many pages at a time.
const PAGES_A_BUFFER: usize = 16;

/// The size of a page, which is the unit of reading and writing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Paging(usize);

impl Paging {
    pub fn for_slabs_of(bytes: usize) -> Self {
        const SYSTEM_PAGE: usize = 4096;
        let page = bytes.div_ceil(PAGES_A_SLAB);
        Self(if page < SYSTEM_PAGE { page } else { page / SYSTEM_PAGE * SYSTEM_PAGE })
    }

    /// The most that so many bins take beyond their contents.
    pub fn slack(self, bins: usize) -> usize {
        (bins + PAGES_A_BUFFER) * self.0
    }
}

/// The counts that one slab has sent to another, in the order of their ranks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// The slab that sent it.
    pub source: usize,
    pub bytes: usize,
    /// The exponent of an upper bound.
    pub shift: u64,
}

/// The pieces of one slab, one after another.
#[derive(Default)]
pub(super) struct Bin {
    pub pieces: Vec<Piece>,
    pages: Vec<usize>,
    bytes: usize,
    checksum: crc32fast::Hasher,
}

/// The pages of all bins of a rank.
pub(super) struct Pages {
    paging: Paging,
    /// `None` if they are in memory.
    folder: Option<PathBuf>,
    shelf: Mutex<Shelf>,
    control: Control,
}

struct Shelf {
    medium: Medium,
    len: usize,
    free: Vec<usize>,
}

enum Medium {
    Memory(Vec<Buffer>),
    Disk(File),
}

impl Pages {
    pub fn in_memory(paging: Paging, control: &Control) -> Self {
        Self::new(paging, None, Medium::Memory(Vec::new()), control)
    }

    /// Fails unless `folder` has room for `needed` bytes. The file has no name, so it goes however
    /// the process ends, and no other file can be mistaken for it.
    pub fn on_disk(paging: Paging, folder: &Path, needed: u64, control: &Control) -> Result<Self> {
        let failed = |error| failure(folder, "use", error);
        let file = tempfile::tempfile_in(folder).map_err(failed)?;
        let free = fs4::available_space(folder).map_err(failed)?;
        if free < needed {
            let (folder, needed, free) = (folder.display(), Bytes(needed), Bytes(free));
            return Err(Error::Io(format!(
                "this needs {needed} in the scratch folder {folder}, which has {free} free"
            )));
        }
        Ok(Self::new(paging, Some(folder.into()), Medium::Disk(file), control))
    }

    fn new(paging: Paging, folder: Option<PathBuf>, medium: Medium, control: &Control) -> Self {
        let shelf = Shelf { medium, len: 0, free: Vec::new() }.into();
        Self { paging, folder, shelf, control: control.clone() }
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().expect("a panic ends the pass")
    }

    pub fn append(&self, bin: &mut Bin, piece: Piece, mut bytes: &[u8]) -> Result<()> {
        let size = self.paging.0;
        bin.pieces.push(piece);
        if self.folder.is_some() {
            bin.checksum.update(bytes);
        }
        while !bytes.is_empty() {
            let (mut shelf, offset) = (self.shelf(), bin.bytes % size);
            if offset == 0 {
                bin.pages.push(shelf.take_page(size, &self.control)?);
            }
            let part;
            (part, bytes) = bytes.split_at(bytes.len().min(size - offset));
            let place = bin.pages[bin.pages.len() - 1] * size + offset;
            shelf
                .medium
                .write(place, size, part)
                .map_err(|error| self.failed("write to", error))?;
            bin.bytes += part.len();
        }
        Ok(())
    }

    /// Overwrites the start of `into` with the pieces of `bin`.
    pub fn read(&self, bin: &Bin, into: &mut [u8]) -> Result<()> {
        let (size, mut checksum) = (self.paging.0, crc32fast::Hasher::new());
        for (&page, part) in bin.pages.iter().zip(into[..bin.bytes].chunks_mut(size)) {
            let outcome = self.shelf().medium.read(page * size, size, part);
            outcome.map_err(|error| self.failed("read from", error))?;
            if self.folder.is_some() {
                checksum.update(part);
            }
        }
        match &self.folder {
            Some(folder) if checksum.finalize() != bin.checksum.clone().finalize() => {
                Err(Error::Check(format!(
                    "counts came back damaged from the scratch folder {}: their checksum does not \
                     match",
                    folder.display()
                )))
            }
            _ => Ok(()),
        }
    }

    /// Gives the pages of `bin` to whichever bin next needs one.
    pub fn release(&self, bin: Bin) {
        self.shelf().free.extend(bin.pages.into_iter().rev());
    }

    fn failed(&self, action: &str, error: io::Error) -> Error {
        failure(self.folder.as_deref().expect("only a file can fail"), action, error)
    }

    #[cfg(test)]
    pub fn with_file(&self, change: impl FnOnce(&mut File)) {
        let Medium::Disk(file) = &mut self.shelf().medium else { panic!("it is in memory") };
        change(file);
    }
}

fn failure(folder: &Path, action: &str, error: io::Error) -> Error {
    Error::Io(format!("cannot {action} the scratch folder {}: {error}", folder.display()))
}

impl Shelf {
    fn take_page(&mut self, size: usize, control: &Control) -> Result<usize> {
        if let Some(page) = self.free.pop() {
            return Ok(page);
        }
        if let Medium::Memory(buffers) = &mut self.medium
            && self.len.is_multiple_of(PAGES_A_BUFFER)
        {
            buffers.push(Buffer::new(PAGES_A_BUFFER * size, 0, control)?);
        }
        self.len += 1;
        Ok(self.len - 1)
    }
}

impl Medium {
    /// Within one page of `size` bytes.
    fn write(&mut self, place: usize, size: usize, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Memory(buffers) => at(buffers, place, size)[..bytes.len()].copy_from_slice(bytes),
            Self::Disk(file) => {
                file.seek(SeekFrom::Start(place as u64))?;
                file.write_all(bytes)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, place: usize, size: usize, into: &mut [u8]) -> io::Result<()> {
        match self {
            Self::Memory(buffers) => into.copy_from_slice(&at(buffers, place, size)[..into.len()]),
            Self::Disk(file) => {
                file.seek(SeekFrom::Start(place as u64))?;
                file.read_exact(into)?;
            }
        }
        Ok(())
    }
}

fn at(buffers: &mut [Buffer], place: usize, size: usize) -> &mut [u8] {
    let each = PAGES_A_BUFFER * size;
    &mut buffers[place / each].words_mut()[place % each..]
}
