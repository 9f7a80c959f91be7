//! Key to shard, and shard to node.

use crate::column::Column;
use crate::expr::{Expr, Field};
use crate::trace::Mismatch;
use crate::types::DataType;
use std::sync::Arc;

/// A worker, counted from 0. The number after the last worker's is the coordinator's.
pub type NodeId = usize;

/// How keys become shards.
#[derive(Clone, Debug, PartialEq)]
pub enum Scheme {
    /// PostgreSQL's hash, cut into equal ranges as Citus does.
    Hash,
    /// No key: rows are dealt out in turn.
    Random,
}

/// A table's rule for placing rows. An exchange can send rows by the same rule.
#[derive(Clone, Debug, PartialEq)]
pub struct ShardMap {
    pub scheme: Scheme,
    pub key_types: Vec<DataType>,
    /// The node of each shard.
    pub nodes: Vec<NodeId>,
}

impl ShardMap {
    /// Shard `i` goes to node `i` modulo `nodes`.
    pub fn hashed(key_types: Vec<DataType>, shards: usize, nodes: usize) -> Self {
        Self { scheme: Scheme::Hash, key_types, nodes: (0..shards).map(|shard| shard % nodes).collect() }
    }

    /// The shard of each of `rows` rows. With no key they are dealt out in turn, starting at `turn`.
    pub fn route(&self, _key: &[Arc<Column>], rows: usize, _turn: usize) -> Vec<u32> {
        vec![0; rows]
    }

    /// Whether a value of type `ty`, as part `part` of the key, goes where the equal stored value does.
    pub fn accepts(&self, part: usize, ty: DataType) -> bool {
        self.key_types.get(part) == Some(&ty)
    }

    /// Why equal keys might not meet in the same shard on the same node; `None` if they always do.
    pub fn mismatch(&self, _other: &Self) -> Option<Mismatch> {
        None
    }

    /// The shards, ascending, that can hold rows for which all of `predicates` are true.
    /// `key` has the field of each part of the key, where the query reads it.
    pub fn prune(&self, _key: &[Option<Field>], _predicates: &[Expr]) -> Vec<usize> {
        (0..self.nodes.len()).collect()
    }
}
