//! The processes that share one count, and the ways in which they talk.
//!
//! Rank 0 leads: it alone reads the problem, and it tells the others what to do. Every call here
//! must be matched by the same call on the ranks that it names.

#[cfg(feature = "mpi")]
mod mpi;
pub mod threads;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Bytes, Error, Result};

/// Carries bytes between ranks, in order.
trait Transport: Send + Sync {
    /// The longest message that it takes.
    fn most_bytes(&self) -> usize;

    /// Sends `out` while it fills `into`. An empty one is no message.
    fn exchange(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]);

    /// Ends every rank, since some would wait for this one for ever.
    fn abort(&self);
}

/// The processes that share one count, as one of them sees them. When the last clone on rank 0 is
/// dropped, the others are dismissed.
#[derive(Clone)]
pub struct Ranks(Arc<Member>);

struct Member {
    rank: usize,
    count: usize,
    neighbours: usize,
    /// One rank alone needs none.
    transport: Option<Box<dyn Transport>>,
    is_dismissed: AtomicBool,
}

impl Ranks {
    /// Joins the MPI job that started this process. A process can do so once.
    #[doc(hidden)]
    pub fn join() -> Result<Self> {
        #[cfg(feature = "mpi")]
        return mpi::join();
        #[cfg(not(feature = "mpi"))]
        Err(Error::input(
            "this tilecount was built without MPI; install an MPI library and libclang, and build \
             it with the Cargo feature 'mpi'",
        ))
    }

    /// Rank 0 of so many that do not exist, for a forecast.
    #[doc(hidden)]
    pub fn imagined(count: usize) -> Result<Self> {
        /// Every rank talks to every other, so more would spend their time on that.
        const MOST: usize = 4096;
        match count {
            1..=MOST => Ok(Self::new(0, count, 1, None)),
            _ => Err(Error::input(format!("--ranks must be from 1 to {MOST}"))),
        }
    }

    pub(crate) fn alone() -> Self {
        Self::new(0, 1, 1, None)
    }

    fn new(
        rank: usize,
        count: usize,
        neighbours: usize,
        transport: Option<Box<dyn Transport>>,
    ) -> Self {
        Self(Arc::new(Member { rank, count, neighbours, transport, is_dismissed: false.into() }))
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.0.rank
    }

    /// The number of processes.
    pub fn count(&self) -> usize {
        self.0.count
    }

    /// Those of them that are on this machine, this one included.
    pub fn neighbours(&self) -> usize {
        self.0.neighbours
    }

    /// Each other rank once as the one to send to, paired with the one that sends here in that turn.
    pub(crate) fn turns(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (rank, count) = (self.rank(), self.count());
        (1..count).map(move |turn| ((rank + turn) % count, (rank + count - turn) % count))
    }

    /// Sends `out` while it fills `into`. Either may be empty.
    pub(crate) fn exchange(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]) {
        self.0.exchange(to, out, from, into);
    }

    /// Sends one value while it receives another.
    pub(crate) fn trade<T: Serialize + DeserializeOwned>(
        &self,
        to: usize,
        value: &T,
        from: usize,
    ) -> T {
        decode(&self.0.trade(Some((to, &encode(value))), Some(from)))
    }

    /// Every rank's value, in the order of the ranks.
    pub(crate) fn share<T: Serialize + DeserializeOwned>(&self, value: T) -> Vec<T> {
        let mut all: Vec<T> = self.turns().map(|(to, from)| self.trade(to, &value, from)).collect();
        all.reverse();
        all.push(value);
        all.rotate_right((self.rank() + 1) % self.count());
        all
    }

    /// Every rank's value if none has failed, or else the first failure. So all go on or all stop.
    pub(crate) fn agree<T: Serialize + DeserializeOwned>(
        &self,
        outcome: Result<T>,
    ) -> Result<Vec<T>> {
        if self.count() == 1 {
            return Ok(vec![outcome?]);
        }
        let outcome = outcome.map_err(|error| Failure::new(error, self.rank()));
        self.share(outcome).into_iter().map(|outcome| outcome.map_err(Error::from)).collect()
    }

    /// On rank 0: gives `order` to all the others.
    pub(crate) fn announce(&self, order: &impl Serialize) {
        if self.count() > 1 {
            self.0.relay(&encode(order));
        }
    }

    /// On any other rank: the next order, or `None` once this rank is dismissed.
    pub(crate) fn listen<T: DeserializeOwned>(&self) -> Option<T> {
        if self.0.is_dismissed.load(Relaxed) {
            return None;
        }
        let parent = self.rank() - (1 << self.rank().ilog2());
        let order = self.0.trade(None, Some(parent));
        self.0.relay(&order);
        self.0.is_dismissed.store(order.is_empty(), Relaxed);
        (!order.is_empty()).then(|| decode(&order))
    }
}

