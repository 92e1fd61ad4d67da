//! The hot loop: runs a program from one array of counts into the next.
//!
//! The new layer is cut along its diagram into chunks. Each is summed and finished while it is in
//! cache, so threads never share a count and no count goes to memory twice.

use std::cell::RefCell;
use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::cutter::Part;
use super::layer::Set;
use super::links::{Body, Link};
use super::program::{CHUNK, Pair, Program, REACH};
use super::sums::{Run, SumOfRuns, add};
use super::word::{Finish, Peak, Word};

/// Counts of up to this many words have a loop of their own.
pub(super) const MOST_UNROLLED: usize = 6;

/// A run of this many bytes is worth sorting among the others, to be summed with them.
const LONG_RUN_BYTES: usize = 2048;

thread_local! {
    /// For a chunk that has too little room after it.
    static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// One step to be run on one thread.
pub(super) struct Transfer<'a> {
    pub program: &'a Program,
    /// If `words` is at most [`MOST_UNROLLED`], [`REACH`] spare states follow the last that is
    /// needed. They let the compiler drop the bounds checks.
    pub old: &'a [u8],
    /// The rank that `old` starts at.
    pub first_rank: usize,
    /// Words in each count.
    pub words: usize,
    /// Counts for each state, side by side. If there are several, they fill a vector.
    pub lanes: usize,
    pub finish: Finish,
    /// Whether the new counts are written past the cache.
    pub streams: bool,
    /// A bound on their top words, which saves measuring those.
    pub top: Option<u64>,
    pub arch: Arch,
}

/// Kept from chunk to chunk, to spare the allocator.
#[derive(Default)]
struct Lists {
    /// The links into each node on the way down to the chunk.
    links: Vec<Link>,
    /// The chunk's long runs, and its other runs and scripts.
    long: Vec<Run>,
    short: Vec<Link>,
}

impl Transfer<'_> {
    /// Overwrites the start of `new` with the counts of `part`. Unless `W` saturates, the caller has
    /// made sure that no sum overflows.
    pub fn run<W: Word>(&self, part: Part, new: &mut [u8]) -> Peak {
        let (ranks, new) = (part.ranks(), bytemuck::cast_slice_mut(new));
        let mut lists = Lists { links: part.links, ..Lists::default() };
        self.descend::<W>(part.set, ranks, &mut lists, 0, new)
    }

    /// Words for each state.
    fn width(&self) -> usize {
        self.words * self.lanes
    }

    /// `lists.links[base..]` holds the links into the counts of `set`, with which `new` starts.
    fn descend<W: Word>(
        &self,
        set: Set,
        ranks: Range<usize>,
        lists: &mut Lists,
        base: usize,
        new: &mut [W],
    ) -> Peak {
        if ranks.len() <= CHUNK {
            return self.chunk(lists, base, ranks, new);
        }
        let is_run = |link: &Link| matches!(link.body, Body::Run(_));
        if self.is_direct() && lists.links[base..].iter().all(is_run) {
            self.sort_out(lists, base, ranks.start, 0);
            return self.direct(&mut lists.long, &mut new[..ranks.len() * self.width()]);
        }
        let (node, first) = self.program.cuts[set.index()];
        let (top, mut peak) = (lists.links.len(), Peak::default());
        for (set, half) in node.halves.into_iter().zip([0..first, first..ranks.len()]) {
            let ranks = ranks.start + half.start..ranks.start + half.end;
            for link in base..top {
                self.program.links.clip(lists.links[link], ranks.clone(), &mut lists.links);
            }
            peak = peak.max(self.descend(
                set,
                ranks,
                lists,
                top,
                &mut new[half.start * self.width()..],
            ));
            lists.links.truncate(top);
        }
        peak
    }

    fn chunk<W: Word>(
        &self,
        lists: &mut Lists,
        base: usize,
        ranks: Range<usize>,
        new: &mut [W],
    ) -> Peak {
        let (width, len) = (self.width(), ranks.len() * self.width());
        self.sort_out(lists, base, ranks.start, LONG_RUN_BYTES.div_ceil(width * size_of::<W>()));
        let has_pairs = !lists.short.is_empty() && self.words <= MOST_UNROLLED;
        let room = len + if has_pairs { CHUNK * width } else { 0 };
        if self.is_direct() && lists.short.is_empty() {
            return self.direct(&mut lists.long, &mut new[..len]);
        }
        let mut sum =
            |sums: &mut [W]| self.arch.dispatch(Chunk { transfer: self, lists, len, sums });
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

    /// Whether a sum of runs needs no second look, to finish it or to measure it.
    fn is_direct(&self) -> bool {
        matches!(self.finish, Finish::Nothing) && (self.words == 1 || self.top.is_some())
    }

    fn direct<W: Word>(&self, runs: &mut [Run], sums: &mut [W]) -> Peak {
        let (old, streams) = (bytemuck::cast_slice(self.old), self.streams);
        let bound = self.arch.dispatch(SumOfRuns { runs, old, sums, streams });
        match self.top.filter(|_| self.words > 1) {
            Some(top) => Peak { top, lower: bound },
            None => Peak { top: bound, lower: 0 },
        }
    }

    /// Uses up the links from `base` on, into a chunk that starts at rank `start`. Their runs of at
    /// least `least` states become the long ones, and the rest is left in order of its targets.
    fn sort_out(
        &self,
        Lists { links, long, short }: &mut Lists,
        base: usize,
        start: usize,
        least: usize,
    ) {
        let (program, width) = (self.program, self.width());
        long.clear();
        short.clear();
        links[base..].reverse();
        while links.len() > base {
            let whole = links.pop().expect("there is one");
            let link = Link { from: whole.from - self.first_rank, to: whole.to - start, ..whole };
            let mut file = |(from, to): (usize, usize), len: u32| {
                let (from, to) = (link.from + from, link.to + to);
                if len as usize >= least {
                    long.push(Run {
                        from: from * width,
                        to: to * width,
                        len: len as usize * width,
                    });
                }
            };
            match link.body {
                Body::Run(len) if len as usize >= least => file((0, 0), len),
                Body::Run(_) => short.push(link),
                Body::Fork(fork) => match &program.scripts[fork as usize] {
                    Some(script) => {
                        let runs = program.runs_of(script);
                        if script.longest as usize >= least {
                            runs.iter().for_each(|&(pair, len)| file(ranks(pair), len));
                        }
                        if !script.pairs.is_empty()
                            || runs.iter().any(|&(_, len)| (len as usize) < least)
                        {
                            short.push(link);
                        }
                    }
                    None => links.extend(
                        program.links.inside(fork).iter().rev().map(|inner| inner.within(whole)),
                    ),
                },
            }
        }
    }
}

