//! The textbook counter that the engines are measured against: a broken profile, a hash map for
//! each layer, one thread and no pruning.
//!
//! Usage: `baseline BOARD TILES`.

use std::collections::HashMap;
use std::error::Error;
use std::hash::Hash;

use num_bigint::BigUint;
use num_traits::{CheckedAdd, One, Zero};
use tilecount_bitboard::Orient;
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;

/// The covered cells from the current one on, and the use of each budget in 8 bits.
type Profile = ([u128; 2], u128);

struct Start {
    cells: [u128; 2],
    uses: Vec<(usize, u32)>,
}

fn starts(problem: &Puzzle) -> Result<Vec<Vec<Start>>, Box<dyn Error>> {
    // The longest side runs slowest.
    let side = |axis: usize| problem.cells().iter().map(|cell| cell.axes()[axis]).max();
    let mut axes = [0, 1, 2];
    axes.sort_by_key(|&axis| std::cmp::Reverse(side(axis)));
    let key = |cell: u32| axes.map(|axis| problem.cells()[cell as usize].axes()[axis]);
    let mut scan: Vec<[i32; 3]> = (0..problem.cell_count() as u32).map(key).collect();
    scan.sort_unstable();
    let mut starts: Vec<Vec<Start>> = scan.iter().map(|_| Vec::new()).collect();
    for (cells, uses) in problem.covers().iter().zip(problem.uses().iter()) {
        let places = cells.iter().map(|&cell| scan.partition_point(|&other| other < key(cell)));
        let (first, mut cells) = (places.clone().min().ok_or("an empty tile")?, [0; 2]);
        for ahead in places.map(|place| place - first) {
            *cells.get_mut(ahead / 128).ok_or("a tile spans over 256 cells")? |= 1 << (ahead % 128);
        }
        let uses = uses.iter().map(|taken| (taken.budget as usize, taken.amount)).collect();
        starts[first].push(Start { cells, uses });
    }
    Ok(starts)
}

fn add<K: Hash + Eq, N: CheckedAdd + Zero>(
    layer: &mut HashMap<K, N>,
    key: K,
    ways: &N,
) -> Option<()> {
    let sum = layer.entry(key).or_insert_with(N::zero);
    *sum = sum.checked_add(ways)?;
    Some(())
}

/// `None` if the count overflows `N`.
fn count<N: CheckedAdd + Zero + One>(problem: &Puzzle, starts: &[Vec<Start>]) -> Option<N> {
    let used = |all: u128, budget: usize| u32::from((all >> (8 * budget)) as u8);
    let shifted = |[low, high]: [u128; 2]| [low >> 1 | high << 127, high >> 1];
    let mut layer: HashMap<Profile, N> = HashMap::from([(([0; 2], 0), N::one())]);
    for here in starts {
        let mut next = HashMap::with_capacity(layer.len());
        for (&(covered, all), ways) in &layer {
            if covered[0] & 1 == 1 {
                add(&mut next, (shifted(covered), all), ways)?;
                continue;
            }
            for Start { cells, uses } in here {
                let is_left =
                    |&(budget, amount)| used(all, budget) + amount <= problem.budgets()[budget].max;
                if (0..2).all(|i| covered[i] & cells[i] == 0) && uses.iter().all(is_left) {
                    let more: u128 =
                        uses.iter().map(|&(budget, n)| u128::from(n) << (8 * budget)).sum();
                    add(
                        &mut next,
                        (shifted([0, 1].map(|i| covered[i] | cells[i])), all + more),
                        ways,
                    )?;
                }
            }
        }
        layer = next;
    }
    let is_met =
        |all| problem.budgets().iter().enumerate().all(|(at, budget)| used(all, at) >= budget.min);
    let mut met = layer.iter().filter(|((_, all), _)| is_met(*all));
    met.try_fold(N::zero(), |sum, (_, ways)| sum.checked_add(ways))
}

fn main() -> Result<(), Box<dyn Error>> {
    let [board, tiles]: [String; 2] = std::env::args()
        .skip(1)
        .collect::<Vec<_>>()
        .try_into()
        .or(Err("usage: baseline BOARD TILES"))?;
    let region = read::board(&board)?;
    let problem = Puzzle::new(&region, &read::tiles(&tiles, Orient::Free, &region)?)?;
    if problem.budgets().len() > 16 || problem.budgets().iter().any(|budget| budget.max > 255) {
        return Err("too many limits on pieces".into());
    }
    let starts = starts(&problem)?;
    let count =
        count::<u128>(&problem, &starts).map(BigUint::from).or_else(|| count(&problem, &starts));
    println!("{}", count.ok_or("big integers do not overflow")?);
    Ok(())
}
