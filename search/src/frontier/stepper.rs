//! Carries counts from layer to layer, with the programs and the room that this takes.

use foldhash::HashMap;
use pulp::Arch;
use rayon::prelude::*;

use super::Index;
use super::blocks::fusable;
use super::counts::{Arithmetic, Counts};
use super::interner::Id;
use super::program::Program;
use super::slide::{LEAST_OFFSET_BYTES, LEAST_SHARE, Slide};
use super::step::Direction;
use super::word::Finish;
use super::workspace::Workspace;
use crate::{Control, Error, Result};

/// Layers with fewer nodes than this are compiled sooner than another thread could start.
const NODES_WORTH_SHARING: usize = 256;

pub(super) struct Stepper<'a> {
    index: &'a Index,
    direction: Direction,
    /// Each with the number of steps still to come that will run it.
    programs: HashMap<[Id; 3], (usize, Option<Program>)>,
    /// The steps still to come, the next one last.
    steps: Vec<usize>,
    /// For each of them, the most states in any layer from there on.
    widest: Vec<usize>,
    /// What the array has beyond the widest layer, as a share of it. It grows when a step needs more.
    share: f64,
    /// Layers of up to this size do not overlap.
    pub least_offset_bytes: usize,
    workspace: Workspace,
    /// The array claims this much at once, so that nothing else takes what it will need.
    pub expected_bytes: usize,
    /// Whether a step that cannot be undone is finished in spite of a signal or the time limit.
    pub is_patient: bool,
    is_sound: bool,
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
            widest: Vec::new(),
            share: LEAST_SHARE,
            least_offset_bytes: LEAST_OFFSET_BYTES,
            workspace: Workspace::default(),
            expected_bytes: 0,
            is_patient: false,
            is_sound: true,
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
        let widest = |most: &mut usize, &step: &usize| {
            *most = self.index.len(step).max(self.index.len(step + 1)).max(*most);
            Some(*most)
        };
        self.widest = self.steps.iter().scan(0, widest).collect();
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

    /// Whether the counts are still those of a layer, in spite of any failure.
    pub fn is_sound(&self) -> bool {
        self.is_sound
    }

    /// Takes the next step.
    pub fn advance(&mut self, counts: &mut Counts) -> Result<()> {
        self.advance_by(counts, 1)
    }

    /// The same for as many steps as can be taken together, from one up to `most`.
    pub fn advance_by(&mut self, counts: &mut Counts, most: usize) -> Result<()> {
        match self.take_steps(counts, self.fusable(counts, most)) {
            Err(Error::Memory { .. }) if self.is_sound => {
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
        self.control.check()?;
        let program = |step: &usize| {
            self.programs[&self.index.signature(*step)].1.as_ref().expect("it was just compiled")
        };
        let programs: Vec<&Program> = steps.iter().rev().map(program).collect();
        let widest = self.widest[self.steps.len() - 1];
        let least = self.least_offset_bytes / format.bytes(1, counts.words);
        let beyond = widest.min(least).max((self.share * widest as f64) as usize);
        let room = widest.saturating_add(beyond);
        let bytes = format.bytes(room, counts.words).max(self.expected_bytes);
        counts.buffer.grow(bytes, 0, &self.control)?;
        let slide = Slide::new(&programs, counts, room);
        if slide.is_enlarged {
            self.share = self.share.max(slide.room(counts) as f64 / widest as f64 - 1.0);
        }
        slide.prepare(counts, &self.control)?;
        let finish = format.finish(counts.peak, programs[0].fan_in());
        self.is_sound = !slide.overwrites();
        let control = match self.is_patient && slide.overwrites() {
            true => &self.control.unstoppable(),
            false => &self.control,
        };
        slide.run(counts, &self.workspace, self.arch, control)?;
        (self.is_sound, counts.layer) = (true, self.direction.arrival(steps[0]));
        if let Finish::Shrink(bits) = finish {
            counts.shift += u64::from(bits);
        }
        for step in self.steps.drain(self.steps.len() - count..) {
            let (uses, program) =
                self.programs.get_mut(&self.index.signature(step)).expect("it is listed");
            *uses -= 1;
            program.take_if(|_| *uses == 0);
        }
        Ok(())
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
}
