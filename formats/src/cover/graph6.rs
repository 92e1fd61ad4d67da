//! McKay's graph6: the number of vertices, then the upper triangle of the adjacency matrix by
//! columns, six bits to a character. Vertices are numbered from 0.

use tilecount_search::{Control, Error, Result};

use super::text::{Line, fault, fault_at, lines, quoted};
use super::{Graph, MAX_OPTIONS};

pub(super) fn read(text: &str, control: &Control) -> Result<Graph> {
    let mut lines = lines(text, control);
    let line = lines.next().ok_or_else(|| Error::input("there is no graph in it"))??;
    let code = line.text.trim();
    let code = code.strip_prefix(">>graph6<<").unwrap_or(code);
    if code.starts_with([':', ';', '&', '>']) {
        return Err(fault_at(&line, code, "this is sparse6 or digraph6; `copyg -g` writes graph6"));
    }
    if let Some((at, c)) = code.char_indices().find(|(_, c)| !('?'..='~').contains(c)) {
        let c = quoted(&c.to_string());
        return Err(fault_at(
            &line,
            &code[at..],
            format!("graph6 has only `?` to `~`, and not {c}"),
        ));
    }
    if let Some(second) = lines.next() {
        return Err(fault(&second?, "a second graph starts here; give each its own file"));
    }
    let (vertices, matrix) = size(&line, code)?;
    let mut graph = Graph::numbered(0, vertices)?;
    let pairs = vertices * vertices.saturating_sub(1) / 2;
    if matrix.len() != pairs.div_ceil(6) {
        let (wanted, found) = (pairs.div_ceil(6), matrix.len());
        let message =
            format!("{vertices} vertices take {wanted} characters, and there are {found}");
        return Err(fault_at(&line, &matrix[wanted.min(found)..], message));
    }
    let edges: usize = matrix.bytes().map(|byte| (byte - b'?').count_ones() as usize).sum();
    let _memory = control.reserve(48 * edges.min(MAX_OPTIONS) as u64)?;
    let mut bits =
        matrix.bytes().flat_map(|byte| (0..6).rev().map(move |k| (byte - b'?') >> k & 1));
    for to in 1..vertices as u32 {
        control.check()?;
        for (from, _) in (0..to).zip(&mut bits).filter(|&(_, bit)| bit == 1) {
            graph.edge(from, to, None)?;
        }
    }
    if bits.any(|bit| bit == 1) {
        return Err(fault_at(&line, &matrix[matrix.len() - 1..], "the bits that pad it must be 0"));
    }
    Ok(graph)
}

/// The number of vertices, and what follows it.
fn size<'a>(line: &Line, code: &'a str) -> Result<(usize, &'a str)> {
    let digits = match code.as_bytes() {
        [b'~', b'~', ..] => 2..8,
        [b'~', ..] => 1..4,
        _ => 0..1,
    };
    let rest = code.get(digits.end..);
    let rest = rest.ok_or_else(|| fault_at(line, code, "the number of vertices is cut short"))?;
    let value = code[digits].bytes().fold(0u64, |value, byte| value << 6 | u64::from(byte - b'?'));
    Ok((value.try_into().unwrap_or(usize::MAX), rest))
}
