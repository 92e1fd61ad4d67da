//! Does the units that a record still lacks, and keeps the checkpoint up to date.

use std::borrow::Cow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::record::{Question, Record};
use super::term::{Decimal, Division, Results, SavedOrder, Term};
use super::{Event, Listener, Shard, Store, divide};
use crate::count::{self, Answer, Method, Options};
use crate::determinant::Kasteleyn;
use crate::frontier::{Journal, Snapshot, StoredPass, Unit};
use crate::{Control, Error, Problem, Result, dfs, files};

/// How often results that wait are considered for saving.
const TICK: Duration = Duration::from_millis(50);

pub(super) struct Runner<'a> {
    pub record: Record,
    /// The place in the record of the term that is being counted.
    pub current: usize,
    pub stored_pass: Option<StoredPass>,
    /// Whether there is work that the checkpoint lacks. Until there is, the file is not touched.
    pub has_news: bool,
    pub listener: Listener<'a>,
    pub checkpoint: Option<Checkpoint>,
}

impl<'a> Runner<'a> {
    pub fn new(
        problem: &Problem,
        options: &Options,
        shard: Option<Shard>,
        store: &Store,
        control: &Control,
        listener: Listener<'a>,
    ) -> Result<Self> {
        options.validate()?;
        let mut record = Record {
            question: Question::new(problem, options, store, control)?,
            shard,
            terms: vec![],
        };
        let (mut checkpoint, mut stored_pass) =
            (store.checkpoint.map(Checkpoint::new).transpose()?, None);
        if let Some(checkpoint) = &mut checkpoint {
            match checkpoint.read(control)? {
                // A path that cannot be written should fail now, and not after hours.
                None => checkpoint.write(&record, None)?,
                Some((stored, pass)) => {
                    if let Some(why) = difference(&stored, &record, options) {
                        let why = format!("belongs to another count, which differs in {why}");
                        return Err(checkpoint.refusal(why));
                    }
                    (record, stored_pass) = (stored, pass);
                    listener(Event::Resumed);
                }
            }
        }
        store.checkpoint.into_iter().for_each(files::remove_leftovers);
        Ok(Self { record, current: 0, stored_pass, has_news: false, listener, checkpoint })
    }

    /// A shard's count is zero: its answer is the record.
    pub fn run(
        &mut self,
        problem: &Problem,
        options: &Options,
        control: &Control,
    ) -> Result<Answer> {
        self.record.terms.iter_mut().for_each(|term| term.weight = 0);
        let outcome = count::sum_terms(problem, options, control, &mut |term, options, control| {
            self.count_term(term, options, control)
        });
        // Every symmetry that was not given a term of its own moves nothing.
        if let Some((whole, others)) = self.record.terms.split_first_mut() {
            let moving: usize = others.iter().map(|term| term.weight).sum();
            whole.weight = self.record.question.symmetries.unwrap_or(1) - moving;
        }
        self.save_news();
        let is_stopped = matches!(outcome, Err(Error::Interrupted | Error::Timeout));
        if is_stopped && self.checkpoint.is_some() {
            (self.listener)(Event::Stopped);
        }
        outcome.map(|answer| Answer { spare_prime_agrees: self.record.has_spare_prime(), ..answer })
    }

