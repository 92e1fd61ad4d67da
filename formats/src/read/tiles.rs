//! Reads a list of tiles: finds the shapes of each entry, and their poses.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use tilecount_bitboard::{Copies, Grid, InputError, Orient, Region, Shape, Surface, TileSet, Turn};
use tilecount_search::{Control, Reservation, Result};

use super::entry::{self, Entry};
use super::families::{Family, footprint};
use super::grids::either;
use super::piece_file::{self, Drawn, Flags};
use super::pieces::{self, check_total, letter_sizes};
use super::tally::{Mention, Tally};
use super::words::{quoted, refuse};
use super::{Remarks, file_name, read_text};
use crate::aside;

/// The tiles of a list such as `tetrominoes,T4=0`, with no other option and no limit on time or
/// memory. The region gives the grid, the surface, and the sizes that `squares` and the like run to.
pub fn tiles(list: &str, orient: Orient, region: &Region) -> Result<TileSet, InputError> {
    let control = Control::new(u64::MAX);
    let read = Reader::new(region, orient, Flags::default(), &control).tile_set(list);
    read.map(|(tiles, _)| tiles).map_err(|error| InputError::new(error.to_string()))
}

/// What an entry's name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Single,
    /// Every pose of some shapes. The orientation rule decides which of them are one piece.
    Family,
    /// Pieces as they were drawn. A shape that is drawn twice is two copies.
    Drawn,
}

pub(super) struct Reader<'a> {
    region: &'a Region,
    orient: Orient,
    flags: Flags<'a>,
    control: &'a Control,
    /// The different marks of a coloured board.
    marks: String,
    /// The size at which bare letters name polyominoes, if that is plain.
    pub letter_size: Option<usize>,
    tally: Tally,
    /// Cells of the poses held, and of the shapes that were named again.
    cells: usize,
    remarks: Remarks,
}

impl<'a> Reader<'a> {
    pub fn new(region: &'a Region, orient: Orient, flags: Flags<'a>, control: &'a Control) -> Self {
        let marks = region.cells().map_while(|cell| region.mark(cell));
        let marks = marks.fold(BTreeSet::new(), |mut all, mark| {
            all.insert(mark);
            all
        });
        let (marks, (tally, remarks)) = (marks.into_iter().collect(), Default::default());
        Self { region, orient, flags, control, marks, letter_size: None, tally, cells: 0, remarks }
    }

    pub fn tile_set(mut self, list: &str) -> Result<(TileSet, Remarks)> {
        let entries = entry::entries(list)?;
        let sizes = entries.iter().map(|entry| letter_sizes(entry.name)).filter(|s| !s.is_empty());
        let shared = sizes.reduce(|a, b| a.into_iter().filter(|size| b.contains(size)).collect());
        if let Some(&[size]) = shared.as_deref() {
            self.letter_size = Some(size);
        }
        self.read(&entries)
    }

    pub fn read(mut self, entries: &[Entry]) -> Result<(TileSet, Remarks)> {
        let mut memory = self.control.reserve(0)?;
        for entry in entries {
            self.add_entry(entry, &mut memory)?;
        }
        Ok((TileSet { pieces: self.tally.settle()?, orient: self.orient }, self.remarks))
    }

    fn add_entry(&mut self, entry: &Entry, memory: &mut Reservation) -> Result<()> {
        let (name, grid) = (entry.name, self.region.grid());
        if let Some(path) = name.strip_prefix('@').map(Path::new) {
            let within = |error: InputError| error.within(file_name(path));
            let drawn = self.drawn(path)?;
            if entry.copies.is_some_and(|copies| copies.max != Some(0)) {
                let warning = self.check_pose_lists(&drawn).map_err(within)?;
                self.remarks
                    .warnings
                    .extend(warning.map(|text| format!("{}: {text}", file_name(path))));
            }
            return self.add(entry, Kind::Drawn, drawn.into_iter(), memory);
        }
        let is_marked = !self.marks.is_empty()
            && name.chars().all(|c| "/._-".contains(c) || self.marks.contains(c));
        let grids = entry::grids_of(name);
        if !grids.contains(&grid) && !is_marked {
            refuse!("{} is on the {} grid, but the board is {grid}", quoted(name), either(grids));
        }
        if let Some(family) = Family::parse(name) {
            let kind = if family.is_single() { Kind::Single } else { Kind::Family };
            let mut shapes = family.shapes(self.region, self.control)?;
            return self.add(entry, kind, shapes.all.drain(..).map(Drawn::of), memory);
        }
        if name.eq_ignore_ascii_case("soma") {
            let copies = entry.copies.or(Some(Copies { min: 1, max: Some(1) }));
            let drawn = pieces::soma().into_iter().map(Drawn::of);
            return self.add(&Entry { copies, ..*entry }, Kind::Drawn, drawn, memory);
        }
        let is_letter = grid == Grid::Square && !is_marked && !letter_sizes(name).is_empty();
        let shape = match self.letter_size {
            Some(size) if is_letter => pieces::single(&format!("{name}{size}"), grid, "")?,
            None if is_letter => refuse!(
                "{} needs its size, as in {name}{}, unless the other letters make that plain",
                quoted(name),
                letter_sizes(name)[0]
            ),
            _ => pieces::single(name, grid, &self.marks)?,
        };
        self.add(entry, Kind::Single, [Drawn::of(shape)].into_iter(), memory)
    }

