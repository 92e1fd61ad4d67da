//! Carries counts from layer to layer, with the programs and the spare buffer that this takes.

use foldhash::HashMap;
use pulp::Arch;
use rayon::prelude::*;

use super::Index;
use super::buffer::Buffer;
use super::counts::Counts;
use super::interner::Id;
use super::kernel::Transfer;
use super::program::Program;
use super::step::Direction;
use super::word::{Finish, Peak, Word};
use crate::{Control, Error, Result};

/// A buffer is made large enough for the layers this far ahead.
const FORESIGHT: usize = 1024;

/// Layers with fewer nodes than this are compiled sooner than another thread could start.
const NODES_WORTH_SHARING: usize = 256;

pub(super) struct Stepper<'a> {
    index: &'a Index,
    direction: Direction,
    /// Each with the number of steps still to come that will run it.
    programs: HashMap<[Id; 3], (usize, Option<Program>)>,
    /// The steps still to come, the next one last.
    steps: Vec<usize>,
    spare: Option<Buffer>,
    pub arch: Arch,
    control: Control,
}

impl<'a> Stepper<'a> {
    /// For counts at layer `from`, on their way to layer `to`.
    pub fn new(index: &'a Index, from: usize, to: usize, control: &Control) -> Self {
        let mut stepper = Self {
            index,
            direction: Direction::Forward,
            programs: HashMap::default(),
            steps: Vec::new(),
            spare: None,
            arch: Arch::new(),
            control: control.clone(),
        };
        stepper.aim(from, to);
        stepper
    }

    /// Starts on another way.
    pub fn aim(&mut self, from: usize, to: usize) {
        (self.direction, self.steps) = if from <= to {
            (Direction::Forward, (from..to).rev().collect())
        } else {
            (Direction::Backward, (to..from).collect())
        };
        self.programs.clear();
        for &step in &self.steps {
            self.programs.entry(self.index.signature(step)).or_default().0 += 1;
        }
    }

    /// Gives back the spare buffer.
    pub fn release(&mut self) {
        self.spare = None;
    }

    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// Takes the next step. After a failure `counts` still holds the same numbers.
    pub fn advance(&mut self, counts: &mut Counts) -> Result<()> {
        match self.try_advance(counts) {
            Err(Error::Memory { .. }) => {
                self.programs.values_mut().for_each(|(_, program)| *program = None);
                self.compile(1)?;
                self.try_advance(counts)
            }
            outcome => outcome,
        }
    }

    fn try_advance(&mut self, counts: &mut Counts) -> Result<()> {
        let (step, format) = (self.steps[self.steps.len() - 1], counts.format);
        let signature = self.index.signature(step);
        if self.programs[&signature].1.is_none() {
            let is_large = self.index.layer(step).nodes.len() >= NODES_WORTH_SHARING;
            self.compile(if is_large { rayon::current_num_threads() } else { 1 })?;
        }
        let fan_in = self.program(step).fan_in();
        if format.needs_wider(counts.peak, fan_in) {
            let wider = counts.widened(self.buffer(counts, counts.len, counts.words + 1)?);
            self.spare = Some(std::mem::replace(counts, wider).buffer);
        } else if !format.fits(&counts.buffer, counts.len, counts.words) {
            *counts = counts.copied_to(self.buffer(counts, counts.len, counts.words)?);
        }
        let layer = self.arrival(step);
        let (len, finish) = (self.index.len(layer), format.finish(counts.peak, fan_in));
        let mut buffer = self.buffer(counts, len, counts.words)?;
        let peak = match format.word_bytes {
            4 => self.transfer::<u32>(step, counts, finish, &mut buffer.words_mut()[..len])?,
            _ => self.transfer::<u64>(
                step,
                counts,
                finish,
                &mut buffer.words_mut()[..len * counts.words],
            )?,
        };
        let shift = counts.shift + if let Finish::Shrink(bits) = finish { bits.into() } else { 0 };
        let next = Counts { layer, len, peak, shift, buffer, ..*counts };
        self.spare = Some(std::mem::replace(counts, next).buffer);
        self.steps.pop();
        let (uses, program) = self.programs.get_mut(&signature).expect("every step is listed");
        *uses -= 1;
        program.take_if(|_| *uses == 0);
        Ok(())
    }

    fn transfer<W: Word>(
        &self,
        step: usize,
        old: &Counts,
        finish: Finish,
        new: &mut [W],
    ) -> Result<Peak> {
        let (program, arch, control) = (self.program(step), self.arch, &self.control);
        Transfer { program, old: old.buffer.words(), words: old.words, finish, arch, control }
            .run(new)
    }

    fn arrival(&self, step: usize) -> usize {
        step + usize::from(self.direction == Direction::Forward)
    }

    fn program(&self, step: usize) -> &Program {
        self.programs[&self.index.signature(step)].1.as_ref().expect("it was just compiled")
    }

    /// Compiles those of the next `count` steps that have no program, side by side.
    fn compile(&mut self, count: usize) -> Result<()> {
        let (index, next) = (self.index, self.steps.iter().rev().take(count));
        let missing = next.filter(|&&step| self.programs[&index.signature(step)].1.is_none());
        let compile = |&step| Ok((step, Program::new(index, step, self.direction, &self.control)?));
        let compiled: Result<Vec<_>> =
            missing.collect::<Vec<_>>().into_par_iter().map(compile).collect();
        for (step, program) in compiled? {
            self.programs.entry(index.signature(step)).or_default().1 = Some(program);
        }
        Ok(())
    }

    /// The spare buffer if it will do, or else one that will last.
    fn buffer(&mut self, counts: &Counts, len: usize, words: usize) -> Result<Buffer> {
        if let Some(spare) = self.spare.take().filter(|spare| counts.format.fits(spare, len, words))
        {
            return Ok(spare);
        }
        let ahead =
            self.steps.iter().rev().take(FORESIGHT).map(|&step| self.index.len(self.arrival(step)));
        counts.format.buffer(ahead.fold(len, usize::max), words, &self.control)
    }
}
