//! What a sweep counts, and how that becomes a problem at each point.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use tilecount_bitboard::{Orient, Region, TileSet};
use tilecount_formats::read::{self, BoardOptions, Input};
use tilecount_puzzle::Puzzle;
use tilecount_puzzle::Rules;
use tilecount_search::{Control, Error, Result};

use super::{Parameter, Point, template};

/// Everything that decides a sweep's counts, and nothing about how they are found.
///
/// It is stored and checksummed as JSON, so a new field must be left out while it has its default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// The board, with expressions in braces.
    pub board: String,
    /// Cells to take out of it, likewise.
    pub remove: Option<String>,
    /// The tiles, likewise.
    pub tiles: String,
    /// How tiles may be moved.
    #[serde(with = "OrientName")]
    pub orient: Orient,
    /// No four tiles meet at a point.
    pub tatami: bool,
    /// Count classes under the board's symmetries.
    pub distinct: bool,
    /// Give remainders by this decimal number.
    #[serde(rename = "mod")]
    pub modulus: Option<String>,
    /// Tell tilings apart by their copies of these tiles.
    pub by: Option<String>,
    /// Take out this many further cells, in every way.
    pub holes: Option<usize>,
    /// How to read a board's file. The digest of the board stands for this in stored files.
    #[serde(skip)]
    pub reading: (Option<Input>, Option<String>),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Orient", rename_all = "kebab-case")]
pub(crate) enum OrientName {
    Free,
    OneSided,
    Fixed,
}

impl Question {
    pub(super) fn modulus(&self) -> Result<Option<BigUint>> {
        let parsed = self.modulus.as_ref().map(|digits| digits.parse()).transpose();
        parsed.map_err(|_| Error::input("the modulus is not a whole number"))
    }

