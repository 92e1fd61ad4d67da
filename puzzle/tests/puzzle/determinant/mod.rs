//! The determinant engine, against a plain search and against closed formulas.

mod graphs;
mod listing;
mod sampling;
mod surfaces;
mod volume;

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Cell, Orient, Region};
use tilecount_formats::read;
use tilecount_puzzle::{Puzzle, Rules};
use tilecount_search::determinant::{self, Kasteleyn};
use tilecount_search::problem::Builder;
use tilecount_search::{Control, Error, Problem, residues};

fn control() -> Control {
    Control::new(1 << 30)
}

fn tiled(region: &Region, tiles: &str, orient: Orient) -> Puzzle {
    Puzzle::new(region, &read::tiles(tiles, orient, region).unwrap()).unwrap()
}

fn dominoes(region: &Region) -> Puzzle {
    tiled(region, "domino", Orient::Free)
}

fn board(spec: &str) -> Puzzle {
    dominoes(&read::board(spec).unwrap())
}

fn count(problem: &Problem) -> BigUint {
    determinant::count(problem, &control()).unwrap()
}

/// Counts cell by cell, keeping the sets of later cells that are covered already.
fn searched(problem: &Problem) -> BigUint {
    let covering = problem.covering();
    let mut layer = HashMap::from([(0u64, BigUint::one())]);
    for cell in 0..problem.cell_count() {
        let mut next = HashMap::<u64, BigUint>::new();
        for (covered, ways) in layer {
            let ends =
                covering[cell].iter().map(|&p| problem.covers()[p as usize][1] as usize - cell);
            let masks = ends.filter(|&end| end > 0).map(|end| 1 | 1 << end);
            let masks = masks.filter(|mask| covered & mask == 0);
            for mask in masks.chain((covered & 1 == 1).then_some(0)) {
                *next.entry((covered | mask) >> 1).or_default() += &ways;
            }
        }
        layer = next;
    }
    layer.remove(&0).unwrap_or_default()
}

/// A board with single cells missing in both colours, a few walls, and often a moat round an
/// island with a hole of its own.
fn ragged(random: &mut ChaCha8Rng) -> Region {
    let (rows, columns) = (random.random_range(2..=14), random.random_range(2..=12));
    let mut region = read::board(&format!("{rows}x{columns}")).unwrap();
    if rows >= 9 && columns >= 9 && random.random_bool(0.5) {
        for cell in region.clone().cells() {
            if [0, 2].contains(&(cell.row - 4).abs().max((cell.column - 4).abs())) {
                region.remove(cell);
            }
        }
    }
    let colour = |cell: Cell| 1 - 2 * ((cell.row + cell.column) % 2);
    let mut holes = random.random_range(0..=region.area() / 16);
    loop {
        let balance: i32 = region.cells().map(colour).sum();
        if balance == 0 && holes == 0 {
            break;
        }
        let cell = Cell::flat(random.random_range(0..rows), random.random_range(0..columns));
        if colour(cell) * balance >= 0 && region.remove(cell) {
            holes = holes.saturating_sub(1);
        }
    }
    for _ in 0..random.random_range(0..4) {
        let cell = Cell::flat(random.random_range(0..rows), random.random_range(0..columns));
        region.add_wall(cell, cell.around()[random.random_range(3..5)]);
    }
    region
}

#[test]
fn it_agrees_with_a_search_on_regions_with_odd_holes_islands_and_walls() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let mut tileable = 0;
    for _ in 0..300 {
        let region = ragged(&mut random);
        let problem = dominoes(&region);
        let (matrix, expected) =
            (Kasteleyn::new(&problem, &control()).unwrap(), searched(&problem));
        assert_eq!(matrix.count(&control()).unwrap(), expected, "{region:?}");
        assert!(expected.bits() <= matrix.bits());
        tileable += usize::from(!expected.is_zero());
    }
    assert!((150..300).contains(&tileable), "{tileable}");
}

#[test]
fn residues_are_right_for_primes_so_small_that_pivots_vanish_and_for_large_ones() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let small: Vec<u64> = residues::primes_below(140).collect();
    let problems = (0..40).map(|_| dominoes(&ragged(&mut random)));
    for problem in problems.chain([board("30x34")]) {
        let (matrix, expected) = (Kasteleyn::new(&problem, &control()).unwrap(), count(&problem));
        for prime in [2, 3, 5, 33_554_467, u64::MAX - 58] {
            let residue = matrix.residue(prime, &control()).unwrap();
            assert_eq!(residue, residues::reduce(&expected, prime), "modulo {prime}");
        }
        let seen = Mutex::new(BTreeSet::new());
        let check = |prime, residue| {
            assert_eq!(residue, residues::reduce(&expected, prime), "modulo {prime}");
            assert!(seen.lock().unwrap().insert(prime));
            Ok(())
        };
        matrix.residues(&small, &control(), &check).unwrap();
        assert_eq!(seen.into_inner().unwrap().len(), small.len());
    }
}

#[test]
fn a_hole_of_odd_area_changes_the_signs() {
    let mut region = read::board("7x7").unwrap();
    region.remove(Cell::flat(3, 3));
    assert_eq!(count(&dominoes(&region)), 75272u32.into());
}

