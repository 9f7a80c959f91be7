//! Templates for dates and numbers: `to_char`, `to_date`, and MySQL's `date_format`.

use super::datetime::timestamp;
use super::text::{put, split_at};
use super::{Builtin, NUMERIC, Row, returning, writing};
use crate::base::error::{Error, Result};
use crate::base::types::DataType::{Date, Double, Interval, Text, TimestampTz};
use crate::base::types::calendar::{self, DAY_NAMES, HOUR, MINUTE, MONTH_NAMES, SECOND};
use crate::base::types::{Value, append, numeric};
use bigdecimal::{BigDecimal, RoundingMode, Signed};
use chrono::{Datelike, NaiveDate};

pub(super) const FUNCTIONS: &[Builtin] = &[
    writing("to_char", &[TimestampTz, Text], |row, out| {
        write_moment(Some(row.date(0)?), calendar::time_of(row.int(0)), pieces(row, row.text(1)), out)
    }),
    writing("to_char", &[Interval, Text], |row, out| {
        write_moment(None, row.interval(0).micros, pieces(row, row.text(1)), out)
    }),
    writing("to_char", &[NUMERIC, Text], |row, out| write_number(&row.decimal(0), row.text(1), out)),
    writing("to_char", &[Double, Text], |row, out| {
        write_number(&numeric::parse(&row.float(0).to_string())?, row.text(1), out)
    }),
    returning("to_date", &[Text, Text], Date, |row| Ok(Value::Date(calendar::date_of(read_moment(row)?)))),
    returning("to_timestamp", &[Text, Text], TimestampTz, |row| timestamp(Some(read_moment(row)?))),
    returning("to_number", &[Text, Text], NUMERIC, |row| {
        // PR puts a negative number in angle brackets.
        let is_bracketed = row.text(1).to_uppercase().contains("PR") && !row.context.keeps_first_release;
        read_number(&row.text(0).replace('<', if is_bracketed { "-" } else { "<" }), row.text(1))
    }),
    writing("date_format", &[TimestampTz, Text], |row, out| {
        write_moment(
            Some(row.date(0)?),
            calendar::time_of(row.int(0)),
            pieces(row, &from_mysql(row.text(1))?),
            out,
        )
    }),
];

/// Of those that fit, the longest counts.
const KEYWORDS: [&str; 57] = [
    "YYYY", "IYYY", "YY", "MONTH", "MON", "MM", "MI", "MS", "DAY", "DY", "DDD", "DD", "D", "HH24", "HH12",
    "HH", "SSSS", "SS", "US", "AM", "PM", "IW", "ID", "WW", "W", "Q", "TZ", "OF", "FM", "TH", "Y,YYY", "YYY",
    "Y", "IYY", "IY", "I", "IDDD", "CC", "J", "RM", "SSSSS", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6",
    "A.M.", "P.M.", "AD", "BC", "A.D.", "B.C.", "TZH", "TZM", "TM", "FX",
];
/// The first release knew this many of them, and took the others for text.
const FIRST_KEYWORDS: usize = 30;
const ROMAN_MONTHS: [&str; 12] = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"];
/// The Julian day before 1 January of the year 1.
const JULIAN_DAY_OF_CE: i64 = 1_721_425;

/// A piece of a template as written, with its keyword if it is one.
type TemplatePiece<'a> = (Option<&'static str>, &'a str);

fn pieces<'a>(row: &Row, mut template: &'a str) -> impl Iterator<Item = TemplatePiece<'a>> + use<'a> {
    let known = if row.context.keeps_first_release { &KEYWORDS[..FIRST_KEYWORDS] } else { &KEYWORDS[..] };
    std::iter::from_fn(move || {
        if let Some(quoted) = template.strip_prefix('"') {
            let (text, rest) = quoted.split_once('"').unwrap_or((quoted, ""));
            template = rest;
            return Some((None, text));
        }
        let starts = |keyword: &&str| {
            template.get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword))
        };
        let keyword = known.iter().copied().filter(starts).max_by_key(|keyword| keyword.len());
        let (written, rest) = split_at(template, keyword.map_or(1, str::len) as i64);
        template = rest;
        (!written.is_empty()).then_some((keyword, written))
    })
}