impl Member {
    fn exchange(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]) {
        let transport = self.transport.as_ref().expect("a rank that is alone talks to nobody");
        let most = transport.most_bytes();
        let (mut out, mut into) = (out.chunks(most), into.chunks_mut(most));
        for _ in 0..out.len().max(into.len()) {
            let (out, into) = (out.next().unwrap_or_default(), into.next().unwrap_or_default());
            transport.exchange(to, out, from, into);
        }
    }

    /// The same for messages whose length the receiver does not know.
    fn trade(&self, out: Option<(usize, &[u8])>, from: Option<usize>) -> Vec<u8> {
        let ((to, bytes), mut length) = (out.unwrap_or_default(), [0; 8]);
        let sent = out.map_or(Vec::new(), |_| (bytes.len() as u64).to_le_bytes().into());
        let (from, expected) = from.map_or((0, 0), |from| (from, length.len()));
        self.exchange(to, &sent, from, &mut length[..expected]);
        let mut received = vec![0; u64::from_le_bytes(length) as usize];
        self.exchange(to, bytes, from, &mut received);
        received
    }

    /// Passes an order down a binomial tree, in which a rank's parent lacks its highest bit.
    fn relay(&self, order: &[u8]) {
        let bits = (0..usize::BITS).map(|bit| 1 << bit).filter(|&bit| bit > self.rank);
        for child in bits.map(|bit| self.rank + bit).take_while(|&child| child < self.count) {
            self.trade(Some((child, order)), None);
        }
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        let Some(transport) = &self.transport else { return };
        if std::thread::panicking() || self.rank > 0 && !self.is_dismissed.load(Relaxed) {
            transport.abort();
        } else if self.rank == 0 {
            self.relay(&[]);
        }
    }
}

impl fmt::Debug for Ranks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {} of {}", self.rank(), self.count())
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("messages are plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    serde_json::from_slice(bytes).expect("all ranks run one version of tilecount")
}

/// An [`Error`] on its way to the other ranks.
#[derive(Serialize, Deserialize)]
enum Failure {
    Memory { needed: u64, budget: u64 },
    Timeout,
    Interrupted,
    Check(String),
    Other(String),
}

impl Failure {
    fn new(error: Error, rank: usize) -> Self {
        match error {
            Error::Memory { needed, budget } => Self::Memory { needed: needed.0, budget: budget.0 },
            Error::Timeout => Self::Timeout,
            Error::Interrupted => Self::Interrupted,
            Error::Check(why) => Self::Check(format!("on rank {rank}, {why}")),
            other => Self::Other(format!("on rank {rank}, {other}")),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Memory { needed, budget } => {
                Self::Memory { needed: Bytes(needed), budget: Bytes(budget) }
            }
            Failure::Timeout => Self::Timeout,
            Failure::Interrupted => Self::Interrupted,
            Failure::Check(why) => Self::Check(why),
            Failure::Other(why) => Self::Io(why),
        }
    }
}
