//! A workload's transactions, written back in the words that the real pgbench takes.

mod clashes;
mod commands;
mod draws;
mod formulas;
mod nulls;
mod references;

pub use commands::ScriptWriter;
pub use draws::PREAMBLE_OF_DRAWS;
