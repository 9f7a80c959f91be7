//! What the load model is asked, and what it reports. Every time and rate here is modelled, and none was measured.

use crate::base::error::Error;
use crate::lab::workload::WorkloadReport;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tsify::Tsify;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(default)]
pub struct LoadOptions {
    /// Transactions offered each second.
    #[tsify(optional)]
    pub rate: Option<f64>,
    /// New values for the model's constants, such as `cores`.
    #[tsify(type = "Record<string, number>", optional)]
    pub model: BTreeMap<String, f64>,
    /// A worker on which all work takes `slow_factor` times as long, by default 3.
    #[tsify(optional)]
    pub slow_node: Option<usize>,
    #[tsify(optional)]
    pub slow_factor: Option<f64>,
    /// A worker that does not answer.
    #[tsify(optional)]
    pub down_node: Option<usize>,
    /// Whether to report on adding a worker and rebalancing under the same traffic.
    #[tsify(optional)]
    pub add_node: bool,
}

/// What a design can carry.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Throughput {
    /// The most transactions a second, in closed form. It is 0 if none ran.
    pub max_tps: f64,
    pub bottleneck: Option<Bottleneck>,
    /// Of transactions by weight, those that contact at most one worker.
    pub single_node_share: f64,
    pub two_phase_share: f64,
    /// Whether most transactions look rows up, and do not scan for them.
    #[serde(skip)]
    pub is_transactional: bool,
    /// For each worker, the most transactions a second that it would let through if nothing else set a limit.
    #[serde(skip)]
    pub worker_tps: Vec<f64>,
    /// For each template, the CPU time of all machines that an average transaction spends on it.
    #[serde(skip)]
    pub template_cpu_ms: Vec<f64>,
    /// The tightest limit that more workers do not lift.
    #[serde(skip)]
    pub ceiling: Option<Bottleneck>,
}

