//! String functions. Positions count characters from 1.

use super::{ANY, Builtin, Row, returning, text_in_bulk, writing};
use crate::base::error::{Error, Result};
use crate::base::types::DataType::{BigInt, Boolean, Int, Text};
use crate::base::types::{Collation, Value, append, bytea};
use hashbrown::{HashMap, HashSet};
use md5::{Digest, Md5};

/// A longer set of characters is hashed.
const LONGEST_SEARCHED_SET: usize = 256;

pub(super) const FUNCTIONS: &[Builtin] = &[
    writing("||", &[Text, Text], |row, out| put(out, row.text(0)).and(put(out, row.text(1)))),
    writing("concat", &[ANY], |row, out| join(row, 0, "", out)).variadic().seeing_nulls(),
    returning("concat_ws", &[Text, ANY], Text, concat_ws).variadic().seeing_nulls(),
    returning("format", &[Text, ANY], Text, format).optional(1).variadic().seeing_nulls(),
    returning("length", &[Text], Int, |row| Ok(count(row.text(0).chars().count())))
        .in_bulk(text_in_bulk::length),
    returning("octet_length", &[Text], Int, |row| Ok(count(row.text(0).len()))),
    returning("bit_length", &[Text], Int, |row| row.integer(row.text(0).len() as i64 * 8)),
    writing("lower", &[Text], |row, out| set_case(row.text(0), out, false)).in_bulk(text_in_bulk::lower),
    writing("upper", &[Text], |row, out| set_case(row.text(0), out, true)).in_bulk(text_in_bulk::upper),
    writing("initcap", &[Text], |row, out| recase(row.text(0), out, |before| !before.is_alphanumeric())),
    writing("substring", &[Text, BigInt, BigInt], substring).optional(1).in_bulk(text_in_bulk::substring),
    writing("left", &[Text, BigInt], |row, out| put(out, split_at(row.text(0), row.int(1)).0))
        .in_bulk(text_in_bulk::left),
    writing("right", &[Text, BigInt], |row, out| match row.int(1) {
        0 => Ok(()),
        length => put(out, split_at(row.text(0), length.saturating_neg()).1),
    }),
    writing("overlay", &[Text, Text, BigInt, BigInt], overlay).optional(1),
    writing("btrim", &[Text, Text], |row, out| put(out, row.text(0).trim_matches(trimmed(row)))).optional(1),
    writing("ltrim", &[Text, Text], |row, out| put(out, row.text(0).trim_start_matches(trimmed(row))))
        .optional(1),
    writing("rtrim", &[Text, Text], |row, out| put(out, row.text(0).trim_end_matches(trimmed(row))))
        .optional(1),
    writing("lpad", &[Text, BigInt, Text], |row, out| pad(row, out, true)).optional(1),
    writing("rpad", &[Text, BigInt, Text], |row, out| pad(row, out, false)).optional(1),
    writing("repeat", &[Text, BigInt], repeat),
    writing("reverse", &[Text], |row, out| put(out, &row.text(0).chars().rev().collect::<String>())),
    writing("replace", &[Text, Text, Text], replace),
    writing("translate", &[Text, Text, Text], translate),
    writing("split_part", &[Text, Text, BigInt], split_part),
    writing("substring_index", &[Text, Text, BigInt], substring_index),
    returning("strpos", &[Text, Text], Int, |row| Ok(position(row.text(0), row.text(1)))),
    returning("locate", &[Text, Text], Int, |row| Ok(position(row.text(1), row.text(0)))),
    returning("starts_with", &[Text, Text], Boolean, |row| {
        Ok(Value::Bool(row.text(0).starts_with(row.text(1))))
    }),
    returning("ascii", &[Text], Int, |row| row.integer(row.text(0).chars().next().map_or(0, u32::from))),
    writing("chr", &[BigInt], character),
    writing("collation_key", &[ANY], |row, out| {
        out.extend(row.type_of(0).collation().unwrap_or(Collation::BINARY).key(row.text(0)));
        Ok(())
    }),
    writing("md5", &[Text], |row, out| md5(row.text(0).as_bytes(), out)),
    writing("to_hex", &[Int], |row, out| put(out, &format!("{:x}", row.int(0) as i32))),
    writing("to_hex", &[BigInt], |row, out| put(out, &format!("{:x}", row.int(0)))),
    writing("quote_ident", &[Text], |row, out| put(out, &identifier(row.text(0)))),
    writing("quote_literal", &[ANY], |row, out| put(out, &literal(row, 0))),
    writing("quote_nullable", &[ANY], |row, out| put(out, &literal(row, 0))).seeing_nulls(),
];

/// Appends `text`, in the shape of a function's last step.
#[inline]
pub(super) fn put(out: &mut String, text: &str) -> Result<()> {
    out.push_str(text);
    Ok(())
}

pub(super) fn count(count: usize) -> Value {
    Value::Int(count as i64)
}

pub(super) fn md5(bytes: &[u8], out: &mut String) -> Result<()> {
    bytea::write_hex(&Md5::digest(bytes), out);
    Ok(())
}