/// A numeric field and its width.
fn number_field(keyword: &str, date: Option<NaiveDate>, time: i64) -> Option<(i64, usize)> {
    let year = || Some(i64::from(date?.year_ce().1));
    let iso_year = || Some(i64::from(NaiveDate::from_yo_opt(date?.iso_week().year(), 1)?.year_ce().1));
    let last_digits = |year: i64| (year % 10_i64.pow(keyword.len() as u32), keyword.len());
    Some(match keyword {
        _ if let Some(digits) = keyword.strip_prefix("FF").and_then(|digits| digits.parse::<u32>().ok()) => {
            (time % SECOND / 10_i64.pow(6 - digits), digits as usize)
        }
        "HH24" => (time / HOUR, 2),
        "HH12" | "HH" => ((time / HOUR + 11) % 12 + 1, 2),
        "MI" => (time % HOUR / MINUTE, 2),
        "SS" => (time % MINUTE / SECOND, 2),
        "SSSS" | "SSSSS" => (time / SECOND, 1),
        "MS" => (time % SECOND / 1000, 3),
        "US" => (time % SECOND, 6),
        "YYYY" => (year()?, 4),
        "YYY" | "YY" | "Y" => last_digits(year()?),
        "IYYY" => (iso_year()?, 4),
        "IYY" | "IY" | "I" => last_digits(iso_year()?),
        "CC" => ((year()? + 99) / 100 * if date?.year_ce().0 { 1 } else { -1 }, 2),
        "J" => (i64::from(date?.num_days_from_ce()) + JULIAN_DAY_OF_CE, 1),
        "IDDD" => ((date?.iso_week().week0() * 7 + date?.weekday().number_from_monday()).into(), 3),
        "TZM" => date.map(|_| (0, 2))?,
        "Q" => (date?.quarter().into(), 1),
        "MM" => (date?.month().into(), 2),
        "IW" => (date?.iso_week().week().into(), 2),
        "WW" => (i64::from(date?.ordinal0()) / 7 + 1, 2),
        "W" => (i64::from(date?.day0()) / 7 + 1, 1),
        "DDD" => (date?.ordinal().into(), 3),
        "DD" => (date?.day().into(), 2),
        "D" => (date?.weekday().number_from_sunday().into(), 1),
        "ID" => (date?.weekday().number_from_monday().into(), 1),
        _ => return None,
    })
}

/// A field in letters and its width. `previous` is the number before it.
fn word_field(
    keyword: &str,
    date: Option<NaiveDate>,
    time: i64,
    previous: i64,
) -> Option<(&'static str, usize)> {
    let month = || Some(MONTH_NAMES[date?.month0() as usize]);
    let day = || Some(DAY_NAMES[date?.weekday().num_days_from_sunday() as usize]);
    Some(match keyword {
        "MONTH" => (month()?, 9),
        "MON" => (&month()?[..3], 3),
        "DAY" => (day()?, 9),
        "DY" => (&day()?[..3], 3),
        "AM" | "PM" => (if time / HOUR % 24 < 12 { "AM" } else { "PM" }, 2),
        "A.M." | "P.M." => (if time / HOUR % 24 < 12 { "A.M." } else { "P.M." }, 4),
        "AD" | "BC" => (if date?.year_ce().0 { "AD" } else { "BC" }, 2),
        "A.D." | "B.C." => (if date?.year_ce().0 { "A.D." } else { "B.C." }, 4),
        "RM" => (ROMAN_MONTHS[date?.month0() as usize], 4),
        "TZ" => ("UTC", 3),
        "OF" | "TZH" => ("+00", 3),
        "TH" => match (previous / 10 % 10, previous % 10) {
            (0 | 2.., last @ 1..=3) => (["st", "nd", "rd"][last as usize - 1], 2),
            _ => ("th", 2),
        },
        _ => return None,
    })
}

fn write_moment<'a>(
    date: Option<NaiveDate>,
    time: i64,
    template: impl Iterator<Item = TemplatePiece<'a>>,
    out: &mut String,
) -> Result<()> {
    let (mut padded, mut previous) = (true, 0);
    let mut is_translated = false;
    for (keyword, written) in template {
        match keyword {
            None => out.push_str(written),
            Some("FM" | "TM" | "FX") => {}
            Some("Y,YYY") if let Some((year, _)) = number_field("YYYY", date, time) => {
                append(out, format_args!("{},{:03}", year / 1000, year % 1000));
            }
            Some(keyword) if let Some((number, width)) = number_field(keyword, date, time) => {
                append(out, format_args!("{number:0width$}", width = if padded { width } else { 0 }));
                previous = number;
            }
            Some(keyword) if let Some((word, width)) = word_field(keyword, date, time, previous) => {
                // The keyword's own case is the pattern: MON, Mon or mon.
                let word = match written {
                    _ if written == keyword => word.to_uppercase(),
                    _ if written.starts_with(char::is_uppercase) => word.into(),
                    _ => word.to_lowercase(),
                };
                append(
                    out,
                    format_args!("{word:width$}", width = if padded && !is_translated { width } else { 0 }),
                );
            }
            Some(_) => {
                return Err(Error::unsupported(format_args!("\"{written}\" in the template of an interval")));
            }
        }
        (padded, is_translated) = (keyword != Some("FM"), keyword == Some("TM"));
    }
    Ok(())
}

