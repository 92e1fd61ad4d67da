//! Turns the points of a sweep into puzzles, and notes what the files behind them held.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use tilecount_bitboard::{Grid, Region, Surface, TileSet};
use tilecount_formats::read;
use tilecount_puzzle::{Opened, Puzzle, Rules, Statement};
use tilecount_search::{Control, Error, Result};

use super::identity::checksum;
use super::{Form, Point, Question};
use crate::strip::Strip;

pub(super) struct Reader {
    pub form: Form,
    /// A checksum of what each file held.
    pub digests: BTreeMap<String, u32>,
    /// The tile that the board takes when none is named.
    pub default_tile: &'static str,
    /// Boards from files, which are read once: one may be a pipe.
    pub opened: HashMap<String, Opened>,
    pub warnings: BTreeSet<String>,
}

impl Reader {
    /// Fails if any point has no board or no tiles.
    pub fn new(form: Form, grid: &[Vec<i64>], control: &Control) -> Result<Self> {
        let (digests, opened, warnings) = Default::default();
        let mut reader = Self { form, digests, default_tile: "domino", opened, warnings };
        let mut tile_lists = HashSet::new();
        // The last point is the likeliest to be past a limit.
        for values in grid.iter().rev() {
            control.check()?;
            let point = Point::at(values.clone());
            let read = reader.read_files(&point, &mut tile_lists, control);
            read.map_err(|error| point.blame(&reader.form.axes, error))?;
        }
        Ok(reader)
    }

    fn read_files(
        &mut self,
        point: &Point,
        tile_lists: &mut HashSet<Option<String>>,
        control: &Control,
    ) -> Result<()> {
        let Question { statement, counting, .. } = self.at(point)?;
        counting.options()?;
        if Strip::long(&statement, &counting).is_some_and(|strip| strip.positions().is_none()) {
            return Ok(());
        }
        let Statement { board, rules, .. } = &statement;
        if !self.opened.contains_key(board) && (board == "-" || Path::new(board).exists()) {
            let opened = statement.open(control)?;
            self.digests.insert(board.clone(), digest(&opened));
            self.opened.insert(board.clone(), opened);
        }
        let files = rules.given.iter().chain(&rules.weights);
        for file in files.filter(|file| *file == "-" || Path::new(file).exists()) {
            if !Path::new(file).is_file() {
                return Err(Error::input(format!(
                    "a sweep reads {file} at every point, so it must be a plain file"
                )));
            }
            if !self.digests.contains_key(file) {
                self.digests.insert(file.into(), checksum([read::read_text(file)?]));
            }
        }
        let Some(region) = self.region(&statement, control)? else {
            self.default_tile = "edge";
            return Ok(());
        };
        self.default_tile = region.grid().dimer();
        if counting.distinct {
            self.warnings.extend(read::distinct_warning(&region));
        }
        if tile_lists.insert(statement.tiles.tiles.clone()) {
            self.warnings.extend(
                read::tile_set(board, &statement.reading, &statement.tiles, &region, control)?
                    .1
                    .warnings,
            );
            let entries = statement.tiles.tiles.iter().flat_map(|list| list.split(','));
            for entry in entries.map(str::trim).filter(|entry| entry.starts_with('@')) {
                let mut alone = statement.clone();
                alone.tiles.tiles = Some(entry.into());
                let tiles = tiles(&alone, &region, control)?;
                self.digests.insert(entry.into(), digest_tiles(&tiles));
                // Rules may select pieces by their titles.
                if *rules != Rules::default() {
                    let names = checksum(tiles.pieces.iter().map(|piece| &piece.name));
                    self.digests.insert(format!("the titles in {entry}"), names);
                }
            }
        }
        Ok(())
    }

    /// The question at a point, with its holes among the removed cells.
    pub fn at(&self, point: &Point) -> Result<Question> {
        let mut question = self.form.at(&point.values)?;
        if !point.holes.is_empty() {
            question.statement.reading.remove.push(point.hole_list());
        }
        Ok(question)
    }

    /// `None` for a graph or a bare exact cover.
    pub fn region(&self, statement: &Statement, control: &Control) -> Result<Option<Region>> {
        let opened = self.opened.get(&statement.board).cloned();
        let Opened::Board(mut reading) = opened.map_or_else(|| statement.open(control), Ok)? else {
            return Ok(None);
        };
        read::shape_board(&mut reading.region, &statement.reading, control)?;
        Ok(Some(reading.region))
    }

    pub fn puzzle(&self, statement: &Statement, control: &Control) -> Result<Puzzle> {
        match self.opened.get(&statement.board) {
            Some(opened) => statement.puzzle_from(opened, control),
            None => statement.puzzle(control),
        }
    }
}

pub(super) fn tiles(statement: &Statement, region: &Region, control: &Control) -> Result<TileSet> {
    Ok(read::tile_set(&statement.board, &statement.reading, &statement.tiles, region, control)?.0)
}

/// For a board it covers the cells and not the text, so the file may be saved in another form.
fn digest(opened: &Opened) -> u32 {
    let region = match opened {
        Opened::Board(reading) => &reading.region,
        Opened::Cover(form, text) => return checksum([&*format!("{form:?}"), text]),
        Opened::Graph(_) => unreachable!("a file opens as text"),
    };
    let cells = region.cells().map(|cell| match region.mark(cell) {
        Some(mark) => format!("{cell} {mark}"),
        None => cell.to_string(),
    });
    let labels: BTreeSet<_> =
        region.labels().map(|(label, cell)| format!("{label} {cell}")).collect();
    let walls = region.walls().map(|(a, b)| format!("{a} {b}"));
    let size = format!("{} {}", region.size(), region.surface() == Surface::Space);
    let first = region.cells().next().filter(|_| region.grid() != Grid::Square);
    let grid =
        first.map(|cell| format!("{} {}", region.grid(), region.lattice().points_down(cell)));
    checksum(cells.chain(walls).chain([size]).chain(grid).chain(labels))
}

fn digest_tiles(tiles: &TileSet) -> u32 {
    let poses = tiles.pieces.iter().flat_map(|piece| {
        piece.poses.iter().map(|pose| {
            let cells: String = pose.cells().iter().map(|cell| format!("{cell} ")).collect();
            let is_down = pose.lattice().points_down(pose.cells()[0]).then_some('V');
            let marks: String = pose.marks().iter().copied().chain(is_down).collect();
            format!("{cells}{marks}{} {}", piece.copies.min, piece.copies.max.unwrap_or(u32::MAX))
        })
    });
    checksum(poses.collect::<BTreeSet<_>>())
}
