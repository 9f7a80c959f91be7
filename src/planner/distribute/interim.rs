//! Defaults for what the router does not provide yet.

use crate::catalog::Table;
use crate::database::Database;
use crate::router::{NodeId, Scheme, ShardMap};
use crate::types::DataType;

pub trait InterimMap {
    fn new(_: Scheme, types: Vec<DataType>, _: usize, nodes: &[NodeId]) -> ShardMap {
        ShardMap { nodes: nodes.to_vec(), scheme: Scheme::Random, ..ShardMap::hashed(types, 1, 1) }
    }
    fn ignores_key_order(&self) -> bool {
        false
    }
}
impl InterimMap for ShardMap {}

pub trait InterimDatabase {
    fn bucket_map(&self, types: Vec<DataType>, buckets: usize) -> ShardMap;
    fn colocation_ddl(&self, _: &Table, _: &[usize], _: Option<&Table>) -> Vec<String> {
        Vec::new()
    }
}
impl InterimDatabase for Database {
    fn bucket_map(&self, types: Vec<DataType>, buckets: usize) -> ShardMap {
        ShardMap::hashed(types, buckets, self.catalog.node_count())
    }
}
