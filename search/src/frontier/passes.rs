//! The passes that a count takes: one exact pass if memory allows, or else a prime at a time.
//! A pass holds whole layers if it can, and otherwise goes by slabs.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::saved::{Snapshot, StoredPass};
use super::slabs::{Layout, SlabPass};
use super::{Arithmetic, Index, Pass, Schedule};
use crate::{Control, Error, Result, spare};

/// What a pass is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Unit {
    /// The count, or its remainder by the modulus that was asked for.
    Whole,
    /// A proven bound, which says how many primes it takes.
    Bound,
    /// The count modulo a prime.
    Residue(u64),
}

/// Where the results of passes go. Only a checkpoint needs more than [`Journal::file`].
pub(crate) trait Journal {
    /// Takes a finished pass's result for each value of the tally.
    fn file(&mut self, unit: Unit, counts: Vec<BigUint>);

    fn saves_passes(&self) -> bool {
        false
    }

    /// Whether it is time to save a pass of this size.
    fn is_due(&self, _bytes: usize) -> bool {
        false
    }

    fn save(&mut self, _unit: Unit, _pass: &mut dyn Snapshot) {}

    fn warn(&self, _text: &str) {}
}

/// What earlier runs have done, and what is left to this one. The default is a count from nothing.
#[derive(Default)]
pub(crate) struct Agenda {
    pub stored: Option<StoredPass>,
    /// The count is below 2 to this power.
    pub bits: Option<u64>,
    /// The primes that are done or given out, to this run or to any other.
    pub known: Vec<u64>,
    /// Those of them that this run still owes.
    pub owed: Vec<u64>,
    /// The number of primes that this run has done.
    pub done: usize,
    /// Whether this is one shard, whose primes must not depend on its memory.
    pub is_shard: bool,
    /// Whether another shard sees to the single pass, or to the bound and the primes it calls for.
    pub is_led: bool,
    /// Count by residues, and by other primes than a count usually takes.
    pub wants_other_primes: bool,
}

/// Makes the passes of an agenda over an index that is tileable.
pub(crate) struct Passes<'a> {
    index: &'a Index,
    pub agenda: Agenda,
    journal: &'a mut dyn Journal,
    /// That of the last whole pass by slabs.
    layout: Option<Layout>,
}

impl<'a> Passes<'a> {
    pub fn new(index: &'a Index, agenda: Agenda, journal: &'a mut dyn Journal) -> Self {
        Self { index, agenda, journal, layout: None }
    }

    pub fn make(&mut self, modulus: Option<&BigUint>, control: &Control) -> Result<()> {
        let (index, agenda) = (self.index, &self.agenda);
        // A stored pass goes first, for the next save drops it.
        let stored = agenda.stored.as_ref().map(|stored| stored.unit);
        let has_residues = agenda.bits.is_some() || !agenda.known.is_empty();
        // Ranks share only passes of one word a state.
        let has_ranks = control.ranks().is_some();
        let wants_residues = agenda.wants_other_primes
            || has_ranks && index.arithmetic_for(modulus) == Arithmetic::Exact;
        let may_be_whole = !(has_residues || agenda.is_led || wants_residues);
        if let Some(unit) = stored.or(may_be_whole.then_some(Unit::Whole)) {
            let arithmetic = match unit {
                Unit::Whole => index.arithmetic_for(modulus),
                Unit::Bound => Arithmetic::UpperBound,
                Unit::Residue(prime) => modulo(prime, index),
            };
            match self.make_pass(unit, arithmetic, control) {
                Ok(()) if unit == Unit::Whole => return Ok(()),
                Err(Error::Memory { .. }) if self.has_narrower_pass(unit) => {
                    if self.agenda.stored.take().is_some() {
                        self.journal.warn(
                            "the saved pass does not fit in memory; going on by narrower ones",
                        );
                    }
                }
                outcome => outcome?,
            }
        }
        let memory = if self.agenda.is_shard || has_ranks { 0 } else { control.available() };
        let is_wide = index.primes(memory).next() > index.primes(0).next();
        match self.make_residue_passes(memory, control) {
            Err(Error::Memory { .. }) if is_wide => self.make_residue_passes(0, control),
            outcome => outcome,
        }
    }

    /// Any primes that the agenda does not list are those that suit `memory` bytes.
    fn make_residue_passes(&mut self, memory: u64, control: &Control) -> Result<()> {
        let (index, mut primes) = (self.index, self.agenda.owed.clone());
        if !self.agenda.is_led {
            if self.agenda.bits.is_none() {
                let expected = match self.agenda.is_shard {
                    true => primes.len(),
                    false => index.expected_primes(memory).len(),
                };
                let control = control.part(0, expected + 1);
                self.make_pass(Unit::Bound, Arithmetic::UpperBound, &control)?;
            }
            let Agenda { known, bits, wants_other_primes, .. } = &self.agenda;
            let mut limit = index.prime_limit(memory);
            if *wants_other_primes {
                limit = limit / 4 * 3;
            }
            let candidates = crate::residues::primes_below(limit);
            primes.extend(spare::more_primes(known, bits.unwrap_or(0), candidates));
        }
        let done = self.agenda.done + usize::from(!self.agenda.is_led);
        for (&prime, place) in primes.iter().zip(done..) {
            let control = control.part(place, done + primes.len());
            self.make_pass(Unit::Residue(prime), modulo(prime, index), &control)?;
        }
        Ok(())
    }

