//! The colours of pictures. All are light enough to carry dark text and dark outlines.

/// A fill, named by what it means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// One of many colours that are easy to tell apart. The first four also differ in print and
    /// to colour-blind eyes.
    Kind(usize),
    /// One of the three visible faces of a cube, from the lightest.
    Face(usize),
    /// A place on a scale from pale at 0 to strong at 1.
    Heat(f64),
    /// A white square of a chequerboard, and any cell that has no paint.
    Light,
    /// A black square of a chequerboard.
    Dark,
}

pub(super) type Rgb = [u8; 3];

/// For outlines and for text on cells.
pub(super) const INK: &str = "#20242b";
/// For whatever stands on the page itself, which may be white or black.
pub(super) const GREY: &str = "#767676";
/// For paths and other lines that matter.
pub(super) const BLUE: &str = "#1d4f9c";

const KINDS: [u32; 12] = [
    0x4f93d2, 0xf7dc6f, 0xe2694f, 0x8fd3b6, 0xb99ad9, 0xf5a65b, 0xa9d6f5, 0x7fae52, 0xf4b3c8,
    0xbf9b7a, 0x3fb3b0, 0xd8d8d0,
];
const FACES: [u32; 3] = [0xf3ead3, 0x9fbfd9, 0x5681ab];
const HEAT: [u32; 5] = [0xfffbe0, 0xfee391, 0xfdae54, 0xf0743e, 0xd6455d];

impl Paint {
    pub(super) fn rgb(self) -> Rgb {
        match self {
            Self::Kind(kind) => {
                // Each further round of the palette is paler, in a cycle of three.
                let paler = (kind / KINDS.len() % 3) as f64 * 0.3;
                mix(KINDS[kind % KINDS.len()], 0xffffff, paler)
            }
            Self::Face(face) => channels(FACES[face % FACES.len()]),
            Self::Heat(heat) => {
                let along = heat.clamp(0.0, 1.0) * (HEAT.len() - 1) as f64;
                let stop = (along as usize).min(HEAT.len() - 2);
                mix(HEAT[stop], HEAT[stop + 1], along - stop as f64)
            }
            Self::Light => channels(0xf6f4ee),
            Self::Dark => channels(0x9ea4ad),
        }
    }

    /// The nearest colour in the 6x6x6 cube that every 256-colour terminal has.
    pub(super) fn ansi(self) -> u8 {
        const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        let level = |value| (0..6).min_by_key(|&at| LEVELS[at as usize].abs_diff(value));
        16 + self.rgb().into_iter().filter_map(level).fold(0, |code, level: u8| code * 6 + level)
    }
}

pub(super) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn channels(colour: u32) -> Rgb {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

fn mix(from: u32, to: u32, share: f64) -> Rgb {
    let (from, to) = (channels(from).map(f64::from), channels(to).map(f64::from));
    std::array::from_fn(|at| (from[at] + (to[at] - from[at]) * share).round() as u8)
}
