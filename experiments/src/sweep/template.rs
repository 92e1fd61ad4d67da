//! Text with arithmetic in braces, such as `{2n}x{2n+1}`.

use tilecount_search::{Error, Result};

/// It bounds the parser's recursion too.
const LONGEST_EXPRESSION: usize = 200;

/// `template` with each expression replaced by its value.
pub(crate) fn fill(template: &str, names: &[String], values: &[i64]) -> Result<String> {
    let mut filled = String::new();
    for (text, expression) in pieces(template)? {
        filled += text;
        if let Some(expression) = expression {
            filled += &evaluate(expression, names, values)?.to_string();
        }
    }
    Ok(filled)
}

/// Whether some expression of `template` uses `name`.
pub(super) fn uses(template: &str, name: &str) -> Result<bool> {
    let expressions = pieces(template)?.into_iter().filter_map(|(_, expression)| expression);
    let mut words = expressions.flat_map(|text| text.split(|c: char| !c.is_ascii_alphabetic()));
    Ok(words.any(|word| word.eq_ignore_ascii_case(name)))
}

/// Stretches of plain text, each with the expression that follows it.
fn pieces(template: &str) -> Result<Vec<(&str, Option<&str>)>> {
    let piece = |piece| match str::strip_suffix(piece, '}').map(|piece| piece.split_once('{')) {
        Some(Some((text, expression))) => Ok((text, Some(expression))),
        None if !piece.contains('{') => Ok((piece, None)),
        _ => Err(Error::input(format!("the braces in '{template}' do not match"))),
    };
    template.split_inclusive('}').map(piece).collect()
}

/// The value of an expression in whole numbers, with `+ - * / ^` and brackets. Division rounds
/// down, and `2n` is `2*n`.
pub(super) fn evaluate(expression: &str, names: &[String], values: &[i64]) -> Result<i64> {
    let mut parser = Parser { rest: expression, names, values };
    let value = if expression.len() > LONGEST_EXPRESSION {
        Err("it is too long".into())
    } else {
        parser.sum().and_then(|value| match parser.rest.trim() {
            "" => Ok(value),
            rest => Err(format!("'{rest}' was not expected")),
        })
    };
    value.map_err(|why| Error::input(format!("cannot work out {{{expression}}}: {why}")))
}

type Value = Result<i64, String>;

struct Parser<'a> {
    rest: &'a str,
    names: &'a [String],
    values: &'a [i64],
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Value {
        let mut sum = if self.take('-') { -self.product()? } else { self.product()? };
        loop {
            sum = if self.take('+') {
                in_range(sum.checked_add(self.product()?))?
            } else if self.take('-') {
                in_range(sum.checked_sub(self.product()?))?
            } else {
                return Ok(sum);
            };
        }
    }

    fn product(&mut self) -> Value {
        let mut product = self.power()?;
        let is_factor = |c: char| c == '(' || c.is_ascii_alphabetic();
        loop {
            product = if self.take('/') {
                let divisor = Some(self.power()?).filter(|&divisor| divisor != 0);
                num_integer::div_floor(product, divisor.ok_or("it divides by zero")?)
            } else if self.take('*') || self.rest.trim_start().starts_with(is_factor) {
                in_range(product.checked_mul(self.power()?))?
            } else {
                return Ok(product);
            };
        }
    }

    fn power(&mut self) -> Value {
        let base = self.atom()?;
        if !self.take('^') {
            return Ok(base);
        }
        in_range(self.power()?.try_into().ok().and_then(|exponent| base.checked_pow(exponent)))
    }

    fn atom(&mut self) -> Value {
        if self.take('(') {
            let value = self.sum()?;
            return if self.take(')') { Ok(value) } else { Err("a bracket is left open".into()) };
        }
        if let Some(digits) = self.take_all(char::is_ascii_digit) {
            return in_range(digits.parse().ok());
        }
        let name = self.take_all(char::is_ascii_alphabetic).ok_or("a number or name is missing")?;
        match self.names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(place) => Ok(self.values[place]),
            None => Err(format!("{name} has no range; give it one, such as {name}=1..10")),
        }
    }

    fn take(&mut self, sign: char) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn take_all(&mut self, is_wanted: fn(&char) -> bool) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let (taken, rest) = text.split_at(text.find(|c| !is_wanted(&c)).unwrap_or(text.len()));
        self.rest = rest;
        Some(taken).filter(|taken| !taken.is_empty())
    }
}

/// The least `i64` is left out, so that every value can be negated.
fn in_range(value: Option<i64>) -> Value {
    value.filter(|&value| value != i64::MIN).ok_or_else(|| "the value is out of range".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(template: &str) -> Result<String> {
        fill(template, &["n".into(), "m".into()], &[5, 3])
    }

    #[test]
    fn expressions_follow_the_usual_precedence() {
        let template = "{2n+1}x{ n - m }:{2(N+1)/5},{-n^2},{2m^2},{n*m-1},{n m},{(m-n)/3}";
        assert_eq!(filled(template).unwrap(), "11x2:2,-25,18,14,15,-1");
    }

    #[test]
    fn bad_expressions_are_refused() {
        let deep = format!("{{{}}}", "(".repeat(100_000));
        for template in
            ["{n", "n}", "{}", "{k}", "{n/0}", "{n^99}", "{(n}", "{{n}}", "{n 2}", &deep]
        {
            assert!(filled(template).is_err(), "{template}");
        }
    }
}
