//! Decimals of any size, with the result scales that PostgreSQL picks.

use super::input::invalid;
use super::{DataType, ShortNumeric, SmallDecimal};
use crate::base::error::{Error, Result};
use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive, Zero};

/// On either side of the point. Fewer than PostgreSQL's, so that one value cannot stall a tab.
pub const MAX_DIGITS: i64 = 1000;
/// A quotient or a root keeps at least this many significant digits.
pub const MIN_SIGNIFICANT_DIGITS: i64 = 16;

pub fn division_by_zero() -> Error {
    Error::division_by_zero("division by zero")
}

pub fn negative_root() -> Error {
    Error::invalid_argument_for_power_function("cannot take square root of a negative number")
}

pub fn overflow() -> Error {
    Error::numeric_value_out_of_range("value overflows numeric format")
        .with_detail(format!("A numeric has at most {MAX_DIGITS} digits before the point."))
}

pub fn parse(text: &str) -> Result<BigDecimal> {
    let trimmed = text.trim_ascii();
    if let Some(small) = SmallDecimal::parse(trimmed) {
        return Ok(small.to_big());
    }
    // A float has the same grammar, and `BigDecimal` alone would let more through.
    if trimmed.parse::<f64>().is_err() {
        return Err(invalid(DataType::NUMERIC, text));
    }
    if !trimmed.bytes().any(|byte| byte.is_ascii_digit()) {
        return Err(Error::unsupported(format_args!("the numeric value \"{trimmed}\""))
            .with_hint("Use double precision, which has NaN and the infinities."));
    }
    let value = Some(trimmed).filter(|text| text.len() as i64 <= 4 * MAX_DIGITS);
    let value = value.and_then(|text| text.parse::<BigDecimal>().ok());
    let value = value.filter(|value| (-MAX_DIGITS..=MAX_DIGITS).contains(&value.fractional_digit_count()));
    checked(value.ok_or_else(overflow)?)
}

/// Refuses a value that is too large, and brings its scale within bounds.
pub fn checked(value: BigDecimal) -> Result<BigDecimal> {
    match value.fractional_digit_count() {
        _ if whole_digits(&value) > MAX_DIGITS => Err(overflow()),
        0..=MAX_DIGITS => Ok(value),
        scale => Ok(round(&value, scale.clamp(0, MAX_DIGITS), RoundingMode::HalfUp)),
    }
}

pub fn digits(value: &BigDecimal) -> u64 {
    ShortNumeric::of(value).map_or_else(|| value.digits(), ShortNumeric::digits)
}

/// How many digits stand before the point; negative for the zeros that follow it.
pub fn whole_digits(value: &BigDecimal) -> i64 {
    if value.is_zero() { 0 } else { digits(value) as i64 - value.fractional_digit_count() }
}

/// A negative `scale` rounds to tens, hundreds and so on.
pub fn round(value: &BigDecimal, scale: i64, mode: RoundingMode) -> BigDecimal {
    let scale = scale.clamp(-MAX_DIGITS - 1, MAX_DIGITS);
    let short = ShortNumeric::of(value).and_then(|value| value.rounded(scale, mode));
    let rounded = short.map_or_else(|| value.with_scale_round(scale, mode), ShortNumeric::to_big);
    if scale < 0 { rounded.with_scale(0) } else { rounded }
}

/// The value as a `numeric(precision, scale)`.
pub fn constrain(value: &BigDecimal, (precision, scale): (u16, u16)) -> Result<BigDecimal> {
    let rounded = round(value, scale.into(), RoundingMode::HalfUp);
    let whole = i64::from(precision) - i64::from(scale);
    if rounded.is_zero() || whole_digits(&rounded) <= whole {
        return Ok(rounded);
    }
    let limit = if whole == 0 { "1".into() } else { format!("10^{whole}") };
    Err(Error::numeric_value_out_of_range("numeric field overflow").with_detail(format!(
        "A field with precision {precision}, scale {scale} must round to an absolute value less than {limit}."
    )))
}

fn power_of_ten(exponent: i64) -> BigInt {
    BigInt::from(10).pow(exponent.max(0) as u32)
}

fn both_short(left: &BigDecimal, right: &BigDecimal) -> Option<(ShortNumeric, ShortNumeric)> {
    ShortNumeric::of(left).zip(ShortNumeric::of(right))
}

/// The units of both at the larger of their scales, and that scale.
fn aligned(left: &BigDecimal, right: &BigDecimal) -> (BigInt, BigInt, i64) {
    let scale = left.fractional_digit_count().max(right.fractional_digit_count());
    let units = |value: &BigDecimal| value.with_scale(scale).into_bigint_and_scale().0;
    (units(left), units(right), scale)
}

// `BigDecimal`'s own operators take short cuts for 0 and 1 that lose the scale.

pub fn add(left: &BigDecimal, right: &BigDecimal) -> Result<BigDecimal> {
    checked(exact_sum(left, right))
}

