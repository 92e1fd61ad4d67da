//! Picks one tiling from each class under a problem's symmetries.

use foldhash::HashSet;

use crate::problem::PlacementId;
use crate::{Control, Problem, Reservation, Result};

pub(super) struct Classes {
    /// For each symmetry, the image of each placement.
    images: Vec<Vec<PlacementId>>,
    /// The least member of each class so far. A short listing keeps these, because a large board
    /// may show no least member for a long time.
    seen: Option<HashSet<Vec<PlacementId>>>,
    _memory: Reservation,
}

impl Classes {
    pub fn new(problem: &Problem, limit: Option<u64>, control: &Control) -> Result<Self> {
        /// A listing of up to this many is short.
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
    pub fn is_listed_as(&mut self, tiling: &[PlacementId]) -> bool {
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