fn read_moment(row: &Row) -> Result<i64> {
    let (text, is_modifier) = (row.text(0), |keyword| matches!(keyword, Some("FM" | "TM" | "FX")));
    let [mut year, mut month, mut day, mut hour, mut minute, mut micros] = [0, 1, 1, 0, 0, 0];
    let (mut rest, mut afternoon) = (text.trim_start(), None);
    for (keyword, written) in pieces(row, row.text(1)).filter(|(keyword, _)| !is_modifier(*keyword)) {
        let Some(keyword) = keyword.filter(|_| !rest.is_empty()) else {
            let is_separator = |text: &str| !text.starts_with(char::is_alphanumeric);
            let skipped =
                if is_separator(written) && !is_separator(rest) { 0 } else { written.chars().count() };
            rest = split_at(rest, skipped as i64).1.trim_start();
            continue;
        };
        // A fraction is read whole, and then rounded.
        let width =
            number_field(if keyword.starts_with("FF") { "US" } else { keyword }, Some(NaiveDate::MIN), 0);
        let width = width.map(|(_, width)| width);
        let belongs = |byte: &u8| match width {
            Some(_) => byte.is_ascii_digit(),
            None => byte.is_ascii_alphabetic() || *byte == b'.' && keyword.contains('.'),
        };
        let (field, after) = rest.split_at(rest.bytes().take_while(belongs).take(width.unwrap_or(9)).count());
        let invalid = || {
            Error::invalid_datetime_format(format!(
                "invalid value \"{}\" for \"{written}\"",
                split_at(rest, width.unwrap_or(9) as i64).0
            ))
        };
        let number = || field.parse::<i64>().map_err(|_| invalid());
        let is = |name: &&str| name.eq_ignore_ascii_case(field) || name[..3].eq_ignore_ascii_case(field);
        match keyword {
            "YYYY" => year = number()?,
            "YY" => year = (number()? + 30) % 100 + 1970,
            "MM" => month = number()?,
            "MON" | "MONTH" => month = MONTH_NAMES.iter().position(is).ok_or_else(invalid)? as i64 + 1,
            "DD" => day = number()?,
            "DAY" | "DY" => {}
            "HH24" | "HH12" | "HH" => hour = number()?,
            "MI" => minute = number()?,
            "SS" => micros += number()? * SECOND,
            "MS" | "US" => micros += number()? * 10_i64.pow(6 - field.len() as u32),
            _ if let Some(digits) =
                keyword.strip_prefix("FF").and_then(|digits| digits.parse::<u32>().ok()) =>
            {
                let step = 10_i64.pow(6 - digits);
                micros += (number()? * 10_i64.pow(6 - field.len() as u32) + step / 2) / step * step;
            }
            "AM" | "PM" | "A.M." | "P.M." => {
                afternoon = Some(field.replace('.', "").eq_ignore_ascii_case("pm"))
            }
            _ => return Err(Error::unsupported(format_args!("reading \"{written}\" from text"))),
        }
        rest = after;
    }
    let hour = afternoon.map_or(hour, |afternoon| hour % 12 + 12 * i64::from(afternoon));
    let date = calendar::date_from(year, month, day).filter(|_| hour < 24 && minute < 60 && micros < MINUTE);
    let date = date.ok_or_else(|| {
        Error::datetime_field_overflow(format!("date/time field value out of range: \"{text}\""))
    })?;
    Ok(calendar::midnight(date) + hour * HOUR + minute * MINUTE + micros)
}

