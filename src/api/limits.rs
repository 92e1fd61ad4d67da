//! What a call may spend, and who hears from it.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tilecount_search::{Control, Observer};

use super::{Level, Remark};

/// Limits on time and memory, and where progress and remarks go.
///
/// Clones draw on one memory budget and are cancelled together. The default has no time limit and
/// most of the memory that is free.
///
/// ```
/// use tilecount::{Board, ErrorKind, Limits, Puzzle, Rules, Tiles};
///
/// let limits = Limits::default().max_memory(1 << 20);
/// let (board, tiles) = (Board::rectangle(300, 300)?, Tiles::new("pentominoes"));
/// let refusal = Puzzle::with_rules(&board, &tiles, &Rules::default(), &limits).unwrap_err();
/// assert_eq!(refusal.kind(), ErrorKind::Memory);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone)]
pub struct Limits {
    untimed: Control,
    timeout: Option<Duration>,
    /// When the time limit began to run, if it is not for each call.
    started: Option<Instant>,
    listener: Option<Arc<dyn Fn(Remark) + Send + Sync>>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            untimed: Control::new(default_budget()),
            timeout: None,
            started: None,
            listener: None,
        }
    }
}

/// Asking the system what is free costs as much as a small count, so its answer is kept a moment.
fn default_budget() -> u64 {
    const FRESH_FOR: Duration = Duration::from_millis(100);
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    // Never waiting for the lock keeps a forked child safe.
    let Ok(mut last) = LAST.try_lock() else { return Control::default().budget() };
    last.take_if(|(asked, _)| asked.elapsed() > FRESH_FOR);
    last.get_or_insert_with(|| (Instant::now(), Control::default().budget())).1
}

impl Limits {
    /// Gives each call this long. In a sweep or a profile it is the time for each count.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Runs the time limit from now, over all later calls together. A sweep or a profile still
    /// gives it to each count.
    #[must_use]
    pub fn start_clock(self) -> Self {
        Self { started: Some(Instant::now()), ..self }
    }

    /// Sets a budget of this many bytes. A puzzle's share stays taken for as long as it lives.
    #[must_use]
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { untimed: self.untimed.with_budget(bytes), ..self }
    }

    /// Tells `report` the name of each phase of the work and the share of it that is done, from 0
    /// to 1. Calls come from any thread, and often.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(&'static str, f64) + Send + Sync + 'static) -> Self {
        Self { untimed: self.untimed.with_observer(Some(Arc::new(Reporter(report)))), ..self }
    }

    /// Passes notes and warnings to `listener`. Without one they are dropped.
    #[must_use]
    pub fn on_remark(self, listener: impl Fn(Remark) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Stops the calls under these limits, now and later, with
    /// [`ErrorKind::Cancelled`](super::ErrorKind::Cancelled). Any thread may call it.
    pub fn cancel(&self) {
        self.untimed.interrupt();
    }

    /// The control for one call.
    pub(crate) fn control(&self) -> Control {
        let spent = self.started.map_or(Duration::ZERO, |started| started.elapsed());
        self.untimed.clone().with_timeout(self.timeout.map(|limit| limit.saturating_sub(spent)))
    }

    /// For work that gives the time limit to each of its counts: a control without it, and the limit.
    pub(crate) fn for_each_count(&self) -> (&Control, Option<Duration>) {
        (&self.untimed, self.timeout)
    }

    /// Says what was understood.
    pub(crate) fn note(&self, text: impl Display) {
        self.remark(&text, Level::Note);
    }

    /// Says why the answer may not be the one that was wanted.
    pub(crate) fn warn(&self, text: impl Display) {
        self.remark(&text, Level::Warning);
    }

    pub(super) fn remark(&self, text: &dyn Display, level: Level) {
        if let Some(listener) = &self.listener {
            listener(Remark { text: text.to_string(), level });
        }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("timeout", &self.timeout)
            .field("max_memory", &self.untimed.budget())
            .finish_non_exhaustive()
    }
}

struct Reporter<F>(F);

impl<F: Fn(&'static str, f64) + Send + Sync> Observer for Reporter<F> {
    fn progress(&self, phase: &'static str, done: f64) {
        self.0(phase, done);
    }
}

/// A limit on a file's bytes, lowered until they and their text fit the budget. A pipe has no size
/// that could be reserved beforehand.
pub(super) fn fitting(most_bytes: usize, control: &Control) -> usize {
    most_bytes.min(usize::try_from(control.available() / 2).unwrap_or(usize::MAX))
}
