//! The left-right planarity test of de Fraysseix and Rosenstiehl, as Ulrik Brandes sets it out.
//!
//! A depth-first search turns every edge into a *tree edge*, away from the root, or a *back edge*
//! to an ancestor. The graph is planar if each back edge can be put to the left or right of the tree
//! so that none cross. The time is linear, and parallel edges are allowed.

use super::graph::{Dart, darts_by_cell};
use crate::matching::{NONE, pace};
use crate::problem::CellId;
use crate::{Control, Lists, Result};

/// The darts round each cell in a plane drawing, if there is one.
pub(super) fn rotation(
    cells: usize,
    ends: &[[CellId; 2]],
    control: &Control,
) -> Result<Option<Lists<Dart>>> {
    let _memory = control.reserve((48 * cells + 96 * ends.len()) as u64)?;
    let tree = Tree::new(cells, ends, control)?;
    match Sides::find(&tree, control)? {
        Some(is_left) => tree.draw(&is_left, control).map(Some),
        None => Ok(None),
    }
}

type Edge = usize;

/// A depth-first forest.
struct Tree<'a> {
    ends: &'a [[CellId; 2]],
    /// For each cell, its distance from its root.
    heights: Vec<u32>,
    /// For each cell, the tree edge that leads to it.
    parents: Vec<Option<u32>>,
    /// For each edge, the dart by which the search entered it.
    starts: Vec<Dart>,
    /// For each edge, the two least heights that it or the back edges beyond it return to, and at
    /// most that of its source.
    lows: Vec<[u32; 2]>,
}

/// A moment in a walk round the tree. A back edge is left as soon as it is entered.
enum Visit {
    Enter(Edge),
    Leave(Edge),
}

impl<'a> Tree<'a> {
    fn new(cells: usize, ends: &'a [[CellId; 2]], control: &Control) -> Result<Self> {
        let (heights, parents) = (vec![NONE; cells], vec![None; cells]);
        let (starts, lows) = (vec![NONE; ends.len()], vec![[0; 2]; ends.len()]);
        let mut tree = Self { ends, heights, parents, starts, lows };
        let (darts, mut path, mut steps) = (darts_by_cell(cells, ends), Vec::new(), 0);
        for root in 0..cells {
            if tree.heights[root] == NONE {
                tree.heights[root] = 0;
                path.push((root, darts[root].iter()));
            }
            while let Some((cell, untried)) = path.last_mut() {
                steps += 1;
                pace(steps, control)?;
                let Some(&dart) = untried.find(|&&dart| tree.starts[dart as usize / 2] == NONE)
                else {
                    if let Some(edge) = tree.parents[*cell] {
                        tree.pass_lows_up(edge as Edge);
                    }
                    path.pop();
                    continue;
                };
                let (edge, height) = (dart as Edge / 2, tree.heights[*cell]);
                tree.starts[edge] = dart;
                let next = tree.target(edge);
                tree.lows[edge] = [height.min(tree.heights[next]), height];
                if tree.heights[next] == NONE {
                    (tree.heights[next], tree.parents[next]) = (height + 1, Some(dart / 2));
                    path.push((next, darts[next].iter()));
                } else {
                    tree.pass_lows_up(edge);
                }
            }
        }
        Ok(tree)
    }

    fn pass_lows_up(&mut self, edge: Edge) {
        if let Some(parent) = self.parent(edge) {
            let all = [self.lows[edge], self.lows[parent]];
            let least = all[0][0].min(all[1][0]);
            let [a, b] = all.map(|[first, second]| if first == least { second } else { first });
            self.lows[parent] = [least, a.min(b)];
        }
    }

    fn source(&self, edge: Edge) -> usize {
        self.ends.as_flattened()[self.starts[edge] as usize] as usize
    }

    fn target(&self, edge: Edge) -> usize {
        self.ends.as_flattened()[self.starts[edge] as usize ^ 1] as usize
    }

    /// The tree edge that leads to the source of `edge`.
    fn parent(&self, edge: Edge) -> Option<Edge> {
        self.parents[self.source(edge)].map(|parent| parent as Edge)
    }

    fn is_back(&self, edge: Edge) -> bool {
        self.parents[self.target(edge)] != Some(edge as u32)
    }

    fn low(&self, edge: Edge) -> u32 {
        self.lows[edge][0]
    }

    /// Whether `edge`, or a back edge beyond it, returns to below its source.
    fn returns(&self, edge: Edge) -> bool {
        self.low(edge) < self.heights[self.source(edge)]
    }

