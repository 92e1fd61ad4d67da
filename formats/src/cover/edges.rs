//! Edge lists: two labels and perhaps a weight on each line, as people, spreadsheets and NetworkX
//! write them.

use foldhash::HashMap;
use num_rational::BigRational;
use tilecount_search::{Control, Error, Result};

use super::Graph;
use super::text::{
    Line, check_decoded, fault, fault_at, fields, lines, number, quoted, rational, reserve,
};

/// What programs call the two ends, in a line above the edges.
const HEADERS: [[&str; 2]; 8] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["v1", "v2"],
    ["start", "end"],
    ["u", "v"],
];

pub(super) fn read(text: &str, control: &Control) -> Result<Graph> {
    let _memory = reserve(text, control)?;
    let data = || lines(text, control).filter(|line| !line.as_ref().is_ok_and(is_void));
    let first = data().next().ok_or_else(|| Error::input("there are no edges in it"))??;
    let delimiter = delimiter(&first);
    let head = row(&first, delimiter);
    // A header is known by its words, unless they turn up again as vertices.
    let mut is_header = HEADERS.iter().any(|names| {
        head.len() > 1
            && names.iter().zip(&head).all(|(name, word)| name.eq_ignore_ascii_case(word))
    }) && data().nth(1).is_some();
    if is_header {
        for line in data().skip(1) {
            is_header &= row(&line?, delimiter).iter().take(2).all(|end| !head[..2].contains(end));
        }
    }
    let mut graph = Graph::default();
    if is_header {
        if let Some(third) = head.get(2).filter(|third| !third.eq_ignore_ascii_case("weight")) {
            return Err(fault_at(&first, third, "a third column must be called `weight`"));
        }
        graph.notes.push(format!("line {} is taken as a header", first.number));
    }
    for line in data().skip(usize::from(is_header)) {
        add_edge(&line?, delimiter, &mut graph)?;
    }
    if !is_header {
        graph.warnings.extend(doubt_first_edge(&first, &graph)?);
    }
    graph.warnings.extend(doubt_equal_numbers(&graph));
    Ok(graph)
}

/// Whether it is a comment, or an empty row of a spreadsheet.
fn is_void(line: &Line) -> bool {
    let text = line.text.trim_start();
    text.starts_with(['#', '%']) || text.chars().all(|c| c.is_whitespace() || ",;".contains(c))
}

/// What parts the fields, going by the first line: a semicolon, a comma or else white space.
fn delimiter(first: &Line) -> Option<char> {
    let splits = |text, mark| fields(text, Some(mark)).nth(1).is_some();
    // Labels may be positions, as in `0,0 0,1`.
    let is_position = |word| splits(word, ',') && fields(word, Some(',')).all(|x| !x.is_empty());
    let words = row(first, None);
    if words.iter().any(|word| splits(word, ';')) && splits(first.text, ';') {
        Some(';')
    } else if words.len() > 1 && words[..2].iter().copied().all(is_position) {
        None
    } else {
        (words.iter().any(|word| splits(word, ',')) && splits(first.text, ',')).then_some(',')
    }
}

/// The fields before any comment, without the empty ones at the end.
fn row<'a>(line: &Line<'a>, delimiter: Option<char>) -> Vec<&'a str> {
    let text = line.text;
    let is_comment = |&(at, _): &(usize, &str)| {
        text[..at].ends_with(char::is_whitespace)
            && text[..at].matches('"').count().is_multiple_of(2)
    };
    // Only the first few marks are tried, so that a line of them costs no more than its length.
    let end = text.match_indices('#').take(8).find(is_comment).map_or(text.len(), |(at, _)| at);
    let is_needed = |&(index, field): &(usize, &str)| index < 3 || !field.is_empty();
    let needed = fields(&text[..end], delimiter).enumerate().filter(is_needed).take(4);
    let mut row: Vec<&str> = needed.map(|(_, field)| field).collect();
    while row.pop_if(|field| field.is_empty()).is_some() {}
    row
}

fn add_edge(line: &Line, delimiter: Option<char>, graph: &mut Graph) -> Result<()> {
    let [from, to, ref rest @ ..] = row(line, delimiter)[..] else {
        return Err(fault_at(
            line,
            &line.text[line.text.trim_end().len()..],
            "an edge needs two vertices; put # before a comment",
        ));
    };
    let mut vertex = |label: &str| {
        check_decoded(line, label)?;
        if label.is_empty() {
            return Err(fault_at(line, label, "a vertex is missing"));
        }
        graph.vertex(label).map_err(|error| fault_at(line, label, error))
    };
    let ends = (vertex(from)?, vertex(to)?);
    graph.edge(ends.0, ends.1, weight(line, rest)?).map_err(|error| fault_at(line, to, error))
}

/// The weight in the fields that follow an edge's ends: a number, or NetworkX's `{'weight': 2}`.
pub(super) fn weight(line: &Line, rest: &[&str]) -> Result<Option<BigRational>> {
    let field = match *rest {
        [] | ["{}"] => return Ok(None),
        [field] => field,
        [_, extra, ..] => {
            let message = "an edge has two vertices and at most a weight; put # before a comment";
            return Err(fault_at(line, extra, message));
        }
    };
    let inner = field.strip_prefix("{'weight':").and_then(|rest| rest.strip_suffix('}'));
    rational(inner.map_or(field, str::trim)).map(Some).ok_or_else(|| {
        let message = format!("{} is no weight such as 2, -3/2 or 0.25", quoted(field));
        fault_at(line, field, message)
    })
}

/// A title of two words, or a line with the numbers of vertices and edges, looks like an edge.
fn doubt_first_edge(first: &Line, graph: &Graph) -> Result<Option<String>> {
    let edges = graph.edges();
    let ends: Vec<Option<usize>> = graph.labels().take(2).map(number).collect();
    let apart = (0..2).filter(|end| edges[1..].iter().all(|edge| !edge.contains(end))).count();
    let doubt = if edges.len() > 1 && apart == 2 && ends.contains(&None) {
        if graph.labels().skip(2).all(|label| number(label).is_some()) {
            return Err(fault(
                first,
                "this could be a title or an edge; put # before a title, or move the edge down",
            ));
        }
        "is a title"
    } else if ends == [Some(graph.labels().len() - apart), Some(edges.len() - 1)] {
        "gives the size of the graph"
    } else {
        return Ok(None);
    };
    Ok(Some(format!("line {} is read as an edge; if it {doubt}, put # before it", first.number)))
}

/// Labels are text, so `1` and `1.0` are two vertices.
fn doubt_equal_numbers(graph: &Graph) -> Option<String> {
    let value = |label: &str| label.strip_suffix(".0").unwrap_or(label).parse::<i64>().ok();
    let mut seen = HashMap::default();
    let (a, b) =
        graph.labels().find_map(|label| Some((seen.insert(value(label)?, label)?, label)))?;
    Some(format!("{} and {} are two different vertices", quoted(a), quoted(b)))
}
