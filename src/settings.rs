//! What `SET` changes.

use crate::profile::ProfileName;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub profile: ProfileName,
    /// For new tables.
    pub shards: usize,
    pub join_strategy: JoinStrategy,
    /// `shardlab.skew_join`: whether a join leaves the rows of a hot key in place.
    pub skew_join: bool,
    pub memory_limit: u64,
    pub seed: u64,
}

/// How a join that is not co-located moves rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinStrategy {
    Auto,
    Repartition,
    Broadcast,
}
