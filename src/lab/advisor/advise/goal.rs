//! Whether a workload is to be ranked by throughput or by latency, unless someone says.

use super::casework::lenient;
use super::keys::is_dated;
use super::schema::{SchemaMap, statement_weights};
use super::wire::DesignGoal;
use crate::base::error::Result;
use crate::cluster::Cluster;
use crate::lab::advisor::Design;
use crate::lab::advisor::trial::FixedWorkload;
use crate::lab::workload::{BoundWorkload, ScriptStatement};
use crate::sql::EditableSql;

/// A statement that the current design refuses, or for which it has no index, still says what kind of work this is.
pub async fn goal_of(
    current: &Design,
    bench: &FixedWorkload<'_>,
    cluster: &Cluster,
    schema: &SchemaMap,
) -> Result<DesignGoal> {
    let is_transactional = mostly_follows_keys(&bench.workload, schema)
        || match current.failed_statements {
            0 => current.throughput.is_transactional,
            _ => bench.run("Current design", &lenient(cluster), (0, 5)).await?.throughput.is_transactional,
        };
    Ok(if is_transactional { DesignGoal::Throughput } else { DesignGoal::Latency })
}

fn mostly_follows_keys(workload: &BoundWorkload, schema: &SchemaMap) -> bool {
    let statements = workload.workload.statements.iter().zip(statement_weights(workload));
    let keyed: f64 = statements.filter(|(it, _)| follows_a_key(it, schema)).map(|(_, weight)| weight).sum();
    2.0 * keyed > schema.weight
}

/// Whether it asks for one row, or for the rows of one parent. A report on one store or one day groups its rows.
fn follows_a_key(statement: &ScriptStatement, schema: &SchemaMap) -> bool {
    let has_key = statement.analysis.uses.iter().any(|used| {
        let Some(mapped) = schema.find(&used.table).map(|at| &schema.tables[at]) else { return false };
        let mut pinned = used.pins.iter().filter_map(|(name, _)| mapped.table.find_column(name));
        pinned.any(|column| {
            let is_key = mapped.is_reference(column) || mapped.table.primary_key.first() == Some(&column);
            is_key && !is_dated(&mapped.table.columns[column])
        })
    });
    let groups = |sql: EditableSql| sql.all().any(|at| sql.sees(at, "group by"));
    has_key && !EditableSql::new(statement.written.sql()).is_some_and(groups)
}