    /// The pieces in a file, which takes seconds if it is of the greatest size.
    fn drawn(&self, path: &Path) -> Result<Vec<Drawn>> {
        let Flags { input, cell_chars, are_shared } = self.flags;
        let (grid, marks) = (self.region.grid(), self.marks.clone());
        let (path, cell_chars) = (path.to_owned(), cell_chars.map(str::to_owned));
        let read = aside(self.control, move || {
            let flags = Flags { input, cell_chars: cell_chars.as_deref(), are_shared };
            piece_file::read(&read_text(&path)?, grid, &marks, flags)
                .map_err(|error| error.within(file_name(&path)))
        });
        Ok(read??)
    }

    fn add(
        &mut self,
        entry: &Entry,
        kind: Kind,
        shapes: impl Iterator<Item = Drawn>,
        memory: &mut Reservation,
    ) -> Result<()> {
        let turns = entry.orient(self.orient).turns_on(self.region.grid(), self.region.surface());
        let (suffix, known) = (entry.suffix(self.orient), self.tally.poses.len());
        let (mut met, mut is_any_picked) = (HashSet::<usize>::new(), false);
        for Drawn { shape, title, .. } in shapes {
            self.control.check()?;
            if self.region.surface() != Surface::Space && shape.far_corner().layer > 0 {
                refuse!("{} is solid, so it needs a box such as 3x3x3", quoted(entry.name));
            }
            let index = self.tally.poses.get_index_of(&shape);
            self.cells += if index.is_some_and(|index| index < known) { shape.area() } else { 0 };
            check_total(self.cells)?;
            if kind == Kind::Family && index.is_some_and(|index| met.contains(&index)) {
                continue;
            }
            let mut poses = self.poses(&shape, &turns, memory)?;
            met.extend(&poses);
            if let Some(pose) = entry.pose {
                let picked = pose.pick(poses.iter().map(|&index| &self.tally.poses[index]));
                poses = picked.into_iter().map(|place| poses[place]).collect();
            }
            if !poses.is_empty() {
                is_any_picked = true;
                // A numbered pose is named after the piece that it is a pose of.
                let is_moved = entry.pose.is_some();
                let title = title.or_else(|| is_moved.then(|| pieces::name_of(&shape)));
                let (copies, is_alone) = (entry.copies, kind == Kind::Single);
                self.tally.add(Mention { poses, title, suffix: &suffix, copies, is_alone });
            }
        }
        if is_any_picked { Ok(()) } else { Err(entry.no_such_pose().into()) }
    }

    /// The indexes of the different poses of `shape`, which are added if they are new.
    fn poses(
        &mut self,
        shape: &Shape,
        turns: &[Turn],
        memory: &mut Reservation,
    ) -> Result<Vec<usize>> {
        let mut poses = Vec::new();
        for &turn in turns {
            let (index, is_new) = self.tally.poses.insert_full(shape.turned(turn));
            if is_new {
                self.cells += shape.area();
                check_total(self.cells)?;
                memory.grow(footprint(shape))?;
            }
            if !poses.contains(&index) {
                poses.push(index);
            }
        }
        Ok(poses)
    }

    /// A limit counts each shape of a file as a copy, which is wrong for a list of one piece's poses.
    fn check_pose_lists(&self, drawn: &[Drawn]) -> Result<Option<String>, InputError> {
        let turns = Orient::Free.turns_on(self.region.grid(), self.region.surface());
        let is_pose_list = |list: &[Drawn]| {
            (2..=turns.len()).contains(&list.len()) && {
                let mut poses: HashSet<Shape> =
                    turns.iter().map(|&turn| list[0].shape.turned(turn)).collect();
                list.iter().all(|piece| poses.remove(&piece.shape))
            }
        };
        let lists = || drawn.chunk_by(|a, b| a.list == b.list);
        if lists().nth(1).is_some() && lists().any(is_pose_list) {
            refuse!(
                "an inner list holds the poses of one shape, and each would count as a copy; keep \
                 one pose of each piece, since --orient gives the others"
            );
        }
        Ok((self.orient != Orient::Fixed && is_pose_list(drawn)).then(|| {
            format!("the {} pieces are poses of one shape, and each counts as a copy", drawn.len())
        }))
    }
}
