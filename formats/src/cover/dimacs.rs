//! DIMACS graphs: `c` comments, `p edge VERTICES EDGES`, and `e u v` for each edge, perhaps with a
//! weight. Vertices are numbered from 1.

use tilecount_search::{Control, Error, Result};

use super::Graph;
use super::edges::weight;
use super::text::{Line, fault, fault_at, lines, number, quoted, reserve};

pub(super) fn read(text: &str, control: &Control) -> Result<Graph> {
    let _memory = reserve(text, control)?;
    let is_comment = |line: &Line| line.text.split_whitespace().next() == Some("c");
    let mut lines = lines(text, control).filter(|line| !line.as_ref().is_ok_and(is_comment));
    let head = lines.next().ok_or_else(|| Error::input("there is no `p edge` line in it"))??;
    let ["p", "edge" | "edges" | "col", vertices, edges] = words(&head)[..] else {
        return Err(fault(&head, "expected `p edge VERTICES EDGES`, or `c` before a comment"));
    };
    let count = |word| {
        number(word).ok_or_else(|| fault_at(&head, word, format!("{} is no number", quoted(word))))
    };
    let (order, size) = (count(vertices)?, count(edges)?);
    let _labels = control.reserve(80 * order.min(super::MAX_ITEMS) as u64)?;
    let mut graph = Graph::numbered(1, order).map_err(|error| fault_at(&head, vertices, error))?;
    for line in lines {
        let line = line?;
        let ["e", from, to, ref rest @ ..] = words(&line)[..] else {
            return Err(fault(&line, "expected `e` and two vertices, or `c` before a comment"));
        };
        let vertex = |word| match number(word) {
            Some(label) if (1..=order).contains(&label) => Ok(label as u32 - 1),
            _ => Err(fault_at(
                &line,
                word,
                format!("{} is no vertex from 1 to {order}", quoted(word)),
            )),
        };
        let (ends, weight) = ((vertex(from)?, vertex(to)?), weight(&line, rest)?);
        graph.edge(ends.0, ends.1, weight).map_err(|error| fault_at(&line, to, error))?;
    }
    match graph.edges().len() {
        found if found == size => Ok(graph),
        found => {
            Err(fault_at(&head, edges, format!("this says {size} edges, and there are {found}")))
        }
    }
}

/// Enough of the words to tell a line that has too many.
fn words<'a>(line: &Line<'a>) -> Vec<&'a str> {
    line.text.split_whitespace().take(5).collect()
}
