//! Criterion benchmarks of the frontier kernels, each engine and each pruning rule.

use criterion::{Criterion, Throughput};
use tilecount_bitboard::Orient;
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;
use tilecount_search::Control;
use tilecount_search::count::{Engine, Options, count};
use tilecount_search::dfs::{Pruning, Rule};
use tilecount_search::frontier::{Arithmetic, Index};
use tilecount_search::order::{Order, Scan};

fn problem(board: &str, tiles: &str) -> Puzzle {
    let region = read::board(board).unwrap();
    Puzzle::new(&region, &read::tiles(tiles, Orient::Free, &region).unwrap()).unwrap()
}

/// The throughput is in live states, on one thread.
fn kernels(criterion: &mut Criterion, control: &Control) {
    let mut group = criterion.benchmark_group("kernel");
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let arithmetics = [
        ("exact", Arithmetic::Exact),
        ("32-bit residues", Arithmetic::Modulo(1_000_003)),
        ("64-bit residues", Arithmetic::Modulo(1_000_000_000_039)),
    ];
    for (board, tiles) in
        [("100x14", "monomino,domino"), ("20x20", "monomino,domino"), ("20x10", "tetrominoes")]
    {
        let problem = problem(board, tiles);
        let index = || {
            Index::new(&problem, Order::by(&problem, Scan::Rows, control).unwrap(), control)
                .unwrap()
        };
        let built = index();
        group.throughput(Throughput::Elements(built.states() as u64));
        group.bench_function(format!("{board} {tiles}/index"), |b| b.iter(index));
        for (name, arithmetic) in arithmetics {
            group.bench_function(format!("{board} {tiles}/{name}"), |b| {
                b.iter(|| one_thread.install(|| built.run(arithmetic, control).unwrap()));
            });
        }
    }
}

fn engines(criterion: &mut Criterion, control: &Control) {
    let mut group = criterion.benchmark_group("engine");
    let cases = [
        ("14x14", "domino", &Engine::ALL[..]),
        ("64x64", "domino", &[Engine::Determinant]),
        ("8x8", "tetrominoes", &[Engine::Dfs, Engine::Frontier]),
        ("4x15", "pentominoes=1", &[Engine::Dfs, Engine::Frontier]),
    ];
    for (board, tiles, engines) in cases {
        let problem = problem(board, tiles);
        for &engine in engines {
            let options = Options { engine: Some(engine), ..Options::default() };
            group.bench_function(format!("{board} {tiles}/{engine}"), |b| {
                b.iter(|| count(&problem, &options, control).unwrap());
            });
        }
    }
}

fn rules(criterion: &mut Criterion, control: &Control) {
    let mut group = criterion.benchmark_group("rule");
    for (board, tiles) in [("10x10", "domino"), ("12x12", "T4"), ("3x20", "pentominoes=1")] {
        let problem = problem(board, tiles);
        for rules in
            [Pruning::NONE].into_iter().chain(Rule::ALL.map(|rule| Pruning::NONE.with(rule)))
        {
            let options = Options { rules: Some(rules), ..Options::default() };
            group.bench_function(format!("{board} {tiles}/{rules}"), |b| {
                b.iter(|| count(&problem, &options, control).unwrap());
            });
        }
    }
}

fn main() {
    let (mut criterion, control) =
        (Criterion::default().sample_size(10).configure_from_args(), Control::default());
    for group in [kernels, engines, rules] {
        group(&mut criterion, &control);
    }
    criterion.final_summary();
}
