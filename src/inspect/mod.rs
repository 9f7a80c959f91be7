//! Looks at a cluster without changing it: where rows are, and how evenly.

mod wire;

pub use wire::*;
