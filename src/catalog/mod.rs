//! What the coordinator knows: tables, their placements, and the nodes.

pub mod statistics;

use crate::column::Batch;
use crate::database::Database;
use crate::error::{Error, Result};
use crate::router::{NodeId, ShardMap};
use crate::types::DataType;
use sqlparser::ast;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(pub u32);

#[derive(Clone, Debug)]
pub struct Table {
    pub id: TableId,
    pub name: String,
    pub columns: Vec<TableColumn>,
    pub placement: Placement,
    /// The primary key's columns; empty if there is none.
    pub primary_key: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct TableColumn {
    pub name: String,
    pub ty: DataType,
    pub not_null: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// One shard, on the coordinator.
    Local,
    /// One shard, with a copy on every worker.
    Replicated,
    /// `key` has the positions of the key's columns, and is empty if rows are dealt out in turn.
    Sharded { map: Arc<ShardMap>, key: Vec<usize> },
}

impl Table {
    /// The name of a shard's physical table.
    pub fn shard_name(&self, shard: usize) -> String {
        format!("{}_{shard}", self.name)
    }
}

#[derive(Clone, Debug)]
pub struct View {
    pub name: String,
    /// Names for the first columns, where the definition gave them.
    pub column_names: Vec<String>,
    pub query: Arc<ast::Query>,
}

pub enum Relation {
    Table(Arc<Table>),
    View(Arc<View>),
    SystemView { name: String, column_names: Vec<String>, rows: Batch },
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    tables: BTreeMap<String, Arc<Table>>,
    nodes: usize,
}

impl Catalog {
    /// The number of workers.
    pub fn node_count(&self) -> usize {
        self.nodes
    }

    pub fn coordinator(&self) -> NodeId {
        self.node_count()
    }

    pub fn table(&self, name: &str) -> Result<&Arc<Table>> {
        self.tables.get(name).ok_or_else(|| Error::new(format!("relation \"{name}\" does not exist")))
    }

    pub fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.tables.values()
    }
}
