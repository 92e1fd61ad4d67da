//! Knuth's text form, as his programs DLX1 to DLX3 read it.
//!
//! The first line names the items: the primary ones, perhaps with bounds as in `2:3|name`, then `|`
//! and the secondary ones. Each further line is an option, in which a secondary item may have a
//! colour, as in `name:red`. A line that starts with `|` is a comment.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use tilecount_bitboard::Copies;
use tilecount_search::{Control, Error, Result};

use super::text::{Line, check_decoded, counted, fault, fault_at, lines, number, quoted, reserve};
use super::{Cover, Entry, Item, Kind, MAX_ITEMS, MAX_OPTIONS, Reading, Role};

type Names<'a> = IndexSet<&'a str, RandomState>;

pub(super) fn read(text: &str, control: &Control) -> Result<Reading> {
    let _memory = reserve(text, control)?;
    let is_comment = |line: &Line| line.text.trim_start().starts_with('|');
    let mut lines = lines(text, control).filter(|line| !line.as_ref().is_ok_and(is_comment));
    let head = lines.next().ok_or_else(|| Error::input("there is no line of items in it"))??;
    let (names, roles) = items(&head)?;
    let (mut cover, mut colours) = (Cover::default(), Names::default());
    let (mut entries, mut dropped) = (Vec::new(), Vec::new());
    let mut last_line_of = vec![0; names.len()];
    for line in lines {
        let line = line?;
        for word in line.text.split_whitespace() {
            check_decoded(&line, word)?;
            let (name, colour) = word.split_once(':').map_or((word, None), |(n, c)| (n, Some(c)));
            let refusal = |why: &str| fault_at(&line, word, format!("{} {why}", quoted(name)));
            let Some(item) = names.get_index_of(name) else {
                return Err(refusal(&format!("is not among the items on line {}", head.number)));
            };
            if std::mem::replace(&mut last_line_of[item], line.number) == line.number {
                return Err(refusal("is in this option twice"));
            }
            let colour = match colour {
                None => 0,
                Some(_) if roles[item] != Role::Secondary => {
                    return Err(refusal("is a primary item, and so cannot have a colour"));
                }
                Some("") => return Err(refusal("needs a colour after its colon")),
                Some(colour) => colours.insert_full(colour).0 as u32 + 1,
            };
            entries.push(Entry { item: item as u32, colour });
        }
        if entries.iter().all(|entry| roles[entry.item as usize] == Role::Secondary) {
            dropped.push(line.number);
        } else if cover.options.len() == MAX_OPTIONS {
            return Err(fault(&line, format!("this is past the limit of {MAX_OPTIONS} options")));
        } else {
            cover.options.push(entries.iter().copied());
        }
        entries.clear();
    }
    let mut warnings = Vec::new();
    if let [first, ..] = dropped[..] {
        let options = counted(dropped.len(), "option", "options");
        warnings.push(format!("dropped {options} with no primary item, the first on line {first}"));
    }
    let item = |(&name, role): (&&str, Role)| Item { name: name.into(), role };
    cover.items = names.iter().zip(roles).map(item).collect();
    cover.colours = colours.into_iter().map(String::from).collect();
    let options = 0..cover.options.len();
    cover.kinds = vec![Kind { name: "option", options, copies: Copies::UNLIMITED }];
    Ok(Reading { cover, notes: Vec::new(), warnings })
}

fn items<'a>(line: &Line<'a>) -> Result<(Names<'a>, Vec<Role>)> {
    let (mut names, mut roles, mut is_secondary) = (Names::default(), Vec::new(), false);
    for word in line.text.split_whitespace() {
        check_decoded(line, word)?;
        let refusal = |why: &str| fault_at(line, word, format!("{} {why}", quoted(word)));
        let (name, role) = match (word.split_once('|'), is_secondary) {
            (Some(("", "")), false) => {
                is_secondary = true;
                continue;
            }
            (Some(("", "")), true) => return Err(refusal("may stand only once among the items")),
            (Some(_), true) => return Err(refusal("is secondary, and so cannot have bounds")),
            (Some((text, name)), false) => (name, bounds(text).map_err(refusal)?),
            (None, true) => (word, Role::Secondary),
            (None, false) => (word, Role::ONCE),
        };
        if name.is_empty() || name.contains([':', '|']) {
            return Err(refusal("needs a name without `:` or `|`"));
        }
        if !names.insert(name) {
            return Err(refusal("names an item for the second time"));
        }
        if names.len() > MAX_ITEMS {
            return Err(refusal(&format!("is past the limit of {MAX_ITEMS} items")));
        }
        roles.push(role);
    }
    Ok((names, roles))
}

/// `2:3` or `2`. A bound past the number of options is as good as any larger one, so it saturates.
fn bounds(text: &str) -> Result<Role, &'static str> {
    let (min, max) = text.split_once(':').unwrap_or((text, text));
    let clamped = |bound: usize| bound.min(MAX_OPTIONS + 1) as u32;
    match number(min).zip(number(max)) {
        Some((min, max)) if min <= max => {
            Ok(Role::Primary { min: clamped(min), max: clamped(max) })
        }
        Some(_) => Err("has a lower bound above its upper bound"),
        None => Err("needs bounds such as 2|name or 1:3|name, or spaces round a lone |"),
    }
}
