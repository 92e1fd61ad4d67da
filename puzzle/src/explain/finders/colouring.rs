//! The classic colourings. Each is a small system with a class for each colour.
//!
//! What a tile covers is read from its actual placements, so a colouring that does not close up
//! across a join proves less, and never too much.

use std::collections::BTreeSet;

use tilecount_bitboard::Cell;

use super::{Case, Evidence, Figure, Finding, Tone, listed, mark, modular, weights};
use crate::Puzzle;
use crate::explain::system::{System, spread};
use tilecount_search::{Control, Result};

/// Periods up to this are always tried, as far as the tiles have that many cells.
const SHORT_PERIOD: i32 = 6;

/// The sides of tiles are tried as periods up to this, which is as many colours as have letters.
const LONG_PERIOD: i32 = 26;

/// Rows, past which the linear program of a colouring is left out unless it was asked for.
const BRIEF_ROWS: usize = 5_000;

#[derive(Clone, Copy)]
enum Pattern {
    /// The scalar product with a direction, modulo a period.
    Stripes([i32; 3], i32),
    /// A chequerboard of squares or cubes of this side.
    Blocks(i32),
    /// A square or cube of this side, with a colour for each cell, repeated.
    Repeated(i32),
}

const CHEQUER: Pattern = Pattern::Blocks(1);

impl Pattern {
    fn colour(self, cell: Cell) -> u32 {
        let axes = cell.axes();
        (match self {
            Self::Stripes(direction, period) => {
                (0..3).map(|axis| direction[axis] * axes[axis]).sum::<i32>().rem_euclid(period)
            }
            Self::Blocks(side) => axes.iter().map(|at| at / side).sum::<i32>() % 2,
            Self::Repeated(side) => {
                (cell.layer % side * side + cell.row % side) * side + cell.column % side
            }
        }) as u32
    }

    fn name(self) -> String {
        match self {
            Self::Stripes([1, 0, 0], period) => format!("row by row in {period} colours"),
            Self::Stripes([0, 1, 0], period) => format!("column by column in {period} colours"),
            Self::Stripes([0, 0, 1], period) => format!("layer by layer in {period} colours"),
            Self::Stripes(_, period) => format!("along diagonals in {period} colours"),
            Self::Blocks(1) => "like a chessboard".into(),
            Self::Blocks(side) => format!("like a chessboard of blocks of side {side}"),
            Self::Repeated(side) => format!("by repeating a block of side {side}"),
        }
    }
}

/// The simplest first.
fn patterns(case: &Case) -> Vec<Pattern> {
    let area = case.poses().map(|pose| pose.area()).max().unwrap_or(0);
    // A matching settles pairs for less than it costs to try every colouring.
    if area <= 2 && !case.is_thorough {
        return vec![CHEQUER];
    }
    let sides = case.poses().flat_map(|pose| pose.far_corner().axes()).map(|far| far + 1);
    let periods = sides.chain(2..=SHORT_PERIOD.min(area as i32));
    let periods: BTreeSet<i32> = periods.filter(|k| (2..=LONG_PERIOD).contains(k)).collect();
    let is_solid = case.geometry.region.size().layers > 1;
    let stripes = |directions: &[[i32; 3]], least: i32| {
        let directions = directions.iter().filter(|direction| is_solid || direction[2] == 0);
        let each = |&period| directions.clone().map(move |&way| Pattern::Stripes(way, period));
        periods.range(least..).flat_map(each).collect::<Vec<_>>()
    };
    let mut all = vec![CHEQUER];
    all.extend(stripes(&[[1, 0, 0], [0, 1, 0], [0, 0, 1]], 2));
    let diagonals = [[1, 1, 0], [1, -1, 0], [1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]];
    all.extend(stripes(&diagonals, if is_solid { 2 } else { 3 }));
    all.extend(periods.iter().map(|&side| Pattern::Blocks(side)));
    let is_legible = |side: &&i32| side.pow(if is_solid { 3 } else { 2 }) <= 9;
    all.extend(periods.iter().filter(is_legible).map(|&side| Pattern::Repeated(side)));
    all
}

pub(super) fn find(case: &Case) -> Result<Finding> {
    let patterns = patterns(case);
    // A count is easier to follow than a congruence, so one of those is only kept in reserve.
    let mut reserve = None;
    for &pattern in &patterns {
        let colours: Vec<u32> = case.problem.cells().iter().map(|&at| pattern.colour(at)).collect();
        let system = System::merged(case.problem, &colours, case.control)?;
        if !case.is_thorough && (system.rows().len() == 0 || system.rows().len() > BRIEF_ROWS) {
            continue;
        }
        let painting = Painting { pattern, colours: &colours, system: &system };
        if let Some(finding) = painting.by_counting(case.control)? {
            return Ok(finding);
        }
        if reserve.is_none() {
            reserve = painting.by_congruence(case.control)?;
        }
    }
    Ok(reserve.unwrap_or_else(|| {
        let tried = super::counted(patterns.len(), "colouring");
        Finding::nothing(format!(
            "Among {tried}, none was found whose colours the tiles cannot match."
        ))
    }))
}

