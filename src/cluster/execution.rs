//! What a running statement works with.

use crate::catalog::{SequenceUse, Table};
use crate::database::Database;
use crate::error::Result;
use crate::expr::{EvalContext, Expr};
use crate::router::NodeId;
use crate::trace::{Recorder, Trace};
use std::collections::BTreeSet;
use std::ops::Range;

/// One statement's state. `database` is its own copy, which the cluster takes over only on success.
pub struct Execution {
    pub database: Database,
    pub context: EvalContext,
    pub recorder: Recorder,
    pub notices: Vec<String>,
    /// What `$1`, `$2` and so on stand for.
    pub parameters: Vec<Expr>,
    /// The nodes that a commit has to include.
    pub written_nodes: BTreeSet<NodeId>,
    /// Counts the rows that were given a default, so that `random()` has a row to go by.
    pub rows_numbered: i64,
    has_auto_incremented: bool,
    finished: Option<Trace>,
}

impl Execution {
    pub fn new(database: Database, context: EvalContext, parameters: Vec<Expr>) -> Self {
        let (recorder, notices, written_nodes) = (Recorder::new(&database), Vec::new(), BTreeSet::new());
        let execution = Self {
            database,
            context,
            recorder,
            notices,
            parameters,
            written_nodes,
            rows_numbered: 0,
            has_auto_incremented: false,
            finished: None,
        };
        execution.count_stored_memory();
        execution
    }

    /// Draws values for a column, and remembers the statement's first for `last_insert_id()`.
    pub fn draw(&mut self, sequence: &str, kind: SequenceUse, count: usize) -> Result<Vec<i64>> {
        let values = self.database.catalog.draw(sequence, count)?;
        if let (SequenceUse::AutoIncrement, false, Some(&first)) =
            (kind, self.has_auto_incremented, values.first())
        {
            (self.database.catalog.last_insert_id, self.has_auto_incremented) = (first, true);
        }
        Ok(values)
    }

    /// Tells the runtime how much of the memory limit the tables take by now.
    pub fn count_stored_memory(&self) {
        self.context.runtime.limit_memory(self.database.settings.memory_limit, self.database.storage.bytes());
    }

    /// Adds the trace up. Nothing more can be recorded after that.
    pub fn finish_trace(&mut self) -> &mut Trace {
        self.finished.get_or_insert_with(|| {
            std::mem::replace(&mut self.recorder, Recorder::new(&self.database)).finish()
        })
    }

    /// The nodes that hold a copy of a shard.
    pub fn copies(&self, table: &Table, shard: usize) -> Range<NodeId> {
        table.placement.copies(shard, self.database.catalog.node_count())
    }
}
