//! Exactly uniform matchings, by conditioning on separators (D. B. Wilson, 1997).
//!
//! Cut the graph in two, and decide for each edge across the cut whether it is laid, by the exact
//! numbers of matchings with it and without. The two sides are then smaller problems of their own.
//! Every choice depends on whole numbers alone, so not on the primes, the lanes or the threads.

use bytemuck::Zeroable;
use num_bigint::BigUint;
use num_traits::Zero;
use pulp::{Arch, Simd, WithSimd};
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Kasteleyn;
use super::dissection::Entry;
use super::elimination::{self, Outcome};
use super::field::{Exponent, Field, Lanes};
use super::graph::Graph;
use super::kasteleyn::enough_primes;
use super::matrix::{Matrix, Values, logarithm};
use super::minor::{Change, Minor};
use super::orientation::Orientation;
use super::separator::{Cut, LEAF, Separators};
use crate::problem::{CellId, PlacementId};
use crate::residues::Combiner;
use crate::{Control, Result, residues};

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
            let draw = Draw {
                matrix: &matrix,
                crossing: &crossing,
                primes: &enough_primes(bits, known)?,
                weight: weights.map(|_| &weight as _),
                random,
                control,
            };
            let Some(laid) = Arch::new().dispatch(draw)? else { return Ok(None) };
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

/// Ascending.
fn cells_of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<CellId> {
    let mut cells: Vec<CellId> = entries.into_iter().flat_map(|entry| entry.cells).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// The choice of the edges across one cut.
struct Draw<'a, 'w> {
    /// Its elimination keeps the cells of `crossing`.
    matrix: &'a Matrix,
    crossing: &'a [Entry],
    primes: &'a [u64],
    weight: Option<&'a (dyn Fn(usize) -> Option<&'w BigUint> + Sync)>,
    random: &'a mut ChaCha8Rng,
    control: &'a Control,
}

/// One Pfaffian, modulo one batch of primes.
struct Summand<F: Field> {
    field: F,
    batch: usize,
    coefficient: F::Value,
    /// The entry of each crossing edge.
    entries: Vec<F::Value>,
}

impl WithSimd for Draw<'_, '_> {
    /// The edges that are laid, or `None` if there is no matching.
    type Output = Result<Option<Vec<Entry>>>;

    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { matrix, crossing, primes, weight, random, control } = self;
        let mut exponents = vec![Exponent::<S>::zeroed(); primes.len().div_ceil(S::F64_LANES)];
        let batches = primes.chunks(S::F64_LANES).zip(&mut exponents);
        let fields: Vec<_> =
            batches.map(|(primes, space)| Lanes::new(simd, primes, space)).collect();
        let eliminated = fields.par_iter().enumerate().map(|(batch, &field)| {
            let _memory = control.reserve((matrix.edges * size_of::<S::f64s>()) as u64)?;
            let residues = |weight: Option<&BigUint>| {
                field.of_primes(|prime| weight.map_or(1, |weight| residues::reduce(weight, prime)))
            };
            let weights =
                weight.map(|weight| Vec::from_iter((0..matrix.edges).map(weight).map(residues)));
            let mut summands = Vec::new();
            for units in matrix.terms(field) {
                let values = Values { units, weights: weights.as_deref() };
                if let Outcome::Left(minor) =
                    elimination::run(matrix, field, &values, None, control)?
                {
                    let entries = crossing.iter().map(|entry| values.of(field, entry)).collect();
                    let coefficient = units.coefficient;
                    summands.push((Summand { field, batch, coefficient, entries }, minor));
                }
            }
            Ok(summands)
        });
        let (summands, minors): (Vec<_>, Vec<_>) =
            eliminated.collect::<Result<Vec<_>>>()?.into_iter().flatten().unzip();
        let _memory = control.reserve(4 * (primes.len() as u64).pow(2))?;
        let mut choices = Choices {
            crossing,
            summands,
            primes: primes.len(),
            combiner: Combiner::new(primes),
            made: Vec::new(),
            total: BigUint::ZERO,
            control,
        };
        choices.total = choices.count(&minors, 0)?;
        if choices.total.is_zero() {
            return Ok(None);
        }
        choices.decide(&minors, 0, &Vec::from_iter(0..crossing.len()), random)?;
        Ok(Some(choices.laid().copied().collect()))
    }
}

