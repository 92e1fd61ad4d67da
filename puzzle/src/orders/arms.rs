//! Scans that follow a region's arms, one arm at a time, so that a ring is followed round.
//!
//! A wave spreads from a far end of the region. Where it splits or merges, a new *stretch* begins.
//! Stretches are finished one by one, so the frontier holds few cuts across the region.

use std::cmp::Reverse;

use tilecount_bitboard::Cell;

use super::{Order, Scan, classes, neighbours, sorted_by};
use tilecount_search::{Lists, Problem};

/// Smoothing stops after this many updates of a cell, however thick the arms are.
const SMOOTHING_WORK: usize = 1 << 22;

pub(super) fn order(problem: &Problem, places: &[Cell], scan: Scan) -> Order {
    let distance = distances_from_far_ends(problem);
    let (stretch, thickness) = stretches(problem, &distance);
    let mut height: Vec<f64> = distance.iter().map(|&steps| steps as f64).collect();
    if scan == Scan::Arms {
        let rounds = (2 * thickness * thickness).min(SMOOTHING_WORK / height.len().max(1));
        (0..rounds).for_each(|_| height = smoothed(problem, &height));
    }
    // The bits of floats that are not negative sort as the floats do.
    let key = |cell: usize| (stretch[cell], height[cell].to_bits());
    let across = ranks_along_front(problem, places, &sorted_by(problem, key), &height);
    let cells = sorted_by(problem, |cell| (key(cell), across[cell]));
    Order { name: scan.name(), cells, across }
}

fn distances_from_far_ends(problem: &Problem) -> Vec<usize> {
    let len = problem.cell_count();
    let spread = |start: usize, distance: &mut [usize]| {
        let (mut queue, mut next) = (vec![start], 0);
        distance[start] = 0;
        while let Some(&cell) = queue.get(next) {
            for beside in neighbours(problem, cell) {
                if distance[beside] == usize::MAX {
                    distance[beside] = distance[cell] + 1;
                    queue.push(beside);
                }
            }
            next += 1;
        }
        queue[next - 1]
    };
    let (mut probe, mut distance) = (vec![usize::MAX; len], vec![usize::MAX; len]);
    for cell in 0..len {
        if probe[cell] == usize::MAX {
            spread(spread(cell, &mut probe), &mut distance);
        }
    }
    distance
}

/// Each cell's stretch, numbered in the order of the scan, and the size of the longest front.
fn stretches(problem: &Problem, distance: &[usize]) -> (Vec<usize>, usize) {
    let len = problem.cell_count();
    // A front is a run of cells at one distance that share neighbours.
    let front = classes(len, |cell| {
        let near = neighbours(problem, cell).flat_map(|next| neighbours(problem, next));
        near.filter(move |&other| distance[other] == distance[cell])
    });
    let fronts = front.iter().max().map_or(0, |last| last + 1);
    let members = Lists::grouped(fronts, front.iter().copied().zip(0..len));
    let level = |front: usize| distance[members[front][0]];
    let onward_from = |cells: &[usize]| {
        let beside = cells.iter().flat_map(|&cell| neighbours(problem, cell));
        let later = beside.filter(|&next| distance[next] > distance[cells[0]]);
        let mut later: Vec<usize> = later.map(|next| front[next]).collect();
        later.sort_unstable();
        later.dedup();
        later
    };
    let onward: Lists<usize> = members.iter().map(onward_from).collect();
    let mut inward = vec![0; fronts];
    onward.items().iter().for_each(|&next| inward[next] += 1);
    let mut farthest_first: Vec<usize> = (0..fronts).collect();
    farthest_first.sort_by_key(|&front| Reverse(level(front)));
    let mut reach = vec![0; fronts];
    for front in farthest_first {
        reach[front] = onward[front].iter().map(|&next| reach[next]).fold(level(front), usize::max);
    }

    let (mut waiting, mut stretch, mut count) = (inward.clone(), vec![0; fronts], 0);
    let starts = (0..fronts).rev().filter(|&front| inward[front] == 0);
    let mut stack: Vec<(usize, bool)> = starts.map(|front| (front, true)).collect();
    while let Some((front, is_new)) = stack.pop() {
        count += usize::from(is_new);
        stretch[front] = count;
        // Short side arms go first, so that only the main arm is left open.
        let mut next = onward[front].to_vec();
        next.sort_by_key(|&next| Reverse(reach[next]));
        for next in next {
            waiting[next] -= 1;
            if waiting[next] == 0 {
                stack.push((next, onward[front].len() > 1 || inward[next] > 1));
            }
        }
    }
    let thickness = members.iter().map(<[usize]>::len).max().unwrap_or(0);
    (front.into_iter().map(|front| stretch[front]).collect(), thickness)
}

/// One round of diffusion, which turns fronts square to the walls and fans them round bends.
fn smoothed(problem: &Problem, height: &[f64]) -> Vec<f64> {
    let flow = |cell: usize| {
        neighbours(problem, cell).map(|next| height[next] - height[cell]).sum::<f64>()
    };
    let share = |cell: usize| problem.neighbours()[cell].len().max(4) as f64 + 1.0;
    (0..height.len()).map(|cell| height[cell] + flow(cell) / share(cell)).collect()
}

/// Links each cell to the one behind it, and numbers that forest from left to right.
fn ranks_along_front(problem: &Problem, places: &[Cell], scan: &[u32], height: &[f64]) -> Vec<u32> {
    let (len, position) = (scan.len(), super::inverse(scan));
    let behind = |cell: usize| {
        let earlier = neighbours(problem, cell).filter(|&next| position[next] < position[cell]);
        earlier.min_by(|&a, &b| height[a].total_cmp(&height[b]))
    };
    let parent: Vec<usize> = (0..len).map(|cell| behind(cell).unwrap_or(len)).collect();
    let children = Lists::grouped(len + 1, parent.iter().copied().zip(0..len));
    let (mut ranks, mut stack) = (vec![0; len], children[len].to_vec());
    for rank in 0..len as u32 {
        let cell = stack.pop().expect("every cell is in the forest");
        ranks[cell] = rank;
        let at = places[cell];
        let heading = places.get(parent[cell]).map_or(at, |&from| at - from);
        let first = stack.len();
        stack.extend(&children[cell]);
        stack[first..].sort_by_key(|&child| {
            let step = places[child] - at;
            heading.row.signum() * step.column.signum()
                - heading.column.signum() * step.row.signum()
        });
    }
    ranks
}
