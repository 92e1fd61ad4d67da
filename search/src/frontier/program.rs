//! A step's links, made ready to run: small forks become flat lists of additions.

use std::ops::Range;

use super::Index;
use super::layer::{Layer, Node, Set, within_ids};
use super::links::{Body, Link, Links};
use super::stack;
use super::step::{Direction, Move, Step};
use crate::{Control, Reservation, Result};

/// The most counts of the new layer that are summed at once, so that they stay in cache.
pub(super) const CHUNK: usize = 1 << 12;

/// How far past its start a script may read in the old layer.
pub(super) const REACH: usize = 1 << 16;

/// A shorter run is cheaper as single additions than as a loop of unforeseen length.
const SHORTEST_RUN: u32 = 24;

/// The most entries in a script. Longer ones would be shared less and crowd the cache.
const LONGEST_SCRIPT: u32 = 1024;

/// A rank in the old layer in the high half, and one in the new in the low half.
pub(super) type Pair = u32;

/// Where a fork's additions stand in [`Program::pairs`] and [`Program::runs`].
#[derive(Clone)]
pub(super) struct Script {
    pub pairs: Range<u32>,
    pub runs: Range<u32>,
    /// The length of its longest run.
    pub longest: u32,
    /// What each of them has had added to it, by the script that they were written for.
    shift: Pair,
}

pub(super) struct Program {
    pub links: Links,
    /// For each fork.
    pub scripts: Vec<Option<Script>>,
    pub pairs: Vec<Pair>,
    pub runs: Vec<(Pair, u32)>,
    /// The new layer's root and size, and each of its nodes with the size of its first half.
    pub root: Set,
    pub len: usize,
    pub cuts: Vec<(Node, usize)>,
    /// The variables of its step, which bound the depth of its links and cuts.
    pub variables: usize,
    /// See [`Step::untouched`].
    pub untouched: u32,
    /// What it holds, with its links.
    pub bytes: usize,
    _memory: Reservation,
}

impl Program {
    pub fn new(
        index: &Index,
        step: usize,
        direction: Direction,
        control: &Control,
    ) -> Result<Self> {
        Self::of_moves(index, step, &index.plan.step(step).moves, direction, control)
    }

    /// The additions of only some of the step's moves.
    pub fn of_moves(
        index: &Index,
        step: usize,
        moves: &[Move],
        direction: Direction,
        control: &Control,
    ) -> Result<Self> {
        let layers: [&Layer; 2] = match direction {
            Direction::Forward => [index.layer(step), index.layer(step + 1)],
            Direction::Backward => [index.layer(step + 1), index.layer(step)],
        };
        Self::between(layers, index.plan.step(step), moves, direction, control)
    }

    /// The same between any two layers, the old one first.
    pub fn between(
        layers: [&Layer; 2],
        step: &Step,
        moves: &[Move],
        direction: Direction,
        control: &Control,
    ) -> Result<Self> {
        let links = Links::new(layers, step, moves, direction, control)?;
        let mut writer = Writer::new(&links);
        let variables = step.width as usize;
        let scripts = stack::with_room(variables, || writer.write_all());
        let Writer { pairs, runs, .. } = writer;
        within_ids(pairs.len().max(runs.len()))?;
        let lens = layers[1].lens();
        let (root, nodes) = (layers[1].root, layers[1].nodes.iter());
        let cuts: Vec<_> = nodes.map(|&node| (node, lens[node.halves[0].index()])).collect();
        let bytes = size_of_val(&scripts[..])
            + size_of_val(&pairs[..])
            + size_of_val(&runs[..])
            + size_of_val(&cuts[..]);
        let _memory = control.reserve(bytes as u64)?;
        let (len, bytes) = (lens[root.index()], bytes + links.bytes());
        let untouched = step.untouched();
        Ok(Self {
            links,
            scripts,
            pairs,
            runs,
            root,
            len,
            cuts,
            variables,
            untouched,
            bytes,
            _memory,
        })
    }