/// Compiled once for each instruction set, and chosen at run time.
struct Chunk<'a, W> {
    transfer: &'a Transfer<'a>,
    lists: &'a mut Lists,
    len: usize,
    /// `len` words to write, and [`CHUNK`] spare states for the same reason as [`Transfer::old`].
    sums: &'a mut [W],
}

impl<W: Word> WithSimd for Chunk<'_, W> {
    type Output = Peak;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, _: S) -> Peak {
        let Transfer { words, finish, .. } = *self.transfer;
        let old: &[W] = bytemuck::cast_slice(self.transfer.old);
        let runs = &mut self.lists.long;
        // Words from here on hold nothing yet.
        let mut written = 0;
        if !runs.is_empty() {
            let sums = &mut self.sums[..self.len];
            self.transfer.arch.dispatch(SumOfRuns { runs, old, sums, streams: false });
            written = self.len;
        }
        match (self.transfer.width(), size_of::<W>()) {
            (1, _) => self.add_short::<1>(old, written),
            (8, 4) => self.add_short::<8>(old, written),
            (4, 8) => self.add_short::<4>(old, written),
            _ if !W::HAS_LIMBS => unreachable!("only exact counts have several words"),
            (2, _) => self.add_short::<2>(old, written),
            (3, _) => self.add_short::<3>(old, written),
            (5, _) => self.add_short::<5>(old, written),
            (MOST_UNROLLED, _) => self.add_short::<MOST_UNROLLED>(old, written),
            _ => self.add_short::<0>(old, written),
        }
        let sums = &mut self.sums[..self.len];
        match words {
            1 => finish.apply(sums, 1),
            _ if !W::HAS_LIMBS => unreachable!("only exact counts have several words"),
            2 => finish.apply(sums, 2),
            3 => finish.apply(sums, 3),
            4 => finish.apply(sums, 4),
            5 => finish.apply(sums, 5),
            MOST_UNROLLED => finish.apply(sums, MOST_UNROLLED),
            _ => finish.apply(sums, words),
        }
    }
}

impl<W: Word> Chunk<'_, W> {
    /// `N` is the number of words for each state, or 0 for any number. Words are zeroed just before
    /// they are added to, unless they are `written`.
    #[inline(always)]
    fn add_short<const N: usize>(&mut self, old: &[W], mut written: usize) {
        let (program, width) =
            (self.transfer.program, if N == 0 { self.transfer.width() } else { N });
        let least = LONG_RUN_BYTES.div_ceil(width * size_of::<W>());
        for link in &self.lists.short {
            let (old, to) = (&old[link.from * width..], link.to * width);
            match link.body {
                Body::Run(len) => {
                    let counts = &old[..len as usize * width];
                    zero_until(self.sums, &mut written, to + counts.len());
                    add(counts, &mut self.sums[to..]);
                }
                Body::Fork(fork) => {
                    let script = program.scripts[fork as usize].as_ref().expect("it was listed");
                    let len = program.links.forks[fork as usize].to_len * width;
                    zero_until(self.sums, &mut written, to + len);
                    let sums = &mut self.sums[to..];
                    add_pairs::<W, N>(program.pairs_of(script), width, old, sums);
                    for &(pair, len) in program.runs_of(script) {
                        let ((from, to), len) = (ranks(pair), len as usize);
                        if len < least {
                            add(&old[from * width..][..len * width], &mut sums[to * width..]);
                        }
                    }
                }
            }
        }
        zero_until(self.sums, &mut written, self.len);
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
