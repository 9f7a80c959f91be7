//! Reads and writes dates, times and timestamps. Output is ISO; input is ISO, month first, or by name.

use super::calendar::{self, DAY, DAY_NAMES, HOUR, MINUTE, MONTH_NAMES, SECOND, UNIX_EPOCH};
use super::input::invalid;
use super::{DataType, Zone, append};
use crate::base::error::{Error, Result};
use chrono::Datelike;

/// What `'now'`, `'today'` and their like mean at the moment `now`.
pub fn relative_moment(text: &str, now: i64) -> Option<i64> {
    let today = now - calendar::time_of(now);
    let words = [("now", now), ("today", today), ("tomorrow", today + DAY), ("yesterday", today - DAY)];
    words.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, moment)| moment)
}

/// Where the sign of `GMT+4` stands: after the time, straight after letters that name no place.
fn signs_after_zone_names(text: &str) -> impl Iterator<Item = usize> {
    let clock = text.find(':').unwrap_or(text.len());
    text[clock..].match_indices(['+', '-']).map(move |(at, _)| clock + at).filter(move |&at| {
        let before_name = text[..at].trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        before_name.len() < at && !before_name.ends_with('/') && starts_with_offset(&text[at..])
    })
}

fn starts_with_offset(text: &str) -> bool {
    matches!(text.as_bytes(), [b'+' | b'-', b'0'..=b'9', ..])
}

/// The first release counted `GMT+4` eastward, as `GMT +4` still is. This gives that spelling, if `text` needs it to
/// become a `ty` as it did there.
pub fn as_first_release_read(text: &str, ty: DataType) -> Option<String> {
    let element = if let DataType::Array(&element) = ty { element } else { ty };
    if !element.is_moment() && element != DataType::Time {
        return None;
    }
    let (mut respelt, mut copied) = (String::new(), 0);
    for sign in signs_after_zone_names(text) {
        respelt.extend([&text[copied..sign], " "]);
        copied = sign;
    }
    (copied > 0).then(|| respelt + &text[copied..])
}

/// The parts found in a text, not yet checked against the calendar.
#[derive(Default)]
struct DatetimeParts {
    /// The numbers of the date as written, each with its count of digits.
    numbers: [(i64, usize); 3],
    count: usize,
    named_month: Option<i64>,
    clock: Option<[i64; 3]>,
    zone: Option<Zone>,
    before_christ: bool,
    /// Whether a `T` stands before the time.
    is_iso: bool,
}

fn split_while(text: &str, test: impl Fn(u8) -> bool) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| test(byte)).count())
}

/// Hours, minutes and microseconds from `4:05` or `4:05:06.7`.
pub(super) fn clock_parts(text: &str) -> Option<[i64; 3]> {
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "0"));
    let seconds = seconds.parse::<f64>().ok().filter(|seconds| (0.0..1e6).contains(seconds))?;
    let micros = (seconds * SECOND as f64).round_ties_even() as i64;
    Some([hours.parse::<u32>().ok()?.into(), minutes.parse::<u16>().ok()?.into(), micros])
}

/// Where a time is expected, PostgreSQL takes one word of letters and digits for the name of a time zone.
fn unknown_zone(text: &str, ty: DataType) -> Option<Error> {
    let is_word = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.contains(|character: char| character.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '-');
    (ty == DataType::Time && is_word).then(|| Zone::named(&text.to_ascii_lowercase()).err())?
}

impl DatetimeParts {
    fn read(text: &str, ty: DataType) -> Result<Self> {
        let (mut parts, mut rest) = (Self::default(), text);
        while let Some(first) = rest.bytes().next() {
            let after = match first {
                b'0'..=b'9' => parts.read_number(rest),
                b'+' | b'-' if parts.clock.is_some() || parts.count == 3 => parts.read_offset(rest),
                b' ' | b'\t' | b'\r' | b'\n' | b',' | b'-' | b'/' | b'.' => Some(&rest[1..]),
                _ => parts.read_word(rest)?,
            };
            rest = after.ok_or_else(|| invalid(ty, text))?;
        }
        Ok(parts)
    }

