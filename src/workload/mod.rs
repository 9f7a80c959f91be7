//! Weighted statements, run with values drawn from the data.

mod wire;

pub use wire::*;
