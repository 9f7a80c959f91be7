//! Readings of a key's column that several families share.

use crate::base::column::{Column, Data};
use crate::base::types::DataType;
use crate::sql::key_functions::DatePart;
use bigdecimal::{BigDecimal, ToPrimitive};
use chrono::{Datelike, NaiveDate};

pub(super) const MICROS_PER_DAY: i64 = 86_400_000_000;
/// 2000-01-01, counting 0001-01-01 as day 1.
const EPOCH_FROM_CE: i32 = 730_120;

impl DatePart {
    /// Whether a later date never has a smaller number, so that a range of dates is a range of numbers.
    pub(super) fn keeps_order(self) -> bool {
        use DatePart::{ToDays, ToSeconds, ToWeeks, UnixTimestamp, Year, YearDay, YearMonth};
        matches!(self, Year | YearMonth | YearDay | ToWeeks | ToDays | ToSeconds | UnixTimestamp)
    }

    /// A bigint column with the number of each date or timestamp.
    pub(super) fn of(self, column: &Column) -> Column {
        let numbers = integers(column).unwrap_or_else(|| vec![0; column.len()]).into_iter().map(|value| {
            let (days, micros) = match column.ty {
                DataType::Date => (value, 0),
                _ => (value.div_euclid(MICROS_PER_DAY), value.rem_euclid(MICROS_PER_DAY)),
            };
            self.of_date(date(days), micros / 1_000_000)
        });
        Column { ty: DataType::BigInt, data: Data::I64(numbers.collect()), nulls: column.nulls.clone() }
    }

    fn of_date(self, date: NaiveDate, seconds: i64) -> i64 {
        let (year, days) = (i64::from(date.year()), i64::from(date.num_days_from_ce()));
        match self {
            Self::Year => year,
            Self::Month => date.month().into(),
            Self::DayOfMonth => date.day().into(),
            Self::DayOfWeek => date.weekday().number_from_sunday().into(),
            Self::DayOfYear => date.ordinal().into(),
            Self::WeekOfYear => date.iso_week().week().into(),
            Self::ToDays => days + 365,
            Self::ToWeeks => (days + 364) / 7,
            Self::ToSeconds => (days + 365) * 86_400 + seconds,
            Self::UnixTimestamp => (days - 719_163) * 86_400 + seconds,
            Self::YearMonth => year * 12 + i64::from(date.month()),
            Self::YearDay => year * 366 + i64::from(date.ordinal()),
            Self::YearWeek => {
                // Java's calendar starts a week on Sunday, and the year's first week has 1 January.
                let saturday = date.num_days_from_ce() + 7 - date.weekday().number_from_sunday() as i32;
                let saturday = NaiveDate::from_num_days_from_ce_opt(saturday).unwrap_or(date);
                year * 54 + i64::from(saturday.ordinal0() / 7 + 1)
            }
        }
    }
}

/// The date `days` after 2000-01-01. The infinities become the calendar's ends.
pub(super) fn date(days: i64) -> NaiveDate {
    let from_ce = i32::try_from(days).ok().and_then(|days| days.checked_add(EPOCH_FROM_CE));
    let end = if days < 0 { NaiveDate::MIN } else { NaiveDate::MAX };
    from_ce.and_then(NaiveDate::from_num_days_from_ce_opt).unwrap_or(end)
}

/// The values of a column that is held as integers, with 0 for NULL.
pub(super) fn integers(column: &Column) -> Option<Vec<i64>> {
    let values = match &column.data {
        Data::Bool(values) => values.iter().map(|&value| value.into()).collect(),
        Data::I32(values) => values.iter().map(|&value| value.into()).collect(),
        Data::I64(values) => values.clone(),
        _ => return None,
    };
    Some(with_nulls_as(0, values, column))
}

/// Overwrites what was computed from the arbitrary value in a NULL's slot.
pub(super) fn with_nulls_as<T: Copy>(null: T, mut values: Vec<T>, column: &Column) -> Vec<T> {
    if let Some(nulls) = &column.nulls {
        values
            .iter_mut()
            .zip(nulls)
            .for_each(|(value, &is_null)| *value = if is_null { null } else { *value });
    }
    values
}

/// A decimal's units and scale without trailing zeros, which equal values share. Units beyond an
/// `i128` lose their high digits.
pub(super) fn decimal_parts(column: &Column, row: usize) -> Option<(i128, i64)> {
    match &column.data {
        Data::Decimal(values) => {
            let (units, scale) = values[row].normalized();
            Some((units.into(), scale.into()))
        }
        Data::WideDecimal(values) => {
            let value = values[row].to_big().normalized();
            let scale = value.fractional_digit_count().max(0);
            let units = BigDecimal::from(value.with_scale(scale).into_bigint_and_scale().0 % i128::MAX);
            Some((units.to_i128().unwrap_or(0), scale))
        }
        _ => None,
    }
}

/// The value as text that equal values share, for the types that a family has no rule for.
pub(super) fn canonical_text(column: &Column, row: usize) -> String {
    match &column.data {
        Data::Text(strings) => strings.get(row).to_owned(),
        // Adding zero turns -0 into 0.
        Data::F64(values) => (values[row] + 0.0).to_string(),
        Data::Interval(values) => values[row].span().to_string(),
        Data::I64(values) => values[row].to_string(),
        _ => match decimal_parts(column, row) {
            Some((units, scale)) => format!("{units}e-{scale}"),
            None => column.value(row).to_text(column.ty),
        },
    }
}
