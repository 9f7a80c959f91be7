//! Reading, testing and building `json` and `jsonb`.

use super::long_document::LongDocument;
use super::text::count;
use super::{ANY, Builtin, Row, TEXT_ARRAY, returning};
use crate::base::error::{Error, Result};
use crate::base::types::DataType::{self, BigInt, Boolean, Int, Json as Plain, Jsonb, Text};
use crate::base::types::Value;
use crate::base::types::json::{self, Json};
use crate::base::types::json_containment;
use std::collections::BTreeSet;

pub(super) const FUNCTIONS: &[Builtin] = &[
    returning("->", &[Jsonb, Text], Jsonb, step),
    returning("->", &[Jsonb, BigInt], Jsonb, step),
    returning("->", &[Plain, Text], Plain, step),
    returning("->", &[Plain, BigInt], Plain, step),
    returning("->>", &[Jsonb, Text], Text, step),
    returning("->>", &[Jsonb, BigInt], Text, step),
    returning("->>", &[Plain, Text], Text, step),
    returning("->>", &[Plain, BigInt], Text, step),
    returning("#>", &[Jsonb, TEXT_ARRAY], Jsonb, |row| follow(row, &row.elements(1)?)),
    returning("#>", &[Plain, TEXT_ARRAY], Plain, |row| follow(row, &row.elements(1)?)),
    returning("#>>", &[Jsonb, TEXT_ARRAY], Text, |row| follow(row, &row.elements(1)?)),
    returning("#>>", &[Plain, TEXT_ARRAY], Text, |row| follow(row, &row.elements(1)?)),
    returning("jsonb_extract_path", &[Jsonb, Text], Jsonb, follow_arguments).variadic(),
    returning("json_extract_path", &[Plain, Text], Plain, follow_arguments).variadic(),
    returning("jsonb_extract_path_text", &[Jsonb, Text], Text, follow_arguments).variadic(),
    returning("json_extract_path_text", &[Plain, Text], Text, follow_arguments).variadic(),
    returning("@>", &[Jsonb, Jsonb], Boolean, |row| contains(row, 0, 1)),
    returning("<@", &[Jsonb, Jsonb], Boolean, |row| contains(row, 1, 0)),
    returning("?", &[Jsonb, Text], Boolean, |row| has_key(row, row.text(1)).map(Value::Bool)),
    returning("?|", &[Jsonb, TEXT_ARRAY], Boolean, |row| Ok(Value::Bool(keys_found(row)?.contains(&true)))),
    returning("?&", &[Jsonb, TEXT_ARRAY], Boolean, |row| Ok(Value::Bool(!keys_found(row)?.contains(&false)))),
    returning("jsonb_typeof", &[Jsonb], Text, |row| Ok(Value::Text(Json::open(row.text(0)).kind().into()))),
    returning("json_typeof", &[Plain], Text, |row| Ok(Value::Text(Json::open(row.text(0)).kind().into()))),
    returning("jsonb_array_length", &[Jsonb], Int, array_length),
    returning("json_array_length", &[Plain], Int, array_length),
    returning("to_jsonb", &[ANY], Jsonb, |row| document(row, argument(row, 0)?)),
    returning("to_json", &[ANY], Plain, |row| document(row, argument(row, 0)?)),
    returning("jsonb_build_array", &[ANY], Jsonb, build_array).optional(1).variadic().seeing_nulls(),
    returning("json_build_array", &[ANY], Plain, build_array).optional(1).variadic().seeing_nulls(),
    returning("jsonb_build_object", &[ANY], Jsonb, build_object).optional(1).variadic().seeing_nulls(),
    returning("json_build_object", &[ANY], Plain, build_object).optional(1).variadic().seeing_nulls(),
    returning("json_row", &[ANY], Plain, build_row).variadic().seeing_nulls(),
    returning("jsonb_object", &[ANY, ANY], Jsonb, object_from_arrays),
    returning("json_object", &[ANY, ANY], Plain, object_from_arrays),
    returning("||", &[Jsonb, Jsonb], Jsonb, concatenate),
    returning("-", &[Jsonb, Text], Jsonb, remove),
    returning("-", &[Jsonb, BigInt], Jsonb, remove),
    returning("-", &[Jsonb, TEXT_ARRAY], Jsonb, remove),
    returning("#-", &[Jsonb, TEXT_ARRAY], Jsonb, |row| edit(row, PathEdit::Remove)),
    returning("jsonb_set", &[Jsonb, TEXT_ARRAY, Jsonb, Boolean], Jsonb, |row| {
        let creates = row.count() < 4 || row.value(3) == Value::Bool(true);
        edit(row, PathEdit::Set { value: row.text(2), creates })
    })
    .optional(1),
    returning("jsonb_strip_nulls", &[Jsonb], Jsonb, |row| document(row, without_nulls(row.text(0)))),
    returning("json_list", &[ANY, Text], Plain, list),
    returning("json_keys", &[Jsonb], TEXT_ARRAY, keys),
    returning("json_keys", &[Plain], TEXT_ARRAY, keys),
    returning("json_values", &[Jsonb], DataType::Array(&Jsonb), member_values),
    returning("json_values", &[Plain], DataType::Array(&Plain), member_values),
    returning("json_values_text", &[Jsonb], TEXT_ARRAY, member_values),
    returning("json_values_text", &[Plain], TEXT_ARRAY, member_values),
    returning("json_elements", &[Jsonb], DataType::Array(&Jsonb), elements),
    returning("json_elements", &[Plain], DataType::Array(&Plain), elements),
    returning("json_elements_text", &[Jsonb], TEXT_ARRAY, elements),
    returning("json_elements_text", &[Plain], TEXT_ARRAY, elements),
];

