//! The text forms of graphs and covers.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_formats::cover::Form::{Dimacs, Dlx, Edges, Graph6};
use tilecount_formats::cover::{self, Form, Reading};
use tilecount_puzzle::{Counting, Puzzle, Rules};
use tilecount_search::Result;

use super::{count, puzzle, random};
use crate::common::control;

fn parse(text: &str, form: Form) -> Result<Reading> {
    cover::parse(text, form, None, &control())
}

#[test]
fn a_weighted_square_reads_the_same_however_it_is_written() {
    for text in [
        "a b 3/2\nb c\nc d 2\nd a",
        "# a square\n\n  a\tb\t1.5 # heavy\nb  c\n% more\nc d 2e0\nd a +1\n",
        "source,target,weight\na,b,1.50\nb,c,\n,,\nc,d,2\nd,a,1",
        "From;To;Weight\na;b;15e-1\nb;c;1\nc;d;2\nd;a;1",
        "New York, Boston, 1.5\nBoston, \"Troy, NY\"\n\"Troy, NY\", Erie, 2\nErie, New York",
        "0,0 0,1 1.5\n0,1 1,1\n1,1 1,0 2\n1,0 0,0",
        "(0, 0) (0, 1) {'weight': 1.5}\n(0, 1) (1, 1) {}\n(1, 1) (1, 0) {'weight': 2}\n(1, 0) (0, 0) {}",
        "\"from\",\"to\",\"weight\"\n\"a\",\"b\",\"1.5\"\nb,c\nc,d,2\nd,a",
        "u v 1.5\nv w\nw x 2\nx u",
    ] {
        let reading = parse(text, Edges).unwrap();
        assert_eq!(reading.cover.describe(), "4 vertices, 4 edges, weighted", "{text}");
        assert!(reading.warnings.is_empty(), "{:?}", reading.warnings);
        assert_eq!(count(&puzzle(text, Edges, None), &Counting::default()), Ok(super::whole(4)));
    }
}

#[test]
fn graph6_is_read_by_columns_and_with_long_sizes() {
    // The example in McKay's description of the format.
    let cover = parse(">>graph6<<DQc\n", Graph6).unwrap().cover;
    let edges: Vec<String> = (0..4).map(|edge| cover.option_text(edge)).collect();
    assert_eq!(edges, ["0 2", "1 3", "0 4", "3 4"]);
    let sparse = format!("~?@?{}", "?".repeat(64 * 63 / 12));
    assert_eq!(parse(&sparse, Graph6).unwrap().cover.describe(), "64 vertices, 0 edges");
}

