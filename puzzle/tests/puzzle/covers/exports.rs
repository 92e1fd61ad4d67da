//! Every export against a naive model counter.

use std::time::Duration;

use tilecount_bitboard::Surface;
use tilecount_formats::cover::Form;
use tilecount_puzzle::export::Format;
use tilecount_puzzle::{Counting, Puzzle, Rules};
use tilecount_search::Error;

use super::{count, exported, puzzle, random, read_back, whole};
use crate::common::{control, random_case};

/// Linear constraints on variables that are 0 or 1: terms, then the least and the greatest sum.
type Constraints = Vec<(Vec<(usize, i64)>, i64, i64)>;

fn read_cnf(text: &str) -> (usize, Constraints) {
    let mut lines = text.lines().filter(|line| !line.starts_with('c'));
    let numbers = |line: &str| line.split(' ').flat_map(str::parse).collect::<Vec<i64>>();
    let header = numbers(lines.next().unwrap());
    let clauses = lines.map(numbers).map(|mut literals| {
        assert_eq!(literals.pop(), Some(0));
        let terms = literals.iter().map(|l| (l.unsigned_abs() as usize - 1, l.signum())).collect();
        (terms, 1 - literals.iter().filter(|&&literal| literal < 0).count() as i64, i64::MAX)
    });
    let clauses: Constraints = clauses.collect();
    assert_eq!(clauses.len() as i64, header[1]);
    (header[0] as usize, clauses)
}

fn read_opb(text: &str) -> (usize, Constraints) {
    let header: Vec<usize> = text.lines().next().unwrap().split(' ').flat_map(str::parse).collect();
    let constraints = text.lines().filter(|line| !line.starts_with('*')).map(|line| {
        let words: Vec<&str> = line.split(' ').collect();
        let [terms @ .., relation, bound, ";"] = &words[..] else { panic!("{line}") };
        let term = |t: &[&str]| (t[1][1..].parse::<usize>().unwrap() - 1, t[0].parse().unwrap());
        let bound = bound.parse().unwrap();
        (
            terms.chunks(2).map(term).collect(),
            bound,
            if *relation == "=" { bound } else { i64::MAX },
        )
    });
    let constraints: Constraints = constraints.collect();
    assert_eq!(constraints.len(), header[1]);
    (header[0], constraints)
}

/// Counts the models by unit propagation and splitting.
fn models(constraints: &Constraints, mut values: Vec<Option<i64>>) -> u64 {
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (terms, least, most) in constraints {
            let bound = |pick: fn(i64, i64) -> i64| -> i64 {
                terms
                    .iter()
                    .map(|&(at, factor)| values[at].map_or(pick(0, factor), |v| v * factor))
                    .sum()
            };
            let (above, below) = (bound(i64::max) - least, most.saturating_sub(bound(i64::min)));
            if above < 0 || below < 0 {
                return 0;
            }
            for &(at, factor) in terms {
                if values[at].is_none() && factor.abs() > above.min(below) {
                    values[at] = Some(i64::from((factor > 0) == (above < below)));
                    is_settled = false;
                }
            }
        }
    }
    let Some(open) = values.iter().position(Option::is_none) else { return 1 };
    let with = |value| {
        values[open] = Some(value);
        models(constraints, values.clone())
    };
    [0, 1].map(with).iter().sum()
}

#[track_caller]
fn check(puzzle: &Puzzle, tilings: &num_rational::BigRational) {
    for (format, read) in [Format::Cnf, Format::Opb].into_iter().zip([read_cnf, read_opb]) {
        let text = exported(puzzle, format).unwrap();
        let (variables, constraints) = read(&text);
        assert_eq!(&whole(models(&constraints, vec![None; variables])), tilings, "{text}");
    }
    assert_eq!(&count(&read_back(puzzle, 0), &Counting::default()).unwrap(), tilings);
}

#[test]
fn every_export_of_a_board_has_one_model_for_each_tiling() {
    let mut compared = 0;
    for seed in 0..300 {
        let (region, tiles) = random_case(seed);
        let (is_flat, mut rules) = (region.surface() == Surface::Plane, Rules::default());
        match seed % 5 {
            0 => rules.tatami = is_flat,
            1 => rules.fault_free = is_flat.then(|| "rows".into()),
            2 if region.area() <= 9 => rules.optional = vec!["all".into()],
            3 => rules.total = vec!["tiles=2..4".into()],
            _ => {}
        }
        let puzzle = Puzzle::with_rules(&region, &tiles, &rules, &control()).unwrap();
        if puzzle.covers().len() <= 40 {
            check(&puzzle, &count(&puzzle, &Counting::default()).unwrap());
            compared += 1;
        }
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn so_has_every_export_of_a_dlx_file_with_colours_and_bounds() {
    for seed in 0..120 {
        let (text, solutions) = random::dlx(seed);
        check(&puzzle(&text, Form::Dlx, None), &whole(solutions));
    }
}

#[test]
fn names_that_would_clash_or_split_become_numbers() {
    for text in ["b0 x\nx y\ny z", "\"a b\" x\nx y\ny z", "a|b x\nx y\ny z"] {
        let graph = puzzle(text, Form::Edges, Some("edge,vertex=2"));
        assert!(exported(&graph, Format::Dlx).unwrap().starts_with("0 1 2 3 2:2|b0\n"));
    }
}

#[test]
fn the_opb_header_gives_the_equations_and_the_bits_of_the_largest_sum() {
    // The lower bound on dominoes has 24 terms and 8 on its right.
    let text = exported(&Puzzle::named("4x4", "domino=8").unwrap(), Format::Opb).unwrap();
    assert!(text.starts_with("* #variable= 24 #constraint= 18 #equal= 16 intsize= 6\n"), "{text}");
}

#[test]
fn too_many_items_for_knuths_programs_get_a_warning() {
    for (board, is_warned) in [("1x100000", false), ("1x100001", true)] {
        let (puzzle, mut warnings) = (Puzzle::named(board, "O4").unwrap(), Vec::new());
        let mut warn = |warning| warnings.push(warning);
        puzzle.export(Format::Dlx, &mut std::io::sink(), &mut warn, &control()).unwrap();
        assert_eq!(warnings.iter().any(|warning| warning.contains("100000")), is_warned);
    }
}

#[test]
fn writing_stops_at_the_time_limit() {
    let (puzzle, late) =
        (Puzzle::named("4x4", "domino").unwrap(), control().with_timeout(Duration::ZERO));
    for format in [Format::Cnf, Format::Opb, Format::Dlx, Format::Json] {
        assert_eq!(puzzle.export(format, &mut Vec::new(), &mut drop, &late), Err(Error::Timeout));
    }
}
