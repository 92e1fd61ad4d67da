//! Shares the search out among threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::bits::Bits;
use super::crown::Crown;
use super::memo::Memo;
use super::progress::Progress;
use super::space::Space;
use super::walk::{Shared, Walker};
use super::width::Job;
use super::{Options, Stats, Subtree};
use crate::{Control, Result};

/// Enough that the last task to finish is a small part of a thread's work.
const TASKS_PER_THREAD: usize = 256;

/// Counts each group of subtrees, and tells `done` its index and sum.
pub(super) struct Count<'a> {
    pub groups: Vec<&'a [Subtree]>,
    pub options: &'a Options,
    pub done: &'a (dyn Fn(usize, BigUint) + Sync),
}

/// The part of a group that has been counted.
#[derive(Default)]
struct Partial {
    sum: BigUint,
    tips: usize,
    live_tips: Vec<usize>,
}

impl Job for Count<'_> {
    type Output = Stats;

    fn run<C: Bits, U: Bits>(self, space: &Space<C, U>, control: &Control) -> Result<Stats> {
        let Self { groups, options, done } = self;
        let threads = rayon::current_num_threads();
        let tips = (TASKS_PER_THREAD * threads).div_ceil(groups.len().max(1));
        let mut stats = Stats::default();
        let (mut crowns, mut tasks) = (Vec::new(), Vec::new());
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for (group, roots) in groups.iter().enumerate() {
            let mut crown = Crown::grow(space, roots, tips, !options.no_memo, &mut stats, control)?;
            crown.tips.shuffle(&mut random);
            tasks.extend(crown.tips.iter().map(|&tip| (group, tip)));
            if crown.tips.is_empty() {
                done(group, BigUint::ZERO);
            }
            crowns.push((crown, Mutex::new(Partial::default())));
        }
        // The rest is for the stacks, and for what the allocator wastes as tables grow.
        let memo = (!options.no_memo).then(|| Memo::new(control.available() / 8 * 7, control));
        let shared = Shared {
            space,
            memo: memo.transpose()?,
            modulus: options.modulus.as_ref(),
            control,
            progress: Progress::new(tasks.len()),
        };
        let next = AtomicUsize::new(0);
        let work = |seat| {
            let mut walker = Walker::new(&shared, seat)?;
            while let Some(&(group, tip)) = tasks.get(next.fetch_add(1, Relaxed)) {
                let (crown, partial) = &crowns[group];
                let node = &crown.nodes[tip];
                let count = walker.count(node.state.clone(), node.placed)?;
                let mut partial = partial.lock().expect("no thread panics");
                partial.sum += count.to_big() * node.weight;
                partial.tips += 1;
                partial.live_tips.extend((!count.is_zero()).then_some(tip));
                if partial.tips == crown.tips.len() {
                    let sum = std::mem::take(&mut partial.sum);
                    done(group, shared.modulus.map_or(sum.clone(), |modulus| sum % modulus));
                }
                drop(partial);
                walker.finish_task()?;
            }
            Ok(walker.into_stats())
        };
        let work = |seat| work(seat).inspect_err(|_| next.store(tasks.len(), Relaxed));
        // On a narrow board every thread would walk the same few states.
        let is_narrow = crowns.iter().all(|(crown, _)| crown.is_narrow);
        stats += in_parallel(if is_narrow { 1 } else { threads.min(tasks.len()) }, &work)?;
        for (crown, partial) in &crowns {
            stats.live_nodes +=
                crown.ancestors(&partial.lock().expect("no thread panics").live_tips);
        }
        stats.memo_evictions = shared.memo.as_ref().map_or(0, Memo::evictions);
        Ok(stats)
    }
}

/// Takes a `dyn` so that rayon's machinery is compiled once, not once for each width.
fn in_parallel(seats: usize, work: &(dyn Fn(usize) -> Result<Stats> + Sync)) -> Result<Stats> {
    (0..seats)
        .into_par_iter()
        .with_max_len(1)
        .map(work)
        .try_reduce(Stats::default, |a, b| Ok(a + b))
}

/// Divides `roots` into at least so many subtrees, if the search is that wide.
pub(super) struct Split<'a> {
    pub roots: &'a [Subtree],
    pub at_least: usize,
    pub merge: bool,
}

impl Job for Split<'_> {
    type Output = Vec<Subtree>;

    fn run<C: Bits, U: Bits>(self, space: &Space<C, U>, control: &Control) -> Result<Vec<Subtree>> {
        let Self { roots, at_least, merge } = self;
        let crown = Crown::grow(space, roots, at_least, merge, &mut Stats::default(), control)?;
        let placements: usize = crown.tips.iter().map(|&tip| crown.nodes[tip].placed).sum();
        let _memory = control.reserve(4 * placements as u64)?;
        Ok(crown.tips.iter().map(|&tip| crown.subtree(tip, roots)).collect())
    }
}
