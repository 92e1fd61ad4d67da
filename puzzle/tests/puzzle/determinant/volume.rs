//! Volumes against distances in the graph of flips.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Cell, Grid};
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;
use tilecount_puzzle::volume::Volume;

use super::listing::tilings;
use super::surfaces::{KINDS, holed};
use super::{board, control, dominoes};

fn volumes(puzzle: &Puzzle, volume: &Volume) -> Vec<(i64, Vec<u32>)> {
    let sum = |tiling: &[u32]| tiling.iter().map(|&p| volume.values[p as usize]).sum::<i64>();
    let mut all: Vec<_> =
        tilings(puzzle).into_iter().map(|t| (sum(&t) - volume.offset, t)).collect();
    all.sort_unstable();
    all
}

#[test]
fn a_tilings_volume_is_its_distance_in_flips_from_the_lowest() {
    let (mut random, mut checked) = (ChaCha8Rng::seed_from_u64(31), 0);
    for (kind, size) in [(KINDS[0], [4, 5]), (KINDS[5], [4, 10])].repeat(30) {
        let puzzle = holed(kind, size, random.random_range(0..3), &mut random);
        let Ok(volume) = Volume::new(&puzzle, &control()) else { continue };
        let all = volumes(&puzzle, &volume);
        let flipped = if kind.0 == Grid::Square { 2 } else { 3 };
        for (index, (height, tiling)) in all.iter().enumerate() {
            let is_near = |other: &&(i64, Vec<u32>)| {
                other.1.iter().filter(|placement| !tiling.contains(placement)).count() == flipped
            };
            let steps: Vec<i64> = all.iter().filter(is_near).map(|near| near.0 - height).collect();
            assert!(steps.iter().all(|step| step.abs() == 1));
            assert!(if index == 0 { *height == 0 } else { steps.contains(&-1) });
        }
        checked += usize::from(all.len() > 3);
    }
    assert!(checked >= 15, "{checked}");
}

#[test]
fn the_lowest_tiling_of_an_aztec_diamond_is_horizontal() {
    for spec in ["aztec:2", "aztec:3"] {
        let puzzle = board(spec);
        let lowest = &volumes(&puzzle, &Volume::new(&puzzle, &control()).unwrap())[0].1;
        assert!(lowest.iter().map(|&p| &puzzle.covers()[p as usize]).all(|c| c[0] + 1 == c[1]));
    }
}

#[test]
fn holes_joins_and_other_tiles_are_refused() {
    let mut ring = read::board("3x3").unwrap();
    ring.remove(Cell::flat(1, 1));
    assert!(Volume::new(&dominoes(&ring), &control()).unwrap_err().to_string().contains("holes"));
    for (spec, tiles, cause) in [
        ("cylinder:2x4", "domino", "flat board"),
        ("2x2x2", "domino", "flat board"),
        ("4x4", "domino,monomino", "dominoes or lozenges"),
    ] {
        let refusal = Volume::new(&Puzzle::named(spec, tiles).unwrap(), &control()).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}