struct Choices<'a, F: Field> {
    crossing: &'a [Entry],
    summands: Vec<Summand<F>>,
    primes: usize,
    combiner: Combiner,
    /// Indices in `crossing`, and whether each is laid.
    made: Vec<(usize, bool)>,
    /// The weight of the matchings that agree with those.
    total: BigUint,
    control: &'a Control,
}

impl<F: Field> Choices<'_, F> {
    /// Decides `edges`, given a minor for each summand that holds their cells and knows of the
    /// first `known` choices.
    ///
    /// Each half of the edges needs only its own cells, so the minors halve on the way down, and all
    /// the choices together cost a few eliminations of the first.
    fn decide(
        &mut self,
        minors: &[Minor<F::Value>],
        known: usize,
        edges: &[usize],
        random: &mut ChaCha8Rng,
    ) -> Result<()> {
        if let [edge] = *edges {
            self.made.push((edge, true));
            let with = self.count(minors, known)?;
            if is_below(&with, &self.total, random) {
                self.total = with;
            } else {
                self.total -= with;
                *self.made.last_mut().expect("it was pushed") = (edge, false);
            }
            return Ok(());
        }
        for half in <[_; 2]>::from(edges.split_at(edges.len() / 2)) {
            let covered = cells_of(self.laid());
            let is_free = |cell| covered.binary_search(cell).is_err();
            let mut open = half.to_vec();
            open.retain(|&edge| self.crossing[edge].cells.iter().all(is_free));
            if open.len() == 1 {
                self.decide(minors, known, &open, random)?;
            } else if !open.is_empty() {
                let kept = cells_of(open.iter().map(|&edge| &self.crossing[edge]));
                let smaller = self.each(minors, known, |summand, minor, changes| {
                    minor.reduced(summand.field, changes, &kept, self.control)
                })?;
                self.decide(&smaller, self.made.len(), &open, random)?;
            }
        }
        Ok(())
    }

    fn laid(&self) -> impl Iterator<Item = &Entry> {
        self.made.iter().filter(|(_, is_laid)| *is_laid).map(|&(edge, _)| &self.crossing[edge])
    }

    /// The weight of the matchings that agree with the choices made.
    fn count(&self, minors: &[Minor<F::Value>], known: usize) -> Result<BigUint> {
        let values = self.each(minors, known, |summand, minor, changes| {
            minor.evaluate(summand.field, changes, self.control)
        })?;
        let mut sums = vec![0; self.primes];
        for (Summand { field, batch, coefficient, .. }, value) in self.summands.iter().zip(values) {
            let value = field.mul(value, *coefficient);
            for (lane, sum) in sums[batch * F::LANES..].iter_mut().take(F::LANES).enumerate() {
                *sum = (*sum + field.residue(value, lane)) % field.prime(lane);
            }
        }
        Ok(self.combiner.least(sums))
    }

    /// Calls `work` with each summand, its minor, and the choices that the minor does not know of.
    fn each<T: Send>(
        &self,
        minors: &[Minor<F::Value>],
        known: usize,
        work: impl Fn(&Summand<F>, &Minor<F::Value>, &[Change<F::Value>]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        /// Fewer small minors than this are done sooner than another thread wakes.
        const FEW: usize = 8;
        self.control.check()?;
        let pairs = self.summands.par_iter().zip(minors).with_min_len(FEW);
        let results = pairs.map(|(summand, minor)| {
            let change = |&(edge, is_laid): &(usize, bool)| Change {
                cells: self.crossing[edge].cells,
                value: summand.entries[edge],
                is_laid,
            };
            work(summand, minor, &Vec::from_iter(self.made[known..].iter().map(change)))
        });
        results.collect()
    }
}

/// Whether a uniform real number from 0 to 1 is below `part / whole`. It draws binary digits until
/// one differs from the fraction's.
fn is_below(part: &BigUint, whole: &BigUint, random: &mut ChaCha8Rng) -> bool {
    let mut rest = part.clone();
    loop {
        rest <<= 1;
        let digit = rest >= *whole;
        if digit {
            rest -= whole;
        }
        if random.random::<bool>() != digit {
            return digit;
        }
    }
}
