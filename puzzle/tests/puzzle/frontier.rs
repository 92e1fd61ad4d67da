//! The frontier engine on problems that no board gives, and at its limits.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_puzzle::Puzzle;
use tilecount_search::frontier::{Index, Selection, explore};
use tilecount_search::order::Order;
use tilecount_search::problem::{Budget, Builder, Use};
use tilecount_search::{Control, Error, Problem};

use crate::common::control;

/// Up to ten cells, some with slack placements, and budgets of every kind.
pub fn random_cover(seed: u64) -> Problem {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut cells: Vec<u32> = (0..rng.random_range(1..=10)).collect();
    let mut builder = Builder::new(cells.len()).unwrap();
    let kinds =
        [Budget::NEED, Budget::shared(1), Budget::shared(3), Budget::sum(0, 1), Budget::sum(1, 3)];
    let budgets: Vec<Budget> =
        (0..rng.random_range(0..4)).map(|_| *kinds.choose(rng).unwrap()).collect();
    budgets.iter().for_each(|&budget| _ = builder.budget(budget).unwrap());
    for _ in 0..2 * cells.len() {
        cells.shuffle(rng);
        let size = rng.random_range(1..=cells.len().min(3));
        let taken = |(budget, &Budget { max, .. })| {
            rng.random_ratio(1, 3).then(|| Use { budget, amount: rng.random_range(1..=max) })
        };
        let uses: Vec<Use> = (0..).zip(&budgets).filter_map(taken).collect();
        builder.place(&cells[..size], &uses).unwrap();
    }
    for &cell in &cells[..cells.len() / 2] {
        builder.place(&[cell], &[]).unwrap();
    }
    builder.finish().unwrap()
}

/// Every tiling, with its placements ascending, by plain backtracking.
pub fn all_tilings(problem: &Problem) -> Vec<Vec<u32>> {
    let (mut found, mut stack) = (Vec::new(), vec![(0u64, Vec::new())]);
    while let Some((covered, mut laid)) = stack.pop() {
        let first = covered.trailing_ones();
        for (cells, placement) in
            problem.covers().iter().zip(0..).filter(|(cells, _)| cells[0] == first)
        {
            let mask: u64 = cells.iter().map(|&cell| 1 << cell).sum();
            if covered & mask == 0 {
                stack.push((covered | mask, [&laid[..], &[placement]].concat()));
            }
        }
        if first as usize == problem.cell_count() && problem.is_tiling(&laid) {
            laid.sort_unstable();
            found.push(laid);
        }
    }
    found
}

#[test]
fn shared_budgets_needs_and_slack_count_as_a_list_does_in_any_order() {
    let mut tileable = 0;
    for seed in 0..300 {
        let (problem, rng) = (random_cover(seed), &mut ChaCha8Rng::seed_from_u64(seed));
        let (expected, mut order) =
            (all_tilings(&problem).len(), Order::cheapest(&problem, &control()).unwrap());
        order.cells.shuffle(rng);
        order.across.shuffle(rng);
        let explored = explore(&problem, &order, &[], &control()).unwrap().tiling;
        assert!(explored.map_or(expected == 0, |tiling| problem.is_tiling(&tiling)), "{seed}");
        let index = Index::new(&problem, order, &control()).unwrap();
        assert_eq!(index.count(None, &control()).unwrap(), [expected.into()], "{seed}");
        tileable += usize::from(expected > 0);
    }
    assert!(tileable > 150, "{tileable}");
}

/// One tile leaves hundreds of cells covered ahead of the scan, and each is a level of the diagrams.
#[test]
fn a_diagram_deeper_than_the_stack_is_no_trouble() {
    let mut builder = Builder::new(500).unwrap();
    let cells: Vec<u32> = (0..500).collect();
    for placement in cells.chunks(1).chain([&cells[1..], &cells[..499]]) {
        builder.place(placement, &[]).unwrap();
    }
    let problem = builder.finish().unwrap();
    let order = Order { name: "rows", across: cells.iter().rev().copied().collect(), cells };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).stack_size(64 << 10).build().unwrap();
    pool.install(|| {
        assert!(explore(&problem, &order, &[], &control()).unwrap().tiling.is_some());
        let index = Index::new(&problem, order, &control()).unwrap();
        assert_eq!(index.count(None, &control()).unwrap(), [3u32.into()]);
    });
}

#[test]
fn a_selection_that_is_stopped_again_and_again_ends_with_the_same_count() {
    let (problem, control) = (Puzzle::named("5x6", "pentominoes").unwrap(), control());
    let mut selection = Selection::new(&problem, Order::ranked(&problem, &control).unwrap());
    let turn = |turn: u32| Some((turn, selection.advance(1 << turn, &control).unwrap()?));
    let (turns, index) = (0..40).find_map(turn).unwrap();
    let whole = Index::best(&problem, &control).unwrap();
    assert!(turns > 10);
    assert_eq!(index.count(None, &control), whole.count(None, &control));
}

#[test]
fn planning_keeps_the_limits() {
    let problem = Puzzle::named("100x100", "domino").unwrap();
    let order = Order::cheapest(&problem, &control()).unwrap();
    let (stopped, small) = (control(), Control::new(100 << 10));
    stopped.interrupt();
    assert_eq!(Index::new(&problem, order.clone(), &stopped).err(), Some(Error::Interrupted));
    assert!(matches!(explore(&problem, &order, &[], &small), Err(Error::Memory { .. })));
    let mut builder = Builder::new(1).unwrap();
    builder.budget(Budget::sum(0, 1 << 30)).unwrap();
    assert!(matches!(Index::best(&builder.finish().unwrap(), &control()), Err(Error::Declined(_))));
}
