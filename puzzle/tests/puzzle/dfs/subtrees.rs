//! A count in parts.

use std::sync::Mutex;

use num_bigint::BigUint;
use rand::{Rng, seq::IndexedRandom};
use tilecount_search::dfs::{Options, Subtree};
use tilecount_search::problem::PlacementId;
use tilecount_search::{Problem, dfs};

use super::random::{for_random_problems, random_options};
use super::{on_threads, search};
use crate::common::{control, problem};

fn values(problem: &Problem, options: &Options, subtrees: &[Subtree]) -> Vec<BigUint> {
    let values = Mutex::new(vec![None; subtrees.len()]);
    let done =
        |index: usize, value| assert!(values.lock().unwrap()[index].replace(value).is_none());
    dfs::count_subtrees(problem, options, subtrees, &control(), &done).unwrap();
    values.into_inner().unwrap().into_iter().map(Option::unwrap).collect()
}

#[test]
fn a_split_sums_to_the_count_under_other_options() {
    for_random_problems(300, |problem, tilings, random| {
        let (before, after) = (random_options(problem, random), random_options(problem, random));
        let subtrees =
            dfs::split(problem, &before, random.random_range(0..20), &control()).unwrap();
        assert_eq!(
            values(problem, &after, &subtrees).iter().sum::<BigUint>(),
            tilings.len().into()
        );
    });
}

#[test]
fn any_placements_make_a_subtree() {
    for_random_problems(300, |problem, tilings, random| {
        let all: Vec<PlacementId> = (0..problem.covers().len() as u32).collect();
        let sources = tilings.iter().take(4).chain([&all, &all]);
        let subtree = |source: &Vec<PlacementId>| {
            let size = random.random_range(0..4);
            Subtree {
                placements: source.choose_multiple(random, size).copied().collect(),
                weight: 3,
            }
        };
        let subtrees: Vec<Subtree> = sources.map(subtree).collect();
        let options = random_options(problem, random);
        for (subtree, value) in subtrees.iter().zip(values(problem, &options, &subtrees)) {
            let holds =
                |tiling: &&Vec<u32>| subtree.placements.iter().all(|id| tiling.contains(id));
            assert_eq!(value, (3 * tilings.iter().filter(holds).count()).into());
        }
    });
}

#[test]
fn counters_repeat_on_one_thread_and_a_split_ignores_the_threads() {
    let board = problem("8x6", "tetrominoes");
    let run = || on_threads(1, || search(&board, &Options::default()));
    assert_eq!(run(), run());
    let split =
        |threads| on_threads(threads, || dfs::split(&board, &Options::default(), 50, &control()));
    assert_eq!(split(1), split(5));
    assert!(split(1).unwrap().len() >= 50);
}
