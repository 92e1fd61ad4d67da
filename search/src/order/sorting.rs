//! Permutations and partitions of the cells, in ways that can be stopped.

use super::pace;
use crate::problem::CellId;
use crate::{Control, Lists, Result};

/// So many keys are sorted in a few hundredths of a second.
const SORTED_AT_ONCE: usize = 1 << 18;

/// For each number, its place in `permutation`.
pub fn inverse(permutation: &[u32]) -> Vec<u32> {
    let mut places = vec![0; permutation.len()];
    permutation.iter().zip(0..).for_each(|(&item, place)| places[item as usize] = place);
    places
}

/// The cells below `len`, sorted by `key` and then by number.
pub fn sorted_by<K: Ord>(
    len: usize,
    key: impl Fn(usize) -> K,
    control: &Control,
) -> Result<Vec<CellId>> {
    let _memory =
        control.reserve((len * (size_of::<(K, CellId)>() + size_of::<CellId>())) as u64)?;
    let mut keyed = Vec::with_capacity(len);
    for cell in 0..len {
        pace(cell, control)?;
        keyed.push((key(cell), cell as CellId));
    }
    let mut unsorted = vec![&mut keyed[..]];
    while let Some(part) = unsorted.pop() {
        control.check()?;
        if part.len() <= SORTED_AT_ONCE {
            part.sort_unstable();
        } else if !part.is_sorted() {
            let (below, _, above) = part.select_nth_unstable(part.len() / 2);
            unsorted.extend([below, above]);
        }
    }
    Ok(keyed.iter().map(|&(_, cell)| cell).collect())
}

/// Numbers the connected parts of a graph, in the order of their first cells.
pub fn components(neighbours: &Lists<CellId>, control: &Control) -> Result<Vec<u32>> {
    let _memory = control.reserve(4 * neighbours.len() as u64)?;
    let mut classes = Classes::new(neighbours.len());
    for (cell, beside) in neighbours.iter().enumerate() {
        pace(cell, control)?;
        beside.iter().for_each(|&next| classes.join(cell as CellId, next));
    }
    Ok(classes.numbers())
}

/// A union-find forest in which each cell points to an earlier one, or to itself.
pub(super) struct Classes(Vec<CellId>);

impl Classes {
    pub fn new(len: usize) -> Self {
        Self((0..len as CellId).collect())
    }

    pub fn join(&mut self, a: CellId, b: CellId) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    fn root(&mut self, mut cell: CellId) -> CellId {
        while self.0[cell as usize] != cell {
            self.0[cell as usize] = self.0[self.0[cell as usize] as usize];
            cell = self.0[cell as usize];
        }
        cell
    }

    /// For each cell the number of its class, in the order of their first cells.
    pub fn numbers(self) -> Vec<u32> {
        let (mut numbers, mut count) = (self.0, 0);
        for cell in 0..numbers.len() {
            let parent = numbers[cell] as usize;
            numbers[cell] = if parent == cell { count } else { numbers[parent] };
            count += u32::from(parent == cell);
        }
        numbers
    }
}
