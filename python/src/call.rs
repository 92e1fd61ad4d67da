//! Runs the library as a good guest.
//!
//! Work goes to threads of our own. The calling thread waits without the GIL, and wakes to look
//! for Ctrl-C and to pass on progress and remarks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyTimeoutError, PyValueError,
};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tilecount::{Error, ErrorKind, Limits, Remark, units};

use crate::keywords::keyword;

pyo3::import_exception!(tilecount._call, CheckError);

const WAKE_EVERY: Duration = Duration::from_millis(50);
/// How long work may take to notice that it should stop. After that it is left to end by itself.
const GRACE: Duration = Duration::from_millis(500);
/// As much as a main thread has, since a worker may run the user's Python.
const STACK_BYTES: usize = 8 << 20;
const MOST_THREADS: usize = 1024;
const MOST_IDLE_POOLS: usize = 4;

/// Pools that no call is using, with the process and the number of threads that each was made for.
/// A call has a pool to itself, so it never waits behind another. The lock is taken only with the
/// GIL, so no fork finds it held.
static IDLE: Mutex<Vec<((u32, usize), ThreadPool)>> = Mutex::new(Vec::new());

/// What the workers leave for the calling thread.
#[derive(Default)]
struct Mail {
    remarks: Vec<Remark>,
    progress: Option<(&'static str, f64)>,
    /// The first exception from a function of the user's.
    exception: Option<PyErr>,
}

/// The limits of one call from Python, and the object that hears from it.
#[pyclass(frozen, module = "tilecount._native")]
pub struct Call {
    limits: Limits,
    deadline: Option<Instant>,
    threads: usize,
    mail: Arc<Mutex<Mail>>,
    listener: Py<PyAny>,
}

/// How long the calling thread waits for work that should have stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Not long, after a Ctrl-C or the time limit.
    Briefly,
    /// Not long after a Ctrl-C. The time limit is for each of many counts.
    PastTimeouts,
    /// Until the work is saved, or a second Ctrl-C.
    UntilSaved,
}

#[pymethods]
impl Call {
    #[new]
    fn new(
        timeout: Option<&str>,
        max_memory: Option<&str>,
        threads: Option<&str>,
        listener: Py<PyAny>,
    ) -> PyResult<Self> {
        let refuse = |name: &str, why: &str| PyValueError::new_err(format!("{name}: {why}"));
        let mail = Arc::<Mutex<Mail>>::default();
        let (remarks, progress) = (mail.clone(), mail.clone());
        let mut limits = Limits::default()
            .start_clock()
            .on_remark(move |remark| lock(&remarks).remarks.push(remark))
            .on_progress(move |phase, done| {
                if let Ok(mut mail) = progress.try_lock() {
                    mail.progress = Some((phase, done));
                }
            });
        let mut deadline = None;
        if let Some(text) = timeout {
            let timeout = units::duration(text).map_err(|why| refuse("timeout", &why))?;
            limits = limits.timeout(timeout);
            deadline = Instant::now().checked_add(timeout);
        }
        if let Some(text) = max_memory {
            limits =
                limits.max_memory(units::bytes(text).map_err(|why| refuse("max_memory", &why))?);
        }
        let threads = match threads.map(str::parse) {
            None => 0,
            Some(Ok(threads @ 1..=MOST_THREADS)) => threads,
            _ => return Err(refuse("threads", &format!("expected 1 to {MOST_THREADS}"))),
        };
        Ok(Self { limits, deadline, threads, mail, listener })
    }
}

impl Call {
    /// Runs `work` under the limits.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python,
        wait: Wait,
        work: impl FnOnce(&Limits) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let owner = (std::process::id(), self.threads);
        let pool = take_pool(owner)?;
        let (limits, (sender, mut receiver)) = (self.limits.clone(), mpsc::channel());
        pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&limits))))));
        let outcome = loop {
            let outcome = receive(py, &mut receiver, WAKE_EVERY);
            if let Err(exception) = self.attend(py, wait, outcome.is_some()) {
                self.limits.cancel();
                while outcome.is_none() && receive(py, &mut receiver, GRACE).is_none() {
                    if wait != Wait::UntilSaved {
                        break;
                    }
                    py.check_signals()?;
                }
                return Err(exception);
            }
            if let Some(outcome) = outcome {
                break outcome;
            }
        };
        let mut idle = lock(&IDLE);
        idle.push((owner, pool));
        if idle.len() > MOST_IDLE_POOLS {
            idle.remove(0);
        }
        drop(idle);
        outcome.map_err(|_| PyRuntimeError::new_err("tilecount failed inside"))?.map_err(exception)
    }

    /// Does what only the calling thread can, and fails if the work should stop.
    fn attend(&self, py: Python, wait: Wait, is_done: bool) -> PyResult<()> {
        py.check_signals()?;
        let Mail { remarks, progress, exception } = std::mem::take(&mut *lock(&self.mail));
        exception.map_or(Ok(()), Err)?;
        for remark in remarks {
            self.listener.call_method1(
                py,
                "remark",
                (remark.worded(keyword), remark.is_warning()),
            )?;
        }
        if is_done {
            return Ok(());
        }
        if let Some(progress) = progress {
            self.listener.call_method1(py, "progress", progress)?;
        }
        if wait == Wait::Briefly && self.deadline.is_some_and(|end| end.elapsed() > GRACE) {
            return Err(PyTimeoutError::new_err("the time limit passed (see timeout)"));
        }
        Ok(())
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// A way for workers to call the user's Python.
    pub fn caller(&self) -> Caller {
        Caller { limits: self.limits.clone(), mail: self.mail.clone() }
    }
}

/// Calls Python from a worker. An exception cancels the work, and reaches the calling thread.
#[derive(Clone)]
pub struct Caller {
    limits: Limits,
    mail: Arc<Mutex<Mail>>,
}

impl Caller {
    /// Runs `function` with the GIL.
    pub fn call<T>(&self, function: impl FnOnce(Python) -> PyResult<T>) -> Result<T, Error> {
        let outcome =
            Python::try_attach(function).ok_or_else(|| Error::input("Python has ended"))?;
        outcome.map_err(|exception| {
            lock(&self.mail).exception.get_or_insert(exception);
            self.limits.cancel();
            Error::input("a Python function raised an exception")
        })
    }
}

fn receive<T: Send>(py: Python, receiver: &mut Receiver<T>, longest: Duration) -> Option<T> {
    py.detach(move || Receiver::recv_timeout(&*{ receiver }, longest).ok())
}

fn take_pool(owner: (u32, usize)) -> PyResult<ThreadPool> {
    let mut idle = lock(&IDLE);
    // A forked child has its parent's pools without their threads, and must not wake them.
    idle.extract_if(.., |((process, _), _)| *process != owner.0).for_each(std::mem::forget);
    match idle.iter().rposition(|(made_for, _)| *made_for == owner) {
        Some(index) => Ok(idle.remove(index).1),
        None => ThreadPoolBuilder::new()
            .num_threads(owner.1)
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| PyOSError::new_err(format!("cannot start the threads: {error}"))),
    }
}

/// No lock here guards anything that a panic could leave half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The library's error as Python's.
pub fn exception(error: Error) -> PyErr {
    let message = error.worded(keyword);
    match error.kind() {
        ErrorKind::Memory => PyMemoryError::new_err(format!("{message} (see max_memory)")),
        ErrorKind::Timeout => PyTimeoutError::new_err(format!("{message} (see timeout)")),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(()),
        ErrorKind::Check => CheckError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