/// A template of MySQL's as one of PostgreSQL's.
fn from_mysql(template: &str) -> Result<String> {
    const SPECIFIERS: [(char, &str); 23] = [
        ('Y', "YYYY"),
        ('y', "YY"),
        ('m', "MM"),
        ('c', "FMMM"),
        ('M', "FMMonth"),
        ('b', "Mon"),
        ('d', "DD"),
        ('e', "FMDD"),
        ('j', "DDD"),
        ('W', "FMDay"),
        ('a', "Dy"),
        ('H', "HH24"),
        ('k', "FMHH24"),
        ('h', "HH12"),
        ('l', "FMHH12"),
        ('i', "MI"),
        ('s', "SS"),
        ('S', "SS"),
        ('f', "US"),
        ('p', "AM"),
        ('T', "HH24:MI:SS"),
        ('v', "IW"),
        ('%', "%"),
    ];
    let (mut translated, mut characters) = (String::from('"'), template.chars());
    while let Some(character) = characters.next() {
        match (character == '%').then(|| characters.next()).flatten() {
            None => translated.push(character),
            Some(letter) => {
                let known = SPECIFIERS.iter().find(|(known, _)| *known == letter);
                let (_, keyword) =
                    known.ok_or_else(|| Error::unsupported(format_args!("%{letter} in date_format")))?;
                translated.extend(["\"", keyword, "\""]);
            }
        }
    }
    Ok(translated)
}

/// Templates of `9`, `0`, the point and commas, with `FM` before and plain signs such as `$` or `%` around.
fn write_number(number: &BigDecimal, template: &str, out: &mut String) -> Result<()> {
    let upper = template.to_uppercase().replace('D', ".").replace('G', ",");
    let (compact, template) = (upper.contains("FM"), upper.replace("FM", ""));
    let is_place = |c: char| matches!(c, '9' | '0' | '.' | ',');
    let prefix = &template[..template.find(is_place).unwrap_or(template.len())];
    let places = template[prefix.len()..].trim_end_matches(|c| !is_place(c));
    let suffix = &template[prefix.len() + places.len()..];
    let (whole_places, fraction_places) = places.split_once('.').unwrap_or((places, ""));
    if template.contains(|c: char| c.is_alphabetic() || c == '"')
        || !whole_places.chars().all(is_place)
        || !fraction_places.chars().all(|c| matches!(c, '9' | '0'))
    {
        return Err(Error::unsupported(format_args!("the number template \"{template}\""))
            .with_hint("Use 9, 0, the point, commas and FM."));
    }
    let rounded = numeric::round(number, fraction_places.len() as i64, RoundingMode::HalfUp);
    let digits = rounded.abs().to_plain_string();
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let needed = fraction.trim_end_matches('0').len().max(fraction_places.rfind('0').map_or(0, |at| at + 1));
    let shown = fraction.get(..needed).filter(|_| compact).unwrap_or(fraction);
    let body = match fill_places(if whole == "0" && !shown.is_empty() { "" } else { whole }, whole_places) {
        None => places.replace(['9', '0'], "#"),
        Some(whole) if !places.contains('.') => whole,
        Some(whole) => format!("{whole}.{shown}"),
    };
    let signed = format!("{}{body}", if rounded.is_negative() { "-" } else { "" });
    put(
        out,
        &format!(
            "{prefix}{}{signed}{suffix}",
            " ".repeat(if compact { 0 } else { (places.len() + 1).saturating_sub(signed.len()) })
        ),
    )
}

/// Reads the digits, the point and the sign, and refuses more digits than the template has places for.
fn read_number(text: &str, template: &str) -> Result<Value> {
    let number = text.replace(|c: char| !matches!(c, '0'..='9' | '.' | '-'), "");
    let places = |text: &str| {
        let (whole, fraction) = text.split_once(['.', 'D', 'd']).unwrap_or((text, ""));
        [whole, fraction].map(|part| part.matches(|c: char| c.is_ascii_digit()).count())
    };
    if places(&number).into_iter().zip(places(template)).any(|(digits, places)| digits > places) {
        return Err(Error::numeric_value_out_of_range(format!(
            "\"{text}\" has more digits than the template \"{template}\""
        )));
    }
    Value::parse(&number, NUMERIC)
}

/// Lays `digits` into `places` from the right; `None` if they do not fit.
fn fill_places(digits: &str, places: &str) -> Option<String> {
    let (mut digits, mut filled) = (digits.as_bytes(), Vec::new());
    let first_zero = places.find('0').unwrap_or(places.len());
    for (at, place) in places.bytes().enumerate().rev() {
        match digits.split_last() {
            None if at < first_zero => break,
            _ if place == b',' => filled.push(','),
            None => filled.push('0'),
            Some((&digit, rest)) => {
                filled.push(digit.into());
                digits = rest;
            }
        }
    }
    digits.is_empty().then(|| filled.into_iter().rev().collect())
}
