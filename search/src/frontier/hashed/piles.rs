//! States with their counts, in no order and with repeats, and how the repeats are added up.

use tilecount_bitboard::bits::{Bitboard, Bits};

use crate::{Error, Result};

/// Entries in a page. Pages this small are reused by the allocator, where large lists would go back
/// to the system at each step and cost more to get again than to fill.
const PAGE: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Entry<const N: usize> {
    pub state: Bitboard<N>,
    pub count: u128,
}

impl<const N: usize> Entry<N> {
    /// Its high bits choose a part of the layer, and its low bits a slot in that part's table.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.state.words().iter().fold(0x243f_6a88_85a3_08d3, |hash, &word| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        })
    }
}

pub(super) type Page<const N: usize> = Vec<Entry<N>>;

/// Numbered lists of entries.
#[derive(Default)]
pub(super) struct Piles<const N: usize> {
    piles: Vec<Vec<Page<N>>>,
    pages: usize,
}

impl<const N: usize> Piles<N> {
    pub const PAGE_BYTES: u64 = (PAGE * size_of::<Entry<N>>() + 2 * size_of::<Page<N>>()) as u64;

    #[inline]
    pub fn push(&mut self, pile: usize, entry: Entry<N>) {
        match self.piles.get_mut(pile).and_then(|pages| pages.last_mut()) {
            Some(page) if page.len() < PAGE => page.push(entry),
            _ => self.push_on_new_page(pile, entry),
        }
    }

    #[cold]
    fn push_on_new_page(&mut self, pile: usize, entry: Entry<N>) {
        let mut page = Vec::with_capacity(PAGE);
        page.push(entry);
        self.pile(pile).push(page);
        self.pages += 1;
    }

    /// Moves each pile of `other` to the one of the same number.
    pub fn append(&mut self, other: Self) {
        self.pages += other.pages;
        for (pile, pages) in other.piles.into_iter().enumerate() {
            self.pile(pile).extend(pages);
        }
    }

    /// Takes pile 0, and numbers the others from 0.
    pub fn take_first(&mut self) -> Vec<Page<N>> {
        let first = if self.piles.is_empty() { Vec::new() } else { self.piles.remove(0) };
        self.pages -= first.len();
        first
    }

    pub fn into_piles(self) -> Vec<Vec<Page<N>>> {
        self.piles
    }

    pub fn bytes(&self) -> u64 {
        self.pages as u64 * Self::PAGE_BYTES
    }

    fn pile(&mut self, pile: usize) -> &mut Vec<Page<N>> {
        if self.piles.len() <= pile {
            self.piles.resize_with(pile + 1, Vec::new);
        }
        &mut self.piles[pile]
    }
}

/// Adds up the counts of equal states.
#[derive(Default)]
pub(super) struct Merger<const N: usize> {
    /// Open addressing. Each slot holds a place in `entries`, counted from 1.
    slots: Vec<u32>,
    entries: Vec<Entry<N>>,
}

impl<const N: usize> Merger<N> {
    /// Each state of `pages` once.
    pub fn merge(&mut self, pages: Vec<Page<N>>) -> Result<&[Entry<N>]> {
        let len: usize = pages.iter().map(Vec::len).sum();
        u32::try_from(len).map_err(|_| Error::declined("a layer has too many states"))?;
        self.slots.clear();
        self.slots.resize((2 * len).next_power_of_two(), 0);
        self.entries.clear();
        let mask = self.slots.len() - 1;
        for entry in pages.into_iter().flatten() {
            let mut slot = entry.hash() as usize & mask;
            loop {
                let Some(known) = self.slots[slot].checked_sub(1) else {
                    self.entries.push(entry);
                    self.slots[slot] = self.entries.len() as u32;
                    break;
                };
                let known = &mut self.entries[known as usize];
                if known.state == entry.state {
                    let sum = known.count.checked_add(entry.count);
                    known.count = sum.ok_or_else(|| Error::declined("a count passes 128 bits"))?;
                    break;
                }
                slot = (slot + 1) & mask;
            }
        }
        Ok(&self.entries)
    }
}
