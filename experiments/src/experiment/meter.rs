//! What a count costs, summed over all the processes that have worked on it.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
use tilecount_formats::read;
use tilecount_search::{Control, files};

/// A process that is killed loses at most this much from the sum.
const INTERVAL: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Cost {
    pub milliseconds: u64,
    pub cpu_milliseconds: u64,
    /// The most that was reserved at once.
    pub peak_bytes: u64,
}

/// Runs `work`, and adds its cost to that of the earlier attempts, which `ledger` holds.
pub(super) fn metered<T>(ledger: &Path, control: &Control, work: impl FnOnce() -> T) -> (T, Cost) {
    let earlier = read::read_text(ledger).ok().and_then(|text| serde_json::from_str(&text).ok());
    let earlier: Cost = earlier.unwrap_or_default();
    let (started, cpu_before) = (Instant::now(), cpu_milliseconds());
    let note = || {
        let cost = Cost {
            milliseconds: earlier.milliseconds + started.elapsed().as_millis() as u64,
            cpu_milliseconds: earlier.cpu_milliseconds
                + cpu_milliseconds().saturating_sub(cpu_before),
            peak_bytes: earlier.peak_bytes.max(control.peak()),
        };
        // A count is worth more than the record of its time.
        let _ = files::write(ledger, serde_json::json!(cost).to_string());
        cost
    };
    let (running, stopped) = mpsc::channel::<()>();
    let outcome = thread::scope(|scope| {
        scope.spawn(move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                note();
            }
        });
        let _running = running;
        work()
    });
    (outcome, note())
}

/// The processor time of all this process's threads, or 0 where the system does not tell.
fn cpu_milliseconds() -> u64 {
    let Ok(pid) = sysinfo::get_current_pid() else { return 0 };
    let (mut system, wanted) = (System::new(), ProcessRefreshKind::nothing().with_cpu());
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        wanted.without_tasks(),
    );
    system.process(pid).map_or(0, |process| process.accumulated_cpu_time())
}
