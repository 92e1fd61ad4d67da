//! Counts the missing points: small ones side by side, then large ones on all threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use tilecount_search::count::{self, Engine, Options};
use tilecount_search::order::Order;
use tilecount_search::{Control, Error, Result, frontier, runs};

use super::strip::Strip;
use super::{Counts, Row, Sheet, Store, Sweep};
use crate::Table;

/// Saving takes at most one part in this many of the time.
const SAVING_SHARE: u32 = 10;

/// How a sweep is counted. Nothing here changes a count.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The engine and its options. The question has the last word on the modulus and on classes.
    pub options: Options,
    /// The time limit for each point.
    pub timeout: Option<Duration>,
    /// Count each point again by another route.
    pub double_check: bool,
}

enum Job {
    /// A point's place.
    Single(usize),
    Pass(Strip),
}

impl Sweep {
    /// Fills in the rows that `sheet` lacks, and keeps `stores` up to date. A point past a limit is
    /// marked, and the others go on. After a failure, the sheet and the stores have the rows so far.
    pub fn run(
        &self,
        settings: &Settings,
        sheet: &mut Sheet,
        stores: &mut [Store],
        control: &Control,
    ) -> Result<()> {
        let options = self.options(settings)?;
        let is_missing = |place: &usize| {
            let counts = sheet.rows.get(&self.points[*place]).and_then(Row::counts);
            counts.is_none_or(|counts| settings.double_check && counts.checked.is_none())
        };
        let mut missing: Vec<usize> =
            (0..self.points.len()).filter(is_missing).map(|place| self.alike[place]).collect();
        missing.sort_unstable();
        missing.dedup();
        stores.iter_mut().try_for_each(|store| store.save(sheet))?;
        let (rows, received) = mpsc::channel();
        std::thread::scope(|scope| {
            let total = missing.len();
            let clerk = scope.spawn(move || {
                let kept = self.keep(&received, total, sheet, stores, control);
                // Work that cannot be saved is not worth going on with.
                kept.inspect_err(|_| control.interrupt())
            });
            let counted = Runner { sweep: self, settings, options, rows, control }.run(missing);
            clerk.join().expect("saving does not panic").and(counted)
        })
    }

    /// What each point would cost on its own.
    pub fn estimate(&self, settings: &Settings, control: &Control) -> Result<Table> {
        let (options, sheet) = (self.options(settings)?, self.blank_sheet());
        let mut table = Table::new(sheet.key_columns());
        table.columns.extend(["engine", "states", "memory_bytes", "seconds"].map(String::from));
        for point in &self.points {
            let control = settings.timeout.into_iter().fold(control.clone(), Control::with_timeout);
            let problem = self.reader.problem(point);
            let cells = match problem.and_then(|it| count::estimate(&it, &options, &control)) {
                Ok(estimate) => {
                    let figure = |n: Option<f64>| n.map_or(String::new(), |n| format!("{n:.2e}"));
                    let engine = estimate.engine.map_or("none", Engine::name).into();
                    let seconds = figure(Some(estimate.seconds));
                    [engine, figure(estimate.states), figure(estimate.memory_bytes), seconds]
                }
                Err(error) => {
                    let row = mark(error).map_err(|error| point.blame(&sheet.parameters, error))?;
                    [row.status(), "", "", ""].map(String::from)
                }
            };
            table.rows.push(sheet.key_cells(point).into_iter().chain(cells).collect());
        }
        Ok(table)
    }

    fn options(&self, settings: &Settings) -> Result<Options> {
        let question = &self.reader.question;
        let (modulus, distinct) = (question.modulus()?, question.distinct);
        let options = Options { modulus, distinct, ..settings.options.clone() };
        options.validate().map(|()| options)
    }

