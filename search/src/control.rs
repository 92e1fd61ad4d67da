//! The limits that a computation runs under, and where it reports progress.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::ranks::Ranks;
use crate::{Bytes, Error, Result};

/// Hears how far a computation has come. Calls may come from any thread, and often.
pub trait Observer: Send + Sync {
    /// `done` is the share of the work of `phase` that is finished, from 0 to 1.
    fn progress(&self, phase: &'static str, done: f64);
}

/// Limits on time and memory. Clones draw on one memory budget and stop on one interrupt.
#[derive(Clone)]
pub struct Control {
    deadline: Option<Instant>,
    interrupt: Arc<Interrupt>,
    pool: Arc<Pool>,
    observer: Option<Arc<dyn Observer>>,
    /// Where this work starts within the whole, and its share of the whole.
    span: (f64, f64),
    scratch: Option<Arc<Path>>,
    ranks: Option<Ranks>,
}

#[derive(Default)]
struct Interrupt {
    is_raised: AtomicBool,
    parent: Option<Arc<Self>>,
}

impl Interrupt {
    fn is_raised(&self) -> bool {
        self.is_raised.load(Relaxed) || self.parent.as_deref().is_some_and(Self::is_raised)
    }
}

struct Pool {
    budget: u64,
    used: AtomicU64,
    peak: AtomicU64,
    /// The total that the last refused claim would have made, or 0.
    refused: AtomicU64,
}

impl Pool {
    fn new(budget: u64) -> Arc<Self> {
        Arc::new(Self { budget, used: 0.into(), peak: 0.into(), refused: 0.into() })
    }
}

/// No time limit, and most of the memory that is free.
impl Default for Control {
    fn default() -> Self {
        Self::new(free_memory() / 8 * 7)
    }
}

impl Control {
    /// No time limit, and this many bytes of memory.
    pub fn new(budget: u64) -> Self {
        Self {
            deadline: None,
            interrupt: Arc::default(),
            pool: Pool::new(budget),
            observer: None,
            span: (0.0, 1.0),
            scratch: None,
            ranks: None,
        }
    }

    /// Stops `limit` from now, if there is one, unless it would stop sooner anyway.
    pub fn with_timeout(mut self, limit: impl Into<Option<Duration>>) -> Self {
        if let Some(end) = limit.into().and_then(|limit| Instant::now().checked_add(limit)) {
            self.deadline = Some(self.deadline.map_or(end, |deadline| deadline.min(end)));
        }
        self
    }

    /// Draws on a budget of its own, whose peak starts at zero.
    pub fn with_budget(self, budget: u64) -> Self {
        Self { pool: Pool::new(budget), ..self }
    }

    /// Reports to `observer`, or to nobody.
    pub fn with_observer(self, observer: Option<Arc<dyn Observer>>) -> Self {
        Self { observer, ..self }
    }

    /// Lets the frontier engine keep layers in the `scratch` folder if memory is short, and makes it
    /// spread them over `ranks`, which can serve only one count at a time.
    pub fn spread(self, scratch: Option<PathBuf>, ranks: Option<Ranks>) -> Self {
        Self { scratch: scratch.map(Arc::from), ranks, ..self }
    }

    /// Whether it has a scratch folder or ranks.
    pub fn is_spread(&self) -> bool {
        self.scratch.is_some() || self.ranks.is_some()
    }

    /// See [`Control::spread`].
    pub fn scratch(&self) -> Option<&Path> {
        self.scratch.as_deref()
    }

    /// See [`Control::spread`].
    pub fn ranks(&self) -> Option<&Ranks> {
        self.ranks.as_ref()
    }

    /// A clone that no time limit and no interrupt stops.
    pub(crate) fn unstoppable(&self) -> Self {
        Self { deadline: None, interrupt: Arc::default(), ..self.clone() }
    }

    /// For part `index` of `count` equal parts, so that its progress is reported as the whole's.
    pub fn part(&self, index: usize, count: usize) -> Self {
        let share = self.span.1 / count as f64;
        Self { span: (self.span.0 + index as f64 * share, share), ..self.clone() }
    }

    /// A clone that can be interrupted alone. An interrupt of this one still reaches it.
    pub fn branch(&self) -> Self {
        let interrupt = Interrupt { is_raised: false.into(), parent: Some(self.interrupt.clone()) };
        Self { interrupt: Arc::new(interrupt), ..self.clone() }
    }

