//! What a write did.

use crate::result::Cell;
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Strategy {
    Pushdown,
    DeterministicPushdown,
    Logical,
}

/// A statement that one shard's GlueSQL ran.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct PhysicalStatement {
    pub node: usize,
    /// The physical table's name.
    pub shard: String,
    pub sql: String,
    /// The imitated system's spelling of `sql`.
    pub template: String,
    pub params: Vec<Cell>,
}

/// One written row on its way: key, hash, shard, node.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct RoutedRow {
    pub table: String,
    pub values: Vec<Cell>,
    pub key: Vec<Cell>,
    /// The key's hash as the imitated system prints it, where the placement has one.
    pub hash: Option<String>,
    pub shard: usize,
    /// Every node that stores the row.
    pub nodes: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct PipelineStep {
    /// Such as "Plan cache".
    pub name: String,
    /// What the phase did, in a sentence.
    pub summary: String,
    /// What it produced.
    pub output: Vec<String>,
    /// A plan cache hit skips the phases that plan.
    pub skipped: bool,
}
