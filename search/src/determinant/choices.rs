//! Decides the edges across one cut, each with its exact chance given those before it.

use num_bigint::BigUint;
use num_traits::Zero;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::conditional::{Choice, Conditional, Summands};
use super::dissection::Entry;
use crate::problem::CellId;
use crate::residues::Combiner;
use crate::{Control, Result};

/// Fewer small summands than this are done sooner than another thread wakes.
const FEW: usize = 8;

/// The edges across the cut that a random matching holds, or `None` if there is no matching.
pub(super) fn draw(cut: Conditional, random: &mut ChaCha8Rng) -> Result<Option<Vec<Entry>>> {
    let Conditional { crossing, primes, control, .. } = cut;
    let _memory = control.reserve(4 * (primes.len() as u64).pow(2))?;
    let (combiner, made, total) = (Combiner::new(primes), Vec::new(), BigUint::ZERO);
    let mut choices = Choices { crossing, primes, combiner, made, total, random, control };
    cut.with_summands(&mut |summands| {
        choices.total = choices.weigh(&summands, 0)?;
        if choices.total.is_zero() {
            return Ok(());
        }
        choices.decide(&summands, 0, &Vec::from_iter(0..crossing.len()))
    })?;
    Ok((!choices.total.is_zero()).then(|| choices.laid().copied().collect()))
}

/// Ascending.
pub(super) fn cells_of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<CellId> {
    let mut cells: Vec<CellId> = entries.into_iter().flat_map(|entry| entry.cells).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

struct Choices<'a> {
    crossing: &'a [Entry],
    primes: &'a [u64],
    combiner: Combiner,
    made: Vec<Choice>,
    /// The weight of the matchings that agree with those.
    total: BigUint,
    random: &'a mut ChaCha8Rng,
    control: &'a Control,
}

impl Choices<'_> {
    /// Decides `edges`, given summands that hold their cells and know the first `known` choices.
    ///
    /// Each half of the edges needs only its own cells, so the matrices halve on the way down, and
    /// all the choices together cost a few eliminations of the first.
    fn decide(&mut self, summands: &Summands, known: usize, edges: &[usize]) -> Result<()> {
        self.control.check()?;
        if let [edge] = *edges {
            self.made.push((edge, true));
            let with = self.weigh(summands, known)?;
            if is_below(&with, &self.total, self.random) {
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
                self.decide(summands, known, &open)?;
            } else if !open.is_empty() {
                let kept = cells_of(open.iter().map(|&edge| &self.crossing[edge]));
                let (all, news) = (summands.par_iter().with_min_len(FEW), &self.made[known..]);
                let smaller =
                    all.map(|summand| summand.given(news, &kept)).collect::<Result<_>>()?;
                self.decide(&smaller, self.made.len(), &open)?;
            }
        }
        Ok(())
    }

    fn laid(&self) -> impl Iterator<Item = &Entry> {
        self.made.iter().filter(|(_, is_laid)| *is_laid).map(|&(edge, _)| &self.crossing[edge])
    }

    /// The weight of the matchings that agree with the choices made.
    fn weigh(&self, summands: &Summands, known: usize) -> Result<BigUint> {
        let mut sums = vec![0; self.primes.len()];
        for summand in summands {
            let (first, residues) = summand.residues(&self.made[known..])?;
            for (prime, residue) in (first..sums.len()).zip(residues) {
                sums[prime] = (sums[prime] + residue) % self.primes[prime];
            }
        }
        Ok(self.combiner.least(sums))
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
