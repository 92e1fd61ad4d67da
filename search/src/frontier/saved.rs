//! A pass in progress as a description and a stream of bytes, and back again.
//!
//! A count means nothing without the state that it belongs to, so each layer is stored with its
//! variables and its diagram, and is taken back only by an index that ranks states the same way.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};

use super::buffer::Buffer;
use super::counts::{Counts, Format};
use super::draft::Meaning;
use super::layer::{LEAVES, Node};
use super::word::Peak;
use super::{Arithmetic, Index, Pass, Schedule};
use crate::{Control, Result};

/// Counts are read this many bytes at a time, so that a long load can be interrupted.
const CHUNK_BYTES: usize = 16 << 20;

/// What the stored bytes of a pass mean.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedPass {
    encoding: Encoding,
    meet: usize,
    /// The layer reached from the start, and then any that was reached from the end.
    layers: Vec<SavedLayer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Encoding {
    modulus: Option<u64>,
    steps: usize,
    most_moves: usize,
    word_bytes: usize,
    radix_bits: u32,
    little_endian: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct SavedLayer {
    step: usize,
    variables: Vec<Variable>,
    nodes: usize,
    root: u32,
    states: usize,
    words: usize,
    shift: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
enum Variable {
    Cell(u32),
    Counter { budget: u32, bit: u32 },
}

impl Encoding {
    fn new(index: &Index, format: Format) -> Self {
        Self {
            modulus: match format.arithmetic {
                Arithmetic::Modulo(modulus) => Some(modulus),
                Arithmetic::Exact | Arithmetic::UpperBound => None,
            },
            steps: index.plan.len(),
            most_moves: index.plan.most_moves,
            word_bytes: format.word_bytes,
            radix_bits: format.radix_bits,
            little_endian: cfg!(target_endian = "little"),
        }
    }
}

impl SavedLayer {
    fn new(index: &Index, step: usize, words: usize, shift: u64) -> Self {
        let mut meanings = Vec::new();
        (0..step).for_each(|step| index.plan.advance_meanings(step, &mut meanings));
        let variable = |meaning| match meaning {
            Meaning::Covered(cell) => Variable::Cell(cell),
            Meaning::Used { budget, bit } => Variable::Counter { budget, bit },
        };
        let variables = meanings.into_iter().map(variable).collect();
        let (nodes, root) = (diagram(index, step).len(), index.layer(step).root.0);
        Self { step, variables, nodes, root, states: index.len(step), words, shift }
    }

    /// `None` if `index` has another layer here.
    fn read(
        &self,
        index: &Index,
        format: Format,
        fill: &mut dyn FnMut(&mut [u8]) -> Result<()>,
        control: &Control,
    ) -> Result<Option<Counts>> {
        let Self { step, states, words, shift, .. } = *self;
        if step > index.plan.len() || *self != Self::new(index, step, words.max(1), shift) {
            return Ok(None);
        }
        for node in diagram(index, step) {
            let mut stored = [0; 12];
            fill(&mut stored)?;
            if stored != node {
                return Ok(None);
            }
        }
        let size = format.bytes(states, words);
        let mut buffer = Buffer::new(size, 0, control)?;
        for chunk in buffer.words_mut()[..size].chunks_mut(CHUNK_BYTES) {
            control.check()?;
            fill(chunk)?;
        }
        let peak = match format.word_bytes {
            4 => Peak::of(&buffer.words::<u32>()[..states * words], words),
            _ => Peak::of(&buffer.words::<u64>()[..states * words], words),
        };
        Ok(Some(Counts { format, layer: step, len: states, words, peak, shift, buffer }))
    }
}

/// The inner nodes of a layer, as they are stored.
fn diagram(index: &Index, step: usize) -> impl ExactSizeIterator<Item = [u8; 12]> {
    let stored = |&Node { var, halves: [clear, set] }: &Node| {
        bytemuck::cast([var, clear.0, set.0].map(u32::to_le_bytes))
    };
    index.layer(step).nodes[LEAVES.len()..].iter().map(stored)
}

impl<'a> Pass<'a> {
    /// What [`Pass::write`] would write now.
    pub(crate) fn describe(&self) -> SavedPass {
        let layer = |held: &Counts| SavedLayer::new(self.index, held.layer, held.words, held.shift);
        SavedPass {
            encoding: Encoding::new(self.index, self.schedule.format),
            meet: self.schedule.meet,
            layers: self.held().map(layer).collect(),
        }
    }

    /// The size of its counts.
    pub(crate) fn stored_bytes(&self) -> usize {
        self.held().map(|counts| counts.bytes().len()).sum()
    }

    /// Writes each layer's diagram and counts, straight from where they lie.
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.held().try_for_each(|counts| {
            diagram(self.index, counts.layer).try_for_each(|node| out.write_all(&node))?;
            out.write_all(counts.bytes())
        })
    }

    /// Takes up a stored pass, or gives `None` if `index` lays its counts out differently.
    /// `unreadable` turns a failure of `input` into an error that names it.
    pub(crate) fn read_from(
        index: &'a Index,
        arithmetic: Arithmetic,
        saved: &SavedPass,
        input: &mut dyn Read,
        unreadable: impl Fn(io::Error) -> crate::Error,
        control: &Control,
    ) -> Result<Option<Self>> {
        let mut schedule = Schedule::new(index, arithmetic, control.available());
        schedule.meet = saved.meet;
        let last = index.plan.len();
        let is_on_schedule = match &saved.layers[..] {
            [ahead] => ahead.step <= saved.meet && saved.meet <= last,
            [ahead, behind] => ahead.step == saved.meet && saved.meet <= behind.step,
            _ => false,
        };
        if !is_on_schedule || saved.encoding != Encoding::new(index, schedule.format) {
            return Ok(None);
        }
        let fill = &mut |bytes: &mut [u8]| input.read_exact(bytes).map_err(&unreadable);
        let layers =
            saved.layers.iter().map(|layer| layer.read(index, schedule.format, fill, control));
        let held: Option<Vec<Counts>> = layers.collect::<Result<_>>()?;
        let mut held = held.into_iter().flatten();
        Ok(held.next().map(|ahead| Self::resume(index, schedule, ahead, held.next(), control)))
    }

    fn held(&self) -> impl Iterator<Item = &Counts> {
        std::iter::once(&self.ahead).chain(&self.behind)
    }
}
