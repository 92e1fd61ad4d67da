//! Symmetries from structure alone, by colour refinement and individualisation, as in McKay's nauty.
//!
//! A colour is a hash. A collision could only propose a false symmetry, and every one is verified.

use tilecount_search::Problem;
use tilecount_search::problem::Symmetry;

/// The entries that refinement may read in all, which takes some 20 ms.
const MOST_WORK: usize = 1 << 23;

/// A cube has 48 symmetries. Past that, listing them costs the `symmetry` rule more than they save.
const MOST_SYMMETRIES: usize = 96;

/// A colour for each cell and then each budget, and one for each placement.
#[derive(Clone)]
struct Colours {
    items: Vec<u64>,
    placements: Vec<u64>,
}

struct Search<'a> {
    problem: &'a Problem,
    work: usize,
}

/// A group of the problem's symmetries, the identity first: all of them, unless there are too many or
/// they are hard to find.
pub(super) fn subgroup(problem: &Problem) -> Vec<Symmetry> {
    let all = |len: usize| (0..len as u32).collect();
    let identity =
        Symmetry { cells: all(problem.cell_count()), placements: all(problem.covers().len()) };
    let mut group = vec![identity];
    // Giving up leaves a smaller group.
    let _ = Search { problem, work: 0 }.extend(&mut group);
    group
}

impl Search<'_> {
    /// Fixes one item after another until no symmetry is left. Then it frees them, the last first, so
    /// that after each step `group` is the stabiliser of those still fixed.
    fn extend(&mut self, group: &mut Vec<Symmetry>) -> Option<()> {
        let problem = self.problem;
        let ranges = problem.budgets().iter().map(|b| mix(1 + u64::from(b.min), b.max.into()));
        let items = std::iter::repeat_n(0, problem.cell_count()).chain(ranges).collect();
        let mut path = vec![self.refined(Colours { items, placements: Vec::new() })?];
        let mut targets = Vec::new();
        while let Some(target) = path[targets.len()].smallest_class(problem.cell_count()) {
            let last = &path[targets.len()];
            let first = last.class(target).next()?;
            path.push(self.fixed(last, first)?);
            targets.push(target);
        }
        for level in (0..targets.len()).rev() {
            let mut cosets = Vec::new();
            let others = path[level].class(targets[level]).skip(1);
            let mut stack: Vec<_> = others.map(|item| (level, path[level].clone(), item)).collect();
            while let Some((depth, colours, item)) = stack.pop() {
                let next = self.fixed(&colours, item)?;
                if next.checksum() != path[depth + 1].checksum() {
                    continue;
                }
                match targets.get(depth + 1) {
                    Some(&target) => {
                        stack.extend(next.class(target).map(|i| (depth + 1, next.clone(), i)))
                    }
                    None => cosets.push(path[depth + 1].onto(&next, problem.cell_count())),
                }
                self.work += stack.len() * colours.items.len();
                if group.len() + cosets.len() > MOST_SYMMETRIES {
                    return None;
                }
            }
            group.append(&mut cosets);
        }
        Some(())
    }

    /// With a colour of its own for `item`.
    fn fixed(&mut self, colours: &Colours, item: usize) -> Option<Colours> {
        let mut items = colours.items.clone();
        items[item] = mix(items[item], 1);
        self.refined(Colours { items, placements: Vec::new() })
    }

    /// Recolours each item by its placements, and those by their items, until no class splits.
    fn refined(&mut self, mut colours: Colours) -> Option<Colours> {
        let (len, covers, uses) =
            (self.problem.cell_count(), self.problem.covers(), self.problem.uses());
        let members = |placement: usize| {
            let cells = covers[placement].iter().map(|&cell| (cell as usize, 0));
            cells.chain(
                uses[placement].iter().map(|u| (len + u.budget as usize, u64::from(u.amount))),
            )
        };
        let mut classes = 0;
        loop {
            self.work += 2 * (covers.items().len() + uses.items().len()) + 8 * colours.items.len();
            if self.work > MOST_WORK {
                return None;
            }
            let mut items: Vec<u64> = colours.items.iter().map(|&colour| mix(colour, 0)).collect();
            colours.placements.clear();
            for placement in 0..covers.len() {
                let parts =
                    members(placement).map(|(item, amount)| mix(colours.items[item], amount));
                let colour = parts.fold(0, u64::wrapping_add);
                for (item, amount) in members(placement) {
                    items[item] = items[item].wrapping_add(mix(colour, amount));
                }
                colours.placements.push(colour);
            }
            colours.items.clone_from(&items);
            items.sort_unstable();
            items.dedup();
            if items.len() <= std::mem::replace(&mut classes, items.len()) {
                return Some(colours);
            }
        }
    }
}

impl Colours {
    /// The colour of the smallest class with several of the first `cells` items.
    fn smallest_class(&self, cells: usize) -> Option<u64> {
        let mut sorted = self.items[..cells].to_vec();
        sorted.sort_unstable();
        let classes = sorted.chunk_by(u64::eq).filter(|class| class.len() > 1);
        classes.min_by_key(|class| class.len()).map(|class| class[0])
    }

    fn class(&self, colour: u64) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(move |&item| self.items[item] == colour)
    }

    /// The same for any two colourings that a symmetry carries to each other.
    fn checksum(&self) -> u64 {
        self.items.iter().copied().fold(0, u64::wrapping_add)
    }

    /// Maps each cell and placement to the one of the same colour. Equal placements keep their order.
    fn onto(&self, image: &Self, cells: usize) -> Symmetry {
        let matched = |from: &[u64], to: &[u64]| {
            let [from, to] = [from, to].map(|colours| {
                let mut ids: Vec<u32> = (0..colours.len() as u32).collect();
                ids.sort_by_key(|&id| colours[id as usize]);
                ids
            });
            let mut images = vec![0; from.len()];
            from.into_iter().zip(to).for_each(|(from, to)| images[from as usize] = to);
            images
        };
        Symmetry {
            cells: matched(&self.items[..cells], &image.items[..cells]),
            placements: matched(&self.placements, &image.placements),
        }
    }
}

/// The finaliser of SplitMix64, on two numbers.
fn mix(a: u64, b: u64) -> u64 {
    let mut z = a.wrapping_add(b.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}
