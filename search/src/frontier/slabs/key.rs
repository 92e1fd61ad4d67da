//! Divides a layer into slabs, by the values of a window of neighbouring variables.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::frontier::layer::{BLANK, EMPTY, LEAVES, Layer, Node, Set};
use crate::frontier::stack;

/// A slab may start this share of its size away from where it should. Less would cut runs shorter.
const TOLERANCE: f64 = 1.0 / 16.0;

/// A decision tree over the variables from `start` on. Its leaves name slabs, in ascending order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Key {
    pub start: u32,
    pub slabs: usize,
    /// The root is the last.
    tree: Vec<Branch>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Branch {
    /// The first and the last slab under it. If they are the same it is a leaf.
    slabs: [usize; 2],
    halves: [usize; 2],
}

impl Branch {
    fn leaf(slab: usize) -> Self {
        Self { slabs: [slab; 2], halves: [0; 2] }
    }

    fn slab(self) -> Option<usize> {
        (self.slabs[0] == self.slabs[1]).then_some(self.slabs[0])
    }
}

/// Some states of a layer: nodes, each with the number of paths that lead to it.
type Paths = Vec<(Set, f64)>;

/// A layer, with the number of states under each node.
pub(super) struct Measured<'a> {
    pub layer: &'a Layer,
    pub lens: Vec<usize>,
}

impl<'a> Measured<'a> {
    pub fn new(layer: &'a Layer) -> Self {
        Self { layer, lens: layer.lens() }
    }

    pub fn len(&self) -> usize {
        self.lens[self.layer.root.index()]
    }

    /// The number of values of the variables before `window`, and about the most states that share
    /// one value of it, or `enough` if that is more.
    pub fn profile(&self, window: Range<u32>, enough: f64) -> (f64, f64) {
        let mut paths = self.paths_to(window.start);
        let before = paths.iter().map(|path| path.1).sum();
        for var in window {
            if self.states(&paths) <= enough {
                break;
            }
            let [clear, set] = self.split(&paths, var);
            paths = if self.states(&clear) < self.states(&set) { set } else { clear };
        }
        (before, self.states(&paths).max(enough))
    }

    /// All states, by the first node that they reach at or after `var`.
    fn paths_to(&self, var: u32) -> Paths {
        let (mut counts, mut paths) = (vec![0.0; self.lens.len()], Paths::new());
        counts[self.layer.root.index()] = 1.0;
        for (at, node) in self.layer.nodes.iter().enumerate().skip(BLANK.index()).rev() {
            let count = counts[at];
            if node.var < var {
                node.halves.iter().for_each(|half| counts[half.index()] += count);
            } else if count > 0.0 {
                paths.push((Set(at as u32), count));
            }
        }
        paths
    }

    fn split(&self, paths: &Paths, var: u32) -> [Paths; 2] {
        [0, 1].map(|bit| {
            let half = |&(set, count): &(Set, f64)| (halves(self.layer, set, var)[bit], count);
            let mut half: Paths = paths.iter().map(half).filter(|path| path.0 != EMPTY).collect();
            half.sort_unstable_by_key(|path| path.0);
            half.dedup_by(|later, kept| {
                let is_same = later.0 == kept.0;
                kept.1 += if is_same { later.1 } else { 0.0 };
                is_same
            });
            half
        })
    }

    /// It is exact, since no layer of 2^53 states is given a layout.
    fn states(&self, paths: &Paths) -> f64 {
        paths.iter().map(|&(set, count)| count * self.lens[set.index()] as f64).sum()
    }
}

/// The states of `set` with `var` clear and with it set. No variable of `set` is above `var`.
fn halves(layer: &Layer, set: Set, var: u32) -> [Set; 2] {
    let node = layer.nodes[set.index()];
    if node.var == var { node.halves } else { [set, EMPTY] }
}

/// Runs a walk that recurses once for each variable of `layer`.
fn with_room<R>(layer: &Layer, walk: impl FnOnce() -> R) -> R {
    let variables = layer.nodes[LEAVES.len()..].iter().map(|node| node.var as usize + 1).max();
    stack::with_room(variables.unwrap_or(0), walk)
}

impl Key {
    /// One slab of all states.
    pub fn whole() -> Self {
        Self { start: 0, slabs: 1, tree: vec![Branch::leaf(0)] }
    }

    /// Slabs of `layer` that are as nearly equal as the values of `window` allow.
    pub fn balanced(layer: &Measured, window: Range<u32>, slabs: usize) -> Self {
        let mut key = Self { start: window.start, slabs, tree: Vec::new() };
        with_room(layer.layer, || key.grow(layer, layer.paths_to(window.start), window, 0.0));
        key
    }

