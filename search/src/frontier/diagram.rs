//! A workbench for the diagrams of one step.
//!
//! Layers are copied in, combined, and the result is copied out. Starting afresh at each step
//! keeps the tables in cache and leaves no dead nodes to collect.
//!
//! Operations recurse once for each variable, so callers first make room on the `stack`.

use foldhash::HashMap;
use hashbrown::HashTable;

use super::layer::{BLANK, EMPTY, LEAVES, Layer, NO_VAR, Node, Set, within_ids};
use super::relation::{NO_MOVES, Rel, Relation};
use super::step::{Direction, State, Step};
use crate::{Control, Error, Reservation, Result};

/// The limits are looked at once in this many operations.
const POLL: u64 = 1 << 14;

pub(super) struct Diagram {
    pub nodes: Vec<Node>,
    /// Operations so far: a measure of time that is the same on every run.
    pub work: u64,
    /// Operations fail once `work` is past this.
    most_work: u64,
    unique: HashTable<Set>,
    unions: HashMap<(Set, Set), Set>,
    images: HashMap<(Set, Set, Rel), Set>,
    /// The images under the whole relation, which are most of them, by node and without hashing.
    root_images: Vec<Set>,
    control: Control,
    memory: Reservation,
    /// Once this is set every operation gives [`EMPTY`], and [`Diagram::export`] fails.
    failure: Option<Error>,
}

fn hash(node: &Node) -> u64 {
    let halves = u64::from(node.halves[0].0) << 32 | u64::from(node.halves[1].0);
    let product = u128::from(halves ^ 0x243f_6a88_85a3_08d3)
        * u128::from(0x9e37_79b9_7f4a_7c15 ^ u64::from(node.var) << 20);
    (product >> 64) as u64 ^ product as u64
}

impl Diagram {
    pub fn new(control: &Control) -> Result<Self> {
        Ok(Self {
            nodes: LEAVES.to_vec(),
            work: 0,
            most_work: u64::MAX,
            unique: HashTable::new(),
            unions: HashMap::default(),
            images: HashMap::default(),
            root_images: Vec::new(),
            control: control.clone(),
            memory: control.reserve(0)?,
            failure: None,
        })
    }

    /// Whether `operation` finished before the work so far was well past `most_work`.
    pub fn within(
        &mut self,
        most_work: u64,
        operation: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        self.most_work = most_work;
        let outcome = operation(self);
        self.most_work = u64::MAX;
        match self.failure.take_if(|failure| matches!(failure, Error::Declined(_))) {
            Some(_) => Ok(false),
            None => outcome.map(|()| true),
        }
    }

    /// The states that some move of `step` reaches from `layer`.
    pub fn image(&mut self, layer: &Layer, step: &Step, direction: Direction) -> Result<Layer> {
        let [before, after] = step.variables(direction);
        let relation = match direction {
            Direction::Forward => Relation::new(&step.moves, direction, &self.control)?,
            Direction::Backward => {
                Relation::new(&step.moves_from_clear_births(), direction, &self.control)?
            }
        };
        self.clear();
        let set = self.import(layer, &before);
        self.root_images.resize(self.nodes.len(), Set::UNKNOWN);
        let mut image = self.image_of(set, relation.root, &relation);
        if direction == Direction::Forward && step.leaves_gone_unsaid() {
            image = self.with_clear(image, &step.gone);
        }
        self.export(image, &after)
    }

    /// The states of `root` in which `variables`, which ascend, are all clear.
    fn with_clear(&mut self, root: Set, variables: &[u32]) -> Set {
        let mut kept = vec![EMPTY, BLANK];
        // A node comes after those that it leads to.
        for at in LEAVES.len()..=root.index() {
            let Node { var, halves } = self.nodes[at];
            let [clear, set] = halves.map(|half| kept[half.index()]);
            let set = if variables.binary_search(&var).is_ok() { EMPTY } else { set };
            kept.push(if [clear, set] == halves {
                Set(at as u32)
            } else {
                self.node(var, clear, set)
            });
        }
        self.work += kept.len() as u64 / 4;
        kept[root.index()]
    }

