//! One step over a semiring: a program for each class of moves that are worth the same.

use pulp::{Arch, Scalar, Simd, WithSimd};

use super::Index;
use super::cutter::Part;
use super::kernel::ranks;
use super::links::{Body, Link};
use super::program::{CHUNK, Program};
use super::step::{Direction, Move};
use crate::Semiring;
use crate::problem::PlacementId;
use crate::{Control, Result};

/// What a semiring calls the element of a move. `None` stands for one.
pub(super) type Class = Option<PlacementId>;

/// The programs of a step.
pub(super) struct Stage {
    pub programs: Vec<Program>,
    /// For each move, the program that has it.
    pub groups: Vec<u32>,
}

/// For each class of `classes` a number, from 0 in the order in which they first occur.
pub(super) fn groups(classes: impl Iterator<Item = Class>) -> Vec<u32> {
    let mut seen = indexmap::IndexSet::<Class, foldhash::fast::RandomState>::default();
    classes.map(|class| seen.insert_full(class).0 as u32).collect()
}

impl Stage {
    pub fn new(
        index: &Index,
        step: usize,
        groups: Vec<u32>,
        direction: Direction,
        control: &Control,
    ) -> Result<Self> {
        let count = groups.iter().max().map_or(1, |&last| last as usize + 1);
        let mut grouped: Vec<Vec<Move>> = vec![Vec::new(); count];
        for (changes, &group) in index.plan.step(step).moves.iter().zip(&groups) {
            grouped[group as usize].push(changes.clone());
        }
        let compile = |moves: &Vec<Move>| Program::of_moves(index, step, moves, direction, control);
        Ok(Self { programs: grouped.iter().map(compile).collect::<Result<_>>()?, groups })
    }

    pub fn bytes(&self) -> u64 {
        self.programs.iter().map(|program| program.bytes as u64).sum()
    }
}

/// A stage to be run on one thread.
pub(super) struct Transfer<'a, S: Semiring> {
    pub semiring: &'a S,
    pub programs: &'a [Program],
    /// For each program.
    pub classes: &'a [Class],
    pub old: &'a [S::Value],
    /// The rank that `old` starts at.
    pub first_rank: usize,
}

impl<S: Semiring> Transfer<'_, S> {
    /// Overwrites the start of `new` with the values of `parts`, one of each program.
    pub fn run(&self, parts: Vec<Part>, new: &mut [S::Value]) {
        let first = parts[0].start;
        let mut stack = vec![parts];
        while let Some(parts) = stack.pop() {
            let Part { start, len, .. } = parts[0];
            if len <= CHUNK {
                let sums = &mut new[start - first..][..len];
                let chunk = Chunk { transfer: self, parts: &parts, sums };
                if S::HAS_LANES {
                    Arch::new().dispatch(chunk)
                } else {
                    chunk.with_simd(Scalar::new())
                }
            } else {
                let var = parts[0].var(&self.programs[0]);
                let halves = |(part, program): (&Part, _)| part.halves(program, var);
                let (low, high) = parts.iter().zip(self.programs).map(halves).unzip();
                stack.extend([high, low]);
            }
        }
    }
}

/// Compiled once for each instruction set, and chosen at run time.
struct Chunk<'a, S: Semiring> {
    transfer: &'a Transfer<'a, S>,
    parts: &'a [Part],
    sums: &'a mut [S::Value],
}

impl<S: Semiring> WithSimd for Chunk<'_, S> {
    type Output = ();

    #[inline(always)]
    fn with_simd<V: Simd>(self, _: V) {
        let Transfer { semiring, programs, classes, old, first_rank, .. } = *self.transfer;
        for sum in self.sums.iter_mut() {
            *sum = semiring.zero();
        }
        let mut stack: Vec<Link> = Vec::with_capacity(64);
        for ((program, &class), part) in programs.iter().zip(classes).zip(self.parts) {
            stack.extend(part.links.iter().rev());
            while let Some(link) = stack.pop() {
                let old = &old[link.from - first_rank..];
                let sums = &mut self.sums[link.to - part.start..];
                let fork = match link.body {
                    Body::Run(len) => {
                        add_run(semiring, class, &old[..len as usize], sums);
                        continue;
                    }
                    Body::Fork(fork) => fork,
                };
                let Some(script) = &program.scripts[fork as usize] else {
                    let inside = program.links.inside(fork).iter();
                    stack.extend(inside.rev().map(|inner| inner.within(link)));
                    continue;
                };
                add_pairs(semiring, class, program.pairs_of(script), old, sums);
                for &(pair, len) in program.runs_of(script) {
                    let (from, to) = ranks(pair);
                    add_run(semiring, class, &old[from..][..len as usize], &mut sums[to..]);
                }
            }
        }
    }
}

#[inline(always)]
fn add_run<S: Semiring>(semiring: &S, class: Class, old: &[S::Value], sums: &mut [S::Value]) {
    for (sum, value) in sums[..old.len()].iter_mut().zip(old) {
        semiring.add_product(sum, class, value);
    }
}

#[inline(always)]
fn add_pairs<S: Semiring>(
    semiring: &S,
    class: Class,
    pairs: &[u32],
    old: &[S::Value],
    sums: &mut [S::Value],
) {
    for &pair in pairs {
        let (from, to) = ranks(pair);
        semiring.add_product(&mut sums[to], class, &old[from]);
    }
}
