//! Every grid and surface, with holes.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Cell, Grid, Lattice, Orient, Region, Size, Surface};
use tilecount_puzzle::Puzzle;
use tilecount_search::count::{self, Engine, Options};
use tilecount_search::determinant::Kasteleyn;
use tilecount_search::{Error, residues};

use super::listing::assert_sums_agree;
use super::{board, control, count, tiled};

pub const KINDS: [(Grid, Surface); 7] = [
    (Grid::Square, Surface::Plane),
    (Grid::Square, Surface::Cylinder),
    (Grid::Square, Surface::Torus),
    (Grid::Square, Surface::Moebius),
    (Grid::Square, Surface::Klein),
    (Grid::Triangular, Surface::Plane),
    (Grid::Hexagonal, Surface::Plane),
];

/// A box of this many rows and columns of cells, less `holes` pairs, and less any more that the
/// colours or an odd area demand.
pub fn holed(
    (grid, surface): (Grid, Surface),
    [rows, columns]: [usize; 2],
    holes: usize,
    random: &mut ChaCha8Rng,
) -> Puzzle {
    let lattice = Lattice::through(grid, Cell::flat(0, 0));
    let size = Size::flat(rows, if grid == Grid::Hexagonal { 2 * columns } else { columns });
    let mut region = match grid {
        Grid::Square => Region::full(size, surface).unwrap(),
        _ => Region::on(lattice, size).unwrap(),
    };
    for cell in (0..size.volume()).map(|at| size.cell(at)).filter(|&cell| lattice.holds(cell)) {
        region.insert(cell);
    }
    let charge =
        |cell| if grid == Grid::Hexagonal { 0 } else { 1 - 2 * lattice.colour(cell) as i32 };
    let most = region.area().saturating_sub(2 * holes).max(2);
    loop {
        let balance: i32 = region.cells().map(charge).sum();
        if balance == 0 && region.area() <= most && region.area().is_multiple_of(2) {
            return tiled(&region, grid.dimer(), Orient::Free);
        }
        let cell = size.cell(random.random_range(0..size.volume()));
        if charge(cell) * balance >= 0 {
            region.remove(cell);
        }
    }
}

#[test]
fn small_boards_agree_with_a_listing() {
    let mut random = ChaCha8Rng::seed_from_u64(11);
    for kind in KINDS {
        let sizes = (1..=5).flat_map(|rows| (1..=5).map(move |columns| [rows, columns]));
        let mut tileable = 0;
        for size in sizes.filter(|size| (2..25).contains(&(size[0] * size[1]))) {
            let puzzle = holed(kind, size, random.random_range(0..2), &mut random);
            tileable += usize::from(assert_sums_agree(&puzzle, random.random()));
        }
        assert!(tileable >= 8, "{kind:?} {tileable}");
    }
}

#[test]
fn larger_boards_agree_with_the_frontier_engine() {
    let mut random = ChaCha8Rng::seed_from_u64(12);
    let frontier = Options { engine: Some(Engine::Frontier), ..Options::default() };
    for kind in KINDS {
        let mut tileable = 0;
        for round in 0..12 {
            let mut size = [random.random_range(4..=7), random.random_range(5..=11)];
            size.rotate_left(round % 2);
            let puzzle = holed(kind, size, round % 4, &mut random);
            let matrix = Kasteleyn::new(&puzzle, &control()).unwrap();
            let (total, shares) = matrix.occurrences(&control()).unwrap();
            assert_eq!(total, count::count(&puzzle, &frontier, &control()).unwrap().total);
            for placements in puzzle.covering().iter() {
                assert_eq!(total, placements.iter().map(|&p| &shares[p as usize]).sum());
            }
            for prime in [5, 13, (1 << 61) + 21] {
                assert_eq!(matrix.residue(prime, &control()), Ok(residues::reduce(&total, prime)));
            }
            tileable += usize::from(total.bits() > 0);
        }
        assert!(tileable >= 3, "{kind:?} {tileable}");
    }
}

#[test]
fn skew_fronts_of_several_panels_agree_with_other_orders_and_with_their_own_derivatives() {
    let puzzle = holed(KINDS[6], [26, 26], 3, &mut ChaCha8Rng::seed_from_u64(13));
    let (total, shares) =
        Kasteleyn::new(&puzzle, &control()).unwrap().occurrences(&control()).unwrap();
    assert!(total.bits() > 300);
    assert_eq!(
        Kasteleyn::mirrored(&puzzle, &control()).unwrap().count(&control()),
        Ok(total.clone())
    );
    for placements in puzzle.covering().iter() {
        assert_eq!(total, placements.iter().map(|&p| &shares[p as usize]).sum());
    }
}

#[test]
fn published_counts_are_met() {
    for (spec, expected) in [
        // A335586, A231087, A334124, A103999 and A028485.
        ("torus:16x16", "630665326543010382995142219988992"),
        ("torus:3x48", "42843437080012808"),
        ("moebius:20x20", "26895841132028233579514694272575933932911355677831"),
        ("klein:10x6", "57523158"),
        ("cylinder:12x14", "382470784319563068389"),
    ] {
        assert_eq!(count(&board(spec)).to_string(), expected, "{spec}");
    }
}

#[test]
fn a_prime_that_the_surface_rules_out_is_declined() {
    for (spec, prime) in [("torus:4x4", 2), ("moebius:4x4", 7), ("klein:4x4", 3)] {
        let matrix = Kasteleyn::new(&board(spec), &control()).unwrap();
        assert!(matches!(matrix.residue(prime, &control()), Err(Error::Declined(_))), "{spec}");
    }
}
