//! A sharded SQL database that shows its work.
//!
//! Rows are really routed, stored and moved among virtual nodes, and every statement returns a
//! [`trace::Trace`] of what happened and why.

#![allow(dead_code, unused_imports)]

mod advisor;
mod catalog;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod column;
mod database;
mod ddl;
mod error;
mod executor;
mod explain;
mod export;
mod expr;
mod generate;
mod import;
mod inspect;
mod limits;
mod monitor;
mod planner;
mod profile;
mod result;
mod router;
mod runtime;
mod settings;
mod shard;
mod sql;
pub mod trace;
mod text;
mod tpch;
mod types;
mod wasm;
mod workload;
mod workspace;
mod write;

pub use cluster::{Cluster, Options};
pub use error::Error;
pub use profile::ProfileName;
pub use result::{Cell, ResultColumn, StatementResult};
