//! The hot loop: runs a program from one array of counts into the next.
//!
//! The new layer is cut along its diagram into chunks. Each is zeroed, summed and finished while
//! it is in cache, so threads never share a count and no count goes to memory twice.

use std::cell::RefCell;
use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::layer::{EMPTY, Set};
use super::links::{Body, Link};
use super::program::{CHUNK, Pair, Program, REACH};
use super::word::{Finish, Peak, Word};

/// Counts of up to this many words have a loop of their own.
pub(super) const MOST_UNROLLED: usize = 6;

thread_local! {
    /// For a chunk that has too little room after it.
    static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// The states under one node of the new layer, and the additions that they receive.
pub(super) struct Part {
    set: Set,
    /// The rank of the first state.
    pub start: usize,
    pub len: usize,
    pub links: Vec<Link>,
}

impl Part {
    pub fn whole(program: &Program) -> Self {
        Self {
            set: program.root,
            start: 0,
            len: program.len,
            links: program.links.root.into_iter().collect(),
        }
    }

    /// The first variable that is set in any of the states.
    pub fn var(&self, program: &Program) -> u32 {
        program.cuts[self.set.index()].0.var
    }

    /// The states with `var` clear and those with it set. It is not below [`Part::var`].
    pub fn halves(&self, program: &Program, var: u32) -> (Self, Self) {
        let (node, first) = program.cuts[self.set.index()];
        let (halves, first) =
            if node.var == var { (node.halves, first) } else { ([self.set, EMPTY], self.len) };
        let half = |set, start, len| {
            let mut links = Vec::with_capacity(self.links.len() + 2);
            self.links
                .iter()
                .for_each(|&link| program.links.clip(link, start..start + len, &mut links));
            Self { set, start, len, links }
        };
        (half(halves[0], self.start, first), half(halves[1], self.start + first, self.len - first))
    }
}

/// One step to be run on one thread.
pub(super) struct Transfer<'a> {
    pub program: &'a Program,
    /// If `words` is at most [`MOST_UNROLLED`], [`REACH`] spare counts follow the last that is
    /// needed. They let the compiler drop the bounds checks.
    pub old: &'a [u8],
    /// The rank that `old` starts at.
    pub first_rank: usize,
    /// Words in each count.
    pub words: usize,
    pub finish: Finish,
    pub arch: Arch,
}

impl Transfer<'_> {
    /// Overwrites the start of `new` with the counts of `part`. Unless `W` saturates, the caller has
    /// made sure that no sum overflows.
    pub fn run<W: Word>(&self, mut part: Part, new: &mut [u8]) -> Peak {
        let ranks = part.start..part.start + part.len;
        self.descend::<W>(part.set, ranks, &mut part.links, 0, bytemuck::cast_slice_mut(new))
    }

    /// `stack[base..]` holds the links into the counts of `set`, with which `new` starts.
    fn descend<W: Word>(
        &self,
        set: Set,
        ranks: Range<usize>,
        stack: &mut Vec<Link>,
        base: usize,
        new: &mut [W],
    ) -> Peak {
        if ranks.len() <= CHUNK {
            return self.chunk(&stack[base..], ranks, new);
        }
        let (node, first) = self.program.cuts[set.index()];
        let (top, mut peak) = (stack.len(), Peak::default());
        for (set, half) in node.halves.into_iter().zip([0..first, first..ranks.len()]) {
            let ranks = ranks.start + half.start..ranks.start + half.end;
            for link in base..top {
                self.program.links.clip(stack[link], ranks.clone(), stack);
            }
            peak =
                peak.max(self.descend(set, ranks, stack, top, &mut new[half.start * self.words..]));
            stack.truncate(top);
        }
        peak
    }

    fn chunk<W: Word>(&self, links: &[Link], ranks: Range<usize>, new: &mut [W]) -> Peak {
        let (start, len) = (ranks.start, ranks.len() * self.words);
        let sum =
            |sums: &mut [W]| self.arch.dispatch(Chunk { transfer: self, links, start, len, sums });
        let has_pairs = links.iter().any(|link| matches!(link.body, Body::Fork(_)));
        let room =
            len + if has_pairs && self.words <= MOST_UNROLLED { CHUNK * self.words } else { 0 };
        if new.len() >= room {
            return sum(new);
        }
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.resize(scratch.len().max(room), 0);
            let scratch = bytemuck::cast_slice_mut(scratch);
            let peak = sum(scratch);
            new[..len].copy_from_slice(&scratch[..len]);
            peak
        })
    }
}

