//! Memory for counts, within the budget.

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::{Bytes, Control, Error, Reservation, Result};

/// Smaller buffers come from the heap, since a process may hold only so many mappings.
const SMALLEST_MAPPING: usize = 1 << 17;

/// A mapping that is a multiple of this keeps its large pages when it moves.
const LARGE_PAGE: usize = 2 << 20;

/// Zeroed memory whose pages cost nothing until they are written.
pub(super) struct Buffer {
    storage: Storage,
    bytes: usize,
    memory: Reservation,
}

enum Storage {
    Heap(Vec<u64>),
    Mapped(MmapMut),
}

impl Buffer {
    /// `bytes` to use, and `padding` that is hardly written.
    pub fn new(bytes: usize, padding: usize, control: &Control) -> Result<Self> {
        let (memory, total) = (control.reserve(bytes as u64)?, bytes.saturating_add(padding));
        if total < SMALLEST_MAPPING {
            return Ok(Self { storage: Storage::Heap(vec![0; total.div_ceil(8)]), bytes, memory });
        }
        let map = MmapMut::map_anon(total.div_ceil(8).saturating_mul(8))
            .map_err(|_| refused(bytes, control))?;
        advise(&map, bytes);
        Ok(Self { storage: Storage::Mapped(map), bytes, memory })
    }

    /// Makes it at least as large as such a new one, and keeps what it holds.
    pub fn grow(&mut self, bytes: usize, padding: usize, control: &Control) -> Result<()> {
        let (len, least) = (self.words::<u8>().len(), bytes.saturating_add(padding));
        let bytes = bytes.max(self.bytes);
        let unit = if bytes >= 2 * LARGE_PAGE { LARGE_PAGE } else { 8 };
        let total = least.max(bytes).div_ceil(unit).saturating_mul(unit);
        match &mut self.storage {
            _ if least <= len => self.memory.resize(bytes as u64)?,
            #[cfg(target_os = "linux")]
            Storage::Mapped(map) => {
                self.memory.resize(bytes as u64)?;
                // A copy would hold both arrays at once, and so undo what one array saves.
                let options = memmap2::RemapOptions::new().may_move(true);
                #[allow(unsafe_code)]
                // SAFETY: the mapping has no file, so it cannot pass the end of one.
                unsafe { map.remap(total, options) }.map_err(|_| refused(bytes, control))?;
                advise(map, bytes);
            }
            _ => {
                let mut larger = Self::new(bytes, total - bytes, control)?;
                larger.words_mut::<u8>()[..len].copy_from_slice(self.words());
                *self = larger;
            }
        }
        self.bytes = bytes;
        Ok(())
    }

    pub fn words<W: Pod>(&self) -> &[W] {
        match &self.storage {
            Storage::Heap(words) => bytemuck::cast_slice(words),
            Storage::Mapped(map) => bytemuck::cast_slice(map),
        }
    }

    pub fn words_mut<W: Pod>(&mut self) -> &mut [W] {
        match &mut self.storage {
            Storage::Heap(words) => bytemuck::cast_slice_mut(words),
            Storage::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

/// Large pages make the first touch several times cheaper. It is only advice.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn advise(map: &MmapMut, bytes: usize) {
    #[cfg(target_os = "linux")]
    if bytes >= 2 * LARGE_PAGE {
        let _ = map.advise(memmap2::Advice::HugePage);
    }
}

fn refused(bytes: usize, control: &Control) -> Error {
    Error::Memory { needed: Bytes(bytes as u64), budget: Bytes(control.budget()) }
}
