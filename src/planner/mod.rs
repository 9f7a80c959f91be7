//! From a syntax tree to a distributed plan: bind, rewrite, then distribute by cost.

pub mod bind;
pub mod distribute;
pub mod distribution;
mod estimate;
pub mod logical;
pub mod physical;
mod query;
pub mod rewrite;

pub use query::{Destination, QueryPlan, check_conversions, conversions_in, fill_parameters, plan_query};
