//! A naive counter that shares nothing with the engines or with `Puzzle`, and random cases.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Cell, Orient, Region, Size, Surface, TileSet};
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;
use tilecount_search::Control;

/// One tile of a tiling: its piece and its cells.
pub type Laid = (usize, BTreeSet<Cell>);

pub fn control() -> Control {
    Control::new(2 << 30)
}

pub fn problem(board: &str, tiles: &str) -> Puzzle {
    let region = read::board(board).unwrap();
    Puzzle::new(&region, &read::tiles(tiles, Orient::Free, &region).unwrap()).unwrap()
}

/// The number of tilings, by listing them.
pub fn naive(region: &Region, tiles: &TileSet) -> u64 {
    let mut count = 0;
    each_tiling(region, tiles, &mut |_| count += 1);
    count
}

pub fn each_tiling(region: &Region, tiles: &TileSet, visit: &mut dyn FnMut(&[&Laid])) {
    let mut starting: BTreeMap<Cell, Vec<Laid>> = BTreeMap::new();
    for (index, piece) in tiles.pieces.iter().enumerate() {
        for pose in &piece.poses {
            for corner in (0..region.size().volume()).map(|at| region.size().cell(at)) {
                let cells: BTreeSet<Cell> =
                    pose.cells().iter().map(|&cell| region.wrap(corner + cell)).collect();
                let is_cut = region.walls().any(|(a, b)| cells.contains(&a) && cells.contains(&b));
                if cells.len() == pose.area()
                    && !is_cut
                    && cells.iter().all(|&cell| region.contains(cell))
                {
                    starting.entry(*cells.first().unwrap()).or_default().push((index, cells));
                }
            }
        }
    }
    extend(&starting, tiles, &mut region.cells().collect(), &mut Vec::new(), visit);
}

fn extend<'a>(
    starting: &'a BTreeMap<Cell, Vec<Laid>>,
    tiles: &TileSet,
    free: &mut BTreeSet<Cell>,
    laid: &mut Vec<&'a Laid>,
    visit: &mut dyn FnMut(&[&Laid]),
) {
    let used = |laid: &[&Laid], piece| laid.iter().filter(|tile| tile.0 == piece).count() as u32;
    let Some(first) = free.first() else {
        if tiles
            .pieces
            .iter()
            .enumerate()
            .all(|(index, piece)| used(laid, index) >= piece.copies.min)
        {
            visit(laid);
        }
        return;
    };
    for tile in starting.get(first).into_iter().flatten() {
        let is_left = tiles.pieces[tile.0].copies.max.is_none_or(|max| used(laid, tile.0) < max);
        if is_left && tile.1.is_subset(free) {
            tile.1.iter().for_each(|cell| assert!(free.remove(cell)));
            laid.push(tile);
            extend(starting, tiles, free, laid, visit);
            laid.pop();
            free.extend(&tile.1);
        }
    }
}

/// A small board on any surface, often with holes or walls, and one to three tiles, often limited.
/// Their areas can match, and about half of the cases have tilings.
pub fn random_case(seed: u64) -> (Region, TileSet) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    loop {
        let region = random_region(&mut rng);
        let names = [
            "monomino",
            "domino",
            "L3",
            "I3",
            "T4",
            "O4",
            "S4",
            "L4",
            "P5",
            "trominoes",
            "tetrominoes",
            "#.#",
        ];
        let count = rng.random_range(1..=3);
        let chosen: Vec<&str> = names.choose_multiple(&mut rng, count).copied().collect();
        let mut entry = |name: &str| {
            // Many monominoes would make too many tilings to list.
            let limits: &[&str] = if name == "monomino" {
                &["=1", "=0..2"]
            } else {
                &["", "", "", "", "=1", "=2", "=0..2", "=1..3"]
            };
            format!("{name}{}", limits.choose(&mut rng).unwrap())
        };
        let spec = chosen.into_iter().map(&mut entry).collect::<Vec<_>>().join(",");
        let orient = *[Orient::Free, Orient::Free, Orient::OneSided, Orient::Fixed]
            .choose(&mut rng)
            .unwrap();
        if let Ok(tiles) = read::tiles(&spec, orient, &region)
            && Puzzle::new(&region, &tiles)
                .is_ok_and(|problem| problem.geometry().unwrap().areas_can_match())
        {
            return (region, tiles);
        }
    }
}

fn random_region(rng: &mut impl Rng) -> Region {
    use Surface::*;
    let surface =
        *[Plane, Plane, Plane, Plane, Space, Cylinder, Torus, Moebius, Klein].choose(rng).unwrap();
    let mut side = |least, most| rng.random_range(least..=most);
    let size = match surface {
        Plane => Size::flat(side(2, 4), side(2, 5)),
        Space => Size { rows: side(1, 3), columns: 2, layers: side(1, 2) },
        _ => Size::flat(side(1, 3), side(1, 4)),
    };
    let mut region = Region::full(size, surface).unwrap();
    for _ in 0..*[0, 0, 0, 1, 2, 4].choose(rng).unwrap() {
        region.remove(size.cell(rng.random_range(0..size.volume())));
    }
    if surface == Plane && rng.random_ratio(1, 8) {
        let cell = size.cell(rng.random_range(0..size.volume()));
        region.add_wall(cell, cell + Cell::flat(0, 1));
    }
    region
}
