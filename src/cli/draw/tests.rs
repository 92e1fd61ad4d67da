use std::collections::HashSet;

use tilecount_bitboard::{Size, Surface};

use super::terminal::{Screen, draw};
use super::*;

const MONO: Screen = Screen { columns: 80, has_colour: false };

fn board(rows: usize, columns: usize, surface: Surface) -> Region {
    Region::full(Size::flat(rows, columns), surface).unwrap()
}

fn cells<const N: usize>(cells: [(i32, i32); N]) -> [Cell; N] {
    cells.map(|(row, column)| Cell::flat(row, column))
}

#[test]
fn tiles_are_outlined_in_a_terminal_and_labelled_in_a_pipe() {
    let mut region = board(2, 3, Surface::Plane);
    region.remove(Cell::flat(1, 2));
    let mut picture = Picture::new(&region);
    picture.tile(cells([(0, 0), (1, 0), (1, 1)]), Paint::Kind(0));
    picture.tile(cells([(0, 1), (0, 2)]), Paint::Kind(1));
    assert_eq!(picture.plain(), "A B B\nA A .");
    let lines = ["┌───┬───────┐", "│   │       │", "│   └───┬───┘", "│       │░░░", "└───────┘"];
    assert_eq!(draw(&picture, MONO), lines.join("\n"));
    assert!(draw(&picture, Screen { has_colour: true, ..MONO }).contains("\x1b[38;5;16;48;5;"));
    assert_eq!(draw(&picture, Screen { columns: 4, has_colour: true }).matches('▀').count(), 3);
}

#[test]
fn a_tile_is_open_where_it_crosses_a_twisted_join() {
    let region = board(3, 2, Surface::Moebius);
    let mut picture = Picture::new(&region);
    picture.tile(cells([(0, 1), (0, 2), (1, 2)]), Paint::Kind(0));
    assert_eq!(picture.plain(), "# A\nA #\nA #");
    let open = |row, column, side| picture.edge(Cell::flat(row, column), side) == Edge::Nothing;
    assert!(open(0, 1, Side::Right) && open(2, 0, Side::Left) && open(2, 0, Side::Top));
    assert!(!open(2, 0, Side::Bottom) && !open(1, 0, Side::Top) && !open(1, 0, Side::Left));
}

#[test]
fn a_path_is_a_line_in_a_terminal_and_numbers_in_a_pipe() {
    let region = board(2, 2, Surface::Plane);
    let mut picture = Picture::new(&region);
    picture.path(&cells([(0, 0), (0, 1), (1, 1), (1, 0)]));
    assert_eq!(picture.plain(), "1 2\n4 3");
    let lines = ["┌───────┐", "│ ●═══╗ │", "│     ║ │", "│ ●═══╝ │", "└───────┘"];
    assert_eq!(draw(&picture, MONO), lines.join("\n"));
}

#[test]
fn a_solid_comes_layer_by_layer_and_its_text_stays_text() {
    let region = Region::full(Size { rows: 1, columns: 2, layers: 2 }, Surface::Space).unwrap();
    let mut picture = Picture::new(&region);
    picture.tile([[0, 0, 0], [0, 0, 1]].map(Cell::from_axes), Paint::Kind(0));
    picture.text(Cell::flat(0, 1), "<3");
    assert_eq!(picture.plain(), "layer 0\n A <3\nlayer 1\n A  #");
    let page = page::document(&[picture]).to_string();
    assert!(page.contains("&lt;3") && page.contains("layer 1"), "{page}");
}

#[test]
fn no_two_tiles_share_a_label() {
    for count in [1, 52, 53, 52 * 52, 52 * 52 + 1] {
        let labels: HashSet<String> = (0..count).map(|tile| letters(tile, count)).collect();
        assert_eq!(labels.len(), count);
    }
    assert_eq!((letters(51, 52), letters(52, 53)), ("z".into(), "BA".into()));
}
