//! Counts over ranks that are threads. Small problems get as many slabs as large ones.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_search::count::{self, Engine, Options};
use tilecount_search::frontier::{Index, serve};
use tilecount_search::order::Order;
use tilecount_search::problem::{Budget, Builder, Use};
use tilecount_search::ranks::{Ranks, threads};
use tilecount_search::runs::{self, Event, Store};
use tilecount_search::{Control, Error, Observer, Problem};

use crate::common::{control, problem};

/// Runs `lead` on so many ranks, whose messages are far shorter than their pieces.
fn on_ranks<T>(count: usize, lead: impl FnOnce(Control) -> T) -> T {
    let spread = |ranks| control().spread(None, Some(ranks));
    let follow = |ranks: Ranks| serve(&ranks, &spread(ranks.clone()));
    threads::run(count, 700, |ranks| lead(spread(ranks)), follow)
}

/// A cover with no geometry, sometimes with a limit or a tally, in an order that suits nothing.
fn random_cover(random: &mut ChaCha8Rng) -> (Problem, Order) {
    let cells: Vec<u32> = (0..random.random_range(1..=14)).collect();
    let mut builder = Builder::new(cells.len()).unwrap();
    let least = random.random_range(0..2);
    let budget = builder.budget(Budget::sum(least, 5)).unwrap();
    if least == 0 {
        builder.tally(budget);
    }
    for _ in 0..3 * cells.len() {
        let size = random.random_range(1..=3);
        let covered: Vec<u32> = cells.choose_multiple(random, size).copied().collect();
        let uses = Vec::from_iter(random.random_bool(0.3).then_some(Use { budget, amount: 1 }));
        builder.place(&covered, &uses).unwrap();
    }
    let [cells, across] = [(); 2].map(|()| {
        let mut shuffled = cells.clone();
        shuffled.shuffle(random);
        shuffled
    });
    (builder.finish().unwrap(), Order { name: "random", cells, across })
}

#[test]
fn any_number_of_ranks_agrees_with_the_search_on_random_covers() {
    let mut random = ChaCha8Rng::seed_from_u64(17);
    let mut tileable = 0;
    for ranks in [1, 2, 3, 5].repeat(5) {
        let (problem, order) = random_cover(&mut random);
        let search = Options { engine: Some(Engine::Dfs), ..Default::default() };
        let mut expected = count::count(&problem, &search, &control()).unwrap().by;
        let index = Index::new(&problem, order, &control()).unwrap();
        let found = on_ranks(ranks, |control| index.count(None, &control)).unwrap();
        assert!(expected.drain(found.len()..).all(|count| count == 0u32.into()));
        assert_eq!(found, expected);
        tileable += usize::from(index.is_tileable());
    }
    assert!(tileable > 10);
}

/// Interrupts a run at its so-manyth report of counting.
struct Fuse(Control, AtomicUsize);

impl Observer for Fuse {
    fn progress(&self, phase: &'static str, _: f64) {
        if phase == "counting" && self.1.fetch_sub(1, Relaxed) == 1 {
            self.0.interrupt();
        }
    }
}

#[test]
fn a_checkpoint_goes_on_with_any_number_of_ranks_or_none() {
    let problem = problem("7x8", "monomino,domino");
    let options = Options { engine: Some(Engine::Frontier), ..Default::default() };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    let attempt = |control: Control| {
        let fuse = Arc::new(Fuse(control.clone(), 5.into()));
        let store = Store { checkpoint: Some(&file), legend: None };
        let listener = |event| assert!(!matches!(event, Event::Warning(_)), "{event:?}");
        runs::answer(&problem, &options, &store, &control.with_observer(Some(fuse)), &listener)
    };
    let mut attempts = [2, 0, 3, 1].into_iter().cycle().take(100).enumerate();
    let finished = attempts.find_map(|(stops, ranks)| {
        match if ranks == 0 { attempt(control()) } else { on_ranks(ranks, attempt) } {
            Err(Error::Interrupted) => None,
            outcome => Some((stops, outcome.unwrap())),
        }
    });
    let (stops, answer) = finished.expect("the count makes progress");
    assert!(stops > 8 && answer.spare_prime_agrees);
    let expected = count::count(&problem, &options, &control()).unwrap().total;
    assert_eq!(answer.counted(&problem, None).total, expected);
}
