//! Text with expressions in braces, such as `{2n}x{2n+1}`.

use tilecount_bitboard::InputError;

use super::{Expression, Node};

/// Text with expressions in braces, whose names are the parameters of a sweep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// Stretches of plain text, each with the expression that follows it.
    pieces: Vec<(String, Option<Expression>)>,
}

impl Template {
    /// Reads `text`, in whose braces `names` may stand.
    pub fn parse(text: &str, names: &[impl AsRef<str>]) -> Result<Self, InputError> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let unknown =
            |name: &str| format!("{name} has no range; give it one, such as {name}=1..10");
        let piece = |piece: &str| match piece.strip_suffix('}').map(|piece| piece.split_once('{')) {
            Some(Some((plain, inner))) => {
                let expression = Expression::quoted_by(['{', '}'], inner, &names, &unknown)?;
                Ok((plain.to_owned(), Some(expression)))
            }
            None if !piece.contains('{') => Ok((piece.to_owned(), None)),
            _ => Err(InputError::new(format!("the braces in '{text}' do not match"))),
        };
        Ok(Self { pieces: text.split_inclusive('}').map(piece).collect::<Result<_, _>>()? })
    }

    /// The text with each expression replaced by its value. A name that stands alone in its braces
    /// is replaced by its entry in `shown`, which may be a word.
    pub fn fill(&self, values: &[i64], shown: &[String]) -> Result<String, InputError> {
        let mut filled = String::new();
        for (plain, expression) in &self.pieces {
            filled += plain;
            match expression {
                Some(Expression { root: Node::Name(place), .. }) => filled += &shown[*place],
                Some(expression) => filled += &expression.evaluate(values)?.to_string(),
                None => {}
            }
        }
        Ok(filled)
    }

    /// Its expressions, in order.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.pieces.iter().filter_map(|(_, expression)| expression.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(template: &str) -> Result<String, InputError> {
        Template::parse(template, &["n", "m"])?.fill(&[5, 3], &["5".into(), "Mar".into()])
    }

    #[test]
    fn expressions_follow_the_usual_precedence() {
        let template = "{2n+1}x{ n - m }:{2(N+1)/5},{-n^2},{2m^2},{n*m-1},{n m},{(m-n)/3}";
        assert_eq!(filled(template).unwrap(), "11x2:2,-25,18,14,15,-1");
    }

    #[test]
    fn a_name_alone_may_stand_for_a_word() {
        assert_eq!(filled("{m} {n} {m+0}").unwrap(), "Mar 5 3");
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
