//! Visits every state of every run on the whole board, with the model's own `step`.
//!
//! It needs no argument about the order of placements, so it checks the searches that do.

use bitvec::prelude::*;
use tilecount_bitboard::{Cell, Size};

use super::target::{is_light, square};
use super::{Balance, Domino, Engine, Report, State, Target, search, step};
use tilecount_search::{Control, Error, Result};

/// The most squares on a board for [`literal`].
pub const MAX_LITERAL_SQUARES: usize = 25;

/// Visits every state that any run reaches, and fails unless the search by `engine` agrees.
pub fn literal(target: &Target, engine: Engine, control: &Control) -> Result<Report> {
    let size = target.region.size();
    if size.volume() > MAX_LITERAL_SQUARES {
        return Err(Error::input(format!(
            "--literal is for boards of up to {MAX_LITERAL_SQUARES} squares, such as 4x6, and \
             this one is {size}"
        )));
    }
    let _memory = control.reserve((1 << size.volume()) / 8)?;
    let bits = |cells: &mut dyn Iterator<Item = Cell>| -> usize {
        cells.filter_map(|cell| size.index(cell)).map(|index| 1 << index).sum()
    };
    let mut walk = Walk {
        dominoes: &every_domino(size),
        goal: bits(&mut target.region.cells()),
        light: bits(&mut (0..size.volume()).map(|at| size.cell(at)).filter(|&c| is_light(c))),
        seen: bitvec![0; 1 << size.volume()],
        path: Vec::new(),
        run: None,
        states: 0,
        balance: Balance::of(0),
        control,
    };
    walk.visit(target.start())?;
    let canonical = search(target, engine, control)?;
    if canonical.run.is_some() != walk.run.is_some() {
        return Err(Error::Check("the literal and the canonical search disagree".into()));
    }
    let Walk { run, states, balance, .. } = walk;
    Report { run, states: states.into(), balance, ..canonical }.confirmed(target)
}

/// Each square with its right and its lower neighbour. `step` refuses those that leave the board.
fn every_domino(size: Size) -> Vec<Domino> {
    let squares = (0..size.volume()).map(|index| square(size.cell(index)));
    squares.flat_map(|(r, c)| [[(r, c), (r, c + 1)], [(r, c), (r + 1, c)]]).collect()
}

/// Sets of squares are the bits of [`State::bits`].
struct Walk<'a> {
    dominoes: &'a [Domino],
    goal: usize,
    light: usize,
    seen: BitVec,
    path: Vec<Domino>,
    run: Option<Vec<Domino>>,
    states: u64,
    balance: Balance,
    control: &'a Control,
}

impl Walk<'_> {
    fn visit(&mut self, state: &State) -> Result<()> {
        const CHECK_EVERY: u64 = 1 << 10;
        let covered = state.bits();
        if self.seen.replace(covered, true) {
            return Ok(());
        }
        self.states += 1;
        if self.states.is_multiple_of(CHECK_EVERY) {
            self.control.check()?;
        }
        let count = |squares: usize| i64::from((covered & squares).count_ones());
        self.balance.observe(count(self.light) - count(!self.light));
        if covered == self.goal {
            self.run = Some(self.path.clone());
        }
        for &domino in self.dominoes {
            if let Ok(next) = step(state, domino) {
                self.path.push(domino);
                self.visit(&next)?;
                self.path.pop();
            }
        }
        Ok(())
    }
}
