//! Edmonds's blossom method, which enlarges a matching of any graph until it is a maximum.

use super::{NONE, Sets, pace};
use crate::problem::CellId;
use crate::{Control, Lists, Result};

/// A cell's place in the tree of alternating paths from a free cell.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    Unreached,
    /// A path of even length leads to it, so the search goes on from it.
    Even,
    Odd,
    /// It was in a tree that held no augmenting path, and so will never be on one.
    Dead,
}

pub(super) fn enlarge(
    partners: &Lists<CellId>,
    mates: &mut [CellId],
    control: &Control,
) -> Result<()> {
    let cells = mates.len();
    let mut tree = Tree {
        mates,
        labels: vec![Label::Unreached; cells],
        links: vec![NONE; cells],
        blossoms: Sets::new(cells),
        stamps: vec![0; cells],
        stamp: 0,
        queue: Vec::new(),
        steps: 0,
    };
    for root in 0..cells {
        if tree.mates[root] == NONE {
            tree.search(root as CellId, partners, control)?;
        }
    }
    Ok(())
}

struct Tree<'a> {
    mates: &'a mut [CellId],
    labels: Vec<Label>,
    /// For a cell that is reached by an unmatched edge, the other end of that edge.
    links: Vec<CellId>,
    /// The odd cycles that count as one even cell, each named by its cell nearest the root.
    blossoms: Sets,
    stamps: Vec<u64>,
    stamp: u64,
    /// The even cells.
    queue: Vec<CellId>,
    steps: usize,
}

impl Tree<'_> {
    /// Grows the tree of `root`, and swaps the first path that reaches another free cell.
    fn search(&mut self, root: CellId, partners: &Lists<CellId>, control: &Control) -> Result<()> {
        self.make_even(root);
        let (mut done, mut end) = (0, None);
        'growing: while let Some(&cell) = self.queue.get(done) {
            done += 1;
            self.step(control)?;
            for &next in &partners[cell as usize] {
                match self.labels[next as usize] {
                    Label::Unreached => {
                        self.links[next as usize] = cell;
                        if self.mates[next as usize] == NONE {
                            end = Some(next);
                            break 'growing;
                        }
                        self.labels[next as usize] = Label::Odd;
                        self.make_even(self.mates[next as usize]);
                    }
                    Label::Even if self.blossoms.find(cell) != self.blossoms.find(next) => {
                        let base = self.common_base(cell, next);
                        self.shrink([cell, next], base, control)?;
                        self.shrink([next, cell], base, control)?;
                    }
                    _ => {}
                }
            }
        }
        let label = if end.is_some() { Label::Unreached } else { Label::Dead };
        for even in self.queue.drain(..) {
            for cell in [even, self.mates[even as usize]].into_iter().filter(|&cell| cell != NONE) {
                self.labels[cell as usize] = label;
                self.blossoms.attach(cell, cell);
            }
        }
        while let Some(cell) = end {
            let link = self.links[cell as usize];
            let freed = std::mem::replace(&mut self.mates[link as usize], cell);
            self.mates[cell as usize] = link;
            end = (freed != NONE).then_some(freed);
        }
        Ok(())
    }

    fn step(&mut self, control: &Control) -> Result<()> {
        self.steps += 1;
        pace(self.steps, control)
    }

    fn make_even(&mut self, cell: CellId) {
        self.labels[cell as usize] = Label::Even;
        self.queue.push(cell);
    }

    /// Where the paths from two even cells to the root meet. They are climbed by turns.
    fn common_base(&mut self, mut one: CellId, mut other: CellId) -> CellId {
        self.stamp += 1;
        loop {
            if one != NONE {
                let base = self.blossoms.find(one);
                if std::mem::replace(&mut self.stamps[base as usize], self.stamp) == self.stamp {
                    return base;
                }
                let mate = self.mates[base as usize];
                one = if mate == NONE { NONE } else { self.links[mate as usize] };
            }
            std::mem::swap(&mut one, &mut other);
        }
    }

    /// Adds the path from the first cell to the blossom of `base`, with links that lead round the
    /// cycle the other way, through the second.
    fn shrink(&mut self, edge: [CellId; 2], base: CellId, control: &Control) -> Result<()> {
        let [mut cell, mut from] = edge;
        while self.blossoms.find(cell) != base {
            self.step(control)?;
            let mate = self.mates[cell as usize];
            self.links[cell as usize] = from;
            if self.labels[mate as usize] == Label::Odd {
                self.make_even(mate);
            }
            for member in [cell, mate] {
                if self.blossoms.find(member) == member {
                    self.blossoms.attach(member, base);
                }
            }
            (from, cell) = (mate, self.links[mate as usize]);
        }
        Ok(())
    }
}