    /// Enters rows as they come, and saves them as soon as that is affordable.
    fn keep(
        &self,
        rows: &Receiver<(usize, Row)>,
        total: usize,
        sheet: &mut Sheet,
        stores: &mut [Store],
        control: &Control,
    ) -> Result<()> {
        let mut likes = vec![Vec::new(); self.points.len()];
        (0..).zip(&self.alike).for_each(|(place, &like): (usize, _)| likes[like].push(place));
        let (mut next_save, mut is_saved, mut done) = (Instant::now(), true, 0);
        loop {
            let wait = next_save.saturating_duration_since(Instant::now());
            let received = rows.recv_timeout(if is_saved { Duration::MAX } else { wait });
            if let Ok((first, row)) = &received {
                for &place in &likes[*first] {
                    let row = if place == *first { row.clone() } else { mirrored(row) };
                    sheet.enter(&self.points[place], row)?;
                }
                (is_saved, done) = (false, done + 1);
                control.progress("sweeping", done as f64 / total as f64);
            }
            let is_over = received == Err(RecvTimeoutError::Disconnected);
            let started = Instant::now();
            if !is_saved && (is_over || started >= next_save) {
                stores.iter_mut().try_for_each(|store| store.save(sheet))?;
                (next_save, is_saved) = (started + started.elapsed() * SAVING_SHARE, true);
            }
            if is_over {
                return Ok(());
            }
        }
    }
}

/// The row of a point that is the image of the one that was counted.
fn mirrored(row: &Row) -> Row {
    let copy =
        |counts: &Counts| Counts { engine: "symmetry".into(), seconds: 0.0, ..counts.clone() };
    row.counts().map_or_else(|| row.clone(), |counts| Row::Done(copy(counts)))
}

/// The mark for a limit. Any other error ends the sweep.
fn mark(error: Error) -> Result<Row> {
    match error {
        Error::Timeout => Ok(Row::Timeout),
        Error::Memory { needed, budget } => {
            Ok(Row::Memory { needed_bytes: needed.0, budget_bytes: budget.0 })
        }
        _ => Err(error),
    }
}

struct Runner<'a> {
    sweep: &'a Sweep,
    settings: &'a Settings,
    options: Options,
    rows: Sender<(usize, Row)>,
    control: &'a Control,
}

