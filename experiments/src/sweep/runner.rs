//! Counts the missing points: small ones side by side, then large ones on all threads.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use num_traits::ToPrimitive;
use tilecount_puzzle::{Count, Key, Run};
use tilecount_search::count::Engine;
use tilecount_search::order::Order;
use tilecount_search::{Control, Error, Result, frontier};

use super::passes::Pass;
use super::run::Checkpoints;
use super::{Counts, Row, Settings, Sweep};
use crate::strip::Strip;

enum Job {
    /// A point's place.
    Single(usize),
    Pass(Pass),
}

pub(super) struct Runner<'a> {
    sweep: &'a Sweep,
    settings: Settings<'a>,
    checkpoints: Option<&'a Checkpoints>,
    rows: Sender<(usize, Row)>,
    control: &'a Control,
    has_found_tiling: AtomicBool,
}

impl<'a> Runner<'a> {
    pub fn new(
        sweep: &'a Sweep,
        settings: Settings<'a>,
        checkpoints: Option<&'a Checkpoints>,
        rows: Sender<(usize, Row)>,
        control: &'a Control,
    ) -> Self {
        Self { sweep, settings, checkpoints, rows, control, has_found_tiling: false.into() }
    }

    pub fn run(self, missing: Vec<usize>) -> Result<()> {
        if self.sweep.question.options.first {
            let mut wanted =
                missing.into_iter().take_while(|_| !self.has_found_tiling.load(Relaxed));
            return wanted.try_for_each(|place| self.all(&[Job::Single(place)]));
        }
        let (passes, singles) = self.sweep.passes(missing, self.control)?;
        let jobs = singles.into_iter().map(Job::Single).chain(passes.into_iter().map(Job::Pass));
        let area = |job: &Job| match job {
            // Once the run is stopped, the order no longer matters.
            _ if self.control.check().is_err() => 0,
            Job::Single(place) => match self.sweep.region(&self.sweep.points[*place], self.control)
            {
                Ok(region) => region.map_or(0, |region| region.area()),
                Err(_) => usize::MAX,
            },
            Job::Pass(pass) => pass.lengths.last().map_or(0, |last| last.1),
        };
        let mut jobs: Vec<Job> = jobs.collect();
        jobs.sort_by_cached_key(area);
        self.all(&jobs)
    }

    fn all(&self, jobs: &[Job]) -> Result<()> {
        self.side_by_side(jobs)?.into_iter().try_for_each(|(job, done)| self.alone(job, done))
    }

