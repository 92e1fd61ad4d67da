//! `symmetry`: of branches that are images of each other, one is searched and counted many times.
//!
//! Every tiling holds exactly one of the placements that cover a given cell, and exactly one of a
//! piece that is used once. A symmetry that keeps such a *choice*, and the tiles placed so far,
//! pairs off the tilings of one option with those of its image. The rule acts before the search,
//! and again below each option that some symmetry still keeps. Its cost is listing the symmetries.

use std::collections::BTreeSet;

use super::{Bits, Layout, Notes, Setting, State, Test, Turn, Window};
use crate::dfs::Subtree;
use crate::problem::{Budget, PlacementId, Symmetry};
use crate::{Control, Lists, Result};

/// The most placements to map in all. Any part of the group is sound, and a torus has a huge one.
const MOST_IMAGES: usize = 1 << 22;

/// Deeper down, few branches are still symmetric, and choosing for symmetry's sake costs more.
const MOST_TILES: usize = 2;

/// The rule acts through [`roots`] alone, so there is never a test of states.
pub(super) enum Orbits {}

impl Test for Orbits {
    const TURN: Turn = Turn::Last;

    fn pays(setting: &Setting, _: &Control) -> Result<bool> {
        Ok(setting.is_tight || setting.is_puzzle)
    }

    fn new(_: &Setting, _: &Control) -> Result<Option<Self>> {
        Ok(None)
    }

    fn cuts<C: Bits, U: Bits>(&self, _: &Window<C>, _: &State<C, U>, _: &mut Notes) -> bool {
        match *self {}
    }
}

/// The choices that may be made out of turn. The scan's first uncovered cell is always allowed.
#[derive(Clone, Copy)]
pub(in crate::dfs) struct Freedom {
    pub any_cell: bool,
    pub pieces: bool,
}

/// Subtrees that sum to the count, and the number of branches that they stand in for.
pub(in crate::dfs) fn roots(
    layout: &Layout,
    freedom: Freedom,
    control: &Control,
) -> Result<(Vec<Subtree>, u64)> {
    let problem = layout.problem;
    let size = problem.covers().len() + problem.cell_count() + 1;
    let mut memory = control.reserve(4 * problem.covers().items().len() as u64)?;
    let mut symmetries = Vec::new();
    for symmetry in problem.symmetries().take((MOST_IMAGES / size).max(2)).skip(1) {
        control.check()?;
        memory.grow(4 * size as u64)?;
        symmetries.push(symmetry);
    }
    let once = |budget: &usize| problem.budgets()[*budget] == Budget::sum(1, 1);
    let users = problem.uses().iter().zip(0..).flat_map(|(uses, id)| {
        uses.iter().map(move |taken| (taken.budget as usize, id)).filter(|(budget, _)| once(budget))
    });
    let pieces = Lists::grouped(problem.budgets().len(), users);
    let chooser = Chooser { layout, freedom, cells: problem.covering(), pieces };

    let (mut roots, mut cuts) = (Vec::new(), 0);
    let mut pending = vec![(Subtree::whole(), symmetries.iter().collect::<Vec<_>>())];
    while let Some((subtree, symmetries)) = pending.pop() {
        control.check()?;
        let Some(orbits) = chooser.best(&subtree.placements, &symmetries) else {
            roots.push(subtree);
            continue;
        };
        for (option, size) in orbits {
            cuts += size - 1;
            let placements = [&subtree.placements[..], &[option]].concat();
            let keeps = |symmetry: &&Symmetry| symmetry.placements[option as usize] == option;
            let kept = symmetries.iter().copied().filter(keeps).collect();
            pending.push((Subtree { placements, weight: subtree.weight * size }, kept));
        }
    }
    Ok((roots, cuts))
}

/// One option from each orbit, with the orbit's size.
type Representatives = Vec<(PlacementId, u64)>;

/// Few orbits mean a tight cell, but large ones matter more: they divide the whole search.
fn burden(orbits: &Representatives) -> f64 {
    let options: u64 = orbits.iter().map(|&(_, size)| size).sum();
    (orbits.len() as f64).powi(3) / (options as f64).powi(2)
}

struct Chooser<'a> {
    layout: &'a Layout<'a>,
    freedom: Freedom,
    /// The options of each cell, and of each piece that is used once.
    cells: Lists<PlacementId>,
    pieces: Lists<PlacementId>,
}

impl Chooser<'_> {
    /// The piece with the fewest orbits, or else the best cell, among those where symmetry saves
    /// any.
    fn best(&self, placed: &[PlacementId], symmetries: &[&Symmetry]) -> Option<Representatives> {
        if symmetries.is_empty() || placed.len() == MOST_TILES {
            return None;
        }
        let problem = self.layout.problem;
        let covered: BTreeSet<u32> =
            placed.iter().flat_map(|&id| &problem.covers()[id as usize]).copied().collect();
        let cells = self.layout.cells.iter().filter(|cell| !covered.contains(cell));
        let cells = cells.take(if self.freedom.any_cell { usize::MAX } else { 1 });
        let pieces = self
            .pieces
            .iter()
            .filter(|options| self.freedom.pieces && placed.is_empty() && !options.is_empty());
        let is_free = |id: &PlacementId| {
            problem.covers()[*id as usize].iter().all(|cell| !covered.contains(cell))
        };
        let orbits_of = |options: &[PlacementId]| {
            let options: Vec<PlacementId> = options.iter().copied().filter(is_free).collect();
            let orbits = self.orbits(&options, symmetries);
            (orbits.len() < options.len()).then_some(orbits)
        };
        let cells = cells.map(|&cell| &self.cells[cell as usize]);
        let best_piece = pieces.filter_map(orbits_of).min_by_key(Vec::len);
        best_piece
            .or_else(|| cells.filter_map(orbits_of).min_by(|a, b| burden(a).total_cmp(&burden(b))))
    }

    /// The orbits of `options`, which ascend, under the symmetries that permute them.
    fn orbits(&self, options: &[PlacementId], symmetries: &[&Symmetry]) -> Representatives {
        let image = |symmetry: &Symmetry, id: PlacementId| {
            options.binary_search(&symmetry.placements[id as usize]).ok()
        };
        let permutes =
            |symmetry: &&Symmetry| options.iter().all(|&id| image(symmetry, id).is_some());
        let symmetries: Vec<&Symmetry> = symmetries.iter().copied().filter(permutes).collect();
        let mut seen = vec![false; options.len()];
        let mut orbits = Vec::new();
        for first in 0..options.len() {
            let (mut orbit, mut stack) = (Vec::new(), vec![first]);
            while let Some(index) = stack.pop() {
                if !std::mem::replace(&mut seen[index], true) {
                    orbit.push(options[index]);
                    stack.extend(symmetries.iter().filter_map(|by| image(by, options[index])));
                }
            }
            // A tile constrains the scan only once the scan reaches it, so the earliest is best.
            let lateness = |&&id: &&PlacementId| self.layout.covers(id).map(u64::from).sum::<u64>();
            orbits.extend(orbit.iter().min_by_key(lateness).map(|&id| (id, orbit.len() as u64)));
        }
        orbits
    }
}
