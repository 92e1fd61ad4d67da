//! Gives the tilings one by one, as they are asked for.

use tilecount_bitboard::bits::Bits;

use super::layout::Layout;
use super::memo::{self, Entries, Memo};
use super::number::Number;
use super::space::{Scratch, Space};
use super::state::{Node, State};
use super::strategy::Strategy;
use super::width::Job;
use super::{Options, Rule};
use crate::problem::PlacementId;
use crate::{Control, Problem, Reservation, Result};

/// The most memory for dead ends, which are all that a listing can remember.
const MEMO_BYTES: u64 = 64 << 20;

/// A dead end that took fewer steps than this is cheaper to search again than to remember.
const WORTH_KEEPING: u64 = 8;

/// Steps between two looks at the clock.
const PAUSE_EVERY: u64 = 1024;

/// A search for every tiling that can stop and go on. It borrows nothing.
pub struct Listing(Box<dyn Resume>);

/// Where a listing has stopped.
pub enum Step {
    /// At a tiling, whose placements are in no order.
    Tiling(Vec<PlacementId>),
    /// At the limit on its work.
    Paused,
    /// After the last tiling.
    Done,
}

impl Listing {
    /// A listing that has taken no step yet.
    pub fn new(problem: &Problem, options: &Options, control: &Control) -> Result<Self> {
        let mut strategy = Strategy::new(problem, options, control)?;
        // With no memo of counts to absorb dead ends, these two always pay.
        strategy.rules = strategy.rules.with(Rule::DeadCell).with(Rule::Components);
        Start.run_on(problem, &[], &strategy, control)
    }

    /// Goes on to the next tiling, for at most `steps` steps. After an error it can go on again.
    pub fn advance(&mut self, steps: u64, control: &Control) -> Result<Step> {
        self.0.advance(steps, control)
    }

    /// Starts again, so that `tiling`, which ascends, comes first.
    pub fn restart_at(&mut self, tiling: Vec<PlacementId>) {
        self.0.restart_at(tiling);
    }
}

/// A listing at any width of state.
trait Resume: Send + Sync {
    fn advance(&mut self, steps: u64, control: &Control) -> Result<Step>;
    fn restart_at(&mut self, tiling: Vec<PlacementId>);
}

struct Start;

impl Job for Start {
    type Output = Listing;

    fn run<C: Bits, U: Bits>(
        self,
        layout: &Layout,
        space: Space<C, U>,
        control: &Control,
    ) -> Result<Listing> {
        let mut scratch = Scratch::default();
        let root = space.root(layout, &[], &mut scratch.notes);
        scratch.children.extend(root.clone());
        Ok(Listing(Box::new(Search {
            space,
            root,
            scratch,
            frames: Vec::new(),
            dead: Memo::new(MEMO_BYTES.min(control.available() / 2), control)?,
            unbooked: Entries::default(),
            guide: Vec::new(),
            step: 0,
            last_tiling: 0,
            memory: control.reserve(0)?,
        })))
    }
}

struct Search<C, U> {
    space: Space<C, U>,
    root: Option<Node<C, U>>,
    scratch: Scratch<C, U>,
    /// The path from the root.
    frames: Vec<Frame<C, U>>,
    dead: Memo<C, U>,
    unbooked: Entries,
    /// Placements to try first until a tiling is found, ascending.
    guide: Vec<PlacementId>,
    step: u64,
    /// The step at which the latest tiling was found.
    last_tiling: u64,
    memory: Reservation,
}

struct Frame<C, U> {
    state: State<C, U>,
    /// Where its children start on the stack of children.
    base: usize,
    /// The step at which it was entered.
    since: u64,
}

impl<C: Bits, U: Bits> Resume for Search<C, U> {
    fn advance(&mut self, steps: u64, control: &Control) -> Result<Step> {
        let Self { space, scratch, frames, dead, .. } = self;
        for _ in 0..steps {
            if self.step.is_multiple_of(PAUSE_EVERY) {
                control.check()?;
                let path = frames.iter().last().map_or(0, |frame| frame.state.heap_bytes());
                let path = frames.len() * (size_of::<Frame<C, U>>() + path);
                dead.make_room(&mut self.memory, path + scratch.bytes())?;
            }
            self.step += 1;
            if let Some(frame) = frames.pop_if(|frame| frame.base == scratch.children.len()) {
                let work = self.step - frame.since;
                if self.last_tiling < frame.since && work >= WORTH_KEEPING {
                    let worth = memo::worth(frames.len() as u32, work);
                    dead.insert(frame.state, &Number::ZERO, worth, &mut self.unbooked);
                }
                continue;
            }
            let Some(node) = scratch.children.pop() else { return Ok(Step::Done) };
            if space.is_complete(&node.state) {
                (self.last_tiling, self.guide) = (self.step, Vec::new());
                let path = frames.iter().map(|frame| &frame.state).chain([&node.state]);
                return Ok(Step::Tiling(path.skip(1).map(|state| state.note).collect()));
            }
            let base = scratch.children.len();
            if dead.get(&node.state).is_none() {
                space.expand(&node, frames.is_empty(), scratch);
                // The tiles that end soonest leave the smoothest edge, so they are tried first.
                let children = &mut scratch.children[base..];
                children.reverse();
                let is_guided =
                    |child: &Node<C, U>| self.guide.binary_search(&child.state.note).is_ok();
                if let Some(index) = children.iter().position(is_guided) {
                    children[index..].rotate_left(1);
                }
            }
            frames.push(Frame { state: node.state, base, since: self.step });
        }
        Ok(Step::Paused)
    }

    fn restart_at(&mut self, tiling: Vec<PlacementId>) {
        self.frames.clear();
        self.scratch.children = Vec::from_iter(self.root.clone());
        self.guide = tiling;
    }
}
