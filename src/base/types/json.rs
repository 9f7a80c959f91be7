//! JSON, held as text and opened one level at a time, which keeps every digit of its numbers.

use super::{DataType, Value, array, numeric};
use crate::base::error::{Error, Result};
use serde::de::IgnoredAny;
use std::cmp::Ordering;

/// Bounds the recursion over a `jsonb` value.
const MAX_DEPTH: usize = 100;

/// The top level of a valid document. What lies below stays text.
pub enum Json<'a> {
    Object(Vec<(String, &'a str)>),
    Array(Vec<&'a str>),
    String(String),
    Number(&'a str),
    Boolean(bool),
    Null,
}

impl<'a> Json<'a> {
    pub fn open(text: &'a str) -> Self {
        let text = text.trim_ascii();
        match text.bytes().next() {
            Some(b'{') => {
                let items = items(text);
                Self::Object(
                    items.as_chunks::<2>().0.iter().map(|[key, value]| (unquote(key), *value)).collect(),
                )
            }
            Some(b'[') => Self::Array(items(text)),
            Some(b'"') => Self::String(unquote(text)),
            Some(first @ (b't' | b'f')) => Self::Boolean(first == b't'),
            Some(b'n') | None => Self::Null,
            Some(_) => Self::Number(text),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Object(_) => "object",
            Self::Array(_) => "array",
            Self::String(_) => "string",
            Self::Number(_) => "number",
            Self::Boolean(_) => "boolean",
            Self::Null => "null",
        }
    }

    pub fn member(&self, key: &str) -> Option<&'a str> {
        let Self::Object(members) = self else { return None };
        members.iter().rfind(|(name, _)| name == key).map(|(_, value)| *value)
    }

    /// A negative index counts from the end.
    pub fn element(&self, index: i64) -> Option<&'a str> {
        let Self::Array(items) = self else { return None };
        items.get(position(index, items.len())?).copied()
    }
}

/// The place of `index` among `length` items, if it has one.
pub fn position(index: i64, length: usize) -> Option<usize> {
    let from_start = if index < 0 { index + length as i64 } else { index };
    usize::try_from(from_start).ok().filter(|&position| position < length)
}

/// The elements of an array, or the keys and values of an object in turn.
fn items(container: &str) -> Vec<&str> {
    let (mut items, mut rest) = (Vec::new(), &container[1..]);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        if rest.starts_with([']', '}']) {
            return items;
        }
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = values.next() else { return items };
        let (item, after) = rest.split_at(values.byte_offset());
        items.push(item);
        rest = after;
    }
}

fn unquote(text: &str) -> String {
    serde_json::from_str(text).unwrap_or_default()
}

pub fn quote(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

fn invalid(error: serde_json::Error) -> Error {
    Error::invalid_text_representation("invalid input syntax for type json")
        .with_detail(format!("The parser says: {error}."))
}

pub fn validate(text: &str) -> Result<&str> {
    serde_json::from_str::<IgnoredAny>(text).map(|_| text).map_err(invalid)
}

/// The text of a `jsonb`: keys once each and shortest first, plain numbers, even spacing.
pub fn normalize(text: &str) -> Result<String> {
    normalized(validate(text)?, 0)
}

fn normalized(text: &str, depth: usize) -> Result<String> {
    if depth > MAX_DEPTH {
        return Err(Error::statement_too_complex(format!(
            "jsonb is nested more than {MAX_DEPTH} levels deep"
        )));
    }
    Ok(match Json::open(text) {
        Json::Object(mut members) => {
            // Of equal keys, the last one counts.
            members.reverse();
            members.sort_by(|(left, _), (right, _)| (left.len(), left).cmp(&(right.len(), right)));
            members.dedup_by(|(left, _), (right, _)| left == right);
            let member = |(key, value): &(String, &str)| {
                Ok(format!("{}: {}", quote(key), normalized(value, depth + 1)?))
            };
            format!("{{{}}}", members.iter().map(member).collect::<Result<Vec<_>>>()?.join(", "))
        }
        Json::Array(items) => {
            let items = items.iter().map(|item| normalized(item, depth + 1));
            format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(", "))
        }
        Json::String(_) => quote(&serde_json::from_str::<String>(text).map_err(invalid)?),
        Json::Number(digits) => numeric::parse(digits)?.to_plain_string(),
        Json::Boolean(_) | Json::Null => text.trim_ascii().into(),
    })
}

