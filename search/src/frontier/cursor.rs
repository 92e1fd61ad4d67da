//! One set of states that is changed in place, at the variables where the scan is.
//!
//! A step touches a few neighbouring variables, and the next step those just below. So the diagram
//! is held open there: the part above is put aside, and only the nodes along the cut are changed.
//! A step then costs the diagram's width, where making a whole new layer costs its size.

use foldhash::HashMap;
use num_bigint::BigUint;

use super::diagram::Diagram;
use super::draft::pace;
use super::layer::{EMPTY, Layer, NO_VAR, Node, Set};
use super::relation::Relation;
use crate::{Control, Reservation, Result};

/// About what [`Statistics`] take, apart from a bit for each variable in their count.
const STATISTICS_BYTES: usize = 112;

/// The size of a set, and the least and the greatest weight of the set variables of a member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Statistics {
    pub count: BigUint,
    pub least: i64,
    pub most: i64,
}

impl Statistics {
    pub const NONE: Self = Self { count: BigUint::ZERO, least: i64::MAX / 4, most: i64::MIN / 4 };

    pub fn blank() -> Self {
        Self { count: 1u32.into(), least: 0, most: 0 }
    }

    /// Takes in the members of `other`, each made heavier by `weight`.
    pub fn include(&mut self, other: &Self, weight: i64) {
        if other.count != BigUint::ZERO {
            self.count += &other.count;
            self.least = self.least.min(other.least + weight);
            self.most = self.most.max(other.most + weight);
        }
    }
}

/// One variable above the cut, with the cut as it was before that variable was passed.
struct Level {
    var: u32,
    /// For each place in that cut, its places in the next, with `var` clear and with it set.
    halves: Vec<[u32; 2]>,
    above: Vec<Statistics>,
}

pub(super) struct Cursor<'a> {
    diagram: Diagram,
    levels: Vec<Level>,
    /// The places in all levels.
    held: usize,
    /// The sets below the cut. The first is always [`EMPTY`].
    cut: Vec<Set>,
    /// For each of them, the values of the variables above that lead to it.
    above: Vec<Statistics>,
    /// For each node.
    below: Vec<Statistics>,
    /// For each variable.
    weights: &'a [i64],
    /// What each place and node takes.
    item_bytes: usize,
    memory: Reservation,
    control: &'a Control,
}

impl<'a> Cursor<'a> {
    /// At the top of `layer`, whose variables get the numbers in `variables`.
    pub fn new(
        layer: &Layer,
        variables: &[u32],
        weights: &'a [i64],
        control: &'a Control,
    ) -> Result<Self> {
        let mut diagram = Diagram::new(control)?;
        let cut = vec![EMPTY, diagram.import(layer, variables)];
        let above = vec![Statistics::NONE, Statistics::blank()];
        let (levels, below, memory) = (Vec::new(), above.clone(), control.reserve(0)?);
        let item_bytes = STATISTICS_BYTES + variables.len() / 8;
        Ok(Self {
            diagram,
            levels,
            held: 0,
            cut,
            above,
            below,
            weights,
            item_bytes,
            memory,
            control,
        })
    }

    /// The nodes in use, and those that are used no longer.
    pub fn nodes(&self) -> usize {
        self.diagram.nodes.len()
    }

    /// Replaces the set by its image.
    pub fn apply(&mut self, relation: &Relation) -> Result<()> {
        let first = relation.var(relation.root);
        self.rise_to(first);
        while let Some(var) = self.next_variable().filter(|&var| var < first) {
            self.claim(2 * self.cut.len())?;
            self.pass(var);
        }
        self.diagram.apply(&mut self.cut, relation)?;
        self.claim(0)
    }

    /// Reserves what is held, and `more` places.
    fn claim(&mut self, more: usize) -> Result<()> {
        self.control.check()?;
        let items = self.held + self.cut.len() + more + self.nodes();
        self.memory.resize((self.item_bytes * items) as u64)
    }

    pub fn statistics(&mut self) -> Result<Statistics> {
        for &Node { var, halves: [clear, set] } in &self.diagram.nodes[self.below.len()..] {
            pace(self.below.len(), self.control)?;
            let mut statistics = self.below[clear.index()].clone();
            statistics.include(&self.below[set.index()], self.weights[var as usize]);
            self.below.push(statistics);
        }
        let mut all = Statistics::NONE;
        for (&set, above) in self.cut.iter().zip(&self.above).filter(|&(&set, _)| set != EMPTY) {
            let below = &self.below[set.index()];
            let count = &above.count * &below.count;
            let (least, most) = (above.least + below.least, above.most + below.most);
            all.include(&Statistics { count, least, most }, 0);
        }
        Ok(all)
    }

    /// The set as a layer of these variables.
    pub fn close(mut self, variables: &[u32]) -> Result<Layer> {
        self.rise_to(0);
        self.diagram.export(self.cut[1], variables)
    }

    fn next_variable(&self) -> Option<u32> {
        self.cut.iter().map(|&set| self.diagram.var(set)).min().filter(|&var| var != NO_VAR)
    }

    /// Moves the cut down past `var`. Places that have come to hold the same set are merged.
    fn pass(&mut self, var: u32) {
        let mut places = HashMap::with_capacity_and_hasher(2 * self.cut.len(), Default::default());
        let (mut cut, mut above) = (vec![EMPTY], vec![Statistics::NONE]);
        let mut halves = vec![[0; 2]; self.cut.len()];
        for ((&set, ways), halves) in self.cut.iter().zip(&self.above).zip(&mut halves) {
            let sets = self.diagram.split(set, var).into_iter().enumerate();
            for (bit, half) in sets.filter(|&(_, half)| half != EMPTY) {
                halves[bit] = *places.entry(half).or_insert_with(|| {
                    cut.push(half);
                    above.push(Statistics::NONE);
                    cut.len() as u32 - 1
                });
                above[halves[bit] as usize].include(ways, bit as i64 * self.weights[var as usize]);
            }
        }
        self.held += halves.len();
        self.cut = cut;
        self.levels.push(Level { var, halves, above: std::mem::replace(&mut self.above, above) });
    }

    /// Moves the cut up until `var` is below it.
    fn rise_to(&mut self, var: u32) {
        while let Some(level) = self.levels.pop_if(|level| level.var >= var) {
            let joined = |halves: &[u32; 2]| {
                let [clear, set] = halves.map(|place| self.cut[place as usize]);
                self.diagram.node(level.var, clear, set)
            };
            self.cut = level.halves.iter().map(joined).collect();
            self.held -= level.halves.len();
            self.above = level.above;
        }
    }
}
