//! Strips of any length: boards that grow by like slices along one side.
//!
//! A short sample shows how the slices repeat, which gives the transfer matrix. Its size bounds the
//! order of the strip's recurrence, so a fitted one can be proved, and then followed to any length.

mod slices;
mod transfer;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use tilecount_bitboard::limits::MAX_CELLS;
use tilecount_puzzle::{Counting, Puzzle, Statement};
use tilecount_search::count::Engine;
use tilecount_search::{Control, Error, Result};

use crate::sequence::{Bound, Residues, remote_term};
use crate::sweep::Question;
use slices::Pattern;
use transfer::Transfer;

/// The options that treat all slices alike. One that is not known to is never taken to.
const UNIFORM: [&str; 9] =
    ["board", "grid", "tiles", "orient", "tatami", "fault-free", "optional", "weight", "mod"];

/// Below this length a plain count takes a few milliseconds for each state.
const SHORTEST_JUMP: u32 = 10_000;

/// The most states, live or not, in all steps of a slice. Listing them takes a few seconds.
const MOST_STATES: usize = 1 << 22;

/// The same for a proof, which is only worth a moment.
const MOST_STATES_FOR_PROOF: usize = 1 << 19;

const MOST_SAMPLE_CELLS: usize = 1 << 15;

/// A rectangle, box, cylinder or parallelogram, and the side along which it grows.
#[derive(Clone, PartialEq)]
pub struct Strip {
    /// Its board is the name without the sides.
    question: Question,
    sides: Vec<BigUint>,
    axis: usize,
}

impl Strip {
    /// What reports call this way of counting.
    pub const ENGINE: &str = "recurrence";

    /// The board, if it is so long that its remainder is best had from its recurrence. A board that
    /// is `None`, or whose [`Strip::count`] is, is counted like any other.
    pub fn long(statement: &Statement, counting: &Counting) -> Option<Self> {
        counting.modulus.as_ref()?;
        let (statement, counting) = (statement.clone(), counting.clone());
        let mut strip = Self::named(Question { statement, counting, ..Question::default() })?;
        strip.axis = (0..strip.sides.len()).max_by_key(|&axis| &strip.sides[axis])?;
        (*strip.length() >= SHORTEST_JUMP.into()).then_some(strip)
    }

    fn named(mut question: Question) -> Option<Self> {
        let board = question.statement.board.trim().to_lowercase();
        let (name, sides) = board.split_at(board.find(':').map_or(0, |colon| colon + 1));
        let side = |digits: &str| BigUint::parse_bytes(digits.trim().as_bytes(), 10);
        let sides: Vec<BigUint> = sides.split(['x', '×']).map(side).collect::<Option<_>>()?;
        question.statement.board = name.into();
        matches!((name, sides.len()), ("", 2 | 3) | ("cylinder:" | "parallelogram:", 2))
            .then_some(Self { question, sides, axis: 0 })
    }

    fn length(&self) -> &BigUint {
        &self.sides[self.axis]
    }

    /// The product of the sides, if the board is small enough to be laid out.
    pub fn positions(&self) -> Option<usize> {
        self.sides.iter().product::<BigUint>().to_usize().filter(|&cells| cells <= MAX_CELLS)
    }

    /// The remainder of the count, and the number of cells. `None` if the board can and should be
    /// laid out instead.
    pub fn count(&self, control: &Control) -> Result<Option<(BigUint, BigUint)>> {
        let options = self.question.counting.options()?;
        let modulus = options.modulus.as_ref().expect("a long strip has a modulus");
        let transfer = match options.forced_engine() {
            Some(engine) if engine != Engine::Frontier => {
                Err(declined(&format!("--engine {engine}")))
            }
            _ => self.transfer(self.positions().unwrap_or(usize::MAX).min(MOST_STATES), control),
        };
        let (transfer, pattern) = match transfer {
            Err(Error::Declined(_) | Error::Memory { .. }) if self.positions().is_some() => {
                return Ok(None);
            }
            outcome => outcome?,
        };
        let Some(shortest) =
            Some(BigUint::from(pattern.shortest())).filter(|it| it <= self.length())
        else {
            return Ok(None);
        };
        let transfer = transfer.with_whole_weights(modulus)?;
        let count = remote_term(&transfer, &(self.length() - shortest), modulus, control)?;
        Ok(Some((count, self.length() * pattern.period.len())))
    }

