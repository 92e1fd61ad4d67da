//! A progress bar that appears only when a run turns out to be long.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const SHOWN_AFTER: Duration = Duration::from_secs(1);
const TICKS: u64 = 10_000;

pub struct Progress {
    started: Instant,
    phase: Mutex<Option<Phase>>,
}

struct Phase {
    name: &'static str,
    started: Instant,
    /// A resumed run does not start at zero, and its pace must not count the earlier work.
    first: f64,
    bar: Option<ProgressBar>,
}

impl Drop for Phase {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Progress {
    pub fn new() -> Self {
        Self { started: Instant::now(), phase: Mutex::new(None) }
    }

    /// Takes the bar off the screen while `write` runs.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        let bar = self.phase.lock().ok().and_then(|phase| phase.as_ref()?.bar.clone());
        match bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Takes the bar off the screen until the next report.
    pub fn clear(&self) {
        if let Ok(mut phase) = self.phase.lock() {
            *phase = None;
        }
    }

    /// Moves the bar of the phase `name`.
    pub fn report(&self, name: &'static str, done: f64) {
        let Ok(mut current) = self.phase.try_lock() else { return };
        current.take_if(|phase| phase.name != name || done < phase.first);
        let phase = current.get_or_insert_with(|| Phase {
            name,
            started: Instant::now(),
            first: done,
            bar: None,
        });
        if self.started.elapsed() < SHOWN_AFTER {
            return;
        }
        let left = phase.started.elapsed().as_secs_f64() * (1.0 - done) / (done - phase.first);
        let bar = phase.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}% {msg}");
            ProgressBar::new(TICKS).with_style(style.expect("a valid template")).with_prefix(name)
        });
        bar.set_position((done * TICKS as f64) as u64);
        bar.set_message(match Duration::try_from_secs_f64(left) {
            Ok(left) => format!("about {} left", HumanDuration(left)),
            Err(_) => "no estimate yet".into(),
        });
    }
}
