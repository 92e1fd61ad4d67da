//! A run of a sweep: which rows are missing, and how they reach the sheet and the files.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tilecount_formats::table::Table;
use tilecount_search::count::Engine;
use tilecount_search::runs::Listener;
use tilecount_search::{Control, Result};

use super::identity::checksum;
use super::runner::{Runner, mark};
use super::sheet::key;
use super::{Counts, Row, Sheet, Store, Sweep};

/// Saving takes at most one part in this many of the time.
const SAVING_SHARE: u32 = 10;

/// What a sweep runs under, besides its control.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// The time limit for each point.
    pub timeout: Option<Duration>,
    /// Hears from the points that are long enough to have a checkpoint.
    pub listener: Listener<'a>,
}

/// Where long points keep their unfinished work: beside a store, in a file each.
pub(super) struct Checkpoints {
    beside: PathBuf,
    /// Of all that a checkpoint would be refused for differing in.
    sweep: String,
}

impl Checkpoints {
    pub fn path(&self, sweep: &Sweep, place: usize) -> PathBuf {
        let name = checksum([&self.sweep, &key(&sweep.points[place])]);
        self.beside.with_added_extension(format!("point-{name:08x}"))
    }
}

impl Sweep {
    /// Fills in the rows that `sheet` lacks, and keeps `stores` up to date. A point past a limit is
    /// marked, and the others go on. After a failure, the sheet and the stores have the rows so far.
    pub fn run(
        &self,
        settings: Settings,
        sheet: &mut Sheet,
        stores: &mut [Store],
        control: &Control,
    ) -> Result<()> {
        let options = &self.question.options;
        let is_missing = |place: &usize| match sheet.rows.get(&self.points[*place]) {
            Some(Row::Done(counts)) => options.double_check && counts.checked.is_none(),
            _ => true,
        };
        let found = sheet.first_tileable().filter(|_| options.first);
        let wanted = self.points.partition_point(|point| found.is_none_or(|found| point <= found));
        let mut missing: Vec<usize> =
            (0..wanted).filter(is_missing).map(|place| self.alike[place]).collect();
        missing.sort_unstable();
        missing.dedup();
        let counting = &self.question.counting;
        let checkpoints = stores.last().map(|store| Checkpoints {
            beside: store.path.clone(),
            sweep: serde_json::json!([
                sheet.question,
                sheet.files,
                sheet.parameters.words,
                counting
            ])
            .to_string(),
        });
        if options.factor {
            sheet.factor(control)?;
            stores.iter_mut().try_for_each(|store| store.factor(control))?;
        }
        stores.iter_mut().try_for_each(|store| store.save(sheet))?;
        let control = &control.branch();
        let (rows, received) = mpsc::channel();
        std::thread::scope(|scope| {
            let (total, checkpoints) = (missing.len(), checkpoints.as_ref());
            let mut clerk = Clerk { sweep: self, sheet, stores, checkpoints, control };
            let clerk = scope.spawn(move || {
                // Work that cannot be saved is not worth going on with.
                clerk.keep(&received, total).inspect_err(|_| control.interrupt())
            });
            let counted = Runner::new(self, settings, checkpoints, rows, control).run(missing);
            clerk.join().expect("saving does not panic").and(counted)
        })?;
        if let Some(found) = sheet.first_tileable().filter(|_| options.first).cloned() {
            sheet.rows.retain(|point, _| *point <= found);
            stores.iter_mut().try_for_each(|store| store.save(sheet))?;
        }
        Ok(())
    }

    /// What each point would cost on its own.
    pub fn estimate(&self, timeout: Option<Duration>, control: &Control) -> Result<Table> {
        let sheet = self.blank_sheet();
        let mut table = Table::new(sheet.key_columns());
        table.columns.extend(["engine", "states", "memory_bytes", "seconds"].map(String::from));
        for point in &self.points {
            let (control, question) =
                (control.clone().with_timeout(timeout), self.reader.at(point)?);
            let puzzle = self.puzzle(point, &question, &control);
            let cells = match puzzle.and_then(|it| it.estimate(&question.counting, &control)) {
                Ok(estimate) => {
                    let sign = if estimate.is_lower_bound { ">" } else { "" };
                    let figure =
                        |n: Option<f64>| n.map_or(String::new(), |n| format!("{sign}{n:.2e}"));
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
}

/// The one thread that touches the sheet and the stores during a run.
struct Clerk<'a> {
    sweep: &'a Sweep,
    sheet: &'a mut Sheet,
    stores: &'a mut [Store],
    checkpoints: Option<&'a Checkpoints>,
    control: &'a Control,
}

impl Clerk<'_> {
    /// Enters rows as they come, and saves them as soon as that is affordable.
    fn keep(&mut self, rows: &Receiver<(usize, Row)>, total: usize) -> Result<()> {
        let Sweep { points, alike, .. } = self.sweep;
        let mut likes = vec![Vec::new(); points.len()];
        (0..).zip(alike).for_each(|(place, &like): (usize, _)| likes[like].push(place));
        let (mut next_save, mut unsaved, mut done) = (Instant::now(), Vec::new(), 0);
        loop {
            let wait = next_save.saturating_duration_since(Instant::now());
            let received = rows.recv_timeout(if unsaved.is_empty() { Duration::MAX } else { wait });
            if let Ok((first, row)) = &received {
                for &place in &likes[*first] {
                    let row = if place == *first { row.clone() } else { mirrored(row) };
                    self.sheet.enter(&points[place], row)?;
                }
                unsaved.push(*first);
                done += 1;
                self.control.progress("sweeping", done as f64 / total as f64);
            }
            let is_over = received == Err(RecvTimeoutError::Disconnected);
            let started = Instant::now();
            if !unsaved.is_empty() && (is_over || started >= next_save) {
                self.save(&std::mem::take(&mut unsaved))?;
                next_save = started + started.elapsed() * SAVING_SHARE;
            }
            if is_over {
                return Ok(());
            }
        }
    }

    /// A point's checkpoint goes only once its count is safe.
    fn save(&mut self, places: &[usize]) -> Result<()> {
        let wants_factors = self.sweep.question.options.factor;
        let factored = if wants_factors { self.sheet.factor(self.control) } else { Ok(()) };
        self.stores.iter_mut().try_for_each(|store| store.save(self.sheet))?;
        if let Some(checkpoints) = self.checkpoints {
            let is_done =
                |&&place: &&usize| self.sheet.rows[&self.sweep.points[place]].counts().is_some();
            for &place in places.iter().filter(is_done) {
                let _ = std::fs::remove_file(checkpoints.path(self.sweep, place));
            }
        }
        factored
    }
}

/// The row of a point that is the image of the one that was counted.
fn mirrored(row: &Row) -> Row {
    let copy =
        |counts: &Counts| Counts { engine: "symmetry".into(), seconds: 0.0, ..counts.clone() };
    row.counts().map_or_else(|| row.clone(), |counts| Row::Done(copy(counts)))
}
