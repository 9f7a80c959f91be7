//! Plans and traces as text.

pub mod polardbx;

use crate::database::Database;
use crate::planner::QueryPlan;
use crate::trace::Trace;

/// The lines of EXPLAIN; with the trace of a run, those of EXPLAIN ANALYZE.
pub fn explain_query(_plan: &QueryPlan, _database: &Database, _run: Option<&Trace>) -> Vec<String> {
    Vec::new()
}