    fn make_pass(&mut self, unit: Unit, arithmetic: Arithmetic, control: &Control) -> Result<()> {
        let mut counts = self.by_any_means(unit, arithmetic, control)?;
        let agenda = &mut self.agenda;
        agenda.stored = None;
        match unit {
            Unit::Whole => {}
            Unit::Bound => agenda.bits = counts.iter().map(BigUint::bits).max(),
            Unit::Residue(prime) => {
                counts.iter_mut().for_each(|count| *count %= prime.max(1));
                agenda.owed.retain(|&owed| owed != prime);
                agenda.known.retain(|&known| known != prime);
                agenda.known.push(prime);
                agenda.done += 1;
            }
        }
        self.journal.file(unit, counts);
        Ok(())
    }

    fn by_any_means(
        &mut self,
        unit: Unit,
        arithmetic: Arithmetic,
        control: &Control,
    ) -> Result<Vec<BigUint>> {
        if arithmetic == Arithmetic::Exact {
            return self.whole_layers(unit, arithmetic, control);
        }
        self.layout.take_if(|layout| !layout.suits(self.index, arithmetic));
        if control.ranks().is_some() || self.layout.is_some() {
            return self.slabs(unit, arithmetic, control);
        }
        match self.whole_layers(unit, arithmetic, control) {
            Err(Error::Memory { needed: whole, .. }) => match self.slabs(unit, arithmetic, control)
            {
                // Small layers take less than the programs of their slabs.
                Err(Error::Memory { needed, budget }) => {
                    Err(Error::Memory { needed: needed.min(whole), budget })
                }
                outcome => outcome,
            },
            outcome => outcome,
        }
    }

    fn slabs(
        &mut self,
        unit: Unit,
        arithmetic: Arithmetic,
        control: &Control,
    ) -> Result<Vec<BigUint>> {
        let (index, is_patient) = (self.index, self.journal.saves_passes());
        let resumed = self.resume(|stored| stored.first_layer(index, arithmetic, control))?;
        let (first, shift) = resumed.unwrap_or_default();
        let layout = match self.layout.take().filter(|_| first == 0) {
            Some(layout) => layout,
            None => Layout::for_ranks(index, first, arithmetic, control)?,
        };
        let stored = self.agenda.stored.as_mut().map(|stored| (stored, shift));
        let mut pass = SlabPass::new(index, &layout, arithmetic, stored, is_patient, control)?;
        self.drive(unit, &mut pass, SlabPass::advance, |pass, _| pass.is_sound())?;
        let counts = pass.finish()?;
        self.layout = (first == 0).then_some(layout);
        Ok(counts)
    }

    /// A pass that holds whole layers.
    fn whole_layers(
        &mut self,
        unit: Unit,
        arithmetic: Arithmetic,
        control: &Control,
    ) -> Result<Vec<BigUint>> {
        let index = self.index;
        let resumed = self.resume(|stored| Pass::read_from(index, arithmetic, stored, control))?;
        let mut pass = match resumed {
            Some(pass) => pass,
            None => {
                let schedule = Schedule::new(index, arithmetic, control.available());
                schedule.check_memory(control)?;
                Pass::new(index, schedule, control)?
            }
        };
        pass.stepper.is_patient = self.journal.saves_passes();
        // The caller turns to residues, and has no use for that layer.
        let is_lost = |error: &Error| unit == Unit::Whole && matches!(error, Error::Memory { .. });
        self.drive(unit, &mut pass, Pass::advance, |pass, error| {
            pass.stepper.is_sound() && !is_lost(error)
        })?;
        pass.finish()
    }

    /// Takes a pass to its end. It is saved on the way, and after a failure if that is worth while.
    fn drive<P: Snapshot>(
        &mut self,
        unit: Unit,
        pass: &mut P,
        advance: fn(&mut P) -> Result<bool>,
        is_worth_saving: impl Fn(&P, &Error) -> bool,
    ) -> Result<()> {
        let mut is_unsaved = false;
        loop {
            match advance(pass) {
                Ok(true) => is_unsaved = !self.save_if_due(unit, pass),
                Ok(false) => return Ok(()),
                Err(error) => {
                    if is_unsaved && is_worth_saving(pass, &error) {
                        self.journal.save(unit, pass);
                    }
                    return Err(error);
                }
            }
        }
    }

    /// What `read` makes of the stored pass, if there is one that it can use.
    fn resume<T>(
        &mut self,
        read: impl FnOnce(&mut StoredPass) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(stored) = &mut self.agenda.stored else { return Ok(None) };
        let resumed = read(stored)?;
        if resumed.is_none() {
            self.agenda.stored = None;
            self.journal.warn(
                "this version lays the saved layer out differently, so its pass starts again",
            );
        }
        Ok(resumed)
    }

    fn save_if_due(&mut self, unit: Unit, pass: &mut dyn Snapshot) -> bool {
        let is_due = self.journal.is_due(pass.stored_bytes());
        if is_due {
            // An open file would keep its room on the disk once it is replaced.
            self.agenda.stored = None;
            self.journal.save(unit, pass);
        }
        is_due
    }

    /// Whether there is a way on after `unit` has run out of memory.
    fn has_narrower_pass(&self, unit: Unit) -> bool {
        match unit {
            Unit::Whole => true,
            Unit::Bound => false,
            Unit::Residue(prime) => Some(prime) > self.index.primes(0).next(),
        }
    }
}

/// It is exact if a stored prime leaves no room for the sums of this version's steps.
fn modulo(prime: u64, index: &Index) -> Arithmetic {
    index.arithmetic_for(Some(&prime.max(1).into()))
}
