//! What a plan would cost: the planner's estimate, with what the planner leaves out because no plan changes it.

use super::charge::statement_ms;
use crate::base::expr::{ColumnId, Expr};
use crate::planner::logical::Scan;
use crate::planner::physical::{Operator, PhysicalNode};
use crate::planner::tasks::{shards_read, tasks_of};
use crate::run::statement::StatementPlan;
use crate::store::catalog::TableId;
use crate::store::database::Database;
use crate::store::profile::costs::MICROSECOND;

/// What a write to a replicated table is charged where it holds a lock on all of it, in milliseconds of one core.
const TABLE_LOCK_MS: f64 = 4.0;

/// For throughput: the milliseconds of all cores that one run takes, with more for those that fall unevenly.
pub fn estimate_work(plan: &StatementPlan, database: &Database, imbalance: &dyn Fn(TableId) -> f64) -> f64 {
    let (profile, workers) = (database.settings.profile, database.catalog.node_count());
    let (cpu, costs) = (&profile.load.cpu, &profile.costs);
    let (mut tasks, mut rows_ms, mut unevenness) = (0, 0.0, 1.0_f64);
    for query in plan.queries() {
        let nodes = query.root.descendants();
        let keys = nodes.iter().filter_map(|node| {
            if let Operator::Join(join) = &node.operator { Some(&join.keys) } else { None }
        });
        let joined: Vec<_> = keys
            .flatten()
            .flat_map(|key| [&key.left, &key.right])
            .flat_map(Expr::columns)
            .map(|it| it.id)
            .collect();
        let (mut stages, growth) = (vec![&*query.root], growth_of_look_up(&nodes, &joined, database));
        for node in &nodes {
            match &node.operator {
                Operator::Exchange(_) => {
                    stages.extend(node.inputs.iter().map(|input| &**input));
                    rows_ms += node.rows / growth * 2.0 * (costs.network + costs.spool);
                }
                Operator::Scan { scan, predicates } => {
                    unevenness = unevenness.max(imbalance(scan.table.id));
                    let planned_nodes = node.distribution.partition_count().min(workers) as f64;
                    rows_ms += if has_index_for(scan, predicates, &joined) {
                        0.0
                    } else {
                        node.cost * planned_nodes
                    };
                }
                _ => {}
            }
        }
        let has_rows = |node: &PhysicalNode, partition: usize| (partition as f64) < node.rows / growth;
        let on_workers = |stage: &&PhysicalNode| {
            tasks_of(stage, workers, &has_rows).iter().filter(|task| task.0 < workers).count()
        };
        tasks += stages.iter().map(on_workers).sum::<usize>();
    }
    let mut write_ms = 0.0;
    if let StatementPlan::Write(write) = plan {
        let table = write.table();
        let (copies, indexes) = (table.placement.copies(0, workers).len(), write.indexes_written().count());
        let is_indexed = |columns: &[usize]| {
            table
                .global_indexes
                .iter()
                .any(|index| index.unique && index.columns[..index.key_length] == *columns)
        };
        let asks_all = write.command() == "INSERT"
            && profile.writes.cluster_wide_keys
            && table
                .unique_keys
                .iter()
                .any(|key| !table.is_local_to(&key.columns) && !is_indexed(&key.columns));
        tasks = tasks.max(copies) + indexes + if asks_all { table.placement.shard_count() } else { 0 };
        let prepares = if copies + indexes > 1 {
            cpu.join + cpu.prepare + cpu.route_join + cpu.route_prepare
        } else {
            0.0
        };
        write_ms = (copies + indexes) as f64 * (cpu.write + prepares) * MICROSECOND;
        write_ms += if copies > 1 && profile.load.writes_replicas_in_turn { TABLE_LOCK_MS } else { 0.0 };
        unevenness = unevenness.max(imbalance(table.id));
    }
    let tasks = tasks.max(1) as f64;
    let on_workers = tasks * cpu.task * MICROSECOND + rows_ms + write_ms;
    (cpu.route_statement + tasks * cpu.route_task) * MICROSECOND + on_workers * unevenness
}

