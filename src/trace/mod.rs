//! The record of what a statement did and why. Its size depends on the plan and the cluster, never on
//! the number of rows.
//!
//! Nodes count from 0, and the number after the last worker's is the coordinator's.

mod extrapolation;
mod plan;
mod query_recorder;
mod reason;
mod record;
mod recorder;
pub(crate) mod story;
mod tally;
mod time_model;
mod write;

pub use extrapolation::Extrapolation;
pub use plan::{Alternative, Decision, PlanNode, RuleSnapshot};
pub use reason::{Fix, JoinMethod, Mismatch, Reason};
pub use record::{
    CellSample, Exchange, ExchangeKind, HotKey, Stage, Step, StepKind, TableAccess, Task, Trace, Work,
};
pub use write::{
    Commit, CommitProtocol, IndexWrite, KeyCheck, PhysicalStatement, PipelineStep, RoutedRow, Strategy,
};
pub(crate) use {query_recorder::QueryRecorder, recorder::Recorder, tally::Tally};
