//! Random rules, and what they mean, worked out on a list of all packings.

use std::collections::{BTreeMap, BTreeSet};

use num_rational::BigRational;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Cell, Grid, Region, Surface, TileSet};
use tilecount_puzzle::Rules;

/// A tile on the board.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile {
    pub cells: BTreeSet<Cell>,
    piece: usize,
    pose: usize,
    unrolled: Vec<Cell>,
}

#[derive(Clone, Copy, Debug)]
enum Selector {
    Tiles,
    Cells,
    Piece(usize),
    Pose(usize, usize),
}

/// What a tiling adds to a count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worth {
    pub objective: Option<i64>,
    pub key: Vec<i64>,
    pub weight: BigRational,
}

#[derive(Debug)]
pub struct Case {
    pub region: Region,
    pub tiles: TileSet,
    tatami: bool,
    fault_free: Option<Vec<usize>>,
    given: Option<Tile>,
    optional: BTreeSet<Cell>,
    total: Option<(Selector, i64, i64)>,
    /// With whether the most is wanted.
    pub objective: Option<bool>,
    measured: Selector,
    weights: Vec<(Selector, BigRational)>,
    by: Vec<Selector>,
}

impl Selector {
    fn of(self, tiling: &[&Tile]) -> i64 {
        let amount = |tile: &&Tile| match self {
            Self::Tiles => 1,
            Self::Cells => tile.cells.len() as i64,
            Self::Piece(piece) => (tile.piece == piece).into(),
            Self::Pose(piece, pose) => ((tile.piece, tile.pose) == (piece, pose)).into(),
        };
        tiling.iter().map(amount).sum()
    }

    fn text(self, tiles: &TileSet) -> String {
        match self {
            Self::Tiles => "tiles".into(),
            Self::Cells => "cells".into(),
            Self::Piece(piece) => tiles.pieces[piece].name.clone(),
            Self::Pose(piece, pose) => format!("{}@{}", tiles.pieces[piece].name, pose + 1),
        }
    }
}

impl Case {
    pub fn new(region: Region, tiles: TileSet, random: &mut ChaCha8Rng) -> Self {
        let selector = |random: &mut ChaCha8Rng| {
            let piece = random.random_range(0..tiles.pieces.len());
            let pose =
                Selector::Pose(piece, random.random_range(0..tiles.pieces[piece].poses.len()));
            *[
                Selector::Tiles,
                Selector::Cells,
                Selector::Piece(piece),
                Selector::Piece(piece),
                pose,
            ]
            .choose(random)
            .unwrap()
        };
        let is_plain = (region.grid(), region.surface()) == (Grid::Square, Surface::Plane);
        let share = *[0.0, 0.0, 0.3, 1.0].choose(random).unwrap();
        let weight = |random: &mut ChaCha8Rng| {
            ["2", "3", "-1", "0", "3/2", "-2/3"].choose(random).unwrap().parse().unwrap()
        };
        let few = |random: &mut ChaCha8Rng| 0..*[0, 0, 1, 1, 2].choose(random).unwrap();
        let mut case = Self {
            tatami: is_plain && random.random_ratio(1, 5),
            fault_free: random
                .random_ratio(1, 4)
                .then(|| if random.random() { vec![0] } else { vec![0, 1, 2] }),
            given: None,
            optional: region.cells().filter(|_| random.random_bool(share)).collect(),
            total: random.random_ratio(1, 4).then(|| {
                let least = random.random_range(0..3);
                (selector(random), least, least + [0, 2, 100].choose(random).unwrap())
            }),
            objective: random.random_ratio(1, 3).then(|| random.random()),
            measured: selector(random),
            weights: few(random).map(|_| (selector(random), weight(random))).collect(),
            by: few(random).map(|_| selector(random)).collect(),
            region,
            tiles,
        };
        if is_plain && random.random_ratio(1, 4) {
            // A letter marks one connected piece, and these tiles all are.
            case.given = case.placements().choose(random).cloned();
        }
        case
    }

    pub fn rules(&self) -> Rules {
        let text = |selector: Selector| selector.text(&self.tiles);
        let picture = |given: &Tile| {
            let size = self.region.size();
            let mark = |index| {
                let end = if (index + 1) % size.columns == 0 { "\n" } else { "" };
                format!("{}{end}", if given.cells.contains(&size.cell(index)) { 'A' } else { '.' })
            };
            (0..size.volume()).map(mark).collect()
        };
        let named = |cell: &Cell| match self.region.surface() {
            Surface::Space => format!("{},{},{}", cell.row, cell.column, cell.layer),
            _ => cell.to_string(),
        };
        let mut rules = Rules::default();
        rules.tatami = self.tatami;
        rules.fault_free = self
            .fault_free
            .as_ref()
            .map(|axes| if axes.len() == 1 { "rows" } else { "all" }.into());
        rules.given = self.given.as_ref().map(picture);
        rules.optional = self.optional.iter().map(named).collect();
        rules.total = Vec::from_iter(
            self.total.map(|(what, least, most)| format!("{}={least}..{most}", text(what))),
        );
        rules.most = (self.objective == Some(true)).then(|| text(self.measured));
        rules.fewest = (self.objective == Some(false)).then(|| text(self.measured));
        rules.weight =
            self.weights.iter().map(|(what, weight)| format!("{}={weight}", text(*what))).collect();
        rules.by = self.by.iter().copied().map(text).collect();
        rules
    }

