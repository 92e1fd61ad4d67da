//! The map of a sweep over one hole: each cell shows the count without it.

use tilecount_bitboard::Region;
use tilecount_experiments::sweep::{Counts, Point, Sheet, Sweep};

use crate::cli::Outcome;
use crate::cli::draw::{Paint, Picture};

/// Digits that fit a cell of an SVG picture.
const ROOM: usize = 4;

/// The boards before the hole is made.
pub struct HoleMaps(Vec<(Point, Region)>);

impl HoleMaps {
    /// There are none unless the sweep has exactly one hole.
    pub fn new(sweep: &Sweep, sheet: &Sheet) -> Outcome<Self> {
        let holed = sheet.rows.keys().filter(|point| point.holes.len() == 1);
        let mut wholes: Vec<Point> =
            holed.map(|point| Point { values: point.values.clone(), holes: Vec::new() }).collect();
        wholes.dedup();
        let board = |whole: Point| Ok((whole.clone(), sweep.region(&whole)?));
        wholes.into_iter().map(board).collect::<Outcome<_>>().map(Self)
    }

    /// Each map under its parameters' values, with the counts in full.
    pub fn text(&self, sheet: &Sheet) -> String {
        let map = |(whole, region): &(Point, Region)| {
            let heading = whole.describe(&sheet.parameters);
            let picture = picture(whole, region, sheet, usize::MAX).for_stdout();
            format!("\n{heading}{}{picture}\n", if heading.is_empty() { "" } else { "\n" })
        };
        self.0.iter().map(map).collect()
    }

    /// Where counts are too long for a cell, these give percentages of the largest.
    pub fn pictures(&self, sheet: &Sheet) -> Vec<Picture<'_>> {
        self.0.iter().map(|(whole, region)| picture(whole, region, sheet, ROOM)).collect()
    }
}

fn picture<'a>(whole: &Point, region: &'a Region, sheet: &Sheet, room: usize) -> Picture<'a> {
    let rows = || sheet.rows.range(whole..).take_while(|(point, _)| point.values == whole.values);
    let most = rows().filter_map(|(_, row)| row.counts()).max_by(|a, b| a.ln().total_cmp(&b.ln()));
    let share = |counts: &Counts| most.map_or(0.0, |most| (counts.ln() - most.ln()).exp());
    let too_long = most.filter(|most| most.count.len() > room);
    let mut picture = Picture::new(region);
    for (point, row) in rows() {
        let cell = point.holes[0];
        match row.counts().filter(|counts| counts.count != "0") {
            Some(counts) => {
                picture.shade(cell, Paint::Heat(0.15 + 0.85 * share(counts)));
                let percent = too_long.map(|_| format!("{:.0}%", (100.0 * share(counts)).ceil()));
                picture.text(cell, percent.as_ref().unwrap_or(&counts.count));
            }
            None => picture.text(cell, row.shown().chars().take(room).collect::<String>()),
        }
    }
    let unit = too_long.map_or(String::new(), |most| format!(", as a share of {}", most.count));
    let caption = format!("{} tilings without each cell{unit}", whole.describe(&sheet.parameters));
    picture.caption(caption.trim_start());
    picture
}
