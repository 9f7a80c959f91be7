//! Signs and rounding for a whole column. A value that would overflow or be an error leaves it to the row-wise code.

use crate::base::column::{Column, Data};
use crate::base::types::{DataType, SmallDecimal, Value};
use bigdecimal::RoundingMode;
use std::sync::Arc;

#[inline(never)]
fn each<T: Copy>(values: &[T], function: impl Fn(T) -> Option<T>) -> Option<Vec<T>> {
    let mut results = values.to_vec();
    for result in &mut results {
        *result = function(*result)?;
    }
    Some(results)
}

/// `-x`, or with `only_negatives` `abs(x)`.
pub(super) fn change_signs(arguments: &[Arc<Column>], only_negatives: bool) -> Option<Data> {
    let changed = move |value: i64| if only_negatives { value.checked_abs() } else { value.checked_neg() };
    Some(match &arguments.first()?.data {
        Data::I32(values) => Data::I32(each(values, |value| changed(value.into())?.try_into().ok())?),
        Data::I64(values) => Data::I64(each(values, changed)?),
        Data::Decimal(values) => {
            Data::Decimal(each(values, |value| SmallDecimal::new(changed(value.units())?, value.scale()))?)
        }
        _ => return None,
    })
}

/// For a function of doubles that never overflows.
pub(super) fn floats(arguments: &[Arc<Column>], function: impl Fn(f64) -> f64) -> Option<Data> {
    let Data::F64(values) = &arguments.first()?.data else { return None };
    each(values, |value| Some(function(value)).filter(|result| !result.is_nan())).map(Data::F64)
}

pub(super) fn round_decimals(arguments: &[Arc<Column>], _: DataType) -> Option<Data> {
    let places =
        arguments.get(1).map_or(Some(Value::Int(0)), |places| (places.len() == 1).then(|| places.value(0)));
    let Some(Value::Int(places)) = places else { return None };
    let (column, scale) = (arguments.first()?, u8::try_from(places).ok()?);
    match &column.data {
        Data::Decimal(values) => each(values, |value| value.rescaled(scale.into())).map(Data::Decimal),
        _ => Data::of_decimals(column.len(), None, &|row| {
            column.short_decimal(row)?.rounded(scale.into(), RoundingMode::HalfUp)
        }),
    }
}
