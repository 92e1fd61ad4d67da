//! The product of half a pass with its own image under the half-turn.
//!
//! A state says which of the shared cells are left to other tiles. The turn reverses the variables,
//! so a state's partner is the state reversed and negated, and the count is the sum over all states
//! of their count times their partner's. Cut the variables in two, and a layer is a matrix with a
//! row for each first half. The partner of a row is a column, so the sum goes tile by tile, as a
//! transposition does.

use foldhash::HashMap;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::counts::Counts;
use super::half::Side;
use super::layer::{EMPTY, Layer, Set};
use super::products::Products;
use crate::problem::CellId;
use crate::{Control, Result};

/// Half of a state. Bit 0 is the outermost variable, and the central one comes last.
type Half = u128;

/// The side of a tile of the matrix.
const TILE: usize = 64;

/// What a row takes in its table, and an entry in a list, when both have just grown.
const ROW_BYTES: f64 = 100.0;
const ENTRY_BYTES: f64 = 40.0;

pub(super) struct Turn {
    pub side: Side,
    variables: u32,
    /// The cells of each way to lay the central placements, which both halves must leave free.
    centres: Vec<Half>,
    /// About the memory of its tables.
    pub bytes: f64,
}

/// Rows that have the same second halves: their node, and their central variable.
type Class = (Set, bool);

/// Where a row starts, and where its partner stands in the rows of some class.
type Pairing = (usize, usize);

impl Turn {
    /// For a last layer whose variables are `cells`. `None` if there are too many.
    pub fn new(
        side: Side,
        layer: &Layer,
        cells: &[CellId],
        centres: &[Vec<CellId>],
    ) -> Option<Self> {
        let (variables, first) = (cells.len() as u32, &cells[..cells.len().div_ceil(2)]);
        if first.len() >= Half::BITS as usize {
            return None;
        }
        let bits = |taken: &Vec<CellId>| -> Half {
            first.iter().zip(0..).map(|(cell, bit)| Half::from(taken.contains(cell)) << bit).sum()
        };
        let mut paths = vec![0.0; layer.nodes.len()];
        paths[layer.root.index()] = 1.0;
        let (lens, mut bytes) = (layer.lens(), 0.0);
        for (at, node) in layer.nodes.iter().enumerate().skip(1).rev() {
            if node.var < first.len() as u32 {
                node.halves.iter().for_each(|half| paths[half.index()] += paths[at]);
            } else if paths[at] > 0.0 {
                bytes += ROW_BYTES * paths[at] + ENTRY_BYTES * lens[at] as f64;
            }
        }
        Some(Self { side, variables, centres: centres.iter().map(bits).collect(), bytes })
    }

    /// The count of the whole board, from the `counts` of the last layer.
    pub fn product(&self, layer: &Layer, counts: &Counts, control: &Control) -> Result<BigUint> {
        let _memory = control.reserve(self.bytes as u64)?;
        let mut total = BigUint::ZERO;
        for &taken in &self.centres {
            let lists = self.pairings(layer, taken, control)?;
            let mut strips = Vec::new();
            // A state and its partner give the same product, so one of two lists serves for both.
            for (&(own, other), rows) in lists.iter().filter(|((own, other), _)| own <= other) {
                let columns = lists.get(&(other, own)).map_or(&[][..], Vec::as_slice);
                for (strip, start) in rows.chunks(TILE).zip((0..).step_by(TILE)) {
                    if own == other {
                        strips.extend([(strip, strip, 1u32), (strip, &columns[..start], 2)]);
                    } else {
                        strips.push((strip, columns, 2));
                    }
                }
            }
            let sum = |(rows, columns, times)| {
                control.check().map(|()| strip_sum(counts, rows, columns) * times)
            };
            total += strips.into_par_iter().map(sum).sum::<Result<BigUint>>()?;
        }
        Ok(total << (2 * counts.shift))
    }

    /// For two classes, the rows of the first whose partners occur in the rows of the second.
    fn pairings(
        &self,
        layer: &Layer,
        taken: Half,
        control: &Control,
    ) -> Result<HashMap<(Class, Class), Vec<Pairing>>> {
        let (outer, first) = (self.variables / 2, self.variables.div_ceil(2));
        let (walk, mut rows) =
            (Walk { layer, lens: layer.lens(), taken, control }, HashMap::default());
        walk.halves(layer.root, &Vec::from_iter((0..first).zip(0..)), |half, node, start| {
            rows.insert(half, ((node, half >> outer == 1), start));
        })?;
        let mut classes: Vec<Class> = rows.values().map(|&(class, _)| class).collect();
        classes.sort_unstable();
        classes.dedup();
        let second = Vec::from_iter((first..self.variables).zip((0..outer).rev()));
        let mut lists = HashMap::<_, Vec<Pairing>>::default();
        for class @ (node, centre) in classes {
            walk.halves(node, &second, |half, _, rank| {
                let partner = !(half | Half::from(centre) << outer) & ((1 << first) - 1) | taken;
                if let Some(&(own, start)) = rows.get(&partner) {
                    lists.entry((own, class)).or_default().push((start, rank));
                }
            })?;
        }
        Ok(lists)
    }
}

struct Walk<'a> {
    layer: &'a Layer,
    lens: Vec<usize>,
    taken: Half,
    control: &'a Control,
}

impl Walk<'_> {
    /// Visits in order each value in `set` of some variables, given with their bits in a half, that
    /// has the taken bits. With it come the node that it leads to, and its first rank.
    fn halves(
        &self,
        set: Set,
        variables: &[(u32, u32)],
        mut visit: impl FnMut(Half, Set, usize),
    ) -> Result<()> {
        let (mut stack, mut visited) = (vec![(set, 0, 0, 0)], 0);
        while let Some((set, depth, half, rank)) = stack.pop() {
            let Some(&(var, bit)) = variables.get(depth) else {
                visited += 1;
                super::draft::pace(visited, self.control)?;
                visit(half, set, rank);
                continue;
            };
            let node = self.layer.nodes[set.index()];
            let [clear, with] = if node.var == var { node.halves } else { [set, EMPTY] };
            if with != EMPTY {
                stack.push((with, depth + 1, half | 1 << bit, rank + self.lens[clear.index()]));
            }
            if clear != EMPTY && self.taken >> bit & 1 == 0 {
                stack.push((clear, depth + 1, half, rank));
            }
        }
        Ok(())
    }
}

/// The sum over a few `rows` and any number of `columns`.
fn strip_sum(counts: &Counts, rows: &[Pairing], columns: &[Pairing]) -> BigUint {
    let (words, mut products) = (counts.words, Products::new(counts, counts));
    let mut tiles = [(); 2].map(|()| vec![0; rows.len() * TILE.min(columns.len()) * words]);
    for columns in columns.chunks(TILE) {
        let [own, partners] =
            tiles.each_mut().map(|tile| &mut tile[..rows.len() * columns.len() * words]);
        for (&(start, _), row) in rows.iter().zip(own.chunks_exact_mut(columns.len() * words)) {
            counts.gather(columns.iter().map(|&(_, rank)| start + rank), row, words);
        }
        for (at, &(start, _)) in columns.iter().enumerate() {
            let ranks = rows.iter().map(|&(_, rank)| start + rank);
            counts.gather(ranks, &mut partners[at * words..], columns.len() * words);
        }
        products.add_words(own, partners);
    }
    products.total()
}
