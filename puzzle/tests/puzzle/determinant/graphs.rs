//! Graphs that come without a drawing, or with a wrong one.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_search::determinant::{self, Kasteleyn};
use tilecount_search::problem::{Builder, Embedding, Hints, NoHints};
use tilecount_search::{Control, Error, Problem, Result};

use super::listing::{assert_sums_agree, tilings};
use super::{board, control, count};

/// With the cells and the placements in a random order.
fn shuffled(cells: u32, mut covers: Vec<Vec<u32>>, random: &mut ChaCha8Rng) -> Problem {
    let mut names: Vec<u32> = (0..cells).collect();
    names.shuffle(random);
    covers.shuffle(random);
    let mut builder = Builder::new(cells as usize).unwrap();
    for cover in covers {
        builder.place(&Vec::from_iter(cover.iter().map(|&c| names[c as usize])), &[]).unwrap();
    }
    builder.finish().unwrap()
}

/// Cells on a circle, with chords inside it, and outside too if there are two pages. None cross.
fn book(cells: u32, tries: u32, pages: usize, random: &mut ChaCha8Rng) -> Vec<Vec<u32>> {
    let mut pages: Vec<Vec<Vec<u32>>> = vec![Vec::new(); pages];
    for turn in 0..tries as usize {
        let (first, reach) = (random.random_range(0..cells - 1), 1 << random.random_range(0..6));
        let second = random.random_range(first + 1..cells.min(first + reach + 1));
        let crosses = |other: &Vec<u32>| {
            first < other[0] && other[0] < second && second < other[1]
                || other[0] < first && first < other[1] && other[1] < second
        };
        let page = turn % pages.len();
        if !pages[page].iter().any(crosses) {
            pages[page].push(vec![first, second]);
        }
    }
    pages.concat()
}

/// A planar graph with parallel edges, or one with some cells on its outer face free to stay single.
pub fn random_planar(cells: u32, random: &mut ChaCha8Rng) -> Problem {
    let has_singles = random.random_ratio(1, 3);
    let mut covers = book(cells, 2 * cells + 4, if has_singles { 1 } else { 2 }, random);
    covers.extend((0..cells / 2).map(|pair| vec![2 * pair, 2 * pair + 1]).skip(cells as usize % 3));
    for _ in 0..if has_singles { random.random_range(1..6) } else { 0 } {
        covers.push(vec![random.random_range(0..cells)]);
    }
    shuffled(cells, covers, random)
}

#[test]
fn planar_graphs_agree_with_a_listing() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let cases = (0..150).map(|round| (random_planar(2 + round % 21, &mut random), round.into()));
    let tileable = cases.filter(|(problem, seed)| assert_sums_agree(problem, *seed)).count();
    assert!((60..140).contains(&tileable), "{tileable}");
}

#[test]
fn every_planar_graph_is_drawn_in_the_plane() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for round in 0..600 {
        let cells = 4 + round % 30 * 2;
        let mut covers = book(cells, cells * (1 + round % 7), 2, &mut random);
        covers.extend((0..cells / 2).map(|pair| vec![2 * pair, 2 * pair + 1]));
        let matrix = Kasteleyn::new(&shuffled(cells, covers, &mut random), &control()).unwrap();
        // No other surface allows the prime 2.
        let parity = matrix.residue(2, &control()).unwrap();
        assert_eq!(parity == 1, matrix.count(&control()).unwrap().bit(0));
    }
}

#[test]
fn graphs_that_hold_one_of_kuratowskis_are_declined() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for round in 0..200 {
        let (mut covers, mut cells) = (book(20, round % 50, 2, &mut random), 20);
        let pairs = (0..6).flat_map(|a| (0..a).map(move |b| (a, b)));
        for (a, b) in pairs.filter(|(a, b)| if round % 2 == 0 { *a < 5 } else { (a + b) % 2 == 1 })
        {
            let inner = cells..cells + random.random_range(0..3);
            cells = inner.end;
            let path: Vec<u32> = [3 * a].into_iter().chain(inner).chain([3 * b]).collect();
            covers.extend(path.windows(2).map(<[u32]>::to_vec));
        }
        let refusal = determinant::count(&shuffled(cells, covers, &mut random), &control());
        assert!(matches!(refusal, Err(Error::Declined(why)) if why.contains("planar")));
    }
}

/// Offers the same drawing for any problem.
struct Drawing(Embedding);

impl Hints for Drawing {
    fn embedding(&self, _: &Problem, _: &Control) -> Result<Embedding> {
        Ok(self.0.clone())
    }
}

#[test]
fn any_graph_under_any_drawing_is_counted_rightly_or_declined() {
    let (mut random, mut beyond_the_plane) = (ChaCha8Rng::seed_from_u64(4), 0);
    for seed in 0..600 {
        let (cells, edges) = (2 * random.random_range(3..5), random.random_range(9..15));
        let mut edge = |index: u32| {
            let first = index % cells;
            vec![first, (first + random.random_range(1..cells)) % cells]
        };
        let plain = shuffled(cells, (0..edges).map(&mut edge).collect(), &mut random);
        let drawing = Embedding {
            bearings: (0..edges).map(|_| random.random()).collect(),
            is_twisted: (0..edges).map(|_| random.random_ratio(seed % 3, 12)).collect(),
            axes: vec![(0..cells).map(|_| random.random_range(0..9)).collect()],
        };
        let problem = plain.renumbered(&Vec::from_iter(0..cells), Arc::new(Drawing(drawing)));
        match Kasteleyn::if_applicable(&problem, &control()).unwrap() {
            Some(matrix) => {
                assert_eq!(matrix.count(&control()), Ok(tilings(&problem).len().into()));
                beyond_the_plane += usize::from(matrix.residue(2, &control()).is_err());
            }
            None => assert!(determinant::count(&plain, &control()).is_err()),
        }
    }
    assert!(beyond_the_plane > 30, "{beyond_the_plane}");
}

#[test]
fn a_board_with_shuffled_cells_keeps_its_count_under_no_hint_or_a_stale_one() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for spec in ["24x25", "aztec:12", "cylinder:9x14", "2x2x30"] {
        let puzzle = board(spec);
        let mut numbers: Vec<u32> = (0..puzzle.cell_count() as u32).collect();
        numbers.shuffle(&mut random);
        let stale = Drawing(puzzle.hints().embedding(&puzzle, &control()).unwrap_or_default());
        for hints in [Arc::new(NoHints) as Arc<dyn Hints>, Arc::new(stale)] {
            assert_eq!(count(&puzzle.renumbered(&numbers, hints)), count(&puzzle), "{spec}");
        }
    }
}

#[test]
fn a_wheel_with_many_spokes_needs_little_memory_and_no_deep_stack() {
    let rim = 5001;
    let covers = (0..rim).flat_map(|cell| [vec![cell, (cell + 1) % rim], vec![cell, rim]]);
    let wheel = shuffled(rim + 1, covers.collect(), &mut ChaCha8Rng::seed_from_u64(6));
    let small = Control::new(8 << 20);
    assert_eq!(Kasteleyn::new(&wheel, &small).unwrap().residue(1_000_003, &small), Ok(rim.into()));
}