    /// Replaces each of `sets` by its image. The nodes and their unions are kept for the next call.
    pub fn apply(&mut self, sets: &mut [Set], relation: &Relation) -> Result<()> {
        self.images.clear();
        self.root_images.clear();
        sets.iter_mut().for_each(|set| *set = self.image_of(*set, relation.root, relation));
        self.check()
    }

    /// The states that are in both layers, which have `width` variables.
    pub fn common(&mut self, a: &Layer, b: &Layer, width: usize) -> Result<Layer> {
        let keep = Step {
            width: width as u32,
            born: Vec::new(),
            gone: Vec::new(),
            moves: vec![Vec::new()],
        };
        self.leading_into(a, &keep, b)
    }

    /// The states of `layer` from which some move of `step` leads into `next`.
    pub fn leading_into(&mut self, layer: &Layer, step: &Step, next: &Layer) -> Result<Layer> {
        let [before, after] = step.variables(Direction::Forward);
        let relation = Relation::new(&step.moves, Direction::Forward, &self.control)?;
        self.clear();
        let (from, to) = (self.import(layer, &before), self.import(next, &after));
        let kept = self.leading(from, to, relation.root, &relation);
        self.export(kept, &before)
    }

    /// The states of `layer` whose partners are in it too. A state's partner is the state reversed,
    /// and negated but for the variables of one of `centres`, which are set in both.
    pub fn with_partners(&mut self, layer: &Layer, centres: &[Vec<bool>]) -> Result<Layer> {
        let width = centres[0].len() as u32;
        self.clear();
        let mut partners = EMPTY;
        for taken in centres {
            // For each node, the partners of the ways to it, as far as they are known.
            let mut ways = vec![EMPTY; layer.nodes.len()];
            let pass =
                |diagram: &mut Self, mut way: Set, mut var: u32, next: Set, ways: &mut [Set]| {
                    while var < layer.nodes[next.index()].var.min(width) {
                        way = if taken[var as usize] {
                            EMPTY
                        } else {
                            diagram.node(width - 1 - var, EMPTY, way)
                        };
                        var += 1;
                    }
                    if next != EMPTY {
                        ways[next.index()] = diagram.union(ways[next.index()], way);
                    }
                };
            pass(self, BLANK, 0, layer.root, &mut ways);
            for (at, &Node { var, halves: [clear, set] }) in
                layer.nodes.iter().enumerate().skip(2).rev()
            {
                let (way, negated) = (ways[at], self.node(width - 1 - var, EMPTY, ways[at]));
                let [if_clear, if_set] =
                    if taken[var as usize] { [EMPTY, negated] } else { [negated, way] };
                pass(self, if_clear, var + 1, clear, &mut ways);
                pass(self, if_set, var + 1, set, &mut ways);
            }
            partners = self.union(partners, ways[BLANK.index()]);
        }
        let partners = self.export(partners, &Vec::from_iter(0..width))?;
        self.common(layer, &partners, width as usize)
    }

    /// `layer` with `states` added.
    pub fn with_states(&mut self, layer: &Layer, states: &[State]) -> Result<Layer> {
        let Some(first) = states.first() else { return Ok(layer.clone()) };
        let variables: Vec<u32> = (0..first.len() as u32).collect();
        self.clear();
        let mut all = self.import(layer, &variables);
        for state in states {
            let set = variables.iter().rev().filter(|&&var| state[var as usize]);
            let single = set.fold(BLANK, |below, &var| self.node(var, EMPTY, below));
            all = self.union(all, single);
        }
        self.export(all, &variables)
    }

