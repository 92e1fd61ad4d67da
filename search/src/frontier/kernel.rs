//! The hot loop: runs a program from one array of counts into the next.
//!
//! The new layer is cut along its diagram into chunks. Each is summed in a scratch array that
//! stays in cache, and is then written out once, so threads never share a count and the new layer
//! is never zeroed or read.

use std::cell::RefCell;
use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::layer::Set;
use super::links::{Body, Link};
use super::program::{CHUNK, Pair, Program, REACH};
use super::word::{Finish, Peak, Word};
use crate::{Control, Result};

/// Counts of up to this many words have a loop of their own.
pub(super) const MOST_UNROLLED: usize = 6;

/// Fewer words than this are not worth handing to another thread.
const GRAIN: usize = 1 << 16;

thread_local! {
    /// All zeros between uses.
    static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// One step to be run.
pub(super) struct Transfer<'a, W> {
    pub program: &'a Program,
    /// If `words` is at most [`MOST_UNROLLED`], [`REACH`] spare counts follow the layer. They let
    /// the compiler drop the bounds checks.
    pub old: &'a [W],
    /// Words in each count.
    pub words: usize,
    pub finish: Finish,
    pub arch: Arch,
    pub control: &'a Control,
}

impl<W: Word> Transfer<'_, W> {
    /// Overwrites `new`. The caller has made sure that no sum overflows.
    pub fn run(&self, new: &mut [W]) -> Result<Peak> {
        let root = &mut self.program.links.root.into_iter().collect();
        self.share(self.program.root, 0, root, new)
    }

    /// `set` is the node of the new layer whose counts are `new`, from rank `start` on.
    fn share(&self, set: Set, start: usize, links: &mut Vec<Link>, new: &mut [W]) -> Result<Peak> {
        if new.len() <= GRAIN.max(CHUNK * self.words) {
            self.control.check()?;
            return Ok(SCRATCH.with_borrow_mut(|scratch| {
                let counts =
                    if self.words <= MOST_UNROLLED { 2 * CHUNK * self.words } else { new.len() };
                scratch.resize(scratch.len().max(counts + 8), 0);
                let aligned = scratch.as_ptr().align_offset(64).min(8);
                self.descend(
                    set,
                    start,
                    links,
                    0,
                    new,
                    bytemuck::cast_slice_mut(&mut scratch[aligned..]),
                )
            }));
        }
        let (halves, first) = self.program.cuts[set as usize];
        let (low, high) = new.split_at_mut(first * self.words);
        let half = |set, start, new: &mut [W]| {
            let mut inner = Vec::new();
            links.iter().for_each(|&link| {
                self.clip(link, start..start + new.len() / self.words, &mut inner)
            });
            self.share(set, start, &mut inner, new)
        };
        let (low, high) =
            rayon::join(|| half(halves[0], start, low), || half(halves[1], start + first, high));
        Ok(low?.max(high?))
    }

    /// The same on one thread. `stack[base..]` holds the links into `new`.
    fn descend(
        &self,
        set: Set,
        start: usize,
        stack: &mut Vec<Link>,
        base: usize,
        new: &mut [W],
        scratch: &mut [W],
    ) -> Peak {
        if new.len() <= CHUNK * self.words {
            return self.arch.dispatch(Chunk {
                transfer: self,
                links: &stack[base..],
                start,
                new,
                scratch,
            });
        }
        let (halves, first) = self.program.cuts[set as usize];
        let (low, high) = new.split_at_mut(first * self.words);
        let (top, mut peak) = (stack.len(), Peak::default());
        for (set, start, new) in [(halves[0], start, low), (halves[1], start + first, high)] {
            for link in base..top {
                self.clip(stack[link], start..start + new.len() / self.words, stack);
            }
            peak = peak.max(self.descend(set, start, stack, top, new, scratch));
            stack.truncate(top);
        }
        peak
    }

    /// Appends the additions of `link` that land on `ranks`.
    fn clip(&self, link: Link, ranks: Range<usize>, out: &mut Vec<Link>) {
        let links = &self.program.links;
        let len = match link.body {
            Body::Run(len) => len as usize,
            Body::Fork(fork) => links.forks[fork as usize].to_len,
        };
        let (to, end) = (link.to.max(ranks.start), (link.to + len).min(ranks.end));
        match link.body {
            _ if to >= end => {}
            _ if end - to == len => out.push(link),
            Body::Run(_) => {
                out.push(Link {
                    from: link.from + (to - link.to),
                    to,
                    body: Body::Run((end - to) as u32),
                });
            }
            Body::Fork(fork) => {
                links
                    .inside(fork)
                    .iter()
                    .for_each(|inner| self.clip(inner.within(link), ranks.clone(), out));
            }
        }
    }
}

