//! Pictures laid out on one SVG page.

use svg::{Document, Node};
use tilecount_bitboard::Grid;
use tilecount_search::{Control, Result};

use super::panel::{Panel, extent};
use super::picture::Picture;
use super::style::{LETTER, LINE, MARGIN, finish, note};

/// In pixels. Panels stand in rows of about this width, unless there are very many.
const PAGE_WIDTH: usize = 960;

/// What a text takes as an element and then in the file: mostly its table of attributes.
const TEXT_BYTES: u64 = 768;

/// The text of an SVG file that holds the pictures in rows, each layer as a panel of its own.
pub fn svg(pictures: &[Picture]) -> String {
    svg_within(pictures, &Control::new(u64::MAX)).expect("there are no limits")
}

/// The same within limits, for pictures that may be large.
pub fn svg_within(pictures: &[Picture], control: &Control) -> Result<String> {
    let texts = pictures.iter().map(Picture::inscription_count).sum::<usize>();
    let _memory = control.reserve(texts as u64 * TEXT_BYTES)?;
    let layers = || pictures.iter().map(|picture| picture.region.size().layers);
    let unit = cell_width(pictures, layers().sum::<usize>() == 1);
    let panels = pictures.iter().flat_map(|picture| {
        (0..picture.region.size().layers as i32).map(move |layer| Panel { picture, layer, unit })
    });
    let panels: Vec<Panel> = panels.collect();
    let [width, height] =
        [0, 1].map(|axis| panels.iter().map(|panel| panel.pixels()[axis]).max().unwrap_or(0));
    let longest = panels.iter().map(|panel| panel.caption().chars().count()).max().unwrap_or(0);
    let pitch_x = width.max(longest * LETTER) + 2 * MARGIN;
    let pitch_y = height + 2 * MARGIN + if longest > 0 { LINE } else { 0 };
    let mut across = (PAGE_WIDTH / pitch_x).max(panels.len().isqrt()).min(panels.len()).max(1);
    // The layers of one solid stay together in a row.
    if let Some(layers) = layers().max().filter(|layers| (1..=across).contains(layers)) {
        across -= across % layers;
    }
    let mut page = Document::new();
    for (panel, place) in panels.iter().zip(0..) {
        let x = place % across * pitch_x + (pitch_x - width) / 2;
        let y = place / across * pitch_y + MARGIN;
        let (mut group, caption) = (panel.draw(control)?, panel.caption());
        if !caption.is_empty() {
            let [width, height] = panel.pixels();
            group.append(note(&caption, width / 2, height + LINE + 4));
        }
        page.append(group.set("transform", format!("translate({x} {y})")));
    }
    let size = [across * pitch_x, panels.len().div_ceil(across) * pitch_y];
    Ok(finish(page, size, pictures.iter().flat_map(|picture| &picture.key)))
}

/// In pixels: as large as lets the largest board fit a screen, or half of one beside others.
fn cell_width(pictures: &[Picture], is_alone: bool) -> usize {
    let side = pictures.iter().flat_map(|picture| extent(picture.region)).fold(1.0, f64::max);
    let has_triangles = pictures.iter().any(|picture| picture.region.grid() == Grid::Triangular);
    let room = if is_alone { 800.0 } else { 448.0 };
    ((room / side) as usize).clamp(4, if has_triangles { 52 } else { 36 })
}
