//! How much of a count is done.
//!
//! The share of finished tasks would be a lie where the memo works: the first task then visits
//! nearly every state. So the total work is extrapolated from how the work has grown so far. Before
//! a task ends, that is its growth as the search backs up from the leaves; later, its growth with
//! the number of tasks, which run in a shuffled order.

use std::ops::RangeInclusive;
use std::sync::Mutex;

use crate::Control;

const PHASE: &str = "searching";

/// The work grows like the number of tasks if they share nothing, and hardly at all if the memo
/// works.
const TASK_POWERS: RangeInclusive<f64> = 0.05..=1.0;

pub(super) struct Progress {
    tasks: usize,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    nodes: u64,
    /// The nodes by the time that each task ended.
    finished: Vec<(usize, u64)>,
    /// The nodes by the time that the search had backed up so many tiles.
    unwound: Vec<(usize, u64)>,
}

impl Progress {
    /// The first tasks all end together, each on its own thread, which shows no trend.
    fn enough_tasks() -> usize {
        4 * rayon::current_num_threads()
    }

    pub fn new(tasks: usize) -> Self {
        Self { tasks, history: Mutex::default() }
    }

    /// The nodes that all threads have reported.
    pub fn nodes(&self) -> u64 {
        self.history.lock().expect("no thread panics").nodes
    }

    /// A thread has visited more `nodes`, and has backed up from the depth `deepest` to
    /// `unwound_to`.
    pub fn report(&self, nodes: u64, unwound_to: usize, deepest: usize, control: &Control) {
        let history = &mut *self.history.lock().expect("no thread panics");
        history.nodes += nodes;
        let unwound = deepest - unwound_to;
        if history.finished.is_empty() && history.unwound.last().map_or(0, |last| last.0) < unwound
        {
            history.unwound.push((unwound, history.nodes));
        }
        if history.finished.len() < Self::enough_tasks() {
            control.progress(PHASE, share(&history.unwound, deepest, 1.0..=f64::INFINITY));
        } else {
            // A task that drags on is evidence too: count it as ending now, if that is worse news.
            let so_far = share(&history.finished, self.tasks, TASK_POWERS);
            history.finished.push((history.finished.len() + 1, history.nodes));
            control.progress(PHASE, so_far.min(share(&history.finished, self.tasks, TASK_POWERS)));
            history.finished.pop();
        }
    }

    pub fn finish_task(&self, nodes: u64, control: &Control) {
        let history = &mut *self.history.lock().expect("no thread panics");
        history.nodes += nodes;
        history.finished.push((history.finished.len() + 1, history.nodes));
        if history.finished.len() >= Self::enough_tasks().min(self.tasks) {
            control.progress(PHASE, share(&history.finished, self.tasks, TASK_POWERS));
        }
    }
}

/// Fits a power law to the later half of `points`, and gives the last one's share of the work at
/// `end`.
fn share(points: &[(usize, u64)], end: usize, powers: RangeInclusive<f64>) -> f64 {
    let Some(&(now, work)) = points.last() else { return 0.0 };
    let (then, earlier) = points[points.partition_point(|point| 2 * point.0 < now)];
    if then == now {
        return if now >= end { 1.0 } else { 0.0 };
    }
    let power = ((work + 1) as f64 / (earlier + 1) as f64).ln() / (now as f64 / then as f64).ln();
    (now as f64 / end.max(now) as f64).powf(power.clamp(*powers.start(), *powers.end()))
}
