//! The states of the search between two cells, and how one layer feeds the next.
//!
//! A state is a set of frontier edges that the tour uses, and a pattern that pairs them. Each set
//! has a block of counts, one for every pattern of its size that occurs in the layer. On open
//! ground nearly all of those combinations are reached, so only sets and patterns are ever hashed,
//! never states.

use foldhash::HashMap;

use super::Goal;
use super::patterns::{Effect, Passage, Patterns, Side};
use super::scan::{Mask, Plug, Step};
use tilecount_search::problem::PlacementId;
use tilecount_search::{Control, Lists, Reservation, Result};

/// In a map, a pattern that leads nowhere.
pub(super) const DEAD: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Block {
    edges: Mask,
    /// How many ends of the tour may yet lie at cells that were not named.
    spare_ends: u8,
}

impl Block {
    /// Blocks of one group have the same patterns.
    fn group(self) -> usize {
        self.edges.count_ones() as usize * 3 + self.spare_ends as usize
    }
}

/// The states on one frontier.
pub(super) struct Layer {
    blocks: Vec<Block>,
    groups: Vec<Patterns>,
    memory: Reservation,
}

/// A block of the old layer, as it adds to one of the new.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// The block's first state.
    pub(super) source: usize,
    /// An index in [`Flow::maps`].
    pub(super) map: u32,
    /// Which of [`Flow::edges`] the tour takes, a bit each.
    pub(super) taken: u32,
}

/// How the counts of a layer follow from those of the layer before.
pub(super) struct Flow {
    /// For each block, its first state; then the number of states.
    pub(super) starts: Vec<usize>,
    /// For each block, what adds to it.
    pub(super) links: Lists<Link>,
    /// For each old pattern, the new one.
    pub(super) maps: Vec<Vec<u32>>,
    /// The edges from the cell between the layers to later ones.
    pub(super) edges: Vec<PlacementId>,
    _memory: Reservation,
}

impl Layer {
    /// The one state before the first cell.
    pub(super) fn first(goal: &Goal, control: &Control) -> Result<Self> {
        let spare_ends = if goal.closed { 0 } else { 2 - goal.fixed.len() as u8 };
        let block = Block { edges: 0, spare_ends };
        let mut layer = Self { blocks: vec![block], groups: vec![], memory: control.reserve(0)? };
        layer.patterns(block).number(&[]);
        Ok(layer)
    }

    /// Passes one cell.
    pub(super) fn advance(&mut self, step: &Step, goal: &Goal, control: &Control) -> Result<Flow> {
        // The hash table, the blocks and the links twice over, with room for their growth.
        const BYTES_PER_LINK: usize = 192;
        let next = Self { blocks: vec![], groups: vec![], memory: control.reserve(0)? };
        let finish = if goal.closed { Effect::Loop } else { Effect::Whole };
        let wanted = if step.is_last { finish } else { Effect::Pattern };
        let mut mapper = Mapper { old: self, next, wanted, maps: vec![], known: <_>::default() };
        let mut numbers = HashMap::default();
        numbers.reserve(self.blocks.len());
        let (mut links, mut source) = (Vec::new(), 0);
        let mut scratch = control.reserve(0)?;
        for (done, &block) in self.blocks.iter().enumerate() {
            if done % 4096 == 0 {
                control.check()?;
                scratch.resize((links.len() * BYTES_PER_LINK) as u64)?;
            }
            for_each_passage(block, step, goal, |target, passage, taken| {
                if let Some(map) = mapper.map(block, target, passage, control)? {
                    let number = *numbers.entry(target).or_insert_with(|| {
                        mapper.next.blocks.push(target);
                        mapper.next.blocks.len() - 1
                    });
                    links.push((number, Link { source, map, taken }));
                }
                Ok(())
            })?;
            source += self.groups[block.group()].len();
        }
        let Mapper { mut next, maps, .. } = mapper;
        let pattern_bytes: usize = next.groups.iter().map(Patterns::bytes).sum();
        next.memory.resize((pattern_bytes + size_of_val(&next.blocks[..])) as u64)?;
        *self = next;
        let mut starts = vec![0];
        for (done, block) in self.blocks.iter().enumerate() {
            starts.push(starts[done] + self.groups[block.group()].len());
        }
        let map_bytes: usize = maps.iter().map(|map| size_of_val(&map[..])).sum();
        let bytes = map_bytes + links.len() * size_of::<Link>() + starts.len() * 20;
        Ok(Flow {
            _memory: control.reserve((bytes + size_of::<Flow>()) as u64)?,
            links: Lists::grouped(self.blocks.len(), links.iter().copied()),
            edges: step.outgoing.iter().map(|plug| plug.edge).collect(),
            starts,
            maps,
        })
    }

