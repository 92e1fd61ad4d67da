//! A strip's transfer matrix, as a graph of states with a layer for each step.
//!
//! The frontier engine knows the states at each cut of one board. A proof needs those at all cuts
//! of all lengths together, so this graph follows the period round until nothing new turns up.

use indexmap::IndexSet;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};
use tilecount_search::{Control, Error, Reservation, Result};

use super::slices::{Counter, Move, Pattern, Step, THROUGHOUT};
use crate::sequence::Residues;

/// The open counters that are not zero, ascending.
type State = Vec<(Counter, u32)>;

/// From a state, to a state of the next layer, by a move. Move 0 lays nothing.
type Edge = [u32; 3];

/// One step between two layers.
struct Link {
    from: usize,
    to: usize,
    weights: Vec<BigRational>,
    edges: Vec<Edge>,
}

/// The counts of a strip, from its shortest length on, as `u Mⁿ v`.
pub(super) struct Transfer {
    /// Those of the head, of the period and of the tail. Only live states have edges.
    links: [Vec<Link>; 3],
    /// The number of live states in each layer.
    sizes: Vec<usize>,
    _memory: Reservation,
}

impl Transfer {
    /// `None` if that takes more than `most` states, live or not, in all layers.
    pub fn new(pattern: &Pattern, most: usize, control: &Control) -> Result<Option<Self>> {
        let parts = [&pattern.head[..], std::slice::from_ref(&pattern.period), &pattern.tail];
        let steps = parts.map(|slices| {
            let ends = |slice: &Vec<Step>| (1..=slice.len()).rev().map(|left| left == 1);
            slices.iter().flat_map(|slice| slice.iter().zip(ends(slice))).collect::<Vec<_>>()
        });
        // The period runs from the head's last layer round to it again, and the tail leaves it.
        let (hub, mut count) = (steps[0].len(), 1);
        let mut links = [0, 1, 2].map(|part| {
            let mut at = if part == 0 { 0 } else { hub };
            let link = |&(step, ends_slice): &(&Step, bool)| {
                let to = if part == 1 && ends_slice { hub } else { count };
                count += usize::from(to == count);
                let laid = step.moves.iter().map(|one| one.weight.clone());
                let weights = [BigRational::one()].into_iter().chain(laid).collect();
                Link { from: std::mem::replace(&mut at, to), to, weights, edges: Vec::new() }
            };
            steps[part].iter().map(link).collect::<Vec<_>>()
        });
        let mut layers = vec![IndexSet::<State, foldhash::fast::RandomState>::default(); count];
        layers[0].insert(Vec::new());
        let (mut memory, mut states) = (control.reserve(0)?, 0);
        for (links, steps) in links.iter_mut().zip(&steps) {
            let mut followed = vec![0; links.len()];
            while links.iter().zip(&followed).any(|(link, &done)| done < layers[link.from].len()) {
                for ((link, &(step, ends_slice)), done) in
                    links.iter_mut().zip(steps).zip(&mut followed)
                {
                    while let Some(state) = layers[link.from].get_index(*done).cloned() {
                        control.check()?;
                        let before = link.edges.len();
                        let moves = [None].into_iter().chain(step.moves.iter().map(Some));
                        for (laid, number) in moves.zip(0..) {
                            let Some(next) = after(&state, laid, step, ends_slice) else {
                                continue;
                            };
                            let to = layers[link.to].insert_full(next).0;
                            link.edges.push([*done as u32, to as u32, number]);
                        }
                        (*done, states) = (*done + 1, states + 1);
                        // Tables and lists grow by doubling.
                        let edges = (link.edges.len() - before) * size_of::<Edge>();
                        memory.grow(2 * (48 + size_of_val(&state[..]) + edges) as u64)?;
                        if states > most {
                            return Ok(None);
                        }
                    }
                }
            }
        }
        let mut is_live: Vec<_> = layers.iter().map(|layer| vec![false; layer.len()]).collect();
        let last = links[2].last().map_or(hub, |link| link.to);
        let is_met =
            |state: &State| pattern.totals.iter().all(|&(of, min)| total(state, of) >= min);
        let accepted: Vec<bool> = layers[last].iter().map(is_met).collect();
        // A last link gathers the accepted states in one.
        let edges = (0..).zip(accepted).filter(|(_, is)| *is).map(|(at, _)| [at, 0, 0]).collect();
        links[2].push(Link { from: last, to: count, weights: vec![One::one()], edges });
        is_live.push(vec![true]);
        let sizes = keep_live(&mut links, is_live, control)?;
        Ok(Some(Self { links, sizes, _memory: memory }))
    }

    /// The same with each weight replaced by a whole number that is congruent to it.
    pub fn with_whole_weights(mut self, modulus: &BigUint) -> Result<Self> {
        let modulus = BigInt::from(modulus.clone());
        let weights = self.links.iter_mut().flatten().flat_map(|link| &mut link.weights);
        for weight in weights.filter(|weight| !weight.is_integer()) {
            let inverse = weight.denom().modinv(&modulus).ok_or_else(|| {
                Error::input(format!("the weight {weight} has no remainder modulo {modulus}"))
            })?;
            *weight = (weight.numer() * inverse % &modulus).into();
        }
        Ok(self)
    }