/// Something that transactions wait for.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Bottleneck {
    pub kind: BottleneckKind,
    /// Such as "node 2" or "accounts (id = 7)".
    pub name: String,
    pub resource: ScarceResource,
    /// Its position among the workers, then the coordinators.
    pub machine: Option<usize>,
    /// The rate at which it is always in use.
    pub max_tps: f64,
    /// Such as "the CPU of node 2".
    pub phrase: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum BottleneckKind {
    Node,
    Coordinator,
    Row,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ScarceResource {
    Cpu,
    Disk,
    Network,
    Lock,
    Connections,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct TransactionReport {
    pub name: String,
    pub weight: f64,
    pub single_node_share: f64,
    pub two_phase_share: f64,
    /// The statement that most often brings in a second worker.
    pub crossing_statement: Option<String>,
    /// The share that needs the node that is down.
    pub failed_share: f64,
    /// Why no draw of it ran. The other figures then leave it out.
    pub error: Option<Error>,
    /// How many draws the figures rest on.
    pub draws: usize,
    /// Whether those were routed by their keys. Otherwise each really ran.
    pub routed: bool,
    /// Only a simulation gives latencies.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub p50_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub p99_ms: Option<f64>,
}

/// What a workload moved, and how much of it the design can carry.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct WorkloadOutcome {
    #[serde(flatten)]
    pub report: WorkloadReport,
    #[serde(flatten)]
    pub throughput: Throughput,
    pub transactions: Vec<TransactionReport>,
    pub notes: Vec<String>,
}

/// One simulation.
#[derive(Clone, Copy, Debug, Default, Serialize, Tsify)]
pub struct LoadPoint {
    pub offered_tps: f64,
    /// How many succeed each second.
    pub tps: f64,
    /// Past saturation the queues never stop growing, so latencies say only how long the simulation ran.
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub mean_ms: f64,
    /// How often a transaction had to start again, on average.
    pub deadlocks: f64,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MachineUse {
    pub name: String,
    /// That of the busiest of its CPU, disk and network, from 0 to 1.
    pub utilisation: f64,
    pub cpu: f64,
    pub disk: f64,
    pub network: f64,
    /// The time on its cores for each transaction of the workload.
    pub cpu_ms: f64,
    /// The size of its shards of the tables that the workload reads, at their declared sizes.
    pub working_set_bytes: f64,
    pub is_slow: bool,
    pub is_down: bool,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct LoadReport {
    pub summary: String,
    #[serde(flatten)]
    pub throughput: Throughput,
    /// At the rate that was asked for, or else at 70% of `max_tps`.
    #[serde(flatten)]
    pub at_rate: LoadPoint,
    /// The share of transactions that need the node that is down.
    pub failed_share: f64,
    pub nodes: Vec<MachineUse>,
    /// Empty if any node takes clients and the workload uses no local table.
    pub coordinators: Vec<MachineUse>,
    /// The tightest limit of each kind, the bottleneck first.
    pub limits: Vec<Bottleneck>,
    /// From a light load to past saturation.
    pub curve: Vec<LoadPoint>,
    pub transactions: Vec<TransactionReport>,
    pub rebalance: Option<RebalanceReport>,
    /// The value of each constant.
    #[tsify(type = "Record<string, number>")]
    pub model: BTreeMap<String, f64>,
    pub notes: Vec<String>,
}

/// Adding a worker under traffic.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RebalanceReport {
    pub summary: String,
    /// Counted, in the stored rows.
    pub rows_moved: u64,
    /// At the declared sizes.
    pub bytes_moved: f64,
    pub seconds: f64,
    /// Before, during and after.
    pub stages: Vec<RebalanceStage>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RebalanceStage {
    pub name: String,
    #[serde(flatten)]
    pub throughput: Throughput,
    #[serde(flatten)]
    pub at_rate: LoadPoint,
    pub curve: Vec<LoadPoint>,
}

/// One simulation as a picture needs it. Each series has a value for each slice of its time.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct LoadPlayback {
    #[serde(flatten)]
    pub point: LoadPoint,
    pub sentence: String,
    /// Whether more is offered than gets done.
    pub is_saturated: bool,
    pub slice_ms: f64,
    pub workers: usize,
    /// The workers, then the coordinators.
    pub machines: Vec<MachineSeries>,
    /// The transactions that wait for a connection.
    pub backlog: Vec<f64>,
    /// The busiest shards, by node.
    pub shards: Vec<ShardSeries>,
    /// Some transactions, picked evenly.
    pub requests: Vec<RequestPath>,
    pub failed_share: f64,
    pub timelines: Vec<TransactionTimeline>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MachineSeries {
    #[serde(flatten)]
    pub usage: MachineUse,
    /// The share of its cores, or of its disk if that is more, at work.
    pub busy: Vec<f64>,
    /// The tasks that wait for a core or the disk.
    pub queued: Vec<f64>,
    /// The transactions that wait for one of its rows.
    pub blocked: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ShardSeries {
    pub name: String,
    pub machine: usize,
    /// The tasks that are at work on it or wait for it.
    pub heat: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RequestPath {
    /// The machine that has the client.
    pub entry: usize,
    /// Those that hold its rows.
    pub machines: Vec<usize>,
    pub two_phase: bool,
}

/// One transaction of the simulation. Times count from its arrival.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TransactionTimeline {
    pub name: String,
    pub entry: usize,
    pub two_phase: bool,
    pub total_ms: f64,
    pub steps: Vec<TimelineStep>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TimelineStep {
    pub kind: HopKind,
    /// The start of the statement that it serves.
    pub statement: String,
    /// When its messages leave, and when they arrive.
    pub sent_ms: f64,
    pub arrived_ms: f64,
    /// When it has its locks.
    pub locked_ms: f64,
    /// Whether it locks rows, which stay locked until a step releases them.
    pub locks: bool,
    pub releases: bool,
    pub parts: Vec<TimelinePart>,
    /// The log is flushed from the end of its last part until this.
    pub ended_ms: f64,
}

/// One machine's work in a step. Until it starts, it waits in a queue.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TimelinePart {
    pub machine: usize,
    pub started_ms: f64,
    pub ended_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum HopKind {
    /// The node with the client reads a statement, and finds its shards.
    Route,
    Read,
    Write,
    Prepare,
    /// Between the two phases, the outcome is logged or given a timestamp.
    Decide,
    Commit,
    Rollback,
}
