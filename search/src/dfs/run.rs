//! Shares the search out among threads.

use std::mem::take;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tilecount_bitboard::bits::Bits;

use super::layout::Layout;
use super::memo::Memo;
use super::number::Number;
use super::progress::Progress;
use super::space::Space;
use super::task_tree::TaskTree;
use super::walk::{Shared, Walker};
use super::weighted::Elements;
use super::width::Job;
use super::{Options, Stats, Subtree};
use crate::{Control, Result};

/// Enough that the last task to finish is a small part of a thread's work.
const TASKS_PER_THREAD: usize = 256;

/// Adds up each group of subtrees, and tells `done` its index and sum.
pub(super) struct Sum<'a> {
    pub groups: Vec<&'a [Subtree]>,
    pub options: &'a Options,
    /// `None` for a plain count.
    pub elements: Option<&'a dyn Elements>,
    pub done: &'a (dyn Fn(usize, Number) + Sync),
}

/// The part of a group that has been searched.
#[derive(Default)]
struct Partial {
    leaves: usize,
    live_leaves: Vec<usize>,
    /// The sum so far of a plain count.
    count: BigUint,
    /// In a weighted sum, the value of each live leaf.
    values: Vec<(usize, Number)>,
}

impl Job for Sum<'_> {
    type Output = Stats;

    fn run<C: Bits, U: Bits>(
        self,
        layout: &Layout,
        space: Space<C, U>,
        control: &Control,
    ) -> Result<Stats> {
        let (Self { groups, options, elements, done }, space) = (self, &space);
        let threads = rayon::current_num_threads();
        let leaves = (TASKS_PER_THREAD * threads).div_ceil(groups.len().max(1));
        let mut stats = Stats::default();
        let (mut trees, mut tasks) = (Vec::new(), Vec::new());
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for (group, roots) in groups.iter().enumerate() {
            let mut tree =
                TaskTree::grow(layout, space, roots, leaves, options, &mut stats, control)?;
            tree.leaves.shuffle(&mut random);
            tasks.extend(tree.leaves.iter().map(|&leaf| (group, leaf)));
            if tree.leaves.is_empty() {
                done(group, Number::ZERO);
            }
            trees.push((tree, Mutex::new(Partial::default())));
        }
        // The rest is for the stacks, and for what the allocator wastes.
        let memo = (!options.no_memo).then(|| Memo::new(control.available() / 8 * 7, control));
        let shared = Shared {
            layout,
            space,
            memo: memo.transpose()?,
            options,
            elements,
            control,
            progress: Progress::new(tasks.len()),
        };
        let next = AtomicUsize::new(0);
        let work = |seat| {
            let mut walker = Walker::new(&shared, seat)?;
            while let Some(&(group, leaf)) = tasks.get(next.fetch_add(1, Relaxed)) {
                let (tree, partial) = &trees[group];
                let task = &tree.nodes[leaf];
                let count = walker.count(task.node.clone())?;
                let mut partial = partial.lock().expect("no thread panics");
                partial.leaves += 1;
                if !count.is_zero() {
                    partial.live_leaves.push(leaf);
                    match elements {
                        None => partial.count += count.to_big() * task.weight,
                        Some(_) => partial.values.push((leaf, count)),
                    }
                }
                if partial.leaves == tree.leaves.len() {
                    let sum = match elements {
                        None => Number::from_big(take(&mut partial.count)),
                        Some(elements) => {
                            tree.weigh(groups[group], take(&mut partial.values), elements)
                        }
                    };
                    done(group, sum);
                }
                drop(partial);
                walker.finish_task()?;
            }
            Ok(walker.into_stats())
        };
        let work = |seat| work(seat).inspect_err(|_| next.store(tasks.len(), Relaxed));
        // On a narrow board every thread would walk the same few states.
        let is_narrow = trees.iter().all(|(tree, _)| tree.is_narrow);
        stats += in_parallel(if is_narrow { 1 } else { threads.min(tasks.len()) }, &work)?;
        for (tree, partial) in &trees {
            stats.live_nodes +=
                tree.ancestors(&partial.lock().expect("no thread panics").live_leaves);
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
    pub options: &'a Options,
}

impl Job for Split<'_> {
    type Output = Vec<Subtree>;

    fn run<C: Bits, U: Bits>(
        self,
        layout: &Layout,
        space: Space<C, U>,
        control: &Control,
    ) -> Result<Vec<Subtree>> {
        let Self { roots, at_least, options } = self;
        let tree = TaskTree::grow(
            layout,
            &space,
            roots,
            at_least,
            options,
            &mut Stats::default(),
            control,
        )?;
        let placements: usize =
            tree.leaves.iter().map(|&leaf| tree.nodes[leaf].node.depth as usize).sum();
        let _memory = control.reserve(4 * placements as u64)?;
        Ok(tree.leaves.iter().map(|&leaf| tree.subtree(leaf, roots)).collect())
    }
}