    /// Adds the branch for `paths`, whose values of the key follow those of `before` states.
    fn grow(&mut self, layer: &Measured, paths: Paths, window: Range<u32>, before: f64) -> usize {
        let (states, each) = (layer.states(&paths), layer.len() as f64 / self.slabs as f64);
        let slab = |rank: f64| ((rank / each) as usize).min(self.slabs - 1);
        let margin = (TOLERANCE * each).max(0.5);
        let is_within_one = slab(before + margin) >= slab(before + states - margin);
        let branch = if is_within_one || window.is_empty() || paths.iter().all(|at| at.0 == BLANK) {
            Branch::leaf(slab(before + states / 2.0))
        } else {
            let [clear, set] = layer.split(&paths, window.start);
            let (rest, middle) = (window.start + 1..window.end, before + layer.states(&clear));
            let halves = [(clear, before), (set, middle)]
                .map(|(paths, before)| self.grow(layer, paths, rest.clone(), before));
            Branch { slabs: [0, 1].map(|half| self.tree[halves[half]].slabs[half]), halves }
        };
        self.tree.push(branch);
        self.tree.len() - 1
    }

    /// Whether each slab is one range of the layer's ranks.
    pub fn is_contiguous(&self) -> bool {
        self.start == 0 || self.slabs == 1
    }

    /// The same key in a layer where its window starts at another variable.
    pub fn moved_to(&self, start: u32) -> Self {
        Self { start, ..self.clone() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tree[..])
    }

    fn root(&self) -> Branch {
        self.tree[self.tree.len() - 1]
    }

    /// The number of states in each slab.
    pub fn sizes(&self, layer: &Measured) -> Vec<usize> {
        let mut sizes = vec![0; self.slabs];
        let mut stack = vec![(self.root(), layer.paths_to(self.start), self.start)];
        while let Some((branch, paths, var)) = stack.pop() {
            if let Some(slab) = branch.slab() {
                sizes[slab] += layer.states(&paths) as usize;
            } else if !paths.is_empty() {
                let halves = branch.halves.into_iter().zip(layer.split(&paths, var));
                stack.extend(halves.map(|(half, paths)| (self.tree[half], paths, var + 1)));
            }
        }
        sizes
    }

    /// The slab and the length of each run of the states of `set`, a node that is not before the window.
    pub fn runs(&self, layer: &Measured, set: Set) -> Vec<(usize, usize)> {
        let mut runs: Vec<(usize, usize)> = Vec::new();
        let mut stack = vec![(self.root(), set, self.start)];
        while let Some((branch, set, var)) = stack.pop() {
            match (branch.slab(), runs.last_mut()) {
                _ if set == EMPTY => {}
                (Some(slab), Some(last)) if last.0 == slab => last.1 += layer.lens[set.index()],
                (Some(slab), _) => runs.push((slab, layer.lens[set.index()])),
                (None, _) => {
                    let halves = branch.halves.into_iter().zip(halves(layer.layer, set, var));
                    stack.extend(halves.rev().map(|(half, set)| (self.tree[half], set, var + 1)));
                }
            }
        }
        runs
    }

    /// The states of `layer` that are in `slab`, if the window starts at `start` there. Equal nodes
    /// are not merged, since compiling a step does that.
    pub fn restrict(&self, layer: &Layer, start: u32, slab: usize) -> Layer {
        let mut copies = vec![Set::UNKNOWN; layer.nodes.len()];
        copies[..LEAVES.len()].copy_from_slice(&[EMPTY, BLANK]);
        let above = vec![Set::UNKNOWN; layer.nodes.len()];
        let mut walk =
            Restriction { key: self, layer, start, slab, above, copies, nodes: LEAVES.to_vec() };
        let root = with_room(layer, || walk.above(layer.root));
        Layer { nodes: walk.nodes, root }
    }
}

struct Restriction<'a> {
    key: &'a Key,
    layer: &'a Layer,
    start: u32,
    slab: usize,
    /// What each node has become where it is reached before the window, and once the slab is sure.
    above: Vec<Set>,
    copies: Vec<Set>,
    nodes: Vec<Node>,
}

impl Restriction<'_> {
    fn above(&mut self, set: Set) -> Set {
        if self.above[set.index()] == Set::UNKNOWN {
            let Node { var, halves } = self.layer.nodes[set.index()];
            self.above[set.index()] = if var < self.start {
                let halves = halves.map(|half| self.above(half));
                self.node(var, halves)
            } else {
                self.within(set, self.key.root(), self.start)
            };
        }
        self.above[set.index()]
    }

    fn within(&mut self, set: Set, branch: Branch, var: u32) -> Set {
        if set == EMPTY || !(branch.slabs[0]..=branch.slabs[1]).contains(&self.slab) {
            return EMPTY;
        }
        if branch.slab().is_some() {
            return self.copy(set);
        }
        let sets = halves(self.layer, set, var);
        let half = |bit: usize| self.within(sets[bit], self.key.tree[branch.halves[bit]], var + 1);
        let halves = [0, 1].map(half);
        self.node(var, halves)
    }

    fn copy(&mut self, set: Set) -> Set {
        if self.copies[set.index()] == Set::UNKNOWN {
            let Node { var, halves } = self.layer.nodes[set.index()];
            let halves = halves.map(|half| self.copy(half));
            self.copies[set.index()] = self.node(var, halves);
        }
        self.copies[set.index()]
    }

    fn node(&mut self, var: u32, halves: [Set; 2]) -> Set {
        if halves[1] == EMPTY {
            return halves[0];
        }
        self.nodes.push(Node { var, halves });
        Set(u32::try_from(self.nodes.len() - 1).expect("a layout is refused so many nodes"))
    }
}
