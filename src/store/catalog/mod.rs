//! What the coordinator knows: tables, their placements, and the nodes.

pub mod auto;
mod auto_clause;
mod by_name;
mod clause;
mod foreign_key;
mod inheritance;
mod journal;
mod key_formula;
mod mysql_names;
mod names;
mod naming;
mod partition;
mod sequence;
mod shard_names;
mod table;
mod types;
mod view;
mod written;

pub use crate::store::profile::placement::ShardNaming;
pub use foreign_key::{ForeignKey, Link};
pub use journal::JournalEntry;
pub use key_formula::KeyFormula;
pub use mysql_names::{ForeignKeyIndex, MysqlName, MysqlNames};
pub use naming::{NamedTables, is_plural_of};
pub use sequence::Sequence;
pub use table::{
    Check, ColumnDefault, ColumnDomain, ColumnRef, GlobalIndex, Index, Placement, Table, TableColumn,
    TableId, UniqueKey,
};
pub use types::{Domain, DomainCheck, UserType, domain_violation};
pub use view::{SourceColumn, View, ViewSource};
pub use written::{PartKind, WrittenPart};

use crate::base::column::Batch;
use crate::base::error::{Error, Result};
use crate::sql::NodeAddress;
use crate::store::router::NodeId;
use by_name::ByName;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Where Citus starts to number shards.
const FIRST_SHARD_ID: u64 = 102_008;

#[derive(Clone)]
pub enum Relation {
    Table(Arc<Table>),
    View(Arc<View>),
    SystemView { name: String, column_names: Vec<String>, rows: Batch },
}

/// Its parts are shared between snapshots until one of them changes.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    tables: ByName<Arc<Table>>,
    /// For each table that foreign keys reference, the tables that have them.
    children: ByName<BTreeSet<String>>,
    /// For each table that others inherit from, those that do so directly.
    heirs: ByName<BTreeSet<String>>,
    /// Of all tables and global indexes together.
    shard_count: usize,
    /// The tables whose rows go when a transaction ends.
    emptied_on_commit: ByName<()>,
    views: ByName<Arc<View>>,
    sequences: ByName<Sequence>,
    /// For each partition that SQL treats as a table, the table that holds its rows.
    partitions: ByName<String>,
    /// The co-location group of each table group that was given a name.
    table_groups: ByName<u32>,
    /// For each database in PolarDB-X's AUTO mode, whether a table with no clause is partitioned.
    auto_databases: ByName<bool>,
    types: ByName<UserType>,
    /// For each function or procedure that was skipped, what to suggest when it is called.
    routines: ByName<String>,
    journal: journal::Journal,
    nodes: Arc<[NodeAddress]>,
    drained: Arc<[NodeId]>,
    /// Whether a script has added a node by its address, which replaced the default ones.
    pub nodes_named: bool,
    /// Set by `citus_set_coordinator_host`, which lists the coordinator among the nodes.
    pub coordinator_address: Option<NodeAddress>,
    /// The first AUTO_INCREMENT value that was drawn by the last statement to draw one.
    pub last_insert_id: i64,
    version: u64,
    tables_created: u32,
    shards_created: u64,
    groups_created: u32,
}

