//! `matching`: with dominoes, some cells have fewer uncovered neighbours than they need partners.
//!
//! Each cell that depends on the window must be given a partner of its own. That is a bipartite
//! matching between two copies of the cells, so it is sound on a board with odd cycles too. Where
//! the window holds the whole remainder of a two-coloured board, it cuts every dead state. It is
//! the dearest rule: a matching from scratch for each state.

use super::{Bits, Notes, Setting, State, Test, Turn, Window};
use crate::{Control, Result};

const NOBODY: usize = usize::MAX;

pub(super) struct Matching;

impl Test for Matching {
    const TURN: Turn = Turn::Last;

    fn pays(_: &Setting, _: &Control) -> Result<bool> {
        Ok(false)
    }

    fn new(setting: &Setting, _: &Control) -> Result<Option<Self>> {
        Ok(setting.layout.problem.covers().iter().all(|cells| cells.len() <= 2).then_some(Self))
    }

    fn cuts<C: Bits, U: Bits>(
        &self,
        window: &Window<C>,
        state: &State<C, U>,
        _: &mut Notes,
    ) -> bool {
        let free = window.edges.board.without(&state.cells);
        let [mut partner, mut suitor, mut reached_from] =
            [(); 3].map(|()| vec![NOBODY; free.capacity()]);
        let mut queue = Vec::new();
        // Looks breadth first for a path that ends at a cell nobody has taken, and shifts along it.
        let mut find_partner = |cell: usize| {
            let mut unseen = free.clone();
            queue.clear();
            queue.push(cell);
            let mut next = 0;
            while let Some(&from) = queue.get(next) {
                next += 1;
                let beside = window.beside(&free.only([from])).and(&unseen);
                unseen = unseen.without(&beside);
                for mut to in beside.iter() {
                    reached_from[to] = from;
                    if suitor[to] == NOBODY {
                        while to != NOBODY {
                            suitor[to] = reached_from[to];
                            to = std::mem::replace(&mut partner[reached_from[to]], to);
                        }
                        return true;
                    }
                    queue.push(suitor[to]);
                }
            }
            false
        };
        !free.and(&window.edges.dependent).iter().all(&mut find_partner)
    }
}
