//! George's nested dissection: cut the graph, eliminate both sides, and then the separator.
//!
//! Each separator gives one dense matrix, a *front*, so an n×n board costs about n³ products a
//! prime, against n⁴ for a band and n⁶ for the whole matrix.

use super::graph::Graph;
use super::orientation::Orientation;
use super::separator::{Cut, LEAF, Separators};
use crate::problem::CellId;
use crate::{Control, Reservation, Result};

/// One edge in the matrix.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Its row and its column. A skew matrix also has its negative, the other way round.
    pub(super) cells: [CellId; 2],
    pub(super) edge: u32,
    /// As in [`Orientation::phases`], from the row to the column.
    pub(super) phase: u8,
}

impl Entry {
    pub(super) fn new(edge: u32, graph: &Graph, orientation: &Orientation) -> Self {
        let ([a, b], phase) = (graph.ends[edge as usize], orientation.phases[edge as usize]);
        match &orientation.colours {
            Some(colours) if colours[a as usize] => Self { cells: [b, a], edge, phase: phase ^ 1 },
            _ => Self { cells: [a, b], edge, phase },
        }
    }
}

/// Rows and columns: the cells of one colour and those of the other, or in a skew matrix all twice.
pub(super) type Lines = [Vec<CellId>; 2];

/// One front. Steps come after their children, like operators in postfix notation.
pub(super) struct Step {
    /// How many results of earlier steps it takes.
    pub(super) children: usize,
    /// The cells of the separator, which no later entry touches.
    pub(super) own: Lines,
    /// The cells of later separators that this part touches.
    pub(super) rim: Lines,
    /// The entries that no earlier step has taken, and that touch the separator.
    pub(super) entries: Vec<Entry>,
}

enum Task {
    Dissect(Vec<CellId>),
    /// A separator or an uncut part, and the number of its children.
    Eliminate(Vec<CellId>, usize),
}

/// The steps that eliminate all cells but `kept`, which are ascending and become the last rim.
pub(super) fn steps(
    graph: &Graph,
    orientation: &Orientation,
    kept: &[CellId],
    control: &Control,
) -> Result<(Vec<Step>, Reservation)> {
    let mut memory = control.reserve((80 * graph.cells() + 24 * graph.ends.len()) as u64)?;
    let lines = |cells: Vec<CellId>| match &orientation.colours {
        Some(colours) => Lines::from(cells.into_iter().partition(|&c| !colours[c as usize])),
        None => [cells.clone(), cells],
    };
    let mut separators = Separators::new(graph, kept, control);
    let others = (0..graph.cells() as CellId).filter(|cell| kept.binary_search(cell).is_err());
    let mut tasks = vec![Task::Eliminate(kept.to_vec(), 1), Task::Dissect(others.collect())];
    let (mut steps, mut rims) = (Vec::new(), Vec::<Vec<CellId>>::new());
    let mut is_done = vec![false; graph.cells()];
    while let Some(task) = tasks.pop() {
        let (own, children) = match task {
            Task::Dissect(part) if part.len() > LEAF => {
                let Cut { low, separator, high } = separators.cut(&part)?;
                tasks.push(Task::Eliminate(separator, 2));
                tasks.extend([high, low].map(Task::Dissect));
                continue;
            }
            Task::Dissect(part) => (part, 0),
            Task::Eliminate(separator, children) => (separator, children),
        };
        let mut entries = Vec::new();
        for &cell in &own {
            let darts = graph.rotation[cell as usize].iter();
            let new = darts.filter(|&&dart| !is_done[graph.across(dart) as usize]);
            entries.extend(new.map(|dart| Entry::new(dart / 2, graph, orientation)));
            is_done[cell as usize] = true;
        }
        let touched = entries.iter().flat_map(|entry| entry.cells);
        let all = rims.drain(rims.len() - children..).flatten().chain(touched);
        let mut rim: Vec<CellId> = all.filter(|&cell| !is_done[cell as usize]).collect();
        rim.sort_unstable();
        rim.dedup();
        memory.grow(8 * rim.len() as u64)?;
        let mut step = Step { children, own: lines(own), rim: lines(rim.clone()), entries };
        if tasks.is_empty() {
            step.rim = std::mem::take(&mut step.own);
        }
        steps.push(step);
        rims.push(rim);
    }
    Ok((steps, memory))
}

/// About how many products one elimination takes, if it makes no use of symmetry.
pub(super) fn products(steps: &[Step]) -> f64 {
    let mut waiting: Vec<[usize; 2]> = Vec::new();
    let mut products = 0.0;
    for step in steps {
        let children = waiting.split_off(waiting.len() - step.children);
        let ready =
            [0, 1].map(|c| step.own[c].len() + children.iter().map(|n| n[c]).sum::<usize>());
        let pivots = ready[0].min(ready[1]);
        let [rows, columns] = [0, 1].map(|c| ready[c] + step.rim[c].len());
        products += (0..pivots).map(|done| ((rows - done) * (columns - done)) as f64).sum::<f64>();
        waiting.push(ready.map(|count| count - pivots));
    }
    products
}
