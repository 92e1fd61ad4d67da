//! Blocks side by side, a lane of a vector for each.
//!
//! Steps that touch the last variables add single counts, not runs. But blocks under the same node
//! make the same additions, so with their counts interleaved one addition serves several.

use pulp::{Arch, Simd, WithSimd};

use super::word::Word;

/// The bytes of one state in all lanes.
pub(super) const VECTOR_BYTES: usize = 32;

/// The lanes for counts of so many bytes. Longer counts nearly fill a vector by themselves.
pub(super) fn lanes(count_bytes: usize) -> usize {
    (VECTOR_BYTES / count_bytes).max(1)
}

/// Copies counts of `words` words from `blocks`, one for each lane, to their lanes in `woven`.
pub(super) fn weave<W: Word>(blocks: &[&[W]], words: usize, woven: &mut [W], arch: Arch) {
    arch.dispatch(Weave { blocks, words, woven });
}

/// The reverse. There may be fewer blocks than lanes.
pub(super) fn unweave<W: Word>(woven: &[W], words: usize, blocks: &mut [&mut [W]], arch: Arch) {
    arch.dispatch(Unweave { woven, words, blocks });
}

struct Weave<'a, W> {
    blocks: &'a [&'a [W]],
    words: usize,
    woven: &'a mut [W],
}

impl<W: Word> WithSimd for Weave<'_, W> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        match (size_of::<W>(), self.words) {
            (4, _) => self.run::<8, 1>(),
            (_, 1) => self.run::<4, 1>(),
            _ => self.run::<2, 2>(),
        }
    }
}

impl<W: Word> Weave<'_, W> {
    #[inline(always)]
    fn run<const LANES: usize, const WORDS: usize>(self) {
        let len = self.blocks[0].len() / WORDS;
        let blocks: [&[[W; WORDS]]; LANES] =
            std::array::from_fn(|lane| &self.blocks[lane].as_chunks().0[..len]);
        let woven = &mut self.woven.as_chunks_mut::<WORDS>().0.as_chunks_mut::<LANES>().0[..len];
        for (state, counts) in woven.iter_mut().enumerate() {
            for lane in 0..LANES {
                counts[lane] = blocks[lane][state];
            }
        }
    }
}

struct Unweave<'a, 'b, W> {
    woven: &'a [W],
    words: usize,
    blocks: &'a mut [&'b mut [W]],
}

impl<W: Word> WithSimd for Unweave<'_, '_, W> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        match (size_of::<W>(), self.words) {
            (4, _) => self.run::<8, 1>(),
            (_, 1) => self.run::<4, 1>(),
            _ => self.run::<2, 2>(),
        }
    }
}

impl<W: Word> Unweave<'_, '_, W> {
    #[inline(always)]
    fn run<const LANES: usize, const WORDS: usize>(self) {
        /// States at a time, so that they stay in cache while each lane has its turn.
        const STRETCH: usize = 256;
        let len = self.blocks[0].len() / WORDS;
        let woven = &self.woven.as_chunks::<WORDS>().0.as_chunks::<LANES>().0[..len];
        for (woven, start) in woven.chunks(STRETCH).zip((0..).step_by(STRETCH)) {
            for (lane, block) in self.blocks.iter_mut().enumerate().take(LANES) {
                for (count, counts) in block.as_chunks_mut().0[start..].iter_mut().zip(woven) {
                    *count = counts[lane];
                }
            }
        }
    }
}
