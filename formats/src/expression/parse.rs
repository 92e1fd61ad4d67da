//! Recursive descent, with a function for each precedence.

use super::{Comparison, MAX_DEPTH, Node, OUT_OF_RANGE, Operator};

/// Longer signs come before those that they start with.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
];

type Parsed = Result<Node, String>;

/// `unknown` words the complaint about a name that is not among `names`.
pub(super) fn parse(text: &str, names: &[&str], unknown: &dyn Fn(&str) -> String) -> Parsed {
    let mut parser = Parser { rest: text.trim(), names, unknown, depth: 0 };
    let root = parser.any()?;
    match parser.rest {
        "" => Ok(root),
        rest => Err(unexpected(rest)),
    }
}

fn unexpected(rest: &str) -> String {
    let advice = match rest.chars().next() {
        Some('=') => "; to compare, write ==",
        Some('&' | '|' | '!') => "; write and, or, not",
        _ => "",
    };
    format!("'{rest}' was not expected{advice}")
}

struct Parser<'a> {
    /// It never starts with a space.
    rest: &'a str,
    names: &'a [&'a str],
    unknown: &'a dyn Fn(&str) -> String,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn any(&mut self) -> Parsed {
        self.joined("or", Self::all, Node::Any)
    }

    fn all(&mut self) -> Parsed {
        self.joined("and", Self::negation, Node::All)
    }

    fn joined(
        &mut self,
        keyword: &str,
        part: fn(&mut Self) -> Parsed,
        join: fn(Vec<Node>) -> Node,
    ) -> Parsed {
        let mut parts = vec![part(self)?];
        while self.take_keyword(keyword) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn negation(&mut self) -> Parsed {
        if self.take_keyword("not") {
            return Ok(Node::Not(self.nested(Self::negation)?.into()));
        }
        let (first, mut rest) = (self.sum()?, Vec::new());
        while let Some((_, holds)) = COMPARISONS.into_iter().find(|(sign, _)| self.take(sign)) {
            rest.push((holds, self.sum()?));
        }
        Ok(if rest.is_empty() { first } else { Node::Comparisons(first.into(), rest) })
    }

    fn sum(&mut self) -> Parsed {
        let (first, mut rest) = (self.product()?, Vec::new());
        let signs = [("+", Operator::Add), ("-", Operator::Subtract)];
        while let Some((_, operator)) = signs.into_iter().find(|(sign, _)| self.take(sign)) {
            rest.push((operator, self.product()?));
        }
        Ok(arithmetic(first, rest))
    }

    /// A leading minus reaches as far as the first `%`: `-n/2` is `-(n/2)`, and `-r % 3` is
    /// `(-r) % 3`, as both are read on paper.
    fn product(&mut self) -> Parsed {
        let mut minus = self.take("-").then_some((Operator::Multiply, Node::Number(-1)));
        let (first, mut rest) = (self.power()?, Vec::new());
        loop {
            let operator = if self.take("/") {
                Operator::Divide
            } else if self.take("%") {
                rest.extend(minus.take());
                Operator::Remainder
            } else if self.take("*") || self.is_at_factor() {
                Operator::Multiply
            } else {
                rest.extend(minus);
                return Ok(arithmetic(first, rest));
            };
            rest.push((operator, self.power()?));
        }
    }

    fn is_at_factor(&self) -> bool {
        let is_operator = ["and", "or", "not"].iter().any(|keyword| self.is_at_keyword(keyword));
        self.rest.starts_with('(') || !self.word().is_empty() && !is_operator
    }

    fn power(&mut self) -> Parsed {
        if self.take("-") {
            let negated = self.nested(Self::power)?;
            return Ok(arithmetic(Node::Number(0), vec![(Operator::Subtract, negated)]));
        }
        let base = self.atom()?;
        if !self.take("^") {
            return Ok(base);
        }
        Ok(arithmetic(base, vec![(Operator::Power, self.nested(Self::power)?)]))
    }

    fn atom(&mut self) -> Parsed {
        if self.take("(") {
            let inner = self.nested(Self::any)?;
            return self.close().map(|()| inner);
        }
        let digits = self.leading(char::is_ascii_digit);
        if !digits.is_empty() {
            self.take(digits);
            return digits.parse().map(Node::Number).map_err(|_| OUT_OF_RANGE.into());
        }
        let word = self.word();
        self.take(word);
        if let Some(place) = self.place(word) {
            return Ok(Node::Name(place));
        }
        match word.to_ascii_lowercase().as_str() {
            "" | "and" | "or" | "not" => Err("a number or name is missing".into()),
            "abs" => match <[Node; 1]>::try_from(self.arguments(word)?) {
                Ok([inner]) => Ok(Node::Abs(inner.into())),
                Err(_) => Err("abs takes one number".into()),
            },
            "min" => self.extreme(word, Operator::Min),
            "max" => self.extreme(word, Operator::Max),
            _ => Err((self.unknown)(word)),
        }
    }

    fn extreme(&mut self, name: &str, operator: Operator) -> Parsed {
        let mut others = self.arguments(name)?;
        let first = others.remove(0);
        if others.is_empty() {
            return Err(format!("{name} takes two or more numbers"));
        }
        Ok(arithmetic(first, others.into_iter().map(|other| (operator, other)).collect()))
    }

    fn arguments(&mut self, function: &str) -> Result<Vec<Node>, String> {
        if !self.take("(") {
            return Err(format!("{function} needs brackets after it"));
        }
        let mut arguments = vec![self.nested(Self::any)?];
        while self.take(",") {
            arguments.push(self.nested(Self::any)?);
        }
        self.close().map(|()| arguments)
    }

    fn close(&mut self) -> Result<(), String> {
        if self.rest.is_empty() {
            return Err("a bracket is left open".into());
        }
        if self.take(")") { Ok(()) } else { Err(unexpected(self.rest)) }
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(format!("it nests past the limit of {MAX_DEPTH} levels"));
        }
        self.depth += 1;
        let node = inner(self);
        self.depth -= 1;
        node
    }

    fn place(&self, word: &str) -> Option<usize> {
        self.names.iter().position(|name| name.eq_ignore_ascii_case(word))
    }

    fn is_at_keyword(&self, keyword: &str) -> bool {
        self.word().eq_ignore_ascii_case(keyword) && self.place(keyword).is_none()
    }

    fn take_keyword(&mut self, keyword: &str) -> bool {
        self.is_at_keyword(keyword) && self.take(self.word())
    }

    fn take(&mut self, sign: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(sign) else { return false };
        self.rest = rest.trim_start();
        true
    }

    fn word(&self) -> &'a str {
        self.leading(char::is_ascii_alphabetic)
    }

    fn leading(&self, is_wanted: fn(&char) -> bool) -> &'a str {
        &self.rest[..self.rest.find(|c| !is_wanted(&c)).unwrap_or(self.rest.len())]
    }
}

fn arithmetic(first: Node, rest: Vec<(Operator, Node)>) -> Node {
    if rest.is_empty() { first } else { Node::Arithmetic(first.into(), rest) }
}
