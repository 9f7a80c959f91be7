//! Conversions between types: typed loops for the common ones, and a value at a time for the rest.

use super::EvalContext;
use crate::base::column::{Column, Data, Strings};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, ExprKind, Function};
use crate::base::types::json::Json;
use crate::base::types::{
    DataType, Interval, Network, ShortNumeric, SmallDecimal, Value, array, as_first_release_read, calendar,
    input, numeric, relative_moment,
};
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};
use hashbrown::HashMap;
use std::sync::Arc;

/// Whether the cast leaves the data as it is.
fn only_relabels(from: DataType, to: DataType) -> bool {
    from.widens_to(to) && (to != DataType::BigInt || from.base() == to)
}

pub(super) fn without_relabeling(expr: &Expr) -> &Expr {
    match (&expr.kind, expr.arguments()) {
        (ExprKind::Call(Function::Cast { .. }, _), [inner]) if only_relabels(inner.ty, expr.ty) => {
            without_relabeling(inner)
        }
        _ => expr,
    }
}

pub(super) fn cast(
    column: Arc<Column>,
    to: DataType,
    explicit: bool,
    context: &EvalContext,
) -> Result<Column> {
    let from = column.ty;
    // A change of collation leaves the data too, but a comparison has to see it.
    if only_relabels(from, to) || from.is_text() && only_relabels(from.base(), to.base()) {
        return Ok(Column { ty: to, ..Arc::unwrap_or_clone(column) });
    }
    if let Some(data) = typed_loop(&column, to) {
        return Ok(Column { ty: to, data, nulls: column.nulls.clone() });
    }
    let (mut result, mut printed) = (Column::empty(to), String::new());
    // A column of dates has few different ones.
    let mut printed_dates = HashMap::new();
    for row in 0..column.len() {
        match &column.data {
            _ if column.is_null(row) => result.push(&Value::Null),
            Data::Text(texts) if from.is_text() || from == DataType::Unknown => {
                let text = input::fit_text(texts.get(row), to, explicit)?;
                let respelt = context.keeps_first_release.then(|| as_first_release_read(text, to)).flatten();
                let text = respelt.as_deref().unwrap_or(text);
                match to.is_moment().then(|| relative_moment(text, context.now)).flatten() {
                    Some(moment) => {
                        result.push(&cast_value(&Value::Timestamp(moment), DataType::TimestampTz, to, true)?)
                    }
                    None => result.push_text(text)?,
                }
            }
            Data::I32(dates) if from == DataType::Date && to.is_text() => {
                let text = printed_dates.entry(dates[row]).or_insert_with(|| column.value(row).to_text(from));
                result.push_text(input::fit_text(text, to, explicit)?)?;
            }
            _ if to.is_text() && from != DataType::Inet => {
                printed.clear();
                column.write_text(row, &mut printed);
                result.push_text(input::fit_text(&printed, to, explicit)?)?;
            }
            _ => result.push(&cast_value(&column.value(row), from, to, explicit)?),
        }
    }
    Ok(result)
}

/// Converts each value, unless that fails for one that is not NULL.
#[inline(never)]
fn map<A: Copy, T: Default>(
    values: &[A],
    nulls: Option<&[bool]>,
    convert: impl Fn(A) -> Option<T>,
) -> Option<Vec<T>> {
    let mut failed = false;
    let results = values.iter().map(|&value| {
        let result = convert(value);
        failed |= result.is_none();
        result.unwrap_or_default()
    });
    let results = results.collect();
    (!failed || nulls?.iter().zip(values).all(|(&null, &value)| null || convert(value).is_some()))
        .then_some(results)
}

fn typed_loop(column: &Column, to: DataType) -> Option<Data> {
    let (from, nulls) = (column.ty, column.nulls.as_deref());
    Some(match (&column.data, to) {
        (Data::I32(dates), _) if from == DataType::Date && to.is_timestamp() => {
            Data::I64(dates.iter().map(|&date| calendar::midnight(date)).collect())
        }
        (Data::I64(moments), DataType::Date) => {
            Data::I32(moments.iter().map(|&moment| calendar::date_of(moment)).collect())
        }
        (Data::I32(_) | Data::I64(_), DataType::Text) if from.is_integer() => {
            let mut texts = Strings::with_capacity(column.len(), 8 * column.len());
            for row in 0..column.len() {
                texts.push_with(|out| {
                    if !column.is_null(row) {
                        column.write_text(row, out)
                    }
                });
            }
            Data::Text(texts)
        }
        (Data::I32(values), _) if from.is_integer() => {
            from_integers(values.iter().map(|&value| value.into()).collect(), nulls, to)?
        }
        (Data::I64(values), _) if from.is_integer() => from_integers(values.clone(), nulls, to)?,
        (Data::F64(values), _) if to.is_integer() => {
            let rounded =
                map(values, nulls, |value| (value.abs() < 9e18).then(|| value.round_ties_even() as i64))?;
            from_integers(rounded, nulls, to)?
        }
        (Data::F64(values), DataType::Decimal(None)) if from == DataType::Double => {
            Data::of_decimals(values.len(), nulls, &|row| {
                ShortNumeric::of_round_float(values[row])
                    .or_else(|| numeric::short_from_float(values[row], from))
            })?
        }
        (Data::Decimal(values), _) if to.is_integer() => {
            from_integers(map(values, nulls, |value| value.units_at(0))?, nulls, to)?
        }
        (Data::Decimal(values), DataType::Double) => Data::F64(map(values, nulls, SmallDecimal::to_f64)?),
        (Data::Decimal(values), DataType::Decimal(Some(limits))) => {
            Data::Decimal(map(values, nulls, |value| value.constrained(limits))?)
        }
        (Data::WideDecimal(values), DataType::Decimal(Some((precision, scale)))) => {
            Data::of_decimals(values.len(), nulls, &|row| {
                let rounded = values[row].short()?.rounded(scale.into(), RoundingMode::HalfUp);
                rounded.filter(|rounded| rounded.digits() <= u64::from(precision))
            })?
        }
        _ => return None,
    })
}

