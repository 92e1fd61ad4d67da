//! Every layer's live states, known before any counting.

use num_bigint::BigUint;

use super::counts::{Arithmetic, Counts};
use super::draft::pace;
use super::interner::Id;
use super::layer::Layer;
use super::layers::Layers;
use super::plan::Plan;
use super::step::{Direction, State, Step};
use super::turn::Turn;
use crate::order::Order;
use crate::{Control, Result};

/// A layer at which a count is read.
pub(super) struct ReadOut {
    pub layer: usize,
    /// The states that stand for whole tilings, each with its tally.
    pub states: Vec<(u32, State)>,
}

impl ReadOut {
    /// The result for each value of the tally, from the counts of its layer.
    pub fn read(&self, index: &Index, counts: &Counts) -> Vec<BigUint> {
        let layer = index.layer(self.layer);
        let (lens, mut results) = (layer.lens(), vec![BigUint::ZERO]);
        for &(tally, ref state) in &self.states {
            results.resize(results.len().max(tally as usize + 1), BigUint::ZERO);
            results[tally as usize] += counts.get(layer.rank(&lens, state).expect("it is live"));
        }
        if let Arithmetic::Modulo(modulus) = counts.format.arithmetic {
            results.iter_mut().for_each(|result| *result %= modulus);
        }
        results
    }
}

/// The states of a problem that lie on the way to some tiling, layer by layer.
pub struct Index {
    pub(super) plan: Plan,
    pub(super) read_outs: Vec<ReadOut>,
    /// The index of half a pass, where a symmetry allows one.
    pub(super) half: Option<Box<Index>>,
    /// In such an index, what makes the count of its last layer. It has no read-outs.
    pub(super) turn: Option<Turn>,
    layers: Layers,
    sizes: Vec<f64>,
    bits: f64,
}

impl Index {
    pub(super) fn assemble(
        plan: Plan,
        layers: Layers,
        read_outs: Vec<ReadOut>,
        control: &Control,
    ) -> Result<Self> {
        let distinct: Vec<f64> = layers.distinct.iter().map(Layer::size).collect();
        let sizes = layers.ids.iter().map(|&id| distinct[id as usize]).collect();
        let index = Self { plan, read_outs, half: None, turn: None, layers, sizes, bits: 0.0 };
        Ok(Self { bits: index.bits_of_a_walk(control)?, ..index })
    }

    /// The scan order.
    pub fn order(&self) -> &Order {
        &self.plan.order
    }

    /// Whether there is any tiling.
    pub fn is_tileable(&self) -> bool {
        self.sizes[0] > 0.0
    }

    /// The number of live states in each layer, exact up to 2^53.
    pub fn sizes(&self) -> &[f64] {
        &self.sizes
    }

    /// The number of live states in all layers together.
    pub fn states(&self) -> f64 {
        self.sizes.iter().sum()
    }

    /// The number of live states in the largest layer.
    pub fn widest(&self) -> f64 {
        self.sizes.iter().copied().fold(0.0, f64::max)
    }

    /// The number of diagram nodes that hold them.
    pub fn nodes(&self) -> usize {
        self.layers.distinct.iter().map(|layer| layer.nodes.len()).sum()
    }

    /// About the base-2 logarithm of the count, from one walk through the live states. It is no
    /// bound, and serves only to foresee time and memory.
    pub fn estimated_bits(&self) -> f64 {
        self.bits
    }

    fn bits_of_a_walk(&self, control: &Control) -> Result<f64> {
        let (mut state, mut bits, mut dice) = (State::new(), 0.0, 1u64);
        for at in 0..self.plan.len() {
            pace(at, control)?;
            let mut next = self.plan.step(at).successors(&state, Direction::Forward);
            next.retain(|(_, state)| self.layer(at + 1).contains(state));
            if next.is_empty() {
                break;
            }
            bits += (next.len() as f64).log2();
            dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            state = next.swap_remove((dice >> 33) as usize % next.len()).1;
        }
        Ok(bits)
    }

    pub(super) fn layer(&self, at: usize) -> &Layer {
        &self.layers.distinct[self.layers.ids[at]]
    }

    /// A step, and the layer in which it ends when it is taken this way.
    pub(super) fn arrival(&self, step: usize, direction: Direction) -> (&Step, &Layer) {
        (self.plan.step(step), self.layer(direction.arrival(step)))
    }

    /// The number of counts in a layer's array.
    pub(super) fn len(&self, at: usize) -> usize {
        self.sizes[at] as usize
    }

    /// Equal for steps that are equal and join equal layers.
    pub(super) fn signature(&self, step: usize) -> [Id; 3] {
        [self.plan.kind(step), self.layers.ids[step], self.layers.ids[step + 1]]
    }
}
