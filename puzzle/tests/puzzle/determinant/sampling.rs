//! Samples against the list of all tilings.

use std::collections::HashMap;

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_search::Problem;
use tilecount_search::determinant::Kasteleyn;

use super::graphs::random_planar;
use super::listing::tilings;
use super::surfaces::{KINDS, holed};
use super::{board, control};

/// Pearson's test, at five standard deviations, with eight samples for each possible tiling.
fn assert_fair(problem: &Problem, weights: Option<Vec<u32>>, random: &mut ChaCha8Rng) {
    let weight = |tiling: &[u32]| {
        weights.iter().flat_map(|all| tiling.iter().map(|&p| f64::from(all[p as usize]))).product()
    };
    let mut seen: HashMap<Vec<u32>, (f64, f64)> =
        tilings(problem).into_iter().map(|t| (t.clone(), (weight(&t), 0.0))).collect();
    seen.retain(|_, (weight, _)| *weight > 0.0);
    let (samples, total) = (8 * seen.len(), seen.values().map(|one| one.0).sum::<f64>());
    let weights: Option<Vec<BigUint>> =
        weights.map(|all| all.into_iter().map(Into::into).collect());
    let matrix = Kasteleyn::new(problem, &control()).unwrap();
    for _ in 0..samples {
        let tiling = matrix.sample(weights.as_deref(), random, &control()).unwrap().unwrap();
        seen.get_mut(&tiling).expect("a tiling of positive weight").1 += 1.0;
    }
    let deviation = |&(weight, found): &(f64, f64)| {
        let expected = weight / total * samples as f64;
        (found - expected).powi(2) / expected
    };
    let (sum, freedom) = (seen.values().map(deviation).sum::<f64>(), seen.len() as f64 - 1.0);
    assert!(sum < freedom + 5.0 * (2.0 * freedom).sqrt(), "{sum} for {freedom}: {problem:?}");
}

/// The first that is large enough to be cut, and has a handy number of tilings.
fn handy(mut make: impl FnMut() -> Problem) -> Problem {
    let is_handy = |problem: &Problem| {
        problem.cell_count() > 16 && (15..100).contains(&tilings(problem).len())
    };
    std::iter::repeat_with(&mut make).take(2000).find(is_handy).expect("a handy problem")
}

#[test]
fn samples_are_uniform_around_holes_on_every_grid_and_surface() {
    let mut random = ChaCha8Rng::seed_from_u64(21);
    for kind in KINDS {
        let problem = handy(|| {
            let size = if kind == KINDS[5] { [5, 10] } else { [5, random.random_range(4..7)] };
            Problem::clone(&holed(kind, size, random.random_range(1..4), &mut random))
        });
        assert_fair(&problem, None, &mut random);
    }
}

#[test]
fn samples_of_graphs_follow_their_weights() {
    let mut random = ChaCha8Rng::seed_from_u64(22);
    for _ in 0..3 {
        let problem = handy(|| random_planar(18, &mut random));
        let mut weights: Vec<u32> =
            problem.covers().iter().map(|_| random.random_range(2..5)).collect();
        let some = &tilings(&problem)[0];
        weights[(0..).find(|placement| !some.contains(placement)).unwrap() as usize] = 0;
        // This weight vanishes modulo the first prime. Every tiling has it once.
        let at_first = problem.covering()[0].to_vec();
        at_first.iter().for_each(|&placement| weights[placement as usize] *= 33_554_393);
        assert_fair(&problem, Some(weights), &mut random);
    }
}

#[test]
fn on_larger_boards_each_placement_comes_as_often_as_it_should() {
    const SAMPLES: usize = 60;
    let mut random = ChaCha8Rng::seed_from_u64(23);
    let whole = Problem::clone(&board("torus:8x8"));
    let holed = [0, 4, 6].map(|kind| Problem::clone(&holed(KINDS[kind], [9, 10], 1, &mut random)));
    for problem in holed.into_iter().chain([whole]) {
        let matrix = Kasteleyn::new(&problem, &control()).unwrap();
        let (total, shares) = matrix.occurrences(&control()).unwrap();
        let mut found = vec![0.0; shares.len()];
        for _ in 0..SAMPLES {
            let tiling = matrix.sample(None, &mut random, &control()).unwrap().unwrap();
            assert!(problem.is_tiling(&tiling));
            tiling.iter().for_each(|&placement| found[placement as usize] += 1.0);
        }
        let (mut squares, mut variances) = (0.0, 0.0);
        for (share, found) in shares.iter().zip(found) {
            let chance = f64::from(u32::try_from((share << 20) / &total).unwrap()) / 1048576.0;
            squares += (found - chance * SAMPLES as f64).powi(2);
            variances += chance * (1.0 - chance) * SAMPLES as f64;
        }
        assert!(squares < 1.6 * variances, "{squares} {variances}");
    }
}

#[test]
fn nothing_is_drawn_if_no_tiling_has_any_weight() {
    let mut random = ChaCha8Rng::seed_from_u64(24);
    for (spec, weight) in [("mutilated:8", 1u32), ("8x8", 0)] {
        let puzzle = board(spec);
        let weights = vec![BigUint::from(weight); puzzle.covers().len()];
        let matrix = Kasteleyn::new(&puzzle, &control()).unwrap();
        assert_eq!(matrix.sample(Some(&weights), &mut random, &control()), Ok(None));
    }
}
