//! Finds the items of a DLX file that play the part of pieces.
//!
//! A piece can go almost anywhere, so it has no place in a scan. As a budget it is known for what it
//! is, to the orders and to the rules that ask which pieces are left. The count is the same.

use std::cmp::Reverse;

use tilecount_formats::cover::{Cover, Role};
use tilecount_search::{Control, Lists, Result};

/// The most entries that are read, for each one in the file. Only huge options come near it.
const WORK_PER_ENTRY: usize = 64;

/// On a small board with no pieces at all, a central cell in each quarter may pass for one.
const MOST_FALSE_PIECES: usize = 4;

/// For each item, whether it is a piece: it is covered exactly once, shares options with over a
/// third of the items that are, and has no option to itself or in common with another piece.
pub(super) fn find(cover: &Cover, control: &Control) -> Result<Vec<bool>> {
    let (len, options) = (cover.items.len(), &cover.options);
    let mut is_piece = vec![false; len];
    let work: usize = options.iter().map(|entries| entries.len().pow(2)).sum();
    if cover.is_graph || work > WORK_PER_ENTRY * options.items().len() {
        return Ok(is_piece);
    }
    let is_once = |item: &usize| cover.items[*item].role == Role::ONCE;
    let once = |option: usize| options[option].iter().map(|e| e.item as usize).filter(is_once);
    let pairs = (0..options.len()).flat_map(|option| once(option).map(move |i| (i, option as u32)));
    let having = Lists::grouped(len, pairs);
    let partners = |item: usize| having[item].iter().flat_map(|&option| once(option as usize));
    let total = (0..len).filter(is_once).count();
    let (mut shared, mut met, mut candidates) = (vec![0u64; len], Vec::new(), Vec::new());
    for item in (0..len).filter(is_once) {
        control.check()?;
        for other in partners(item).filter(|&other| other != item) {
            met.extend((shared[other] == 0).then_some(other));
            shared[other] += 1;
        }
        let is_alone = having[item].iter().any(|&option| once(option as usize).nth(1).is_none());
        if 3 * met.len() > total && !is_alone {
            // A cell shares most of its options with a few near cells, and a piece spreads them
            // evenly. This is the number of partners that an even spread would take.
            let sum =
                |power| met.iter().map(|&other| (shared[other] as f64).powi(power)).sum::<f64>();
            candidates.push((Reverse((sum(1).powi(2) / sum(2)).to_bits()), item));
        }
        met.drain(..).for_each(|other| shared[other] = 0);
    }
    candidates.sort_unstable();
    // Pieces of two cells, like Langford's numbers, spread less than the cells do. That end of the
    // list also holds the corners of a board, so it is trusted only if it gives every option a piece.
    for most_false in [MOST_FALSE_PIECES, usize::MAX] {
        for &(_, item) in &candidates {
            is_piece[item] = partners(item).all(|other| !is_piece[other]);
        }
        let is_complete = (0..options.len()).all(|option| once(option).any(|item| is_piece[item]));
        if is_complete || is_piece.iter().filter(|&&is_piece| is_piece).count() > most_false {
            break;
        }
        is_piece.fill(false);
        candidates.reverse();
    }
    Ok(is_piece)
}
