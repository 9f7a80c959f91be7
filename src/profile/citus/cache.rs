//! Version 6.1's workers keep the small tables that were broadcast to them, and never refresh the copies.
//! Here every join reads the current rows, and a warning says where the real system would not.

use crate::catalog::{Table, TableId};
use crate::database::Database;
use crate::planner::QueryPlan;
use crate::planner::physical::{Node, Route};
use std::collections::BTreeMap;

/// The tables that the workers would hold copies of, each with whether it has changed since.
#[derive(Clone, Default)]
pub struct BroadcastCache(BTreeMap<TableId, bool>);

fn warning(table: &Table) -> String {
    format!(
        "warning: {0} has changed since it was broadcast. Citus 6.1 would go on joining the workers' stale \
         cached copies; the answers here use the current rows. Make {0} a reference table.",
        table.name
    )
}

impl BroadcastCache {
    /// Notes the tables that `plan` broadcasts, and warns of those whose copies are stale.
    pub fn read(&mut self, plan: &QueryPlan, database: &Database) -> Vec<String> {
        if !database.settings.profile.planning().caches_broadcasts {
            return Vec::new();
        }
        let is_broadcast = |node: &&Node| {
            node.as_exchange().is_some_and(|exchange| matches!(exchange.route, Route::Broadcast))
        };
        let tables = plan
            .root
            .descendants()
            .into_iter()
            .filter(is_broadcast)
            .flat_map(Node::scans)
            .map(|scan| &scan.table);
        let sharded = tables.filter(|table| table.placement.map().is_some());
        sharded.filter(|table| *self.0.entry(table.id).or_default()).map(|table| warning(table)).collect()
    }

    /// Warns if the workers hold copies of a table that has just changed.
    pub fn written(&mut self, table: &Table) -> Option<String> {
        *self.0.get_mut(&table.id)? = true;
        Some(warning(table))
    }
}
