//! The clock, and building and shifting dates, times and intervals.

use super::{Builtin, Row, returning};
use crate::base::error::{Error, Result};
use crate::base::types::DataType::{
    BigInt, Boolean, Date, Double, Int, Interval as Span, Text, Time, Timestamp, TimestampTz,
};
use crate::base::types::calendar::{self, DAY, HOUR, MINUTE, SECOND, UNIX_EPOCH, out_of_range, step_of};
use crate::base::types::{Interval, Value, Zone};
use chrono::Datelike;

pub(super) const FUNCTIONS: &[Builtin] = &[
    returning("now", &[BigInt], TimestampTz, now).optional(1).reading_clock(),
    returning("clock_timestamp", &[], TimestampTz, statement_start).reading_clock(),
    returning("statement_timestamp", &[], TimestampTz, statement_start).reading_clock(),
    returning("localtimestamp", &[BigInt], Timestamp, now).optional(1).reading_clock(),
    returning("localtime", &[BigInt], Time, now).optional(1).reading_clock(),
    returning("current_date", &[], Date, |row| Ok(Value::Date(calendar::date_of(row.context.now))))
        .reading_clock(),
    returning("age", &[TimestampTz], Span, |row| {
        calendar::age(row.context.now - calendar::time_of(row.context.now), row.int(0)).map(Value::Interval)
    })
    .reading_clock(),
    returning("age", &[TimestampTz, TimestampTz], Span, |row| {
        calendar::age(row.int(0), row.int(1)).map(Value::Interval)
    }),
    returning("timezone", &[Text, TimestampTz], Timestamp, at_time_zone),
    returning("timezone", &[Text, Timestamp], TimestampTz, at_time_zone),
    returning("timezone", &[Span, TimestampTz], Timestamp, at_time_zone),
    returning("timezone", &[Span, Timestamp], TimestampTz, at_time_zone),
    returning("round_seconds", &[Timestamp, BigInt], Timestamp, round_seconds),
    returning("round_seconds", &[TimestampTz, BigInt], TimestampTz, round_seconds),
    returning("round_seconds", &[Time, BigInt], Time, round_seconds),
    returning("round_seconds", &[Span, BigInt], Span, |row| {
        let (span, step) = (row.interval(0), step_of(row.int(1)));
        let micros = span.micros.checked_add(span.micros.signum() * (step / 2));
        interval(micros.map(|micros| Interval { micros: micros / step * step, ..span }))
    }),
    returning("date_bin", &[Span, Timestamp, Timestamp], Timestamp, bin),
    returning("date_bin", &[Span, TimestampTz, TimestampTz], TimestampTz, bin),
    returning("make_date", &[BigInt, BigInt, BigInt], Date, |row| make_date(row).map(Value::Date)),
    returning("make_time", &[BigInt, BigInt, Double], Time, |row| make_time(row, 0).map(Value::Timestamp)),
    returning("make_timestamp", &[BigInt, BigInt, BigInt, BigInt, BigInt, Double], Timestamp, make_timestamp),
    returning(
        "make_timestamptz",
        &[BigInt, BigInt, BigInt, BigInt, BigInt, Double],
        TimestampTz,
        make_timestamp,
    ),
    returning("make_interval", &[Int, Int, Int, Int, Int, Int, Double], Span, make_interval).optional(7),
    returning("to_timestamp", &[Double], TimestampTz, from_unix_time),
    returning("isfinite", &[TimestampTz], Boolean, |row| Ok(Value::Bool(!calendar::is_infinite(row.int(0))))),
    returning("-", &[Span], Span, |row| interval(row.interval(0).negated())),
    returning("justify_hours", &[Span], Span, |row| interval(row.interval(0).justified(true, false))),
    returning("justify_days", &[Span], Span, |row| interval(row.interval(0).justified(false, true))),
    returning("justify_interval", &[Span], Span, |row| interval(row.interval(0).justified(true, true))),
    // MySQL's and Teradata's.
    returning("from_unixtime", &[Double], Timestamp, from_unix_time),
    returning("unix_timestamp", &[], BigInt, |row| unix_time(row.context.now)).reading_clock(),
    returning("unix_timestamp", &[TimestampTz], BigInt, |row| unix_time(row.int(0))),
    returning("datediff", &[TimestampTz, TimestampTz], Int, |row| {
        row.integer(row.int(0).div_euclid(DAY) - row.int(1).div_euclid(DAY))
    }),
    returning("timestampdiff", &[Text, TimestampTz, TimestampTz], BigInt, whole_units_between),
    returning("to_days", &[TimestampTz], Int, |row| row.integer(row.date(0)?.num_days_from_ce() + 365)),
    returning("last_day", &[TimestampTz], Date, |row| {
        let date = row.date(0)?;
        Ok(Value::Date(calendar::days_of(date) + i32::from(date.num_days_in_month()) - date.day() as i32))
    }),
    returning("add_months", &[Date, Int], Date, |row| {
        let moment = add_months(calendar::midnight(row.int(0) as i32), row.int(1))?;
        Ok(Value::Date(calendar::date_of(moment)))
    }),
    returning("add_months", &[Timestamp, Int], Timestamp, |row| {
        add_months(row.int(0), row.int(1)).map(Value::Timestamp)
    }),
];

fn interval(interval: Option<Interval>) -> Result<Value> {
    interval.map(Value::Interval).ok_or_else(|| out_of_range("interval"))
}

pub(super) fn timestamp(micros: Option<i64>) -> Result<Value> {
    micros.and_then(calendar::finite_timestamp).map(Value::Timestamp).ok_or_else(|| out_of_range("timestamp"))
}

