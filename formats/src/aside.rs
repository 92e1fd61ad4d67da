//! Work that cannot be interrupted, done so that its caller can be.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use tilecount_search::{Control, Error, Result};

/// How often the caller looks at its limits.
const WAKE_EVERY: Duration = Duration::from_millis(10);

/// Runs `work` on a thread of its own, which is left to finish alone if `control` says to stop.
pub fn aside<T: Send + 'static>(
    control: &Control,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    control.check()?;
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new()
        .spawn(move || drop(sender.send(work())))
        .map_err(|error| Error::input(format!("cannot start a thread: {error}")))?;
    loop {
        match receiver.recv_timeout(WAKE_EVERY) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => control.check()?,
            Err(RecvTimeoutError::Disconnected) => {
                resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caller_stops_while_the_work_goes_on() {
        let control = Control::new(0);
        assert_eq!(aside(&control, || 7), Ok(7));
        let (_release, blocked) = mpsc::channel::<()>();
        let inner = control.clone();
        let work = move || {
            inner.interrupt();
            blocked.recv()
        };
        assert_eq!(aside(&control, work), Err(Error::Interrupted));
    }
}
