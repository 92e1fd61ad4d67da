//! Which counts of one layer are added to which counts of the next.
//!
//! The two diagrams are walked together. Where both reach the same node with nothing left to
//! change, a contiguous run is added to a contiguous run. Equal walks are shared.

use std::ops::Range;

use foldhash::HashMap;

use super::diagram::Diagram;
use super::layer::{self, EMPTY, Layer, NO_VAR, Set};
use super::relation::{KEEP, NO_MOVES, Rel, Relation};
use super::stack;
use super::step::{Direction, Move, Step};
use crate::{Control, Error, Reservation, Result};

/// The time limit is looked at once in this many pairs of nodes.
const POLL: usize = 1 << 14;

/// Additions, with the ranks in the old and the new layer that they are relative to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub body: Body,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Body {
    /// This many neighbouring counts, one to one.
    Run(u32),
    /// An index in [`Links::forks`].
    Fork(u32),
}

impl Link {
    /// The same additions, relative to the place where `outer` is.
    #[inline(always)]
    pub fn within(self, outer: Self) -> Self {
        Self { from: outer.from + self.from, to: outer.to + self.to, body: self.body }
    }
}

/// Several links, within one node of the old diagram and one of the new.
pub(super) struct Fork {
    pub links: Range<u32>,
    pub from_len: usize,
    pub to_len: usize,
    /// The most additions that any one count receives.
    pub fan_in: u32,
}

pub(super) struct Links {
    memory: Reservation,
    pub root: Option<Link>,
    /// Each comes after those that it links to.
    pub forks: Vec<Fork>,
    pub links: Vec<Link>,
}

impl Links {
    /// The additions that `moves`, all or some of those of `step`, make from `old` to `new`.
    pub fn new(
        [old, new]: [&Layer; 2],
        step: &Step,
        moves: &[Move],
        direction: Direction,
        control: &Control,
    ) -> Result<Self> {
        stack::with_room(step.width as usize, || {
            Self::walked([old, new], step, moves, direction, control)
        })
    }

    fn walked(
        [old, new]: [&Layer; 2],
        step: &Step,
        moves: &[Move],
        direction: Direction,
        control: &Control,
    ) -> Result<Self> {
        let mut diagram = Diagram::new(control)?;
        let [before, after] = step.variables(direction);
        let (from, to) = (diagram.import(old, &before), diagram.import(new, &after));
        diagram.check()?;
        let (lens, relation) =
            (layer::lens(&diagram.nodes), Relation::new(moves, direction, control)?);
        let root = relation.root;
        let known = HashMap::with_capacity_and_hasher(2 * lens.len(), Default::default());
        let out =
            Self { memory: control.reserve(0)?, root: None, forks: Vec::new(), links: Vec::new() };
        let mut walk = Walk { diagram, lens, relation, known, out, failure: None };
        walk.claim();
        let root = walk.link(from, to, root);
        let Walk { mut out, failure, .. } = walk;
        failure.map_or(Ok(()), Err)?;
        out.forks.shrink_to_fit();
        out.links.shrink_to_fit();
        out.memory.resize(out.bytes() as u64)?;
        Ok(Self { root, ..out })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.forks[..]) + size_of_val(&self.links[..])
    }

    #[inline(always)]
    pub fn inside(&self, fork: u32) -> &[Link] {
        let range = &self.forks[fork as usize].links;
        &self.links[range.start as usize..range.end as usize]
    }

    pub fn fan_in(&self, link: Link) -> u32 {
        match link.body {
            Body::Run(_) => 1,
            Body::Fork(fork) => self.forks[fork as usize].fan_in,
        }
    }

    /// How far `link` may read in the old layer.
    pub fn reach(&self, link: Link) -> usize {
        match link.body {
            Body::Run(len) => len as usize,
            Body::Fork(fork) => self.forks[fork as usize].from_len,
        }
    }

    /// Appends the additions of `link` that land on `ranks`.
    pub fn clip(&self, link: Link, ranks: Range<usize>, out: &mut Vec<Link>) {
        let len = match link.body {
            Body::Run(len) => len as usize,
            Body::Fork(fork) => self.forks[fork as usize].to_len,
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
                self.inside(fork)
                    .iter()
                    .for_each(|inner| self.clip(inner.within(link), ranks.clone(), out));
            }
        }
    }

    /// Calls `visit` with the old and the new ranks of every run.
    pub fn for_each_run(&self, mut visit: impl FnMut(Range<usize>, Range<usize>)) {
        let mut stack = Vec::from_iter(self.root);
        while let Some(link @ Link { from, to, body }) = stack.pop() {
            match body {
                Body::Run(len) => visit(from..from + len as usize, to..to + len as usize),
                Body::Fork(fork) => {
                    stack.extend(self.inside(fork).iter().rev().map(|inner| inner.within(link)));
                }
            }
        }
    }
}

