//! A thread that makes the limits hold for the whole program.
//!
//! The library checks its own limits, but not inside a parser, a sort or a write to a slow pipe. So
//! the watch ends the process when its clock or its resident memory passes them. It leaves alone a
//! command that has work to save, and passes signals on to it.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;
use tilecount_search::{Bytes, Error, files};

use super::progress::Progress;
use super::{Failure, process};
use crate::Limits;

/// How long after the time limit a command may take to stop by itself, and close its output.
const GRACE: Duration = Duration::from_millis(600);
/// Bytes a second. One thread touches new pages at about a third of this.
const FASTEST_GROWTH: f64 = 4e9;
const SHORTEST_SLEEP: Duration = Duration::from_micros(500);
const LONGEST_SLEEP: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Watch {
    /// Whether the process may be ended. The lock is held while it is, so one message is printed.
    is_armed: Mutex<bool>,
    is_over: AtomicBool,
    /// The last signal caught, or 0.
    signal: Arc<AtomicUsize>,
}

impl Watch {
    /// Watches `limits`. Past `most_resident` bytes the memory budget counts as broken.
    pub fn start(limits: Limits, most_resident: u64, bar: Arc<Progress>) -> io::Result<Arc<Self>> {
        let watch = Arc::new(Self { is_armed: true.into(), ..Self::default() });
        let (this, started) = (watch.clone(), Instant::now());
        std::thread::Builder::new().spawn(move || {
            let (control, timeout) = limits.for_each_count();
            let mut room = most_resident;
            let mut next_trim = next_trim_after(0, most_resident);
            while !this.is_over.load(SeqCst) {
                let soonest = Duration::from_secs_f64(room as f64 / FASTEST_GROWTH);
                std::thread::sleep(soonest.clamp(SHORTEST_SLEEP, LONGEST_SLEEP));
                if this.signal.load(SeqCst) != 0 {
                    limits.cancel();
                }
                let mut resident = resident_bytes();
                if resident > next_trim {
                    process::return_free_pages();
                    resident = resident_bytes();
                    next_trim = next_trim_after(resident, most_resident);
                }
                room = most_resident.checked_sub(resident).unwrap_or(most_resident);
                if resident > most_resident {
                    let (needed, budget) = (Bytes(resident), Bytes(control.budget()));
                    this.end(Error::Memory { needed, budget }, &bar);
                } else if timeout.is_some_and(|t| started.elapsed() > t.saturating_add(GRACE)) {
                    this.end(Error::Timeout, &bar);
                }
            }
        })?;
        Ok(watch)
    }

    fn end(&self, cause: Error, bar: &Progress) {
        if let Ok(is_armed) = self.is_armed.lock()
            && *is_armed
            && !files::is_replacing()
        {
            bar.clear();
            std::process::exit(Failure::from(cause).report().into());
        }
    }

    /// From here on the command keeps its own limits.
    pub fn stand_down(&self) {
        if let Ok(mut is_armed) = self.is_armed.lock() {
            *is_armed = false;
        }
    }

    /// From here on a signal cancels the command, where it would have ended the process.
    pub fn catch_signals(&self) -> io::Result<()> {
        process::stop_signals().into_iter().try_for_each(|signal| {
            signal_hook::flag::register_usize(signal, self.signal.clone(), signal as usize)
                .map(drop)
        })
    }

    /// Ends the watch. After a Ctrl-C the process dies of it, since only that stops a shell's loop.
    pub fn finish(&self) {
        self.is_over.store(true, SeqCst);
        if self.signal.load(SeqCst) == SIGINT as usize {
            let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
        }
    }
}

/// The resident size past which free pages are returned, if the last time left `resident` bytes.
/// That is of no use until the heap has grown, but it gets a last chance before the limit is passed.
fn next_trim_after(resident: u64, most: u64) -> u64 {
    let grown = (most - most / 12).max(resident + most / 100);
    if resident <= most { grown.min(most) } else { grown }
}

/// 0 where the system does not say.
pub fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

#[test]
fn free_pages_are_returned_before_the_limit_counts_as_passed() {
    let next = [0, 1150, 1195, 1200, 1300].map(|resident| next_trim_after(resident, 1200));
    assert_eq!(next, [1100, 1162, 1200, 1200, 1312]);
}
