//! A pass in progress as a description and a stream of bytes, and back again.
//!
//! A count means nothing without the state that it belongs to, so each layer is stored with its
//! variables and its diagram, and is taken back only by an index that ranks states the same way.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::buffer::Buffer;
use super::counts::{Counts, Format};
use super::draft::Meaning;
use super::layer::{LEAVES, Node};
use super::word::Peak;
use super::{Arithmetic, Index, Pass, Schedule, Unit};
use crate::{Control, Result, files};

/// Counts are read this many bytes at a time, so that a long load can be interrupted.
const CHUNK_BYTES: usize = 16 << 20;

/// A pass that can be saved as it stands.
pub(crate) trait Snapshot {
    /// What [`Snapshot::write`] would write now.
    fn describe(&self) -> SavedPass;

    /// The size of its counts.
    fn stored_bytes(&self) -> usize;

    /// Writes each layer's diagram and counts.
    fn write(&mut self, out: &mut dyn Write) -> io::Result<()>;
}

/// A saved pass whose layers are still on disk.
pub(crate) struct StoredPass {
    pub unit: Unit,
    pub saved: SavedPass,
    pub input: BufReader<File>,
    /// Where the layers start in the file.
    pub start: u64,
    pub path: PathBuf,
}

impl StoredPass {
    fn rewind(&mut self) -> Result<()> {
        let sought = self.input.seek(SeekFrom::Start(self.start));
        sought.map(drop).map_err(|error| files::unreadable(&self.path, error))
    }

    /// The step of the layer that was reached from the start, and its exponent, if `index` lays it
    /// out in the same way and in one word a state. Its counts are then next in the file.
    pub(super) fn first_layer(
        &mut self,
        index: &Index,
        arithmetic: Arithmetic,
        control: &Control,
    ) -> Result<Option<(usize, u64)>> {
        let encoding = Encoding::new(index, Format::new(arithmetic, index.plan.most_moves));
        let first = self.saved.layers.first().filter(|layer| layer.words == 1).cloned();
        let Some(layer) = first.filter(|_| self.saved.encoding == encoding) else {
            return Ok(None);
        };
        self.rewind()?;
        Ok(layer.agrees(index, self, control)?.then_some((layer.step, layer.shift)))
    }

    /// Reads on.
    pub(super) fn fill(&mut self, bytes: &mut [u8], control: &Control) -> Result<()> {
        bytes.chunks_mut(CHUNK_BYTES).try_for_each(|chunk| {
            control.check()?;
            self.input.read_exact(chunk).map_err(|error| files::unreadable(&self.path, error))
        })
    }
}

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
    /// Whether the steps are those of half a pass.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    half: bool,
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
    Open { tail: u32 },
}

impl SavedPass {
    /// That of a pass from the start to the end, with one word a state, that has reached `step`.
    pub(super) fn of_one_layer(index: &Index, format: Format, step: usize, shift: u64) -> Self {
        let layers = vec![SavedLayer::new(index, step, 1, shift)];
        Self { encoding: Encoding::new(index, format), meet: index.plan.len(), layers }
    }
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
            half: index.turn.is_some(),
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
            Meaning::Open(tail) => Variable::Open { tail },
        };
        let variables = meanings.into_iter().map(variable).collect();
        let (nodes, root) = (diagram(index, step).len(), index.layer(step).root.0);
        Self { step, variables, nodes, root, states: index.len(step), words, shift }
    }

    /// Reads the diagram, and says whether `index` has the same layer here.
    fn agrees(&self, index: &Index, stored: &mut StoredPass, control: &Control) -> Result<bool> {
        let Self { step, words, shift, .. } = *self;
        if step > index.plan.len() || *self != Self::new(index, step, words.max(1), shift) {
            return Ok(false);
        }
        let mut nodes = vec![[0; 12]; self.nodes];
        stored.fill(nodes.as_flattened_mut(), control)?;
        Ok(diagram(index, step).eq(nodes))
    }

    /// `None` if `index` has another layer here.
    fn read(
        &self,
        index: &Index,
        format: Format,
        stored: &mut StoredPass,
        control: &Control,
    ) -> Result<Option<Counts>> {
        if !self.agrees(index, stored, control)? {
            return Ok(None);
        }
        let Self { step, states, words, shift, .. } = *self;
        let size = format.bytes(states, words);
        let mut buffer = Buffer::new(size, 0, control)?;
        stored.fill(&mut buffer.words_mut()[..size], control)?;
        let peak = match format.word_bytes {
            4 => Peak::of(&buffer.words::<u32>()[..states * words], words),
            _ => Peak::of(&buffer.words::<u64>()[..states * words], words),
        };
        Ok(Some(Counts { format, layer: step, len: states, words, peak, shift, buffer, start: 0 }))
    }
}

/// The inner nodes of a layer, as they are stored.
fn diagram(index: &Index, step: usize) -> impl ExactSizeIterator<Item = [u8; 12]> {
    let stored = |&Node { var, halves: [clear, set] }: &Node| {
        bytemuck::cast([var, clear.0, set.0].map(u32::to_le_bytes))
    };
    index.layer(step).nodes[LEAVES.len()..].iter().map(stored)
}

pub(super) fn write_diagram(index: &Index, step: usize, out: &mut dyn Write) -> io::Result<()> {
    diagram(index, step).try_for_each(|node| out.write_all(&node))
}

impl Snapshot for Pass<'_> {
    fn describe(&self) -> SavedPass {
        let layer = |held: &Counts| SavedLayer::new(self.index, held.layer, held.words, held.shift);
        SavedPass {
            encoding: Encoding::new(self.index, self.schedule.format),
            meet: self.schedule.meet,
            layers: self.held().map(layer).collect(),
        }
    }

    fn stored_bytes(&self) -> usize {
        self.held().map(|counts| counts.bytes().len()).sum()
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.held().try_for_each(|counts| {
            write_diagram(self.index, counts.layer, out)?;
            out.write_all(counts.bytes())
        })
    }
}

impl<'a> Pass<'a> {
    /// Takes up a stored pass, or gives `None` if `index` lays its counts out differently.
    pub(super) fn read_from(
        index: &'a Index,
        arithmetic: Arithmetic,
        stored: &mut StoredPass,
        control: &Control,
    ) -> Result<Option<Self>> {
        let saved = stored.saved.clone();
        let index = index.half.as_deref().filter(|_| saved.encoding.half).unwrap_or(index);
        let mut schedule = Schedule::over(index, arithmetic, control.available());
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
        stored.rewind()?;
        let layers =
            saved.layers.iter().map(|layer| layer.read(index, schedule.format, stored, control));
        let held: Option<Vec<Counts>> = layers.collect::<Result<_>>()?;
        let mut held = held.into_iter().flatten();
        Ok(held.next().map(|ahead| Self::resume(index, schedule, ahead, held.next(), control)))
    }

    fn held(&self) -> impl Iterator<Item = &Counts> {
        std::iter::once(&self.ahead).chain(&self.behind)
    }
}