    /// The edges that leave each cell: those on the left from the inside out, and then those on the
    /// right from the outside in. An edge lies further out the lower it returns.
    fn outgoing(&self, is_left: impl Fn(Edge) -> bool + Copy) -> Lists<u32> {
        let middle = 2 * self.heights.len();
        let rank = |edge: Edge| {
            let [low, second] = self.lows[edge];
            let depth = 2 * low as usize + usize::from(second < self.heights[self.source(edge)]);
            (if is_left(edge) { middle - depth } else { middle + depth }, edge as u32)
        };
        let ranked = Lists::grouped(2 * middle, (0..self.ends.len()).map(rank));
        let pairs = ranked.items().iter().map(|&edge| (self.source(edge as Edge), edge));
        Lists::grouped(self.heights.len(), pairs)
    }

    /// Walks round the forest, taking each cell's edges in the order of `outgoing`.
    fn walk<'b>(&'b self, outgoing: &'b Lists<u32>) -> impl Iterator<Item = Visit> + 'b {
        let roots = (0..self.heights.len()).filter(|&cell| self.heights[cell] == 0);
        let mut first_edges = roots.flat_map(|root| &outgoing[root]);
        let mut path: Vec<(Edge, std::slice::Iter<u32>)> = Vec::new();
        std::iter::from_fn(move || {
            let next = match path.last_mut() {
                Some((_, untried)) => untried.next(),
                None => first_edges.next(),
            };
            let Some(edge) = next.map(|&edge| edge as Edge) else {
                return path.pop().map(|(edge, _)| Visit::Leave(edge));
            };
            let beyond = if self.is_back(edge) { &[] } else { &outgoing[self.target(edge)] };
            path.push((edge, beyond.iter()));
            Some(Visit::Enter(edge))
        })
    }

    /// Puts each back edge beside the tree edge by which its target leads to it.
    fn draw(&self, is_left: &[bool], control: &Control) -> Result<Lists<Dart>> {
        let outgoing = self.outgoing(|edge| is_left[edge]);
        let (mut taken, mut arrivals) = (vec![0; self.heights.len()], Vec::new());
        for (step, visit) in self.walk(&outgoing).enumerate() {
            pace(step, control)?;
            match visit {
                Visit::Enter(edge) if self.is_back(edge) => {
                    let side = 2 * taken[self.target(edge)] + usize::from(is_left[edge]);
                    arrivals.push((side, self.starts[edge] ^ 1));
                }
                Visit::Enter(edge) => taken[self.source(edge)] = edge,
                Visit::Leave(_) => {}
            }
        }
        let beside = Lists::grouped(2 * self.ends.len(), arrivals.iter().rev().copied());
        let darts = |&edge: &u32| {
            let edge = edge as Edge;
            beside[2 * edge + 1].iter().chain([&self.starts[edge]]).chain(&beside[2 * edge])
        };
        let mut rotation = Lists::default();
        for (cell, edges) in outgoing.iter().enumerate() {
            pace(cell, control)?;
            let parent = self.parents[cell].map(|edge| self.starts[edge as usize] ^ 1);
            rotation.push(parent.into_iter().chain(edges.iter().flat_map(darts).copied()));
        }
        Ok(rotation)
    }
}

/// Back edges that must lie on one side, linked from the one that returns highest to the lowest.
#[derive(Clone, Copy)]
struct Interval {
    high: Edge,
    low: Edge,
}

/// Two intervals that must lie on opposite sides: for now the left, and the right.
type Conflict = [Option<Interval>; 2];

/// The search for each edge's side.
struct Sides<'a> {
    tree: &'a Tree<'a>,
    /// The back edges that return to below the current cell, the highest on top.
    conflicts: Vec<Conflict>,
    /// For each edge, the edge from which its side is reckoned.
    references: Vec<Option<u32>>,
    /// For each edge, whether it lies opposite its reference, or on the left if it has none.
    is_opposite: Vec<bool>,
}

