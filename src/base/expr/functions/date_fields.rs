//! The fields of dates, times and intervals: reading one, and cutting off those below one.

use super::date_fields_in_bulk::{extract_all, fields_of, truncate_all};
use super::datetime::timestamp;
use super::{Builtin, NUMERIC, Row, returning};
use crate::base::column::Data;
use crate::base::error::{Error, Result};
use crate::base::types::DataType::{Date, Double, Int, Interval as Span, Text, Time, Timestamp, TimestampTz};
use crate::base::types::calendar::{self, DAY, HOUR, MINUTE, SECOND, UNIX_EPOCH};
use crate::base::types::{Interval, Value};
use bigdecimal::BigDecimal;
use chrono::{Datelike, NaiveDate};

pub(super) const FUNCTIONS: &[Builtin] = &[
    returning("extract", &[Text, Date], NUMERIC, extract).in_bulk(extract_all),
    returning("extract", &[Text, TimestampTz], NUMERIC, extract).in_bulk(extract_all),
    returning("extract", &[Text, Timestamp], NUMERIC, extract).in_bulk(extract_all),
    returning("extract", &[Text, Time], NUMERIC, extract),
    returning("extract", &[Text, Span], NUMERIC, extract),
    returning("date_part", &[Text, TimestampTz], Double, extract).in_bulk(extract_all),
    returning("date_part", &[Text, Time], Double, extract),
    returning("date_part", &[Text, Span], Double, extract),
    returning("date_trunc", &[Text, TimestampTz], TimestampTz, truncate).in_bulk(truncate_all),
    returning("date_trunc", &[Text, Timestamp], Timestamp, truncate).in_bulk(truncate_all),
    returning("date_trunc", &[Text, Span], Span, truncate_interval),
    // MySQL's.
    returning("year", &[TimestampTz], Int, |row| row.integer(row.date(0)?.year()))
        .in_bulk(|days, _| fields_of(&days[0], DateField::Months(12)).map(Data::I32)),
    returning("quarter", &[TimestampTz], Int, |row| row.integer(row.date(0)?.quarter()))
        .in_bulk(|days, _| fields_of(&days[0], DateField::Months(3)).map(Data::I32)),
    returning("month", &[TimestampTz], Int, |row| row.integer(row.date(0)?.month()))
        .in_bulk(|days, _| fields_of(&days[0], DateField::Months(1)).map(Data::I32)),
    returning("day", &[TimestampTz], Int, |row| row.integer(row.date(0)?.day()))
        .in_bulk(|days, _| fields_of(&days[0], DateField::Days(1)).map(Data::I32)),
    returning("dayofyear", &[TimestampTz], Int, |row| row.integer(row.date(0)?.ordinal())),
    returning("dayofweek", &[TimestampTz], Int, |row| {
        row.integer(row.date(0)?.weekday().number_from_sunday())
    }),
    returning("weekday", &[TimestampTz], Int, |row| {
        row.integer(row.date(0)?.weekday().num_days_from_monday())
    }),
    returning("weekofyear", &[TimestampTz], Int, |row| row.integer(row.date(0)?.iso_week().week())),
    returning("hour", &[TimestampTz], Int, |row| row.integer(calendar::time_of(row.int(0)) / HOUR)),
    returning("minute", &[TimestampTz], Int, |row| row.integer(row.int(0).rem_euclid(HOUR) / MINUTE)),
    returning("second", &[TimestampTz], Int, |row| row.integer(row.int(0).rem_euclid(MINUTE) / SECOND)),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DateField {
    /// A unit that is so many months long.
    Months(i32),
    Days(i32),
    Micros(i64),
    Epoch,
    DayOfWeek,
    IsoDayOfWeek,
    DayOfYear,
    IsoYear,
    TimeZone,
}

fn field(row: &Row) -> Result<DateField> {
    field_named(row.text(0)).ok_or_else(|| unknown_unit(row))
}

pub(super) fn field_named(name: &str) -> Option<DateField> {
    let known = |name: &str| {
        Some(match name {
            "epoch" => DateField::Epoch,
            "dow" => DateField::DayOfWeek,
            "isodow" => DateField::IsoDayOfWeek,
            "doy" => DateField::DayOfYear,
            "isoyear" => DateField::IsoYear,
            "timezone" | "timezone_hour" | "timezone_minute" => DateField::TimeZone,
            _ => match Interval::unit(name)? {
                Interval { months: 0, days: 0, micros } => DateField::Micros(micros),
                Interval { months: 0, days, .. } => DateField::Days(days),
                Interval { months, .. } => DateField::Months(months),
            },
        })
    };
    known(name).or_else(|| known(&name.to_ascii_lowercase()))
}

fn unknown_unit(row: &Row) -> Error {
    Error::invalid_parameter_value(format!(
        "unit \"{}\" not recognized for type {}",
        row.text(0),
        row.type_of(1)
    ))
}

fn unsuitable_unit(row: &Row) -> Error {
    Error::feature_not_supported(format!(
        "unit \"{}\" not supported for type {}",
        row.text(0),
        row.type_of(1)
    ))
}

fn extract(row: &Row) -> Result<Value> {
    let field = field(row)?;
    let found = match (row.value(1), field) {
        (Value::Date(i32::MIN | i32::MAX), DateField::Epoch) if !row.context.keeps_first_release => {
            return Err(
                Error::unsupported("the epoch of an infinite date").with_hint("Test it with isfinite().")
            );
        }
        (Value::Date(days), DateField::Epoch) => {
            Some(((calendar::midnight(days) / SECOND - UNIX_EPOCH / SECOND).into(), 0))
        }
        (Value::Date(days), _) => of_date(calendar::civil(days)?, field),
        (Value::Interval(interval), _) => of_interval(interval, field),
        (Value::Timestamp(time), DateField::Epoch | DateField::Micros(_)) if row.type_of(1) == Time => {
            of_interval(Interval::of_micros(time), field)
        }
        _ if row.type_of(1) == Time => None,
        (_, DateField::TimeZone) => (row.type_of(1) == TimestampTz).then_some((0, 0)),
        (_, DateField::Epoch) => row.date(1).map(|_| Some((i128::from(row.int(1) - UNIX_EPOCH), 6)))?,
        (_, DateField::Micros(_)) => {
            row.date(1).map(|_| of_interval(Interval::of_micros(calendar::time_of(row.int(1))), field))?
        }
        _ => of_date(row.date(1)?, field),
    };
    Ok(match found.ok_or_else(|| unsuitable_unit(row))? {
        (units, scale) if row.ty == Double => Value::Float(units as f64 / f64::from(10_i32.pow(scale))),
        (units, 0) => Value::Int(units as i64),
        (units, scale) => Value::Decimal(BigDecimal::new(units.into(), scale.into())),
    })
}

/// A field's units and scale.
fn of_date(date: NaiveDate, field: DateField) -> Option<(i128, u32)> {
    // There is no year 0: 1 BC is -1.
    let numbered = |count: i32| count - i32::from(count <= 0);
    let value = match field {
        DateField::Months(1) => date.month() as i32,
        DateField::Months(3) => date.quarter() as i32,
        DateField::Months(120) => date.year().div_euclid(10),
        DateField::Months(months) => numbered((date.year() - 1).div_euclid(months / 12) + 1),
        DateField::Days(1) => date.day() as i32,
        DateField::Days(_) => date.iso_week().week() as i32,
        DateField::DayOfWeek => date.weekday().num_days_from_sunday() as i32,
        DateField::IsoDayOfWeek => date.weekday().number_from_monday() as i32,
        DateField::DayOfYear => date.ordinal() as i32,
        DateField::IsoYear => numbered(date.iso_week().year()),
        DateField::Micros(_) | DateField::Epoch | DateField::TimeZone => return None,
    };
    Some((value.into(), 0))
}

fn of_interval(Interval { months, days, micros }: Interval, field: DateField) -> Option<(i128, u32)> {
    Some(match field {
        DateField::Months(1) => ((months % 12).into(), 0),
        DateField::Months(3) => ((months % 12 / 3 + if months < 0 { -1 } else { 1 }).into(), 0),
        DateField::Months(length) => ((months / length).into(), 0),
        DateField::Days(length) => ((days / length).into(), 0),
        DateField::Micros(HOUR) => ((micros / HOUR).into(), 0),
        DateField::Micros(MINUTE) => ((micros % HOUR / MINUTE).into(), 0),
        DateField::Micros(length) => ((micros % MINUTE).into(), length.ilog10()),
        DateField::Epoch => {
            // A whole year counts 365¼ days.
            let years = i128::from(months / 12) * i128::from(1461 * (DAY / 4));
            (years + Interval { months: months % 12, days, micros }.span(), 6)
        }
        _ => return None,
    })
}

fn truncate(row: &Row) -> Result<Value> {
    let (field, moment) = (field(row)?, row.int(1));
    let day = match field {
        _ if calendar::is_infinite(moment) => return Ok(Value::Timestamp(moment)),
        DateField::Micros(length) => return timestamp(Some(moment - moment.rem_euclid(length))),
        DateField::Days(1) => Some(calendar::date_of(moment)),
        DateField::Days(_) => {
            Some(calendar::date_of(moment) - row.date(1)?.weekday().num_days_from_monday() as i32)
        }
        DateField::Months(length) => {
            let date = row.date(1)?;
            // Centuries and millennia start with the year 1.
            let start = if length > 120 { 12 } else { 0 };
            let month = date.year() * 12 + date.month0() as i32;
            let month = i64::from(month - (month - start).rem_euclid(length));
            calendar::date_from(month.div_euclid(12), month.rem_euclid(12) + 1, 1)
        }
        _ => return Err(unsuitable_unit(row)),
    };
    timestamp(day.map(calendar::midnight))
}

fn truncate_interval(row: &Row) -> Result<Value> {
    let unit = match field(row)? {
        DateField::Months(months) => Interval { months, ..Interval::default() },
        DateField::Days(days @ 1) => Interval { days, ..Interval::default() },
        DateField::Micros(micros) => Interval::of_micros(micros),
        _ => return Err(unsuitable_unit(row)),
    };
    Ok(Value::Interval(row.interval(1).truncated(unit)))
}