    fn read_number<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (digits, rest) = split_while(text, |byte| byte.is_ascii_digit());
        if rest.starts_with(':') {
            let (clock, rest) = split_while(text, |byte| matches!(byte, b'0'..=b':' | b'.'));
            return self.clock.replace(clock_parts(clock)?).is_none().then_some(rest);
        }
        let number = i64::from(digits.parse::<u32>().ok()?);
        match (self.count, digits.len()) {
            (0, 8) => {
                (self.numbers, self.count) =
                    ([(number / 10_000, 4), (number / 100 % 100, 2), (number % 100, 2)], 3)
            }
            (3, 6) if self.clock.is_none() => {
                self.clock = Some([number / 10_000, number / 100 % 100, number % 100 * SECOND]);
            }
            _ => {
                *self.numbers.get_mut(self.count)? = (number, digits.len());
                self.count += 1;
            }
        }
        Some(rest)
    }

    fn read_offset<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (digits, rest) = split_while(&text[1..], |byte| matches!(byte, b'0'..=b':'));
        let [hours, minutes, micros] = clock_parts(digits).or_else(|| {
            let number = i64::from(digits.parse::<u16>().ok()?);
            Some(if digits.len() > 2 { [number / 100, number % 100, 0] } else { [number, 0, 0] })
        })?;
        let sign = if text.starts_with('-') { -1 } else { 1 };
        (hours < 16 && minutes < 60).then(|| {
            self.zone = Some(Zone::Fixed(sign * (hours * HOUR + minutes * MINUTE + micros)));
            rest
        })
    }

    /// An offset straight after a zone's `name` counts westward, as in POSIX, and its digits are all hours.
    fn read_westward_offset<'a>(&mut self, name: &str, text: &'a str) -> Result<Option<&'a str>> {
        let (hours, _) = split_while(&text[1..], |byte| byte.is_ascii_digit());
        if hours.len() > 2 && hours.bytes().any(|digit| digit != b'0') {
            let offset = &text[..=hours.len()];
            return Err(Error::invalid_parameter_value(format!("time zone \"{name}{offset}\" is ambiguous"))
                .with_hint(format!("PostgreSQL would take {hours} for hours. Write {offset} alone.")));
        }
        let rest = self.read_offset(text);
        if let Some(Zone::Fixed(offset)) = &mut self.zone {
            *offset = -*offset;
        }
        Ok(rest)
    }

    fn read_word<'a>(&mut self, text: &'a str) -> Result<Option<&'a str>> {
        let (mut word, mut rest) = split_while(text, |byte| byte.is_ascii_alphabetic());
        // A place, such as America/Port-au-Prince or Etc/GMT+5.
        if self.clock.is_some() && rest.starts_with('/') {
            (word, rest) = split_while(text, |byte| byte.is_ascii_alphanumeric() || b"/_+-".contains(&byte));
        }
        let is = |known: &str| known.eq_ignore_ascii_case(word);
        let names = |name: &&str| word.len() >= 3 && name.get(..word.len()).is_some_and(is);
        if let Some(month) = MONTH_NAMES.iter().position(names) {
            self.named_month = Some(month as i64 + 1);
        } else if let (true, Some([hours @ 0..=12, ..])) = (is("am") || is("pm"), &mut self.clock) {
            *hours = *hours % 12 + if is("pm") { 12 } else { 0 };
        } else if is("bc") {
            self.before_christ = true;
        } else if is("t") {
            self.is_iso = true;
        } else if !(is("ad") || DAY_NAMES.iter().any(names)) {
            match Zone::named(word) {
                Ok(_) if starts_with_offset(rest) => return self.read_westward_offset(word, rest),
                Ok(zone) => self.zone = Some(zone),
                Err(error) if word.contains('/') => return Err(error),
                Err(_) => return Ok(None),
            }
        }
        Ok(Some(rest))
    }

    /// The year with its count of digits, the month and the day.
    fn ordered(&self) -> Option<((i64, usize), i64, i64)> {
        let [first, second, third] = self.numbers;
        match (self.named_month, self.count, first.1 > 2) {
            (None, 3, true) => Some((first, second.0, third.0)),
            (None, 3, false) => Some((third, first.0, second.0)),
            (Some(month), 2, true) => Some((first, month, second.0)),
            (Some(month), 2, false) => Some((second, month, first.0)),
            _ => None,
        }
    }

    fn time(&self) -> Option<i64> {
        let [hours, minutes, micros] = self.clock.unwrap_or_default();
        let valid = hours <= 24 && minutes < 60 && micros <= MINUTE;
        valid.then(|| hours * HOUR + minutes * MINUTE + micros).filter(|&time| time <= DAY)
    }
}