/// Compiled once for each instruction set, and chosen at run time.
struct Chunk<'a, W> {
    transfer: &'a Transfer<'a>,
    links: &'a [Link],
    start: usize,
    len: usize,
    /// `len` words to write, and [`CHUNK`] spare counts for the same reason as [`Transfer::old`].
    sums: &'a mut [W],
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
        let Transfer { program, old, first_rank, finish, .. } = *self.transfer;
        let words = if N == 0 { self.transfer.words } else { N };
        let old: &[W] = bytemuck::cast_slice(old);
        // Words from here on hold nothing yet, so a first run into them is a plain copy.
        let mut written = 0;
        // An explicit stack, since a recursive call would lose the instruction set.
        let mut stack: Vec<Link> = Vec::with_capacity(64);
        stack.extend(self.links.iter().rev());
        while let Some(link) = stack.pop() {
            let (old, to) =
                (&old[(link.from - first_rank) * words..], (link.to - self.start) * words);
            match link.body {
                Body::Run(len) => {
                    let counts = &old[..len as usize * words];
                    if to >= written {
                        zero_until(self.sums, &mut written, to);
                        copy(counts, &mut self.sums[to..]);
                        written += counts.len();
                    } else {
                        zero_until(self.sums, &mut written, to + counts.len());
                        add(counts, &mut self.sums[to..]);
                    }
                }
                Body::Fork(fork) => match &program.scripts[fork as usize] {
                    Some(script) => {
                        if written < self.len {
                            zero_until(
                                self.sums,
                                &mut written,
                                to + program.links.forks[fork as usize].to_len * words,
                            );
                        }
                        let sums = &mut self.sums[to..];
                        add_pairs::<W, N>(program.pairs_of(script), words, old, sums);
                        for &(pair, len) in program.runs_of(script) {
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
        zero_until(self.sums, &mut written, self.len);
        finish.apply(&mut self.sums[..self.len], words)
    }
}

#[inline(always)]
fn zero_until<W: Word>(sums: &mut [W], written: &mut usize, end: usize) {
    if *written < end {
        sums[*written..end].fill(W::zeroed());
        *written = end;
    }
}

#[inline(always)]
pub(super) fn ranks(pair: Pair) -> (usize, usize) {
    (pair as usize >> 16, pair as usize % CHUNK)
}

/// Adding a hidden zero keeps this a vector loop. As a call to `memcpy` it made some whole counts
/// a third slower on an AMD EPYC.
#[inline(always)]
fn copy<W: Word>(counts: &[W], sums: &mut [W]) {
    let zero = std::hint::black_box(W::zeroed());
    for (sum, &count) in sums[..counts.len()].iter_mut().zip(counts) {
        *sum = zero + count;
    }
}

#[inline(always)]
fn add<W: Word>(counts: &[W], sums: &mut [W]) {
    for (sum, &count) in sums[..counts.len()].iter_mut().zip(counts) {
        *sum = *sum + count;
    }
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
    // Plain loops, since a closure that is not inlined brings the bounds checks back.
    let (batches, rest) = pairs.as_chunks::<8>();
    for batch in batches {
        for &pair in batch {
            add_pair(pair, old, sums);
        }
    }
    for &pair in rest {
        add_pair(pair, old, sums);
    }
}

#[inline(always)]
fn add_pair<W: Word, const N: usize>(pair: Pair, old: &[[W; N]], sums: &mut [[W; N]]) {
    let (from, to) = ranks(pair);
    let (count, mut sum) = (old[from], sums[to]);
    add(&count, &mut sum);
    sums[to] = sum;
}
