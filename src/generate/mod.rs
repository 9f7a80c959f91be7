//! Writes the SQL that defines tables and fills them.

mod wire;

pub use wire::*;