/// The planner lets a look-up in a sample find more rows as the table grows, and the load model does not. This is the
/// factor between them, and 1 for a query that scans a sample.
fn growth_of_look_up(nodes: &[&PhysicalNode], joined: &[ColumnId], database: &Database) -> f64 {
    let mut most = 1.0_f64;
    for node in nodes {
        let Operator::Scan { scan, predicates } = &node.operator else { continue };
        let growth = database.growth_of(&scan.table);
        if has_index_for(scan, predicates, &[]) {
            most = most.max(growth);
        } else if growth > 1.0 && !has_index_for(scan, predicates, joined) {
            return 1.0;
        }
    }
    most
}

/// Whether a B-tree would find the rows, by a value or by another table's column. A global index has one on its shard
/// key. A table is taken to have one too, or an index would always seem better than a new key.
fn has_index_for(Scan { table, columns, .. }: &Scan, predicates: &[Expr], joined: &[ColumnId]) -> bool {
    let tested: Vec<_> = predicates.iter().flat_map(Expr::columns).map(|field| field.id).collect();
    let starts_with = |key: &[usize], given: &[ColumnId]| {
        columns.iter().any(|(field, at)| key.first() == Some(at) && given.contains(&field.id))
    };
    let keys = table.unique_keys.iter().map(|key| &key.columns);
    let mut indexes = keys.chain(table.indexes.iter().map(|index| &index.columns));
    indexes.any(|key| starts_with(key, &tested) || starts_with(key, joined))
        || starts_with(table.placement.key(), &tested)
}

/// For latency, in charged milliseconds. `imbalance` has a table's fullest node over an even share.
pub fn estimate_time(plan: &StatementPlan, database: &Database, imbalance: &dyn Fn(TableId) -> f64) -> f64 {
    let (costs, workers) = (&database.settings.profile.costs, database.catalog.node_count());
    let mut ms = costs.stage + costs.task;
    if let Some(query) = plan.query() {
        let nodes = query.root.descendants().into_iter();
        ms += query.root.cost + nodes.map(|node| scan_correction(node, database, imbalance)).sum::<f64>();
    }
    let StatementPlan::Write(write) = plan else { return ms };
    let (placement, indexes) = (&write.table().placement, write.indexes_written().count());
    let rows = plan.query().map_or(1.0, |query| query.root.rows);
    let busiest_rows = rows * imbalance(write.table().id) / placement.shard_count().min(workers) as f64;
    ms += costs.stage + (1 + indexes) as f64 * (costs.task + busiest_rows * costs.write);
    statement_ms(ms, (placement.copies(0, workers).len() + indexes) as f64)
}

/// The planner takes every scan to read its shards whole, on all nodes evenly.
fn scan_correction(node: &PhysicalNode, database: &Database, imbalance: &dyn Fn(TableId) -> f64) -> f64 {
    let Operator::Scan { scan, predicates } = &node.operator else { return 0.0 };
    let (costs, workers) = (&database.settings.profile.costs, database.catalog.node_count());
    let partitions = node.distribution.partition_count();
    let shards = shards_read(scan, predicates).len().clamp(1, partitions);
    let idle_tasks = (partitions.div_ceil(workers) - shards.div_ceil(workers)) as f64;
    let planned_nodes = partitions.min(workers) as f64;
    let busiest_share =
        if shards < workers { 1.0 / shards as f64 } else { imbalance(scan.table.id) / planned_nodes };
    let read_ms =
        if is_looked_up(scan, predicates) { node.rows * costs.read } else { node.cost * planned_nodes };
    let waiting_ms = node.rows * costs.process * (busiest_share - 1.0 / planned_nodes);
    read_ms * busiest_share + waiting_ms - node.cost - idle_tasks * costs.task
}

/// Whether an index within each shard finds the rows.
fn is_looked_up(Scan { table, columns, .. }: &Scan, predicates: &[Expr]) -> bool {
    let pinned: Vec<_> = predicates.iter().filter_map(Expr::pinned_column).collect();
    let is_pinned =
        |position: &usize| columns.iter().any(|(field, at)| at == position && pinned.contains(&field));
    let mut keys = table
        .unique_keys
        .iter()
        .map(|key| &key.columns)
        .chain(table.indexes.iter().map(|index| &index.columns));
    keys.any(|key| !key.is_empty() && key.iter().all(is_pinned))
}
