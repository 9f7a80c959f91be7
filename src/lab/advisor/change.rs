//! The ways in which one design differs from another, as SQL.

use super::Suggestion;
use crate::base::error::Result;
use crate::cluster::{Cluster, Invocation};
use crate::lab::generate::PlacementForm;
use crate::lab::monitor::Monitor;
use crate::lab::workspace::STATEMENT_COST;
use crate::sql::{Splitter, quote_identifier, quote_table};
use crate::store::catalog::{Placement, Table};
use crate::store::database::Database;
use crate::store::router::{Scheme, ShardMap};
use std::sync::Arc;

/// A change to one table.
#[derive(Clone, Debug, PartialEq)]
pub enum DesignChange {
    Key(Vec<usize>),
    Replicate,
    AddIndex { column: usize, covering: Vec<usize>, is_unique: bool },
    DropIndex(String),
}

impl DesignChange {
    pub fn ddl(&self, table: &Table, database: &Database) -> Vec<String> {
        let (name, is_mysql) = (quote_table(&table.name), database.settings.profile.lexing.mysql_meaning);
        let list = |columns: &[usize]| {
            table
                .column_names(columns)
                .iter()
                .map(|name| quote_identifier(name))
                .collect::<Vec<_>>()
                .join(", ")
        };
        match self {
            Self::Key(key) => key_ddl(table, key, database),
            Self::Replicate => {
                PlacementForm::Replicated.alter_statement(table, database).into_iter().collect()
            }
            Self::AddIndex { column, covering, is_unique } => {
                let index = quote_identifier(&index_name(table, *column, database));
                let covering = if covering.is_empty() {
                    String::new()
                } else {
                    format!(" COVERING ({})", list(covering))
                };
                let column = list(&[*column]);
                let clause = match table.placement.map().map(|map| &map.scheme) {
                    Some(Scheme::Drds(_)) => format!(" DBPARTITION BY HASH({column})"),
                    _ if is_mysql => format!(" PARTITION BY KEY({column})"),
                    _ => String::new(),
                };
                let unique = if *is_unique { "UNIQUE " } else { "" };
                vec![format!("CREATE {unique}GLOBAL INDEX {index} ON {name} ({column}){covering}{clause}")]
            }
            Self::DropIndex(index) if is_mysql => {
                vec![format!("DROP INDEX {} ON {name}", quote_table(index))]
            }
            Self::DropIndex(index) => vec![format!("DROP INDEX {}", quote_table(index))],
        }
    }
}

/// The largest table whose hash takes any key, and reaches every node.
pub fn largest_hashed(database: &Database) -> Option<&Arc<Table>> {
    let can_lead = |map: &ShardMap| {
        matches!(map.scheme, Scheme::Hash | Scheme::RowHash | Scheme::Drds(_) | Scheme::Murmur(_))
            && map.nodes.len() >= database.catalog.node_count()
    };
    let leaders =
        database.catalog.tables().filter(|table| table.placement.map().is_some_and(|map| can_lead(map)));
    leaders.max_by_key(|table| database.storage.table_rows(table))
}

/// Every new key takes the hash family and the shard count of the largest table, so that tables which are
/// keyed alike are co-located, and that table need not move.
fn key_ddl(table: &Table, key: &[usize], database: &Database) -> Vec<String> {
    let largest = largest_hashed(database);
    let follower = |leader: &Arc<Table>| Table { placement: leader.placement.clone(), ..table.clone() };
    let usual = database.sharded(table, database.default_scheme(), key.to_vec(), database.default_shards());
    match largest.and_then(|leader| database.placement_for(&follower(leader), key).ok()) {
        Some(placement) if placement != usual => {
            vec![Table { placement, partition_names: Arc::default(), ..table.clone() }.placing_statement()]
        }
        None if database.settings.profile.placement.partition_by_places_rows => {
            let hash = PlacementForm::Hash { key: table.column_names(key), shards: None };
            hash.alter_statement(table, database).into_iter().collect()
        }
        _ => database.colocation_ddl(table, key, None),
    }
}

fn index_name(table: &Table, column: usize, database: &Database) -> String {
    let is_taken = |name: &String| {
        let mut tables = database.catalog.tables();
        tables.any(|table| {
            table.with_indexes().any(|part| part.short_name() == name)
                || table.indexes.iter().any(|index| index.name == *name)
        })
    };
    let plain = format!("{}_by_{}", table.short_name(), table.columns[column].name);
    let mut names = std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// The single changes that the profile's system has for a table.
pub fn suggestions(database: &Database, table: &str) -> Result<Vec<Suggestion>> {
    let (table, rules) = (database.catalog.table(table)?, &database.settings.profile.designs);
    let others = || table.columns.iter().enumerate().filter(|(at, _)| table.placement.key() != [*at]);
    let mut changes: Vec<_> = others()
        .map(|(at, column)| (format!("Shard by {}", column.name), DesignChange::Key(vec![at])))
        .collect();
    if rules.replicated_tables && table.placement != Placement::Replicated {
        changes.push(("Replicate to every node".into(), DesignChange::Replicate));
    }
    for (column, definition) in others().filter(|_| rules.global_indexes && table.placement.map().is_some()) {
        let covering = others().map(|(at, _)| at).filter(|at| *at != column).collect();
        changes.push((
            format!("Add a global index on {}", definition.name),
            DesignChange::AddIndex { column, covering, is_unique: false },
        ));
    }
    for name in table.global_indexes.iter().map(|index| &index.table.name) {
        changes.push((format!("Drop the index {name}"), DesignChange::DropIndex(name.clone())));
    }
    Ok(changes
        .into_iter()
        .map(|(label, change)| Suggestion { label, statements: change.ddl(table, database) })
        .collect())
}

/// Runs a script. The inner error is that of a statement, and the outer one ends the whole job.
pub async fn apply(cluster: &mut Cluster, script: &str, monitor: &Monitor) -> Result<Result<()>> {
    let mut splitter = Splitter::default();
    while let Some(source) = splitter.next(script, cluster.database().settings.lexing()) {
        let result = cluster.run(script, &source, Invocation { max_rows: 0, ..monitor.invocation() }).await;
        monitor.runtime.checkpoint(STATEMENT_COST).await?;
        if let Some(error) = result.error {
            return Ok(Err(error));
        }
    }
    Ok(Ok(()))
}
