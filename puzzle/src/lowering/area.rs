//! Whether the tiles' areas can add up to the board's.

use crate::Geometry;

impl Geometry {
    /// Whether some allowed numbers of copies have the board's area, less any optional cells.
    pub fn areas_can_match(&self) -> bool {
        let pieces = &self.tiles.pieces;
        let required: u128 = pieces.iter().map(|p| p.area() as u128 * p.copies.min as u128).sum();
        let Some(rest) = (self.region.area() as u128).checked_sub(required) else {
            return false;
        };
        let mut spare = std::collections::BTreeMap::<usize, u64>::new();
        for piece in pieces {
            let more =
                piece.copies.max.map_or(u32::MAX, |max| max.saturating_sub(piece.copies.min));
            *spare.entry(piece.area()).or_default() += u64::from(more);
        }
        *spare.entry(1).or_default() += self.optional.len() as u64;
        let mut reachable = vec![false; rest as usize + 1];
        reachable[0] = true;
        for (area, copies) in spare {
            if reachable[rest as usize] {
                break;
            }
            // Along each residue class, `since` is the number of copies since a reachable total.
            for start in 0..area {
                let mut since = u64::MAX;
                for total in reachable.iter_mut().skip(start).step_by(area) {
                    since = if *total { 0 } else { since.saturating_add(1) };
                    *total = since <= copies;
                }
            }
        }
        reachable[rest as usize]
    }
}
