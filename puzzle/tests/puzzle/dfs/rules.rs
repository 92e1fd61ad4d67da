//! Pruning rules, the engine's and the user's.

use std::sync::Arc;

use num_bigint::BigUint;
use rand::Rng;
use tilecount_puzzle::{Statement, colouring};
use tilecount_search::dfs;
use tilecount_search::dfs::{Options, Prune, Pruning, Rule, View, WrongCut};

use super::random::{for_random_problems, random_options};
use super::{on_threads, scan, search, with_rules};
use crate::common::{control, problem};

#[test]
fn the_usual_colourings_refute_boards_of_triangles_and_hexagons() {
    // A large triangle has more cells that point up. Bones take one hexagon of each of three colours.
    for (board, remove, tiles) in [("triangle:12", "", "lozenge"), ("triangle:7", "1,5", "bone")] {
        let mut statement = Statement::default();
        statement.board = board.into();
        statement.reading.remove.extend((!remove.is_empty()).then(|| remove.into()));
        statement.tiles.tiles = Some(tiles.into());
        let parity = with_rules(Pruning::NONE.with(Rule::Parity));
        let (count, stats) = search(&statement.puzzle(&control()).unwrap(), &parity);
        assert_eq!((count, stats.nodes), (BigUint::ZERO, 0), "{board}");
    }
}

#[test]
fn a_users_colouring_can_refute_what_the_usual_ones_do_not() {
    // De Bruijn: a bar covers each residue once, and nine is past the longest usual period.
    let board = problem("12x15", "1x9");
    let parity = with_rules(Pruning::NONE.with(Rule::Parity));
    assert!(search(&board, &parity).1.nodes > 0);
    let colourings = colouring::evaluate(&board, &["(r+c) % 9".into()], &control()).unwrap();
    let (count, stats) = search(&board, &Options { colourings, ..Options::default() });
    assert_eq!((count, stats.nodes, stats.pruned[Rule::Parity]), (BigUint::ZERO, 0, 1));
    let refusal = colouring::evaluate(&board, &["r / c".into()], &control()).unwrap_err();
    assert!(refusal.to_string().starts_with("--colouring"), "{refusal}");
}

/// Cuts a few states by a hash of their cells.
struct Arbitrary(u32);

impl Prune for Arbitrary {
    fn cuts(&self, state: &View) -> tilecount_search::Result<bool> {
        Ok(state.uncovered().map(|cell| cell * cell).sum::<u32>() % 11 == self.0)
    }
}

#[test]
fn a_wrong_cut_is_found_exactly_when_a_users_rule_changes_the_count() {
    for_random_problems(150, |problem, tilings, random| {
        let residue = random.random_range(0..11);
        let user_rule: Option<Arc<dyn Prune>> = Some(Arc::new(Arbitrary(residue)));
        let options = Options { user_rule, ..random_options(problem, random) };
        let proof = dfs::wrong_cut(problem, &options, &control()).unwrap();
        assert_eq!(proof.is_none(), search(problem, &options).0 == tilings.len().into());
        if let Some(WrongCut { placed, completion }) = proof {
            let left = completion.iter().flat_map(|&id| &problem.covers()[id as usize]);
            assert_eq!(left.map(|cell| cell * cell).sum::<u32>() % 11, residue);
            assert!(problem.is_tiling(&[placed, completion].concat()));
        }
    });
}

#[test]
fn each_rule_cuts_nodes_below_the_root() {
    for (rule, board, tiles) in [
        (Rule::Area, "5x5", "domino,I3=3"),
        (Rule::Parity, "6x6", "T4=2,L4"),
        (Rule::Parity, "4x4x2", "domino"),
        (Rule::DeadCell, "6x6", "tetrominoes"),
        (Rule::Components, "5x6", "pentominoes"),
        (Rule::Matching, "aztec:4", "domino"),
        (Rule::LookAhead, "10x10", "Y5"),
        (Rule::Symmetry, "3x20", "pentominoes=1"),
    ] {
        let problem = problem(board, tiles);
        let mut cells: Vec<u32> = (0..problem.cell_count() as u32).collect();
        cells.sort_by_key(|&cell| problem.cells()[cell as usize].column);
        let run = |rules| {
            on_threads(1, || {
                search(&problem, &Options { order: scan(cells.clone()), ..with_rules(rules) })
            })
        };
        let ((expected, plain), (count, pruned)) =
            (run(Pruning::NONE), run(Pruning::NONE.with(rule)));
        assert!(count == expected && count > BigUint::ZERO, "{rule} on {board}");
        assert!(pruned.nodes < plain.nodes && pruned.pruned[rule] > 0, "{rule} on {board}");
        assert_eq!((plain.pruned.total(), pruned.pruned.total()), (0, pruned.pruned[rule]));
    }
}

#[test]
fn the_mutilated_board_is_exhausted_without_rules_and_refuted_at_once_with_them() {
    let board = problem("mutilated:8", "domino");
    let (count, stats) = search(&board, &with_rules(Pruning::NONE));
    assert_eq!((count, stats.live_nodes, stats.pruned.total()), (BigUint::ZERO, 0, 0));
    assert!(stats.nodes > 100 && stats.nodes_by_depth.len() > 24);
    for rule in [Rule::Parity, Rule::Matching] {
        let stats = search(&board, &with_rules(Pruning::NONE.with(rule))).1;
        assert_eq!((stats.nodes, stats.pruned[rule]), (0, 1));
    }
    assert_eq!(search(&problem("mutilated:60", "domino"), &Options::default()).1.nodes, 0);
    assert_eq!(search(&problem("10x10", "T4"), &Options::default()).1.nodes, 0);
}

#[test]
fn rule_sets_and_stats_have_their_text_forms() {
    for text in ["none", "all", "area,dead-cell"] {
        assert_eq!(text.to_uppercase().parse::<Pruning>().unwrap().to_string(), text);
    }
    assert!("area,colour".parse::<Pruning>().unwrap_err().to_string().contains("'colour'"));
    let stats = search(&problem("mutilated:4", "domino"), &with_rules(Pruning::ALL)).1;
    let json = serde_json::to_value(stats.clone() + stats).unwrap();
    assert_eq!((&json["pruned"]["parity"], &json["nodes"]), (&2.into(), &0.into()));
}

#[test]
fn the_weights_of_explain_serve_as_a_colouring() {
    let board = problem("12x15", "1x9");
    let colourings = colouring::evaluate(&board, &["explain".into()], &control()).unwrap();
    let (count, stats) = search(&board, &Options { colourings, ..Options::default() });
    assert_eq!((count, stats.nodes), (BigUint::ZERO, 0));
    let tileable = colouring::evaluate(&problem("4x4", "domino"), &["explain".into()], &control());
    assert_eq!(tileable.unwrap(), [[0; 16]]);
}
