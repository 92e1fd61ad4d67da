//! Weighted sums, samples and occurrences against a list of all tilings.

use std::collections::BTreeMap;
use std::sync::Mutex;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_puzzle::Puzzle;
use tilecount_search::count::Method;
use tilecount_search::determinant::Kasteleyn;
use tilecount_search::frontier::Index;
use tilecount_search::order::{Order, Scan};
use tilecount_search::problem::Weights;
use tilecount_search::weighted::{self, Outcome, Plan, Sums};
use tilecount_search::{Control, Error, Problem};

use crate::common::{control, random_case};
use crate::frontier::{all_tilings, random_cover};

fn named(board: &str, tiles: &str) -> Problem {
    Problem::clone(&Puzzle::named(board, tiles).unwrap())
}

fn ratio(text: &str) -> BigRational {
    text.parse().unwrap()
}

fn random_problem(seed: u64) -> Problem {
    let boards =
        ["4x4", "3x4", "2x7", "aztec:2", "mutilated:4", "torus:4x3", "moebius:2x5", "klein:3x4"];
    match seed % 3 {
        0 => random_cover(seed),
        1 => named(boards[seed as usize / 3 % boards.len()], "domino"),
        _ => {
            let (region, tiles) = random_case(seed);
            Problem::clone(&Puzzle::new(&region, &tiles).unwrap())
        }
    }
}

/// Factors of any sign and size, statistics that are close together or far apart, and an objective.
fn random_weights(problem: &Problem, seed: u64) -> Problem {
    let (rng, placements) = (&mut ChaCha8Rng::seed_from_u64(seed), problem.covers().len());
    let factors: [&[&str]; 4] = [
        &["1", "1", "2", "3"],
        &["1", "3/2", "2/7", "0"],
        &["1", "-1", "-5/3", "0"],
        &["1", "1", "1000000000000000000000007/3"],
    ];
    let values: [&[i64]; 5] = [&[0, 1], &[0, 0, 3, -6], &[5, 12], &[0, 1, 2, 4, 1 << 40], &[2]];
    let statistic = |rng: &mut ChaCha8Rng, values: &[&[i64]]| {
        let values = values.choose(rng).unwrap();
        (0..placements).map(|_| *values.choose(rng).unwrap()).collect()
    };
    let factors = factors.choose(rng).unwrap();
    let factors = (0..placements).map(|_| ratio(factors.choose(rng).unwrap())).collect();
    problem.with_weights(Weights {
        factors: rng.random_ratio(3, 4).then_some(factors),
        statistics: (0..rng.random_range(0..3)).map(|_| statistic(rng, &values)).collect(),
        objective: rng.random_ratio(1, 3).then(|| statistic(rng, &values[..3])),
    })
}

fn total(values: &[i64], tiling: &[u32]) -> i64 {
    tiling.iter().map(|&placement| values[placement as usize]).sum()
}

/// The optimum, and the best tilings with their factors.
fn listed(problem: &Problem) -> (Option<i64>, Vec<(Vec<u32>, BigRational)>) {
    let (mut tilings, weights) = (all_tilings(problem), problem.weights());
    let score = |tiling: &Vec<u32>| weights.objective.as_ref().map(|values| total(values, tiling));
    let optimum = tilings.iter().filter_map(score).max();
    tilings.retain(|tiling| score(tiling) == optimum);
    let worth = |tiling: Vec<u32>| {
        let factors =
            weights.factors.iter().flat_map(|all| tiling.iter().map(|&p| all.of(p as usize)));
        let worth = factors.product();
        (tiling, worth)
    };
    (optimum, tilings.into_iter().map(worth).collect())
}

fn naive_sums(problem: &Problem) -> Sums {
    let (optimum, tilings) = listed(problem);
    let mut by = BTreeMap::<_, BigRational>::new();
    for (tiling, worth) in tilings {
        let values = problem.weights().statistics.iter().map(|values| total(values, &tiling));
        *by.entry(values.collect()).or_default() += worth;
    }
    by.retain(|_, sum| !sum.is_zero());
    Sums { optimum, by }
}

fn frontier(problem: &Problem) -> Method {
    Index::best(problem, &control()).unwrap().into()
}

fn determinant(problem: &Problem) -> Option<Method> {
    Some(Method::Determinant(Kasteleyn::new(problem, &control()).ok()?.into()))
}

/// 1 for each placement of this size.
fn of_size(problem: &Problem, size: usize) -> Vec<i64> {
    problem.covers().iter().map(|cells| i64::from(cells.len() == size)).collect()
}

