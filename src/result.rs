//! What a statement returns.

use crate::error::Error;
use crate::trace::Trace;
use crate::types::{DataType, Value};
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct StatementResult {
    pub columns: Vec<ResultColumn>,
    pub rows: Vec<Vec<Cell>>,
    /// The rows that the statement yielded, which is more than `rows` holds if the caller set a cap.
    pub row_count: u64,
    /// The rows that a write changed.
    pub affected: Option<u64>,
    pub notices: Vec<String>,
    pub error: Option<Error>,
    pub trace: Trace,
    /// The kind of statement, such as `SELECT` or `CREATE TABLE`.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct ResultColumn {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
}

/// A value as callers see it. Decimals, dates and the like are their SQL text.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(untagged)]
pub enum Cell {
    Null,
    Bool(bool),
    Int(#[tsify(type = "number | bigint")] i64),
    Float(f64),
    Text(String),
}

impl Cell {
    pub(crate) fn new(value: Value, ty: DataType) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Int(value) => Self::Int(value),
            Value::Float(value) if ty == DataType::Double && value.is_finite() => Self::Float(value),
            // Going through its text keeps a real's 0.1 from showing as 0.10000000149011612.
            Value::Float(value) if value.is_finite() => {
                Self::Float((value as f32).to_string().parse().unwrap_or(value))
            }
            other => Self::Text(other.to_text(ty)),
        }
    }
}
