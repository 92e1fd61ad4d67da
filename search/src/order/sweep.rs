//! Scans that follow a wave through a graph, one arm at a time, so that a ring is followed round.
//!
//! The wave spreads from a far end. Where it splits or merges, a new *stretch* begins. Stretches are
//! finished one by one, so the frontier holds few cuts across the region.

use std::cmp::Reverse;

use super::sorting::Classes;
use super::{Order, Scan, inverse, pace, sorted_by};
use crate::problem::CellId;
use crate::{Control, Lists, Result};

/// Smoothing stops after this many updates of a cell with four neighbours, however thick the arms are.
const SMOOTHING_WORK: usize = 1 << 22;

/// All the tables of a sweep, if each cell is a front of its own.
pub(super) const BYTES_PER_CELL: u64 = 80;

/// The distance of a cell that no wave has reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// How far to the left a step leads. It is given the cell before, if there is one, the cell itself,
/// and the next. For a step that stays on the spot it may say how far to the left that cell lies.
pub type Bearing<'a> = &'a dyn Fn(Option<usize>, usize, usize) -> i64;

/// A graph to be swept, and the limits on doing so.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    /// For each cell, those beside it.
    pub neighbours: &'a Lists<CellId>,
    /// The limits.
    pub control: &'a Control,
}

