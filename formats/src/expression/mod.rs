//! Arithmetic in whole numbers: the one language of `{…}`, `--where` and `--colouring`.
//!
//! | Binds | Operators |
//! |---|---|
//! | tightest | `^`; `abs(x)`, `min(x, y, …)`, `max(x, y, …)` |
//! | | `*`, `/` (rounds down), `%` (has the divisor's sign), and `2n` for `2*n` |
//! | | `+`, `-` |
//! | | `<`, `<=`, `>`, `>=`, `==`, `!=`, which give 1 or 0 and chain as in `0 <= r < 5` |
//! | loosest | `not`, then `and`, then `or`; the last two stop once the answer is known |
//!
//! ```
//! use tilecount_formats::expression::Expression;
//!
//! let band = Expression::parse("abs(r-c) <= 1 and (r+c) % 7 != 0", &["r", "c"])?;
//! assert_eq!([band.evaluate(&[2, 3])?, band.evaluate(&[3, 4])?], [1, 0]);
//! # Ok::<(), tilecount_bitboard::InputError>(())
//! ```

mod parse;
mod template;

use tilecount_bitboard::InputError;

pub use template::Template;

/// The most characters of one expression.
pub const MAX_LENGTH: usize = 2000;

/// How deeply brackets, powers and signs may nest. It bounds all recursion here.
pub const MAX_DEPTH: usize = 100;

const OUT_OF_RANGE: &str = "the value is out of range";

/// An expression, parsed once to be evaluated many times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    /// As messages quote it.
    quoted: String,
    root: Node,
}

/// Operators of one precedence form a list, so only nesting makes the tree deep.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    Number(i64),
    /// A place among the names.
    Name(usize),
    Abs(Box<Node>),
    /// Worked out from left to right.
    Arithmetic(Box<Node>, Vec<(Operator, Node)>),
    Comparisons(Box<Node>, Vec<(Comparison, Node)>),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

/// Whether it holds when the left side is less, equal or greater.
type Comparison = [bool; 3];

impl Expression {
    /// Reads `text`, in which `names` may stand, in either case. A name hides a function or an
    /// operator that is spelled the same.
    pub fn parse(text: &str, names: &[impl AsRef<str>]) -> Result<Self, InputError> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let unknown = |name: &str| match names.as_slice() {
            [] => format!("'{name}' is not a number"),
            _ => format!("'{name}' is unknown; the names are {}", names.join(", ")),
        };
        Self::quoted_by(['\'', '\''], text, &names, &unknown)
    }

    fn quoted_by(
        [open, close]: [char; 2],
        text: &str,
        names: &[&str],
        unknown: &dyn Fn(&str) -> String,
    ) -> Result<Self, InputError> {
        if text.chars().count() > MAX_LENGTH {
            let why = format!("an expression is past the limit of {MAX_LENGTH} characters");
            return Err(InputError::new(why));
        }
        let quoted = format!("{open}{text}{close}");
        let root = parse::parse(text, names, unknown).map_err(|why| failure(&quoted, &why))?;
        Ok(Self { quoted, root })
    }

    /// Its value, given one for each name. Fails on a division by zero, and past 64 bits.
    pub fn evaluate(&self, values: &[i64]) -> Result<i64, InputError> {
        self.root.evaluate(values).map_err(|why| failure(&self.quoted, why))
    }

    /// Whether the name at this place stands in it.
    pub fn uses(&self, name: usize) -> bool {
        self.root.degree(name) != Some(0)
    }

    /// Whether it is that name and nothing else.
    pub fn is_name(&self, name: usize) -> bool {
        self.root == Node::Name(name)
    }

    /// Whether it has the form `a*name + b`, whatever the values.
    pub fn is_linear_in(&self, name: usize) -> bool {
        self.root.degree(name).is_some_and(|degree| degree <= 1)
    }
}

fn failure(quoted: &str, why: &str) -> InputError {
    InputError::new(format!("cannot work out {quoted}: {why}"))
}

