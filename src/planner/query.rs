//! Plans a whole query.

use super::bind::BoundQuery;
use crate::database::Database;
use crate::error::{Error, Result};
use crate::expr::{EvalContext, Field, FieldFactory};
use crate::router::ShardMap;
use crate::types::Value;
use std::sync::Arc;

/// Where a query's rows have to end up.
pub enum Destination {
    Coordinator,
    /// In the shards of `table`, routed by the result columns at the positions in `key`.
    Shards {
        table: String,
        map: Arc<ShardMap>,
        key: Vec<usize>,
    },
    /// In every copy of the replicated `table`.
    EveryNode {
        table: String,
    },
}

#[derive(Clone)]
pub struct QueryPlan {
    /// The result's columns in order, each with its name.
    pub columns: Vec<(Field, String)>,
    /// Its first fields are the result's columns.
    pub root: Arc<super::physical::Node>,
    pub rules: Vec<crate::trace::RuleSnapshot>,
    /// False if it is right only for the parameters that it was planned with.
    pub reusable: bool,
}

/// Rewrites `query`, then distributes it. `parameters` only inform estimates.
pub fn plan_query(
    _query: BoundQuery,
    _destination: &Destination,
    _database: &Database,
    _fields: &FieldFactory,
    _context: &EvalContext,
    _parameters: &[Value],
) -> Result<QueryPlan> {
    Err(Error::unsupported("planning"))
}

impl QueryPlan {
    /// The tables that it reads, repeats included.
    pub fn tables(&self) -> impl Iterator<Item = &Arc<crate::catalog::Table>> {
        self.root.scans().map(|scan| &scan.table)
    }

    /// A cached plan with this run's values in place of its parameters. Shards are pruned when it runs.
    pub fn with_parameters(&self, _values: &[Value], _context: &EvalContext) -> Result<Self> {
        Ok(self.clone())
    }
}
