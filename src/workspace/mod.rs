//! A workspace is a script: replaying its statements gives the same cluster.

mod wire;

pub use wire::*;
