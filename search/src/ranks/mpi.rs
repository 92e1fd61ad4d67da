//! Ranks that are the processes of an MPI job.

use std::sync::Mutex;

use mpi::Threading;
use mpi::environment::Universe;
use mpi::traits::{Communicator, Destination, Source};

use super::{Ranks, Transport};
use crate::{Error, Result};

/// Any thread may call MPI, but only one at a time. Dropping it finalises MPI.
struct Mpi(Mutex<Universe>);

pub(super) fn join() -> Result<Ranks> {
    let (universe, threading) = mpi::initialize_with_threading(Threading::Serialized)
        .ok_or_else(|| Error::input("a process can join its MPI job only once"))?;
    if threading < Threading::Serialized {
        return Err(Error::input("this MPI library lacks MPI_THREAD_SERIALIZED"));
    }
    let world = universe.world();
    let neighbours = world.split_shared(0).size();
    let [rank, count, neighbours] = [world.rank(), world.size(), neighbours].map(|n| n as usize);
    Ok(Ranks::new(rank, count, neighbours, Some(Box::new(Mpi(universe.into())))))
}

impl Transport for Mpi {
    /// MPI counts in signed 32-bit numbers.
    fn most_bytes(&self) -> usize {
        1 << 30
    }

    fn exchange(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]) {
        let universe = self.0.lock().expect("a panic ends the job");
        let world = universe.world();
        let [to, from] = [to, from].map(|rank| world.process_at_rank(rank as i32));
        match (out.is_empty(), into.is_empty()) {
            (true, true) => {}
            (false, true) => to.send(out),
            (true, false) => _ = from.receive_into(into),
            (false, false) => _ = mpi::point_to_point::send_receive_into(out, &to, into, &from),
        }
    }

    fn abort(&self) {
        mpi::topology::SimpleCommunicator::world().abort(2);
    }
}