/// Splits after `characters` characters, or that many before the end if it is negative.
pub(super) fn split_at(text: &str, characters: i64) -> (&str, &str) {
    let distance = usize::try_from(characters.unsigned_abs()).unwrap_or(usize::MAX);
    let bytes = distance.min(text.len());
    if characters >= 0 && text.as_bytes()[..bytes].is_ascii() {
        return text.split_at(bytes);
    }
    let mut starts = text.char_indices().map(|(start, _)| start);
    text.split_at(if characters < 0 {
        starts.nth_back(distance - 1).unwrap_or(0)
    } else {
        starts.nth(distance).unwrap_or(text.len())
    })
}

/// As `str::find`, which takes longer to prepare than a short text takes to search.
fn find(text: &str, part: &str) -> Option<usize> {
    const SHORT_TEXT: usize = 128;
    let (bytes, wanted) = (text.as_bytes(), part.as_bytes());
    match wanted {
        [first, rest @ ..] if bytes.len() <= SHORT_TEXT => (0..bytes.len())
            .find(|&at| bytes[at] == *first && (rest.is_empty() || bytes[at + 1..].starts_with(rest))),
        _ => text.find(part),
    }
}

/// The parts of `text` between its delimiters. An empty delimiter leaves it whole.
fn fields<'a>(text: &'a str, delimiter: &str) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = find(text, delimiter).filter(|_| !delimiter.is_empty());
        rest = end.map(|end| &text[end + delimiter.len()..]);
        Some(end.map_or(text, |end| &text[..end]))
    })
}

fn position(text: &str, part: &str) -> Value {
    count(find(text, part).map_or(0, |start| text[..start].chars().count() + 1))
}

/// Joins the arguments from `first` on, but for the NULLs.
fn join(row: &Row, first: usize, separator: &str, out: &mut String) -> Result<()> {
    for (index, argument) in (first..row.count()).filter(|&argument| !row.is_null(argument)).enumerate() {
        out.push_str(if index > 0 { separator } else { "" });
        row.print(argument, out);
        row.reserve(out, 0, 0)?;
    }
    Ok(())
}

fn concat_ws(row: &Row) -> Result<Value> {
    let mut joined = String::new();
    join(row, 1, row.text(0), &mut joined)?;
    Ok(if row.is_null(0) { Value::Null } else { Value::Text(joined) })
}

fn format(row: &Row) -> Result<Value> {
    if row.is_null(0) {
        return Ok(Value::Null);
    }
    let (mut out, mut rest, mut argument) = (String::new(), row.text(0), 0);
    while let Some((plain, specifier)) = rest.split_once('%') {
        out.push_str(plain);
        let numbered = specifier.split_once('$').and_then(|(place, rest)| Some((place.parse().ok()?, rest)));
        let (place, specifier) = numbered.unwrap_or((argument + 1, specifier));
        let (kind, after) = split_at(specifier, 1);
        match kind {
            "%" => out.push('%'),
            "s" | "I" | "L" if !(1..row.count()).contains(&place) => {
                return Err(Error::invalid_parameter_value("too few arguments for format()"));
            }
            "s" if row.is_null(place) => {}
            "s" => row.print(place, &mut out),
            "I" if row.is_null(place) => {
                return Err(Error::null_value_not_allowed(
                    "null values cannot be formatted as an SQL identifier",
                ));
            }
            "I" => out.push_str(&identifier(&row.value(place).to_text(row.type_of(place)))),
            "L" => out.push_str(&literal(row, place)),
            _ => {
                return Err(Error::unsupported(format_args!("the format() specifier \"%{kind}\""))
                    .with_hint("Use %s, %I, %L or %%."));
            }
        }
        (rest, argument) = (after, if kind == "%" { argument } else { place });
        row.reserve(&out, 0, 0)?;
    }
    Ok(Value::Text(out + rest))
}

fn identifier(name: &str) -> String {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    let needs_quotes =
        !name.chars().all(plain) || name.chars().next().is_none_or(|first| first.is_ascii_digit());
    if needs_quotes { format!("\"{}\"", name.replace('"', "\"\"")) } else { name.into() }
}

fn literal(row: &Row, argument: usize) -> String {
    let text = row.value(argument).to_text(row.type_of(argument));
    let prefix = if text.contains('\\') { "E" } else { "" };
    if row.is_null(argument) {
        text
    } else {
        format!("{prefix}'{}'", text.replace('\\', "\\\\").replace('\'', "''"))
    }
}

fn set_case(text: &str, out: &mut String, upper: bool) -> Result<()> {
    if !text.is_ascii() {
        return recase(text, out, if upper { |_| true } else { |_| false });
    }
    let start = out.len();
    out.push_str(text);
    if upper {
        out[start..].make_ascii_uppercase()
    } else {
        out[start..].make_ascii_lowercase()
    }
    Ok(())
}