#[test]
fn a_fault_is_refused_with_its_place_and_cause() {
    for (form, text, message) in [
        (Edges, "a b\nb  b", "line 2, column 4: a loop at `b`"),
        (Edges, "a b\nc", "line 2, column 2: an edge needs two vertices"),
        (Edges, "a b 1/0", "line 1, column 5: `1/0` is no weight"),
        (Edges, "a b 1e9999", "line 1, column 5: `1e9999` is no weight"),
        (Edges, "a b 1 2", "line 1, column 7: an edge has two vertices and at most a weight"),
        (Edges, "a;b;1,5", "line 1, column 5: `1,5` is no weight"),
        (Edges, "a,b\n,b,2", "line 2, column 1: a vertex is missing"),
        (Edges, "My graph\n1 2\n2 3", "line 1, column 1: this could be a title or an edge"),
        (Edges, "source,target,id\na,b,7", "line 1, column 15: a third column must be called"),
        (Edges, "a caf\u{fffd}", "line 1, column 6: this is neither UTF-8"),
        (Edges, "# nothing", "there are no edges"),
        (Dimacs, "e 1 2", "line 1, column 1: expected `p edge"),
        (Dimacs, "p cnf 2 1\n1 2 0", "line 1, column 1: expected `p edge"),
        (Dimacs, "p edge 2 1\ne 1 3", "line 2, column 5: `3` is no vertex from 1 to 2"),
        (Dimacs, "p edge 2 1\ne 0 1", "line 2, column 3: `0` is no vertex"),
        (Dimacs, "p edge 2 1\ne 2 2", "line 2, column 5: a loop at `2`"),
        (Dimacs, "p edge 3 2\ne 1 2", "line 1, column 10: this says 2 edges, and there are 1"),
        (Dimacs, "p edge 2 1\ne 1 2\np edge 2 1", "line 3, column 1: expected `e`"),
        (Dimacs, "p edge 99999999999999999999 0", "past the limit of 1048576 vertices"),
        (Graph6, "DQc\nDQc", "line 2, column 1: a second graph"),
        (Graph6, "DQ", "line 1, column 3: 5 vertices take 2 characters, and there are 1"),
        (Graph6, "DQd", "line 1, column 3: the bits that pad it must be 0"),
        (Graph6, "D Q", "line 1, column 2: graph6 has only"),
        (Graph6, ":Fa@x^", "sparse6"),
        (Graph6, "~~~~~~~~", "past the limit of 1048576 vertices"),
        (Graph6, "~?", "cut short"),
        (Dlx, "| a comment\na b\na  c", "line 3, column 4: `c` is not among the items on line 2"),
        (Dlx, "a b\na a", "line 2, column 3: `a` is in this option twice"),
        (Dlx, "a | x\na:R x", "line 2, column 1: `a` is a primary item"),
        (Dlx, "a | x\na x:", "line 2, column 3: `x` needs a colour"),
        (Dlx, "a b a", "line 1, column 5: `a` names an item for the second time"),
        (Dlx, "a | x | y", "line 1, column 7: `|` may stand only once"),
        (Dlx, "3:2|a", "lower bound above its upper bound"),
        (Dlx, "a | 1:2|x", "line 1, column 5: `1:2|x` is secondary"),
        (Dlx, "a|x", "spaces round a lone |"),
        (Dlx, "| only a comment", "there is no line of items"),
    ] {
        let refusal = parse(text, form).unwrap_err().to_string();
        assert!(refusal.contains(message), "{text:?}: {refusal}");
    }
}

#[test]
fn what_may_be_a_slip_gets_a_warning() {
    for (form, text, message) in [
        (Edges, "a b\nb a", "from `a` to `b` is given 2 times"),
        (Edges, "3 2\n1 2\n2 3", "if it gives the size of the graph"),
        (Edges, "My graph\na b\nb c", "if it is a title"),
        (Edges, "1 2\n2.0 3\n3 1", "`2` and `2.0` are two different vertices"),
        (Dlx, "a | x\na\n\nx", "dropped 1 option with no primary item, the first on line 4"),
    ] {
        let warnings = parse(text, form).unwrap().warnings;
        assert!(warnings.iter().any(|warning| warning.contains(message)), "{warnings:?}");
    }
}

#[test]
fn damaged_files_are_counted_or_refused_and_never_panic() {
    let mut counted = 0;
    for seed in 0..2000 {
        let (mut dice, graph) = (ChaCha8Rng::seed_from_u64(seed), random::Graph::new(seed));
        let (text, form) = match seed % 4 {
            0 => (graph.dimacs(), Dimacs),
            1 => (graph.graph6(), Graph6),
            2 => (graph.edge_list().unwrap_or_default(), Edges),
            _ => ("a 0:2|b c | x y\na x:A\nb c y\nb x:A\nc".into(), Dlx),
        };
        let mut text: Vec<char> = text.chars().collect();
        let marks: Vec<char> = " \n,;:|#\"({}~?-/.e01aé".chars().collect();
        for _ in 0..dice.random_range(1..4) {
            let at = dice.random_range(0..=text.len());
            let end = dice.random_range(at..=text.len().min(at + 2));
            text.splice(at..end, marks.choose(&mut dice).copied());
        }
        if let Ok(reading) = parse(&String::from_iter(text), form) {
            let puzzle = Puzzle::of_cover(reading.cover, &Rules::default(), &control()).unwrap();
            count(&puzzle, &Counting::default()).unwrap();
            counted += 1;
        }
    }
    assert!((50..1000).contains(&counted), "{counted}");
}
