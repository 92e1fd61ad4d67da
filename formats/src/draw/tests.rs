use std::collections::HashSet;

use tilecount_bitboard::{Cell, Grid, Lattice, Region, Size, Surface};

use super::picture::{BOTTOM, Edge, LEFT, RIGHT, TOP, letters};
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
    picture.tile(cells([(0, 0), (1, 0), (1, 1)]), Paint::Kind(0), None);
    picture.tile(cells([(0, 1), (0, 2)]), Paint::Kind(1), None);
    assert_eq!(picture.draw(None), "A B B\nA A .");
    let lines = ["┌───┬───────┐", "│   │       │", "│   └───┬───┘", "│       │░░░", "└───────┘"];
    assert_eq!(picture.draw(Some(MONO)), lines.join("\n"));
    assert!(picture.draw(Some(Screen { has_colour: true, ..MONO })).contains("\x1b[38;5;16;48;5;"));
    assert_eq!(picture.draw(Some(Screen { columns: 4, has_colour: true })).matches('▀').count(), 3);
}

#[test]
fn a_tile_is_open_where_it_crosses_a_twisted_join() {
    let region = board(3, 2, Surface::Moebius);
    let mut picture = Picture::new(&region);
    picture.tile(cells([(0, 1), (0, 2), (1, 2)]), Paint::Kind(0), None);
    assert_eq!(picture.draw(None), "# A\nA #\nA #");
    let open = |row, column, side| picture.edge(Cell::flat(row, column), side) == Edge::Nothing;
    assert!(open(0, 1, RIGHT) && open(2, 0, LEFT) && open(2, 0, TOP));
    assert!(!open(2, 0, BOTTOM) && !open(1, 0, TOP) && !open(1, 0, LEFT));
}

#[test]
fn a_path_is_a_line_in_a_terminal_and_numbers_in_a_pipe() {
    let region = board(2, 2, Surface::Plane);
    let mut picture = Picture::new(&region);
    picture.path(&cells([(0, 0), (0, 1), (1, 1), (1, 0)]));
    assert_eq!(picture.draw(None), "1 2\n4 3");
    let lines = ["┌───────┐", "│ ●═══╗ │", "│     ║ │", "│ ●═══╝ │", "└───────┘"];
    assert_eq!(picture.draw(Some(MONO)), lines.join("\n"));
}

#[test]
fn a_solid_comes_layer_by_layer_and_its_text_stays_text() {
    let region = Region::full(Size { rows: 1, columns: 2, layers: 2 }, Surface::Space).unwrap();
    let mut picture = Picture::new(&region);
    picture.tile([[0, 0, 0], [0, 0, 1]].map(Cell::from_axes), Paint::Kind(0), None);
    picture.text(Cell::flat(0, 1), "<3");
    assert_eq!(picture.draw(None), "layer 0\n A <3\nlayer 1\n A  #");
    let page = svg(&[picture]);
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

/// The region of these rows, in which the first mark is a hexagon or a triangle that points up.
fn drawn(grid: Grid, rows: &[&str]) -> Region {
    let lattice = Lattice::through(grid, Cell::flat(0, rows[0].find('#').unwrap() as i32));
    let size = Size::flat(rows.len(), rows.iter().map(|row| row.len()).max().unwrap());
    let mut region = Region::on(lattice, size).unwrap();
    for (line, row) in rows.iter().zip(0..) {
        for (column, _) in line.match_indices('#') {
            assert!(region.insert(Cell::flat(row, column as i32)));
        }
    }
    region
}

#[test]
fn triangles_are_outlined_with_slashes() {
    let region = drawn(Grid::Triangular, &["###", "###"]);
    let mut picture = Picture::new(&region);
    assert_eq!(picture.draw(None), "AVA\nVAV");
    for lozenge in [[(0, 0), (1, 0)], [(0, 1), (0, 2)], [(1, 1), (1, 2)]] {
        picture.tile(cells(lozenge), Paint::Kind(0), None);
    }
    assert_eq!(picture.draw(None), "ABB\nACC");
    let lines = [r"  ____", r" /\   \", r"/  \___\", r"\  /   /", r" \/___/"];
    assert_eq!(picture.draw(Some(MONO)), lines.join("\n"));
}

#[test]
fn hexagons_are_staggered() {
    let region = drawn(Grid::Hexagonal, &[" #", "# #"]);
    let mut picture = Picture::new(&region);
    picture.tile(cells([(1, 0), (1, 2)]), Paint::Kind(0), None);
    assert_eq!(picture.draw(None), " #\nA A");
    let lines = [r"   / \", r"  | · |", r" / \ / \", r"|       |", r" \ / \ /"];
    assert_eq!(picture.draw(Some(MONO)), lines.join("\n"));
    picture.text(Cell::flat(0, 1), "12");
    assert_eq!(picture.draw(None), "  12\n A   A");
}

#[test]
fn a_patch_of_one_colour_is_one_shape_with_its_holes() {
    let mut ring = board(3, 3, Surface::Plane);
    ring.remove(Cell::flat(1, 1));
    assert!(svg(&[Picture::new(&ring)]).contains(r#"d="m0 0h6v6h-6zm4 2h-2v2h2z""#));
    let triangle = drawn(Grid::Triangular, &[" #", "###"]);
    assert!(svg(&[Picture::new(&triangle)]).contains(r#"d="m52 0l52 90h-104z""#));
}

#[test]
fn names_stay_text_where_there_is_no_board() {
    let name = || ("<a>\u{1}&".to_owned(), None);
    let graph = Graph { vertices: vec![name(), name()], edges: vec![([0, 1], None)], key: vec![] };
    for page in [graph.svg(), listing(&[name()], &[])] {
        assert!(page.contains("&lt;a&gt; &amp;"), "{page}");
    }
}
