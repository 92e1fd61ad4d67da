//! Limits, progress and estimates.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use num_bigint::BigUint;
use tilecount_search::dfs::{Options, Subtree};
use tilecount_search::{Control, Error, Observer, dfs};

use super::{on_threads, search};
use crate::common::{control, problem};

#[test]
fn a_search_declines_past_its_limit_on_nodes() {
    let within = |board, limit| {
        let options = Options { node_limit: Some(limit), ..Options::default() };
        dfs::count(&problem(board, "tetrominoes"), &options, &control()).map(|(count, _)| count)
    };
    assert!(matches!(within("20x20", 10_000), Err(Error::Declined(_))));
    assert_eq!(within("4x4", 10_000), Ok(117u32.into()));
}

#[test]
fn limits_and_bad_requests_are_errors() {
    let (board, options) = (problem("20x20", "tetrominoes"), Options::default());
    let hurried = control().with_timeout(Duration::from_millis(50));
    assert_eq!(dfs::count(&board, &options, &hurried), Err(Error::Timeout));
    assert!(matches!(dfs::count(&board, &options, &Control::new(1000)), Err(Error::Memory { .. })));
    let foreign = [Subtree { placements: vec![u32::MAX], weight: 1 }];
    let refusal = dfs::count_subtrees(&board, &options, &foreign, &control(), &|_, _| ());
    assert!(matches!(refusal, Err(Error::Input(_))));
    let zero = Options { modulus: Some(BigUint::ZERO), ..options };
    assert!(matches!(dfs::count(&board, &zero, &control()), Err(Error::Input(_))));
}

#[test]
fn progress_rises_to_one() {
    struct Log(Mutex<Vec<f64>>);
    impl Observer for Log {
        fn progress(&self, _: &'static str, done: f64) {
            self.0.lock().unwrap().push(done);
        }
    }
    let log = Arc::new(Log(Mutex::default()));
    let control = control().with_observer(Some(log.clone()));
    dfs::count(&problem("8x8", "tetrominoes"), &Options::default(), &control).unwrap();
    let log = log.0.lock().unwrap();
    assert!(log.iter().all(|done| (0.0..=1.0).contains(done)));
    assert!(log[0] < 0.5 && log[log.len() - 1] == 1.0);
}

#[test]
fn an_estimate_is_within_a_factor_of_ten() {
    for (board, tiles) in [("4x4", "domino"), ("8x8", "tetrominoes"), ("15x4", "pentominoes=1")] {
        let (problem, options) = (problem(board, tiles), Options::default());
        let estimate = dfs::estimate(&problem, &options, &control()).unwrap();
        let ratio = estimate.nodes / on_threads(1, || search(&problem, &options)).1.nodes as f64;
        assert!((0.1..10.0).contains(&ratio), "{board}: {ratio}");
        assert_eq!(estimate.is_exhaustive, board == "4x4");
    }
}
