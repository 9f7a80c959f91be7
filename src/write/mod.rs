//! Statements that change rows.

use crate::catalog::Table;
use crate::cluster::Execution;
use crate::column::Batch;
use crate::error::{Error, Result};
use crate::expr::FieldFactory;
use crate::planner::bind::BoundQuery;
use std::sync::Arc;

/// Stores rows that the coordinator holds, and returns their number. The batches have the table's
/// columns at the positions in `columns`, already of those types; the others get their defaults.
pub async fn load(
    _execution: &mut Execution,
    _table: &Arc<Table>,
    _columns: &[usize],
    _batches: &mut dyn Iterator<Item = Result<Batch>>,
) -> Result<u64> {
    Err(Error::unsupported("loading"))
}

/// Stores a query's rows, and returns their number: CREATE TABLE AS.
pub async fn insert_query(
    _execution: &mut Execution,
    _table: &Arc<Table>,
    _query: BoundQuery,
    _fields: &FieldFactory,
) -> Result<u64> {
    Err(Error::unsupported("loading"))
}

/// Brings the stores of `old` in line with `new`, which the catalog already holds: its placement,
/// columns, constraints and indexes. `sources` has each new column's position in `old`, if it had one.
pub async fn reshape(
    _execution: &mut Execution,
    _old: &Arc<Table>,
    _new: &Arc<Table>,
    _sources: &[Option<usize>],
) -> Result<()> {
    Err(Error::unsupported("altering"))
}
