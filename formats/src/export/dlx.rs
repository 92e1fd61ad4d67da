//! Items and options, as Knuth's DLX programs read them.

use std::io::{self, Write};

use foldhash::HashSet;
use tilecount_search::problem::{Budget, BudgetKind, CellId};
use tilecount_search::{Error, Result};

use super::Export;

/// Knuth's programs read names of up to this many bytes.
const LONGEST_NAME: usize = 8;

/// And this many items, unless they are compiled for more.
const MOST_ITEMS: usize = 100_000;

/// They take a colour to be one character.
const COLOURS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// The items, as the first line declares them.
pub(super) struct Items {
    /// Whether the cells go by their numbers, since their names will not do.
    is_numbered: bool,
    primary: Vec<String>,
    secondary: Vec<String>,
}

/// Bounds other than 1 are multiplicities, which only DLX3 reads.
pub(super) fn items(export: &Export, warn: &mut dyn FnMut(String)) -> Result<Items> {
    let (mut primary, mut secondary) = (Vec::new(), Vec::new());
    for (index, (Budget { min, max, kind }, draws)) in export.budgets().enumerate() {
        let name = format!("b{index:x}");
        let is_coloured = kind == BudgetKind::Shared && min == 0;
        if !is_coloured && draws.iter().any(|&(_, amount)| amount > 1) {
            return Err(Error::input(
                "DLX cannot state a limit that one tile counts towards twice, as with --total cells, \
                 or --tatami for a tile that touches itself at a corner; use cnf or opb",
            ));
        }
        if is_coloured && max as usize > COLOURS.len() {
            warn(format!("item {name} has more colours than Knuth's programs have characters"));
        }
        match (min, max) {
            // No option names a budget that cannot be met, so there is no solution.
            _ if min > max => primary.push(name),
            (0, 0) => {}
            _ if is_coloured => secondary.push(name),
            _ if kind == BudgetKind::Shared => {
                primary.push(format!("1:{}|{name}", draws.len().max(1)));
            }
            (0, 1) => secondary.push(name),
            (1, 1) => primary.push(name),
            _ => primary.push(format!("{min}:{max}|{name}")),
        }
    }
    let count = export.covering.len() + primary.len() + secondary.len();
    if count > MOST_ITEMS {
        warn(format!("there are {count} items, and Knuth's programs are built for {MOST_ITEMS}"));
    }
    Ok(Items { is_numbered: !has_usable_names(export), primary, secondary })
}

fn has_usable_names(export: &Export) -> bool {
    let is_budget = |name: &str| {
        let index = name.strip_prefix('b').and_then(|hex| usize::from_str_radix(hex, 16).ok());
        index.is_some_and(|index| index < export.drawing.len())
    };
    let mut seen = HashSet::default();
    (0..export.covering.len() as CellId).map(|cell| export.names.cell(cell)).all(|name| {
        let mut packed = [0; LONGEST_NAME];
        packed.iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
        (1..=LONGEST_NAME).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_graphic() && !b":|".contains(&byte))
            && !is_budget(&name)
            && seen.insert(packed)
    })
}

pub(super) fn write(export: &Export, items: &Items, out: &mut impl Write) -> io::Result<()> {
    let problem = export.problem;
    if problem.cell_count() == 0 && items.primary.is_empty() {
        // There must be an item, and the empty board has one tiling.
        return writeln!(out, "empty\nempty");
    }
    let name = |cell| if items.is_numbered { format!("{cell}") } else { export.names.cell(cell) };
    let bar = (!items.secondary.is_empty()).then(|| "|".to_string());
    let budgets = items.primary.iter().chain(&bar).chain(&items.secondary).cloned();
    write_line((0..problem.cell_count() as CellId).map(name).chain(budgets), out)?;
    for (cells, uses) in problem.covers().iter().zip(problem.uses().iter()) {
        let budgets = uses.iter().filter_map(|taken| {
            let Budget { min, max, kind } = problem.budgets()[taken.budget as usize];
            let colour = match (kind, min, COLOURS.get(taken.amount as usize - 1)) {
                (BudgetKind::Shared, 0, Some(&letter)) => format!(":{}", char::from(letter)),
                (BudgetKind::Shared, 0, None) => format!(":{}", taken.amount),
                _ => String::new(),
            };
            (min <= max).then(|| format!("b{:x}{colour}", taken.budget))
        });
        write_line(cells.iter().copied().map(name).chain(budgets), out)?;
    }
    Ok(())
}

fn write_line(words: impl Iterator<Item = String>, out: &mut impl Write) -> io::Result<()> {
    for (index, word) in words.enumerate() {
        write!(out, "{}{word}", if index == 0 { "" } else { " " })?;
    }
    writeln!(out)
}
