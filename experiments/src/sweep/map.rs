//! The map of a sweep over one hole: each cell shows the count without it.

use tilecount_bitboard::Region;
use tilecount_formats::draw::{self, Paint, Picture, Screen};
use tilecount_search::{Control, Result};

use super::{Counts, Point, Sheet, Sweep};

/// Digits that fit a cell of an SVG picture.
const ROOM: usize = 4;

/// The boards before the hole is made.
#[derive(Clone, Debug, Default)]
pub struct HoleMaps(Vec<(Point, Region)>);

impl HoleMaps {
    /// There are none unless the sweep has exactly one hole.
    pub fn new(sweep: &Sweep, sheet: &Sheet, control: &Control) -> Result<Self> {
        let holed = sheet.rows.keys().filter(|point| point.holes.len() == 1);
        let mut wholes: Vec<Point> = holed.map(|point| Point::at(point.values.clone())).collect();
        wholes.dedup();
        let mut boards = Vec::new();
        for whole in wholes {
            boards.extend(sweep.region(&whole, control)?.map(|region| (whole, region)));
        }
        Ok(Self(boards))
    }

    /// Each map under its parameters' values, with the counts in full.
    pub fn text(&self, sheet: &Sheet, screen: Option<Screen>) -> String {
        let map = |(whole, region): &(Point, Region)| {
            let heading = whole.describe(&sheet.parameters);
            let picture = picture(whole, region, sheet, usize::MAX).draw(screen);
            format!("\n{heading}{}{picture}\n", if heading.is_empty() { "" } else { "\n" })
        };
        self.0.iter().map(map).collect()
    }

    /// `None` if there are no maps. Where counts are too long for a cell, it gives percentages of
    /// the largest.
    pub fn svg(&self, sheet: &Sheet) -> Option<String> {
        let maps = self.0.iter().map(|(whole, region)| picture(whole, region, sheet, ROOM));
        (!self.0.is_empty()).then(|| draw::svg(&maps.collect::<Vec<_>>()))
    }
}

fn picture<'a>(whole: &Point, region: &'a Region, sheet: &Sheet, room: usize) -> Picture<'a> {
    let rows = || sheet.rows.range(whole..).take_while(|(point, _)| point.values == whole.values);
    let most = rows()
        .filter_map(|(_, row)| row.counts())
        .filter(|counts| !counts.ln().is_nan())
        .max_by(|a, b| a.ln().total_cmp(&b.ln()));
    let share = |counts: &Counts| most.map_or(0.0, |most| (counts.ln() - most.ln()).exp().max(0.0));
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
