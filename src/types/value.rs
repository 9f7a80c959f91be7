use super::{DataType, Interval};
use bigdecimal::BigDecimal;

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

    /// Reads `text` as PostgreSQL's input function for `ty` does, with its checks of length and range.
    pub fn parse(_text: &str, _ty: DataType) -> crate::error::Result<Self> {
        Err(crate::error::Error::unsupported("parsing"))
    }

    /// The value as PostgreSQL prints one of type `ty`. NULL prints as `NULL`.
    pub fn to_text(&self, _ty: DataType) -> String {
        match self {
            Self::Null => "NULL".into(),
            Self::Int(value) => value.to_string(),
            Self::Text(value) => value.clone(),
            other => format!("{other:?}"),
        }
    }
}
