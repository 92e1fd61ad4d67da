//! Random covers and graphs, each with a count that tries every set of options.

use num_rational::BigRational;
use rand::seq::{IndexedRandom, index};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The text of a DLX file with bounds and colours, and the number of its solutions.
pub fn dlx(seed: u64) -> (String, u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let ranges = [(1, 1), (1, 1), (1, 1), (1, 1), (0, 1), (0, 2), (1, 2), (2, 2), (1, 99), (0, 99)];
    let choices = &ranges[..if seed.is_multiple_of(2) { 1 } else { ranges.len() }];
    let (primary, secondary) = (random.random_range(1..=5), random.random_range(0..=3));
    let bounds: Vec<(usize, usize)> =
        (0..primary).map(|_| *choices.choose(&mut random).unwrap()).collect();
    let option = |_| {
        let size = random.random_range(1..=3.min(primary + secondary));
        let items = index::sample(&mut random, primary + secondary, size);
        let mut colour = || *["", "", ":A", ":B", ":red"].choose(&mut random).unwrap();
        items.iter().map(|item| (item, if item < primary { "" } else { colour() })).collect()
    };
    let options: Vec<Vec<(usize, &str)>> = (0..4 + seed % 8).map(option).collect();

    let items =
        bounds.iter().enumerate().map(|(item, &(min, max))| format!("{min}:{max}|i{item} "));
    let mut text: String = items.collect::<String>().replace("1:1|", "") + "|";
    text.extend((primary..primary + secondary).map(|item| format!(" i{item}")));
    for option in &options {
        text.push('\n');
        text.extend(option.iter().map(|(item, colour)| format!("i{item}{colour} ")));
    }

    let kept: Vec<_> =
        options.iter().filter(|option| option.iter().any(|e| e.0 < primary)).collect();
    let is_solution = |set: &u32| {
        (0..primary + secondary).all(|item| {
            let chosen = members(*set).flat_map(|option| kept[option]);
            let mut colours = chosen.filter(|entry| entry.0 == item).map(|entry| entry.1);
            match bounds.get(item) {
                Some(&(min, max)) => (min..=max).contains(&colours.count()),
                None => colours.next().is_none_or(|a| colours.all(|b| a == b && !a.is_empty())),
            }
        })
    };
    (text, (0..1 << kept.len()).filter(is_solution).count() as u64)
}

/// A small graph. Each edge has its ends, the lesser first, and a weight.
pub struct Graph {
    pub order: usize,
    pub edges: Vec<(usize, usize, BigRational)>,
}

impl Graph {
    /// One in three has weights, and may then have parallel edges.
    pub fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (order, is_plain) =
            (*[2, 4, 5, 6, 6, 8].choose(&mut random).unwrap(), !seed.is_multiple_of(3));
        let edge = |_| {
            let ends = index::sample(&mut random, order, 2).into_vec();
            let weights = if is_plain { &["1"][..] } else { &["1", "2", "-1", "3/2", "0"] };
            let weight = weights.choose(&mut random).unwrap().parse().unwrap();
            (ends[0].min(ends[1]), ends[0].max(ends[1]), weight)
        };
        let mut edges: Vec<_> = (0..11).map(edge).collect();
        if is_plain {
            edges.sort();
            edges.dedup();
        }
        Self { order, edges }
    }

    /// The sum over the matchings that leave at most `spare` vertices out.
    pub fn matchings(&self, spare: usize) -> BigRational {
        let is_matching = |set: &u32| {
            let ends =
                members(*set).map(|edge| 1u32 << self.edges[edge].0 | 1 << self.edges[edge].1);
            let covered = ends.fold(0, |all, ends| all | ends).count_ones();
            covered == 2 * set.count_ones() && covered as usize + spare >= self.order
        };
        let weight = |set| members(set).map(|edge| &self.edges[edge].2).product::<BigRational>();
        (0..1 << self.edges.len()).filter(is_matching).map(weight).sum()
    }

    pub fn dimacs(&self) -> String {
        let edges =
            self.edges.iter().map(|(a, b, weight)| format!("e {} {} {weight}\n", a + 1, b + 1));
        format!(
            "c random\np edge {} {}\n{}",
            self.order,
            self.edges.len(),
            edges.collect::<String>()
        )
    }

    /// Unless a vertex has no edge.
    pub fn edge_list(&self) -> Option<String> {
        let is_named = |vertex| self.edges.iter().any(|&(a, b, _)| a == vertex || b == vertex);
        let edges = self.edges.iter().map(|(a, b, weight)| format!("n{b} n{a} {weight}\n"));
        (0..self.order).all(is_named).then(|| edges.collect())
    }

    /// With no weights or parallel edges.
    pub fn graph6(&self) -> String {
        let pairs = (0..self.order).flat_map(|b| (0..b).map(move |a| (a, b)));
        let bits: Vec<bool> =
            pairs.map(|ends| self.edges.iter().any(|e| (e.0, e.1) == ends)).collect();
        let six =
            |bits: &[bool]| bits.iter().zip(0..).map(|(&bit, k)| u8::from(bit) << (5 - k)).sum();
        let values = [self.order as u8].into_iter().chain(bits.chunks(6).map(six));
        values.map(|value| char::from(value + 63)).collect()
    }
}

fn members(set: u32) -> impl Iterator<Item = usize> {
    (0..u32::BITS - set.leading_zeros()).filter(move |at| set >> at & 1 == 1).map(|at| at as usize)
}