    fn count_term(
        &mut self,
        problem: &Problem,
        options: &Options,
        control: &Control,
    ) -> Result<Answer> {
        let name = problem.fingerprint();
        let known = self.record.terms.iter().position(|term| term.problem == name);
        self.current = known.unwrap_or(self.record.terms.len());
        let has_tally = problem.tally().is_some();
        // A term goes on in the form that it was begun in.
        let problem = &*match known.map(|_| &self.term().division) {
            None => count::prepared(problem, options, control)?,
            Some(Division::Weighted { .. }) => problem.with_tally_as_statistic(),
            Some(_) => Cow::Borrowed(problem),
        };
        let method = match known {
            None => Some(self.begin_term(name, problem, options, control)?),
            Some(_) if self.term().is_done => None,
            Some(_) => Some(self.restore_method(problem, options, control)?),
        };
        self.term().weight += 1;
        let (engine, order) = (self.term().division.engine(), self.term().division.order());
        let mut searched = dfs::Stats::default();
        if let Some(method) = &method {
            if let Some(engine) = engine.filter(|_| self.current == 0) {
                (self.listener)(Event::Started(engine, order));
            }
            match method {
                Method::AreasDiffer => {}
                _ if !problem.weights().is_plain() => self.weigh(problem, method, control)?,
                Method::Frontier(index) => self.make_passes(index, options, control)?,
                Method::Hashed(hashed) => {
                    self.term().results.whole = Some(vec![Decimal(hashed.count.into())])
                }
                Method::Determinant(matrix) => self.eliminate(matrix, control)?,
                Method::Dfs(search) => {
                    let search =
                        dfs::Options { modulus: options.modulus.clone(), ..search.clone() };
                    searched = self.search(problem, &search, control)?;
                }
            }
            (self.term().is_done, self.term().scan, self.has_news) = (true, None, true);
            self.save_if_due();
        }
        let sums = match self.record.shard {
            Some(_) => Default::default(),
            None => self.term().sums(has_tally, control)?,
        };
        Ok(Answer { engine, order, ..method.unwrap_or(Method::AreasDiffer).answer(sums, searched) })
    }

    fn begin_term(
        &mut self,
        name: String,
        problem: &Problem,
        options: &Options,
        control: &Control,
    ) -> Result<Method> {
        // Only a version that takes the symmetries in another order can have left a pass here.
        self.stored_pass = None;
        let shard = self.record.shard;
        let method = divide::choose(problem, options, shard, control)?;
        let division =
            divide::divide(problem, options, &method, self.current == 0, shard, control)?;
        let scan = match &method {
            Method::Frontier(index) => Some(SavedOrder::new(index)),
            _ => None,
        };
        let results = Results::default();
        let term = Term { problem: name, weight: 0, division, results, is_done: false, scan };
        self.record.terms.push(term);
        self.has_news = true;
        self.save_if_due();
        Ok(method)
    }

    /// Sets up the engine that the term was begun with, whatever would be chosen today.
    fn restore_method(
        &self,
        problem: &Problem,
        options: &Options,
        control: &Control,
    ) -> Result<Method> {
        let Term { division, scan, .. } = &self.record.terms[self.current];
        match (division.engine(), scan.as_ref().zip(division.order())) {
            (None, _) => Ok(Method::AreasDiffer),
            (_, Some((scan, name))) => {
                let misfit = || Error::input("the stored scan order does not fit the board");
                Ok(scan.restore(name, problem, control)?.ok_or_else(misfit)?.into())
            }
            (engine, None) => {
                let scan = division.order().and_then(|name| name.parse().ok());
                Method::choose(problem, &Options { engine, scan, ..options.clone() }, control)
            }
        }
    }

    fn eliminate(&mut self, matrix: &Kasteleyn, control: &Control) -> Result<()> {
        let primes = self.primes_to_do(0);
        self.collect(
            |found| {
                matrix.residues(&primes, control, &|prime, residue| {
                    found(prime, Decimal(residue.into()));
                    Ok(())
                })
            },
            |results, prime, residue| drop(results.residues.insert(prime, vec![residue])),
        )
    }

    fn weigh(&mut self, problem: &Problem, method: &Method, control: &Control) -> Result<()> {
        let Term { division, results, .. } = &self.record.terms[self.current];
        let Division::Weighted { plan, .. } = division.clone() else {
            return Err(Error::input("the stored work is not that of a weighted sum"));
        };
        let is_due = |unit: &usize| self.owns(*unit) && !results.outcomes.contains_key(unit);
        let units: Vec<usize> = (0..plan.units()).filter(is_due).collect();
        self.collect(
            |found| {
                plan.run_units(problem, method, &units, control, &|unit, outcome| {
                    found(unit, outcome);
                    Ok(())
                })
            },
            |results, unit, outcome| drop(results.outcomes.insert(unit, outcome)),
        )
    }

