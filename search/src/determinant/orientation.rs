//! The signs of the entries, and the Pfaffians to add up, from a drawing on a surface.
//!
//! Walk round a spanning tree, and take the other edges as *chords* of that circle. The signs here
//! make the term of a matching −1 to the number of crossings among its chords (Tesler's crossing
//! orientation). In the plane no chords cross. On another surface the parity of the crossings
//! depends on the edges' homology classes modulo 2, and a sum over the surface's quadratic forms
//! cancels it (Cimasoni's formula).

use super::graph::Graph;
use crate::matching::{NONE, Sets, pace};
use crate::{Control, Result};

/// The greatest Euler genus, that of a torus or Klein bottle. Each unit doubles the work.
const MAX_GENUS: usize = 2;

/// The number of different [`Orientation::phases`].
pub(super) const PHASES: usize = 2 << MAX_GENUS;

pub(super) struct Orientation {
    /// For each edge, twice its homology class, plus 1 if its entry from its first cell to its
    /// second is negative.
    pub(super) phases: Vec<u8>,
    /// Whether the Pfaffians must be negated, when the cells are taken in ascending order.
    pub(super) is_negative: bool,
    /// The count is the mean of these.
    pub(super) terms: Vec<Term>,
    /// Each cell's colour, if two colours chequer the graph.
    pub(super) colours: Option<Vec<bool>>,
}

/// One Pfaffian. Below, i is a square root of −1; only a one-sided surface needs its odd powers.
pub(super) struct Term {
    /// For each phase, the power of i that is the entry.
    pub(super) powers: [u8; PHASES],
    /// What the Pfaffian is multiplied by: a real part, and a multiple of i.
    pub(super) coefficient: [i8; 2],
}

impl Orientation {
    /// `None` if the drawing is on no surface as simple as a torus or a Klein bottle.
    pub(super) fn new(graph: &Graph, control: &Control) -> Result<Option<Self>> {
        let _memory = control.reserve((24 * graph.cells() + 28 * graph.ends.len()) as u64)?;
        let Walk { mut phases, numbers, colours, chords, .. } = Walk::new(graph, control)?;
        let Some(basis) = homology_basis(&chords, control)? else { return Ok(None) };
        for chord in &chords {
            phases[chord.edge as usize] |= chord.class(&basis) << 1;
        }
        let differ = |&[a, b]: &[u32; 2]| colours[a as usize] != colours[b as usize];
        Ok(Some(Self {
            phases,
            is_negative: is_odd(numbers),
            terms: (0..1 << basis.len()).map(|form| Term::new(&basis, form)).collect(),
            colours: graph.ends.iter().all(differ).then_some(colours),
        }))
    }
}

impl Term {
    /// The term of one quadratic form q, which has a bit of `form` for each chord of the basis.
    ///
    /// With entries i^q, a matching counts as i^q of its own class. The coefficient is the sum of
    /// i^−q over all classes, so that in the mean over all forms each matching counts as 1.
    fn new(basis: &[Chord], form: u8) -> Self {
        let mut term = Self { powers: [0; PHASES], coefficient: [0; 2] };
        for subset in 0..1 << basis.len() {
            let (mut class, mut q) = (0, 0);
            for (bit, chord) in basis.iter().enumerate().filter(|(bit, _)| subset >> bit & 1 == 1) {
                q += u8::from(chord.is_twisted) + 2 * ((form ^ class) >> bit & 1);
                class ^= chord.class(basis);
            }
            term.powers[2 * class as usize..][..2].copy_from_slice(&[q % 4, (q + 2) % 4]);
            term.coefficient[q as usize % 2] += [1, -1, -1, 1][q as usize % 4];
        }
        term
    }

    pub(super) fn is_real(&self) -> bool {
        self.powers.iter().all(|power| power % 2 == 0)
    }
}

/// An edge that is not in the spanning tree.
#[derive(Clone, Copy)]
struct Chord {
    edge: u32,
    /// Where the walk meets its ends, counting the ends of chords only. They ascend.
    places: [u32; 2],
    is_twisted: bool,
}

impl Chord {
    /// A bit for each chord of the basis: whether their cycles meet an odd number of times.
    fn class(&self, basis: &[Chord]) -> u8 {
        let meets = |other: &Chord| {
            let [a, b] = self.places.map(|at| other.places[0] < at && at < other.places[1]);
            if self.edge == other.edge { self.is_twisted } else { a != b }
        };
        basis.iter().rev().fold(0, |class, other| 2 * class + u8::from(meets(other)))
    }
}

