//! Turns items into cells and budgets, and options into placements.

use foldhash::HashMap;
use tilecount_bitboard::Copies;
use tilecount_formats::cover::{Cover, Entry, Role};
use tilecount_search::problem::{Budget, BudgetId, Builder, CellId, Use};
use tilecount_search::{Control, Lists, Result, order};

use super::{Legend, pieces};

/// A cover on its way to a problem.
pub struct Lowering(Cover);

/// What an item has become.
#[derive(Clone, Copy)]
enum Target {
    Cell(CellId),
    /// A sum, or a need.
    Budget(BudgetId),
    /// Options with no colour count as one more colour, and `plain` lets at most one of them in.
    Coloured {
        colours: BudgetId,
        plain: Option<BudgetId>,
    },
    /// It rules nothing out.
    Free,
}

/// How the options use the items.
struct Usage {
    /// For each item, its options, and those of them that give it no colour.
    counts: Vec<(u32, u32)>,
    /// For each item, its different colours, with none as one of them.
    colour_counts: Vec<u32>,
    /// The colours of each item, numbered from 1.
    colours: HashMap<(u32, u32), u32>,
}

impl Lowering {
    /// For this cover.
    pub fn new(cover: Cover) -> Self {
        Self(cover)
    }

    /// A builder with every placement and the neighbours, but no weights or hints.
    pub fn finish(self, control: &Control) -> Result<(Builder, Legend)> {
        let cover = self.0;
        let entries = cover.options.items().len() + cover.options.len();
        let _memory = control.reserve(2 * cover.bytes() + 24 * entries as u64)?;
        let is_piece = pieces::find(&cover, control)?;
        let is_cell = |item: u32| {
            matches!(cover.items[item as usize].role, Role::Primary { min: 0 | 1, max: 1 })
                && !is_piece[item as usize]
        };
        let items: Vec<u32> = (0..cover.items.len() as u32).filter(|&item| is_cell(item)).collect();
        let is_homeless = |entries: &&[Entry]| !entries.iter().any(|entry| is_cell(entry.item));
        let cell_count = items.len() + cover.options.iter().filter(is_homeless).count();

        let mut builder = Builder::new(cell_count)?;
        let (usage, mut budget_items) = (Usage::of(&cover), Vec::new());
        let mut targets = vec![Target::Free; cover.items.len()];
        items.iter().zip(0..).for_each(|(&item, cell)| targets[item as usize] = Target::Cell(cell));
        for item in (0..cover.items.len()).filter(|&item| !is_cell(item as u32)) {
            let mut add = |budget| {
                budget_items.push(Some(item as u32));
                builder.budget(budget)
            };
            targets[item] = usage.target(item, cover.items[item].role, &mut add)?;
        }
        let mut limited = Vec::new();
        for kind in cover.kinds.iter().filter(|kind| kind.copies != Copies::UNLIMITED) {
            let sizes = kind.options.clone().map(|option| cover.options[option].len());
            let fitting = cell_count / sizes.min().filter(|_| cover.is_graph).unwrap_or(1);
            let (Copies { min, max }, most) = (kind.copies, fitting.min(kind.options.len()) as u32);
            let budget = Budget::sum(min.min(most + 1), max.map_or(most, |max| max.min(most)));
            limited.push((builder.budget(budget)?, &kind.options));
        }

        let (mut options, mut covers) = (Vec::new(), Lists::default());
        let (mut cells, mut uses, mut private) = (Vec::new(), Vec::new(), items.len() as CellId);
        for (option, entries) in cover.options.iter().enumerate() {
            if option % 4096 == 0 {
                control.check()?;
            }
            for &Entry { item, colour } in entries {
                match targets[item as usize] {
                    Target::Cell(cell) => cells.push(cell),
                    Target::Budget(budget) => uses.push(Use { budget, amount: 1 }),
                    Target::Coloured { colours, plain } => {
                        uses.push(Use { budget: colours, amount: usage.colours[&(item, colour)] });
                        let plain = plain.filter(|_| colour == 0);
                        uses.extend(plain.map(|budget| Use { budget, amount: 1 }));
                    }
                    Target::Free => {}
                }
            }
            let limits = limited.iter().filter(|(_, options)| options.contains(&option));
            uses.extend(limits.map(|&(budget, _)| Use { budget, amount: 1 }));
            if cells.is_empty() {
                cells.push(private);
                private += 1;
            }
            options.extend(builder.place(&cells, &uses)?.map(|_| option as u32));
            covers.push(cells.drain(..));
            uses.clear();
        }
        let mut placement_count = options.len();
        for cell in 0..cell_count {
            if items.get(cell).is_none_or(|&item| cover.items[item as usize].role != Role::ONCE) {
                builder.place(&[cell as CellId], &[])?;
                placement_count += 1;
            }
        }
        builder.neighbours(order::adjacency(cell_count, &covers, control)?);
        Ok((builder, Legend { cover, options, items, budget_items, placement_count }))
    }
}

impl Usage {
    fn of(cover: &Cover) -> Self {
        let len = cover.items.len();
        let (mut counts, mut colour_counts) = (vec![(0, 0); len], vec![0; len]);
        let mut colours = HashMap::default();
        for &Entry { item, colour } in cover.options.items() {
            counts[item as usize].0 += 1;
            counts[item as usize].1 += u32::from(colour == 0);
            if cover.items[item as usize].role == Role::Secondary {
                colours.entry((item, colour)).or_insert_with(|| {
                    colour_counts[item as usize] += 1;
                    colour_counts[item as usize]
                });
            }
        }
        Self { counts, colour_counts, colours }
    }

    /// The fewest and narrowest budgets that say what `role` does. Each bit multiplies the states.
    fn target(
        &self,
        item: usize,
        role: Role,
        add: &mut impl FnMut(Budget) -> Result<BudgetId>,
    ) -> Result<Target> {
        let ((uses, plain), colours) = (self.counts[item], self.colour_counts[item]);
        let (min, max) = match role {
            Role::Primary { min, max } => (min, max),
            Role::Secondary if plain == uses => (0, 1),
            Role::Secondary if colours == 1 => return Ok(Target::Free),
            Role::Secondary => {
                let colours = add(Budget::shared(colours))?;
                let plain = (plain > 1).then(|| add(Budget::sum(0, 1))).transpose()?;
                return Ok(Target::Coloured { colours, plain });
            }
        };
        Ok(match min {
            0 if max >= uses => Target::Free,
            1 if max >= uses && max > 1 => Target::Budget(add(Budget::NEED)?),
            _ => Target::Budget(add(Budget::sum(min.min(uses + 1), max.min(uses)))?),
        })
    }
}