impl<'a> Sides<'a> {
    /// For each edge, whether it lies on the left; or `None` if the graph is not planar.
    fn find(tree: &'a Tree, control: &Control) -> Result<Option<Vec<bool>>> {
        let edges = tree.ends.len();
        let (references, is_opposite) = (vec![None; edges], vec![false; edges]);
        let mut sides = Self { tree, conflicts: Vec::new(), references, is_opposite };
        let outgoing = tree.outgoing(|_| false);
        // For each edge, the back edge beyond it that returns lowest.
        let mut lowest: Vec<u32> = (0..edges as u32).collect();
        let mut bottoms = Vec::new();
        for (step, visit) in tree.walk(&outgoing).enumerate() {
            pace(step, control)?;
            let Visit::Leave(edge) = visit else {
                bottoms.push(sides.conflicts.len());
                continue;
            };
            let bottom = bottoms.pop().expect("an edge is entered before it is left");
            if tree.is_back(edge) {
                sides.conflicts.push([None, Some(Interval { high: edge, low: edge })]);
            } else {
                sides.drop_finished(edge);
            }
            let Some(parent) = tree.parent(edge).filter(|_| tree.returns(edge)) else { continue };
            if outgoing[tree.source(edge)][0] as Edge == edge {
                lowest[parent] = lowest[edge];
            } else if sides.constrain(edge, bottom, lowest[parent]).is_none() {
                return Ok(None);
            }
        }
        sides.resolve(control).map(Some)
    }

    /// Merges the conflicts of `edge`, which start at `bottom`, with those of its elder siblings,
    /// of whose back edges `lowest` returns lowest. `None` if they contradict each other.
    fn constrain(&mut self, edge: Edge, bottom: usize, lowest: u32) -> Option<()> {
        let (tree, [mut left, mut right]) = (self.tree, [None; 2]);
        while self.conflicts.len() > bottom {
            let [one, other] = self.conflicts.pop()?;
            let own = one.xor(other)?;
            if tree.low(own.low) > tree.low(lowest as Edge) {
                self.append(&mut right, Some(own));
            } else {
                self.references[own.low] = Some(lowest);
            }
        }
        let crosses =
            |side: &Option<Interval>| side.is_some_and(|side| tree.low(side.high) > tree.low(edge));
        while let Some(mut pair) = self.conflicts.pop_if(|pair| pair.iter().any(crosses)) {
            if crosses(&pair[1]) {
                pair.reverse();
            }
            if crosses(&pair[1]) {
                return None;
            }
            self.append(&mut left, pair[0]);
            self.append(&mut right, pair[1]);
        }
        if left.or(right).is_some() {
            self.conflicts.push([left, right]);
        }
        Some(())
    }

    fn append(&mut self, upper: &mut Option<Interval>, lower: Option<Interval>) {
        if let (Some(upper), Some(lower)) = (&mut *upper, lower) {
            self.references[upper.low] = Some(lower.high as u32);
            upper.low = lower.low;
        }
        *upper = upper.or(lower);
    }

    /// Forgets the back edges that end at the source of a tree edge, and ties that edge's side to
    /// the highest that remains.
    fn drop_finished(&mut self, edge: Edge) {
        let tree = self.tree;
        let is_finished = |back: Edge| tree.target(back) == tree.source(edge);
        let all_finished = |pair: &mut Conflict| pair.iter().flatten().all(|i| is_finished(i.low));
        while let Some([left, _]) = self.conflicts.pop_if(all_finished) {
            if let Some(left) = left {
                self.is_opposite[left.low] = true;
            }
        }
        let Some(pair) = self.conflicts.last_mut() else { return };
        for side in 0..2 {
            while let Some(Interval { high, low }) = pair[side]
                && is_finished(high)
            {
                let next = self.references[high].filter(|_| high != low);
                pair[side] = next.map(|high| Interval { high: high as Edge, low });
                if next.is_none() {
                    self.references[low] = pair[1 - side].map(|other| other.low as u32);
                    self.is_opposite[low] = true;
                }
            }
        }
        if tree.returns(edge) {
            let highs = pair.iter().flatten().map(|interval| interval.high);
            self.references[edge] = highs.max_by_key(|&high| tree.low(high)).map(|e| e as u32);
        }
    }

    /// Follows the references, to make each side absolute.
    fn resolve(mut self, control: &Control) -> Result<Vec<bool>> {
        let mut chain = Vec::new();
        for first in 0..self.references.len() {
            pace(first, control)?;
            let mut edge = first;
            while let Some(next) = self.references[edge].take() {
                chain.push(std::mem::replace(&mut edge, next as Edge));
            }
            while let Some(earlier) = chain.pop() {
                self.is_opposite[earlier] ^= self.is_opposite[edge];
                edge = earlier;
            }
        }
        Ok(self.is_opposite)
    }
}