    /// The question in a few words, much as it was typed.
    pub(super) fn title(&self) -> String {
        let flag = |name: &str, value: &Option<String>| Some(format!("{name} {}", value.as_ref()?));
        let words = [
            Some(format!("{} by {}", self.board, self.tiles)),
            flag("without", &self.remove),
            flag("holes:", &self.holes.map(|holes| holes.to_string())),
            (self.orient != Orient::Free).then(|| self.orient.name().to_owned()),
            self.tatami.then(|| "tatami".into()),
            self.distinct.then(|| "distinct".into()),
            flag("mod", &self.modulus),
            flag("by copies of", &self.by),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// Turns points into problems.
pub(super) struct Reader {
    pub question: Question,
    pub names: Vec<String>,
    /// A checksum of what each file held.
    pub digests: BTreeMap<String, u32>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Boards from files, which are read once: one may be a pipe.
    boards: HashMap<String, Region>,
}

impl Reader {
    pub fn new(
        mut question: Question,
        parameters: &[Parameter],
        grid: &[Vec<i64>],
        control: &Control,
    ) -> Result<Self> {
        let names: Vec<String> = parameters.iter().map(|one| one.name.clone()).collect();
        check_uses(&question, &names)?;
        let (input, cell_chars) = std::mem::take(&mut question.reading);
        let options = BoardOptions { remove: None, cell_chars, input };
        let (digests, notes, warnings, boards) = Default::default();
        let mut reader = Self { question, names, digests, notes, warnings, boards };
        let mut tile_lists = BTreeSet::new();
        // The last point is the likeliest to be past a limit.
        for values in grid.iter().rev() {
            control.check()?;
            let point = Point { values: values.clone(), holes: Vec::new() };
            let read = reader.read_files(&point, &options, &mut tile_lists);
            read.map_err(|error| point.blame(&reader.names, error))?;
        }
        Ok(reader)
    }

    fn read_files(
        &mut self,
        point: &Point,
        options: &BoardOptions,
        tile_lists: &mut BTreeSet<String>,
    ) -> Result<()> {
        let board = self.fill(&self.question.board, point)?;
        let is_file = board == "-" || *options != Default::default() || Path::new(&board).exists();
        if is_file && !self.boards.contains_key(&board) {
            let reading = read::read_board(&board, options)?;
            self.notes.extend(reading.notes);
            self.warnings.extend(reading.warnings);
            self.digests.insert(board.clone(), digest(&reading.region));
            self.boards.insert(board, reading.region);
        }
        let (region, tiles) = (self.region(point)?, self.fill(&self.question.tiles, point)?);
        if tile_lists.insert(tiles.clone()) {
            let set = self.tiles(point, &region)?;
            for entry in tiles.split(',').map(str::trim).filter(|entry| entry.starts_with('@')) {
                self.digests
                    .insert(entry.into(), digest_tiles(&read::tiles(entry, set.orient, &region)?));
            }
        }
        Ok(())
    }

    fn fill(&self, template: &str, point: &Point) -> Result<String> {
        template::fill(template, &self.names, &point.values)
    }

    pub fn region(&self, point: &Point) -> Result<Region> {
        let board = self.fill(&self.question.board, point)?;
        let mut region =
            self.boards.get(&board).cloned().map_or_else(|| read::board(&board), Ok)?;
        if let Some(cells) = &self.question.remove {
            let removed = read::remove(&self.fill(cells, point)?, &mut region);
            removed.map_err(|error| error.within("--remove"))?;
        }
        point.holes.iter().for_each(|&hole| _ = region.remove(hole));
        Ok(region)
    }

    pub fn tiles(&self, point: &Point, region: &Region) -> Result<TileSet> {
        Ok(read::tiles(&self.fill(&self.question.tiles, point)?, self.question.orient, region)?)
    }

    pub fn problem(&self, point: &Point) -> Result<Puzzle> {
        let region = self.region(point)?;
        let tiles = self.tiles(point, &region)?;
        let by = self.question.by.iter().map(|by| self.fill(by, point)).collect::<Result<_>>()?;
        let rules = Rules { tatami: self.question.tatami, by, ..Rules::default() };
        Puzzle::with_rules(&region, &tiles, &rules, &Control::new(u64::MAX))
    }
}

fn check_uses(question: &Question, names: &[String]) -> Result<()> {
    if names.is_empty() && question.holes.is_none() {
        return Err(Error::input("a sweep needs a parameter, as in '4x{n}' n=1..10, or --holes"));
    }
    let Question { board, tiles, remove, by, .. } = question;
    for name in names {
        let templates = [board, tiles].into_iter().chain(remove).chain(by);
        let uses = templates.map(|text| template::uses(text, name)).collect::<Result<Vec<_>>>()?;
        if !uses.contains(&true) {
            return Err(Error::input(format!(
                "{name} is not used: write {{{name}}} in the board, the tiles or --remove"
            )));
        }
    }
    Ok(())
}

/// A checksum of words. Stored files hold these, so their spelling must never change.
pub(super) fn checksum(words: impl IntoIterator<Item = impl AsRef<str>>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for word in words {
        hasher.update(word.as_ref().as_bytes());
        hasher.update(b"\n");
    }
    hasher.finalize()
}

fn digest(region: &Region) -> u32 {
    let cells = region.cells().map(|cell| cell.to_string());
    let walls = region.walls().map(|(a, b)| format!("{a} {b}"));
    let is_solid = region.surface() == tilecount_bitboard::Surface::Space;
    checksum(cells.chain(walls).chain([format!("{} {is_solid}", region.size())]))
}

fn digest_tiles(tiles: &TileSet) -> u32 {
    let poses = tiles.pieces.iter().flat_map(|piece| {
        piece.poses.iter().map(|pose| {
            let cells: String = pose.cells().iter().map(|cell| format!("{cell} ")).collect();
            format!("{cells}{} {}", piece.copies.min, piece.copies.max.unwrap_or(u32::MAX))
        })
    });
    checksum(poses.collect::<BTreeSet<_>>())
}