/// A part of a document as the result: JSON, or text without its quotes.
fn part(row: &Row, found: Option<&str>) -> Result<Value> {
    let as_text = row.ty.element().is_text();
    Ok(match found {
        None => Value::Null,
        Some("null") if as_text => Value::Null,
        Some(quoted)
            if as_text
                && quoted.starts_with('"')
                && let Json::String(text) = Json::open(quoted) =>
        {
            Value::Text(text)
        }
        Some(text) => Value::Text(text.into()),
    })
}

fn step(row: &Row) -> Result<Value> {
    if let Some(document) = LongDocument::of(row)? {
        let is_key = row.type_of(1) == Text;
        return part(row, if is_key { document.member(row.text(1)) } else { document.element(row.int(1)) });
    }
    part(
        row,
        match Json::open(row.text(0)) {
            document if row.type_of(1) == Text => document.member(row.text(1)),
            document @ (Json::Object(_) | Json::Array(_)) => document.element(row.int(1)),
            // A `jsonb` scalar passes for an array of one.
            _ => json::position(row.int(1), 1).filter(|_| row.type_of(0) == Jsonb).map(|_| row.text(0)),
        },
    )
}

fn follow(row: &Row, path: &[Value]) -> Result<Value> {
    let long = LongDocument::of(row)?;
    let (start, rest) = match (&long, path) {
        (Some(document), [Value::Text(key), rest @ ..]) => {
            (document.member(key).or_else(|| document.element(key.parse().ok()?)), rest)
        }
        _ => (Some(row.text(0)), path),
    };
    let Some(start) = start else { return Ok(Value::Null) };
    let found = rest.iter().try_fold(start, |text, key| {
        let (document, Value::Text(key)) = (Json::open(text), key) else { return None };
        document.member(key).or_else(|| document.element(key.parse().ok()?))
    });
    part(row, found)
}

fn follow_arguments(row: &Row) -> Result<Value> {
    follow(row, &(1..row.count()).map(|argument| row.value(argument)).collect::<Vec<_>>())
}

/// Whether the argument `whole` contains the argument `part`.
fn contains(row: &Row, whole: usize, part: usize) -> Result<Value> {
    Ok(Value::Bool(match LongDocument::at(row, whole)? {
        Some(document) => document.contains(row.text(part)),
        None => json_containment::contains(row.text(whole), row.text(part)),
    }))
}

fn has_key(row: &Row, key: &str) -> Result<bool> {
    if let Some(document) = LongDocument::of(row)? {
        return Ok(document.has_key(key));
    }
    Ok(match Json::open(row.text(0)) {
        Json::Array(items) => items.contains(&json::quote(key).as_str()),
        Json::String(string) => string == key,
        other => other.member(key).is_some(),
    })
}

fn keys_found(row: &Row) -> Result<Vec<bool>> {
    let keys = row.elements(1)?.into_iter().filter(|key| !key.is_null());
    keys.map(|key| has_key(row, &key.to_text(Text))).collect()
}

