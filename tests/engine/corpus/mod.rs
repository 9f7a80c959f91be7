//! Queries, and checks of them against SQLite's sqllogictest files and the output of real Citus clusters.

mod citus;
mod queries;
mod sqllogictest;
