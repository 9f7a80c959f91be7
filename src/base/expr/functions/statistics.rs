//! The last step of the statistical aggregates, whose sums can be gathered from shards.

use super::{Builtin, NUMERIC, Row, returning};
use crate::base::column::{Column, Data};
use crate::base::error::Result;
use crate::base::types::DataType::{self, BigInt, Double};
use crate::base::types::{ShortNumeric, Value, numeric};
use bigdecimal::{BigDecimal, Signed};
use std::sync::Arc;

/// The count, the sum and the sum of squares.
const ONE_VARIABLE: &[DataType] = &[BigInt, NUMERIC, NUMERIC];
/// The count, the sums of x and of y, and the sum of their products.
const TWO_VARIABLES: &[DataType] = &[BigInt, NUMERIC, NUMERIC, NUMERIC];

pub(super) const FUNCTIONS: &[Builtin] = &[
    returning("exact_if_finite", &[Double], NUMERIC, exact_if_finite).in_bulk(all_exact),
    returning("var_pop_from_sums", ONE_VARIABLE, NUMERIC, |row| spread(row, 0, false)),
    returning("var_samp_from_sums", ONE_VARIABLE, NUMERIC, |row| spread(row, 1, false)),
    returning("stddev_pop_from_sums", ONE_VARIABLE, NUMERIC, |row| spread(row, 0, true)),
    returning("stddev_samp_from_sums", ONE_VARIABLE, NUMERIC, |row| spread(row, 1, true)),
    returning("covar_pop_from_sums", TWO_VARIABLES, Double, |row| covariance(row, 0)),
    returning("covar_samp_from_sums", TWO_VARIABLES, Double, |row| covariance(row, 1)),
    // The sums of the squares of x and of y follow.
    returning("corr_from_sums", &[BigInt, NUMERIC, NUMERIC, NUMERIC, NUMERIC, NUMERIC], Double, correlation),
];

/// A float with all of its digits, where a cast keeps 15. What is not finite counts as 0.
fn exact_if_finite(row: &Row) -> Result<Value> {
    let value = Some(row.float(0)).filter(|value| value.is_finite()).unwrap_or(0.0);
    numeric::parse(&format!("{value:e}")).map(Value::Decimal)
}

fn all_exact(arguments: &[Arc<Column>], _: DataType) -> Option<Data> {
    let column = arguments.first()?;
    let Data::F64(values) = &column.data else { return None };
    Data::of_decimals(values.len(), column.nulls.as_deref(), &|row| {
        ShortNumeric::of_round_float(values[row])
            .or_else(|| ShortNumeric::of_float_text(zmij::Buffer::new().format(values[row])))
    })
}

/// `n Σxy − Σx Σy`, from the arguments at these places.
fn comoment(row: &Row, x: usize, y: usize, products: usize) -> Result<BigDecimal> {
    let scaled = numeric::multiply(&row.int(0).into(), &row.decimal(products))?;
    numeric::add(&scaled, &-numeric::multiply(&row.decimal(x), &row.decimal(y))?)
}

/// What a comoment is divided by. A sample loses one degree of freedom, and may have none left.
fn divisor(row: &Row, lost: i64) -> Option<i128> {
    (row.int(0) > lost).then(|| i128::from(row.int(0)) * i128::from(row.int(0) - lost))
}

fn spread(row: &Row, lost: i64, take_root: bool) -> Result<Value> {
    let (Some(divisor), moment) = (divisor(row, lost), comoment(row, 1, 1, 2)?) else {
        return Ok(Value::Null);
    };
    if !moment.is_positive() {
        return Ok(Value::Int(0));
    }
    let variance = numeric::divide(&moment, &divisor.into())?;
    let scale = variance.fractional_digit_count();
    Ok(Value::Decimal(if take_root { numeric::square_root_to_scale(&variance, scale) } else { variance }))
}

fn covariance(row: &Row, lost: i64) -> Result<Value> {
    let moment = numeric::to_float(&comoment(row, 1, 2, 3)?);
    Ok(divisor(row, lost).map_or(Value::Null, |divisor| Value::Float(moment / divisor as f64)))
}

fn correlation(row: &Row) -> Result<Value> {
    let moment = |x, y, products| comoment(row, x, y, products).map(|moment| numeric::to_float(&moment));
    let spread = (moment(1, 1, 4)? * moment(2, 2, 5)?).sqrt();
    Ok(if spread > 0.0 { Value::Float(moment(1, 2, 3)? / spread) } else { Value::Null })
}
