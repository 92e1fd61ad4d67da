//! Cardinality constraints as clauses.

use tilecount_search::problem::{Budget, PlacementId};

use super::Draw;

/// Literals up to which they are barred in pairs, which needs no further variables.
const MOST_PAIRWISE: usize = 12;

/// The literal that says that a placement is taken.
pub(super) fn literal(placement: PlacementId) -> i64 {
    i64::from(placement) + 1
}

/// The literal that always holds. Its negation never does.
const TRUE: i64 = i64::MAX;

/// Encodes sums. Every further variable is defined in both directions, so it adds no models.
pub(super) struct Clauses<F> {
    pub variables: i64,
    pub emit: F,
}

impl<E, F: FnMut(&[i64]) -> Result<(), E>> Clauses<F> {
    fn add<const N: usize>(&mut self, mut clause: [i64; N]) -> Result<(), E> {
        if clause.contains(&TRUE) {
            return Ok(());
        }
        clause.sort_by_key(|&literal| literal == -TRUE);
        (self.emit)(&clause[..clause.partition_point(|&literal| literal != -TRUE)])
    }

    /// A literal for `kept or (taken and short)`, where `kept` implies `short`.
    fn gate(&mut self, kept: i64, taken: i64, short: i64) -> Result<i64, E> {
        if short == -TRUE {
            return Ok(-TRUE);
        }
        self.variables += 1;
        let gate = self.variables;
        self.add([-kept, gate])?;
        self.add([-taken, -short, gate])?;
        self.add([-gate, kept, taken])?;
        self.add([-gate, short])?;
        Ok(gate)
    }

    /// Bars a few in pairs. For more it builds a ladder, whose rungs say that one so far is taken.
    pub fn at_most_one(&mut self, literals: &[i64]) -> Result<(), E> {
        let mut any = -TRUE;
        for (index, &taken) in literals.iter().enumerate() {
            if literals.len() <= MOST_PAIRWISE {
                literals[index + 1..].iter().try_for_each(|other| self.add([-taken, -other]))?;
            } else {
                self.add([-any, -taken])?;
                any = self.gate(any, taken, TRUE)?;
            }
        }
        Ok(())
    }

    /// A literal that says that one of these placements is taken.
    pub fn any(&mut self, draws: &[Draw]) -> Result<i64, E> {
        draws
            .iter()
            .try_fold(-TRUE, |any, &(placement, _)| self.gate(any, literal(placement), TRUE))
    }

    /// A sequential counter: `reached[k]` says that the terms so far sum to `k` or more.
    pub fn count(&mut self, terms: &[Draw], range: Budget) -> Result<(), E> {
        let mut reached = vec![-TRUE; depth(terms, range) + 1];
        reached[0] = TRUE;
        for &(placement, amount) in terms {
            for sum in (1..reached.len()).rev() {
                let short = reached[sum.saturating_sub(amount as usize)];
                reached[sum] = self.gate(reached[sum], literal(placement), short)?;
            }
        }
        let at_least = |sum: usize| reached.get(sum).map_or(-TRUE, |&literal| literal);
        self.add([at_least(range.min as usize)])?;
        self.add([-at_least(range.max as usize + 1)])
    }
}

/// The greatest sum that a counter must tell from those below.
pub(super) fn depth(terms: &[Draw], range: Budget) -> usize {
    let total: usize = terms.iter().map(|&(_, amount)| amount as usize).sum();
    let (min, max) = (range.min as usize, range.max as usize);
    if max < total { max + 1 } else { min.min(total) }
}
