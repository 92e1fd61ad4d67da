//! The search and the Numbrix solver against a walk through every tour.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Size, Surface};
use tilecount_formats::read;

use super::*;

fn control() -> Control {
    Control::new(1 << 30)
}

/// A few holes and walls, on any surface.
fn random_region(random: &mut ChaCha8Rng) -> Region {
    use Surface::*;
    let surface = [Plane, Plane, Space, Cylinder, Torus, Moebius, Klein][random.random_range(0..7)];
    let size = match surface {
        Plane => Size::flat(random.random_range(1..=4), random.random_range(1..=5)),
        Space => Size { rows: 2, columns: random.random_range(1..=3), layers: 2 },
        _ => Size::flat(random.random_range(1..=3), random.random_range(1..=4)),
    };
    let mut region = Region::full(size, surface).unwrap();
    for cell in (0..size.volume()).map(|index| size.cell(index)) {
        if is_rare(random) && region.area() > 1 {
            region.remove(cell);
        }
        if is_rare(random) {
            region.add_wall(cell, cell.around()[random.random_range(0..6)]);
        }
    }
    region
}

fn is_rare(random: &mut ChaCha8Rng) -> bool {
    random.random_bool(0.08)
}

/// Every directed open tour, once for each route.
fn walks(region: &Region) -> Vec<Vec<Cell>> {
    fn extend(region: &Region, walk: &mut Vec<Cell>, all: &mut Vec<Vec<Cell>>) {
        if walk.len() == region.area() {
            all.push(walk.clone());
        }
        for next in region.neighbours(walk[walk.len() - 1]) {
            if !walk.contains(&next) {
                walk.push(next);
                extend(region, walk, all);
                walk.pop();
            }
        }
    }
    let mut all = Vec::new();
    region.cells().for_each(|start| extend(region, &mut vec![start], &mut all));
    all
}

fn expected(region: &Region, walks: &[Vec<Cell>], ends: Ends) -> usize {
    let last = region.area() - 1;
    match ends {
        Ends::Closed => {
            let returns = |walk: &Vec<Cell>| {
                let routes = region.neighbours(walk[last]).filter(|&next| next == walk[0]).count();
                // With two cells, one of the routes has been taken already.
                routes - usize::from(last == 1)
            };
            walks.iter().map(returns).sum::<usize>() / (2 * region.area())
        }
        Ends::Open(None, None) => walks.len().div_ceil(2),
        Ends::Open(from, to) => walks.iter().filter(|walk| fits(walk, from, to)).count(),
    }
}

fn fits(walk: &[Cell], from: Option<Cell>, to: Option<Cell>) -> bool {
    from.is_none_or(|from| from == walk[0]) && to.is_none_or(|to| walk.last() == Some(&to))
}

#[test]
fn counts_and_examples_agree_with_walking_every_tour() {
    let (mut random, mut nonzero) = (ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..400 {
        let region = random_region(&mut random);
        let (walks, cells) = (walks(&region), region.cells().collect::<Vec<_>>());
        let [a, b] = [(); 2].map(|()| Some(cells[random.random_range(0..cells.len())]));
        let open = [(None, None), (a, None), (None, b), (a, b.filter(|_| a != b))];
        for ends in open.map(|(from, to)| Ends::Open(from, to)).into_iter().chain([Ends::Closed]) {
            let tours = search(&region, ends, true, &control()).unwrap();
            let wanted = expected(&region, &walks, ends);
            assert_eq!(tours.count, wanted.into(), "{ends:?} {region:?}");
            assert_eq!(tours.example.is_some(), wanted > 0);
            if let Some(tour) = tours.example {
                nonzero += 1;
                assert!(walks.contains(&tour), "{tour:?} {region:?}");
                assert!(match ends {
                    Ends::Closed => region.neighbours(tour[0]).any(|at| tour.last() == Some(&at)),
                    Ends::Open(from, to) => fits(&tour, from, to),
                });
            }
        }
    }
    assert!(nonzero > 800, "{nonzero}");
}

#[test]
fn counts_of_many_words_are_exact() {
    // A closed tour of three rows has two choices for each pair of columns but the first.
    let tours = search(&read::board("3x1400").unwrap(), Ends::Closed, false, &control()).unwrap();
    assert_eq!(tours.count, BigUint::from(2u32).pow(699));
}

#[test]
fn a_ring_is_followed_round_with_paths_that_do_not_cross() {
    let mut ring = read::board("30x30").unwrap();
    (0..22 * 22).for_each(|at| _ = ring.remove(Cell::flat(4 + at / 22, 4 + at % 22)));
    let tours = search(&ring, Ends::Closed, false, &control()).unwrap();
    assert!(tours.count > BigUint::ZERO && tours.states < 100_000, "{tours:?}");
}

#[test]
fn numbrix_finds_exactly_the_tours_that_fit_the_clues() {
    let (mut random, mut seen) = (ChaCha8Rng::seed_from_u64(2), [0; 3]);
    for _ in 0..400 {
        let region = random_region(&mut random);
        let mut walks = walks(&region);
        walks.sort();
        walks.dedup();
        let reading_order = region.cells().collect();
        let hidden = walks.get(random.random_range(0..=walks.len())).unwrap_or(&reading_order);
        let given = hidden.iter().copied().zip(1..).filter(|_| random.random_bool(0.3));
        let clues = Clues(given.collect());
        walks.retain(|walk| clues.0.iter().all(|&(cell, number)| walk[number - 1] == cell));
        if walks.len() < 200 {
            let mut found = solve(&region, &clues, usize::MAX, &control()).unwrap();
            found.sort();
            assert_eq!(found, walks, "{clues:?} {region:?}");
            seen[walks.len().min(2)] += 1;
        }
    }
    assert!(seen.iter().all(|&times| times > 30), "{seen:?}");
}

#[test]
fn numbrix_carries_numbers_from_word_to_word() {
    let region = read::board("11x12").unwrap();
    let tour = search(&region, Ends::Closed, true, &control()).unwrap().example.unwrap();
    let clues = Clues(tour.iter().copied().zip(1..).step_by(2).collect());
    assert!(solve(&region, &clues, 1000, &control()).unwrap().contains(&tour));
}