impl Sweep<'_> {
    /// The cells by distance from a far end of each connected part.
    pub fn along_arms(self, scan: Scan, is_smoothed: bool, bearing: Bearing) -> Result<Order> {
        let len = self.neighbours.len();
        let _memory = self.control.reserve(BYTES_PER_CELL * len as u64)?;
        let (mut probe, mut distance) = (vec![UNREACHED; len], vec![UNREACHED; len]);
        for cell in 0..len {
            if probe[cell] == UNREACHED {
                let reached = self.spread(vec![cell as CellId], &mut probe)?;
                self.spread(vec![reached[reached.len() - 1]], &mut distance)?;
            }
        }
        drop(probe);
        self.follow(scan, &distance, is_smoothed, bearing)
    }

    /// Sets the distance from `seeds` of each cell that they reach, and lists those, nearest first.
    pub(super) fn spread(self, seeds: Vec<CellId>, distance: &mut [u32]) -> Result<Vec<CellId>> {
        seeds.iter().for_each(|&seed| distance[seed as usize] = 0);
        let (mut queue, mut next) = (seeds, 0);
        while let Some(&cell) = queue.get(next) {
            pace(next + 1, self.control)?;
            for beside in self.beside(cell as usize) {
                if distance[beside] == UNREACHED {
                    distance[beside] = distance[cell as usize] + 1;
                    queue.push(beside as CellId);
                }
            }
            next += 1;
        }
        Ok(queue)
    }

    /// The cells by stretch, then by distance, then from left to right.
    pub(super) fn follow(
        self,
        scan: Scan,
        distance: &[u32],
        is_smoothed: bool,
        bearing: Bearing,
    ) -> Result<Order> {
        let len = distance.len();
        let (stretch, thickness) = self.stretches(distance)?;
        let mut height: Vec<f64> = distance.iter().map(|&steps| f64::from(steps)).collect();
        if is_smoothed {
            let work = len.max(self.neighbours.items().len() / 4).max(1);
            for _ in 0..(2 * thickness * thickness).min(SMOOTHING_WORK / work) {
                self.control.check()?;
                height = self.smoothed(&height);
            }
        }
        // The bits of floats that are not negative sort as the floats do.
        let key = |cell: usize| (stretch[cell], height[cell].to_bits());
        let leftness = |cell| Reverse(bearing(None, cell, cell));
        let rough = sorted_by(len, |cell| (key(cell), leftness(cell)), self.control)?;
        let across = self.ranks_along_front(&rough, &height, bearing)?;
        let cells = sorted_by(len, |cell| (key(cell), across[cell]), self.control)?;
        Ok(Order { name: scan.name(), cells, across })
    }

    pub(super) fn beside(self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        self.neighbours[cell].iter().map(|&next| next as usize)
    }

    /// Numbers the fronts: runs of cells at one distance that touch or share neighbours.
    fn fronts(self, distance: &[u32]) -> Result<Vec<u32>> {
        let mut classes = Classes::new(distance.len());
        for cell in 0..distance.len() {
            pace(cell, self.control)?;
            // A cell and its neighbours lie at three successive distances at most.
            let mut firsts = [None; 3];
            for near in self.beside(cell).chain([cell]) {
                let first = firsts[distance[near] as usize % 3].get_or_insert(near);
                if distance[*first] == distance[near] {
                    classes.join(*first as CellId, near as CellId);
                }
            }
        }
        Ok(classes.numbers())
    }

    /// Each cell's stretch, numbered in the order of the scan, and the size of the longest front.
    fn stretches(self, distance: &[u32]) -> Result<(Vec<u32>, usize)> {
        let front = self.fronts(distance)?;
        let fronts = front.iter().max().map_or(0, |&last| last as usize + 1);
        let members = Lists::grouped(fronts, front.iter().map(|&at| at as usize).zip(0u32..));
        let level = |front: usize| distance[members[front][0] as usize];
        let (mut onward, mut later) = (Lists::default(), Vec::new());
        for (at, cells) in members.iter().enumerate() {
            pace(at * cells.len().next_power_of_two(), self.control)?;
            let beside = cells.iter().flat_map(|&cell| self.beside(cell as usize));
            later.extend(beside.filter(|&next| distance[next] > level(at)).map(|next| front[next]));
            later.sort_unstable();
            later.dedup();
            onward.push(later.drain(..));
        }
        let mut inward = vec![0u32; fronts];
        onward.items().iter().for_each(|&next| inward[next as usize] += 1);
        let mut reach = vec![0; fronts];
        for at in sorted_by(fronts, |at| Reverse(level(at)), self.control)? {
            let beyond = onward[at as usize].iter().map(|&next| reach[next as usize]);
            reach[at as usize] = beyond.fold(level(at as usize), u32::max);
        }

        let (mut waiting, mut stretch, mut count) = (inward.clone(), vec![0; fronts], 0);
        let starts = (0..fronts).rev().filter(|&at| inward[at] == 0);
        let mut stack: Vec<(usize, bool)> = starts.map(|at| (at, true)).collect();
        while let Some((at, is_new)) = stack.pop() {
            pace(at, self.control)?;
            count += u32::from(is_new);
            stretch[at] = count;
            // Short side arms go first, so that only the main arm is left open.
            later.extend(&onward[at]);
            later.sort_by_key(|&next| Reverse(reach[next as usize]));
            for next in later.drain(..).map(|next| next as usize) {
                waiting[next] -= 1;
                if waiting[next] == 0 {
                    stack.push((next, onward[at].len() > 1 || inward[next] > 1));
                }
            }
        }
        let thickness = members.iter().map(<[_]>::len).max().unwrap_or(0);
        Ok((front.into_iter().map(|at| stretch[at as usize]).collect(), thickness))
    }

    /// One round of diffusion, which turns fronts square to the walls and fans them round bends.
    fn smoothed(self, height: &[f64]) -> Vec<f64> {
        let flow =
            |cell: usize| self.beside(cell).map(|next| height[next] - height[cell]).sum::<f64>();
        let share = |cell: usize| self.neighbours[cell].len().max(4) as f64 + 1.0;
        (0..height.len()).map(|cell| height[cell] + flow(cell) / share(cell)).collect()
    }

    /// Links each cell to the one behind it, and numbers that forest from left to right.
    pub(super) fn ranks_along_front(
        self,
        scan: &[CellId],
        height: &[f64],
        bearing: Bearing,
    ) -> Result<Vec<u32>> {
        let (len, position) = (scan.len(), inverse(scan));
        let mut parent = Vec::with_capacity(len);
        for cell in 0..len {
            pace(cell, self.control)?;
            let earlier = self.beside(cell).filter(|&next| position[next] < position[cell]);
            parent.push(earlier.min_by(|&a, &b| height[a].total_cmp(&height[b])).unwrap_or(len));
        }
        let children = Lists::grouped(len + 1, parent.iter().copied().zip(0..len as CellId));
        let (mut ranks, mut stack) = (vec![0; len], children[len].to_vec());
        for rank in 0..len {
            pace(rank, self.control)?;
            let cell = stack.pop().expect("every cell is in the forest") as usize;
            ranks[cell] = rank as u32;
            let (first, before) = (stack.len(), Some(parent[cell]).filter(|&before| before < len));
            stack.extend(&children[cell]);
            stack[first..].sort_by_key(|&child| bearing(before, cell, child as usize));
        }
        Ok(ranks)
    }
}
