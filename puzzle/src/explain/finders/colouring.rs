//! The classic colourings. Each is a small system with a class for each colour.
//!
//! What a tile covers is read from its actual placements, so a colouring that does not close up
//! across a join proves less, and never too much.

use super::patterns::Pattern;
use super::{Case, Cells, Evidence, Finding, Paint, listed, mark, modular, weights};
use crate::explain::system::{System, spread};
use crate::{Geometry, Puzzle};
use tilecount_search::{Control, Result};

/// Rows, past which the linear program of a colouring is left out unless it was asked for.
const BRIEF_ROWS: usize = 5_000;

pub(super) fn find(case: &Case, geometry: &Geometry) -> Result<Finding> {
    let lattice = geometry.region.lattice();
    // A user who names both this method and colourings asks about those alone.
    let mut patterns = Pattern::all(geometry, case.is_thorough);
    patterns.retain(|_| !case.is_thorough || case.colourings.is_empty());
    let own = case.colourings.iter().map(|own| (own.name.clone(), own.colours.clone(), true));
    let classic = patterns.iter().map(|pattern| {
        let colours = geometry.cells.iter().map(|&cell| pattern.colour(lattice, cell)).collect();
        (pattern.name(lattice.grid()), colours, case.is_thorough)
    });
    // A count is easier to follow than a congruence, so one of those is only kept in reserve.
    let mut reserve = None;
    for (index, (pattern, colours, is_asked_for)) in own.chain(classic).enumerate() {
        if index == case.colourings.len() && reserve.is_some() {
            break;
        }
        let system = System::merged(case.puzzle, &colours, case.control)?;
        if !is_asked_for && (system.rows().len() == 0 || system.rows().len() > BRIEF_ROWS) {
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
        let tried = super::counted(case.colourings.len() + patterns.len(), "colouring");
        Finding::nothing(format!(
            "Among {tried}, none was found whose colours the tiles cannot match."
        ))
    }))
}

/// The area argument as weights, if it can be put that way.
pub(in crate::explain) fn in_one_colour(
    puzzle: &Puzzle,
    control: &Control,
) -> Result<Option<Evidence>> {
    let colours = vec![0; puzzle.cell_count()];
    let system = System::merged(puzzle, &colours, control)?;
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
    /// What follows "Colour the board".
    pattern: String,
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
        let tally: Vec<String> =
            sizes.map(|(c, size)| format!("{size} {}", self.name(c))).collect();
        let legend = tally.iter().enumerate().map(|(colour, meaning)| match tally.len() {
            ..=2 => mark(["W", "B"][colour], [Paint::Light, Paint::Dark][colour], meaning),
            _ => mark(self.name(colour), Paint::Kind(colour), meaning),
        });
        let figure = Cells::Marks(self.colours.to_vec(), legend.collect());
        let (pattern, tally) = (&self.pattern, listed(tally, "and"));
        Finding::new(format!("Colour the board {pattern}: {tally}. {argument}"), evidence, figure)
    }
}
