//! Two-cell tiles on every grid and surface.

use std::collections::HashSet;

use crate::common::run;

#[test]
fn the_determinant_agrees_with_the_frontier_engine_on_classes_and_weights() {
    for question in [
        "8x8 --distinct",
        "7x7 --remove d4 --distinct",
        "torus:4x4 --distinct",
        "hexagon:3 --tiles lozenge --distinct",
        "triangle:7 --tiles dihex --distinct",
        "klein:4x5 --weight domino@horizontal=-3/2",
        "moebius:5x4 --by domino@vertical",
        "5x5 --optional 'a1 a2 c5' --weight domino@vertical=1/3",
        "aztec:3 --by volume",
    ] {
        let [determinant, frontier] = ["determinant", "frontier"]
            .map(|engine| run(&format!("count {question} --engine {engine}")));
        assert_eq!(determinant.answer(), frontier.answer(), "{question}");
    }
}

#[test]
fn a_count_on_a_klein_bottle_too_wide_for_the_other_engines_is_double_checked() {
    let report = run("count klein:20x21 --double-check --format json").json();
    assert!(report["double_check"].as_str().unwrap().starts_with("determinant"), "{report}");
}

#[test]
fn a_wide_board_with_holes_is_sampled_alike_on_any_number_of_threads() {
    let sample = |threads| {
        run(&format!(
            "solve 30x30 --remove '7,7 20,13' --random --seed 3 --format json --threads {threads}"
        ))
        .json()
    };
    let drawn = sample(1);
    let tiles = drawn["tilings"][0].as_array().unwrap();
    let cells: HashSet<_> =
        tiles.iter().flat_map(|tile| tile["cells"].as_array().unwrap()).collect();
    assert_eq!((tiles.len(), cells.len()), (449, 898));
    assert_eq!(drawn, sample(3));
}
