//! Every tiling, or one from each class under the board's symmetries.

use std::ops::ControlFlow;

use foldhash::HashSet;

use super::find::is_plainly_untileable;
use crate::problem::PlacementId;
use crate::{Control, Problem, Reservation, Result, dfs};

/// Which tilings to list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listing {
    /// Only one of those that symmetries carry into each other.
    pub distinct: bool,
    /// At most this many.
    pub limit: Option<u64>,
}

/// Calls `visit` once with each tiling, until it breaks. Without a limit, memory does not grow with
/// their number.
pub fn list(
    problem: &Problem,
    listing: Listing,
    control: &Control,
    visit: &mut dyn FnMut(&[PlacementId]) -> ControlFlow<()>,
) -> Result<()> {
    if listing.limit == Some(0) || is_plainly_untileable(problem, control)? {
        return Ok(());
    }
    let classes = listing.distinct.then(|| Classes::new(problem, listing.limit, control));
    let mut classes = classes.transpose()?;
    let (mut tiling, mut listed) = (Vec::new(), 0);
    dfs::for_each_tiling(problem, control, &mut |found| {
        found.clone_into(&mut tiling);
        tiling.sort_unstable();
        if classes.as_mut().is_none_or(|classes| classes.is_listed_as(&tiling)) {
            visit(&tiling)?;
            listed += 1;
        }
        if Some(listed) == listing.limit {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    Ok(())
}

/// All the tilings, sorted, if the problem is one that suits listing and has few enough.
///
/// The states of puzzles and of large tiles have no structure for the frontier engine's index to
/// use, and a search passes all their tilings long before the index is built.
pub(super) fn all_if_few(
    problem: &Problem,
    control: &Control,
) -> Result<Option<(Vec<Vec<PlacementId>>, Reservation)>> {
    /// In all tilings together. It does not follow the memory budget, or a seed's tiling would.
    const MOST_TILES: usize = 1 << 22;
    let limited = problem.hints().piece_limits().into_iter().flatten().filter(|&max| max > 0);
    if limited.count() < 5 && problem.covers().iter().map(<[_]>::len).min() < Some(6) {
        return Ok(None);
    }
    let (mut all, mut tiles) = (Vec::new(), 0);
    let (mut memory, mut fits) = (control.reserve(0)?, Ok(()));
    list(problem, Listing::default(), control, &mut |tiling| {
        fits = memory.grow(4 * tiling.len() as u64 + 64);
        tiles += tiling.len();
        all.push(tiling.to_vec());
        if fits.is_ok() && tiles <= MOST_TILES {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    fits?;
    all.sort_unstable();
    Ok((tiles <= MOST_TILES).then_some((all, memory)))
}

struct Classes {
    /// For each symmetry, the image of each placement.
    images: Vec<Vec<PlacementId>>,
    /// The least member of each class so far. A short listing keeps these, because a large board
    /// may show no least member for a long time.
    seen: Option<HashSet<Vec<PlacementId>>>,
    _memory: Reservation,
}

impl Classes {
    fn new(problem: &Problem, limit: Option<u64>, control: &Control) -> Result<Self> {
        const SHORT: u64 = 10_000;
        let short = limit.filter(|&limit| limit <= SHORT);
        let mut memory = control.reserve(short.unwrap_or(0) * 2 * problem.cell_count() as u64)?;
        let mut images = Vec::new();
        for symmetry in problem.symmetries() {
            control.check()?;
            memory.grow(4 * symmetry.placements.len() as u64)?;
            images.push(symmetry.placements);
        }
        Ok(Self { images, seen: short.map(|_| HashSet::default()), _memory: memory })
    }

    /// Whether this tiling stands for its class.
    fn is_listed_as(&mut self, tiling: &[PlacementId]) -> bool {
        let mut class = self.images.iter().map(|images| {
            let mut image: Vec<_> = tiling.iter().map(|&tile| images[tile as usize]).collect();
            image.sort_unstable();
            image
        });
        match &mut self.seen {
            Some(seen) => seen.insert(class.min().expect("the identity is a symmetry")),
            None => class.all(|image| image[..] >= *tiling),
        }
    }
}
