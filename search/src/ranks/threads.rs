//! Ranks that are threads, for tests that need no MPI.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::{Ranks, Transport};

struct Channels {
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Mutex<Receiver<Vec<u8>>>>,
    most_bytes: usize,
}

impl Transport for Channels {
    fn most_bytes(&self) -> usize {
        self.most_bytes
    }

    fn exchange(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]) {
        assert!(out.len() <= self.most_bytes);
        if !out.is_empty() {
            self.to[to].send(out.into()).unwrap();
        }
        if !into.is_empty() {
            into.copy_from_slice(&self.from[from].lock().unwrap().recv().unwrap());
        }
    }

    /// The others find their channels closed.
    fn abort(&self) {}
}

/// Runs `lead` as rank 0 and `follow` as each other rank, with messages of at most `most_bytes`.
pub fn run<T>(
    count: usize,
    most_bytes: usize,
    lead: impl FnOnce(Ranks) -> T,
    follow: impl Fn(Ranks) + Sync,
) -> T {
    let unconnected = |_| Channels { to: Vec::new(), from: Vec::new(), most_bytes };
    let mut all: Vec<Channels> = (0..count).map(unconnected).collect();
    for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
        let (sender, receiver) = channel();
        all[from].to.push(sender);
        all[to].from.push(receiver.into());
    }
    let member = |(rank, channels)| Ranks::new(rank, count, count, Some(Box::new(channels)));
    let mut members = all.into_iter().enumerate().map(member);
    let (leader, follow) = (members.next().unwrap(), &follow);
    std::thread::scope(|scope| {
        members.for_each(|ranks| drop(scope.spawn(move || follow(ranks))));
        lead(leader)
    })
}

#[test]
fn values_and_orders_reach_every_rank_in_messages_of_any_length() {
    for (count, most_bytes) in [(1, 1), (2, 3), (5, 1), (8, 1000)] {
        let take_part = |ranks: &Ranks| {
            assert_eq!(ranks.share(ranks.rank()), Vec::from_iter(0..count));
        };
        let lead = |ranks: Ranks| {
            ranks.announce(&"share your rank");
            take_part(&ranks);
        };
        run(count, most_bytes, lead, |ranks| {
            assert_eq!(ranks.listen(), Some("share your rank".to_string()));
            take_part(&ranks);
            assert_eq!(ranks.listen::<String>(), None);
        });
    }
}
