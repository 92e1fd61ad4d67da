//! Counts with the `dlx-rs` crate.
//!
//! `dlx-peer FILE` solves a DLX file that has no bounds or colours. `dlx-peer ROWS COLUMNS LAYERS`
//! packs the twelve pentominoes into a box with three different sides, up to symmetry.

use std::collections::{BTreeSet, HashMap};

type Cell = [i32; 3];

/// The X comes first. It has the fewest placements, so it is the piece that breaks the symmetry.
const PIECES: [&str; 12] = [
    ".#./###/.#.",
    ".##/##./.#.",
    "#####",
    "####/#...",
    "###./..##",
    "###/##.",
    "###/.#./.#.",
    "#.#/###",
    "#../#../###",
    "#../##./.##",
    "####/.#..",
    "##./.#./.##",
];

fn placements(picture: &str, sides: Cell) -> BTreeSet<BTreeSet<Cell>> {
    let rows = picture.split('/').zip(0..);
    let cells: Vec<Cell> = rows
        .flat_map(|(line, row)| line.match_indices('#').map(move |(at, _)| [row, at as i32, 0]))
        .collect();
    let mut found = BTreeSet::new();
    for axes in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for flips in 0..8 {
            for at in 0..sides.iter().product() {
                let corner = [at % sides[0], at / sides[0] % sides[1], at / sides[0] / sides[1]];
                let moved = cells.iter().map(|cell| [0, 1, 2].map(|i| corner[i] + cell[axes[i]]));
                if moved.clone().all(|cell| (0..3).all(|i| cell[i] < sides[i])) {
                    found.insert(moved.map(|cell| mirrored(cell, flips, sides)).collect());
                }
            }
        }
    }
    found
}

fn mirrored(cell: Cell, flips: usize, sides: Cell) -> Cell {
    [0, 1, 2].map(|i| if flips >> i & 1 == 1 { sides[i] - 1 - cell[i] } else { cell[i] })
}

fn main() {
    let count = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [file] => solutions(&std::fs::read_to_string(file).expect("a DLX file")),
        [a, b, c] => packings([a, b, c].map(|side| side.parse().expect("a side"))),
        _ => panic!("give a file, or three sides"),
    };
    println!("{count}");
}

fn solutions(text: &str) -> usize {
    let (items, options) = text.split_once('\n').expect("a line of items");
    let (primary, secondary) = items.split_once('|').unwrap_or((items, ""));
    let [primary, secondary] = [primary, secondary].map(str::split_whitespace);
    let mut solver =
        dlx_rs::Solver::new_optional(primary.clone().count(), secondary.clone().count());
    let numbers: HashMap<&str, usize> = primary.chain(secondary).zip(1..).collect();
    for option in options.lines() {
        let items: Vec<usize> = option.split_whitespace().map(|name| numbers[name]).collect();
        solver.add_option((), &items);
    }
    solver.count()
}

fn packings(sides: Cell) -> usize {
    let mut solver = dlx_rs::Solver::new(12 + 60);
    for (piece, picture) in PIECES.iter().enumerate() {
        for cells in placements(picture, sides) {
            let image = |flips| cells.iter().map(|&cell| mirrored(cell, flips, sides)).collect();
            let orbit: BTreeSet<BTreeSet<Cell>> = (0..8).map(image).collect();
            if piece > 0 || orbit.first() == Some(&cells) {
                let item = |cell: &Cell| {
                    13 + (cell[0] + sides[0] * (cell[1] + sides[1] * cell[2])) as usize
                };
                let items: Vec<usize> =
                    [piece + 1].into_iter().chain(cells.iter().map(item)).collect();
                solver.add_option(if piece == 0 { orbit.len() } else { 0 }, &items);
            }
        }
    }
    let packings: usize = solver.map(|options| options.into_iter().sum::<usize>()).sum();
    // No packing is symmetric, because the F is not.
    packings / if sides.contains(&1) { 4 } else { 8 }
}