    #[inline(always)]
    pub fn pairs_of(&self, script: &Script) -> &[Pair] {
        &self.pairs[script.pairs.start as usize..script.pairs.end as usize]
    }

    #[inline(always)]
    pub fn runs_of(&self, script: &Script) -> &[(Pair, u32)] {
        &self.runs[script.runs.start as usize..script.runs.end as usize]
    }

    /// The most additions that any one count receives.
    pub fn fan_in(&self) -> u32 {
        self.links.root.map_or(1, |root| self.links.fan_in(root))
    }
}

struct Writer<'a> {
    links: &'a Links,
    /// Where each fork was first written, to be copied from.
    written: Vec<Option<Script>>,
    pairs: Vec<Pair>,
    runs: Vec<(Pair, u32)>,
}

impl<'a> Writer<'a> {
    fn new(links: &'a Links) -> Self {
        Self { links, written: vec![None; links.forks.len()], pairs: Vec::new(), runs: Vec::new() }
    }

    /// Gives a script to each small fork that a larger one links to.
    fn write_all(&mut self) -> Vec<Option<Script>> {
        let forks = &self.links.forks;
        let mut entries: Vec<u32> = Vec::with_capacity(forks.len());
        for (fork, id) in forks.iter().zip(0..) {
            let inner = self.links.inside(id).iter().map(|link| match link.body {
                Body::Run(len) => {
                    if len < SHORTEST_RUN {
                        len
                    } else {
                        2
                    }
                }
                Body::Fork(inner) => entries[inner as usize],
            });
            let fits = fork.to_len <= CHUNK && fork.from_len <= REACH;
            entries.push(if fits { inner.fold(0, u32::saturating_add) } else { u32::MAX });
        }
        let mut scripts = vec![None; forks.len()];
        let mut is_called = vec![false; forks.len()];
        let call = |link: &Link, is_called: &mut [bool]| {
            if let Body::Fork(fork) = link.body {
                is_called[fork as usize] = true;
            }
        };
        self.links.root.iter().for_each(|root| call(root, &mut is_called));
        for fork in (0..forks.len()).rev() {
            if is_called[fork] && entries[fork] <= LONGEST_SCRIPT {
                scripts[fork] = Some(self.write(fork as u32, 0));
            } else if is_called[fork] {
                self.links.inside(fork as u32).iter().for_each(|link| call(link, &mut is_called));
            }
        }
        scripts
    }

    fn write(&mut self, fork: u32, shift: Pair) -> Script {
        let (pairs, runs) = (self.pairs.len(), self.runs.len());
        if let Some(earlier) = &self.written[fork as usize] {
            let by = shift.wrapping_sub(earlier.shift);
            self.pairs.extend_from_within(earlier.pairs.start as usize..earlier.pairs.end as usize);
            self.runs.extend_from_within(earlier.runs.start as usize..earlier.runs.end as usize);
            self.pairs[pairs..].iter_mut().for_each(|pair| *pair = pair.wrapping_add(by));
            self.runs[runs..].iter_mut().for_each(|(pair, _)| *pair = pair.wrapping_add(by));
        } else {
            for link in self.links.inside(fork) {
                let start = shift + (link.from << 16 | link.to) as Pair;
                match link.body {
                    Body::Run(len) if len >= SHORTEST_RUN => self.runs.push((start, len)),
                    Body::Run(len) => self.pairs.extend((0..len).map(|i| start + (i << 16 | i))),
                    Body::Fork(inner) => drop(self.write(inner, start)),
                }
            }
        }
        let (pairs, runs) =
            (pairs as u32..self.pairs.len() as u32, runs as u32..self.runs.len() as u32);
        let lens = self.runs[runs.start as usize..].iter().map(|&(_, len)| len);
        let script = Script { pairs, runs, longest: lens.max().unwrap_or(0), shift };
        self.written[fork as usize] = Some(script.clone());
        script
    }
}
