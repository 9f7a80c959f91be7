//! A sharded SQL database that shows its work.
//!
//! Rows are really routed, stored and moved among virtual nodes, and every statement returns a
//! [`trace::Trace`] of what happened and why.
//!
//! ```
//! use shardlab::{Cluster, Options};
//!
//! let mut cluster = Cluster::new(Options { nodes: Some(4), ..Options::default() })?;
//! cluster.execute(
//!     "CREATE TABLE customers (id int) DISTRIBUTED BY (id);
//!      CREATE TABLE orders (id int, customer_id int) DISTRIBUTED BY (id);
//!      INSERT INTO customers SELECT generate_series(1, 1000);
//!      INSERT INTO orders SELECT i, 1001 - i FROM generate_series(1, 1000) AS i",
//! );
//! let join = "SELECT count(*) FROM orders JOIN customers ON customers.id = customer_id";
//! assert!(cluster.execute(join)[0].trace.rows_moved > 0);
//!
//! // With both tables placed by the customer, matching rows are on the same node already.
//! cluster.execute("ALTER TABLE orders SET DISTRIBUTED BY (customer_id)");
//! assert_eq!(cluster.execute(join)[0].trace.rows_moved, 0);
//! # Ok::<(), shardlab::Error>(())
//! ```

// Some helpers serve only the command line, which the wasm build leaves out.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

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
mod text;
mod tpch;
pub mod trace;
mod types;
mod wasm;
mod workload;
mod workspace;
mod write;

pub use cluster::{Cluster, Options};
pub use error::Error;
pub use profile::ProfileName;
pub use result::{Cell, ResultColumn, StatementResult};
