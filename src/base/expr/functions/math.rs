//! Signs, rounding, bits and trigonometry.

use super::math_in_bulk::{change_signs, floats, round_decimals};
use super::{Builtin, NUMERIC, Row, returning};
use crate::base::error::{Error, Result};
use crate::base::types::DataType::{BigInt, Double, Int, Real, SmallInt};
use crate::base::types::{Value, input, numeric};
use bigdecimal::RoundingMode::{self, Ceiling, Down, Floor, HalfUp};
use bigdecimal::Signed;
use std::f64::consts::PI;

pub(super) const FUNCTIONS: &[Builtin] = &[
    returning("-", &[SmallInt], SmallInt, |row| row.integer(-row.int(0))),
    returning("-", &[Int], Int, |row| row.integer(-row.int(0))).in_bulk(|x, _| change_signs(x, false)),
    returning("-", &[BigInt], BigInt, |row| row.integer(-i128::from(row.int(0))))
        .in_bulk(|x, _| change_signs(x, false)),
    returning("-", &[NUMERIC], NUMERIC, |row| Ok(Value::Decimal(-row.decimal(0))))
        .in_bulk(|x, _| change_signs(x, false)),
    returning("-", &[Real], Real, |row| float(row, |x| -x)),
    returning("-", &[Double], Double, |row| float(row, |x| -x)).in_bulk(|all, _| floats(all, |x| -x)),
    returning("abs", &[SmallInt], SmallInt, |row| row.integer(row.int(0).unsigned_abs())),
    returning("abs", &[Int], Int, |row| row.integer(row.int(0).unsigned_abs()))
        .in_bulk(|x, _| change_signs(x, true)),
    returning("abs", &[BigInt], BigInt, |row| row.integer(row.int(0).unsigned_abs()))
        .in_bulk(|x, _| change_signs(x, true)),
    returning("abs", &[NUMERIC], NUMERIC, |row| Ok(Value::Decimal(row.decimal(0).abs())))
        .in_bulk(|x, _| change_signs(x, true)),
    returning("abs", &[Real], Real, |row| float(row, f64::abs)),
    returning("abs", &[Double], Double, |row| float(row, f64::abs)).in_bulk(|all, _| floats(all, f64::abs)),
    returning("sign", &[NUMERIC], NUMERIC, |row| Ok(Value::Decimal(row.decimal(0).signum()))),
    returning("sign", &[Double], Double, |row| {
        float(row, |x| f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)))
    }),
    returning("round", &[NUMERIC, BigInt], NUMERIC, |row| round(row, HalfUp))
        .optional(1)
        .in_bulk(round_decimals),
    returning("round", &[Double], Double, |row| float(row, f64::round_ties_even))
        .in_bulk(|all, _| floats(all, f64::round_ties_even)),
    returning("trunc", &[NUMERIC, BigInt], NUMERIC, |row| round(row, Down)).optional(1),
    returning("trunc", &[Double], Double, |row| float(row, f64::trunc))
        .in_bulk(|all, _| floats(all, f64::trunc)),
    returning("ceil", &[NUMERIC], NUMERIC, |row| round(row, Ceiling)),
    returning("ceil", &[Double], Double, |row| float(row, f64::ceil))
        .in_bulk(|all, _| floats(all, f64::ceil)),
    returning("floor", &[NUMERIC], NUMERIC, |row| round(row, Floor)),
    returning("floor", &[Double], Double, |row| float(row, f64::floor))
        .in_bulk(|all, _| floats(all, f64::floor)),
    returning("scale", &[NUMERIC], Int, |row| Ok(Value::Int(row.decimal(0).fractional_digit_count()))),
    returning("trim_scale", &[NUMERIC], NUMERIC, |row| {
        numeric::checked(row.decimal(0).normalized()).map(Value::Decimal)
    }),
    returning("div", &[NUMERIC, NUMERIC], NUMERIC, |row| {
        numeric::divide_whole(&row.decimal(0), &row.decimal(1)).map(Value::Decimal)
    }),
    returning("gcd", &[Int, Int], Int, |row| row.integer(divisor(row))),
    returning("gcd", &[BigInt, BigInt], BigInt, |row| row.integer(divisor(row))),
    returning("lcm", &[Int, Int], Int, multiple),
    returning("lcm", &[BigInt, BigInt], BigInt, multiple),
    returning("width_bucket", &[Double, Double, Double, BigInt], Int, width_bucket),
    returning("&", &[Int, Int], Int, |row| Ok(Value::Int(row.int(0) & row.int(1)))),
    returning("&", &[BigInt, BigInt], BigInt, |row| Ok(Value::Int(row.int(0) & row.int(1)))),
    returning("|", &[Int, Int], Int, |row| Ok(Value::Int(row.int(0) | row.int(1)))),
    returning("|", &[BigInt, BigInt], BigInt, |row| Ok(Value::Int(row.int(0) | row.int(1)))),
    returning("#", &[Int, Int], Int, |row| Ok(Value::Int(row.int(0) ^ row.int(1)))),
    returning("#", &[BigInt, BigInt], BigInt, |row| Ok(Value::Int(row.int(0) ^ row.int(1)))),
    returning("~", &[Int], Int, |row| Ok(Value::Int(!row.int(0)))),
    returning("~", &[BigInt], BigInt, |row| Ok(Value::Int(!row.int(0)))),
    returning("<<", &[Int, BigInt], Int, |row| {
        row.integer((row.int(0) as i32).wrapping_shl(row.int(1) as u32))
    }),
    returning("<<", &[BigInt, BigInt], BigInt, |row| row.integer(row.int(0).wrapping_shl(row.int(1) as u32))),
    returning(">>", &[Int, BigInt], Int, |row| {
        row.integer((row.int(0) as i32).wrapping_shr(row.int(1) as u32))
    }),
    returning(">>", &[BigInt, BigInt], BigInt, |row| row.integer(row.int(0).wrapping_shr(row.int(1) as u32))),
    returning("pi", &[], Double, |_| Ok(Value::Float(PI))),
    returning("degrees", &[Double], Double, |row| float(row, |x| x / (PI / 180.0))),
    returning("radians", &[Double], Double, |row| float(row, |x| x * (PI / 180.0))),
    returning("sin", &[Double], Double, |row| float(row, libm::sin)),
    returning("cos", &[Double], Double, |row| float(row, libm::cos)),
    returning("tan", &[Double], Double, |row| float(row, libm::tan)),
    returning("sinh", &[Double], Double, |row| float(row, libm::sinh)),
    returning("cosh", &[Double], Double, |row| float(row, libm::cosh)),
    returning("tanh", &[Double], Double, |row| float(row, libm::tanh)),
    returning("asin", &[Double], Double, |row| float(row, libm::asin)),
    returning("acos", &[Double], Double, |row| float(row, libm::acos)),
    returning("atan", &[Double], Double, |row| float(row, libm::atan)),
    returning("atan2", &[Double, Double], Double, |row| {
        Ok(Value::Float(libm::atan2(row.float(0), row.float(1))))
    }),
];

