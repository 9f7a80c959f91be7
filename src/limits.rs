//! Every hard limit in one place. Past one, a statement fails with an error that names it.

pub const MAX_NODES: usize = 256;
pub const MAX_SHARDS: usize = 4096;
/// Rows from one call of `generate_series`.
pub const MAX_SERIES_ROWS: u64 = 1_000_000_000;
/// Rounds of a recursive common table expression.
pub const MAX_RECURSION_ROUNDS: usize = 100_000;