impl Runner<'_> {
    fn run(self, missing: Vec<usize>) -> Result<()> {
        let (strips, singles) = match self.settings.double_check {
            true => (Vec::new(), missing),
            false => self.sweep.strips(missing, &self.options, self.control)?,
        };
        let jobs = singles.into_iter().map(Job::Single).chain(strips.into_iter().map(Job::Pass));
        let sized = |job: Job| match &job {
            Job::Single(place) => Ok((self.sweep.region(&self.sweep.points[*place])?.area(), job)),
            Job::Pass(strip) => Ok((strip.lengths.last().map_or(0, |last| last.1), job)),
        };
        let mut jobs: Vec<(usize, Job)> = jobs.map(sized).collect::<Result<_>>()?;
        jobs.sort_by_key(|(area, _)| *area);
        for (job, done) in self.side_by_side(&jobs)? {
            self.alone(job, done)?;
        }
        Ok(())
    }

    /// Gives each job a thread and a little time. Returns those that need more, each with the number
    /// of its rows that are done. Once a board proves too large, no larger one is tried.
    fn side_by_side<'j>(&self, jobs: &'j [(usize, Job)]) -> Result<Vec<(&'j Job, usize)>> {
        let threads = rayon::current_num_threads();
        let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
        // Few jobs are ever abandoned, so the more there are, the longer each may try.
        let patience = Duration::from_millis((20 * jobs.len() / threads).clamp(100, 5000) as u64);
        let work = |_: rayon::BroadcastContext| {
            while !is_over.load(Relaxed) {
                let place = next.fetch_add(1, Relaxed);
                let Some((_, job)) = jobs.get(place) else { break };
                let (control, mut done) = (self.limited().with_timeout(patience), 0);
                if let Err(error) = self.attempt(job, &mut done, &control.with_observer(None)) {
                    is_over.store(true, Relaxed);
                    return Some((place, done, error));
                }
            }
            None
        };
        let mut left = Vec::new();
        if threads > 1 && jobs.len() > 1 {
            for (place, done, error) in rayon::broadcast(work).into_iter().flatten() {
                // Other errors recur, but a failed check must not get a second chance.
                if let (Error::Check(_), Job::Single(point)) = (&error, &jobs[place].1) {
                    return Err(self.blame(*point, error));
                }
                left.push((place, done));
            }
        }
        left.sort_unstable();
        left.extend((next.into_inner()..jobs.len()).map(|place| (place, 0)));
        Ok(left.into_iter().map(|(place, done)| (&jobs[place].1, done)).collect())
    }

    /// Runs a job with every thread and the whole budget.
    fn alone(&self, job: &Job, mut done: usize) -> Result<()> {
        let Err(error) = self.attempt(job, &mut done, &self.limited()) else { return Ok(()) };
        self.control.check()?;
        match job {
            Job::Single(place) => {
                self.send(*place, mark(error).map_err(|error| self.blame(*place, error))?)
            }
            // On its own a length may take a cheaper route, and it is owed its own time limit.
            Job::Pass(strip) => {
                strip.lengths[done..].iter().try_for_each(|one| self.alone(&Job::Single(one.0), 0))
            }
        }
    }

    fn blame(&self, place: usize, error: Error) -> Error {
        self.sweep.points[place].blame(&self.sweep.reader.names, error)
    }

    fn limited(&self) -> Control {
        self.settings.timeout.into_iter().fold(self.control.clone(), Control::with_timeout)
    }

    /// `done` is the number of the job's rows that have been sent.
    fn attempt(&self, job: &Job, done: &mut usize, control: &Control) -> Result<()> {
        control.check()?;
        match job {
            Job::Single(place) => self.send(*place, Row::Done(self.count(*place, control)?)),
            Job::Pass(strip) => self.pass(strip, done, control),
        }
    }

    fn count(&self, place: usize, control: &Control) -> Result<Counts> {
        let started = Instant::now();
        let problem = self.sweep.reader.problem(&self.sweep.points[place])?;
        let _overhead = runs::claim_overhead(control)?;
        let counted = count::count(&problem, &self.options, control)?;
        let seconds = seconds_since(started);
        let check = || runs::double_check(&problem, &self.options, &counted, control);
        let by = counted.by.iter().filter(|_| self.sweep.reader.question.by.is_some());
        Ok(Counts {
            count: counted.total.to_string(),
            by: by.map(BigUint::to_string).collect(),
            cells: problem.cell_count(),
            engine: counted.engine.map_or("none", Engine::name).into(),
            seconds,
            checked: self.settings.double_check.then(check).transpose()?,
        })
    }

    fn pass(&self, strip: &Strip, done: &mut usize, control: &Control) -> Result<()> {
        let (started, lengths) = (Instant::now(), &strip.lengths[*done..]);
        let Some(&(longest, _)) = lengths.last() else { return Ok(()) };
        let problem = self.sweep.reader.problem(&self.sweep.points[longest])?;
        let _overhead = runs::claim_overhead(control)?;
        let areas: Vec<usize> = lengths.iter().map(|&(_, area)| area).collect();
        let (order, modulus) = (Order::new(&problem, strip.scan), self.options.modulus.as_ref());
        frontier::count_prefixes(&problem, order, &areas, modulus, control, &mut |at, count| {
            let (place, cells) = lengths[at];
            let (count, engine) = (count.to_string(), Engine::Frontier.to_string());
            let seconds = seconds_since(started);
            *done += 1;
            let counts = Counts { count, by: Vec::new(), cells, engine, seconds, checked: None };
            self.send(place, Row::Done(counts))
        })
    }

    fn send(&self, place: usize, row: Row) -> Result<()> {
        self.rows.send((place, row)).map_err(|_| Error::Interrupted)
    }
}

fn seconds_since(start: Instant) -> f64 {
    start.elapsed().as_micros() as f64 / 1e6
}
