//! Typed loops for `+ - * / %`. Overflow is an error, but never in the arbitrary slot of a NULL.

use super::bulk_arithmetic::in_bulk;
use super::{merged_nulls, row_mask};
use crate::base::column::{Column, Data};
use crate::base::error::{Error, Result};
use crate::base::expr::Arithmetic::{self, Add, Divide, Modulo, Multiply, Subtract};
use crate::base::types::{
    DataType, Interval, ShortNumeric, SmallDecimal, Value, calendar, input, multiply, numeric,
};

/// The operands have the types that [`crate::base::expr::typing::arithmetic`] gave them.
pub fn arithmetic(operator: Arithmetic, left: &Column, right: &Column, ty: DataType) -> Result<Column> {
    let rows = left.len().max(right.len());
    let nulls = merged_nulls([left, right], rows);
    let checked = || typed_loop(operator, left, right, ty, nulls.as_deref());
    let wide = || wide_decimals(operator, left, right, nulls.as_deref());
    if let Some(data) = in_bulk(operator, left, right, ty).or_else(checked).or_else(wide) {
        return Ok(Column { ty, data, nulls });
    }
    // Some row fails or outgrows two words, or the types are rare. This way finds the error.
    let (mut result, masks) = (Column::empty(ty), (row_mask(left), row_mask(right)));
    for row in 0..rows {
        result.push(&apply(operator, left.value(row & masks.0), right.value(row & masks.1), (left.ty, ty))?);
    }
    Ok(result)
}

/// The days from `starts` to `ends` as the first release counted them, to which an infinite date was just a far one.
pub fn days_between_any_dates(ends: &Column, starts: &Column) -> Result<Column> {
    let as_numbers = |dates: &Column| Column { ty: DataType::Int, ..dates.clone() };
    arithmetic(Subtract, &as_numbers(ends), &as_numbers(starts), DataType::Int)
}

/// Applies `operation` to each pair, unless it fails for one that is not NULL.
#[inline(never)]
fn zip<A: Copy, B: Copy, T: Default>(
    (left, right, nulls): (&[A], &[B], Option<&[bool]>),
    operation: impl Fn(A, B) -> Option<T>,
) -> Option<Vec<T>> {
    let mut failed = false;
    let mut apply = |left, right| {
        let result = operation(left, right);
        failed |= result.is_none();
        result.unwrap_or_default()
    };
    let results: Vec<T> = match (left, right) {
        (_, &[right]) => left.iter().map(|&left| apply(left, right)).collect(),
        (&[left], _) => right.iter().map(|&right| apply(left, right)).collect(),
        _ => left.iter().zip(right).map(|(&left, &right)| apply(left, right)).collect(),
    };
    let fails = |row: usize| operation(left[row % left.len()], right[row % right.len()]).is_none();
    (!failed || nulls?.iter().enumerate().all(|(row, &null)| null || !fails(row))).then_some(results)
}

fn typed_loop(
    operator: Arithmetic,
    left: &Column,
    right: &Column,
    ty: DataType,
    nulls: Option<&[bool]>,
) -> Option<Data> {
    Some(match (&left.data, &right.data, ty) {
        (Data::I32(ends), Data::I32(starts), DataType::Int) if left.ty == DataType::Date => {
            let finite = |date: i32| calendar::finite_date(date.into());
            Data::I32(zip((ends, starts, nulls), |end, start| finite(end)?.checked_sub(finite(start)?))?)
        }
        (Data::I32(left), Data::I32(right), DataType::Int) => {
            let operands = (&left[..], &right[..], nulls);
            Data::I32(match operator {
                Add => zip(operands, i32::checked_add),
                Subtract => zip(operands, i32::checked_sub),
                Multiply => zip(operands, i32::checked_mul),
                Divide => zip(operands, i32::checked_div),
                Modulo => zip(operands, i32::checked_rem),
            }?)
        }
        (Data::I32(left), Data::I32(right), DataType::Date) => {
            let sign = if operator == Add { 1 } else { -1 };
            let shift = |date: i32, days: i32| {
                calendar::finite_date(i64::from(calendar::finite_date(date.into())?) + sign * i64::from(days))
            };
            Data::I32(zip((left, right, nulls), shift)?)
        }
        (Data::I64(left), Data::I64(right), DataType::BigInt) => {
            let operands = (&left[..], &right[..], nulls);
            Data::I64(match operator {
                Add => zip(operands, i64::checked_add),
                Subtract => zip(operands, i64::checked_sub),
                Multiply => zip(operands, multiply),
                Divide => zip(operands, i64::checked_div),
                Modulo => zip(operands, i64::checked_rem),
            }?)
        }
        (Data::I64(moments), Data::Interval(spans), _)
            if ty.is_timestamp()
                && let [span @ Interval { months: 0, .. }] = spans[..] =>
        {
            let micros = i64::try_from(if operator == Add { span.span() } else { -span.span() }).ok()?;
            let shift = |moment: i64, micros: i64| {
                calendar::finite_timestamp(calendar::finite_timestamp(moment)?.checked_add(micros)?)
            };
            Data::I64(zip((moments, &[micros], nulls), shift)?)
        }
        (Data::I64(moments), Data::Interval(spans), _) if ty.is_timestamp() => {
            let shift = |moment, span: Interval| {
                calendar::add_interval(moment, if operator == Add { span } else { span.negated()? })
            };
            Data::I64(zip((moments, spans, nulls), shift)?)
        }
        (Data::F64(left), Data::F64(right), DataType::Double) => {
            let operands = (&left[..], &right[..], nulls);
            let finite = |result: f64| result.is_finite().then_some(result);
            let scaled =
                |result: f64, exact_zero: bool| finite(result).filter(|&result| exact_zero || result != 0.0);
            Data::F64(match operator {
                Add => zip(operands, |left, right| finite(left + right)),
                Subtract => zip(operands, |left, right| finite(left - right)),
                Multiply => zip(operands, |left, right| scaled(left * right, left == 0.0 || right == 0.0)),
                Divide => zip(operands, |left, right| scaled(left / right, left == 0.0)),
                Modulo => None,
            }?)
        }
        (Data::Decimal(left), Data::Decimal(right), _) => {
            let operands = (&left[..], &right[..], nulls);
            Data::Decimal(match operator {
                Add => zip(operands, |left, right| left.aligned(right, i64::checked_add)),
                Subtract => zip(operands, |left, right| left.aligned(right, i64::checked_sub)),
                Multiply => zip(operands, SmallDecimal::times),
                Modulo => zip(operands, |left, right| left.aligned(right, i64::checked_rem)),
                Divide => None,
            }?)
        }
        _ => return None,
    })
}

