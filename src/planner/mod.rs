//! From a syntax tree to a distributed plan: bind, rewrite, then distribute by cost.

pub mod bind;
pub mod logical;
mod query;
pub mod rewrite;

pub use query::{Destination, QueryPlan, plan_query};