    /// Copies `layer` in, giving its variables the numbers in `variables`.
    pub fn import(&mut self, layer: &Layer, variables: &[u32]) -> Set {
        let mut sets = Vec::with_capacity(layer.nodes.len());
        sets.extend([EMPTY, BLANK]);
        for node in &layer.nodes[LEAVES.len()..] {
            if (sets.len() as u64).is_multiple_of(POLL) && self.check().is_err() {
                return EMPTY;
            }
            let [clear, set] = node.halves.map(|half| sets[half.index()]);
            sets.push(self.node(variables[node.var as usize], clear, set));
        }
        self.work += layer.nodes.len() as u64 / 2;
        sets[layer.root.index()]
    }

    pub fn var(&self, set: Set) -> u32 {
        self.nodes[set.index()].var
    }

    /// The states of `set` with `var` clear and with it set. No variable of `set` is above `var`.
    pub fn split(&self, set: Set, var: u32) -> [Set; 2] {
        let node = self.nodes[set.index()];
        if node.var == var { node.halves } else { [set, EMPTY] }
    }

    fn clear(&mut self) {
        self.nodes.truncate(LEAVES.len());
        self.unique.clear();
        self.unions.clear();
        self.images.clear();
        self.root_images.clear();
    }

    pub fn check(&mut self) -> Result<()> {
        self.poll();
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Copies `root` out, numbering `variables` from 0.
    pub fn export(&mut self, root: Set, variables: &[u32]) -> Result<Layer> {
        self.check()?;
        let mut numbers = vec![NO_VAR; variables.last().map_or(0, |&last| last as usize + 1)];
        variables.iter().zip(0..).for_each(|(&var, number)| numbers[var as usize] = number);
        let mut copies = vec![Set::UNKNOWN; self.nodes.len()];
        copies[..LEAVES.len()].copy_from_slice(&[EMPTY, BLANK]);
        let mut nodes = Vec::with_capacity(self.nodes.len());
        nodes.extend(LEAVES);
        let root = self.copy(root, &numbers, &mut copies, &mut nodes);
        nodes.shrink_to_fit();
        Ok(Layer { nodes, root })
    }

    #[inline(always)]
    fn copy(&self, set: Set, numbers: &[u32], copies: &mut [Set], out: &mut Vec<Node>) -> Set {
        match copies[set.index()] {
            Set::UNKNOWN => self.copy_anew(set, numbers, copies, out),
            copy => copy,
        }
    }

    fn copy_anew(&self, set: Set, numbers: &[u32], copies: &mut [Set], out: &mut Vec<Node>) -> Set {
        let Node { var, halves: [clear, with] } = self.nodes[set.index()];
        let halves =
            [self.copy(clear, numbers, copies, out), self.copy(with, numbers, copies, out)];
        copies[set.index()] = Set(out.len() as u32);
        out.push(Node { var: numbers[var as usize], halves });
        copies[set.index()]
    }

    #[inline]
    pub fn node(&mut self, var: u32, clear: Set, set: Set) -> Set {
        if set == EMPTY {
            return clear;
        }
        let (node, nodes) = (Node { var, halves: [clear, set] }, &mut self.nodes);
        let is_it = |&known: &Set| nodes[known.index()] == node;
        let entry = self.unique.entry(hash(&node), is_it, |&known| hash(&nodes[known.index()]));
        *entry
            .or_insert_with(|| {
                nodes.push(node);
                Set(nodes.len() as u32 - 1)
            })
            .get()
    }

    /// Counts one operation, and says whether to go on.
    #[inline]
    fn tick(&mut self) -> bool {
        self.work += 1;
        if self.work.is_multiple_of(POLL) {
            self.poll();
            if self.work > self.most_work {
                self.failure.get_or_insert(Error::declined("the index takes too much work"));
            }
        }
        self.failure.is_none()
    }

    #[cold]
    fn poll(&mut self) {
        // A table that grows holds its old and its new storage for a moment.
        let tables =
            6 * self.unique.capacity() + 15 * self.unions.capacity() + 20 * self.images.capacity();
        // Each node has an image, and may be copied out.
        let bytes = 2 * tables + 16 * (self.nodes.capacity() + self.nodes.len());
        let limits = self.control.check().and(within_ids(self.nodes.len()));
        if let Err(error) = limits.and_then(|()| self.memory.resize(bytes as u64)) {
            self.failure.get_or_insert(error);
        }
    }

    #[inline]
    fn union(&mut self, a: Set, b: Set) -> Set {
        if a == b || a == EMPTY || b == EMPTY { a.max(b) } else { self.merge(a.min(b), a.max(b)) }
    }

    fn merge(&mut self, a: Set, b: Set) -> Set {
        if let Some(&known) = self.unions.get(&(a, b)) {
            return known;
        }
        if !self.tick() {
            return EMPTY;
        }
        let var = self.var(a).min(self.var(b));
        let (left, right) = (self.split(a, var), self.split(b, var));
        let halves = [self.union(left[0], right[0]), self.union(left[1], right[1])];
        let union = if halves == left {
            a
        } else if halves == right {
            b
        } else {
            self.node(var, halves[0], halves[1])
        };
        self.unions.insert((a, b), union);
        union
    }

    #[inline]
    fn image_of(&mut self, set: Set, rel: Rel, relation: &Relation) -> Set {
        if set == EMPTY || rel == NO_MOVES {
            EMPTY
        } else if relation.var(rel) == NO_VAR {
            set
        } else {
            self.build_image(set, rel, relation)
        }
    }

    fn build_image(&mut self, set: Set, rel: Rel, relation: &Relation) -> Set {
        let is_root = rel == relation.root && !self.root_images.is_empty();
        let known = if is_root {
            Some(&self.root_images[set.index()])
        } else {
            self.images.get(&(set, EMPTY, rel))
        };
        if let Some(&known) = known.filter(|&&known| known != Set::UNKNOWN) {
            return known;
        }
        if !self.tick() {
            return EMPTY;
        }
        let var = self.var(set).min(relation.var(rel));
        let (from, next) = (self.split(set, var), relation.split(rel, var));
        let mut halves = [EMPTY; 2];
        for (after, half) in halves.iter_mut().enumerate() {
            let of_clear = self.image_of(from[0], next[0][after], relation);
            let of_set = self.image_of(from[1], next[1][after], relation);
            *half = self.union(of_clear, of_set);
        }
        let image = self.node(var, halves[0], halves[1]);
        if is_root {
            self.root_images[set.index()] = image;
        } else {
            self.images.insert((set, EMPTY, rel), image);
        }
        image
    }

    /// The backward image and its intersection with `from` in one walk.
    #[inline]
    fn leading(&mut self, from: Set, to: Set, rel: Rel, relation: &Relation) -> Set {
        if from == EMPTY || to == EMPTY || rel == NO_MOVES {
            EMPTY
        } else if from == to && relation.var(rel) == NO_VAR {
            from
        } else {
            self.build_leading(from, to, rel, relation)
        }
    }

    fn build_leading(&mut self, from: Set, to: Set, rel: Rel, relation: &Relation) -> Set {
        if let Some(&known) = self.images.get(&(from, to, rel)) {
            return known;
        }
        if !self.tick() {
            return EMPTY;
        }
        let var = self.var(from).min(self.var(to)).min(relation.var(rel));
        let (sources, targets) = (self.split(from, var), self.split(to, var));
        let next = relation.split(rel, var);
        let mut halves = [EMPTY; 2];
        for (before, half) in halves.iter_mut().enumerate() {
            *half = self.leading(sources[before], targets[0], next[before][0], relation);
            if *half != sources[before] {
                let more = self.leading(sources[before], targets[1], next[before][1], relation);
                *half = self.union(*half, more);
            }
        }
        let kept = if halves == sources { from } else { self.node(var, halves[0], halves[1]) };
        self.images.insert((from, to, rel), kept);
        kept
    }
}