    /// The first terms, in numbers that `number` makes and `add_product` adds a product to.
    fn walk<T: Clone>(
        &self,
        count: usize,
        number: impl Fn(&BigInt) -> T,
        add_product: impl Fn(&mut T, &T, &T),
        control: &Control,
    ) -> Result<Vec<T>> {
        let weights = |link: &Link| link.weights.iter().map(|it| number(it.numer())).collect();
        let weights =
            self.links.each_ref().map(|links| links.iter().map(weights).collect::<Vec<Vec<T>>>());
        let zero = number(&BigInt::ZERO);
        let through = |part: usize, mut counts: Vec<T>, is_backward: bool| {
            let mut links: Vec<_> = self.links[part].iter().zip(&weights[part]).collect();
            if is_backward {
                links.reverse();
            }
            for (link, weights) in links {
                control.check()?;
                let size = self.sizes[if is_backward { link.from } else { link.to }];
                let mut next = vec![zero.clone(); size];
                for &[from, to, laid] in &link.edges {
                    let (from, to) = if is_backward { (to, from) } else { (from, to) };
                    add_product(
                        &mut next[to as usize],
                        &counts[from as usize],
                        &weights[laid as usize],
                    );
                }
                counts = next;
            }
            Result::<_>::Ok(counts)
        };
        // Every state is reached from the first, so that one is live if any is.
        let first_of = |size| (0..size).map(|state| number(&u8::from(state == 0).into())).collect();
        let mut counts = through(0, first_of(self.sizes[0]), false)?;
        let endings = through(2, first_of(1), true)?;
        let mut terms = vec![zero.clone(); count];
        for term in &mut terms {
            counts.iter().zip(&endings).for_each(|(ways, ends)| add_product(term, ways, ends));
            counts = through(1, counts, false)?;
        }
        Ok(terms)
    }
}

/// The weights must be whole.
impl Residues for Transfer {
    fn dimension(&self) -> usize {
        self.sizes[self.links[1][0].from]
    }

    fn growth_bits(&self) -> u64 {
        let most =
            |link: &Link| link.weights.iter().map(|it| it.numer().magnitude()).sum::<BigUint>();
        self.links[1].iter().map(|link| most(link).bits()).sum()
    }

    fn terms(&self, count: usize, modulus: &BigUint, control: &Control) -> Result<Vec<BigUint>> {
        let signed = BigInt::from(modulus.clone());
        let reduced = |number: &BigInt| number.mod_floor(&signed).into_parts().1;
        let Some(word) = modulus.to_u64() else {
            let add_product = |sum: &mut BigUint, a: &_, b: &_| *sum = (a * b + &*sum) % modulus;
            return self.walk(count, reduced, add_product, control);
        };
        let add_product = |sum: &mut u64, &a: &u64, &b: &u64| {
            *sum = match b {
                1 if *sum >= word - a => *sum - (word - a),
                1 => *sum + a,
                _ => ((u128::from(a) * u128::from(b) + u128::from(*sum)) % u128::from(word)) as u64,
            }
        };
        let number = |number: &BigInt| reduced(number).to_u64().expect("it is below a word");
        Ok(self.walk(count, number, add_product, control)?.into_iter().map(Into::into).collect())
    }
}

fn total(state: &State, counter: Counter) -> u32 {
    state.binary_search_by_key(&counter, |entry| entry.0).map_or(0, |at| state[at].1)
}

/// The state after a step that lays this tile, or none, if the limits allow that.
fn after(state: &State, laid: Option<&Move>, step: &Step, ends_slice: bool) -> Option<State> {
    let uses = laid.map_or(&[][..], |laid| &laid.uses);
    let added = |&(counter, limits, amount): &(_, tilecount_search::problem::Budget, _)| {
        Some((counter, limits.after(total(state, counter), amount)?))
    };
    let mut next: State = uses.iter().map(added).collect::<Option<_>>()?;
    // The sort is stable, so the new total of a counter is the one that stays.
    next.extend(state);
    next.sort_by_key(|entry| entry.0);
    next.dedup_by_key(|entry| entry.0);
    if step.closings.iter().any(|&(counter, min)| total(&next, counter) < min) {
        return None;
    }
    next.retain(|entry| step.closings.iter().all(|closing| closing.0 != entry.0));
    for (counter, _) in next.iter_mut().filter(|entry| ends_slice && entry.0.ahead != THROUGHOUT) {
        counter.ahead = counter.ahead.checked_sub(1)?;
    }
    Some(next)
}

/// Drops the states that lead to no live one, and numbers the rest afresh. Returns how many are left
/// in each layer.
fn keep_live(
    links: &mut [Vec<Link>; 3],
    mut is_live: Vec<Vec<bool>>,
    control: &Control,
) -> Result<Vec<usize>> {
    let mut has_news = true;
    while std::mem::take(&mut has_news) {
        for link in links.iter().flatten().rev() {
            control.check()?;
            for &[from, to, _] in link.edges.iter().rev() {
                if is_live[link.to][to as usize] {
                    has_news |= !std::mem::replace(&mut is_live[link.from][from as usize], true);
                }
            }
        }
    }
    let numbered = |layer: &Vec<bool>| {
        let mut next = 0..;
        layer.iter().map(|&is_live| is_live.then(|| next.next()).flatten()).collect()
    };
    let numbers: Vec<Vec<Option<u32>>> = is_live.iter().map(numbered).collect();
    for link in links.iter_mut().flatten() {
        let renumbered = |&[from, to, laid]: &Edge| {
            Some([numbers[link.from][from as usize]?, numbers[link.to][to as usize]?, laid])
        };
        link.edges = link.edges.iter().filter_map(renumbered).collect();
    }
    Ok(numbers.iter().map(|layer| layer.iter().flatten().count()).collect())
}
