//! The plan that ran, and how the optimizer came to it.

use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct PlanNode {
    /// Such as "Hash Join".
    pub operator: String,
    /// Such as the join's condition.
    pub detail: String,
    /// Positions in the trace's plan.
    pub children: Vec<usize>,
    /// The stage that it ran in. An exchange belongs to its sender.
    pub stage: usize,
    pub exchange: Option<usize>,
    /// The table that a scan reads.
    pub table: Option<String>,
    /// Where its output is, in words.
    pub distribution: String,
    pub estimated_rows: f64,
    pub actual_rows: u64,
    /// Its first line in the trace's `explain`.
    pub explain_line: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct RuleSnapshot {
    /// Such as "predicate pushdown".
    pub rule: String,
    /// The logical plan after it, one operator a line.
    pub plan: Vec<String>,
}

/// One choice made by cost.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct Decision {
    /// Such as "How to join orders with customers".
    pub question: String,
    /// The chosen one first.
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct Alternative {
    pub description: String,
    /// An estimate, in the time model's milliseconds.
    pub estimated_cost: f64,
    pub chosen: bool,
}
