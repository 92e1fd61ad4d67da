//! Exactly uniform matchings, by conditioning on separators (D. B. Wilson, 1997).
//!
//! Cut the graph in two, and decide for each edge across the cut whether it is laid, by the exact
//! numbers of matchings with it and without. The two sides are then smaller problems of their own.
//! Every choice depends on whole numbers alone, so not on the primes, the lanes or the threads.

use num_bigint::BigUint;
use num_traits::Zero;
use rand_chacha::ChaCha8Rng;

use super::Kasteleyn;
use super::choices::{self, cells_of};
use super::conditional::Conditional;
use super::dissection::Entry;
use super::graph::Graph;
use super::kasteleyn::enough_primes;
use super::matrix::{Matrix, logarithm};
use super::orientation::Orientation;
use super::separator::{Cut, LEAF, Separators};
use crate::problem::{CellId, PlacementId};
use crate::{Control, Result};

impl Kasteleyn {
    /// A tiling, ascending, drawn with a probability in exact proportion to the product of its
    /// placements' `weights`, or uniformly. `None` if there is no tiling of any weight.
    pub fn sample(
        &self,
        weights: Option<&[BigUint]>,
        random: &mut ChaCha8Rng,
        control: &Control,
    ) -> Result<Option<Vec<PlacementId>>> {
        let (graph, mut tiling) = (&self.graph, Vec::new());
        if self.matrix.is_none() {
            return Ok(None);
        }
        let _memory = control.reserve((64 * graph.cells() + 96 * graph.ends.len()) as u64)?;
        let weight = |edge: usize| weights.and_then(|weights| weights.get(edge));
        let all: Vec<CellId> = (0..graph.cells() as CellId).collect();
        let mut parts =
            vec![graph.restricted(&all, |edge| !weight(edge).is_some_and(Zero::is_zero))];
        let (mut primes, mut more_primes) = (Vec::new(), self.primes());
        while let Some((part, edges)) = parts.pop() {
            let (crossing, sides) = cut(&part, control)?;
            let orientation = Orientation::new(&part, control)?;
            let orientation = orientation.expect("a part lies on the surface of the whole");
            let entry = |&edge: &u32| Entry::new(edge, &part, &orientation);
            let crossing: Vec<Entry> = crossing.iter().map(entry).collect();
            let matrix = Matrix::new(&part, orientation, &cells_of(&crossing), control)?;
            let weight = |edge: usize| weight(edges[edge]);
            let bits = matrix.bits(&part, |edge| weight(edge).map_or(0.0, logarithm), control)?;
            let known = (0..).map_while(|index| {
                if index == primes.len() {
                    primes.push(more_primes.next()?);
                }
                Some(primes[index])
            });
            let conditional = Conditional {
                matrix: &matrix,
                crossing: &crossing,
                primes: &enough_primes(bits, known)?,
                weight: weights.map(|_| &weight as _),
                control,
            };
            let Some(laid) = choices::draw(conditional, random)? else { return Ok(None) };
            tiling.extend(laid.iter().map(|entry| edges[entry.edge as usize] as PlacementId));
            control.progress("sampling", (2 * tiling.len()) as f64 / graph.cells().max(1) as f64);
            let covered = cells_of(&laid);
            for mut side in sides {
                side.retain(|cell| covered.binary_search(cell).is_err());
                if !side.is_empty() {
                    let (side, own) = part.restricted(&side, |_| true);
                    parts.push((side, own.into_iter().map(|edge| edges[edge]).collect()));
                }
            }
        }
        tiling.retain(|&edge| (edge as usize) < self.placements);
        tiling.sort_unstable();
        Ok(Some(tiling))
    }
}

/// The edges to decide first, and the sides that they part. A small graph is decided whole.
fn cut(graph: &Graph, control: &Control) -> Result<(Vec<u32>, Vec<Vec<CellId>>)> {
    if graph.cells() <= LEAF {
        return Ok(((0..graph.ends.len() as u32).collect(), Vec::new()));
    }
    let all: Vec<CellId> = (0..graph.cells() as CellId).collect();
    let Cut { low, separator, high } = Separators::new(graph, &[], control).cut(&all)?;
    let darts = separator.iter().flat_map(|&cell| &graph.rotation[cell as usize]);
    let crossing = darts.filter(|&&dart| high.binary_search(&graph.across(dart)).is_ok());
    Ok((crossing.map(|dart| dart / 2).collect(), vec![[low, separator].concat(), high]))
}