struct Walk {
    diagram: Diagram,
    lens: Vec<usize>,
    relation: Relation,
    known: HashMap<(Set, Set, Rel), Option<Link>>,
    out: Links,
    /// Once this is set the walk finds nothing more.
    failure: Option<Error>,
}

impl Walk {
    /// Claims what the walk will hold by the time that its table has grown and is full again.
    fn claim(&mut self) {
        const NODE_BYTES: usize = 40;
        const ENTRY_BYTES: usize = 160;
        let bytes =
            NODE_BYTES * self.lens.len() + ENTRY_BYTES * 2 * self.known.len().max(self.lens.len());
        self.failure = self.failure.take().or_else(|| self.out.memory.resize(bytes as u64).err());
    }

    #[inline]
    fn link(&mut self, from: Set, to: Set, rel: Rel) -> Option<Link> {
        if from == EMPTY || to == EMPTY || rel == NO_MOVES {
            return None;
        }
        if from == to
            && rel == KEEP
            && let Ok(len) = self.lens[from.index()].try_into()
        {
            return Some(Link { from: 0, to: 0, body: Body::Run(len) });
        }
        if let Some(&known) = self.known.get(&(from, to, rel)) {
            return known;
        }
        if self.failure.is_some() {
            return None;
        }
        let link = self.build(from, to, rel);
        if self.known.len() == self.known.capacity() {
            self.claim();
        } else if self.known.len().is_multiple_of(POLL) {
            self.failure = self.failure.take().or_else(|| {
                self.diagram.check().and(layer::within_ids(self.out.links.len())).err()
            });
        }
        self.known.insert((from, to, rel), link);
        link
    }

    fn build(&mut self, from: Set, to: Set, rel: Rel) -> Option<Link> {
        if rel != KEEP && self.relation.var(rel) == NO_VAR {
            let (once, times) = (self.link(from, to, KEEP)?, self.relation.times(rel));
            return Some(self.fork(&vec![once; times as usize], from, to, times));
        }
        let var = self.diagram.var(from).min(self.diagram.var(to)).min(self.relation.var(rel));
        let (sources, targets) = (self.diagram.split(from, var), self.diagram.split(to, var));
        let next = self.relation.split(rel, var);
        let (mut found, mut count) = ([Link { from: 0, to: 0, body: Body::Run(0) }; 4], 0);
        let mut fan_in = [0; 2];
        for (before, after) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            if let Some(mut link) = self.link(sources[before], targets[after], next[before][after])
            {
                link.from += before * self.lens[sources[0].index()];
                link.to += after * self.lens[targets[0].index()];
                fan_in[after] += self.out.fan_in(link);
                match found[..count].last().and_then(|&last| joined(last, link)) {
                    Some(run) => found[count - 1] = run,
                    None => (found[count], count) = (link, count + 1),
                }
            }
        }
        match &found[..count] {
            [] => None,
            &[only] => Some(only),
            links => Some(self.fork(links, from, to, fan_in[0].max(fan_in[1]))),
        }
    }

    fn fork(&mut self, links: &[Link], from: Set, to: Set, fan_in: u32) -> Link {
        let start = self.out.links.len() as u32;
        self.out.links.extend_from_slice(links);
        let (from_len, to_len) = (self.lens[from.index()], self.lens[to.index()]);
        self.out.forks.push(Fork {
            links: start..start + links.len() as u32,
            from_len,
            to_len,
            fan_in,
        });
        Link { from: 0, to: 0, body: Body::Fork(self.out.forks.len() as u32 - 1) }
    }
}

/// One run, if `second` goes on where `first` ends.
fn joined(first: Link, second: Link) -> Option<Link> {
    let (Body::Run(len), Body::Run(more)) = (first.body, second.body) else { return None };
    let goes_on = (first.from + len as usize, first.to + len as usize) == (second.from, second.to);
    goes_on.then_some(Link { body: Body::Run(len.checked_add(more)?), ..first })
}
