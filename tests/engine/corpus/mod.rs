//! Checks against outside material: SQLite's sqllogictest files and the output of real Citus clusters.

mod citus;
mod sqllogictest;
