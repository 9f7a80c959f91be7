//! Runs a distributed plan: stage by stage, and within a stage shard by shard.

mod accumulator;
mod aggregate;
mod exchange;
mod group_cache;
mod group_table;
mod join;
mod join_table;
mod key_ranks;
mod keys;
mod query;
mod scan;
mod series;
mod shared_values;
mod sort;
mod spool;
mod streaming;
mod task;
mod window;

pub use group_table::GroupTable;
pub use query::{QueryOutput, run_query};
