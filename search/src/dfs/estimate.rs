//! A guess at the size of a search, from a sample of each depth.
//!
//! A beam of states stands for all those of its depth. While they all fit in it the figures are
//! exact. After that, the states of the next depth are the beam's children scaled up, less those
//! that the memo would merge. How many those are is judged from the twins within the sample, by Chao's
//! estimate of unseen species.

use foldhash::{HashMap, HashMapExt};

use super::Subtree;
use super::bits::Bits;
use super::space::{Scratch, Space};
use super::state::State;
use super::width::Job;
use crate::{Control, Result};

/// The size of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The states that it will visit. Unless `is_exhaustive`, this is rough: the sample sees little
    /// of what a memo saves, and the figure can be out by a factor of ten or more.
    pub nodes: f64,
    /// Whether the sample held every state.
    pub is_exhaustive: bool,
}

pub(super) struct Sample<'a> {
    pub roots: &'a [Subtree],
    pub merge: bool,
    /// About how many states to expand in all.
    pub effort: usize,
}

impl Job for Sample<'_> {
    type Output = Estimate;

    fn run<C: Bits, U: Bits>(self, space: &Space<C, U>, control: &Control) -> Result<Estimate> {
        let problem = space.layout.problem;
        let depth =
            problem.cells.len() * problem.covers.len() / problem.covers.items().len().max(1);
        let width = (self.effort / depth.max(1)).max(16);
        let mut scratch = Scratch::default();
        let root = |root: &Subtree| space.root(&root.placements, &mut scratch.cuts);
        let mut beam: Vec<State<C, U>> = self.roots.iter().filter_map(root).collect();
        let mut estimate = Estimate { nodes: 0.0, is_exhaustive: true };
        // The number of states that one in the beam stands for.
        let mut scale = 1.0;
        while !beam.is_empty() {
            control.check()?;
            for state in beam.drain(..) {
                let is_visited = space.is_complete(&state) || space.expand(&state, 0, &mut scratch);
                estimate.nodes += if is_visited { scale } else { 0.0 };
            }
            let mut states = scratch.children.len() as f64 * scale;
            if self.merge {
                let mut times =
                    HashMap::<State<C, U>, usize>::with_capacity(scratch.children.len());
                scratch.children.drain(..).for_each(|child| *times.entry(child).or_default() += 1);
                let seen = |n: usize| times.values().filter(|&&times| times == n).count() as f64;
                let (once, twice) = (seen(1), seen(2));
                let unseen = once * once * (scale - 1.0) / (2.0 * twice * scale + once).max(1.0);
                states = times.len() as f64 + unseen;
                beam.extend(times.into_keys());
                beam.sort_unstable_by_key(|state| {
                    state.scrambled().wrapping_mul(state.scrambled())
                });
            } else {
                beam.append(&mut scratch.children);
                beam.sort_unstable_by_key(State::scrambled);
            }
            estimate.is_exhaustive &= beam.len() <= width;
            beam.truncate(width);
            scale = (states / beam.len().max(1) as f64).min(f64::MAX.sqrt());
        }
        Ok(estimate)
    }
}
