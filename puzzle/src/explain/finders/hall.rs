//! Hall's theorem: either the cells can be paired, or some of them have too few neighbours.

use super::{Case, Cells, Evidence, Finding, Marking, Paint, cell_name, counted, mark};
use crate::explain::evidence::hall_weights;
use tilecount_search::Result;
use tilecount_search::matching::{Graph, NONE};
use tilecount_search::problem::CellId;

pub(super) fn find(case: &Case) -> Result<Finding> {
    let _memory = case.control.reserve(Graph::bytes(case.puzzle))?;
    let Some(graph) = Graph::new(case.puzzle) else {
        return Ok(Finding::nothing(
            "This method needs tiles of two cells, on a board that can be chequered.",
        ));
    };
    let mates = graph.mates(case.control)?;
    let bare = mates.iter().filter(|&&mate| mate == NONE).count();
    let Some(crowd) = small_crowd(&graph, &mates) else {
        return Ok(case.paired(
            &mates,
            "A maximum matching pairs all the cells.".into(),
            Marking::default(),
        ));
    };
    let (argument, figure) = describe(case, &crowd);
    let (most, bare) = (counted((mates.len() - bare) / 2, "tile"), counted(bare, "cell"));
    let reason = format!("{argument} The best packing has {most} and leaves {bare} bare.");
    Ok(Finding::new(reason, Evidence::Hall(crowd), figure))
}

/// The argument from cells that have too few neighbours, and a figure of both.
pub(super) fn describe(case: &Case, crowd: &[CellId]) -> (String, Cells) {
    let weights = hall_weights(case.puzzle, crowd);
    let partners = weights.iter().filter(|&&weight| weight > 0).count();
    let argument = match crowd {
        &[cell] => format!("No tile can cover {}, marked X.", cell_name(case.puzzle, cell)),
        _ => format!(
            "Each of the {} cells marked X must share a tile with a cell marked o, and there {}.",
            crowd.len(),
            if partners == 1 { "is only 1".into() } else { format!("are only {partners}") }
        ),
    };
    let legend = vec![
        mark("X", Paint::Kind(2), "need a partner"),
        mark("", Paint::Light, ""),
        mark("o", Paint::Kind(6), "all their neighbours"),
    ];
    (argument, Cells::Marks(weights.iter().map(|weight| (weight + 1) as u32).collect(), legend))
}

/// The cells that alternating paths reach from a bare one have one neighbour too few. Gives the
/// smallest such set that a few passes over the board can find.
fn small_crowd(graph: &Graph, mates: &[CellId]) -> Option<Vec<CellId>> {
    let mut reached_from = vec![NONE; mates.len()];
    let mut best: Option<Vec<CellId>> = None;
    let mut work = 0;
    for root in (0..mates.len() as u32).filter(|&cell| mates[cell as usize] == NONE) {
        // Once the passes are spent, only a crowd that is small enough to be cheap is looked for.
        let limit = best.as_ref().map_or(usize::MAX, Vec::len);
        let limit = if work > 8 * mates.len() { limit.min(16) } else { limit };
        let (mut crowd, mut done) = (vec![root], 0);
        while done < crowd.len() && crowd.len() < limit {
            for &partner in &graph.partners[crowd[done] as usize] {
                if std::mem::replace(&mut reached_from[partner as usize], root) != root {
                    crowd.push(mates[partner as usize]);
                }
            }
            done += 1;
        }
        work += done;
        if crowd.len() < limit {
            crowd.sort_unstable();
            best = Some(crowd);
        }
    }
    best
}
