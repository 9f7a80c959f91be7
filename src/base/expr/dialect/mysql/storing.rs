//! Storing a value in a column. In MySQL's strict mode, that forgives less than a query does.

use super::arithmetic::unrounded;
use super::calls::call;
use super::comparisons::label_of;
use super::convert::{
    self, Kind, is_lifted_text, is_null, quoted, to_decimal, to_document, to_exact, to_text, to_type,
    to_valid_datetime,
};
use super::dates::to_precision;
use crate::base::error::Result;
use crate::base::expr::functions::mysql;
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{Expr, ExprKind, Function};
use crate::base::types::WrittenType;
use crate::base::types::{DataType, Value};

/// The functions that forgive a bad value, each with its twin that does not.
const STRICT_TWINS: [(&str, &str); 7] = [
    ("/", "valid_quotient"),
    ("as_datetime", "valid_datetime"),
    ("as_decimal", "valid_decimal"),
    ("as_double", "valid_double"),
    ("as_integer", "valid_integer"),
    ("datetime_or_zero", "valid_datetime"),
    ("str_to_date", "valid_str_to_date"),
];

/// `value` as the column's type `ty`. What that cannot hold is an error.
pub fn convert(value: Expr, ty: DataType) -> Result<Expr> {
    let is_text = Kind::of(value.ty) == Kind::Text
        && !matches!(value.ty, DataType::Enum(_))
        && value.ty.set_labels().is_none();
    let converted = match ty {
        _ if value.ty == ty || is_null(&value) => value,
        DataType::Enum(definition) => match quoted(&value).and_then(|text| label_of(text, ty)) {
            Some(label) => label,
            None => with_labels("enum_label", value, &definition.labels)?,
        },
        DataType::Boolean if Kind::of(value.ty) == Kind::Number => call("as_boolean", vec![value])?,
        DataType::Boolean if Kind::of(value.ty) == Kind::Json => call("as_boolean", vec![to_exact(value)?])?,
        DataType::TimestampTz if is_text => typing::cast(value, ty, Coercion::Explicit)?,
        _ => match Kind::of(ty) {
            Kind::Text if value.ty == DataType::Real => to_text(convert::cast(value, DataType::Double)?)?,
            Kind::Text => to_text(unrounded(value))?,
            Kind::Moment => to_valid_datetime(value)?,
            // Text such as '3.7' is a number first, and then rounded.
            Kind::Number if is_text && ty.integer_range().is_some() && !is_lifted_text(&value) => {
                typing::cast(value, DataType::NUMERIC, Coercion::Explicit)?
            }
            Kind::Json if is_text => to_document(value)?,
            Kind::Bytes => to_type(value, ty)?,
            Kind::Duration if ty == DataType::Time && Kind::of(value.ty) == Kind::Text => {
                call("valid_time", vec![value])?
            }
            Kind::Duration if ty == DataType::Time => to_type(value, ty)?,
            _ if is_text && value.ty != DataType::Unknown => typing::cast(value, ty, Coercion::Explicit)?,
            Kind::Number if !is_text && matches!(ty, DataType::Decimal(_)) => to_decimal(unrounded(value))?,
            Kind::Number if !is_text => to_exact(unrounded(value))?,
            Kind::Duration if Kind::of(value.ty) == Kind::Number => to_type(value, ty)?,
            _ => value,
        },
    };
    convert::cast(converted, ty)
}

/// `value`, in which a conversion that would lose something is an error.
pub fn strictly(mut value: Expr) -> Expr {
    value.rewrite(&mut make_strict);
    value
}

/// The tests that may now fail go last, so that they meet only the rows which the others leave.
pub fn strict_condition(condition: Expr) -> Expr {
    let is_safe = |test: &Expr| strictly(test.clone()) == *test;
    if is_safe(&condition) {
        return condition;
    }
    let (safe, failing): (Vec<_>, Vec<_>) = condition.into_conjuncts().into_iter().partition(is_safe);
    Expr::all(safe.into_iter().chain(failing.into_iter().map(strictly)).collect())
}

pub fn without_zero_date(stored: Expr) -> Result<Expr> {
    if Kind::of(stored.ty) == Kind::Moment && !is_null(&stored) {
        call("not_zero_date", vec![stored])
    } else {
        Ok(stored)
    }
}

fn make_strict(expr: &mut Expr) {
    if let ExprKind::Call(Function::Builtin(form), _) = &mut expr.kind
        && let Some((_, strict)) = STRICT_TWINS.iter().find(|(name, _)| *name == form.name)
        && let Some(twin) = mysql::all().find(|form| form.name == *strict)
    {
        *form = twin;
    }
}

pub fn with_labels(function: &str, value: Expr, labels: &[String]) -> Result<Expr> {
    call(function, std::iter::once(value).chain(labels.iter().map(Expr::text)).collect())
}

/// Holds `value`, which has its column's type, to what that type as it was `written` says beyond it.
pub fn fit(value: Expr, written: &WrittenType) -> Result<Expr> {
    let (ty, length) = (value.ty, written.length);
    let length_or = |usual: u32| Expr::integer(length.unwrap_or(usual).into());
    let fitted = match (written.first_word(), ty) {
        _ if is_null(&value) => value,
        _ if let Some(labels) = ty.set_labels() => with_labels("set_labels", value, labels)?,
        ("bit", _) if ty.is_number() => call("within_bits", vec![value, length_or(1)])?,
        ("binary", DataType::Bytea) => call("within_bytes", vec![value, length_or(1), length_or(1)])?,
        ("varbinary", DataType::Bytea) => {
            call("within_bytes", vec![value, Expr::integer(0), length_or(u32::MAX)])?
        }
        ("tinytext", _) => call("within_text_bytes", vec![value, Expr::integer(255)])?,
        ("year", _) => call("valid_year", vec![value])?,
        // WITHOUT TIME ZONE names PostgreSQL's type, which has any year.
        ("timestamp", DataType::Datetime(_)) if !written.says("zone") => match value.as_literal() {
            Some(Value::Timestamp(moment)) if mysql::fits_timestamp(*moment) => value,
            _ => call("valid_timestamp", vec![value])?,
        },
        ("time", DataType::Time) => to_precision(value, length)?,
        _ if ty.integer_range().is_none() && ty.is_number() && written.says("unsigned") => {
            call("not_negative", vec![value])?
        }
        _ => value,
    };
    convert::cast(fitted, ty)
}