/// Appends a `jsonb` with `1` for `1.0`, and `1.5` for `1.50`. In no other way can two equal ones differ.
pub fn write_without_trailing_zeros(text: &str, out: &mut String) {
    rewrite_fractions(text, out, |out| out.truncate(out.trim_end_matches('0').trim_end_matches('.').len()));
}

/// A `jsonb` as MySQL has it, to which a number with a point is a double: `1.50` is `1.5`, and `1.00` is `1.0`.
pub fn with_doubles(text: &str) -> String {
    let mut out = String::new();
    rewrite_fractions(text, &mut out, |out| {
        let kept = out.trim_end_matches('0');
        out.truncate(kept.len() + usize::from(kept.ends_with('.')));
    });
    out
}

/// Appends `text`, and calls `end_fraction` after each number that has a point.
fn rewrite_fractions(text: &str, out: &mut String, end_fraction: fn(&mut String)) {
    let mut in_string = false;
    let mut is_escaped = false;
    let mut in_fraction = false;
    for character in text.chars() {
        if in_fraction && !character.is_ascii_digit() {
            end_fraction(out);
            in_fraction = false;
        }
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        in_fraction |= character == '.' && !in_string;
        out.push(character);
    }
    if in_fraction {
        end_fraction(out);
    }
}

/// An SQL value as a JSON document.
pub fn from_value(value: &Value, ty: DataType) -> Result<String> {
    let text = value.to_text(ty);
    Ok(match (value, ty) {
        (Value::Null, _) => "null".into(),
        (Value::Float(number), _) if !number.is_finite() => quote(&text),
        (_, DataType::Boolean | DataType::Json | DataType::Jsonb) => text,
        _ if ty.is_number() => text,
        _ if ty.is_timestamp() => quote(&text.replacen(' ', "T", 1).replace("+00", "+00:00")),
        (_, DataType::Array(&element)) => {
            let items = array::parse(&text, element)?;
            let items = items.iter().map(|item| from_value(item, element));
            format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(","))
        }
        _ => quote(&text),
    })
}

/// Orders two `jsonb` values: by kind, then containers by size, then by content.
pub fn compare(left: &str, right: &str) -> Ordering {
    let first_difference =
        |orderings: &mut dyn Iterator<Item = Ordering>| orderings.fold(Ordering::Equal, Ordering::then);
    match (Json::open(left), Json::open(right)) {
        (Json::Object(left), Json::Object(right)) => left.len().cmp(&right.len()).then_with(|| {
            let pairs = left.iter().zip(&right);
            first_difference(
                &mut pairs.map(|(left, right)| left.0.cmp(&right.0).then_with(|| compare(left.1, right.1))),
            )
        }),
        (Json::Array(left), Json::Array(right)) => left.len().cmp(&right.len()).then_with(|| {
            first_difference(&mut left.iter().zip(&right).map(|(left, right)| compare(left, right)))
        }),
        (Json::String(left), Json::String(right)) => left.cmp(&right),
        (Json::Number(left), Json::Number(right)) => {
            numeric::parse(left).ok().cmp(&numeric::parse(right).ok())
        }
        (Json::Boolean(left), Json::Boolean(right)) => left.cmp(&right),
        (left, right) => {
            let rank = |json: Json| {
                ["null", "string", "number", "boolean", "array", "object"]
                    .iter()
                    .position(|kind| *kind == json.kind())
            };
            rank(left).cmp(&rank(right))
        }
    }
}