impl Catalog {
    /// Grows with every change to tables, views or nodes. A rollback takes it back with the rest.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The number of workers.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn coordinator(&self) -> NodeId {
        self.node_count()
    }

    pub fn nodes(&self) -> &[NodeAddress] {
        &self.nodes
    }

    /// Replaces the workers. The caller sees to the shards.
    pub fn set_nodes(&mut self, nodes: Vec<NodeAddress>) {
        self.drained = self.drained.iter().copied().filter(|&node| node < nodes.len()).collect();
        self.nodes = nodes.into();
        self.version += 1;
    }

    /// The workers that may hold shards. A drained one keeps its number and its replicated tables.
    pub fn shard_holders(&self) -> Vec<NodeId> {
        (0..self.node_count()).filter(|node| !self.drained.contains(node)).collect()
    }

    /// Keeps new shards off `node`. The caller moves those that it has.
    pub fn drain(&mut self, node: NodeId) -> Result<()> {
        if node >= self.node_count() {
            return Err(Error::undefined_object(format!("node {node} does not exist"))
                .with_hint(format!("The nodes are numbered 0 to {}.", self.node_count() - 1)));
        }
        if self.shard_holders() == [node] {
            return Err(Error::object_not_in_prerequisite_state(format!(
                "cannot drain node {node}: no other node can take its shards"
            ))
            .with_hint("Run ALTER CLUSTER ADD NODE first."));
        }
        self.drained = self.drained.iter().copied().chain([node]).collect();
        self.version += 1;
        Ok(())
    }

    /// Lets every worker hold shards again.
    pub fn undrain(&mut self) {
        self.drained = Arc::default();
    }

    /// Lets one drained node hold shards again.
    pub fn admit_shards(&mut self, node: NodeId) {
        self.drained = self.drained.iter().copied().filter(|&drained| drained != node).collect();
        self.version += 1;
    }

    /// Takes `node` off the list, so that those after it move up. The caller renumbers the shards' nodes.
    pub fn remove_node(&mut self, node: NodeId) {
        let others = self.drained.iter().filter(|&&drained| drained != node);
        self.drained = others.map(|&drained| drained - usize::from(drained > node)).collect();
        let nodes = self.nodes.iter().enumerate().filter(|(at, _)| *at != node);
        self.set_nodes(nodes.map(|(_, address)| address.clone()).collect());
    }

    /// The present workers, cut off or made up to `count` with addresses that are still free.
    pub fn resized_nodes(&self, count: usize) -> Vec<NodeAddress> {
        let unused = (9701..=u16::MAX).map(|port| NodeAddress { host: "localhost".into(), port });
        let unused = unused.filter(|node| !self.nodes.contains(node));
        self.nodes.iter().cloned().chain(unused).take(count).collect()
    }

    /// The table with exactly this name. `Database::table` resolves one from SQL.
    pub fn table(&self, name: &str) -> Result<&Arc<Table>> {
        self.find_table(name).ok_or_else(|| self.missing(name))
    }

    /// The same where it may well be missing. The error's suggestion would go through every name.
    pub fn find_table(&self, name: &str) -> Option<&Arc<Table>> {
        self.tables.get(name)
    }

    /// In order of name, without the tables of global indexes.
    pub fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.tables.values()
    }

    /// In the order in which they were created.
    pub fn tables_by_age(&self) -> Vec<&Arc<Table>> {
        let mut tables: Vec<_> = self.tables().collect();
        tables.sort_unstable_by_key(|table| table.id);
        tables
    }

    /// Adds a table, or replaces the one of the same name.
    pub fn put_table(&mut self, table: Arc<Table>) {
        let old = self.tables.get(&table.name).cloned();
        self.follow_partitions(old.as_deref(), Some(&table));
        self.remove_table(&table.name);
        self.shard_count += shards_with_indexes(&table);
        table.foreign_keys.iter().for_each(|key| enlist(&mut self.children, &key.parent, &table.name));
        table.inherits.iter().for_each(|parent| enlist(&mut self.heirs, parent, &table.name));
        if table.attributes.empties_on_commit == Some(true) {
            self.emptied_on_commit.insert(table.name.clone(), ());
        }
        self.tables.insert(table.name.clone(), table);
        self.version += 1;
    }

    fn remove_table(&mut self, name: &str) {
        let Some(table) = self.tables.get(name).cloned() else { return };
        self.tables.remove(name);
        self.emptied_on_commit.remove(name);
        self.shard_count -= shards_with_indexes(&table);
        for key in &table.foreign_keys {
            self.children.get_mut(&key.parent).map(|children| children.remove(name));
        }
        for parent in &table.inherits {
            self.heirs.get_mut(parent).map(|heirs| heirs.remove(name));
        }
    }

    pub fn emptied_on_commit(&self) -> Vec<Arc<Table>> {
        self.emptied_on_commit.names().filter_map(|name| self.tables.get(name)).cloned().collect()
    }

    /// The shards of all tables and global indexes together.
    pub fn shard_count(&self) -> usize {
        self.shard_count
    }

    pub fn view(&self, name: &str) -> Option<&Arc<View>> {
        self.views.get(name)
    }

    pub fn views(&self) -> impl Iterator<Item = &Arc<View>> {
        self.views.values()
    }

    pub fn put_view(&mut self, view: View) {
        self.views.insert(view.name.clone(), Arc::new(view));
        self.version += 1;
    }

    /// Forgets the table, view, partition or sequence called `name`.
    pub fn remove(&mut self, name: &str) {
        let old = self.tables.get(name).cloned();
        self.follow_partitions(old.as_deref(), None);
        self.remove_table(name);
        self.views.remove(name);
        self.partitions.remove(name);
        self.sequences.remove(name);
        self.version += 1;
    }

    /// Whether a table, view, partition or sequence has this name.
    pub fn contains(&self, name: &str) -> bool {
        self.tables.get(name).is_some()
            || self.views.get(name).is_some()
            || self.partitions.get(name).is_some()
            || self.sequences.get(name).is_some()
    }

    /// The names of all tables, views, partitions and sequences.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.tables
            .names()
            .chain(self.views.names())
            .chain(self.partitions.names())
            .chain(self.sequences.names())
    }

    pub fn routine_hint(&self, name: &str) -> Option<&String> {
        self.routines.get(name)
    }

    pub fn note_routine(&mut self, name: String, hint: String) {
        self.routines.insert(name, hint);
    }

    /// The error for a name that stands for nothing.
    pub fn missing(&self, name: &str) -> Error {
        Error::undefined_table(format!("relation \"{name}\" does not exist")).suggesting(
            name,
            self.names().map(String::as_str).chain(["shardlab_shards", "shardlab_skew", "shardlab_tables"]),
        )
    }

    pub fn new_table_id(&mut self) -> TableId {
        self.tables_created += 1;
        TableId(self.tables_created)
    }

    pub fn new_shard_ids(&mut self, count: usize) -> Arc<[u64]> {
        let first = FIRST_SHARD_ID + self.shards_created;
        self.shards_created += count as u64;
        (first..first + count as u64).collect()
    }

    pub fn new_colocation_group(&mut self) -> u32 {
        self.groups_created += 1;
        self.groups_created
    }
}

fn shards_with_indexes(table: &Arc<Table>) -> usize {
    table.with_indexes().map(|part| part.placement.shard_count()).sum()
}

fn enlist(lists: &mut ByName<BTreeSet<String>>, owner: &str, member: &str) {
    let mut members = lists.get(owner).cloned().unwrap_or_default();
    members.insert(member.to_owned());
    lists.insert(owner.to_owned(), members);
}
