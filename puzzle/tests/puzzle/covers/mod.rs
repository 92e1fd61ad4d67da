//! Graphs, DLX files, scan orders and exports.

mod agreement;
mod exports;
mod orders;
mod random;
mod reading;

use num_rational::BigRational;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use tilecount_formats::cover::{self, Form};
use tilecount_puzzle::export::Format;
use tilecount_puzzle::{Counting, Puzzle, Rules, Run};
use tilecount_search::Result;

use crate::common::control;

fn puzzle(text: &str, form: Form, tiles: Option<&str>) -> Puzzle {
    let reading = cover::parse(text, form, tiles, &control()).unwrap();
    Puzzle::of_cover(reading.cover, &Rules::default(), &control()).unwrap()
}

fn count(puzzle: &Puzzle, counting: &Counting) -> Result<BigRational> {
    Ok(puzzle.count(counting, &Run::default(), &control(), &|_| {})?.count)
}

fn whole(number: u64) -> BigRational {
    BigRational::from_integer(number.into())
}

fn by(engine: &str, order: &str) -> Counting {
    tuned(|how| (how.engine, how.order) = (Some(engine.into()), Some(order.into())))
}

fn tuned(change: impl FnOnce(&mut Counting)) -> Counting {
    let mut counting = Counting::default();
    change(&mut counting);
    counting
}

fn exported(puzzle: &Puzzle, format: Format) -> Result<String> {
    let mut text = Vec::new();
    puzzle.export(format, &mut text, &mut drop, &control())?;
    Ok(String::from_utf8(text).unwrap())
}

/// The puzzle that its own DLX export states, with nothing left in the order of items and options.
fn read_back(board: &Puzzle, seed: u64) -> Puzzle {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let text = exported(board, Format::Dlx).unwrap();
    let mut lines: Vec<&str> = text.lines().collect();
    lines[1..].shuffle(&mut random);
    let mut mixed = |part: &str| {
        let mut words: Vec<&str> = part.split(' ').collect();
        words.shuffle(&mut random);
        words.join(" ")
    };
    let line = |line: &str| line.split(" | ").map(&mut mixed).collect::<Vec<_>>().join(" | ");
    puzzle(&lines.into_iter().map(line).collect::<Vec<_>>().join("\n"), Form::Dlx, None)
}
