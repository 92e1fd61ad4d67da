//! The supported API, as a program that depends on it would use it.

use std::sync::{Arc, Mutex};

use tilecount::{
    Board, Counting, ErrorKind, Grid, Limits, Listing, Puzzle, Statement, Tiles, count,
};

use crate::common::run;

fn puzzle(board: &str, tiles: &str) -> Puzzle {
    Puzzle::new(&Board::load(board).unwrap(), &Tiles::new(tiles)).unwrap()
}

#[test]
fn results_serialise_as_the_commands_print_them() {
    let (puzzle, limits) = (puzzle("torus:3x4", "L3"), Limits::default());
    let heatmap = serde_json::to_value(puzzle.heatmap(&limits).unwrap()).unwrap();
    assert_eq!(heatmap, run("heatmap torus:3x4 --tiles L3 --format json").json());
    let drawn = serde_json::to_value(puzzle.sample(7, 2, &limits).unwrap()).unwrap();
    let printed = run("solve torus:3x4 --tiles L3 --random --seed 7 --limit 2 --format json");
    assert_eq!(drawn, printed.json()["tilings"]);
}

#[test]
fn tilings_come_alike_one_by_one_and_a_few_at_a_time() {
    let (puzzle, limits) = (puzzle("6x6", "domino"), Limits::default());
    let singly = puzzle.tilings(Listing::default(), &limits).map(Result::unwrap);
    let mut tilings = puzzle.tilings(Listing::default(), &limits);
    let batches =
        std::iter::from_fn(|| Some(tilings.next_few().unwrap()).filter(|few| !few.is_empty()));
    let numbers = |tiling: tilecount::Tiling| tiling.placements().collect::<Vec<_>>();
    let singly: Vec<_> = singly.map(numbers).collect();
    assert_eq!(singly.len(), 6728);
    assert_eq!(singly, batches.flatten().map(numbers).collect::<Vec<_>>());
}

#[test]
fn cells_give_the_same_board_wherever_they_lie() {
    let hexagon = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2]];
    let stone = [[0, 1], [1, 0], [1, 2]];
    for [down, across] in [[0, 0], [1, 1], [-3, 5], [-4, -2]] {
        let tilings = |grid, cells: &[[i32; 2]], tiles| {
            let cells = cells.iter().map(|[row, column]| [row + down, column + across]);
            count(&Board::from_cells(grid, cells).unwrap(), &Tiles::new(tiles)).unwrap().to_string()
        };
        assert_eq!(tilings(Grid::Square, &hexagon, "domino"), "3");
        assert_eq!(tilings(Grid::Triangular, &hexagon, "lozenge"), "2");
        assert_eq!(tilings(Grid::Hexagonal, &stone, "monohex,dihex"), "4");
    }
    for cells in [&[[0, 0], [0, 0]][..], &[[0, 0], [0, 1]], &[[i32::MIN, 0], [i32::MAX, 1]]] {
        assert_eq!(Board::from_cells(Grid::Hexagonal, cells).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn progress_is_heard_and_can_cancel() {
    let limits = Limits::default();
    let canceller = limits.clone();
    let limits = limits.on_progress(move |_, _| canceller.cancel());
    let (puzzle, counting) = (puzzle("40x40", "domino"), Counting::default());
    // The first count may be too near its end to stop.
    let outcome = puzzle.count(&counting, &limits).and_then(|_| puzzle.count(&counting, &limits));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
#[cfg(unix)]
fn a_time_limit_ends_the_reading_of_a_board_or_of_pieces() {
    // Nothing is ever written to this pipe.
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe").display().to_string();
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let limits = Limits::default().timeout(std::time::Duration::from_millis(20));
    for (board, tiles) in [(&*pipe, "domino".to_owned()), ("4x4", format!("@{pipe}"))] {
        let mut statement = Statement::default();
        (statement.board, statement.tiles.tiles) = (board.into(), Some(tiles));
        assert_eq!(Puzzle::read(&statement, &limits).unwrap_err().kind(), ErrorKind::Timeout);
    }
}

#[test]
fn remarks_and_errors_name_fields_and_not_flags() {
    let heard = Arc::new(Mutex::new(String::new()));
    let log = heard.clone();
    let limits =
        Limits::default().on_remark(move |remark| *log.lock().unwrap() += &remark.to_string());
    let mut statement = Statement::default();
    Board::parse("####\n#..#\n#..#\n####", &statement, &limits).unwrap();
    assert!(heard.lock().unwrap().contains("`cell_chars`"), "{heard:?}");
    statement.board = "4x4".into();
    statement.reading.keep = Some("1/0".into());
    assert!(Puzzle::read(&statement, &limits).unwrap_err().to_string().starts_with("`keep`"));
}
