//! The dfs engine, against a plain enumeration and published counts.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::common::{control, problem};
use num_bigint::BigUint;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::Orient;
use tilecount_formats::read;
use tilecount_puzzle::{Puzzle, Rules, Statement, colouring};
use tilecount_search::Semiring;
use tilecount_search::dfs::{self, Options, Prune, Pruning, Rule, Stats, Subtree, View, WrongCut};
use tilecount_search::order::Order;
use tilecount_search::problem::{Budget, Builder, Hints, PlacementId, Use};
use tilecount_search::tilings::{self, Listing};
use tilecount_search::{Control, Error, Lists, Observer, Problem};

fn with_rules(rules: Pruning) -> Options {
    Options { rules: Some(rules), ..Options::default() }
}

fn scan(cells: Vec<u32>) -> Option<Order> {
    Some(Order { name: "given", across: (0..cells.len() as u32).collect(), cells })
}

fn by_rows(problem: &Problem) -> Option<Order> {
    scan((0..problem.cell_count() as u32).collect())
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn search(problem: &Problem, options: &Options) -> (BigUint, Stats) {
    dfs::count(problem, options, &control()).unwrap()
}

fn count(board: &str, tiles: &str) -> String {
    search(&problem(board, tiles), &Options::default()).0.to_string()
}

/// Every tiling, sorted, by a search with no bitboards and no rules. `None` if that takes long.
fn tilings(problem: &Problem) -> Option<BTreeSet<Vec<PlacementId>>> {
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

fn random_options(problem: &Problem, random: &mut ChaCha8Rng) -> Options {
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
fn for_random_problems(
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

fn values(problem: &Problem, options: &Options, subtrees: &[Subtree]) -> Vec<BigUint> {
    let values = Mutex::new(vec![None; subtrees.len()]);
    let done =
        |index: usize, value| assert!(values.lock().unwrap()[index].replace(value).is_none());
    dfs::count_subtrees(problem, options, subtrees, &control(), &done).unwrap();
    values.into_inner().unwrap().into_iter().map(Option::unwrap).collect()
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

#[test]
fn a_split_sums_to_the_count_under_other_options() {
    for_random_problems(300, |problem, tilings, random| {
        let (before, after) = (random_options(problem, random), random_options(problem, random));
        let subtrees =
            dfs::split(problem, &before, random.random_range(0..20), &control()).unwrap();
        assert_eq!(
            values(problem, &after, &subtrees).iter().sum::<BigUint>(),
            tilings.len().into()
        );
    });
}

#[test]
fn any_placements_make_a_subtree() {
    for_random_problems(300, |problem, tilings, random| {
        let all: Vec<PlacementId> = (0..problem.covers().len() as u32).collect();
        let sources = tilings.iter().take(4).chain([&all, &all]);
        let subtree = |source: &Vec<PlacementId>| {
            let size = random.random_range(0..4);
            Subtree {
                placements: source.choose_multiple(random, size).copied().collect(),
                weight: 3,
            }
        };
        let subtrees: Vec<Subtree> = sources.map(subtree).collect();
        let options = random_options(problem, random);
        for (subtree, value) in subtrees.iter().zip(values(problem, &options, &subtrees)) {
            let holds =
                |tiling: &&Vec<u32>| subtree.placements.iter().all(|id| tiling.contains(id));
            assert_eq!(value, (3 * tilings.iter().filter(holds).count()).into());
        }
    });
}

#[test]
fn a_listing_shows_each_tiling_once() {
    for_random_problems(300, |problem, tilings, _| {
        let mut listed = Vec::new();
        tilings::list(problem, Listing::default(), &control(), &mut |tiling| {
            listed.push(
                tiling.iter().copied().collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>(),
            );
            ControlFlow::Continue(())
        })
        .unwrap();
        listed.sort();
        assert!(listed.iter().eq(tilings));
    });
}

/// Makes the search branch on the tightest cell.
struct Solid;

impl Hints for Solid {
    fn is_solid(&self) -> bool {
        true
    }
}

#[test]
fn branching_on_the_tightest_cell_keeps_colours_and_needs() {
    let (board, mut tiled) = (problem("2x3x5", "P5"), 0);
    for seed in 0..12 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut builder = Builder::new(board.cell_count()).unwrap();
        let budgets = [Budget::NEED, Budget::shared(3), Budget::sum(1, 1), Budget::sum(0, 1)];
        let ids = budgets.map(|budget| builder.budget(budget).unwrap());
        for cells in
            board.covers().iter().filter(|cells| !(cells[1] + seed as u32).is_multiple_of(3))
        {
            let mut uses = Vec::new();
            for (budget, Budget { max, .. }) in ids.into_iter().zip(budgets) {
                let amount = random.random_range(1..=max);
                uses.extend(random.random_ratio(1, 4).then_some(Use { budget, amount }));
            }
            builder.place(cells, &uses).unwrap();
        }
        builder.hints(Arc::new(Solid));
        let problem = builder.finish().unwrap();
        let expected = tilings(&problem).unwrap().len();
        assert_eq!(search(&problem, &Options::default()).0, expected.into(), "seed {seed}");
        tiled += usize::from(expected > 0);
    }
    assert!(tiled >= 3, "{tiled}");
}

#[test]
fn the_usual_colourings_refute_boards_of_triangles_and_hexagons() {
    // A large triangle has more cells that point up. Bones take one hexagon of each of three colours.
    for (board, remove, tiles) in [("triangle:12", "", "lozenge"), ("triangle:7", "1,5", "bone")] {
        let mut statement = Statement::default();
        statement.board = board.into();
        statement.reading.remove.extend((!remove.is_empty()).then(|| remove.into()));
        statement.tiles.tiles = Some(tiles.into());
        let parity = with_rules(Pruning::NONE.with(Rule::Parity));
        let (count, stats) = search(&statement.puzzle(&control()).unwrap(), &parity);
        assert_eq!((count, stats.nodes), (BigUint::ZERO, 0), "{board}");
    }
}

#[test]
fn a_users_colouring_can_refute_what_the_usual_ones_do_not() {
    // De Bruijn: a bar covers each residue once, and nine is past the longest usual period.
    let board = problem("12x15", "1x9");
    let parity = with_rules(Pruning::NONE.with(Rule::Parity));
    assert!(search(&board, &parity).1.nodes > 0);
    let colourings = colouring::evaluate(&board, &["(r+c) % 9".into()], &control()).unwrap();
    let (count, stats) = search(&board, &Options { colourings, ..Options::default() });
    assert_eq!((count, stats.nodes, stats.pruned[Rule::Parity]), (BigUint::ZERO, 0, 1));
    let refusal = colouring::evaluate(&board, &["r / c".into()], &control()).unwrap_err();
    assert!(refusal.to_string().starts_with("--colouring"), "{refusal}");
}

/// Cuts a few states by a hash of their cells.
struct Arbitrary(u32);

impl Prune for Arbitrary {
    fn cuts(&self, state: &View) -> tilecount_search::Result<bool> {
        Ok(state.uncovered().map(|cell| cell * cell).sum::<u32>() % 11 == self.0)
    }
}

#[test]
fn a_wrong_cut_is_found_exactly_when_a_users_rule_changes_the_count() {
    for_random_problems(150, |problem, tilings, random| {
        let residue = random.random_range(0..11);
        let user_rule: Option<Arc<dyn Prune>> = Some(Arc::new(Arbitrary(residue)));
        let options = Options { user_rule, ..random_options(problem, random) };
        let proof = dfs::wrong_cut(problem, &options, &control()).unwrap();
        assert_eq!(proof.is_none(), search(problem, &options).0 == tilings.len().into());
        if let Some(WrongCut { placed, completion }) = proof {
            let left = completion.iter().flat_map(|&id| &problem.covers()[id as usize]);
            assert_eq!(left.map(|cell| cell * cell).sum::<u32>() % 11, residue);
            assert!(problem.is_tiling(&[placed, completion].concat()));
        }
    });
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
fn a_search_declines_past_its_limit_on_nodes() {
    let within = |board, limit| {
        let options = Options { node_limit: Some(limit), ..Options::default() };
        dfs::count(&problem(board, "tetrominoes"), &options, &control()).map(|(count, _)| count)
    };
    assert!(matches!(within("20x20", 10_000), Err(Error::Declined(_))));
    assert_eq!(within("4x4", 10_000), Ok(117u32.into()));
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
fn each_rule_cuts_nodes_below_the_root() {
    for (rule, board, tiles) in [
        (Rule::Area, "5x5", "domino,I3=3"),
        (Rule::Parity, "6x6", "T4=2,L4"),
        (Rule::Parity, "4x4x2", "domino"),
        (Rule::DeadCell, "6x6", "tetrominoes"),
        (Rule::Components, "5x6", "pentominoes"),
        (Rule::Matching, "aztec:4", "domino"),
        (Rule::Symmetry, "3x20", "pentominoes=1"),
    ] {
        let problem = problem(board, tiles);
        let mut cells: Vec<u32> = (0..problem.cell_count() as u32).collect();
        cells.sort_by_key(|&cell| problem.cells()[cell as usize].column);
        let run = |rules| {
            on_threads(1, || {
                search(&problem, &Options { order: scan(cells.clone()), ..with_rules(rules) })
            })
        };
        let ((expected, plain), (count, pruned)) =
            (run(Pruning::NONE), run(Pruning::NONE.with(rule)));
        assert!(count == expected && count > BigUint::ZERO, "{rule} on {board}");
        assert!(pruned.nodes < plain.nodes && pruned.pruned[rule] > 0, "{rule} on {board}");
        assert_eq!((plain.pruned.total(), pruned.pruned.total()), (0, pruned.pruned[rule]));
    }
}

#[test]
fn the_mutilated_board_is_exhausted_without_rules_and_refuted_at_once_with_them() {
    let board = problem("mutilated:8", "domino");
    let (count, stats) = search(&board, &with_rules(Pruning::NONE));
    assert_eq!((count, stats.live_nodes, stats.pruned.total()), (BigUint::ZERO, 0, 0));
    assert!(stats.nodes > 100 && stats.nodes_by_depth.len() > 24);
    for rule in [Rule::Parity, Rule::Matching] {
        let stats = search(&board, &with_rules(Pruning::NONE.with(rule))).1;
        assert_eq!((stats.nodes, stats.pruned[rule]), (0, 1));
    }
    assert_eq!(search(&problem("mutilated:60", "domino"), &Options::default()).1.nodes, 0);
    assert_eq!(search(&problem("10x10", "T4"), &Options::default()).1.nodes, 0);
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

#[test]
fn counters_repeat_on_one_thread_and_a_split_ignores_the_threads() {
    let board = problem("8x6", "tetrominoes");
    let run = || on_threads(1, || search(&board, &Options::default()));
    assert_eq!(run(), run());
    let split =
        |threads| on_threads(threads, || dfs::split(&board, &Options::default(), 50, &control()));
    assert_eq!(split(1), split(5));
    assert!(split(1).unwrap().len() >= 50);
}

#[test]
fn limits_and_bad_requests_are_errors() {
    let (board, options) = (problem("20x20", "tetrominoes"), Options::default());
    let hurried = control().with_timeout(Duration::from_millis(50));
    assert_eq!(dfs::count(&board, &options, &hurried), Err(Error::Timeout));
    assert!(matches!(dfs::count(&board, &options, &Control::new(1000)), Err(Error::Memory { .. })));
    let foreign = [Subtree { placements: vec![u32::MAX], weight: 1 }];
    let refusal = dfs::count_subtrees(&board, &options, &foreign, &control(), &|_, _| ());
    assert!(matches!(refusal, Err(Error::Input(_))));
    let zero = Options { modulus: Some(BigUint::ZERO), ..options };
    assert!(matches!(dfs::count(&board, &zero, &control()), Err(Error::Input(_))));
}

#[test]
fn progress_rises_to_one() {
    struct Log(Mutex<Vec<f64>>);
    impl Observer for Log {
        fn progress(&self, _: &'static str, done: f64) {
            self.0.lock().unwrap().push(done);
        }
    }
    let log = Arc::new(Log(Mutex::default()));
    let control = control().with_observer(Some(log.clone()));
    dfs::count(&problem("8x8", "tetrominoes"), &Options::default(), &control).unwrap();
    let log = log.0.lock().unwrap();
    assert!(log.iter().all(|done| (0.0..=1.0).contains(done)));
    assert!(log[0] < 0.5 && log[log.len() - 1] == 1.0);
}

#[test]
fn an_estimate_is_within_a_factor_of_ten() {
    for (board, tiles) in [("4x4", "domino"), ("8x8", "tetrominoes"), ("15x4", "pentominoes=1")] {
        let (problem, options) = (problem(board, tiles), Options::default());
        let estimate = dfs::estimate(&problem, &options, &control()).unwrap();
        let ratio = estimate.nodes / on_threads(1, || search(&problem, &options)).1.nodes as f64;
        assert!((0.1..10.0).contains(&ratio), "{board}: {ratio}");
        assert_eq!(estimate.is_exhaustive, board == "4x4");
    }
}

#[test]
fn a_first_tiling_comes_at_once_on_a_board_too_large_to_count() {
    for (board, tiles) in [
        ("100x100", "tetrominoes"),
        ("aztec:30", "domino"),
        ("31x31", "monomino=1,L3"),
        ("40x40", "domino,T4=6"),
    ] {
        let problem = problem(board, tiles);
        let mut found = 0;
        tilings::list(&problem, Listing::default(), &control(), &mut |tiling| {
            found += u32::from(problem.is_tiling(tiling));
            ControlFlow::Break(())
        })
        .unwrap();
        assert_eq!(found, 1, "{board}");
    }
}

#[test]
fn a_listing_goes_on_without_repeats_from_a_tiling_that_was_guessed() {
    let problem = problem("24x24", "domino,T4=6");
    let mut seen = BTreeSet::new();
    tilings::list(&problem, Listing::default(), &control(), &mut |tiling| {
        assert!(problem.is_tiling(tiling) && seen.insert(BTreeSet::from_iter(tiling.to_vec())));
        if seen.len() < 300 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
    .unwrap();
    assert_eq!(seen.len(), 300);
}

#[test]
fn rule_sets_and_stats_have_their_text_forms() {
    for text in ["none", "all", "area,dead-cell"] {
        assert_eq!(text.to_uppercase().parse::<Pruning>().unwrap().to_string(), text);
    }
    assert!("area,colour".parse::<Pruning>().unwrap_err().to_string().contains("'colour'"));
    let stats = search(&problem("mutilated:4", "domino"), &with_rules(Pruning::ALL)).1;
    let json = serde_json::to_value(stats.clone() + stats).unwrap();
    assert_eq!((&json["pruned"]["parity"], &json["nodes"]), (&2.into(), &0.into()));
}
