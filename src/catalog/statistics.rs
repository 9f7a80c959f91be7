//! What the optimizer knows about a table's values.

use super::Table;

#[derive(Clone, Default)]
pub struct Statistics;

impl Statistics {
    /// Drops what is known, so that the next plan samples the table anew: ANALYZE.
    pub fn forget(&mut self, _table: &Table) {}
}

/// Changes whenever the table's statistics would, which makes a cached plan stale.
pub fn statistics_version(_database: &crate::database::Database, _table: &Table) -> u64 {
    0
}
