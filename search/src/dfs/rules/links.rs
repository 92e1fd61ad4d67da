//! Which cells hold together, as bit masks for each window.
//!
//! Two neighbours are *linked* if some placement covers both. A placement that these links do not
//! connect gets further ones. So no tile can bridge two sets of cells with no link between them.

use tilecount_bitboard::bits::Bits;

use crate::dfs::layout::{Layout, check_at};
use crate::{Control, Lists, Reservation, Result};

pub(super) struct Links<C> {
    /// For each position, the links in its window by length, each marked at its earlier cell.
    strides: Lists<(usize, C)>,
    edges: Vec<Edges<C>>,
    /// The edges of every window, if no rule needs the links.
    blank: Edges<C>,
    _memory: Option<Reservation>,
}

#[derive(Clone)]
pub(in crate::dfs) struct Edges<C> {
    /// The bits that stand for cells: all of them, but for the last windows.
    pub board: C,
    /// The cells with a link past the window's end.
    pub open: C,
    /// The cells that only a link within the window can cover.
    pub dependent: C,
}

/// The links as one state sees them.
pub(in crate::dfs) struct Window<'a, C> {
    pub strides: &'a [(usize, C)],
    pub edges: &'a Edges<C>,
}

impl<C: Bits> Links<C> {
    /// For rules that do not look at them.
    pub fn none(empty: &C) -> Self {
        let blank = Edges { board: empty.clone(), open: empty.clone(), dependent: empty.clone() };
        Self { strides: Lists::default(), edges: Vec::new(), blank, _memory: None }
    }

    pub fn new(layout: &Layout, empty: &C, control: &Control) -> Result<Self> {
        let _building = control.reserve(80 * layout.len() as u64)?;
        let earlier = earlier_links(layout, control)?;
        let mut alone = vec![false; layout.len()];
        for &id in layout.placements() {
            if let &[cell] = &layout.problem.covers()[id as usize] {
                alone[layout.positions[cell as usize] as usize] = true;
            }
        }
        let mask_bytes = size_of::<C>() + empty.heap_bytes();
        let mut memory = control.reserve((layout.len() * (3 * mask_bytes + 4)) as u64)?;
        let mut links = Self::none(empty);
        // The window slides in from before the board: `last` is the position of its top bit.
        let top = empty.capacity() - 1;
        let mut strides: Vec<(usize, C)> = Vec::new();
        let mut furthest = vec![0; layout.len()];
        for (cell, linked) in earlier.iter().enumerate() {
            linked.iter().for_each(|&other| furthest[other as usize] = cell);
        }
        let (mut board, mut open, mut single) = (empty.clone(), empty.clone(), empty.clone());
        let mut unreserved = 0;
        for last in 0..layout.len() + top {
            for mask in strides.iter_mut().map(|(_, mask)| mask) {
                *mask = mask.down(1);
            }
            strides.retain(|(_, mask)| !mask.is_empty());
            (board, open, single) = (board.down(1), open.down(1), single.down(1));
            if last < layout.len() {
                board.insert(top);
                if alone[last] {
                    single.insert(top);
                }
                if furthest[last] > last {
                    open.insert(top);
                }
                for &other in &earlier[last] {
                    let stride = last - other as usize;
                    let known = strides.iter().position(|&(length, _)| length == stride);
                    let index = known.unwrap_or_else(|| {
                        strides.push((stride, empty.clone()));
                        strides.len() - 1
                    });
                    strides[index].1.insert(top - stride);
                    if furthest[other as usize] == last {
                        open = open.without(&empty.only([top - stride]));
                    }
                }
            }
            if last >= top {
                let dependent = board.without(&open).without(&single);
                links.edges.push(Edges { board: board.clone(), open: open.clone(), dependent });
                links.strides.push(strides.iter().cloned());
                unreserved += strides.len() * (mask_bytes + 8);
            }
            if unreserved > 1 << 16 {
                control.check()?;
                memory.grow(std::mem::take(&mut unreserved) as u64)?;
            }
        }
        Ok(Self { _memory: Some(memory), ..links })
    }

    #[inline(always)]
    pub fn window(&self, at: u32) -> Window<'_, C> {
        match self.edges.get(at as usize) {
            Some(edges) => Window { strides: &self.strides[at as usize], edges },
            None => Window { strides: &[], edges: &self.blank },
        }
    }
}

impl<C: Bits> Window<'_, C> {
    /// The cells that are linked to one of `cells`.
    #[inline(always)]
    pub fn beside(&self, cells: &C) -> C {
        let mut beside = cells.cleared();
        for (stride, mask) in self.strides {
            beside = beside.or(&cells.down(*stride).and(mask)).or(&cells.and(mask).up(*stride));
        }
        beside
    }

    /// The part of `free` that cannot be reached from `seeds` within it.
    #[inline(always)]
    fn beyond_reach(&self, free: &C, seeds: &C) -> C {
        let (mut rest, mut front) = (free.without(seeds), seeds.clone());
        while !front.is_empty() && !rest.is_empty() {
            front = self.beside(&front).and(&rest);
            rest = rest.without(&front);
        }
        rest
    }

    /// The connected sets of uncovered cells that covered ones seal off from the end of the scan.
    #[inline(always)]
    pub fn pockets(&self, covered: &C) -> impl Iterator<Item = C> {
        let Edges { board, open, .. } = self.edges;
        let free = board.without(covered);
        // Starting right behind the last covered cell saves crossing the rest of the window.
        let outside = free.without(&covered.below(covered.end())).or(&open.and(&free));
        let mut rest = self.beyond_reach(&free, &outside);
        std::iter::from_fn(move || {
            let seed = (!rest.is_empty()).then(|| rest.only([rest.first()]))?;
            let others = self.beyond_reach(&rest, &seed);
            Some(std::mem::replace(&mut rest, others).without(&rest))
        })
    }
}

/// For each position, the earlier positions that are linked to it.
fn earlier_links(layout: &Layout, control: &Control) -> Result<Lists<u32>> {
    let problem = layout.problem;
    let mut earlier = vec![Vec::new(); layout.len()];
    let mut link = |a: u32, b: u32| {
        let (a, b) = (layout.positions[a as usize], layout.positions[b as usize]);
        let known = &mut earlier[a.max(b) as usize];
        if a != b && !known.contains(&a.min(b)) {
            known.push(a.min(b));
        }
    };
    // The last placement that covered each cell, and the last whose flood reached it.
    let mut marks = vec![(u32::MAX, u32::MAX); layout.len()];
    let mut stack = Vec::new();
    for (done, &id) in layout.placements().iter().enumerate() {
        check_at(done, control)?;
        let cells = &problem.covers()[id as usize];
        cells.iter().for_each(|&cell| marks[cell as usize].0 = id);
        for &part in cells {
            if std::mem::replace(&mut marks[part as usize].1, id) == id {
                continue;
            }
            link(cells[0], part);
            stack.push(part);
            while let Some(cell) = stack.pop() {
                for &next in &problem.neighbours()[cell as usize] {
                    if marks[next as usize].0 == id && marks[next as usize].1 != id {
                        marks[next as usize].1 = id;
                        link(cell, next);
                        stack.push(next);
                    }
                }
            }
        }
    }
    Ok(earlier.into_iter().collect())
}
