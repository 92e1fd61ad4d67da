//! Cuts a step's new layer into parts, along its diagram.

use std::mem::take;
use std::ops::Range;

use super::layer::{EMPTY, Set};
use super::links::Link;
use super::program::Program;
use super::stack;

/// The states under one node of the new layer, and the additions that they receive.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Part {
    pub set: Set,
    /// The rank of the first state.
    pub start: usize,
    pub len: usize,
    pub links: Vec<Link>,
}

impl Part {
    pub fn ranks(&self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// The ranks of the old layer within which it reads.
    pub fn sources(&self, program: &Program) -> Range<usize> {
        let ranks = self.links.iter().map(|&link| link.from..link.from + program.links.reach(link));
        ranks.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    /// The parts of a block whose sources start at `first_rank`, as if all its ranks started at 0.
    /// Blocks for which that is equal make the same additions.
    pub fn relative(parts: &[Self], mut first_rank: usize) -> Vec<Self> {
        let moved = |&Self { set, start, len, ref links }: &Self| {
            let origin = std::mem::replace(&mut first_rank, start);
            let link =
                |link: &Link| Link { from: link.from - origin, to: link.to - start, ..*link };
            Self { set, start: 0, len, links: links.iter().map(link).collect() }
        };
        parts.iter().map(moved).collect()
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

/// Cuts the new layers of several programs at the same variables.
#[derive(Clone)]
pub(super) struct Cutter<'a> {
    pub programs: &'a [&'a Program],
    /// The most states in a block.
    pub most: usize,
    /// Only so many variables are cut at, even if that leaves a larger block.
    pub variables: u32,
    /// The ranks that are wanted of the last program's layer. Blocks that have none are left out.
    pub ranks: Range<usize>,
}

impl Cutter<'_> {
    /// The whole layer of every program.
    pub fn whole(&self) -> Vec<Part> {
        let part = |program: &&Program| {
            let links = program.links.root.into_iter().collect();
            Part { set: program.root, start: 0, len: program.len, links }
        };
        self.programs.iter().map(part).collect()
    }

    /// Gives `block` each block's part of every program and its stretch of `new`, on any thread.
    /// `new` has as many items for each wanted rank.
    pub fn share<T: Send, R: Send>(
        &self,
        new: &mut [T],
        block: &(impl Fn(Vec<Part>, &mut [T]) -> R + Sync),
        join: fn(R, R) -> R,
    ) -> R {
        self.cut_anywhere(self.whole(), new, block, join)
    }

    /// Each block's part of every program, in order.
    pub fn blocks(&self, parts: Vec<Part>) -> impl Iterator<Item = Vec<Part>> {
        let mut stack = vec![parts];
        std::iter::from_fn(move || {
            loop {
                match self.halves(stack.pop()?) {
                    Ok(halves) => {
                        stack.extend(halves.into_iter().rev().filter(|half| self.wanted(half) > 0));
                    }
                    Err(block) => return Some(block),
                }
            }
        })
    }

    /// The number of wanted ranks that the last of `parts` has.
    fn wanted(&self, parts: &[Part]) -> usize {
        let Range { start, end } = parts[parts.len() - 1].ranks();
        end.min(self.ranks.end).saturating_sub(start.max(self.ranks.start))
    }

    /// Gives `parts` back if they are a block.
    fn halves(&self, parts: Vec<Part>) -> Result<[Vec<Part>; 2], Vec<Part>> {
        if parts.iter().all(|part| part.len <= self.most) {
            return Err(parts);
        }
        let steps = self.programs.iter().zip(&parts);
        let var = steps.clone().map(|(program, part)| part.var(program)).fold(u32::MAX, u32::min);
        if var >= self.variables {
            return Err(parts);
        }
        Ok(steps.map(|(program, part)| part.halves(program, var)).unzip().into())
    }

    /// Any thread may take a half, on top of whatever it was doing.
    fn cut_anywhere<T: Send, R: Send>(
        &self,
        parts: Vec<Part>,
        new: &mut [T],
        block: &(impl Fn(Vec<Part>, &mut [T]) -> R + Sync),
        join: fn(R, R) -> R,
    ) -> R {
        let variables = self.programs.iter().map(|program| program.variables).max().unwrap_or(0);
        stack::with_room(variables, || self.cut(parts, new, block, join))
    }

    fn cut<T: Send, R: Send>(
        &self,
        parts: Vec<Part>,
        new: &mut [T],
        block: &(impl Fn(Vec<Part>, &mut [T]) -> R + Sync),
        join: fn(R, R) -> R,
    ) -> R {
        let [low, high] = match self.halves(parts) {
            Ok(halves) => halves,
            Err(parts) => return block(parts, new),
        };
        let (first, second) = match [&low, &high].map(|half| self.wanted(half)) {
            [_, 0] => return self.cut(low, new, block, join),
            [0, _] => return self.cut(high, new, block, join),
            [first, second] => new.split_at_mut(new.len() / (first + second) * first),
        };
        let mut results = [None, None];
        let ([of_low, of_high], mut low, mut high) = (&mut results, low, high);
        side_by_side(
            &mut || *of_low = Some(self.cut_anywhere(take(&mut low), first, block, join)),
            &mut || *of_high = Some(self.cut_anywhere(take(&mut high), second, block, join)),
        );
        results.into_iter().flatten().reduce(join).expect("both halves have run")
    }
}

/// Not generic, since `rayon::join` is slow to compile and there are many kinds of number.
fn side_by_side(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    rayon::join(first, second);
}