/// For quotients, and other decimals that need two words.
fn wide_decimals(
    operator: Arithmetic,
    left: &Column,
    right: &Column,
    nulls: Option<&[bool]>,
) -> Option<Data> {
    let operation = match operator {
        _ if !matches!(left.data, Data::Decimal(_) | Data::WideDecimal(_)) => return None,
        Add => ShortNumeric::plus,
        Subtract => ShortNumeric::minus,
        Multiply => ShortNumeric::times,
        Divide => ShortNumeric::divided_by,
        Modulo => return None,
    };
    let masks = (row_mask(left), row_mask(right));
    Data::of_decimals(left.len().max(right.len()), nulls, &|row| {
        operation(left.short_decimal(row & masks.0)?, right.short_decimal(row & masks.1)?)
    })
}

/// `types` are those of the left operand and of the result.
fn apply(
    operator: Arithmetic,
    left: Value,
    right: Value,
    (left_type, ty): (DataType, DataType),
) -> Result<Value> {
    let out_of_range = || input::out_of_range(if ty.is_timestamp() { DataType::Timestamp } else { ty });
    let signed = |span: Interval| if operator == Subtract { span.negated() } else { Some(span) };
    let result = match (left, right) {
        (Value::Null, _) | (_, Value::Null) => Some(Value::Null),
        (Value::Int(left), Value::Int(right)) => {
            Some(Value::integer(integers(operator, left.into(), right.into())?, ty)?)
        }
        (Value::Float(left), Value::Float(right)) => Some(Value::Float(floats(operator, left, right, ty)?)),
        (Value::Decimal(left), Value::Decimal(right)) => Some(Value::Decimal(match operator {
            Add => numeric::add(&left, &right),
            Subtract => numeric::add(&left, &-right),
            Multiply => numeric::multiply(&left, &right),
            Divide => numeric::divide(&left, &right),
            Modulo => numeric::remainder(&left, &right),
        }?)),
        (Value::Date(endless @ (i32::MIN | i32::MAX)), Value::Int(_)) => Some(Value::Date(endless)),
        (Value::Date(date), Value::Int(days)) => {
            calendar::finite_date(integers(operator, date.into(), days.into())? as i64).map(Value::Date)
        }
        (Value::Date(i32::MIN | i32::MAX), Value::Date(_))
        | (Value::Date(_), Value::Date(i32::MIN | i32::MAX)) => {
            return Err(Error::datetime_field_overflow("cannot subtract infinite dates"));
        }
        (Value::Date(end), Value::Date(start)) => end.checked_sub(start).map(|days| Value::Int(days.into())),
        (Value::Timestamp(time), Value::Interval(span)) if ty == DataType::Time => {
            signed(span).map(|span| Value::Timestamp(calendar::time_of(time + span.micros % calendar::DAY)))
        }
        (Value::Timestamp(start), Value::Interval(span)) => {
            signed(span).and_then(|span| calendar::add_interval(start, span)).map(Value::Timestamp)
        }
        (Value::Timestamp(end), Value::Timestamp(start)) if left_type == DataType::Time => {
            Some(Value::Interval(Interval::of_micros(end - start)))
        }
        (Value::Timestamp(end), Value::Timestamp(start)) => {
            calendar::difference(end, start).map(Value::Interval)
        }
        (Value::Interval(left), Value::Interval(right)) => {
            signed(right).and_then(|right| left.plus(right)).map(Value::Interval)
        }
        (Value::Interval(_), Value::Float(0.0)) if operator == Divide => {
            return Err(numeric::division_by_zero());
        }
        (Value::Interval(span), Value::Float(factor)) => span
            .scaled(|part| if operator == Divide { part / factor } else { part * factor })
            .map(Value::Interval),
        _ => return Err(Error::internal(format_args!("no {} yields {ty}", operator.symbol()))),
    };
    result.ok_or_else(out_of_range)
}

/// The operands come from 64 bits, so nothing overflows.
fn integers(operator: Arithmetic, left: i128, right: i128) -> Result<i128> {
    Ok(match operator {
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide | Modulo if right == 0 => return Err(numeric::division_by_zero()),
        Divide => left / right,
        Modulo => left % right,
    })
}

fn floats(operator: Arithmetic, left: f64, right: f64, ty: DataType) -> Result<f64> {
    let (exact, may_be_zero) = match operator {
        Add => (left + right, true),
        Subtract => (left - right, true),
        Multiply => (left * right, left == 0.0 || right == 0.0),
        Divide | Modulo if right == 0.0 && !left.is_nan() => return Err(numeric::division_by_zero()),
        Divide => (left / right, left == 0.0 || right.is_infinite()),
        Modulo => (left % right, true),
    };
    input::fit_float(exact, ty, left.is_infinite() || right.is_infinite(), may_be_zero)
}
