//! The frontier engine's units, each a pass that can be saved at any layer.

use num_bigint::BigUint;

use super::Event;
use super::runner::Runner;
use super::term::Decimal;
use crate::count::Options;
use crate::frontier::{Agenda, Index, Journal, Passes, Snapshot, Unit};
use crate::{Control, Result};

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
        }
        if self.term().results.whole.is_some() {
            return Ok(());
        }
        let results = &self.record.terms[self.current].results;
        let mut known = self.listed_primes().to_vec();
        known.extend(results.residues.keys());
        known.sort_unstable();
        known.dedup();
        let agenda = Agenda {
            bits: results.bits,
            known,
            owed: self.primes_to_do(1),
            done: results.residues.len(),
            is_shard: self.record.shard.is_some(),
            is_led: !self.owns(0),
            wants_other_primes: false,
            stored: self.stored_pass.take(),
        };
        Passes::new(index, agenda, self).make(options.modulus.as_ref(), control)
    }
}

impl Journal for Runner<'_> {
    fn file(&mut self, unit: Unit, counts: Vec<BigUint>) {
        let results = &mut self.term().results;
        let decimals = |counts: Vec<BigUint>| counts.into_iter().map(Decimal).collect();
        match unit {
            Unit::Whole => results.whole = Some(decimals(counts)),
            Unit::Bound => results.bits = counts.iter().map(BigUint::bits).max(),
            Unit::Residue(prime) => drop(results.residues.insert(prime, decimals(counts))),
        }
        self.has_news = true;
        self.save_if_due();
    }

    fn saves_passes(&self) -> bool {
        self.checkpoint.is_some()
    }

    fn is_due(&self, bytes: usize) -> bool {
        self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_due(bytes))
    }

    fn save(&mut self, unit: Unit, pass: &mut dyn Snapshot) {
        self.write(Some((unit, pass)));
    }

    fn warn(&self, text: &str) {
        (self.listener)(Event::Warning(text.into()));
    }
}
