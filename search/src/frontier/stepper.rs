//! Carries counts from layer to layer, with the programs and the spare buffer that this takes.

use foldhash::HashMap;
use pulp::Arch;
use rayon::prelude::*;

use super::Index;
use super::blocks::{FusedSteps, Halt, fusable};
use super::buffer::Buffer;
use super::counts::{Arithmetic, Counts};
use super::interner::Id;
use super::kernel::MOST_UNROLLED;
use super::program::Program;
use super::step::Direction;
use super::word::Finish;
use super::workspace::Workspace;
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
    workspace: Workspace,
    /// Buffers are made at least this large, since new pages cost as much as several steps.
    pub expected_bytes: usize,
    /// Smaller layers stay in cache anyway.
    pub least_fused_bytes: usize,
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
            workspace: Workspace::default(),
            expected_bytes: 0,
            least_fused_bytes: Workspace::LEAST_LAYER_BYTES,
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

    /// Frees what only makes steps quicker.
    pub fn trim(&mut self) {
        self.programs.values_mut().for_each(|(_, program)| *program = None);
        self.workspace = Workspace::default();
    }

    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// Takes the next step. After a failure `counts` still holds the same numbers.
    pub fn advance(&mut self, counts: &mut Counts) -> Result<()> {
        self.advance_by(counts, 1)
    }

    /// The same for as many steps as can be taken together, from one up to `most`.
    pub fn advance_by(&mut self, counts: &mut Counts, most: usize) -> Result<()> {
        match self.take_steps(counts, self.fusable(counts, most)) {
            Err(Error::Memory { .. }) => {
                self.trim();
                self.compile(1)?;
                self.take_steps(counts, 1)
            }
            outcome => outcome,
        }
    }

    /// The number of next steps that all leave blocks that fit the cache independent.
    fn fusable(&self, counts: &Counts, most: usize) -> usize {
        // Each block of an upper bound would need an exponent of its own.
        if counts.bytes().len() < self.least_fused_bytes
            || counts.format.arithmetic == Arithmetic::UpperBound
            || !self.workspace.is_affordable(&self.control)
        {
            return 1;
        }
        let block = Workspace::block(counts.format.bytes(1, counts.words));
        let steps = self.steps.iter().rev().copied().take(most);
        fusable(steps.map(|step| self.index.arrival(step, self.direction)), block)
    }

    fn take_steps(&mut self, counts: &mut Counts, count: usize) -> Result<()> {
        let (steps, format) = (self.steps[self.steps.len() - count..].to_vec(), counts.format);
        if steps.iter().any(|&step| self.programs[&self.index.signature(step)].1.is_none()) {
            let is_large = self.index.layer(steps[0]).nodes.len() >= NODES_WORTH_SHARING;
            self.compile(count.max(if is_large { rayon::current_num_threads() } else { 1 }))?;
        }
        let fan_in = self.program(steps[count - 1]).fan_in();
        if counts.words > 1 && format.may_overflow(counts.peak, fan_in) {
            return self.widen(counts);
        }
        if !format.fits(&counts.buffer, counts.len, counts.words) {
            *counts = counts.copied_to(self.buffer(counts, counts.len, counts.words)?);
        }
        let layer = self.direction.arrival(steps[0]);
        let len = self.index.len(layer);
        let mut buffer = self.buffer(counts, len, counts.words)?;
        let programs: Vec<&Program> = steps.iter().rev().map(|&step| self.program(step)).collect();
        let fused = FusedSteps {
            programs: &programs,
            old: counts,
            workspace: &self.workspace,
            arch: self.arch,
            control: &self.control,
        };
        let outcome = match format.word_bytes {
            4 => fused.run::<u32>(&mut buffer.words_mut()[..len]),
            _ => fused.run::<u64>(&mut buffer.words_mut()[..len * counts.words]),
        };
        let peak = match outcome {
            Ok(peak) => peak,
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::TooNarrow) => {
                self.spare = Some(buffer);
                return self.widen(counts);
            }
        };
        let shrunk =
            if let Finish::Shrink(bits) = format.finish(counts.peak, fan_in) { bits } else { 0 };
        let next =
            Counts { layer, len, peak, shift: counts.shift + u64::from(shrunk), buffer, ..*counts };
        self.spare = Some(std::mem::replace(counts, next).buffer);
        for step in self.steps.drain(self.steps.len() - count..) {
            let (uses, program) =
                self.programs.get_mut(&self.index.signature(step)).expect("it is listed");
            *uses -= 1;
            program.take_if(|_| *uses == 0);
        }
        Ok(())
    }

    /// Adds a word to each count, and takes the next step.
    fn widen(&mut self, counts: &mut Counts) -> Result<()> {
        let wider = counts.widened(self.buffer(counts, counts.len, counts.words + 1)?);
        self.spare = Some(std::mem::replace(counts, wider).buffer);
        self.take_steps(counts, 1)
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
        let ahead = self
            .steps
            .iter()
            .rev()
            .take(FORESIGHT)
            .map(|&step| self.index.len(self.direction.arrival(step)));
        let bytes = counts.format.bytes(ahead.fold(len, usize::max), words);
        Buffer::new(
            bytes.max(self.expected_bytes),
            counts.format.padding(MOST_UNROLLED),
            &self.control,
        )
    }
}