    fn search(
        &mut self,
        problem: &Problem,
        options: &dfs::Options,
        control: &Control,
    ) -> Result<dfs::Stats> {
        let (mut stats, mut units) = (dfs::Stats::default(), 0..);
        let Division::Dfs { subtrees, .. } = self.term().division.clone() else { return Ok(stats) };
        let tallies = subtrees.len().min(problem.tally_values());
        for (tally, list) in subtrees.into_iter().enumerate().take(tallies) {
            let done = &self.record.terms[self.current].results.subtrees;
            let is_due = |(_, unit): &(_, usize)| self.owns(*unit) && !done.contains_key(unit);
            let (list, units): (Vec<_>, Vec<_>) =
                list.into_iter().zip(&mut units).filter(is_due).unzip();
            if list.is_empty() {
                continue;
            }
            let (problem, control) = (problem.with_tally_at(tally), control.part(tally, tallies));
            stats += self.collect(
                |found| {
                    let done = |at: usize, value| found(units[at], Decimal(value));
                    dfs::count_subtrees(&problem, options, &list, &control, &done)
                },
                |results, unit, value| drop(results.subtrees.insert(unit, value)),
            )?;
        }
        Ok(stats)
    }

    /// Runs `work`, while another thread files and saves its results. That way no worker waits for
    /// the disk, and no result waits for the next, which may be hours away.
    fn collect<K: Send, V: Send, T>(
        &mut self,
        work: impl FnOnce(&(dyn Fn(K, V) + Sync)) -> T,
        file: impl Fn(&mut Results, K, V) + Send,
    ) -> T {
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                loop {
                    match receiver.recv_timeout(TICK) {
                        Ok((key, value)) => {
                            file(&mut self.term().results, key, value);
                            self.has_news = true;
                        }
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => break,
                    }
                    self.save_if_due();
                }
            });
            work(&move |key, value| sender.send((key, value)).expect("the filer outlives the work"))
        })
    }

    pub fn term(&mut self) -> &mut Term {
        &mut self.record.terms[self.current]
    }

    /// Each term's deal starts one shard further on, so that small terms are spread out too.
    pub fn owns(&self, unit: usize) -> bool {
        self.record.shard.is_none_or(|shard| shard.owns(self.current + unit))
    }

    /// The primes in the current term's division.
    pub fn listed_primes(&self) -> &[u64] {
        match &self.record.terms[self.current].division {
            Division::Frontier { primes, .. } | Division::Determinant { primes, .. } => primes,
            Division::None | Division::Dfs { .. } | Division::Weighted { .. } => &[],
        }
    }

    /// Those of them that are ours and not done, if the first is unit `first`.
    pub fn primes_to_do(&self, first: usize) -> Vec<u64> {
        let done = &self.record.terms[self.current].results.residues;
        let units = self.listed_primes().iter().zip(first..);
        let ours = units.filter_map(|(&prime, unit)| self.owns(unit).then_some(prime));
        ours.filter(|prime| !done.contains_key(prime)).collect()
    }

    pub fn save_if_due(&mut self) {
        if self.is_due(0) {
            self.save_news();
        }
    }

    fn save_news(&mut self) {
        if self.has_news {
            self.write(None);
        }
    }

    /// A full disk is no reason to give up a count, so a failure is only a warning.
    pub fn write(&mut self, pass: Option<(Unit, &mut dyn Snapshot)>) {
        self.has_news = false;
        if let Some(checkpoint) = &mut self.checkpoint
            && let Err(error) = checkpoint.write(&self.record, pass)
        {
            (self.listener)(Event::Warning(format!("{error}; it keeps its last good state")));
        }
    }
}

/// Why `stored` cannot be the start of the `wanted` count. Whoever names another engine or order
/// expects another computation, and must not be handed the old one's result.
fn difference(stored: &Record, wanted: &Record, options: &Options) -> Option<&'static str> {
    let begun = stored.terms.first().map(|term| &term.division);
    let differences = [
        (stored.shard != wanted.shard, "--shard"),
        (
            begun.zip(options.forced_engine()).is_some_and(|(a, b)| a.engine() != Some(b)),
            "--engine",
        ),
        (
            begun
                .filter(|begun| **begun != Division::None)
                .zip(options.scan)
                .is_some_and(|(a, b)| a.order() != Some(b.name())),
            "--order",
        ),
    ];
    let in_method = differences.into_iter().find_map(|(differs, name)| differs.then_some(name));
    stored.question.difference(&wanted.question).or(in_method)
}
