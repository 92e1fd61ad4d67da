//! Reasons for which a board has no tour, found without a search.

use super::Goal;
use crate::Puzzle;

/// A walk through a board from its first cell, changing colour at each step.
pub(super) struct Chequer {
    /// For each cell, whether it differs from the first, if the walk reached it.
    pub(super) sides: Vec<Option<bool>>,
    /// Whether cells beside each other always differ. A joined edge can prevent that.
    pub(super) is_proper: bool,
}

impl Chequer {
    pub(super) fn new(board: &Puzzle) -> Self {
        let mut chequer = Self { sides: vec![None; board.cell_count()], is_proper: true };
        let mut stack = Vec::from_iter(board.cells().first().map(|_| (0, false)));
        while let Some((cell, side)) = stack.pop() {
            match chequer.sides[cell] {
                Some(known) => chequer.is_proper &= known == side,
                None => {
                    chequer.sides[cell] = Some(side);
                    stack.extend(
                        board.neighbours()[cell].iter().map(|&next| (next as usize, !side)),
                    );
                }
            }
        }
        chequer
    }

    fn count(&self, side: bool) -> usize {
        self.sides.iter().filter(|&&found| found == Some(side)).count()
    }
}

/// Why no tour can reach `goal`, as a sentence.
pub(super) fn find(board: &Puzzle, goal: &Goal) -> Option<String> {
    if board.cell_count() < 2 {
        return Some("The board has too few cells.".into());
    }
    let chequer = Chequer::new(board);
    if let Some(apart) = chequer.sides.iter().position(Option::is_none) {
        return Some(format!(
            "No walk leads from {} to {}.",
            board.cells()[0],
            board.cells()[apart]
        ));
    }
    let reason = by_colour(board, goal, &chequer).filter(|_| chequer.is_proper)?;
    Some(format!("A wazir changes colour at every step. {reason}"))
}

fn by_colour(board: &Puzzle, goal: &Goal, chequer: &Chequer) -> Option<String> {
    let commoner = chequer.count(true) > chequer.count(false);
    let (more, fewer) = (chequer.count(commoner), chequer.count(!commoner));
    let is_commoner = |cell: u32| chequer.sides[cell as usize] == Some(commoner);
    let name = |cell: u32| board.cells()[cell as usize];
    let tally = format!("The board has {more} cells of one colour and {fewer} of the other");
    match (more - fewer, &goal.fixed[..]) {
        (0, &[from, to]) if is_commoner(from) == is_commoner(to) => Some(format!(
            "The board has {more} cells of each colour, so a tour's ends differ in colour, but {} \
             and {} have the same.",
            name(from),
            name(to)
        )),
        (0, _) => None,
        _ if goal.closed => Some(format!("{tally}, but a closed tour has as many of each.")),
        (1, fixed) => fixed.iter().find(|&&end| !is_commoner(end)).map(|&end| {
            let end = name(end);
            format!("{tally}, so both ends of a tour have the first, but {end} has the other.")
        }),
        _ => Some(format!("{tally}, but along a tour they differ by one at most.")),
    }
}
