//! Stands in for the `regex` crate, which GlueSQL depends on and no shard uses. Its Unicode tables
//! alone would be a twentieth of the page's download.

pub use regex_lite::*;