    fn patterns(&mut self, block: Block) -> &mut Patterns {
        let groups = self.groups.len().max(block.group() + 1);
        self.groups.resize_with(groups, Patterns::default);
        &mut self.groups[block.group()]
    }
}

/// Works out once what each passage does to each group of patterns.
struct Mapper<'a> {
    old: &'a Layer,
    next: Layer,
    wanted: Effect,
    maps: Vec<Vec<u32>>,
    known: HashMap<(usize, Passage), Option<u32>>,
}

impl Mapper<'_> {
    /// The number of the map, unless every pattern dies.
    fn map(
        &mut self,
        source: Block,
        target: Block,
        passage: Passage,
        control: &Control,
    ) -> Result<Option<u32>> {
        if let Some(&known) = self.known.get(&(source.group(), passage)) {
            return Ok(known);
        }
        control.check()?;
        let old = &self.old.groups[source.group()];
        let (mut map, mut pattern) = (Vec::with_capacity(old.len()), Vec::new());
        let mut memory = control.reserve(0)?;
        memory.resize((old.len() * (2 * target.edges.count_ones() as usize + 16)) as u64)?;
        let new = self.next.patterns(target);
        let before = new.bytes();
        map.extend((0..old.len()).map(|number| {
            let lives = passage.apply(old.get(number), &mut pattern) == self.wanted;
            if lives { new.number(&pattern) } else { DEAD }
        }));
        let grown = new.bytes() - before + size_of_val(&map[..]);
        drop(memory);
        self.next.memory.grow(grown as u64)?;
        let number = map.iter().any(|&new| new != DEAD).then(|| {
            self.maps.push(map);
            self.maps.len() as u32 - 1
        });
        self.known.insert((source.group(), passage), number);
        Ok(number)
    }
}

/// Every way through the step's cell: the block that it leads to, and the outgoing edges taken.
fn for_each_passage(
    block: Block,
    step: &Step,
    goal: &Goal,
    mut visit: impl FnMut(Block, Passage, u32) -> Result<()>,
) -> Result<()> {
    let rank = |plug: &Plug, edges: Mask| (edges & plug.before).count_ones() as u8;
    let arriving = step.incoming.iter().filter(|plug| block.edges & plug.bit != 0);
    let rest = arriving.clone().fold(block.edges, |edges, plug| edges ^ plug.bit);
    let is_end = goal.fixed.contains(&step.cell);
    for taken in 0..1u32 << step.outgoing.len() {
        let spare_ends = match (block.edges ^ rest).count_ones() + taken.count_ones() {
            1 if is_end => block.spare_ends,
            1 if block.spare_ends > 0 => block.spare_ends - 1,
            2 if !is_end => block.spare_ends,
            _ => continue,
        };
        let leaving = (0..).zip(&step.outgoing).filter(|(bit, _)| taken >> bit & 1 == 1);
        let edges = leaving.clone().fold(rest, |edges, (_, plug)| edges | plug.bit);
        let old = arriving.clone().map(|plug| Side::Old(rank(plug, block.edges)));
        let mut sides = old.chain(leaving.map(|(_, plug)| Side::New(rank(plug, edges))));
        let mut side = || sides.next().unwrap_or(Side::End);
        visit(Block { edges, spare_ends }, Passage::new(side(), side()), taken)?;
    }
    Ok(())
}
