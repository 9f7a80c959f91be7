use super::Interval;
use bigdecimal::BigDecimal;
use std::cmp::Ordering;

/// One value, for literals and the edges of the engine. Loops over rows use columns instead.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Decimal(BigDecimal),
    Text(String),
    /// Days since 2000-01-01.
    Date(i32),
    /// Microseconds since 2000-01-01 00:00.
    Timestamp(i64),
    Interval(Interval),
    Uuid(u128),
}

impl Value {
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Orders two values of one type, with NULL last.
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Int(left), Self::Int(right)) | (Self::Timestamp(left), Self::Timestamp(right)) => {
                left.cmp(right)
            }
            (Self::Float(left), Self::Float(right)) => compare_floats(*left, *right),
            (Self::Decimal(left), Self::Decimal(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Date(left), Self::Date(right)) => left.cmp(right),
            (Self::Interval(left), Self::Interval(right)) => left.span().cmp(&right.span()),
            (Self::Uuid(left), Self::Uuid(right)) => left.cmp(right),
            _ => self.is_null().cmp(&other.is_null()),
        }
    }
}

/// NaN equals itself and is above every number; the two zeros are equal.
#[inline]
pub fn compare_floats(left: f64, right: f64) -> Ordering {
    left.partial_cmp(&right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
}