/// The area argument as weights, if it can be put that way.
pub(in crate::explain) fn in_one_colour(
    problem: &Puzzle,
    control: &Control,
) -> Result<Option<Evidence>> {
    let colours = vec![0; problem.cell_count()];
    let system = System::merged(problem, &colours, control)?;
    let mut uniform = [1, -1].into_iter().map(|weight| vec![weight; system.sizes.len()]);
    if let Some(weights) = uniform.find(|weights| system.is_too_light(weights)) {
        return Ok(Some(Evidence::Weights(spread(&weights, &colours))));
    }
    let found = modular::solve(&system, u64::MAX, control)?;
    Ok(found.map(|(weights, modulus)| Evidence::Modular {
        weights: spread(&weights, &colours),
        modulus,
    }))
}

/// A board in the colours of a pattern.
struct Painting<'a> {
    pattern: Pattern,
    colours: &'a [u32],
    system: &'a System<'a>,
}

impl Painting<'_> {
    fn by_counting(&self, control: &Control) -> Result<Option<Finding>> {
        let sizes = &self.system.sizes;
        let pairs = (0..sizes.len()).flat_map(|a| (0..sizes.len()).map(move |b| (a, b)));
        for (fewer, more) in pairs.filter(|&(a, b)| sizes[a] < sizes[b]) {
            let mut weights = vec![0; sizes.len()];
            (weights[fewer], weights[more]) = (1, -1);
            if self.system.weigh(&weights).all(|(weight, _)| weight == 0) {
                let argument = format!(
                    "Wherever a tile lies, it covers as many {} cells as {}, and so would a \
                     tiling. But the board has {} against {}.",
                    self.name(fewer),
                    self.name(more),
                    sizes[fewer],
                    sizes[more]
                );
                let evidence = Evidence::Weights(spread(&weights, self.colours));
                return Ok(Some(self.finding(argument, evidence)));
            }
        }
        Ok(weights::solve(self.system, control)?.map(|weights| {
            let argument = weights::argument(self.system, &weights);
            let evidence = Evidence::Weights(spread(&weights, self.colours));
            self.finding(format!("{} {argument}", self.tariff(&weights)), evidence)
        }))
    }

    fn by_congruence(&self, control: &Control) -> Result<Option<Finding>> {
        Ok(modular::solve(self.system, u64::MAX, control)?.map(|(weights, modulus)| {
            let argument = modular::argument(self.system, &weights, modulus);
            let evidence = Evidence::Modular { weights: spread(&weights, self.colours), modulus };
            self.finding(format!("{} {argument}", self.tariff(&weights)), evidence)
        }))
    }

    fn name(&self, colour: usize) -> String {
        match self.system.sizes.len() {
            ..=2 => ["white", "black"][colour].into(),
            _ => char::from(b'A' + colour as u8).into(),
        }
    }

    fn tariff(&self, weights: &[i64]) -> String {
        let each = weights.iter().enumerate().filter(|&(_, &weight)| weight != 0);
        let mut each: Vec<_> =
            each.map(|(c, weight)| format!("{} weigh {weight}", self.name(c))).collect();
        if each.len() < weights.len() {
            each.push(format!("{} weigh 0", if each.is_empty() { "all" } else { "the rest" }));
        }
        format!("Let {}.", listed(each, "and"))
    }

    fn finding(&self, argument: String, evidence: Evidence) -> Finding {
        let sizes = self.system.sizes.iter().enumerate();
        let census: Vec<String> =
            sizes.map(|(c, size)| format!("{size} {}", self.name(c))).collect();
        let legend = census.iter().enumerate().map(|(colour, meaning)| match census.len() {
            ..=2 => mark(["W", "B"][colour], [Tone::Light, Tone::Dark][colour], meaning),
            _ => mark(self.name(colour), Tone::Hue(colour), meaning),
        });
        let figure = Figure::Marks(self.colours.to_vec(), legend.collect());
        let (pattern, census) = (self.pattern.name(), listed(census, "and"));
        Finding::new(format!("Colour the board {pattern}: {census}. {argument}"), evidence, figure)
    }
}