/// Each letter goes to the case that the character before it calls for, unless it would become two.
fn recase(text: &str, out: &mut String, is_upper_after: fn(char) -> bool) -> Result<()> {
    fn only(mut letters: impl ExactSizeIterator<Item = char>) -> Option<char> {
        letters.next().filter(|_| letters.len() == 0)
    }
    for (before, letter) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
        out.push(
            if is_upper_after(before) { only(letter.to_uppercase()) } else { only(letter.to_lowercase()) }
                .unwrap_or(letter),
        );
    }
    Ok(())
}

fn negative_length() -> Error {
    Error::substring_error("negative substring length not allowed")
}

fn substring(row: &Row, out: &mut String) -> Result<()> {
    let (start, rest) = (row.int(1), split_at(row.text(0), row.int(1).max(1) - 1).1);
    match row.int_or(2, i64::MAX) {
        ..0 => Err(negative_length()),
        i64::MAX => put(out, rest),
        // Positions before the first use up the length too.
        length => {
            put(out, split_at(rest, (start.saturating_add(length).saturating_sub(start.max(1))).max(0)).0)
        }
    }
}

fn overlay(row: &Row, out: &mut String) -> Result<()> {
    let (text, placed, start) = (row.text(0), row.text(1), row.int(2));
    if start < 1 {
        return Err(negative_length());
    }
    let end = (start - 1).saturating_add(row.int_or(3, placed.chars().count() as i64));
    out.extend([split_at(text, start - 1).0, placed, split_at(text, end.max(0)).1]);
    Ok(())
}

fn trimmed<'a>(row: &Row<'a>) -> impl Fn(char) -> bool + 'a {
    let set = row.text_or(1, " ");
    let hashed: Option<HashSet<_>> = (set.len() > LONGEST_SEARCHED_SET).then(|| set.chars().collect());
    move |c| hashed.as_ref().map_or_else(|| set.contains(c), |hashed| hashed.contains(&c))
}

fn pad(row: &Row, out: &mut String, on_the_left: bool) -> Result<()> {
    let (length, filler) = (row.int(1).max(0), row.text_or(2, " "));
    let text = split_at(row.text(0), length).0;
    let missing = length as u64 - text.chars().count() as u64;
    row.reserve(out, missing, filler.chars().map(char::len_utf8).max().unwrap_or(0))?;
    out.push_str(if on_the_left { "" } else { text });
    out.extend(filler.chars().cycle().take(missing as usize));
    put(out, if on_the_left { text } else { "" })
}

fn repeat(row: &Row, out: &mut String) -> Result<()> {
    let (text, copies) = (row.text(0), row.int(1).max(0) as u64);
    row.reserve(out, copies, text.len())?;
    out.extend(std::iter::repeat_n(text, if text.is_empty() { 0 } else { copies as usize }));
    Ok(())
}

fn replace(row: &Row, out: &mut String) -> Result<()> {
    let (text, old, new) = (row.text(0), row.text(1), row.text(2));
    for (index, kept) in fields(text, old).enumerate() {
        if index > 0 {
            if new.len() > old.len() {
                row.reserve(out, 1, new.len())?;
            }
            out.push_str(new);
        }
        out.push_str(kept);
    }
    Ok(())
}

fn translate(row: &Row, out: &mut String) -> Result<()> {
    let (mut successors, mut replacements) = (HashMap::new(), row.text(2).chars());
    for known in row.text(1).chars() {
        let replacement = replacements.next();
        successors.entry(known).or_insert(replacement);
    }
    out.extend(row.text(0).chars().filter_map(|c| successors.get(&c).copied().unwrap_or(Some(c))));
    Ok(())
}

fn split_part(row: &Row, out: &mut String) -> Result<()> {
    let fields = || fields(row.text(0), row.text(1));
    let index = match row.int(2) {
        0 => return Err(Error::invalid_parameter_value("field position must not be zero")),
        place @ ..0 => place + fields().count() as i64,
        place => place - 1,
    };
    put(out, usize::try_from(index).ok().and_then(|index| fields().nth(index)).unwrap_or(""))
}

/// MySQL's: the first so many fields, or the last if the count is negative.
fn substring_index(row: &Row, out: &mut String) -> Result<()> {
    let (fields, wanted) = (Vec::from_iter(fields(row.text(0), row.text(1))), row.int(2));
    let kept =
        if row.text(1).is_empty() { 0 } else { wanted.unsigned_abs().min(fields.len() as u64) as usize };
    put(out, &if wanted < 0 { &fields[fields.len() - kept..] } else { &fields[..kept] }.join(row.text(1)))
}

fn character(row: &Row, out: &mut String) -> Result<()> {
    let code = row.int(0);
    if code < 0 {
        return Err(Error::invalid_parameter_value("character number must be positive"));
    }
    let character = u32::try_from(code).ok().and_then(char::from_u32).filter(|_| code != 0);
    append(
        out,
        character.ok_or_else(|| {
            Error::program_limit_exceeded(format!("requested character not valid for encoding: {code}"))
        })?,
    );
    Ok(())
}