    /// Makes every later [`Control::check`] fail, in all clones.
    pub fn interrupt(&self) {
        self.interrupt.is_raised.store(true, Relaxed);
    }

    /// Fails if the work should stop. It reads the clock, so call it about once a millisecond.
    pub fn check(&self) -> Result<()> {
        if self.interrupt.is_raised() {
            Err(Error::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::Timeout)
        } else {
            Ok(())
        }
    }

    /// See [`Observer::progress`].
    pub fn progress(&self, phase: &'static str, done: f64) {
        if let Some(observer) = &self.observer {
            observer.progress(phase, self.span.0 + done * self.span.1);
        }
    }

    /// Claims memory until the reservation is dropped. Call it before allocating.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation> {
        let mut reservation = Reservation { pool: self.pool.clone(), bytes: 0 };
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// Runs `work`, and fails if it was refused memory on the way, even if it made do without. What
    /// it returns is then the same under any budget.
    pub(crate) fn without_refusals<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.pool.refused.store(0, Relaxed);
        let result = work()?;
        match self.pool.refused.load(Relaxed) {
            0 => Ok(result),
            needed => Err(Error::Memory { needed: Bytes(needed), budget: Bytes(self.budget()) }),
        }
    }

    /// The whole memory budget, in bytes.
    pub fn budget(&self) -> u64 {
        self.pool.budget
    }

    /// The part of the budget that nobody has reserved.
    pub fn available(&self) -> u64 {
        self.pool.budget - self.pool.used.load(Relaxed)
    }

    /// The most that was ever reserved at once.
    pub fn peak(&self) -> u64 {
        self.pool.peak.load(Relaxed)
    }
}

/// A claim on part of the memory budget.
pub struct Reservation {
    pool: Arc<Pool>,
    bytes: u64,
}

impl Reservation {
    /// Changes the claim to `bytes`, or leaves it as it was and fails.
    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        let pool = &self.pool;
        let total = |used: u64| (used - self.bytes).saturating_add(bytes);
        let fitting = |used| Some(total(used)).filter(|&total| total <= pool.budget);
        let before = pool.used.fetch_update(Relaxed, Relaxed, fitting).map_err(|used| {
            pool.refused.store(total(used), Relaxed);
            Error::Memory { needed: Bytes(total(used)), budget: Bytes(pool.budget) }
        })?;
        pool.peak.fetch_max(total(before), Relaxed);
        self.bytes = bytes;
        Ok(())
    }

    /// Claims `bytes` more.
    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Relaxed);
    }
}

/// What the machine has free, or what this process's control group has left if that is less.
fn free_memory() -> u64 {
    const WHEN_UNKNOWN: u64 = 4 << 30;
    let mut system = System::new();
    system.refresh_memory();
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let (this, nothing) = (ProcessesToUpdate::Some(&[pid]), ProcessRefreshKind::nothing());
        system.refresh_processes_specifics(this, false, nothing.without_tasks());
        system.process(pid)?.cgroup_limits()
    });
    // A container may have its group mounted as the root, under a name that is not there.
    let group = own_group.or_else(|| system.cgroup_limits());
    // A group's cached files give way, so only its resident memory counts as used.
    let left = group.map(|group| group.total_memory.saturating_sub(group.rss));
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    machine.into_iter().chain(left).min().unwrap_or(WHEN_UNKNOWN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clones_share_one_budget() {
        let control = Control::new(100);
        let held = control.reserve(70).unwrap();
        let refused = control.clone().reserve(40).err();
        assert_eq!(refused, Some(Error::Memory { needed: Bytes(110), budget: Bytes(100) }));
        drop(held);
        assert_eq!((control.available(), control.peak()), (100, 70));
    }

    #[test]
    fn an_interrupt_reaches_branches_and_not_their_parent() {
        let control = Control::new(0);
        let (first, second) = (control.branch(), control.branch());
        first.interrupt();
        assert_eq!([&first, &second, &control].map(|one| one.check().is_ok()), [false, true, true]);
        control.interrupt();
        assert_eq!(second.check(), Err(Error::Interrupted));
    }

    #[test]
    fn a_refusal_is_noticed_even_if_the_work_swallows_it() {
        let control = Control::new(100);
        let attempt = |bytes| control.without_refusals(|| Ok(control.reserve(bytes).is_ok()));
        assert!(matches!(attempt(101), Err(Error::Memory { .. })));
        assert_eq!(attempt(100), Ok(true));
    }
}
