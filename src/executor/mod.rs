//! Runs a distributed plan: stage by stage, and within a stage shard by shard.

mod accumulator;
mod query;
mod window;

pub use query::{QueryOutput, run_query};
