//! Memory for counts, within the budget.

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::{Bytes, Control, Error, Reservation, Result};

/// Smaller buffers come from the heap, since a process may hold only so many mappings.
const SMALLEST_MAPPING: usize = 1 << 17;

/// Zeroed memory whose pages cost nothing until they are written.
pub(super) struct Buffer {
    storage: Storage,
    _memory: Reservation,
}

enum Storage {
    Heap(Vec<u64>),
    Mapped(MmapMut),
}

impl Buffer {
    /// `bytes` to use, and `padding` after them that is never written.
    pub fn new(bytes: usize, padding: usize, control: &Control) -> Result<Self> {
        let _memory = control.reserve(bytes as u64)?;
        let total = bytes.saturating_add(padding);
        if total < SMALLEST_MAPPING {
            return Ok(Self { storage: Storage::Heap(vec![0; total.div_ceil(8)]), _memory });
        }
        let refused =
            |_| Error::Memory { needed: Bytes(bytes as u64), budget: Bytes(control.budget()) };
        let map = MmapMut::map_anon(total.div_ceil(8).saturating_mul(8)).map_err(refused)?;
        // Large pages make the first touch several times cheaper. It is only advice.
        #[cfg(target_os = "linux")]
        if bytes >= 4 << 20 {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { storage: Storage::Mapped(map), _memory })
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
