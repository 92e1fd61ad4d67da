//! A graph, whose matchings are the solutions of a cover.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use num_rational::BigRational;
use num_traits::One;
use tilecount_bitboard::Copies;
use tilecount_search::{Error, Result};

use super::text::{counted, quoted};
use super::{Cover, Entry, Item, Kind, MAX_ITEMS, MAX_OPTIONS, Reading, Role};
use crate::read;

/// An undirected graph with labelled vertices and weighted edges. Edges may be parallel.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    labels: IndexSet<String, RandomState>,
    edges: Vec<[u32; 2]>,
    /// The edges whose weight is not 1, ascending.
    weights: Vec<(usize, BigRational)>,
    pub(super) notes: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Graph {
    /// The vertices `first`, `first + 1` and so on, with no edges yet.
    pub(super) fn numbered(first: usize, vertices: usize) -> Result<Self> {
        if vertices > MAX_ITEMS {
            return Err(too_many("vertices", MAX_ITEMS));
        }
        let labels = (first..first + vertices).map(|label| label.to_string()).collect();
        Ok(Self { labels, ..Self::default() })
    }

    /// The number of the vertex with this label, which is added if it is new.
    pub fn vertex(&mut self, label: &str) -> Result<u32> {
        let index = match self.labels.get_index_of(label) {
            Some(index) => index,
            None if self.labels.len() == MAX_ITEMS => return Err(too_many("vertices", MAX_ITEMS)),
            None => self.labels.insert_full(label.into()).0,
        };
        Ok(index as u32)
    }

    /// Joins two vertices, given by the numbers from [`Graph::vertex`]. A loop is refused.
    pub fn edge(&mut self, from: u32, to: u32, weight: Option<BigRational>) -> Result<()> {
        if from.max(to) as usize >= self.labels.len() {
            return Err(Error::input("an edge must join two of the graph's vertices"));
        }
        if from == to {
            let label = quoted(&self.labels[from as usize]);
            return Err(Error::input(format!("a loop at {label}: an edge must have two ends")));
        }
        if self.edges.len() == MAX_OPTIONS {
            return Err(too_many("edges", MAX_OPTIONS));
        }
        self.weights.extend(weight.filter(|w| !w.is_one()).map(|w| (self.edges.len(), w)));
        self.edges.push([from, to]);
        Ok(())
    }

    pub(super) fn labels(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.labels.iter().map(String::as_str)
    }

    pub(super) fn edges(&self) -> &[[u32; 2]] {
        &self.edges
    }

    /// The ways to cover its vertices by `tiles`: a list of `edge` and `vertex`, each perhaps with a
    /// limit as in `vertex=0..2`. The default, `edge`, gives the perfect matchings.
    pub fn cover(mut self, tiles: Option<&str>) -> Result<Reading> {
        self.warn_of_parallel_edges();
        let mut cover = Cover { is_graph: true, ..Cover::default() };
        let entry = |item| Entry { item, colour: 0 };
        for (name, copies) in kinds(tiles.unwrap_or("edge"))? {
            let first = cover.options.len();
            if name == "edge" {
                self.edges.iter().for_each(|ends| cover.options.push(ends.map(entry)));
            } else {
                (0..self.labels.len() as u32).for_each(|item| cover.options.push([entry(item)]));
            }
            cover.kinds.push(Kind { name, options: first..cover.options.len(), copies });
        }
        if cover.kinds[0].name == "edge" && !self.weights.is_empty() {
            let mut given = self.weights.into_iter().peekable();
            let weight = |option| {
                given.next_if(|&(edge, _)| edge == option).map_or_else(One::one, |(_, w)| w)
            };
            cover.weights = Some((0..cover.options.len()).map(weight).collect());
        }
        cover.items = self.labels.into_iter().map(|name| Item { name, role: Role::ONCE }).collect();
        Ok(Reading { cover, notes: self.notes, warnings: self.warnings })
    }

    fn warn_of_parallel_edges(&mut self) {
        let mut sorted: Vec<_> = self.edges.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        sorted.sort_unstable();
        let mut repeated = sorted.chunk_by(|a, b| a == b).filter(|copies| copies.len() > 1);
        let Some(first) = repeated.next() else { return };
        let [from, to] = first[0].map(|vertex| quoted(&self.labels[vertex as usize]));
        let others = match repeated.count() {
            0 => String::new(),
            count => format!(", as with {}", counted(count, "other edge", "other edges")),
        };
        self.warnings.push(format!(
            "the edge from {from} to {to} is given {} times{others}; each copy counts",
            first.len()
        ));
    }
}

fn too_many(things: &str, limit: usize) -> Error {
    Error::input(format!("the graph is past the limit of {limit} {things}"))
}

/// The kinds that `tiles` lists, edges first.
fn kinds(tiles: &str) -> Result<Vec<(&'static str, Copies)>> {
    let mut kinds: Vec<(&'static str, Copies)> = Vec::new();
    for entry in tiles.split(',').map(str::trim) {
        let refusal = |why| Error::input(format!("--tiles: {} {why}", quoted(entry)));
        let (name, limit) = entry.split_once('=').unwrap_or((entry, "0.."));
        let known = ["edge", "vertex"].into_iter().find(|k| k.eq_ignore_ascii_case(name.trim()));
        let name =
            known.ok_or_else(|| refusal("is no tile of a graph; those are edge and vertex"))?;
        if kinds.iter().any(|&(other, _)| other == name) {
            return Err(refusal("names a tile for the second time"));
        }
        let copies = read::copies(limit).filter(|c| c.max.is_none_or(|max| c.min <= max));
        let copies = copies.ok_or_else(|| refusal("needs a limit such as 2, 0..2 or 1.."))?;
        kinds.push((name, copies));
    }
    kinds.sort_by_key(|&(name, _)| name);
    Ok(kinds)
}
