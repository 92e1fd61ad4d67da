//! Counts and sums, against a plain enumeration and published values.

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::Orient;
use tilecount_formats::read;
use tilecount_puzzle::{Puzzle, Rules};
use tilecount_search::dfs::{Options, Pruning, Rule};
use tilecount_search::problem::PlacementId;
use tilecount_search::{Control, Semiring, dfs};

use super::random::{for_random_problems, random_options};
use super::{by_rows, on_threads, scan, search, with_rules};
use crate::common::{control, problem};

fn count(board: &str, tiles: &str) -> String {
    search(&problem(board, tiles), &Options::default()).0.to_string()
}

#[test]
fn no_choice_of_rules_order_or_memo_changes_a_count() {
    for_random_problems(600, |problem, tilings, random| {
        for _ in 0..3 {
            let options = random_options(problem, random);
            let (count, stats) = search(problem, &options);
            assert_eq!(count, tilings.len().into(), "{options:?}");
            assert_eq!(stats.nodes, stats.nodes_by_depth.iter().sum::<u64>());
            assert_eq!(stats.live_nodes == 0, tilings.is_empty());
            assert!(stats.memo_hits == 0 || stats.memo_entries > 0);
        }
    });
}

#[test]
fn counts_agree_with_a_counter_that_works_from_the_shapes() {
    for seed in 0..200 {
        let (region, tiles) = crate::common::random_case(seed);
        let problem = Puzzle::new(&region, &tiles).unwrap();
        let options = random_options(&problem, &mut ChaCha8Rng::seed_from_u64(seed));
        assert_eq!(
            search(&problem, &options).0,
            crate::common::naive(&region, &tiles).into(),
            "seed {seed}"
        );
    }
}

/// Sums of products modulo a prime.
struct Factors(Vec<u64>);

const PRIME: u64 = 1_000_000_007;

impl Semiring for Factors {
    type Value = u64;

    fn zero(&self) -> u64 {
        0
    }

    fn one(&self) -> u64 {
        1
    }

    fn add_product(&self, sum: &mut u64, placement: Option<PlacementId>, value: &u64) {
        *sum = (*sum + placement.map_or(1, |id| self.0[id as usize]) * value) % PRIME;
    }
}

#[test]
fn a_weighted_sum_is_that_over_the_tilings() {
    for_random_problems(200, |problem, tilings, random| {
        let options = random_options(problem, random);
        // Factors that go by size are as symmetric as the problem.
        let is_free = options.rules.is_some_and(|rules| !rules.contains(Rule::Symmetry));
        let factor = |cells: &[u32]| {
            if is_free { random.random_range(0..1000) } else { cells.len() as u64 + 1 }
        };
        let factors = Factors(problem.covers().iter().map(factor).collect());
        let product = |tiling: &Vec<u32>| {
            tiling.iter().fold(1, |all, &id| all * factors.0[id as usize] % PRIME)
        };
        let (sum, _) = dfs::evaluate(problem, &options, &factors, &control()).unwrap();
        assert_eq!(sum, tilings.iter().map(product).sum::<u64>() % PRIME, "{options:?}");
    });
    // This one is too large for the task tree, so the memo carries values too.
    let board = problem("8x8", "tetrominoes");
    let twos = Factors(vec![2; board.covers().len()]);
    let (sum, _) = dfs::evaluate(&board, &Options::default(), &twos, &control()).unwrap();
    assert_eq!(sum, (19077209438 << 16) % PRIME); // A263425
}

#[test]
fn counts_match_published_values() {
    assert_eq!(count("12x12", "domino"), "53060477521960000"); // A004003
    assert_eq!(count("4x4x4", "domino"), "5051532105"); // A033535
    assert_eq!(count("8x8", "tetrominoes"), "19077209438"); // A263425
    assert_eq!(count("10x6", "pentominoes=1"), (4 * 2339).to_string());
    assert_eq!(count("3x2x10", "pentominoes=1"), (8 * 12).to_string());
    assert_eq!(count("6x6x6", "1x2x4"), "0"); // de Bruijn
    assert_eq!(count("3x3x3", "soma"), (48 * 240).to_string());
}

#[test]
fn every_width_of_state_gives_the_same_count() {
    // Along the long side, a window must hold a whole row, and the tatami rule a bit for each
    // point.
    for (board, tiles, tatami) in [
        ("2x70", "1x2=0..69,2x2", false),
        ("2x140", "domino", true),
        ("2x300", "2x2,1x2=0..2", false),
    ] {
        let region = read::board(board).unwrap();
        let tiles = read::tiles(tiles, Orient::Free, &region).unwrap();
        let mut rules = Rules::default();
        rules.tatami = tatami;
        let problem = Puzzle::with_rules(&region, &tiles, &rules, &control()).unwrap();
        let mut cells: Vec<u32> = (0..problem.cell_count() as u32).collect();
        cells.sort_by_key(|&cell| problem.cells()[cell as usize].column);
        let narrow = Options { order: scan(cells.clone()), ..with_rules(Pruning::NONE) };
        // One cell out of turn widens the window without multiplying the states.
        let last = cells.remove(1);
        cells.push(last);
        let wide = Options { order: scan(cells), ..with_rules(Pruning::ALL) };
        assert_eq!(search(&problem, &wide).0, search(&problem, &narrow).0, "{board}");
    }
}

#[test]
fn a_long_strip_is_counted_in_a_small_budget() {
    let strip = problem("20000x2", "domino");
    let (mut fibonacci, mut next) = (BigUint::from(1u32), BigUint::from(1u32));
    for _ in 0..20000 {
        (fibonacci, next) = (next.clone(), fibonacci + next);
    }
    let (count, stats) = dfs::count(&strip, &Options::default(), &Control::new(8 << 20)).unwrap();
    assert_eq!(count, fibonacci);
    assert!(stats.memo_evictions > 0 && stats.nodes < 200_000, "{}", stats.nodes);
    for modulus in [BigUint::from(1u32), 1_000_000_007u32.into(), BigUint::from(10u32).pow(60)] {
        let options = Options { modulus: Some(modulus.clone()), ..Options::default() };
        assert_eq!(search(&strip, &options).0, &fibonacci % modulus);
    }
}

#[test]
fn evicting_from_the_memo_keeps_a_count_exact() {
    let board = problem("12x12", "domino");
    let options = Options { order: by_rows(&board), ..Options::default() };
    for threads in [1, 3] {
        let control = Control::new(2 << 20);
        let (count, stats) =
            on_threads(threads, || dfs::count(&board, &options, &control)).unwrap();
        assert_eq!(count, 53060477521960000u64.into());
        assert!(stats.memo_evictions > 0);
        assert_eq!(control.available(), control.budget());
    }
}
