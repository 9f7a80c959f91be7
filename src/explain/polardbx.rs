//! PolarDB-X's EXPLAIN.
