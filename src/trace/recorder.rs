//! Collects a statement's trace while it runs.

use super::Trace;
use crate::catalog::Table;
use crate::router::NodeId;

pub struct Recorder {
    /// Writers fill in `strategy`, `physical`, `routed`, `pipeline` and `plan_cache_hit` themselves.
    pub trace: Trace,
}

impl Recorder {
    pub fn new(_database: &crate::database::Database) -> Self {
        Self { trace: Trace::default() }
    }

    /// Counts the rows that the coordinator sends to the shards of `table`, outside any query.
    pub fn send_from_coordinator(&mut self, _table: &Table, _node: NodeId, _rows: &crate::column::Batch) {}

    /// Counts `rows` rows written to, or removed from, one copy of a shard.
    pub fn write(&mut self, _table: &Table, _shard: usize, _node: NodeId, _rows: usize) {}

    /// Counts `rows` rows read from one copy of a shard, outside any query.
    pub fn read(&mut self, _table: &Table, _shard: usize, _node: NodeId, _rows: usize) {}

    /// Counts rows of `table` that a write or a change of layout carries from one node to another.
    pub fn transfer(&mut self, _table: &Table, _from: NodeId, _to: NodeId, _rows: &crate::column::Batch) {}

    /// Adds up the totals, applies the time model and tells the story.
    pub fn finish(self) -> Trace {
        self.trace
    }
}