impl Node {
    #[inline]
    fn evaluate(&self, values: &[i64]) -> Result<i64, &'static str> {
        // Most nodes are leaves, which are not worth a call.
        match *self {
            Self::Number(number) => Ok(number),
            Self::Name(place) => Ok(values[place]),
            _ => self.combine(values),
        }
    }

    fn combine(&self, values: &[i64]) -> Result<i64, &'static str> {
        match self {
            Self::Number(_) | Self::Name(_) => self.evaluate(values),
            Self::Abs(inner) => inner.evaluate(values)?.checked_abs().ok_or(OUT_OF_RANGE),
            Self::Arithmetic(first, rest) => {
                let mut value = first.evaluate(values)?;
                for (operator, operand) in rest {
                    value = operator.apply(value, operand.evaluate(values)?)?;
                }
                Ok(value)
            }
            Self::Comparisons(first, rest) => {
                let mut left = first.evaluate(values)?;
                for (holds, operand) in rest {
                    let right = operand.evaluate(values)?;
                    if !holds[(left.cmp(&right) as i8 + 1) as usize] {
                        return Ok(0);
                    }
                    left = right;
                }
                Ok(1)
            }
            Self::Not(inner) => Ok((inner.evaluate(values)? == 0).into()),
            Self::All(parts) | Self::Any(parts) => {
                let decisive = matches!(self, Self::Any(_));
                for part in parts {
                    if (part.evaluate(values)? != 0) == decisive {
                        return Ok(decisive.into());
                    }
                }
                Ok((!decisive).into())
            }
        }
    }

    /// A bound on its degree as a polynomial in one name, or `None` if it may be no polynomial.
    fn degree(&self, name: usize) -> Option<usize> {
        let constant = |node: &Self| node.degree(name).filter(|&degree| degree == 0);
        match self {
            Self::Number(_) => Some(0),
            Self::Name(place) => Some((*place == name).into()),
            Self::Abs(inner) | Self::Not(inner) => constant(inner),
            Self::Arithmetic(first, rest) => {
                rest.iter().try_fold(first.degree(name)?, |left, (operator, operand)| {
                    let right = operand.degree(name)?;
                    match operator {
                        Operator::Add | Operator::Subtract => Some(left.max(right)),
                        Operator::Multiply => Some(left + right),
                        _ => (left + right == 0).then_some(0),
                    }
                })
            }
            Self::Comparisons(first, rest) => {
                rest.iter().map(|(_, operand)| operand).chain([&**first]).map(constant).sum()
            }
            Self::All(parts) | Self::Any(parts) => parts.iter().map(constant).sum(),
        }
    }
}

impl Operator {
    fn apply(self, left: i64, right: i64) -> Result<i64, &'static str> {
        let value = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return Err("it divides by zero"),
            Self::Divide | Self::Remainder => left.checked_div(right).map(|truncated| {
                let rest = left - truncated * right;
                let borrow = i64::from(rest != 0 && (rest < 0) != (right < 0));
                if self == Self::Divide { truncated - borrow } else { rest + borrow * right }
            }),
            Self::Power if right < 0 => return Err("an exponent is negative"),
            Self::Power => right.try_into().ok().and_then(|exponent| left.checked_pow(exponent)),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        };
        value.ok_or(OUT_OF_RANGE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<i64, InputError> {
        Expression::parse(text, &["r", "c"])?.evaluate(&[5, 3])
    }

    #[test]
    fn operators_bind_and_round_as_documented() {
        for (text, expected) in [
            ("2r+1", 11),
            ("2^c^2", 512),
            ("-r^2", -25),
            ("-r/2", -2),
            ("(-r)/2", -3),
            ("r/-2", -3),
            ("-r % 3", 1),
            ("-2r % 3 - 1", 1),
            ("r % -3", -1),
            ("r - -1", 6),
            ("(R+2*c) % 3", 2),
            ("2abs(c-r)", 4),
            ("min(r, c, 4) + max(r, -c)", 8),
            ("c < r <= 5", 1),
            ("r > c > 4", 0),
            ("r >= 5 and not c == 4", 1),
            ("r != 5 or c and 0", 0),
            ("(r < c) + (c < r)", 1),
            ("c == 3 or 1/0", 1),
            ("c != 3 and r % (c-3)", 0),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_name_hides_a_function() {
        assert_eq!(Expression::parse("max(2)", &["max"]).unwrap().evaluate(&[7]), Ok(14));
    }

    #[test]
    fn faults_name_their_cause() {
        let nested = |depth| format!("{}r{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(value(&nested(MAX_DEPTH)), Ok(5));
        assert_eq!(value(&["1"; 900].join("+")), Ok(900));
        for (text, why) in [
            ("r/(c-3)", "divides by zero"),
            ("r % 0", "divides by zero"),
            ("r^99", "out of range"),
            ("(-2^62*2)/-1", "out of range"),
            ("99999999999999999999", "out of range"),
            ("r^-1", "negative"),
            ("r = 5", "write =="),
            ("x", "the names are r, c"),
            ("abs(r, c)", "abs takes one"),
            ("min(r)", "two or more"),
            ("abs r", "brackets"),
            ("(r", "left open"),
            ("r and", "missing"),
            ("r 2", "'2' was not expected"),
            (&nested(MAX_DEPTH + 1), "limit of 100"),
            (&"-".repeat(500), "limit of 100"),
            (&"not ".repeat(400), "limit of 100"),
            (&"1^".repeat(500), "limit of 100"),
            (&"1+".repeat(2000), "limit of 2000"),
        ] {
            assert!(value(text).unwrap_err().to_string().contains(why), "{text}");
        }
    }

    #[test]
    fn only_sums_and_fixed_multiples_are_linear() {
        let is_linear = |text| Expression::parse(text, &["r", "c"]).unwrap().is_linear_in(0);
        assert!(["2r+1", "c^2*(r-1)", "-r", "7"].into_iter().all(is_linear));
        assert!(!["r*r", "r/2", "min(r, 30)", "r < 9", "abs(r)"].into_iter().any(is_linear));
    }
}
