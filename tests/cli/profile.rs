//! Profiles with a user's own rules and colourings.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tilecount::{Board, Error, Limits, Profile, Profiling, Puzzle, SearchState, Tiles, UserRule};

use crate::common::run;

#[allow(dead_code)]
#[path = "../../examples/prune.rs"]
mod example;

fn profile(side: usize, tiles: &str, rule: UserRule) -> Result<Profile, Error> {
    let puzzle = Puzzle::new(&Board::rectangle(side, side)?, &Tiles::new(tiles))?;
    let mut profiling = Profiling::default();
    profiling.repeat = Some(1);
    puzzle.profile(&profiling, &[rule], &Limits::default())
}

#[test]
fn a_sound_rule_keeps_the_count_and_saves_nodes() {
    let is_isolated = |state: &SearchState| {
        let steps = [[0, 1], [1, 0], [0, -1], [-1, 0]];
        let has_neighbour = |at: &[i32]| {
            steps.iter().any(|step| state.is_uncovered(&[at[0] + step[0], at[1] + step[1]]))
        };
        Ok(!state.uncovered().all(has_neighbour))
    };
    let profile = profile(4, "tetrominoes", UserRule::new("isolated", is_isolated)).unwrap();
    let rows = profile.rows();
    let [plain, mine, built_in] = ["memo", "isolated", "dead-cell"]
        .map(|name| rows.iter().find(|row| row.strategy == name).unwrap());
    assert_eq!((mine.status, &mine.count), ("done", &Some(117u32.into())));
    assert!(mine.user_cuts > Some(0) && mine.nodes < plain.nodes);
    assert_eq!(mine.nodes, built_in.nodes);
    assert!(profile.unsound().is_empty());
}

#[test]
fn the_examples_rule_cuts_what_the_default_ones_leave() {
    let rows = profile(8, "T4", UserRule::new("centre", example::has_no_centre)).unwrap().rows();
    let [ours, both] = ["default", "default + centre"]
        .map(|name| rows.iter().find(|row| row.strategy == name).unwrap());
    assert_eq!((both.status, &both.count), ("done", &Some(84u32.into())));
    assert!(both.nodes < ours.nodes, "{both:?} {ours:?}");
}

#[test]
fn a_state_shows_its_depth_cells_and_pieces() {
    let disagrees = |state: &SearchState| {
        let (name, left) = state.pieces_left().next().unwrap();
        let (squares, uncovered) = (2 - *left.end() as usize, state.uncovered().count());
        // Once no square fits any more, none is left.
        Ok(name != "O4" || *left.end() > 0 && uncovered != 16 - 2 * state.depth() - 2 * squares)
    };
    let profile = profile(4, "domino,O4=2", UserRule::new("sums", disagrees)).unwrap();
    assert!(profile.rows().iter().all(|row| row.user_cuts == Some(0) && row.status == "done"));
}

#[test]
fn an_unsound_rule_is_reported_with_a_state_that_it_cut() {
    let rash =
        |state: &SearchState| Ok(!state.is_uncovered(&[1, 0]) && state.is_uncovered(&[0, 1]));
    let profile = profile(4, "domino", UserRule::new("rash", rash)).unwrap();
    let [unsound] = &profile.unsound()[..] else { panic!("{profile}") };
    let (cut, tiling) = (unsound.cut.as_ref().unwrap(), unsound.tiling.as_ref().unwrap());
    assert_eq!(cut.tiles().next().unwrap().cells, [[0, 0], [1, 0]]);
    assert_eq!(tiling.tiles().count(), 8);
    assert!(profile.check().is_ok() && profile.to_string().contains("18 (unsound)"), "{profile}");
    assert_eq!(serde_json::to_value(&profile).unwrap()["unsound"][0]["rule"], "rash");
}

#[test]
fn a_rules_error_stops_the_profile() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let failing = |_: &SearchState| match CALLS.fetch_add(1, Relaxed) {
        ..5 => Ok(false),
        _ => Err(Error::input("no more")),
    };
    let error = profile(4, "domino", UserRule::new("failing", failing)).unwrap_err();
    assert_eq!((error.to_string().as_str(), CALLS.load(Relaxed)), ("no more", 6));
    let taken = profile(4, "domino", UserRule::new("parity", |_: &SearchState| Ok(false)));
    assert!(taken.unwrap_err().to_string().contains("'parity'"));
}

#[test]
fn a_colouring_reaches_the_strategies_with_the_parity_rule() {
    let arguments = "profile 12x15 --tiles 1x9 --colouring '(r+c) % 9' --repeat 1 --format json";
    for strategy in run(arguments).json()["strategies"].as_array().unwrap() {
        let is_coloured = strategy["flags"].as_str().unwrap().contains("--colouring");
        assert_eq!(strategy["stats"]["nodes"] == 0, is_coloured, "{strategy}");
    }
    run("profile 4x4 --colouring 'r +'").fails(2, "--colouring");
    run("profile 4x4 --repeat 0").fails(2, "--repeat");
}

#[test]
fn a_profile_refuses_what_would_change_its_count() {
    run("profile 4x4 --weight domino@horizontal=2").fails(2, "--weight");
    run("profile 4x4 --tiles domino,monomino --most domino").fails(2, "--most");
}
