//! Runs the statements that define, set or show something.

use crate::cluster::Execution;
use crate::column::Batch;
use crate::error::Result;
use crate::sql::Ddl;

/// What such a statement returns. Its notices go to the [`Execution`].
#[derive(Default)]
pub struct Outcome {
    /// Such as `CREATE TABLE`. It is `SKIP` for what a dump holds and the engine has no use for.
    pub command: &'static str,
    /// The columns' names, and the rows.
    pub rows: Option<(Vec<String>, Batch)>,
    pub affected: Option<u64>,
}

pub async fn execute(ddl: &Ddl, _execution: &mut Execution) -> Result<Outcome> {
    match *ddl {}
}