    /// Gives each job a thread and a little time. Returns those that need more, each with the number
    /// of its rows that are done. Once a board proves too large, no larger one is tried.
    fn side_by_side<'j>(&self, jobs: &'j [Job]) -> Result<Vec<(&'j Job, usize)>> {
        let threads = rayon::current_num_threads();
        let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
        // Few jobs are ever abandoned, so the more there are, the longer each may try.
        let trial = Duration::from_millis((20 * jobs.len() / threads).clamp(100, 5000) as u64);
        let work = |_: rayon::BroadcastContext| {
            while !is_over.load(Relaxed) {
                let place = next.fetch_add(1, Relaxed);
                let Some(job) = jobs.get(place) else { break };
                let (control, mut done) =
                    (self.limited().with_timeout(trial).with_observer(None), 0);
                if let Err(error) = self.attempt(job, &mut done, None, &control) {
                    is_over.store(true, Relaxed);
                    return Some((place, done, error));
                }
            }
            None
        };
        let mut left = Vec::new();
        // The trial also spares small points the cost of a checkpoint.
        if threads > 1 && jobs.len() > 1 || self.checkpoints.is_some() {
            for (place, done, error) in rayon::broadcast(work).into_iter().flatten() {
                // Other errors recur, but a failed check must not get a second chance.
                if let (Error::Check(_), Job::Single(point)) = (&error, &jobs[place]) {
                    return Err(self.blame(*point, error));
                }
                left.push((place, done));
            }
        }
        left.sort_unstable();
        left.extend((next.into_inner()..jobs.len()).map(|place| (place, 0)));
        Ok(left.into_iter().map(|(place, done)| (&jobs[place], done)).collect())
    }

    /// Runs a job with every thread and the whole budget.
    fn alone(&self, job: &Job, mut done: usize) -> Result<()> {
        let Err(error) = self.attempt(job, &mut done, self.checkpoints, &self.limited()) else {
            return Ok(());
        };
        self.control.check()?;
        match job {
            Job::Single(place) => {
                self.send(*place, mark(error).map_err(|error| self.blame(*place, error))?)
            }
            // On its own a length may take a cheaper route, and it is owed its own time limit.
            Job::Pass(pass) => {
                pass.lengths[done..].iter().try_for_each(|one| self.alone(&Job::Single(one.0), 0))
            }
        }
    }

    fn blame(&self, place: usize, error: Error) -> Error {
        self.sweep.points[place].blame(&self.sweep.reader.form.axes, error)
    }

    fn limited(&self) -> Control {
        self.control.clone().with_timeout(self.settings.timeout)
    }

    /// `done` is the number of the job's rows that have been sent.
    fn attempt(
        &self,
        job: &Job,
        done: &mut usize,
        checkpoints: Option<&Checkpoints>,
        control: &Control,
    ) -> Result<()> {
        control.check()?;
        match *job {
            Job::Single(place) => {
                let checkpoint = checkpoints.map(|all| all.path(self.sweep, place));
                self.send(place, Row::Done(self.count(place, checkpoint, control)?))
            }
            Job::Pass(ref pass) => self.pass(pass, done, control),
        }
    }

    fn count(
        &self,
        place: usize,
        checkpoint: Option<PathBuf>,
        control: &Control,
    ) -> Result<Counts> {
        let (started, point) = (Instant::now(), &self.sweep.points[place]);
        let question = self.sweep.reader.at(point)?;
        let mut run = Run::default();
        (run.checkpoint, run.double_check) = (checkpoint, question.options.double_check);
        let strip =
            Strip::long(&question.statement, &question.counting).filter(|_| !run.double_check);
        if let Some((count, cells)) = strip.map_or(Ok(None), |strip| strip.count(control))? {
            let cells = cells.to_usize().unwrap_or(usize::MAX);
            return Ok(plain(count.to_string(), cells, Strip::ENGINE, started));
        }
        let puzzle = self.sweep.puzzle(point, &question, control)?;
        run.checkpoint.take_if(|_| puzzle.is_refuted());
        let listener = if run.checkpoint.is_some() { self.settings.listener } else { &drop };
        let Count { count, optimum, by, engine, double_check, .. } =
            puzzle.count(&question.counting, &run, control, listener)?;
        let engine = engine.map_or("none", Engine::name);
        let mut counts = plain(count.to_string(), puzzle.cell_count(), engine, started);
        (counts.optimum, counts.checked) = (optimum, double_check);
        for line in by.into_iter().flatten() {
            match line.key[..] {
                [Key::Number(_)] => counts.by.push(line.count.to_string()),
                _ => counts.joint.push((line.key, line.count.to_string())),
            }
        }
        Ok(counts)
    }

    fn pass(&self, pass: &Pass, done: &mut usize, control: &Control) -> Result<()> {
        let (started, lengths) = (Instant::now(), &pass.lengths[*done..]);
        let Some(&(longest, _)) = lengths.last() else { return Ok(()) };
        let question = self.sweep.reader.at(&self.sweep.points[longest])?;
        let puzzle = self.sweep.reader.puzzle(&question.statement, control)?;
        let areas: Vec<usize> = lengths.iter().map(|&(_, area)| area).collect();
        let (order, modulus) =
            (Order::by(&puzzle, pass.scan, control)?, question.counting.options()?.modulus);
        frontier::count_prefixes(
            &puzzle,
            order,
            &areas,
            modulus.as_ref(),
            control,
            &mut |at, count| {
                let (place, cells) = lengths[at];
                *done += 1;
                self.send(
                    place,
                    Row::Done(plain(count.to_string(), cells, Engine::Frontier.name(), started)),
                )
            },
        )
    }

    fn send(&self, place: usize, row: Row) -> Result<()> {
        self.has_found_tiling.fetch_or(row.has_tiling(), Relaxed);
        self.rows.send((place, row)).map_err(|_| Error::Interrupted)
    }
}

fn plain(count: String, cells: usize, engine: &str, started: Instant) -> Counts {
    let seconds = started.elapsed().as_micros() as f64 / 1e6;
    Counts { count, cells, engine: engine.into(), seconds, ..Counts::default() }
}

/// The mark for a limit. Any other error ends the sweep.
pub(super) fn mark(error: Error) -> Result<Row> {
    match error {
        Error::Timeout => Ok(Row::Timeout),
        Error::Memory { needed, budget } => {
            Ok(Row::Memory { needed_bytes: needed.0, budget_bytes: budget.0 })
        }
        _ => Err(error),
    }
}
