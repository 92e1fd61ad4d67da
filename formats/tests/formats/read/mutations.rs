//! Random regions and pieces, written in every form and then changed as a person might change
//! them, give the same cells or a refusal.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use tilecount_bitboard::{Cell, Grid, Shape};
use tilecount_formats::read::{self, Source};

use super::setup;

/// A connected shape that has a cell in each row and column of its box.
fn shape(random: &mut impl Rng, area: usize) -> Shape {
    let mut cells = vec![Cell::default()];
    while cells.len() < area {
        let next = cells.choose(random).unwrap().around()[random.random_range(1..5)];
        if !cells.contains(&next) {
            cells.push(next);
        }
    }
    Shape::new(cells)
}

fn rows(shape: &Shape, [gap, cell]: [&str; 2], separator: &str) -> Vec<String> {
    let far = shape.far_corner();
    let mark = |row, column| if shape.contains(Cell::flat(row, column)) { cell } else { gap };
    let row = |row| (0..=far.column).map(|c| mark(row, c)).collect::<Vec<_>>().join(separator);
    (0..=far.row).map(row).collect()
}

fn listed(shape: &Shape, write: impl Fn(i32, i32) -> String) -> Vec<String> {
    shape.cells().iter().map(|cell| write(cell.row, cell.column)).collect()
}

fn matrix(shape: &Shape) -> String {
    format!("[[{}]]", rows(shape, ["0", "1"], ", ").join("],\n ["))
}

fn tuples(shape: &Shape) -> String {
    format!("[{}]", listed(shape, |r, c| format!("({r}, {c})")).join(", "))
}

const MARKS: [[&str; 2]; 5] = [[".", "#"], [" ", "#"], ["0", "1"], ["-", "x"], [".", "o"]];
const BOARD_FORMS: usize = 11;
const PIECE_FORMS: usize = 6;

fn board_text(shape: &Shape, form: usize, random: &mut impl Rng) -> String {
    let size = shape.size();
    match form {
        0 => rows(shape, *MARKS.choose(random).unwrap(), "").join("\n"),
        1 => rows(shape, *MARKS.choose(random).unwrap(), " ").join("\n"),
        2 => rows(shape, ["0", "1"], [",", ";", "\t", ", "].choose(random).unwrap()).join("\n"),
        3 => rows(shape, ["FALSE", "TRUE"], ",").join("\n"),
        4 => listed(shape, |r, c| format!("{r} {c}")).join("\n"),
        5 => format!("x,y\n{}", listed(shape, |r, c| format!("{c},{r}")).join("\n")),
        6 => tuples(shape),
        7 => matrix(shape),
        8 => format!("[\n\"{}\"\n]", rows(shape, [".", "#"], "").join("\",\n\"")),
        9 => format!(
            "P1\n{} {}\n{}",
            size.columns,
            size.rows,
            rows(shape, ["0", "1"], " ").join("\n")
        ),
        _ => format!("{} {}\n{}", size.rows, size.columns, rows(shape, [" ", "X"], "").join("\n")),
    }
}

fn piece_text(shapes: &[Shape], form: usize, random: &mut impl Rng) -> String {
    let each = |write: &dyn Fn(usize, &Shape) -> String, between| {
        shapes
            .iter()
            .enumerate()
            .map(|(i, shape)| write(i, shape))
            .collect::<Vec<_>>()
            .join(between)
    };
    let marks = *MARKS.choose(random).unwrap();
    match form {
        0 => each(&|_, shape| rows(shape, marks, "").join("\n"), "\n\n"),
        1 => each(&|i, shape| format!("Piece {i}\n{}", rows(shape, marks, "").join("\n")), "\n"),
        2 => each(&|i, shape| rows(shape, [".", &"FXOL"[i..=i]], "").join("\n"), "\n\n"),
        3 => format!("[{}]", each(&|_, shape| matrix(shape), ",\n")),
        4 => each(&|_, shape| tuples(shape), "\n"),
        _ => {
            let part =
                |shape, row| rows(shape, [" ", "#"], "").get(row).cloned().unwrap_or_default();
            let line = |row| shapes.iter().map(|shape| format!("{:8}", part(shape, row))).collect();
            (0..6).map(line).collect::<Vec<String>>().join("\n")
        }
    }
}

fn mutated(text: &str, random: &mut impl Rng) -> Vec<u8> {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for _ in 0..random.random_range(0..3) {
        let at = random.random_range(0..lines.len());
        match random.random_range(0..8) {
            0 => lines.insert(0, ["My board", "# saved today", "Größe 2", "// x"][at % 4].into()),
            // A lone `#` before a word is a comment by any reading.
            1 if lines[at].trim() == "#" => lines[at] += " // etc.",
            1 => {
                lines[at] +=
                    ["  # top row", " // etc.", "   % note", " left"].choose(random).unwrap()
            }
            2 => lines.iter_mut().for_each(|line| line.insert_str(0, "  ")),
            3 => lines.iter_mut().for_each(|line| line.truncate(line.trim_end().len())),
            4 => lines[at] += "  ",
            5 => lines = [vec!["```".into()], lines, vec!["```".into(), String::new()]].concat(),
            6 => lines[at] = lines[at].replace("...", "…"),
            _ => lines.push(["", "The end", "\u{1a}"][at % 3].into()),
        }
    }
    let text = lines.join(["\n", "\r\n", "\r"].choose(random).unwrap());
    match random.random_range(0..6) {
        0 => format!("\u{feff}{text}").into(),
        1 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        _ => text.into(),
    }
}

/// Tries each form often. Refusing everything would be right too, so most must be read.
fn check(forms: usize, mut is_read: impl FnMut(usize, &mut ChaCha8Rng) -> bool) {
    const TRIES: usize = 150;
    let mut random = ChaCha8Rng::seed_from_u64(11);
    for form in 0..forms {
        let read = (0..TRIES).filter(|_| is_read(form, &mut random)).count();
        assert!(2 * read > TRIES, "form {form} was read {read} times");
    }
}

#[test]
fn a_region_keeps_its_cells_or_is_refused() {
    check(BOARD_FORMS, |form, random| {
        let area = random.random_range(4..20);
        let shape = shape(random, area);
        let bytes = mutated(&board_text(&shape, form, random), random);
        let Ok(read) = setup(Source::Text(&bytes), json!({})) else { return false };
        assert!(Shape::new(read.region.cells()) == shape, "{}", read::decode(bytes).unwrap());
        true
    });
}

#[test]
fn pieces_keep_their_cells_or_are_refused() {
    check(PIECE_FORMS, |form, random| {
        let areas: Vec<usize> =
            (0..random.random_range(1..5)).map(|_| random.random_range(2..7)).collect();
        let shapes: Vec<Shape> = areas.into_iter().map(|area| shape(random, area)).collect();
        let text = read::decode(mutated(&piece_text(&shapes, form, random), random)).unwrap();
        let Ok(read) = read::drawn_pieces(&text, Grid::Square) else { return false };
        assert!(read == shapes, "{text}");
        true
    });
}
