//! Window functions over all the rows of one task.

use crate::column::Batch;
use crate::error::{Error, Result};
use crate::expr::{EvalContext, Field};
use crate::planner::logical::Window;

/// Sorts `rows`, whose columns are `fields`, and adds a column for each call.
pub async fn apply_window(
    _window: &Window,
    _fields: &[Field],
    _rows: Batch,
    _context: &EvalContext,
) -> Result<Batch> {
    Err(Error::unsupported("windows"))
}