    /// Declines if the slices are not all alike, or have more than `most` states.
    fn transfer(&self, most: usize, control: &Control) -> Result<(Transfer, Pattern)> {
        let identity = self.question.identity();
        let is_uniform = |name: &&str| match *name {
            "optional" => identity.values(name) == ["all"],
            _ => UNIFORM.contains(name),
        };
        if let Some(name) = identity.names().find(|name| !is_uniform(name)) {
            return Err(declined(&format!("--{name}")));
        }
        if self.question.statement.board == "cylinder:" && self.axis == 1 {
            return Err(declined("a join between its ends"));
        }
        // The samples must be longer than the board is wide, or a slice could be taken lengthwise.
        let others = self.sides.iter().enumerate().filter(|&(axis, _)| axis != self.axis);
        let width =
            others.map(|(_, side)| side.to_usize().unwrap_or(usize::MAX)).max().unwrap_or(0);
        let first = self.sample(width.saturating_add(1), control)?;
        let tiles = &first.geometry().expect("it is a named board").tiles;
        // Each tile must fit many times over, and each limit must bind, or it would be left out.
        let needs = tiles.pieces.iter().map(|piece| {
            let reach = piece.poses.iter().flat_map(|pose| pose.far_corner().axes()).max();
            let filled = piece.copies.max.map_or(0, |most| (most as usize + 1) * piece.area());
            filled.max(6 * (reach.unwrap_or(0) as usize + 2))
        });
        let length = needs.fold(width + 1, usize::max);
        let pattern = |length| {
            let sample = self.sample(length, control)?;
            let is_alike = sample.geometry().is_some_and(|geometry| geometry.tiles == *tiles);
            let slices = slice_of_each_cell(&sample, length).filter(|_| is_alike);
            slices.map_or(Ok(None), |slices| Pattern::of(&sample, &slices, length, control))
        };
        let growing = || declined("tiles or limits that grow with it");
        let short = pattern(length)?.ok_or_else(growing)?;
        if pattern(2 * length + 1)?.as_ref() != Some(&short) {
            return Err(growing());
        }
        let transfer = Transfer::new(&short, most, control)?;
        Ok((transfer.ok_or_else(|| declined(&format!("more than {most} states")))?, short))
    }

    fn sample(&self, length: usize, control: &Control) -> Result<Puzzle> {
        let mut sides = self.sides.clone();
        sides[self.axis] = length.into();
        if sides.iter().product::<BigUint>() > MOST_SAMPLE_CELLS.into() {
            return Err(declined("so great a width, or so long a tile, or so high a limit"));
        }
        let mut statement = self.question.statement.clone();
        statement.board += &sides.iter().map(BigUint::to_string).collect::<Vec<_>>().join("x");
        statement.puzzle(control)
    }
}

fn declined(what: &str) -> Error {
    Error::declined(format!("a board this long is counted as a strip, which cannot have {what}"))
}

/// By the coordinate that takes `length` values, each equally often.
fn slice_of_each_cell(sample: &Puzzle, length: usize) -> Option<Vec<usize>> {
    let (lattice, cells) = (sample.geometry()?.region.lattice(), sample.cells());
    (0..3).find_map(|axis| {
        let along = cells.iter().map(|&cell| lattice.coordinates(cell)[axis]);
        let least = along.clone().min()?;
        let slices: Vec<usize> = along.map(|value| (value - least) as usize).collect();
        let mut sizes = vec![0; length];
        for &slice in &slices {
            *sizes.get_mut(slice)? += 1;
        }
        sizes.iter().all(|&size| size == sizes[0]).then_some(slices)
    })
}

