use crate::column::Batch;
use crate::database::Database;
use crate::error::{Error, Result};
use crate::expr::EvalContext;
use crate::planner::QueryPlan;
use crate::runtime::Reservation;
use crate::trace::Recorder;

pub struct QueryOutput {
    /// One list of batches for each shard of the destination; a single list for the others.
    pub partitions: Vec<Vec<Batch>>,
    pub memory: Reservation,
}

pub async fn run_query(
    _plan: &QueryPlan,
    _database: &Database,
    _context: &EvalContext,
    _recorder: &mut Recorder,
) -> Result<QueryOutput> {
    Err(Error::unsupported("execution"))
}