#[test]
fn aztec_diamonds_have_a_power_of_two() {
    for order in [1, 2, 3, 9, 40] {
        let expected = BigUint::one() << (order * (order + 1) / 2);
        assert_eq!(count(&board(&format!("aztec:{order}"))), expected);
    }
}

/// Kasteleyn's product of 4cos²(πj/(m+1)) + 4cos²(πk/(n+1)), in a field that has those angles.
fn product_formula(rows: u64, columns: u64) -> (u64, u64) {
    let period = (rows + 1) * (columns + 1);
    let prime = (1 << 40..).map(|k| k * period + 1).find(|&p| residues::is_prime(p)).unwrap();
    let power = |base, exponent| residues::power(base, exponent, prime);
    let cosines = |side: u64| {
        let mut roots = (2..).map(|base| power(base, (prime - 1) / (side + 1)));
        let root = roots.find(|&root| (1..=side).all(|k| power(root, k) != 1)).unwrap();
        (1..=side.div_ceil(2)).map(move |j| power(root, j) + power(root, side + 1 - j) + 2)
    };
    let factors = cosines(rows).flat_map(|a| cosines(columns).map(move |b| a + b));
    (prime, factors.fold(1, |product, factor| residues::multiply(product, factor, prime)))
}

#[test]
fn rectangles_follow_the_product_formula() {
    for (rows, columns) in [(1, 2), (2, 700), (7, 9), (8, 8), (31, 20), (48, 48), (70, 61)] {
        let (prime, expected) = product_formula(rows, columns);
        let found = count(&board(&format!("{rows}x{columns}")));
        assert_eq!(residues::reduce(&found, prime), expected, "{rows}x{columns}");
    }
}

#[test]
fn limits_on_all_dominoes_and_a_single_direction_are_obeyed() {
    let region = read::board("4x4").unwrap();
    let counted = |tiles, orient| count(&tiled(&region, tiles, orient)).to_u32().unwrap();
    assert_eq!(counted("domino=8", Orient::Free), 36);
    assert_eq!(counted("domino,monomino=0", Orient::Free), 36);
    assert_eq!(counted("domino=0..7", Orient::Free), 0);
    assert_eq!(counted("domino=9", Orient::Free), 0);
    assert_eq!(counted("1x2", Orient::Fixed), 1);
    assert_eq!(count(&Builder::new(0).unwrap().finish().unwrap()), BigUint::one());
}

#[test]
fn it_says_why_it_cannot_do_a_problem() {
    let region = read::board("4x4").unwrap();
    let tiles = read::tiles("domino", Orient::Free, &region).unwrap();
    let ruled = |set: fn(&mut Rules)| {
        let mut rules = Rules::default();
        set(&mut rules);
        Puzzle::with_rules(&region, &tiles, &rules, &control()).unwrap()
    };
    for (problem, cause) in [
        (board("3x3x2"), "solid"),
        (tiled(&region, "domino,#.#", Orient::Free), "planar"),
        (tiled(&region, "domino,monomino", Orient::Free), "one face"),
        (tiled(&region, "domino,L3", Orient::Free), "dominoes alone"),
        (tiled(&region, "1x2=2,2x1", Orient::Fixed), "copies"),
        (ruled(|rules| rules.tatami = true), "tatami"),
        (ruled(|rules| rules.by = vec!["domino".into()]), "numbers of a tile"),
    ] {
        let refusal = Kasteleyn::new(&problem, &control()).err().unwrap();
        assert!(
            matches!(refusal, Error::Declined(_)) && refusal.to_string().contains(cause),
            "{refusal}"
        );
    }
}

#[test]
fn short_memory_means_fewer_primes_at_once_and_then_a_refusal() {
    let matrix = Kasteleyn::new(&board("40x40"), &control()).unwrap();
    let single = control();
    matrix.residue(matrix.primes().next().unwrap(), &single).unwrap();
    assert_eq!(matrix.count(&Control::new(single.peak() * 5 / 4)), matrix.count(&control()));
    assert!(matches!(matrix.count(&Control::new(single.peak() / 2)), Err(Error::Memory { .. })));
    single.interrupt();
    assert_eq!(matrix.count(&single), Err(Error::Interrupted));
}

#[test]
fn a_domino_occurs_as_often_as_the_rest_of_the_board_can_be_tiled() {
    let mut random = ChaCha8Rng::seed_from_u64(8);
    let regions: Vec<Region> = (0..30).map(|_| ragged(&mut random)).collect();
    for region in regions.into_iter().chain([read::board("56x56").unwrap()]) {
        let problem = dominoes(&region);
        let matrix = Kasteleyn::new(&problem, &control()).unwrap();
        let (total, occurrences) = matrix.occurrences(&control()).unwrap();
        for placements in problem.covering().iter() {
            assert_eq!(
                placements.iter().map(|&p| &occurrences[p as usize]).sum::<BigUint>(),
                total
            );
        }
        for placement in (0..occurrences.len()).step_by(occurrences.len() / 4 + 1) {
            let mut rest = region.clone();
            for &cell in &problem.covers()[placement] {
                rest.remove(problem.cells()[cell as usize]);
            }
            assert_eq!(occurrences[placement], count(&dominoes(&rest)));
        }
    }
}