/// A value of any of the date and time types, as a timestamp. Only `timestamptz` heeds an offset.
pub(super) fn parse(text: &str, ty: DataType) -> Result<i64> {
    let words = [("infinity", i64::MAX), ("-infinity", i64::MIN), ("epoch", UNIX_EPOCH)];
    let word =
        words.iter().find(|(word, _)| ty != DataType::Time && word.eq_ignore_ascii_case(text.trim_ascii()));
    if let Some((_, moment)) = word {
        return Ok(*moment);
    }
    let parts = DatetimeParts::read(text, ty).map_err(|error| unknown_zone(text, ty).unwrap_or(error))?;
    let out_of_range =
        || Error::datetime_field_overflow(format!("date/time field value out of range: \"{text}\""));
    let time = parts.time().ok_or_else(out_of_range)?;
    if ty == DataType::Time {
        // A whole date may stand before the time, but not a part of one.
        return parts
            .clock
            .filter(|_| {
                matches!(parts.count, 0 | 3)
                    && parts.named_month.is_none()
                    && !(parts.is_iso && parts.count > 0)
            })
            .map(|_| time)
            .ok_or_else(|| invalid(ty, text));
    }
    let ((year, digits), month, day) = parts.ordered().ok_or_else(|| invalid(ty, text))?;
    let year = match year {
        0 if digits > 2 => return Err(out_of_range()),
        _ if parts.before_christ => 1 - year,
        0..70 if digits <= 2 => year + 2000,
        _ if digits <= 2 => year + 1900,
        _ => year,
    };
    let date = calendar::date_from(year, month, day).ok_or_else(|| match month {
        13..=31 => {
            out_of_range().with_hint("Write dates as YYYY-MM-DD; in 01/02/2003 the month comes first.")
        }
        _ => out_of_range(),
    })?;
    let local = calendar::midnight(date) + if ty == DataType::Date { 0 } else { time };
    let zone = parts.zone.filter(|_| ty == DataType::TimestampTz);
    calendar::finite_timestamp(local - zone.map_or(Ok(0), |zone| zone.offset_at_local(local))?)
        .ok_or_else(out_of_range)
}

/// Writes a timestamp as a value of any of the date and time types.
pub(super) fn write(timestamp: i64, ty: DataType, out: &mut String) {
    if ty == DataType::Time {
        // Only MySQL's can be negative.
        out.extend((timestamp < 0).then_some('-'));
        return write_clock(timestamp.unsigned_abs(), out);
    }
    let Ok(date) = calendar::civil(calendar::date_of(timestamp)) else {
        return out.push_str(if timestamp < 0 { "-infinity" } else { "infinity" });
    };
    let (common_era, year) = date.year_ce();
    let is_zero = calendar::date_of(timestamp) == calendar::ZERO_DATE;
    let [year, month, day] = if is_zero { [0; 3] } else { [year, date.month(), date.day()] };
    append(out, format_args!("{year:04}-{month:02}-{day:02}"));
    let time = calendar::time_of(timestamp);
    if let DataType::Datetime(decimals @ 1..) = ty {
        out.push(' ');
        write_clock((time - time % SECOND) as u64, out);
        let (width, digits) = (usize::from(decimals), time % SECOND / calendar::step_of(decimals.into()));
        append(out, format_args!(".{digits:0width$}"));
    } else if ty != DataType::Date {
        out.push(' ');
        write_clock(time as u64, out);
    }
    if ty == DataType::TimestampTz {
        out.push_str("+00");
    }
    if !common_era && !is_zero {
        out.push_str(" BC");
    }
}

pub(super) fn write_clock(micros: u64, out: &mut String) {
    let (seconds, fraction) = (micros / SECOND as u64, micros % SECOND as u64);
    append(out, format_args!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60));
    if fraction != 0 {
        append(out, format_args!(".{fraction:06}"));
        out.truncate(out.trim_end_matches('0').len());
    }
}