    fn placements(&self) -> Vec<Tile> {
        let mut all = Vec::new();
        for (piece, tile) in self.tiles.pieces.iter().enumerate() {
            for (pose, shape) in tile.poses.iter().enumerate() {
                for origin in self.region.origins(shape) {
                    let unrolled: Vec<Cell> =
                        shape.cells().iter().map(|&cell| origin + cell).collect();
                    let cells: BTreeSet<Cell> =
                        unrolled.iter().map(|&at| self.region.wrap(at)).collect();
                    if cells.len() == shape.area()
                        && cells.iter().all(|&at| self.region.contains(at))
                    {
                        all.push(Tile { cells, piece, pose, unrolled });
                    }
                }
            }
        }
        all
    }

    /// The tilings that keep the rules, best or not.
    pub fn tilings(&self) -> Vec<(Vec<Tile>, Worth)> {
        let (all, mut found) = (self.placements(), Vec::new());
        let mut pending = vec![(Vec::<&Tile>::new(), self.region.cells().collect::<BTreeSet<_>>())];
        while let Some((laid, free)) = pending.pop() {
            let Some(first) = free.first() else {
                found.extend(
                    self.worth(&laid).map(|worth| (laid.into_iter().cloned().collect(), worth)),
                );
                continue;
            };
            for tile in
                all.iter().filter(|tile| tile.cells.contains(first) && tile.cells.is_subset(&free))
            {
                pending.push(([&laid[..], &[tile]].concat(), &free - &tile.cells));
            }
            if self.optional.contains(first) {
                pending.push((laid, free.iter().skip(1).copied().collect()));
            }
        }
        found
    }

    fn worth(&self, tiling: &[&Tile]) -> Option<Worth> {
        let keeps_copies = self.tiles.pieces.iter().enumerate().all(|(index, piece)| {
            let copies = Selector::Piece(index).of(tiling) as u32;
            piece.copies.min <= copies && piece.copies.max.is_none_or(|max| copies <= max)
        });
        let is_allowed = keeps_copies
            && self
                .total
                .is_none_or(|(what, least, most)| (least..=most).contains(&what.of(tiling)))
            && self.given.as_ref().is_none_or(|given| tiling.contains(&given))
            && !(self.tatami && four_meet(tiling))
            && self.fault_free.iter().flatten().all(|&axis| self.crosses_every_line(tiling, axis));
        is_allowed.then(|| Worth {
            objective: self.objective.map(|_| self.measured.of(tiling)),
            key: self.by.iter().map(|what| what.of(tiling)).collect(),
            weight: self
                .weights
                .iter()
                .map(|(what, weight)| weight.pow(what.of(tiling) as i32))
                .product(),
        })
    }

    fn crosses_every_line(&self, tiling: &[&Tile], axis: usize) -> bool {
        let along = |cell: Cell| self.region.lattice().coordinates(cell)[axis];
        let (size, surface) = (self.region.size(), self.region.surface());
        let round = [
            surface.joins_rows().then_some(size.rows),
            surface.joins_columns().then_some(size.columns),
            None,
        ][axis];
        let ends = || self.region.cells().map(along);
        let mut lines =
            round.map_or(ends().min().unwrap()..ends().max().unwrap(), |length| 0..length as i32);
        lines.all(|line| {
            let is_crossed = |tile: &&Tile, line| {
                tile.unrolled.iter().any(|&at| along(at) <= line)
                    && tile.unrolled.iter().any(|&at| along(at) > line)
            };
            tiling.iter().any(|tile| {
                is_crossed(tile, line)
                    || round.is_some_and(|length| is_crossed(tile, line + length as i32))
            })
        })
    }
}

fn four_meet(tiling: &[&Tile]) -> bool {
    let owners: BTreeMap<Cell, usize> = tiling
        .iter()
        .enumerate()
        .flat_map(|(index, tile)| tile.cells.iter().map(move |&at| (at, index)))
        .collect();
    owners.keys().any(|&at| {
        let around = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .map(|(row, column)| owners.get(&(at + Cell::flat(row, column))));
        around.into_iter().flatten().collect::<BTreeSet<_>>().len() == 4
    })
}
