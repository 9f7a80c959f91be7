//! Evaluates an expression over a whole batch.

use super::{Expr, Field};
use crate::column::{Batch, Column};
use crate::error::{Error, Result};
use crate::runtime::Runtime;
use crate::types::Value;
use std::sync::Arc;

/// What a value may depend on besides its row.
#[derive(Clone)]
pub struct EvalContext {
    /// When the statement began, as a timestamp. A workspace records it, so that a replay agrees.
    pub now: i64,
    pub seed: u64,
    /// Tells this statement's generated values from another's.
    pub statement: u64,
    pub runtime: Runtime,
}

/// The value of `expr` for each row of `batch`, whose columns are `fields`.
pub fn evaluate(
    _expr: &Expr,
    _fields: &[Field],
    _batch: &Batch,
    _context: &EvalContext,
) -> Result<Arc<Column>> {
    Err(Error::unsupported("evaluation"))
}

/// The rows of `batch`, ascending, for which all of `predicates` are true.
pub fn select_rows(
    _predicates: &[Expr],
    _fields: &[Field],
    _batch: &Batch,
    _context: &EvalContext,
) -> Result<Vec<u32>> {
    Err(Error::unsupported("evaluation"))
}

/// The value of an expression that reads no column.
pub fn evaluate_constant(expr: &Expr, context: &EvalContext) -> Result<Value> {
    Ok(evaluate(expr, &[], &Batch::new([], 1), context)?.value(0))
}
