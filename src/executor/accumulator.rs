//! The running state of one aggregate, for many groups at once.

use crate::column::Column;
use crate::error::{Error, Result};
use crate::expr::AggregateCall;
use std::sync::Arc;

/// The caller has already applied FILTER, DISTINCT and ORDER BY.
pub trait Accumulator {
    /// Adds row `i` of `arguments` to group `groups[i]`, which is below `group_count`.
    fn update(&mut self, groups: &[u32], group_count: usize, arguments: &[Arc<Column>]) -> Result<()>;

    /// The result for each of `group_count` groups, some of which may have had no row.
    fn finish(self: Box<Self>, group_count: usize) -> Result<Column>;

    /// The memory that it holds. This is called for every batch.
    fn bytes(&self) -> usize;
}

pub fn accumulator(_call: &AggregateCall) -> Result<Box<dyn Accumulator>> {
    Err(Error::unsupported("aggregation"))
}
