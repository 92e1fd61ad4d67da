//! Every tiling of a small problem, to hold the sums and samples against.

use num_bigint::BigInt;
use num_traits::Zero;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_search::determinant::Kasteleyn;
use tilecount_search::{Problem, residues};

use super::control;

/// Each is ascending. Budgets are ignored.
pub fn tilings(problem: &Problem) -> Vec<Vec<u32>> {
    let (covering, mut all) = (problem.covering(), Vec::new());
    let mut partial = vec![(0u64, Vec::new())];
    while let Some((covered, mut laid)) = partial.pop() {
        let cell = covered.trailing_ones() as usize;
        if cell == problem.cell_count() {
            laid.sort_unstable();
            all.push(laid);
            continue;
        }
        for &placement in &covering[cell] {
            let cells = problem.covers()[placement as usize].iter().fold(0, |set, c| set | 1 << c);
            if covered & cells == 0 {
                partial.push((covered | cells, [&laid[..], &[placement]].concat()));
            }
        }
    }
    all
}

/// Checks the count and the occurrences, plain and weighted. Returns whether there is a tiling.
pub fn assert_sums_agree(problem: &Problem, seed: u64) -> bool {
    let (mut random, control) = (ChaCha8Rng::seed_from_u64(seed), control());
    let (all, placements) = (tilings(problem), problem.covers().len());
    let sums = |weights: &[BigInt]| {
        let (mut total, mut shares) = (BigInt::ZERO, vec![BigInt::ZERO; placements]);
        for tiling in &all {
            let product: BigInt = tiling.iter().map(|&p| &weights[p as usize]).product();
            tiling.iter().for_each(|&p| shares[p as usize] += &product);
            total += product;
        }
        (total, shares)
    };
    let matrix = Kasteleyn::new(problem, &control).unwrap();
    let (count, shares) = matrix.occurrences(&control).unwrap();
    let found = (count.into(), shares.into_iter().map(BigInt::from).collect());
    assert_eq!(found, sums(&vec![1.into(); placements]), "{problem:?}");
    let mirrored = Kasteleyn::mirrored(problem, &control).unwrap();
    assert_eq!(mirrored.count(&control), Ok(all.len().into()), "{problem:?}");

    // Small weights cancel, and the first prime as a weight vanishes in one lane alone.
    let primes: Vec<u64> = matrix.primes().take(2).collect();
    let large = primes[0] as i64;
    let choices = [&[-1, 1, 1][..], &[0, 1, 2, 3, large], &[-large, -3, 0, 1, 1 << 60]];
    let weights = choices.map(|choices| {
        let weight = |_| BigInt::from(choices[random.random_range(0..choices.len())]);
        (0..placements).map(weight).collect::<Vec<_>>()
    });
    let expected = weights.each_ref().map(|weights| sums(weights));
    let which = seed as usize % 3;
    let found = matrix.weighted_occurrences(&weights[which], &control).unwrap();
    assert_eq!(found, expected[which], "{problem:?} {:?}", weights[which]);
    let jobs = [0, 0, 0, 1, 1].map(|prime| primes[prime]);
    let fill = |job: usize, out: &mut [u64]| {
        for (residue, weight) in out.iter_mut().zip(&weights[job % 3]) {
            *residue = residues::reduce_signed(weight, jobs[job]);
        }
    };
    for (job, found) in matrix.weighted_residues(&jobs, &fill, &control).unwrap().iter().enumerate()
    {
        let total = &expected[job % 3].0;
        assert_eq!(*found, residues::reduce_signed(total, jobs[job]), "{problem:?}");
        assert!(total.is_zero() || total.bits() <= matrix.weighted_bits(&weights[job % 3]));
    }
    !all.is_empty()
}
