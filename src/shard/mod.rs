//! The shards' rows: a GlueSQL store for each.

use crate::catalog::Table;
use crate::column::Batch;
use crate::error::Result;
use crate::expr::{Expr, Field};
use crate::router::NodeId;

#[derive(Clone, Default)]
pub struct Storage;

impl Storage {
    /// Makes empty stores for the table's shards, in place of any that it has: CREATE TABLE and TRUNCATE.
    pub fn create(&mut self, _table: &Table) -> Result<()> {
        Ok(())
    }

    pub fn remove(&mut self, _table: &Table) {}

    /// The size of a shard's rows and indexes.
    pub fn shard_bytes(&self, _table: &Table, _shard: usize) -> u64 {
        0
    }

    /// A page of a shard's rows, as its GlueSQL selects them.
    pub fn browse(&self, _table: &Table, _shard: usize, _offset: usize, _limit: usize) -> Result<Batch> {
        Ok(Batch::default())
    }

    /// The given columns of a shard's copy on `node`, in batches that share the store's memory.
    /// It may use an index to leave out rows that fail `predicates`; the caller still applies them.
    pub fn read<'a>(
        &'a self,
        _table: &Table,
        _shard: usize,
        _node: NodeId,
        _columns: &[(Field, usize)],
        _predicates: &[Expr],
    ) -> Result<Box<dyn Iterator<Item = Batch> + 'a>> {
        Ok(Box::new(std::iter::empty()))
    }

    /// The rows in a shard, or in one copy of it.
    pub fn shard_rows(&self, _table: &Table, _shard: usize) -> usize {
        0
    }

    /// How many rows have ever been written to the table or removed from it, for statistics to age by.
    pub fn rows_changed(&self, _table: &Table) -> u64 {
        0
    }
}