/// 1 for each horizontal domino.
fn horizontal(problem: &Problem) -> Vec<i64> {
    problem.covers().iter().map(|cells| i64::from(cells[1] == cells[0] + 1)).collect()
}

#[test]
fn every_engine_gives_the_sums_of_a_list_of_the_tilings() {
    let (mut not_empty, mut by_determinant) = (0, 0);
    for seed in 0..240 {
        let problem = random_weights(&random_problem(seed), seed);
        let expected = naive_sums(&problem);
        for method in [frontier(&problem), Method::Dfs(Default::default())] {
            assert_eq!(weighted::sums(&problem, &method, &control()).unwrap(), expected, "{seed}");
        }
        match determinant(&problem).map(|method| weighted::sums(&problem, &method, &control())) {
            None | Some(Err(Error::Declined(_))) => {}
            Some(found) => {
                assert_eq!(found.unwrap(), expected, "{seed}");
                by_determinant += 1;
            }
        }
        not_empty += usize::from(!expected.by.is_empty());
    }
    assert!(not_empty > 100 && by_determinant > 30, "{not_empty} {by_determinant}");
}

#[test]
fn a_statistic_agrees_with_a_limit_on_a_board_that_takes_several_primes() {
    let problem = named("10x10", "monomino,domino");
    let statistics = vec![of_size(&problem, 1)];
    let problem = problem.with_weights(Weights { statistics, ..Weights::default() });
    let by = weighted::sums(&problem, &frontier(&problem), &control()).unwrap().by;
    assert_eq!(by.len(), 51);
    for monominoes in [2, 28] {
        let limited = named("10x10", &format!("monomino={monominoes},domino"));
        let count = Index::best(&limited, &control()).unwrap().count(None, &control()).unwrap();
        assert_eq!(by[&vec![monominoes]].to_string(), count[0].to_string());
    }
}

#[test]
fn wide_layers_give_the_same_sum_in_any_memory() {
    // Every tiling has an even number of monominoes, so their signs cancel.
    let problem = named("18x3", "monomino,domino");
    let factor = |cells: &[u32]| ratio(if cells.len() == 1 { "-1" } else { "1" });
    let weights = Weights {
        factors: Some(problem.covers().iter().map(factor).collect()),
        ..Default::default()
    };
    let problem = problem.with_weights(weights);
    let order = Order::by(&problem, Scan::Columns, &control()).unwrap();
    let index = Index::new(&problem, order, &control()).unwrap();
    let count = index.count(None, &control()).unwrap()[0].to_string();
    assert!(index.widest() > 2e5);
    let method = index.into();
    for memory in [1 << 30, 14 << 20] {
        let by = weighted::sums(&problem, &method, &Control::new(memory)).unwrap().by;
        assert_eq!(by[&vec![]].to_string(), count);
    }
}

#[test]
fn the_determinant_and_the_frontier_agree_where_sums_are_large() {
    let problem = named("10x12", "domino");
    let factors = (0..problem.covers().len()).map(|at| ratio(["7/2", "-3", "1"][at % 3])).collect();
    let weights =
        Weights { factors: Some(factors), statistics: vec![horizontal(&problem)], objective: None };
    let problem = problem.with_weights(weights);
    let [a, b] = [frontier(&problem), determinant(&problem).unwrap()]
        .map(|method| weighted::sums(&problem, &method, &control()).unwrap());
    assert_eq!((a.by.len(), &a), (31, &b));
}

#[test]
fn units_can_be_stored_and_done_apart_and_a_missing_one_is_noticed() {
    let problem = named("8x8", "domino");
    let statistics = vec![horizontal(&problem)];
    let problem = problem.with_weights(Weights { statistics, ..Weights::default() });
    let (method, control) = (frontier(&problem), control());
    let stored = serde_json::to_string(&Plan::new(&problem, &method, &control).unwrap()).unwrap();
    let (plan, outcomes): (Plan, _) =
        (serde_json::from_str(&stored).unwrap(), Mutex::new(BTreeMap::new()));
    for unit in (0..plan.units()).rev() {
        assert!(matches!(plan.combine(&outcomes.lock().unwrap(), &control), Err(Error::Input(_))));
        let done = |unit, outcome: Outcome| {
            let stored = serde_json::to_string(&outcome).unwrap();
            outcomes.lock().unwrap().insert(unit, serde_json::from_str(&stored).unwrap());
            Ok(())
        };
        plan.run_units(&problem, &method, &[unit], &control, &done).unwrap();
    }
    let sums = plan.combine(&outcomes.lock().unwrap(), &control).unwrap();
    assert_eq!((plan.units(), sums.by.values().sum()), (3, ratio("12988816")));
    assert_eq!(serde_json::from_str::<Sums>(&serde_json::to_string(&sums).unwrap()).unwrap(), sums);
}

