//! A problem's symmetries: those of the hinted permutations that really keep it.

use foldhash::HashMap;

use super::{Budget, CellId, PlacementId, Problem};
use crate::Lists;

/// A permutation that carries tilings to tilings of the same worth. It may exchange equal budgets,
/// such as those of two mirror images.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// The image of each cell.
    pub cells: Vec<CellId>,
    /// The image of each placement.
    pub placements: Vec<PlacementId>,
}

/// A budget without its number: its range, whether it is the tally, and who draws how much on it.
type Constraint = (Budget, bool, Vec<(PlacementId, u32)>);

impl Problem {
    /// A group of symmetries, the identity first. Two of them may be the same permutation, and then
    /// every permutation is repeated equally often.
    pub fn symmetries(&self) -> Box<dyn Iterator<Item = Symmetry> + '_> {
        let Some(candidates) = self.hints.symmetries() else {
            let all = |len: usize| (0..len as u32).collect();
            let (cells, placements) = (all(self.cell_count()), all(self.covers.len()));
            return Box::new(std::iter::once(Symmetry { cells, placements }));
        };
        self.verified(candidates)
    }

    /// A symmetry that is `wanted`. No other is verified.
    pub(crate) fn symmetry_where(&self, wanted: impl Fn(&Symmetry) -> bool) -> Option<Symmetry> {
        let is_whole = |one: &Symmetry| {
            is_permutation(&one.cells, self.cell_count())
                && is_permutation(&one.placements, self.covers.len())
        };
        let found = self.hints.symmetries()?.find(|one| is_whole(one) && wanted(one))?;
        self.verified(Box::new(std::iter::once(found))).next()
    }

    fn verified<'a>(
        &'a self,
        candidates: Box<dyn Iterator<Item = Symmetry> + 'a>,
    ) -> Box<dyn Iterator<Item = Symmetry> + 'a> {
        let draws = self.uses.iter().zip(0..).flat_map(|(uses, placement)| {
            uses.iter().map(move |taken| (taken.budget as usize, (placement, taken.amount)))
        });
        let users = Lists::grouped(self.budgets.len(), draws);
        let constraints = self.constraints(&users, |placement| placement);
        Box::new(candidates.filter(move |symmetry| {
            let image = |placement: PlacementId| symmetry.placements[placement as usize];
            self.keeps_placements(symmetry) && self.constraints(&users, image) == constraints
        }))
    }

    fn keeps_placements(&self, Symmetry { cells, placements }: &Symmetry) -> bool {
        let is_kept = |(placement, &image): (usize, &PlacementId)| {
            let (from, to) = (&self.covers[placement], &self.covers[image as usize]);
            from.len() == to.len()
                && from.iter().all(|&cell| to.binary_search(&cells[cell as usize]).is_ok())
                && self.weights.agree(placement, image as usize)
        };
        is_permutation(cells, self.cell_count())
            && is_permutation(placements, self.covers.len())
            && placements.iter().enumerate().all(is_kept)
    }

    /// How often each constraint occurs, once each placement is replaced by its `image`.
    fn constraints(
        &self,
        users: &Lists<(PlacementId, u32)>,
        image: impl Fn(PlacementId) -> PlacementId,
    ) -> HashMap<Constraint, usize> {
        let (mut all, trusted) = (HashMap::default(), self.hints.symmetric_budgets());
        for ((&budget, users), id) in self.budgets.iter().zip(users.iter()).zip(0..) {
            if !trusted.contains(&id) {
                let mut users: Vec<_> =
                    users.iter().map(|&(by, amount)| (image(by), amount)).collect();
                users.sort_unstable();
                *all.entry((budget, self.tally == Some(id), users)).or_default() += 1;
            }
        }
        all
    }
}

fn is_permutation(images: &[u32], len: usize) -> bool {
    let mut is_taken = vec![false; len];
    let mut take = |image: u32| {
        is_taken.get_mut(image as usize).is_some_and(|at| !std::mem::replace(at, true))
    };
    images.len() == len && images.iter().all(|&image| take(image))
}