fn members(text: &str) -> Result<Vec<(String, &str)>> {
    match Json::open(text) {
        Json::Object(members) => Ok(members),
        _ => Err(Error::invalid_parameter_value("cannot list the keys of a non-object")),
    }
}

fn keys(row: &Row) -> Result<Value> {
    row.array(&members(row.text(0))?.into_iter().map(|(key, _)| Value::Text(key)).collect::<Vec<_>>())
}

fn member_values(row: &Row) -> Result<Value> {
    let values = members(row.text(0))?.into_iter().map(|(_, value)| part(row, Some(value)));
    row.array(&values.collect::<Result<Vec<_>>>()?)
}

fn elements(row: &Row) -> Result<Value> {
    let Json::Array(items) = Json::open(row.text(0)) else {
        return Err(Error::invalid_parameter_value("cannot extract elements from a non-array"));
    };
    row.array(&items.into_iter().map(|item| part(row, Some(item))).collect::<Result<Vec<_>>>()?)
}

fn array_length(row: &Row) -> Result<Value> {
    match Json::open(row.text(0)) {
        Json::Array(items) => Ok(count(items.len())),
        Json::Object(_) => Err(Error::invalid_parameter_value("cannot get array length of a non-array")),
        _ => Err(Error::invalid_parameter_value("cannot get array length of a scalar")),
    }
}

fn argument(row: &Row, argument: usize) -> Result<String> {
    json::from_value(&row.value(argument), row.type_of(argument))
}

fn document(row: &Row, text: String) -> Result<Value> {
    Ok(Value::Text(if row.ty == Jsonb { json::normalize(&text)? } else { text }))
}

fn array_text<S: std::borrow::Borrow<str>>(items: &[S]) -> String {
    format!("[{}]", items.join(", "))
}

fn object_text(members: &[(String, impl std::fmt::Display)]) -> String {
    let members: Vec<_> =
        members.iter().map(|(key, value)| format!("{} : {value}", json::quote(key))).collect();
    format!("{{{}}}", members.join(", "))
}

fn build_array(row: &Row) -> Result<Value> {
    document(
        row,
        array_text(&(0..row.count()).map(|index| argument(row, index)).collect::<Result<Vec<_>>>()?),
    )
}

fn key_text(key: &Value, ty: DataType) -> Result<String> {
    if key.is_null() {
        Err(Error::null_value_not_allowed("null value not allowed for object key"))
    } else {
        Ok(key.to_text(ty))
    }
}

fn build_object(row: &Row) -> Result<Value> {
    if row.count() % 2 == 1 {
        return Err(Error::invalid_parameter_value("argument list must have even number of elements"));
    }
    if row.ty == Jsonb && (0..row.count()).step_by(2).any(|index| row.value(index).is_null()) {
        return Err(Error::invalid_parameter_value("key must not be null"));
    }
    let member = |index| Ok((key_text(&row.value(index), row.type_of(index))?, argument(row, index + 1)?));
    document(row, object_text(&(0..row.count()).step_by(2).map(member).collect::<Result<Vec<_>>>()?))
}

/// An object from names and values in turn, without spaces, as PostgreSQL prints a row.
fn build_row(row: &Row) -> Result<Value> {
    let members = (1..row.count()).step_by(2).map(|at| {
        let name = key_text(&row.value(at - 1), row.type_of(at - 1))?;
        Ok(format!("{}:{}", json::quote(&name), argument(row, at)?))
    });
    Ok(Value::Text(format!("{{{}}}", members.collect::<Result<Vec<_>>>()?.join(","))))
}

fn object_from_arrays(row: &Row) -> Result<Value> {
    let (keys, values, types) = (row.elements(0)?, row.elements(1)?, [row.type_of(0), row.type_of(1)]);
    if keys.len() != values.len() || types.iter().any(|ty| ty.element() == *ty) {
        return Err(Error::array_subscript_error("an object is built from two arrays of one length"));
    }
    let member =
        |(key, value)| Ok((key_text(key, types[0].element())?, json::from_value(value, types[1].element())?));
    document(row, object_text(&keys.iter().zip(&values).map(member).collect::<Result<Vec<_>>>()?))
}

