//! The TPC-H tables.