/// A depth-first walk that takes the darts of each cell in the order of the drawing.
struct Walk {
    /// The order in which it reaches the cells.
    numbers: Vec<u32>,
    /// For each cell, whether the tree's path to it has an odd number of twists.
    is_mirrored: Vec<bool>,
    /// They alternate along the tree.
    colours: Vec<bool>,
    phases: Vec<u8>,
    chords: Vec<Chord>,
}

impl Walk {
    /// A matching's term has the sign of its crossings if the cells are numbered in the order in
    /// which the walk meets their matched darts. A dart comes later than the cell's own number by
    /// the descendants reached before it, so its edge takes a factor −1 for each of those.
    fn new(graph: &Graph, control: &Control) -> Result<Self> {
        let (cells, edges) = (graph.cells(), graph.ends.len());
        let mut walk = Self {
            numbers: vec![NONE; cells],
            is_mirrored: vec![false; cells],
            colours: vec![false; cells],
            phases: vec![0; edges],
            chords: Vec::new(),
        };
        let mut first_places = vec![NONE; edges];
        let (mut reached, mut places, mut steps) = (0, 0, 0);
        // Each cell on the way from the root, the index of its last dart, and how many remain.
        let mut path: Vec<[u32; 3]> = Vec::new();
        for root in 0..cells {
            if walk.numbers[root] == NONE {
                (walk.numbers[root], reached) = (reached, reached + 1);
                // The colours decide Hadamard's bound, which stored runs must agree on.
                walk.colours[root] =
                    graph.axes.iter().fold(0, |sum, axis| sum ^ axis[root]) & 1 == 1;
                path.push([root as u32, 0, graph.rotation[root].len() as u32]);
            }
            while let Some([cell, index, left]) = path.last_mut() {
                steps += 1;
                pace(steps, control)?;
                if *left == 0 {
                    path.pop();
                    continue;
                }
                let (cell, darts) = (*cell as usize, &graph.rotation[*cell as usize]);
                let degree = darts.len() as u32;
                *index = (*index + if walk.is_mirrored[cell] { degree - 1 } else { 1 }) % degree;
                *left -= 1;
                let dart = darts[*index as usize];
                let (edge, next) = (dart as usize / 2, graph.across(dart) as usize);
                let descendants = reached - walk.numbers[cell] - 1;
                // An edge points away from the end that the walk meets first.
                let backwards = if first_places[edge] == NONE { dart % 2 } else { 0 };
                walk.phases[edge] ^= ((descendants + backwards) % 2) as u8;
                let is_mirrored = walk.is_mirrored[cell] != graph.is_twisted[edge];
                if walk.numbers[next] == NONE {
                    (walk.numbers[next], reached) = (reached, reached + 1);
                    (walk.is_mirrored[next], walk.colours[next]) =
                        (is_mirrored, !walk.colours[cell]);
                    let darts = &graph.rotation[next];
                    let back = darts.iter().position(|&back| back == dart ^ 1);
                    let back = back.expect("an edge has two darts");
                    path.push([next, back, darts.len() - 1].map(|n| n as u32));
                    continue;
                }
                let first = std::mem::replace(&mut first_places[edge], places);
                if first != NONE {
                    let is_twisted = is_mirrored != walk.is_mirrored[next];
                    walk.chords.push(Chord { edge: dart / 2, places: [first, places], is_twisted });
                }
                places += 1;
            }
        }
        Ok(walk)
    }
}

/// The chords that a spanning tree of the faces leaves over, or `None` if they are too many. By
/// Euler's formula they are as many as the Euler genus of the surface.
fn homology_basis(chords: &[Chord], control: &Control) -> Result<Option<Vec<Chord>>> {
    // Arc n of the circle ends at place n. A face is made of arcs and of the sides of chords.
    let arcs = 2 * chords.len() as u32;
    let beside = |place: u32| [place, if place + 1 == arcs { 0 } else { place + 1 }];
    let mut faces = Sets::new(arcs as usize);
    for (step, chord) in chords.iter().enumerate() {
        pace(step, control)?;
        let [first, mut second] = chord.places.map(beside);
        if !chord.is_twisted {
            second.reverse();
        }
        faces.join(first[0], second[0]);
        faces.join(first[1], second[1]);
    }
    let mut basis = Vec::new();
    for (step, chord) in chords.iter().enumerate() {
        pace(step, control)?;
        let [before, after] = beside(chord.places[0]);
        if !faces.join(before, after) {
            basis.push(*chord);
        }
    }
    Ok((basis.len() <= MAX_GENUS).then_some(basis))
}

pub(super) fn is_odd(mut permutation: Vec<u32>) -> bool {
    let mut is_odd = false;
    for at in 0..permutation.len() {
        while permutation[at] as usize != at {
            let image = permutation[at] as usize;
            permutation.swap(at, image);
            is_odd = !is_odd;
        }
    }
    is_odd
}
