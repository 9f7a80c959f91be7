//! The record of what a statement did and why. Its size depends on the plan and the cluster, never on
//! the number of rows.
//!
//! Nodes count from 0, and the number after the last worker's is the coordinator's.

mod plan;
mod reason;
mod record;
mod recorder;
mod write;

pub use plan::{Alternative, Decision, PlanNode, RuleSnapshot};
pub use reason::{Fix, JoinMethod, Mismatch, Reason};
pub use record::{
    CellSample, Exchange, ExchangeKind, HotKey, Stage, Step, StepKind, TableAccess, Task, Trace,
};
pub(crate) use recorder::Recorder;
pub use write::{PhysicalStatement, PipelineStep, RoutedRow, Strategy};
