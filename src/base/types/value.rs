use super::{DataType, Interval, Network, array, json};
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

    /// Whether no expression can tell the two apart. NaN is identical to itself, but 1.0 is not to 1.00.
    pub fn is_identical_to(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Float(left), Self::Float(right)) => left.to_bits() == right.to_bits(),
            (Self::Decimal(left), Self::Decimal(right)) => {
                left.fractional_digit_count() == right.fractional_digit_count() && left == right
            }
            _ => self == other,
        }
    }

    /// Orders two values of type `ty`, with NULL last.
    pub fn compare(&self, other: &Self, ty: DataType) -> Ordering {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Int(left), Self::Int(right)) | (Self::Timestamp(left), Self::Timestamp(right)) => {
                left.cmp(right)
            }
            (Self::Float(left), Self::Float(right)) => compare_floats(*left, *right),
            (Self::Decimal(left), Self::Decimal(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) => compare_texts(left, right, ty),
            (Self::Date(left), Self::Date(right)) => left.cmp(right),
            (Self::Interval(left), Self::Interval(right)) => left.span().cmp(&right.span()),
            (Self::Uuid(left), Self::Uuid(right)) => left.cmp(right),
            _ => self.is_null().cmp(&other.is_null()),
        }
    }
}

/// Orders the values that are written as text, not all of which sort as text.
pub fn compare_texts(left: &str, right: &str, ty: DataType) -> Ordering {
    let by_parts = match ty {
        _ if std::ptr::eq(left, right) || left == right => Ordering::Equal,
        DataType::Collated(_, collation) => return collation.compare(left, right),
        DataType::Enum(definition) => definition.position(left).cmp(&definition.position(right)),
        DataType::Array(element) => array::compare(left, right, *element),
        // In PostgreSQL an empty array, alone, sorts before everything.
        DataType::Jsonb => (right == "[]").cmp(&(left == "[]")).then_with(|| json::compare(left, right)),
        DataType::Inet | DataType::Cidr => Network::parse(left).cmp(&Network::parse(right)),
        _ => Ordering::Equal,
    };
    if ty.has_several_spellings() { by_parts } else { by_parts.then_with(|| left.cmp(right)) }
}

/// Appends the one spelling that stands for all the values equal to `text`. Hashes are taken of that.
pub fn write_comparison_key(text: &str, ty: DataType, key: &mut String) {
    match ty {
        DataType::Collated(_, collation) => key.extend(collation.key(text)),
        DataType::Jsonb => json::write_without_trailing_zeros(text, key),
        DataType::Array(&element) => {
            let plainest = |value| match value {
                Value::Float(number) => Value::Float(number + 0.0),
                Value::Decimal(number) => Value::Text(number.normalized().to_plain_string()),
                Value::Interval(interval) => Value::Text(interval.span().to_string()),
                Value::Text(text) => {
                    let mut key = String::new();
                    write_comparison_key(&text, element, &mut key);
                    Value::Text(key)
                }
                other => other,
            };
            let elements: Vec<_> =
                array::parse(text, element).unwrap_or_default().into_iter().map(plainest).collect();
            key.push_str(&array::to_text(
                &elements,
                if element.is_float() { element } else { DataType::Text },
            ));
        }
        _ => key.push_str(text),
    }
}

/// NaN equals itself and is above every number; the two zeros are equal.
#[inline]
pub fn compare_floats(left: f64, right: f64) -> Ordering {
    left.partial_cmp(&right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
}
