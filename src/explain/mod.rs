//! Plans as text: one renderer for each imitated system, all from the same plan.

pub mod citus;
mod native;
mod operator;
pub mod polardbx;
pub mod teradata;
pub mod write;

pub use native::{Counts, plan_lines};
pub use operator::describe_operator;

use crate::database::Database;
use crate::planner::QueryPlan;
use crate::trace::Trace;

/// Renders a plan; with the trace of a run, as EXPLAIN ANALYZE.
pub type Renderer = fn(&QueryPlan, &Database, Option<&Trace>) -> Vec<String>;

pub const NATIVE: Renderer = native::explain;

pub fn explain_query(plan: &QueryPlan, database: &Database, run: Option<&Trace>) -> Vec<String> {
    (database.settings.profile.planning().explain)(plan, database, run)
}
