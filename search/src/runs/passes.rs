//! The frontier engine's units, each a pass that can be saved at any layer.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::runner::Runner;
use super::term::Decimal;
use super::{Event, spare};
use crate::count::Options;
use crate::frontier::{Arithmetic, Index, Pass, Schedule};
use crate::{Control, Error, Result};

/// What a pass is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Unit {
    /// The count, or its remainder by the modulus that was asked for.
    Whole,
    /// A proven bound, which says how many primes it takes.
    Bound,
    /// The count modulo a prime.
    Residue(u64),
}

impl Runner<'_> {
    /// Makes the passes that this run still owes to the current term.
    pub(super) fn make_passes(
        &mut self,
        index: &Index,
        options: &Options,
        control: &Control,
    ) -> Result<()> {
        if !index.is_tileable() {
            self.term().results.whole = Some(Vec::new());
            return Ok(());
        }
        if self.term().results.whole.is_some() {
            return Ok(());
        }
        // A stored pass goes first, for the next save drops it.
        let stored = self.stored_pass.as_ref().map(|stored| stored.unit);
        let may_be_whole =
            self.term().results.bits.is_none() && self.listed_primes().is_empty() && self.owns(0);
        if let Some(unit) = stored.or(may_be_whole.then_some(Unit::Whole)) {
            let arithmetic = match unit {
                Unit::Whole => index.arithmetic_for(options.modulus.as_ref()),
                Unit::Bound => Arithmetic::UpperBound,
                Unit::Residue(prime) => modulo(prime, index),
            };
            match self.make_pass(unit, index, arithmetic, control) {
                Ok(()) if unit == Unit::Whole => return Ok(()),
                Err(Error::Memory { .. }) if has_narrower_pass(unit, index, control) => {
                    if stored.is_some() {
                        let text =
                            "the saved pass does not fit in memory; going on by narrower ones";
                        (self.listener)(Event::Warning(text.into()));
                    }
                }
                outcome => outcome?,
            }
        }
        // A shard's primes must not depend on its memory.
        let memory = if self.record.shard.is_some() { 0 } else { control.available() };
        let is_wide = index.primes(memory).next() > index.primes(0).next();
        match self.make_residue_passes(index, memory, control) {
            Err(Error::Memory { .. }) if is_wide => self.make_residue_passes(index, 0, control),
            outcome => outcome,
        }
    }

    /// Any primes that the division does not list are those that suit `memory` bytes.
    fn make_residue_passes(&mut self, index: &Index, memory: u64, control: &Control) -> Result<()> {
        let mut primes = self.primes_to_do(1);
        if self.owns(0) {
            if self.term().results.bits.is_none() {
                let expected = match self.record.shard {
                    Some(_) => primes.len(),
                    None => index.expected_primes(memory).len() + 1,
                };
                let control = control.part(0, expected + 1);
                self.make_pass(Unit::Bound, index, Arithmetic::UpperBound, &control)?;
            }
            let mut known = self.listed_primes().to_vec();
            let results = &self.term().results;
            known.extend(results.residues.keys());
            known.sort_unstable();
            known.dedup();
            let bits = results.bits.unwrap_or(0);
            primes.extend(spare::more_primes(&known, bits, index.primes(memory)));
        }
        let done = self.term().results.residues.len() + usize::from(self.owns(0));
        for (&prime, place) in primes.iter().zip(done..) {
            let control = control.part(place, done + primes.len());
            self.make_pass(Unit::Residue(prime), index, modulo(prime, index), &control)?;
        }
        Ok(())
    }

    fn make_pass(
        &mut self,
        unit: Unit,
        index: &Index,
        arithmetic: Arithmetic,
        control: &Control,
    ) -> Result<()> {
        let mut pass = self.open_pass(index, arithmetic, control)?;
        loop {
            match pass.advance() {
                Ok(true) => self.has_news = true,
                Ok(false) => break,
                // The caller turns to residues, and has no use for this layer.
                Err(error @ Error::Memory { .. }) if unit == Unit::Whole => {
                    self.has_news = false;
                    return Err(error);
                }
                Err(error) => {
                    self.save(Some((unit, &pass)));
                    return Err(error);
                }
            }
            self.save_if_due(Some((unit, &pass)));
        }
        let counts = pass.finish()?;
        let results = &mut self.term().results;
        match unit {
            Unit::Whole => results.whole = Some(counts.into_iter().map(Decimal).collect()),
            Unit::Bound => results.bits = counts.iter().map(BigUint::bits).max(),
            Unit::Residue(prime) => {
                let residues = counts.into_iter().map(|count| Decimal(count % prime.max(1)));
                results.residues.insert(prime, residues.collect());
            }
        }
        self.has_news = true;
        self.save_if_due(None);
        Ok(())
    }

    /// The stored pass if there is one, or else a new one.
    fn open_pass<'i>(
        &mut self,
        index: &'i Index,
        arithmetic: Arithmetic,
        control: &Control,
    ) -> Result<Pass<'i>> {
        if let Some(stored) = self.stored_pass.take() {
            if let Some(pass) = stored.load(index, arithmetic, control)? {
                return Ok(pass);
            }
            let text =
                "this version lays the saved layer out differently, so its pass starts again";
            (self.listener)(Event::Warning(text.into()));
        }
        let schedule = Schedule::new(index, arithmetic, control.available());
        schedule.check_memory(control)?;
        Pass::new(index, schedule, control)
    }
}

/// It is exact if a stored prime leaves no room for the sums of this version's steps.
fn modulo(prime: u64, index: &Index) -> Arithmetic {
    index.arithmetic_for(Some(&prime.max(1).into()))
}

/// Whether there is a way on after `unit` has run out of memory.
fn has_narrower_pass(unit: Unit, index: &Index, control: &Control) -> bool {
    let is_wide = match unit {
        Unit::Whole => true,
        Unit::Bound => false,
        Unit::Residue(prime) => Some(prime) > index.primes(0).next(),
    };
    let narrow = Schedule::new(index, Arithmetic::UpperBound, control.available());
    is_wide && narrow.check_memory(control).is_ok()
}