/// Callers pass `libm`'s functions, which give the same bits in a native build as in wasm.
#[inline]
pub(super) fn float(row: &Row, function: fn(f64) -> f64) -> Result<Value> {
    let (argument, result) = (row.float(0), function(row.float(0)));
    if result.is_nan() && !argument.is_nan() {
        return Err(Error::numeric_value_out_of_range("input is out of range"));
    }
    input::fit_float(result, row.ty, argument.is_infinite(), true).map(Value::Float)
}

fn round(row: &Row, mode: RoundingMode) -> Result<Value> {
    numeric::checked(numeric::round(&row.decimal(0), row.int_or(1, 0), mode)).map(Value::Decimal)
}

fn divisor(row: &Row) -> u64 {
    let (mut left, mut right) = (row.int(0).unsigned_abs(), row.int(1).unsigned_abs());
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}

fn multiple(row: &Row) -> Result<Value> {
    row.integer((i128::from(row.int(0)) * i128::from(row.int(1))).abs() / i128::from(divisor(row).max(1)))
}

fn width_bucket(row: &Row) -> Result<Value> {
    let (value, low, high, buckets) = (row.float(0), row.float(1), row.float(2), row.int(3));
    if buckets <= 0 {
        return Err(Error::invalid_argument_for_width_bucket_function("count must be greater than zero"));
    }
    if low == high || value.is_nan() || !(high - low).is_finite() {
        return Err(Error::invalid_argument_for_width_bucket_function(
            "the bounds of width_bucket must be finite and differ",
        ));
    }
    let place = (buckets as f64 * (value - low) / (high - low)).floor();
    // Rounding must not carry a value that is short of the end beyond the last bucket.
    let is_short = (if low < high { value < high } else { value > high }) && !row.context.keeps_first_release;
    row.integer((place as i128).clamp(-1, i128::from(buckets) - i128::from(is_short)) + 1)
}
