//! The text of a cached statement, with a hole for each literal that its template has lifted.
//!
//! A program sends the same text again and again, with other values. Laying it over the stencil gives those values for far less
//! than cutting it into tokens would. Holes take only the plainest literals: any other statement goes the usual way.

use super::template::Template;
use crate::base::expr::{Expr, typing};
use crate::base::types::{DataType, Value};
use crate::sql::{Lexing, Source};
use sqlparser::tokenizer::Location;

/// A longer text may hold more than a template would keep.
const MAX_BYTES: usize = 4 << 10;

/// A statement as its sender wrote it.
#[derive(Clone, Copy)]
pub struct SentText<'a> {
    text: &'a str,
    start: Location,
    lexing: Lexing,
}

impl<'a> SentText<'a> {
    /// `None` if it is long, or in a dialect whose tokens are respelt by their neighbours.
    pub fn of(script: &'a str, source: &Source) -> Option<Self> {
        let Source { range, start, lexing, .. } = source;
        let is_plain = range.len() <= MAX_BYTES && !lexing.mysql_meaning && !lexing.teradata_meaning;
        is_plain.then(|| Self { text: &script[range.clone()], start: *start, lexing: *lexing })
    }

    /// The offset of the character at `place`.
    fn offset_of(&self, place: Location) -> Option<usize> {
        let mut at = self.start;
        let found = self.text.char_indices().find(|&(_, character)| {
            let next = if character == '\n' { (at.line + 1, 1) } else { (at.line, at.column + 1) };
            std::mem::replace(&mut at, Location::new(next.0, next.1)) == place
        });
        found.map(|(offset, _)| offset)
    }
}

#[derive(Clone, Copy)]
enum Hole {
    Number,
    NegativeNumber,
    Text,
}

impl Hole {
    fn at_start_of(text: &str) -> Self {
        match text.bytes().next() {
            Some(b'\'') => Self::Text,
            Some(b'-') => Self::NegativeNumber,
            _ => Self::Number,
        }
    }

    /// The literal that `text` starts with, and the text after it.
    fn read(self, text: &str) -> Option<(Expr, &str)> {
        fn after_digits(text: &str) -> Option<&str> {
            Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len())
        }
        let mut rest = match self {
            Self::Text => {
                let (value, rest) = text.strip_prefix('\'')?.split_once('\'')?;
                let literal = || (Expr::literal(Value::Text(value.into()), DataType::Unknown), rest);
                return (!value.contains(['\\', '\r']) && !rest.starts_with('\'')).then(literal);
            }
            Self::NegativeNumber => after_digits(text.strip_prefix('-')?)?,
            Self::Number => after_digits(text)?,
        };
        if let Some(fraction) = rest.strip_prefix('.') {
            rest = after_digits(fraction)?;
        }
        // In `1e5`, `1_000` and `0x1F` the number goes on.
        if rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return None;
        }
        Some((typing::number(&text[..text.len() - rest.len()]).ok()?, rest))
    }
}

pub struct Stencil {
    lexing: Lexing,
    /// Each hole, after the text that leads up to it.
    parts: Vec<(Box<str>, Hole)>,
    ending: Box<str>,
}

impl Stencil {
    /// `template` is that of `statement`.
    pub fn cut(statement: SentText, template: &Template) -> Option<Self> {
        let (mut parts, mut from) = (Vec::new(), 0);
        for &place in &template.lifted_from {
            let start = statement.offset_of(place)?;
            let hole = Hole::at_start_of(&statement.text[start..]);
            parts.push((statement.text.get(from..start)?.into(), hole));
            from = statement.text.len() - hole.read(&statement.text[start..])?.1.len();
        }
        let stencil = Self { lexing: statement.lexing, parts, ending: statement.text[from..].into() };
        let given = &template.values[..template.values.len() - template.lifted_from.len()];
        (stencil.values(statement, given)? == template.values).then_some(stencil)
    }

    /// If `statement` fits, its template's values: the caller's parameters, then what shows in the holes.
    pub fn values(&self, statement: SentText, parameters: &[Expr]) -> Option<Vec<Expr>> {
        let (mut rest, mut values) = (statement.text, Vec::new());
        for (before, hole) in &self.parts {
            let value;
            (value, rest) = hole.read(rest.strip_prefix(&**before)?)?;
            values.push(value);
        }
        (rest == &*self.ending && statement.lexing == self.lexing).then(|| {
            values.splice(..0, parameters.iter().cloned());
            values
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sql::Splitter;

    const LITERALS: &[&str] = &[
        "7",
        "0",
        "007",
        "-7",
        "- 7",
        "+7",
        "1.50",
        "-1.5",
        "1.",
        ".5",
        "1e3",
        "1_000",
        "0x1F",
        "0b1",
        "3000000000",
        "'a'",
        "''",
        "'it''s'",
        r"'a\'",
        "'日本\n語'",
        "'--\r'",
        "E'a'",
        "'a' 'b'",
        "NULL",
        "x",
        "$1",
    ];

    #[test]
    fn whatever_fits_a_stencil_has_its_template_and_its_values() {
        let shapes = [
            "  SELECT 'é', 1 FROM t -- 5\n WHERE id = @ AND b IN (@,@)",
            "UPDATE t SET v = v -@, w=@WHERE a BETWEEN @ AND @OR c<@",
            "INSERT INTO t VALUES (@, $1), (@, 'x')",
        ];
        let (given, mut fitting) = ([Expr::literal(Value::Int(1), DataType::Int)], 0);
        for shape in shapes {
            let scripts = Vec::from_iter(LITERALS.iter().map(|literal| shape.replace('@', literal)));
            let read = |script| {
                let source = Splitter::default().next(script, Lexing::STANDARD)?;
                let tokens = source.tokens(script).ok()?;
                Some((SentText::of(script, &source)?, Template::of(&tokens, &given)?.into_owned()))
            };
            let statements = Vec::from_iter(scripts.iter().filter_map(|script| read(script)));
            for (cached, template) in &statements {
                let Some(stencil) = Stencil::cut(*cached, template) else { continue };
                for (statement, own) in &statements {
                    let Some(values) = stencil.values(*statement, &given) else { continue };
                    assert_eq!((&values, &template.text), (&own.values, &own.text), "{}", statement.text);
                    fitting += 1;
                }
            }
        }
        assert!(fitting > 100, "{fitting}");
    }
}
