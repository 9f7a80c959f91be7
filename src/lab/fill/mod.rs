//! Fills every table of a schema with generated rows, shaped by production's statistics where there are any.
//!
//! It takes two steps, so that people can correct what lies between them. [`suggest_fill`] makes a [`FillPlan`],
//! and [`fill_sql`] writes a plan as plain SQL. Once that has run, [`fill_report`] compares the rows with the plan.

mod insert;
mod plan;
mod report;
mod script;
mod sizes;
mod spans;
mod statistics;
mod values;
mod wire;

pub use plan::suggest_fill;
pub use report::fill_report;
pub use script::fill_sql;
pub use statistics::{Server, collect_script};
pub use wire::*;

/// Marks a statement that has production's statistics or literals in it, which a link leaves out unless asked.
pub const FROM_PRODUCTION: &str = "/* from production */";
