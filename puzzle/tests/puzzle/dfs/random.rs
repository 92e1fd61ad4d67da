//! Seeded problems and options, and a plain enumeration to hold the engine against.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng, seq::IndexedRandom, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::Orient;
use tilecount_formats::read;
use tilecount_puzzle::{Puzzle, Rules};
use tilecount_search::dfs::{Options, Pruning, Rule};
use tilecount_search::problem::{Budget, Builder, PlacementId, Use};
use tilecount_search::{Lists, Problem};

use super::{by_rows, scan};
use crate::common::control;

/// Every tiling, sorted, by a search with no bitboards and no rules. `None` if that takes long.
pub fn tilings(problem: &Problem) -> Option<BTreeSet<Vec<PlacementId>>> {
    let covering = problem.covering();
    let mut found = BTreeSet::new();
    let mut pending = vec![(Vec::new(), vec![false; problem.cell_count()])];
    for _ in 0..20_000 {
        let Some((mut placed, covered)) = pending.pop() else { return Some(found) };
        let Some(cell) = covered.iter().position(|&is| !is) else {
            placed.sort_unstable();
            found.extend(problem.is_tiling(&placed).then_some(placed));
            continue;
        };
        for &id in &covering[cell] {
            let (cells, mut covered) = (&problem.covers()[id as usize], covered.clone());
            if cells.iter().all(|&cell| !std::mem::replace(&mut covered[cell as usize], true)) {
                pending.push(([&placed[..], &[id]].concat(), covered));
            }
        }
    }
    None
}

/// A small board of any surface, perhaps with holes or the tatami rule, or what a symmetry fixes of
/// it.
fn geometric_problem(random: &mut ChaCha8Rng) -> Option<Problem> {
    let (rows, columns) = (random.random_range(1..=4), random.random_range(2..=6));
    let surface = ["", "", "", "cylinder:", "torus:", "moebius:", "klein:"].choose(random)?;
    let solid =
        ["2x2x3", "2x3x3", "2x2x5", "2x3x4"].choose(random).filter(|_| random.random_ratio(1, 5));
    let board = solid.map_or(format!("{surface}{rows}x{columns}"), |solid| solid.to_string());
    let mut region = read::board(&board).ok()?;
    for _ in 0..*[0, 0, 1, 2].choose(random)? {
        region.remove(*region.cells().collect::<Vec<_>>().choose(random)?);
    }
    let families: [&[&str]; 4] = [
        &["domino", "monomino", "#.#", "#./.#"],
        &["domino", "monomino", "L3", "I3", "O4", "T4", "##.#"],
        &["T4", "L4", "S4", "I4", "O4"],
        &["P5", "L5", "U5", "1x2x3"],
    ];
    let (family, kinds) = (families.choose(random)?, random.random_range(1..=4));
    let mut tiles: Vec<String> =
        family.choose_multiple(random, kinds).map(|t| t.to_string()).collect();
    for tile in &mut tiles {
        *tile += ["", "", "", "=1", "=1", "=2", "=0..1", "=1..3"].choose(random)?;
    }
    let orient = *[Orient::Free, Orient::Free, Orient::OneSided, Orient::Fixed].choose(random)?;
    let tiles = read::tiles(&tiles.join(","), orient, &region).ok()?;
    let mut rules = Rules::default();
    rules.tatami = random.random_ratio(1, 5);
    rules.fault_free = random.random_ratio(1, 8).then(|| "columns".into());
    rules.optional.extend(
        ["all", "0,0 0,1"]
            .choose(random)
            .filter(|_| random.random_ratio(1, 6))
            .map(|&cells| cells.into()),
    );
    let problem = Puzzle::with_rules(&region, &tiles, &rules, &control()).ok()?;
    let symmetry = problem.symmetries().collect::<Vec<_>>().choose(random)?.clone();
    Some(if random.random_ratio(1, 4) {
        problem.fixed_by(&symmetry)
    } else {
        Problem::clone(&problem)
    })
}

/// An exact cover with arbitrary budgets, whose neighbours mean nothing.
fn abstract_problem(random: &mut ChaCha8Rng) -> Problem {
    let (len, largest) = (random.random_range(0..12u32), random.random_range(2..5));
    let mut builder = Builder::new(len as usize).unwrap();
    let subset = |random: &mut ChaCha8Rng, of: u32, size: usize| {
        let all: Vec<u32> = (0..of).collect();
        Vec::from_iter(all.choose_multiple(random, size).copied().collect::<BTreeSet<u32>>())
    };
    builder.neighbours((0..len).map(|_| subset(random, len, 2)).collect::<Lists<_>>());
    let budgets = random.random_range(0..4);
    for _ in 0..budgets {
        let min = *[0, 0, 1, 2].choose(random).unwrap();
        let sum = Budget::sum(min, random.random_range(0..6));
        let colours = Budget { min, ..Budget::shared(random.random_range(1..6)) };
        builder.budget(*[sum, sum, colours, Budget::NEED].choose(random).unwrap()).unwrap();
    }
    for _ in 0..5 * len {
        let (size, uses) = (random.random_range(1..=largest), random.random_range(0..3));
        let (cells, uses) = (subset(random, len, size), subset(random, budgets, uses).into_iter());
        let uses = uses
            .map(|budget| Use { budget, amount: *[1, 1, 1, 2, 2, 3, 4].choose(random).unwrap() });
        builder.place(&cells, &uses.collect::<Vec<_>>()).unwrap();
    }
    builder.finish().unwrap()
}

pub fn random_options(problem: &Problem, random: &mut ChaCha8Rng) -> Options {
    let mut cells: Vec<u32> = (0..problem.cell_count() as u32).collect();
    cells.shuffle(random);
    let some: Pruning = Rule::ALL.into_iter().filter(|_| random.random()).collect();
    Options {
        rules: *[None, Some(Pruning::ALL), Some(some)].choose(random).unwrap(),
        no_memo: random.random_ratio(1, 4),
        order: [None, None, by_rows(problem), scan(cells.clone())].choose(random).unwrap().clone(),
        colourings: vec![cells.iter().map(|&cell| i64::from(cell % 4) - 1).collect()]
            .into_iter()
            .filter(|_| random.random_ratio(1, 3))
            .collect(),
        ..Options::default()
    }
}

/// Calls `check` with seeded problems and their tilings. Most of them have some.
pub fn for_random_problems(
    cases: usize,
    check: impl Fn(&Problem, &BTreeSet<Vec<PlacementId>>, &mut ChaCha8Rng),
) {
    let mut checked = 0;
    for seed in 0.. {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let problem =
            if seed % 4 == 0 { Some(abstract_problem(random)) } else { geometric_problem(random) };
        let Some((tilings, problem)) = problem.and_then(|p| Some((tilings(&p)?, p))) else {
            continue;
        };
        if !tilings.is_empty() || random.random_ratio(1, 8) {
            println!("seed {seed}");
            check(&problem, &tilings, random);
            checked += 1;
        }
        if checked == cases {
            break;
        }
    }
}