fn from_integers(values: Vec<i64>, nulls: Option<&[bool]>, to: DataType) -> Option<Data> {
    let (least, greatest) = to.integer_range().unwrap_or((i128::MIN, i128::MAX));
    let range = least.max(i64::MIN.into()) as i64..=greatest.min(i64::MAX.into()) as i64;
    let fits = |value: i64| range.contains(&value).then_some(value);
    Some(match (to, to.base()) {
        (DataType::BigInt, _) => Data::I64(values),
        (_, DataType::BigInt) => Data::I64(map(&values, nulls, fits)?),
        (_, DataType::SmallInt | DataType::Int) => {
            Data::I32(map(&values, nulls, |value| Some(fits(value)? as i32))?)
        }
        (DataType::Decimal(Some(limits)), _) => {
            Data::Decimal(map(&values, nulls, |value| SmallDecimal::new(value, 0)?.constrained(limits))?)
        }
        (_, DataType::Decimal(_)) => {
            Data::Decimal(map(&values, nulls, |value| SmallDecimal::new(fits(value)?, 0))?)
        }
        (DataType::Double, _) => Data::F64(values.into_iter().map(|value| value as f64).collect()),
        _ => return None,
    })
}

/// Converts one value between two types that typing allows.
pub fn cast_value(value: &Value, from: DataType, to: DataType, explicit: bool) -> Result<Value> {
    let from_text = |text: &str| Value::parse(input::fit_text(text, to, explicit)?, to);
    Ok(match (value, to) {
        (Value::Null, _) => Value::Null,
        _ if from == to => value.clone(),
        (Value::Text(text), DataType::Array(&element)) if let DataType::Array(&source) = from => {
            let items = array::parse(text, source)?
                .into_iter()
                .map(|item| cast_value(&item, source, element, explicit));
            Value::Text(array::to_text(&items.collect::<Result<Vec<_>>>()?, element))
        }
        (Value::Text(text), _)
            if from == DataType::Inet
                && let Some(network) = Network::parse(text) =>
        {
            let network = if to == DataType::Cidr { network.masked() } else { network };
            from_text(&format!("{}/{}", network.address, network.prefix))?
        }
        (Value::Text(text), _) if from == DataType::Jsonb && (to.is_number() || to == DataType::Boolean) => {
            match Json::open(text) {
                Json::Number(digits) if to.is_number() => from_decimal(&numeric::parse(digits)?, to)?,
                Json::Null => Value::Null,
                Json::Boolean(truth) if to == DataType::Boolean => Value::Bool(truth),
                other => {
                    return Err(Error::invalid_parameter_value(format!(
                        "cannot cast jsonb {} to type {to}",
                        other.kind()
                    )));
                }
            }
        }
        (Value::Text(text), _) => from_text(text)?,
        _ if to.is_text() || matches!(to, DataType::Opaque(_)) => from_text(&value.to_text(from))?,
        (Value::Bool(truth), _) => Value::integer((*truth).into(), to)?,
        (Value::Int(number), DataType::Boolean) => Value::Bool(*number != 0),
        (Value::Int(number), _) if to.integer_range().is_some() => Value::integer((*number).into(), to)?,
        (Value::Int(number), _) => from_decimal(&(*number).into(), to)?,
        (Value::Decimal(number), _) => from_decimal(number, to)?,
        (Value::Float(number), DataType::Decimal(_)) => {
            from_decimal(&numeric::from_float(*number, from)?, to)?
        }
        (Value::Float(number), DataType::Real | DataType::Double) => {
            Value::Float(input::fit_float(*number, to, number.is_infinite(), *number == 0.0)?)
        }
        (Value::Float(number), _) => {
            Value::integer(number.round_ties_even().to_i128().unwrap_or(i128::MAX), to)?
        }
        (Value::Date(days), _) => Value::Timestamp(calendar::midnight(*days)),
        (Value::Timestamp(moment), DataType::Date) => Value::Date(calendar::date_of(*moment)),
        (Value::Timestamp(time), DataType::Interval) => Value::Interval(Interval::of_micros(*time)),
        (Value::Timestamp(micros) | Value::Interval(Interval { micros, .. }), DataType::Time) => {
            Value::Timestamp(calendar::time_of(*micros))
        }
        (Value::Timestamp(_), DataType::Timestamp | DataType::TimestampTz) => value.clone(),
        (Value::Timestamp(moment), DataType::Datetime(decimals)) => {
            Value::Timestamp(calendar::rounded(*moment, decimals))
        }
        _ => return Err(Error::cannot_coerce(format!("cannot cast type {from} to {to}"))),
    })
}

fn from_decimal(number: &BigDecimal, to: DataType) -> Result<Value> {
    match to {
        DataType::Decimal(None) => Ok(Value::Decimal(number.clone())),
        DataType::Decimal(Some(limits)) => numeric::constrain(number, limits).map(Value::Decimal),
        DataType::Real | DataType::Double => Value::parse(&number.to_plain_string(), to),
        _ => {
            Value::integer(numeric::round(number, 0, RoundingMode::HalfUp).to_i128().unwrap_or(i128::MAX), to)
        }
    }
}
