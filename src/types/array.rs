//! Arrays of one dimension, held as the text that PostgreSQL prints: `{1,NULL,"a b"}`.

use super::{DataType, Value};
use crate::error::{Error, Result};
use std::cmp::Ordering;

pub fn nested_error() -> Error {
    Error::unsupported("an array of more than one dimension")
}

pub fn parse(text: &str, element: DataType) -> Result<Vec<Value>> {
    let malformed = || Error::new(format!("malformed array literal: \"{text}\""));
    let inside = text.trim_ascii().strip_prefix('{').and_then(|text| text.strip_suffix('}'));
    let mut rest = inside.ok_or_else(|| malformed().with_hint("Write '{1,2}' or ARRAY[1, 2]."))?.trim_ascii();
    if rest.starts_with('{') {
        return Err(nested_error());
    }
    let mut values = Vec::new();
    while !rest.is_empty() {
        if !values.is_empty() {
            rest = rest.strip_prefix(',').ok_or_else(malformed)?.trim_ascii_start();
        }
        let (item, after) = split_element(rest).ok_or_else(malformed)?;
        let is_null = !rest.starts_with('"') && item.eq_ignore_ascii_case("null");
        values.push(if is_null { Value::Null } else { Value::parse(&item, element)? });
        rest = after.trim_ascii_start();
    }
    Ok(values)
}

/// The first element without its quotes and backslashes, and what follows it.
fn split_element(text: &str) -> Option<(String, &str)> {
    let quoted = text.starts_with('"');
    let (mut item, mut chars) = (String::new(), text[usize::from(quoted)..].chars());
    loop {
        let rest = chars.as_str();
        match (chars.next(), quoted) {
            (Some('\\'), _) => item.push(chars.next()?),
            (Some('"'), true) => return Some((item, chars.as_str())),
            (None | Some(','), false) if !item.is_empty() => {
                return Some((item.trim_ascii_end().into(), rest));
            }
            (None, _) | (Some('"' | '{' | '}' | ','), false) => return None,
            (Some(other), _) => item.push(other),
        }
    }
}

pub fn to_text(values: &[Value], element: DataType) -> String {
    let items: Vec<String> = values.iter().map(|value| element_text(value, element)).collect();
    format!("{{{}}}", items.join(","))
}

pub fn element_text(value: &Value, element: DataType) -> String {
    let text = value.to_text(element);
    let special = |c: char| matches!(c, '{' | '}' | ',' | '"' | '\\') || c.is_ascii_whitespace();
    match value {
        Value::Null => text,
        Value::Bool(_) => text[..1].into(),
        _ if text.is_empty() || text.eq_ignore_ascii_case("null") || text.contains(special) => {
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
        }
        _ => text,
    }
}

pub fn compare(left: &str, right: &str, element: DataType) -> Ordering {
    let [left, right] = [left, right].map(|text| parse(text, element).unwrap_or_default());
    let mut orderings = left.iter().zip(&right).map(|(left, right)| left.compare(right));
    orderings.find(|ordering| ordering.is_ne()).unwrap_or(left.len().cmp(&right.len()))
}
