//! Named items, and the options that cover them.

use foldhash::HashMap;
use tilecount_bitboard::Copies;
use tilecount_search::problem::Factors;
use tilecount_search::{Error, Lists, Result};

use super::text::{counted, quoted};

/// An exact cover in Knuth's sense. A solution is a set of options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cover {
    /// Whether the items are a graph's vertices.
    pub is_graph: bool,
    /// What is to be covered.
    pub items: Vec<Item>,
    /// For each option, its distinct items as they were given. At least one is primary.
    pub options: Lists<Entry>,
    /// The names of the colours. Colour `c` is `colours[c - 1]`.
    pub colours: Vec<String>,
    /// The options in runs, one for each kind.
    pub kinds: Vec<Kind>,
    /// A weight for each option, unless all are 1.
    pub weights: Option<Factors>,
}

/// A vertex, or an item of a DLX file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// Its label.
    pub name: String,
    /// How it must be covered.
    pub role: Role,
}

/// How an item must be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// By a number of options within these bounds.
    Primary {
        /// The fewest.
        min: u32,
        /// The most.
        max: u32,
    },
    /// By at most one option, or by any number that give it the same colour.
    Secondary,
}

impl Role {
    /// Covered exactly once.
    pub const ONCE: Self = Self::Primary { min: 1, max: 1 };
}

/// An item within an option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// An index in [`Cover::items`].
    pub item: u32,
    /// From 1, or 0 for none.
    pub colour: u32,
}

/// Options that a selector can name: `edge` and `vertex` in a graph, and `option` in a DLX file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kind {
    /// What selectors call them.
    pub name: &'static str,
    /// Their indexes in [`Cover::options`].
    pub options: std::ops::Range<usize>,
    /// How many of them a solution has.
    pub copies: Copies,
}

impl Cover {
    /// The index in [`Cover::kinds`] of an option's kind.
    pub fn kind_of(&self, option: usize) -> usize {
        self.kinds.partition_point(|kind| kind.options.end <= option)
    }

    /// An option as a DLX file has it: `p q x:red`.
    pub fn option_text(&self, option: usize) -> String {
        let word = |&Entry { item, colour }: &Entry| {
            let name = &self.items[item as usize].name;
            match colour {
                0 => name.clone(),
                _ => format!("{name}:{}", self.colours[colour as usize - 1]),
            }
        };
        self.options[option].iter().map(word).collect::<Vec<_>>().join(" ")
    }

    /// Its size in words, such as `60 vertices, 90 edges`.
    pub fn describe(&self) -> String {
        let weighted = if self.weights.is_some() { ", weighted" } else { "" };
        if self.is_graph {
            let edges = self.options.iter().filter(|ends| ends.len() == 2).count();
            let vertices = counted(self.items.len(), "vertex", "vertices");
            return format!("{vertices}, {}{weighted}", counted(edges, "edge", "edges"));
        }
        let secondary = self.items.iter().filter(|item| item.role == Role::Secondary).count();
        let primary = counted(self.items.len() - secondary, "primary item", "primary items");
        let options = counted(self.options.len(), "option", "options");
        format!("{primary}, {secondary} secondary, {options}{weighted}")
    }

    /// Lets the items in `list`, or `all`, stay uncovered.
    pub fn make_optional(&mut self, list: &str) -> Result<()> {
        let named = self.named(list)?;
        for (item, _) in self.items.iter_mut().zip(named).filter(|&(_, is_named)| is_named) {
            if let Role::Primary { min, .. } = &mut item.role {
                *min = 0;
            }
        }
        Ok(())
    }

    /// Takes out the items in `list`, and the options that have any of them.
    pub fn remove(&mut self, list: &str) -> Result<()> {
        let is_gone = self.named(list)?;
        let mut numbers = Vec::with_capacity(is_gone.len());
        for (item, &is_gone) in std::mem::take(&mut self.items).into_iter().zip(&is_gone) {
            numbers.push(self.items.len() as u32);
            self.items.extend((!is_gone).then_some(item));
        }
        let stays =
            |option: &usize| self.options[*option].iter().all(|e| !is_gone[e.item as usize]);
        let kept: Vec<usize> = (0..self.options.len()).filter(stays).collect();
        let renumbered = |entry: &Entry| Entry { item: numbers[entry.item as usize], ..*entry };
        self.options = kept.iter().map(|&old| self.options[old].iter().map(renumbered)).collect();
        if let Some(weights) = &mut self.weights {
            *weights = kept.iter().map(|&old| weights.of(old).clone()).collect();
        }
        let new_index = |old: usize| kept.partition_point(|&option| option < old);
        for kind in &mut self.kinds {
            kind.options = new_index(kind.options.start)..new_index(kind.options.end);
        }
        Ok(())
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> u64 {
        let names = self.items.iter().map(|item| size_of::<Item>() + item.name.len().max(32));
        (names.sum::<usize>() + self.options.bytes() + 4 * self.options.len()) as u64
    }

    /// For each item, whether `list` names it. Labels are written as in an edge list.
    fn named(&self, list: &str) -> Result<Vec<bool>> {
        let indexes: HashMap<&str, usize> =
            self.items.iter().map(|item| &*item.name).zip(0..).collect();
        let mut is_named = vec![false; self.items.len()];
        for name in super::text::fields(list, None) {
            match indexes.get(name) {
                Some(&index) => is_named[index] = true,
                None if name == "all" => is_named.fill(true),
                None => {
                    let noun = if self.is_graph { "vertex" } else { "item" };
                    return Err(Error::input(format!("no {noun} is called {}", quoted(name))));
                }
            }
        }
        Ok(is_named)
    }
}