#[test]
fn a_statistic_that_outgrows_64_bits_is_refused() {
    let problem = named("2x4", "domino");
    let statistics = vec![vec![i64::MAX / 3; problem.covers().len()]];
    let problem = problem.with_weights(Weights { statistics, ..Weights::default() });
    for method in
        [frontier(&problem), Method::Dfs(Default::default()), determinant(&problem).unwrap()]
    {
        assert!(matches!(weighted::sums(&problem, &method, &control()), Err(Error::Input(_))));
    }
}

#[test]
fn occurrences_and_best_tilings_match_a_list_of_the_tilings() {
    for seed in 0..90 {
        let problem = random_weights(&random_problem(seed), seed);
        let (index, (_, tilings)) = (Index::best(&problem, &control()).unwrap(), listed(&problem));
        let found = weighted::occurrences(&index, &problem, &control()).unwrap();
        let scale = BigRational::from(weighted::whole_factors(&problem, &control()).unwrap().scale);
        let mut holding = vec![BigRational::zero(); problem.covers().len()];
        for (tiling, worth) in &tilings {
            tiling.iter().for_each(|&placement| holding[placement as usize] += worth);
        }
        assert_eq!(found.worth, tilings.iter().map(|(_, worth)| worth).sum(), "{seed}");
        assert_eq!(BigRational::from(found.total), found.worth * &scale);
        let scaled: Vec<BigInt> = holding.iter().map(|sum| (sum * &scale).to_integer()).collect();
        assert_eq!(found.holding, scaled, "{seed}");
        let mut best = weighted::best(&index, &problem, &control()).unwrap();
        best.iter_mut().for_each(|tiling| tiling.sort_unstable());
        assert!(best.map_or(tilings.is_empty(), |best| tilings.iter().any(|one| one.0 == best)));
    }
}

#[test]
fn over_all_ranks_each_tiling_is_drawn_as_often_as_its_factors_say() {
    let mut compared = 0;
    for seed in 0..150 {
        let problem = random_weights(&random_problem(seed), seed);
        let (index, (_, tilings)) = (Index::best(&problem, &control()).unwrap(), listed(&problem));
        let whole = weighted::whole_factors(&problem, &control()).unwrap();
        if whole.factors.iter().any(Signed::is_negative) {
            let refused = weighted::sample(&index, &problem, &mut BigUint::clone, 1, &control());
            assert!(matches!(refused, Err(Error::Input(_))));
            continue;
        }
        let times =
            |(tiling, worth): (_, BigRational)| (tiling, (worth * &whole.scale).to_integer());
        let mut expected: BTreeMap<Vec<u32>, BigInt> = tilings.into_iter().map(times).collect();
        expected.retain(|_, times| times.is_positive());
        let Ok(total @ ..1500) = usize::try_from(expected.values().sum::<BigInt>()) else {
            continue;
        };
        let (mut ranks, mut drawn) = (0usize.., BTreeMap::<_, BigInt>::new());
        let mut next = |_: &BigUint| ranks.next().unwrap().into();
        for mut tiling in
            weighted::sample(&index, &problem, &mut next, total.max(1), &control()).unwrap()
        {
            tiling.sort_unstable();
            *drawn.entry(tiling).or_default() += BigInt::one();
        }
        assert_eq!(drawn, expected, "{seed}");
        compared += usize::from(total > 1);
    }
    assert!(compared > 20, "{compared}");
}

#[test]
fn weighted_occurrences_are_the_same_when_the_layers_do_not_all_fit() {
    let problem = named("7x16", "monomino,domino");
    let objective =
        Some((0..problem.covers().len() as i64).map(|at| i64::from(at % 9 == 0)).collect());
    let problem = problem.with_weights(Weights { objective, ..Weights::default() });
    let index = Index::best(&problem, &control()).unwrap();
    let (roomy, tight) = (control(), Control::new(600 << 10));
    let [a, b] =
        [&roomy, &tight].map(|c| weighted::occurrences(&index, &problem, c).unwrap().holding);
    assert!(a == b && roomy.peak() > tight.budget());
}
