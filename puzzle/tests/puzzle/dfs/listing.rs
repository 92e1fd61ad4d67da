//! The tilings one at a time.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use tilecount_search::tilings::Listing;
use tilecount_search::{dfs, tilings};

use super::random::{for_random_problems, random_options};
use crate::common::{control, problem};

#[test]
fn a_listing_shows_each_tiling_once() {
    for_random_problems(300, |problem, tilings, _| {
        let mut listed = Vec::new();
        tilings::list(problem, Listing::default(), &control(), &mut |tiling| {
            listed.push(
                tiling.iter().copied().collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>(),
            );
            ControlFlow::Continue(())
        })
        .unwrap();
        listed.sort();
        assert!(listed.iter().eq(tilings));
    });
}

#[test]
fn a_first_tiling_comes_at_once_on_a_board_too_large_to_count() {
    for (board, tiles) in [
        ("100x100", "tetrominoes"),
        ("aztec:30", "domino"),
        ("31x31", "monomino=1,L3"),
        ("40x40", "domino,T4=6"),
    ] {
        let problem = problem(board, tiles);
        let mut found = 0;
        tilings::list(&problem, Listing::default(), &control(), &mut |tiling| {
            found += u32::from(problem.is_tiling(tiling));
            ControlFlow::Break(())
        })
        .unwrap();
        assert_eq!(found, 1, "{board}");
    }
}

#[test]
fn a_listing_goes_on_without_repeats_from_a_tiling_that_was_guessed() {
    let problem = problem("24x24", "domino,T4=6");
    let mut seen = BTreeSet::new();
    tilings::list(&problem, Listing::default(), &control(), &mut |tiling| {
        assert!(problem.is_tiling(tiling) && seen.insert(BTreeSet::from_iter(tiling.to_vec())));
        if seen.len() < 300 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
    .unwrap();
    assert_eq!(seen.len(), 300);
}

#[test]
fn a_beam_that_holds_every_state_finds_a_tiling_if_there_is_one() {
    for_random_problems(150, |problem, tilings, random| {
        let options = random_options(problem, random);
        let beam = |width| dfs::beam(problem, &options, width, &control()).unwrap();
        assert_eq!(
            beam(1 << 14).is_some_and(|found| tilings.contains(&found)),
            !tilings.is_empty()
        );
        assert!(beam(2).is_none_or(|found| tilings.contains(&found)));
    });
}