/// For running sums, whose size is checked once at the end.
pub fn exact_sum(left: &BigDecimal, right: &BigDecimal) -> BigDecimal {
    if let Some(sum) = both_short(left, right).and_then(|(left, right)| left.plus(right)) {
        return sum.to_big();
    }
    let (left, right, scale) = aligned(left, right);
    BigDecimal::new(left + right, scale)
}

pub fn multiply(left: &BigDecimal, right: &BigDecimal) -> Result<BigDecimal> {
    let ((left, left_scale), (right, right_scale)) =
        (left.as_bigint_and_scale(), right.as_bigint_and_scale());
    checked(BigDecimal::new(&*left * &*right, left_scale + right_scale))
}

pub fn remainder(left: &BigDecimal, right: &BigDecimal) -> Result<BigDecimal> {
    let (left, right, scale) = aligned(left, right);
    if right.is_zero() { Err(division_by_zero()) } else { Ok(BigDecimal::new(left % right, scale)) }
}

/// The quotient without its fraction.
pub fn divide_whole(left: &BigDecimal, right: &BigDecimal) -> Result<BigDecimal> {
    let (left, right, _) = aligned(left, right);
    if right.is_zero() { Err(division_by_zero()) } else { checked(BigDecimal::new(left / right, 0)) }
}

pub fn divide(left: &BigDecimal, right: &BigDecimal) -> Result<BigDecimal> {
    let operand_scale = left.fractional_digit_count().max(right.fractional_digit_count());
    checked(quotient(
        left,
        right,
        quotient_scale((leading_group(left), leading_group(right)), operand_scale),
    )?)
}

/// From the leading groups of the dividend and the divisor, and the larger of their scales.
#[inline(always)]
pub(super) fn quotient_scale(groups: ((i64, i64), (i64, i64)), operand_scale: i64) -> i64 {
    let ((left_weight, left_group), (right_weight, right_group)) = groups;
    let weight = left_weight - right_weight - i64::from(left_group <= right_group);
    (MIN_SIGNIFICANT_DIGITS - 4 * weight).max(operand_scale).min(MAX_DIGITS)
}

/// Rounded to `scale`, and not checked for size.
pub fn quotient(left: &BigDecimal, right: &BigDecimal, scale: i64) -> Result<BigDecimal> {
    if let Some(quotient) = both_short(left, right).and_then(|(left, right)| left.over(right, scale))
        && scale >= 0
    {
        return Ok(quotient.to_big());
    }
    let (dividend, divisor, _) = aligned(left, right);
    if divisor.is_zero() {
        return Err(division_by_zero());
    }
    let doubled: BigInt = dividend * power_of_ten(scale) * 2 / divisor;
    Ok(BigDecimal::new((doubled.signum() + doubled) / 2, scale))
}

pub fn square_root(value: &BigDecimal) -> Result<BigDecimal> {
    if value.is_negative() {
        return Err(negative_root());
    }
    let scale = MIN_SIGNIFICANT_DIGITS - (2 * leading_group(value).0 + 1);
    Ok(square_root_to_scale(value, scale.max(value.fractional_digit_count()).min(MAX_DIGITS)))
}

pub fn square_root_to_scale(value: &BigDecimal, scale: i64) -> BigDecimal {
    let root = value.abs().with_scale(2 * scale + 2).into_bigint_and_scale().0.sqrt();
    BigDecimal::new((root + 5) / 10, scale)
}

/// PostgreSQL holds digits in groups of four, and sizes results by the first group's place and value.
fn leading_group(value: &BigDecimal) -> (i64, i64) {
    if let Some(group) = ShortNumeric::of(value).and_then(ShortNumeric::leading_group) {
        return group;
    }
    let weight = (whole_digits(value) - 1).div_euclid(4);
    let (units, scale) = value.as_bigint_and_scale();
    let shift = scale + 4 * weight;
    (weight, (units.abs() * power_of_ten(-shift) / power_of_ten(shift)).to_i64().unwrap_or(0))
}

/// The digits that a float of type `ty` is sure to have right.
fn sure_digits(value: f64, ty: DataType) -> String {
    let decimals = if ty == DataType::Real { f32::DIGITS } else { f64::DIGITS } as usize - 1;
    format!("{value:.decimals$e}")
}

pub fn short_from_float(value: f64, ty: DataType) -> Option<ShortNumeric> {
    ShortNumeric::of_float_text(&sure_digits(value, ty))
}

pub fn from_float(value: f64, ty: DataType) -> Result<BigDecimal> {
    match short_from_float(value, ty) {
        Some(short) => Ok(short.to_big()),
        None => checked(parse(&sure_digits(value, ty))?.normalized()),
    }
}

pub fn to_float(value: &BigDecimal) -> f64 {
    let quick = SmallDecimal::from_big(value).and_then(SmallDecimal::to_f64);
    quick.unwrap_or_else(|| value.to_plain_string().parse().unwrap_or(f64::NAN))
}