fn concatenate(row: &Row) -> Result<Value> {
    let items = |argument| match Json::open(row.text(argument)) {
        Json::Array(items) => items,
        _ => vec![row.text(argument)],
    };
    document(
        row,
        match (Json::open(row.text(0)), Json::open(row.text(1))) {
            (Json::Object(left), Json::Object(right)) => object_text(&[left, right].concat()),
            _ => array_text(&[items(0), items(1)].concat()),
        },
    )
}

fn remove(row: &Row) -> Result<Value> {
    let by_key = row.type_of(1) != BigInt;
    let keys = if row.type_of(1) == Text { vec![row.value(1)] } else { row.elements(1)? };
    let keys: BTreeSet<_> = keys.iter().filter(|key| !key.is_null()).map(|key| key.to_text(Text)).collect();
    let is_listed = |key: &str| keys.contains(key);
    document(
        row,
        match Json::open(row.text(0)) {
            Json::Object(mut members) if by_key => {
                members.retain(|(key, _)| !is_listed(key));
                object_text(&members)
            }
            Json::Array(mut items) => {
                if by_key {
                    items.retain(|item| !matches!(Json::open(item), Json::String(text) if is_listed(&text)));
                } else if let Some(position) = json::position(row.int(1), items.len()) {
                    items.remove(position);
                }
                array_text(&items)
            }
            Json::Object(_) => {
                return Err(Error::invalid_parameter_value("cannot delete from object using integer index"));
            }
            _ => return Err(Error::invalid_parameter_value("cannot delete from scalar")),
        },
    )
}

/// What to do at the end of a path.
#[derive(Clone, Copy)]
enum PathEdit<'a> {
    /// If it `creates`, a missing last step is added.
    Set {
        value: &'a str,
        creates: bool,
    },
    Remove,
}

fn edit(row: &Row, edit: PathEdit) -> Result<Value> {
    if !row.text(0).starts_with(['{', '[']) {
        let verb = if let PathEdit::Remove = edit { "delete" } else { "set" };
        return Err(Error::invalid_parameter_value(format!("cannot {verb} path in scalar")));
    }
    // PostgreSQL does not look at the path where there is nothing to change.
    if row.text(0) == "[]" && !matches!(edit, PathEdit::Set { creates: true, .. }) {
        return Ok(row.value(0));
    }
    document(row, edited(row.text(0), &row.elements(1)?, edit)?)
}

fn edited(text: &str, path: &[Value], edit: PathEdit) -> Result<String> {
    let Some((Value::Text(key), rest)) = path.split_first() else { return Ok(text.into()) };
    // What takes the place of the member or the element that `key` names, if anything does.
    let successor = |old: Option<&str>| match (rest, edit) {
        ([], PathEdit::Set { value, creates }) => Ok((creates || old.is_some()).then(|| value.to_owned())),
        ([], PathEdit::Remove) => Ok(None),
        _ => old.map(|old| edited(old, rest, edit)).transpose(),
    };
    let document = Json::open(text);
    Ok(match &document {
        Json::Object(members) => {
            let new = successor(document.member(key))?;
            let others = members.iter().filter(|(own, _)| own != key).cloned();
            object_text(&others.chain(new.as_deref().map(|value| (key.clone(), value))).collect::<Vec<_>>())
        }
        Json::Array(items) => {
            let index = key.parse().map_err(|_| {
                Error::invalid_text_representation(format!("path element is not an integer: \"{key}\""))
            })?;
            let beyond = if index < 0 { 0 } else { items.len() };
            let (start, end) = json::position(index, items.len()).map_or((beyond, beyond), |at| (at, at + 1));
            let new = successor(document.element(index))?;
            array_text(&[&items[..start], new.as_deref().as_slice(), &items[end..]].concat())
        }
        _ => text.into(),
    })
}

fn without_nulls(text: &str) -> String {
    match Json::open(text) {
        Json::Object(members) => {
            let kept = members.into_iter().filter(|(_, value)| *value != "null");
            object_text(&kept.map(|(key, value)| (key, without_nulls(value))).collect::<Vec<_>>())
        }
        Json::Array(items) => array_text(&items.into_iter().map(without_nulls).collect::<Vec<_>>()),
        _ => text.into(),
    }
}

/// What `json_agg` makes of an array. Each element keeps its spelling, and the second argument stands between them.
fn list(row: &Row) -> Result<Value> {
    let (elements, ty) = (row.elements(0)?, row.type_of(0).element());
    let items = elements.iter().map(|element| json::from_value(element, ty));
    Ok(Value::Text(format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(row.text(1)))))
}