/// What bounds the recurrence of the counts at these values of a parameter, if the questions are
/// one strip whose length grows in proportion.
pub(crate) fn bound(terms: Vec<(i64, Question)>, control: &Control) -> Result<Option<Bound>> {
    let (values, questions): (Vec<i64>, Vec<Question>) = terms.into_iter().unzip();
    let strips: Option<Vec<Strip>> = questions.into_iter().map(Strip::named).collect();
    let Some([first, second, ..]) = strips.as_deref() else { return Ok(None) };
    let longer = first.sides.iter().zip(&second.sides).position(|(a, b)| a < b);
    let Some(axis) = longer else { return Ok(None) };
    let gain = &second.sides[axis] - &first.sides[axis];
    let is_in_line = |(strip, value): (&Strip, &i64)| {
        let mut expected = first.clone();
        expected.sides[axis] += &gain * value.abs_diff(values[0]) / values[1].abs_diff(values[0]);
        *strip == expected
    };
    let strips = strips.iter().flatten();
    if !strips.clone().zip(&values).all(is_in_line) {
        return Ok(None);
    }
    match (Strip { axis, ..first.clone() }).transfer(MOST_STATES_FOR_PROOF, control) {
        Err(Error::Declined(_) | Error::Memory { .. }) => Ok(None),
        outcome => outcome.map(|(transfer, pattern)| {
            let from = strips.take_while(|it| it.sides[axis] < pattern.shortest().into()).count();
            Some(Bound { states: transfer.dimension(), from })
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn question(board: &str, options: &str) -> Question {
        let mut options: serde_json::Value = toml::from_str(options).unwrap();
        options["board"] = board.into();
        serde_json::from_value(options).unwrap()
    }

    #[test]
    fn a_jump_agrees_with_the_engines_at_every_length_and_modulus() {
        let control = Control::default();
        for (board, options) in [
            ("4xN", ""),
            ("Nx3", "tiles = 'trominoes'"),
            ("3xN", "tiles = 'tetrominoes,monomino=1..2'"),
            ("2xN", "tiles = '1x7,squares'"),
            ("2x2xN", "tiles = 'domino,L3'"),
            ("cylinder:Nx4", "tiles = 'domino,monomino'"),
            ("3xN", "tiles = 'domino,monomino'\ntatami = true"),
            ("5xN", "fault-free = 'all'"),
            ("Nx4", "tiles = 'L3'\nfault-free = 'rows'"),
            ("3xN", "optional = ['all']\nweight = ['domino@horizontal=-3/7']"),
            ("parallelogram:3xN", "tiles = 'stone,bone'"),
            ("parallelogram:Nx2", "tiles = 'lozenge,moniamond'"),
        ] {
            let moduli = ["998244353", "1000000", "100000000000000000000000000"];
            for (length, modulus) in (12..18).zip(moduli.iter().cycle()) {
                let options = format!("{options}\nmod = '{modulus}'");
                let question = question(&board.replace('N', &length.to_string()), &options);
                let puzzle = question.statement.puzzle(&control).unwrap();
                let counted =
                    puzzle.count(&question.counting, &Default::default(), &control, &drop);
                let mut strip = Strip::named(question).unwrap();
                strip.axis =
                    strip.sides.iter().position(|side| *side == (length as u32).into()).unwrap();
                let (transfer, pattern) = strip.transfer(MOST_STATES, &control).unwrap();
                let (index, modulus) = (length - pattern.shortest(), modulus.parse().unwrap());
                let transfer = transfer.with_whole_weights(&modulus).unwrap();
                let jumped = remote_term(&transfer, &index.into(), &modulus, &control).unwrap();
                assert_eq!(jumped.to_string(), counted.unwrap().to_string(), "{board} {options}");
            }
        }
    }
}