fn statement_start(row: &Row) -> Result<Value> {
    Ok(Value::Timestamp(row.context.statement_start))
}

/// The argument, if any, is how many decimals of a second to keep.
fn now(row: &Row) -> Result<Value> {
    let step = step_of(row.int_or(0, 6));
    let now = row.context.now - row.context.now.rem_euclid(step);
    Ok(Value::Timestamp(if row.ty == Time { calendar::time_of(now) } else { now }))
}

/// What a precision, as in `timestamp(0)`, does to a value.
fn round_seconds(row: &Row) -> Result<Value> {
    let (moment, step) = (row.int(0), step_of(row.int(1)));
    if calendar::is_infinite(moment) {
        return Ok(Value::Timestamp(moment));
    }
    timestamp(Some((moment + moment.signum() * (step / 2)) / step * step))
}

fn zone(row: &Row) -> Result<Zone> {
    if row.type_of(0) == Span {
        return Ok(Zone::Fixed(row.interval(0).micros));
    }
    // A zone written as a number counts westward, as in POSIX.
    let digits = row.text(0).trim_start_matches(|c: char| "UTCutcGMgm".contains(c));
    let west =
        Interval::parse(digits, Interval::of_micros(HOUR)).filter(|west| (-DAY..DAY).contains(&west.micros));
    west.map_or_else(|| Zone::named(row.text(0)), |west| Ok(Zone::Fixed(-west.micros)))
}

fn at_time_zone(row: &Row) -> Result<Value> {
    let (zone, moment) = (zone(row)?, row.int(1));
    match row.ty {
        _ if calendar::is_infinite(moment) => Ok(Value::Timestamp(moment)),
        Timestamp => timestamp(moment.checked_add(zone.offset_at(moment)?)),
        _ => timestamp(moment.checked_sub(zone.offset_at_local(moment)?)),
    }
}

fn bin(row: &Row) -> Result<Value> {
    let (stride, moment, origin) = (row.interval(0), i128::from(row.int(1)), i128::from(row.int(2)));
    if stride.months != 0 {
        return Err(Error::feature_not_supported(
            "timestamps cannot be binned into intervals containing months or years",
        ));
    }
    if stride.span() <= 0 {
        return Err(Error::datetime_field_overflow("stride must be greater than zero"));
    }
    timestamp((moment - (moment - origin).rem_euclid(stride.span())).try_into().ok())
}

fn make_date(row: &Row) -> Result<i32> {
    let (year, month, day) = (row.int(0), row.int(1), row.int(2));
    let date = calendar::date_from(year + i64::from(year < 0), month, day).filter(|_| year != 0);
    date.ok_or_else(|| {
        Error::datetime_field_overflow(format!("date field value out of range: {year}-{month:02}-{day:02}"))
    })
}

fn make_time(row: &Row, first: usize) -> Result<i64> {
    let (hour, minute, second) = (row.int(first), row.int(first + 1), row.float(first + 2));
    let valid = (0..=24).contains(&hour) && (0..60).contains(&minute) && (0.0..=60.0).contains(&second);
    let time = valid.then(|| hour * HOUR + minute * MINUTE + micros_of(second)).filter(|&time| time <= DAY);
    time.ok_or_else(|| {
        Error::datetime_field_overflow(format!(
            "time field value out of range: {hour}:{minute:02}:{second:02}"
        ))
    })
}

fn make_timestamp(row: &Row) -> Result<Value> {
    timestamp(Some(calendar::midnight(make_date(row)?) + make_time(row, 3)?))
}

fn micros_of(seconds: f64) -> i64 {
    (seconds * SECOND as f64).round_ties_even() as i64
}

fn make_interval(row: &Row) -> Result<Value> {
    let part = |argument| row.int_or(argument, 0);
    let seconds = if row.count() > 6 { row.float(6) } else { 0.0 };
    let made = || {
        let whole = Interval {
            months: (part(0) * 12 + part(1)).try_into().ok()?,
            days: (part(2) * 7 + part(3)).try_into().ok()?,
            micros: part(4) * HOUR + part(5) * MINUTE,
        };
        whole.plus(Interval::of_micros(SECOND).scaled(|part| part * seconds)?)
    };
    interval(made())
}

fn from_unix_time(row: &Row) -> Result<Value> {
    let since_2000 = row.float(0) + (UNIX_EPOCH / SECOND) as f64;
    timestamp(since_2000.is_finite().then(|| micros_of(since_2000)))
}

fn unix_time(moment: i64) -> Result<Value> {
    Ok(Value::Int(moment.div_euclid(SECOND) - UNIX_EPOCH / SECOND))
}

fn add_months(moment: i64, months: i64) -> Result<i64> {
    calendar::add_interval(moment, Interval { months: months as i32, ..Interval::default() })
        .ok_or_else(|| out_of_range("date"))
}

pub(super) fn whole_units_between(row: &Row) -> Result<Value> {
    let (start, end) = (row.int(1), row.int(2));
    let months = || calendar::age(end, start).map(|age| age.months);
    let length = match row.text(0) {
        "year" => return row.integer(months()? / 12),
        "quarter" => return row.integer(months()? / 3),
        "month" => return row.integer(months()?),
        "week" => 7 * DAY,
        "day" => DAY,
        "hour" => HOUR,
        "minute" => MINUTE,
        "second" => SECOND,
        "microsecond" => 1,
        unit => {
            return Err(Error::invalid_parameter_value(format!(
                "unit \"{unit}\" not recognized for timestampdiff"
            )));
        }
    };
    row.integer(
        end.checked_sub(start).ok_or_else(|| Error::datetime_field_overflow("interval out of range"))?
            / length,
    )
}