/// Compiled once for each instruction set, and chosen at run time.
struct Chunk<'a, W> {
    transfer: &'a Transfer<'a, W>,
    links: &'a [Link],
    start: usize,
    new: &'a mut [W],
    scratch: &'a mut [W],
}

impl<W: Word> WithSimd for Chunk<'_, W> {
    type Output = Peak;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Peak {
        match self.transfer.words {
            1 => self.sum::<1>(),
            _ if !W::HAS_LIMBS => unreachable!("only exact counts have several words"),
            2 => self.sum::<2>(),
            3 => self.sum::<3>(),
            4 => self.sum::<4>(),
            5 => self.sum::<5>(),
            MOST_UNROLLED => self.sum::<MOST_UNROLLED>(),
            _ => self.sum::<0>(),
        }
    }
}

impl<W: Word> Chunk<'_, W> {
    /// `N` is the number of words in a count, or 0 for any number.
    #[inline(always)]
    fn sum<const N: usize>(self) -> Peak {
        let Transfer { program, old, finish, .. } = *self.transfer;
        let words = if N == 0 { self.transfer.words } else { N };
        // An explicit stack, since a recursive call would lose the instruction set.
        let mut stack: Vec<Link> = Vec::with_capacity(64);
        stack.extend(self.links.iter().rev());
        while let Some(link) = stack.pop() {
            let (old, sums) =
                (&old[link.from * words..], &mut self.scratch[(link.to - self.start) * words..]);
            match link.body {
                Body::Run(len) => add(&old[..len as usize * words], sums),
                Body::Fork(fork) => match &program.scripts[fork as usize] {
                    Some(script) => {
                        let span = |range: &Range<u32>| range.start as usize..range.end as usize;
                        add_pairs::<W, N>(&program.pairs[span(&script.pairs)], words, old, sums);
                        for &(pair, len) in &program.runs[span(&script.runs)] {
                            let (from, to) = ranks(pair);
                            add(
                                &old[from * words..][..len as usize * words],
                                &mut sums[to * words..],
                            );
                        }
                    }
                    None => stack.extend(
                        program.links.inside(fork).iter().rev().map(|inner| inner.within(link)),
                    ),
                },
            }
        }
        finish.drain(&mut self.scratch[..self.new.len()], self.new, words)
    }
}

#[inline(always)]
fn ranks(pair: Pair) -> (usize, usize) {
    (pair as usize >> 16, pair as usize % CHUNK)
}

#[inline(always)]
fn add<W: Word>(counts: &[W], sums: &mut [W]) {
    sums[..counts.len()].iter_mut().zip(counts).for_each(|(sum, &count)| *sum = *sum + count);
}

#[inline(always)]
fn add_pairs<W: Word, const N: usize>(pairs: &[Pair], words: usize, old: &[W], sums: &mut [W]) {
    if N == 0 {
        for (from, to) in pairs.iter().copied().map(ranks) {
            add(&old[from * words..][..words], &mut sums[to * words..]);
        }
        return;
    }
    let (old, sums) = (&old.as_chunks::<N>().0[..REACH], &mut sums.as_chunks_mut::<N>().0[..CHUNK]);
    for (from, to) in pairs.iter().copied().map(ranks) {
        let (count, sum) = (old[from], sums[to]);
        sums[to] = std::array::from_fn(|word| sum[word] + count[word]);
    }
}
