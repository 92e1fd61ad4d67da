//! A rough count of the states that an order visits, in one pass over the placements.

use super::{Order, pace};
use crate::{Control, Lists, Problem, Result};

/// The base-2 logarithm of the states in all layers.
pub(super) fn log2_states(
    problem: &Problem,
    order: &Order,
    with_budgets: bool,
    control: &Control,
) -> Result<f64> {
    // The sum is kept relative to its largest term, which may be past the range of a float.
    let (mut peak, mut sum) = (0.0, 1.0);
    layer_bits(problem, order, with_budgets, control, &mut |bits| {
        if bits > peak {
            (sum, peak) = (sum * f64::exp2(peak - bits) + 1.0, bits);
        } else {
            sum += f64::exp2(bits - peak);
        }
    })?;
    Ok(peak + sum.log2())
}

/// How the layers of an order swell and shrink, up to a factor in the exponent.
pub(crate) struct Growth(Vec<f64>);

impl Growth {
    /// For states that are the covered cells ahead.
    pub fn of_covered(problem: &Problem, order: &Order, control: &Control) -> Result<Self> {
        let mut all = vec![0.0];
        layer_bits(problem, order, false, control, &mut |bits| all.push(bits))?;
        Ok(Self(all))
    }

    /// For states that tell what lies behind: a bit for each passed cell with a neighbour ahead.
    pub fn of_boundary(problem: &Problem, order: &Order) -> Self {
        let (positions, mut changes) = (order.positions(), vec![0.0; order.cells.len() + 1]);
        for (beside, &place) in problem.neighbours().iter().zip(&positions) {
            let last = beside.iter().map(|&other| positions[other as usize]).fold(place, u32::max);
            changes[place as usize + 1] += 1.0;
            changes[last as usize + 1] -= 1.0;
        }
        let running = |bits: &mut f64, change| {
            *bits += change;
            Some(*bits)
        };
        Self(changes.into_iter().scan(0.0, running).collect())
    }

    /// The states in all layers, given that the first few `layers` have so many `states`.
    pub fn extrapolate(&self, layers: usize, states: f64) -> f64 {
        let sum = |factor: f64, bits: &[f64]| bits.iter().map(|bits| (factor * bits).exp2()).sum();
        let (mut low, mut high) = (0.0, 8.0);
        for _ in 0..14 {
            let factor = (low + high) / 2.0;
            *(if states < sum(factor, &self.0[..layers]) { &mut high } else { &mut low }) = factor;
        }
        states + sum(low, &self.0[layers..])
    }
}

/// Visits the logarithm of each layer's size. Each cell ahead of the scan adds up to one bit: none if it is surely covered or surely free,
/// going by the share of its placements that have had their turn. If `with_budgets`, each budget adds
/// up to the bits of its counter in the same way.
fn layer_bits(
    problem: &Problem,
    order: &Order,
    with_budgets: bool,
    control: &Control,
    visit: &mut dyn FnMut(f64),
) -> Result<()> {
    let (len, covers) = (problem.cell_count(), problem.covers());
    let budgets = if with_budgets { problem.budgets() } else { &[] };
    let _memory = control.reserve((32 * (len + budgets.len()) + 8 * covers.len()) as u64)?;
    // Budgets are numbered after the cells.
    let touched = |placement: usize| {
        let uses = if with_budgets { &problem.uses()[placement] } else { &[] };
        let cells = covers[placement].iter().map(|&cell| cell as usize);
        cells.chain(uses.iter().map(|taken| len + taken.budget as usize))
    };
    let (positions, mut firsts) = (order.positions(), Vec::with_capacity(covers.len()));
    let mut total = vec![0u32; len + budgets.len()];
    for (placement, cells) in covers.iter().enumerate() {
        pace(placement, control)?;
        firsts.extend(cells.iter().map(|&cell| positions[cell as usize]).min());
        for variable in touched(placement) {
            total[variable] += 1;
        }
    }
    let starting = Lists::grouped(len, firsts.iter().map(|&first| first as usize).zip(0u32..));
    let width = |variable: usize| match variable.checked_sub(len) {
        Some(budget) => (f64::from(budgets[budget].max) + 1.0).log2(),
        None => 1.0,
    };
    let doubt = |passed: u32, total: u32| {
        let share = f64::from(passed) / f64::from(total.max(1));
        (2.3 * (share * (1.0 - share)).sqrt()).min(1.0)
    };
    // For each variable, the placements that have had their turn, and the doubt that they leave.
    let mut progress = vec![(0u32, 0.0, false); total.len()];
    let mut changed = Vec::new();
    let mut bits = 0.0;
    for (place, placements) in starting.iter().enumerate() {
        pace(place * placements.len().max(1).next_power_of_two(), control)?;
        for variable in placements.iter().flat_map(|&placement| touched(placement as usize)) {
            let (passed, _, is_listed) = &mut progress[variable];
            *passed += 1;
            if !std::mem::replace(is_listed, true) {
                changed.push(variable);
            }
        }
        for variable in changed.drain(..) {
            let (passed, before, _) = progress[variable];
            let after = doubt(passed, total[variable]);
            progress[variable] = (passed, after, false);
            bits += width(variable) * (after - before);
        }
        visit(bits);
    }
    Ok(())
}
