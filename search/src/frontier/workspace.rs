//! The arrays that hold a block between steps that are taken together: two for each busy thread.

use std::sync::Mutex;

use super::buffer::Buffer;
use super::kernel::MOST_UNROLLED;
use super::lanes::VECTOR_BYTES;
use super::program::REACH;
use crate::{Control, Error};

/// Larger blocks take more steps together, but leave the third-level cache. From 1 to 4 MiB, the
/// time for tetrominoes and for monomers and dominoes changed by about a tenth.
const ARRAY_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Workspace(Mutex<Vec<[Buffer; 2]>>);

impl Workspace {
    /// Smaller layers stay in cache without it.
    pub const LEAST_LAYER_BYTES: usize = ARRAY_BYTES;

    /// The most that so many threads take.
    pub fn bytes(threads: usize) -> u64 {
        (2 * ARRAY_BYTES * threads) as u64
    }

    /// The most states in a block, if a count has so many bytes. In lanes, a state takes a vector.
    pub fn block(count_bytes: usize) -> usize {
        ARRAY_BYTES / VECTOR_BYTES.max(2 * count_bytes)
    }

    /// Whether the budget has room for the arrays that are still to be made.
    pub fn is_affordable(&self, control: &Control) -> bool {
        let missing = rayon::current_num_threads().saturating_sub(self.idle().len());
        Self::bytes(missing) <= control.available()
    }

    /// Arrays for any block, and of at least so many `bytes`, since counts may gain words on the way.
    pub fn lend<R, E: From<Error>>(
        &self,
        bytes: usize,
        control: &Control,
        work: impl FnOnce([&mut [u8]; 2]) -> Result<R, E>,
    ) -> Result<R, E> {
        let padding = REACH * MOST_UNROLLED * size_of::<u64>();
        let array = || Buffer::new(ARRAY_BYTES, padding, control);
        let idle = self.idle().pop();
        let mut arrays = match idle {
            Some(arrays) => arrays,
            None => [array()?, array()?],
        };
        if bytes > ARRAY_BYTES {
            arrays.iter_mut().try_for_each(|array| array.grow(bytes, padding, control))?;
        }
        let outcome = work(arrays.each_mut().map(Buffer::words_mut));
        self.idle().push(arrays);
        outcome
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<[Buffer; 2]>> {
        self.0.lock().expect("no holder panics")
    }
}
