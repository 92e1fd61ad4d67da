//! How the count falls as two removed squares of opposite colours move apart.
//!
//! Fisher and Stephenson (1963) found that on the infinite board it goes as the distance to the
//! power -1/2.

use num_rational::BigRational;
use num_traits::ToPrimitive;
use serde::Deserialize;
use tilecount_formats::table::Table;
use tilecount_puzzle::{Counting, Run, Statement};
use tilecount_search::{Control, Error, Result};

use super::Job;

/// The exponent is fitted to distances up to the side over this. Further out the edge takes over.
const FITTED_SHARE: usize = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Monomers {
    sides: Vec<usize>,
    quick_cells: usize,
}

impl Monomers {
    /// The two squares lie in a middle row, equally far from its centre.
    pub fn measure(&self, job: &Job) -> Result<Table> {
        let mut table = Table::new(["board", "side", "distance", "removed", "count", "share"]);
        table.columns.extend(["local_exponent", "fitted_exponent"].map(String::from));
        for &side in &self.sides {
            if side % 2 != 0 || side < 3 * FITTED_SHARE {
                return Err(Error::input(format!(
                    "a side must be even, and at least {}",
                    3 * FITTED_SHARE
                )));
            }
            if job.quick && side.saturating_mul(side) > self.quick_cells {
                continue;
            }
            let board = format!("{side}x{side}");
            let whole = count(&board, None, job.control)?;
            let (mut rows, mut logarithms) = (Vec::new(), Vec::new());
            for distance in (1..side).step_by(2) {
                let (row, left) = (side / 2, (side - 1 - distance) / 2);
                let removed = format!("{row},{left} {row},{}", left + distance);
                let count = count(&board, Some(&removed), job.control)?;
                let share = (&count / &whole).to_f64().unwrap_or(f64::NAN);
                logarithms.push(((distance as f64).ln(), share.ln()));
                rows.push((distance, removed, count, format!("{share:.6}")));
            }
            let fitted = format!("{:.4}", slope(&logarithms[..(side / FITTED_SHARE).div_ceil(2)]));
            for (at, (distance, removed, count, share)) in rows.iter().enumerate() {
                let local = at
                    .checked_sub(1)
                    .map(|before| format!("{:.4}", slope(&logarithms[before..=at])));
                table.push([
                    &board,
                    &side,
                    distance,
                    removed,
                    count,
                    share,
                    &local.unwrap_or_default(),
                    &fitted,
                ]);
            }
        }
        Ok(table)
    }
}

fn count(board: &str, removed: Option<&str>, control: &Control) -> Result<BigRational> {
    let mut statement = Statement::default();
    statement.board = board.into();
    statement.reading.remove.extend(removed.map(String::from));
    Ok(statement
        .puzzle(control)?
        .count(&Counting::default(), &Run::default(), control, &drop)?
        .count)
}

/// Of the line of least squares.
fn slope(points: &[(f64, f64)]) -> f64 {
    let mean = points.iter().map(|point| point.0).sum::<f64>() / points.len() as f64;
    let moment = |of: fn(&(f64, f64)) -> f64| {
        points.iter().map(|point| (point.0 - mean) * of(point)).sum::<f64>()
    };
    moment(|point| point.1) / moment(|point| point.0)
}
