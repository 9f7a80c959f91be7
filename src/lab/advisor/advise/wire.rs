//! What the advisor is asked, and what it answers.

use crate::lab::advisor::{Agreement, Design, Sheets, WeightedStatement};
use crate::lab::load::Throughput;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tsify::Tsify;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct AdviceOptions {
    /// By default it follows the workload.
    #[tsify(optional)]
    pub goal: Option<DesignGoal>,
    /// The transactions a second that the cluster has to carry.
    #[tsify(optional)]
    pub rate: Option<f64>,
    /// By table: the columns of its key, or `replicated`, `local`, `random` or `current`.
    #[tsify(type = "Record<string, string>", optional)]
    pub pin: BTreeMap<String, String>,
    #[tsify(optional)]
    pub forbid: Vec<DesignMove>,
    /// Keys to hold against the advice, each as `column`, `table.column` or `table(column, column)`.
    #[tsify(optional)]
    pub why_not: Vec<String>,
    /// New values for the load model's constants, such as `cores`.
    #[tsify(type = "Record<string, number>", optional)]
    pub model: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum DesignGoal {
    /// The most transactions a second
    Throughput,
    /// The least modelled time
    Latency,
}

/// What the advisor may do besides giving tables other keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum DesignMove {
    WidenKeys,
    AddColumns,
    DropForeignKeys,
    DropTriggers,
    RewriteQueries,
    RepartitionJoins,
    Replicate,
    LocalIndexes,
    GlobalIndexes,
    IsolateTenants,
    Ranges,
    ShardCount,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Advice {
    pub summary: String,
    /// What to do, what that gains, and what it takes.
    pub recommendation: Vec<String>,
    pub goal: DesignGoal,
    /// The system that the advice is for, such as "Citus 13".
    pub system: String,
    /// How the designs were found and ranked.
    pub method: String,
    pub results_equal: bool,
    /// Best first. The current design is among them.
    pub designs: Vec<AdvisedDesign>,
    pub statements: Vec<WeightedStatement>,
    /// What the workload suggests and the search left out, each with its reason.
    pub ruled_out: Vec<String>,
    /// The workload's tables that have no rows to judge by.
    pub empty_tables: Vec<String>,
    /// One for each key that was asked about.
    pub why_not: Vec<KeyAnswer>,
    /// What was assumed or invented.
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct AdvisedDesign {
    /// With the workload as it is written.
    #[serde(flatten)]
    pub design: Design,
    pub current: bool,
    /// What it is, such as "8 tables by w_id, item replicated".
    pub title: String,
    /// Why it has its rank.
    pub standing: String,
    /// The column that it shards a tenant's tables by, if it does.
    pub tenant: Option<String>,
    /// The statements that turn the set-up into this design.
    pub ddl: Vec<String>,
    /// What the real system needs instead, where it would refuse them.
    pub ddl_note: Option<String>,
    /// Modelled time with the charges.
    pub charged_ms: f64,
    pub reasons: Vec<String>,
    /// What ranks it below the designs that have no such fault, whatever its figures.
    pub faults: Vec<String>,
    /// What its figures do not show.
    pub warnings: Vec<String>,
    /// With the rewrites of `queries`, if there are any. It is then ranked by these figures.
    pub rewritten: Option<RewrittenFigures>,
    /// The statements that it refuses or scatters, or that have a rewrite, heaviest first.
    pub queries: Vec<QueryFinding>,
    pub changes: Vec<SchemaChange>,
    /// The indexes that it adds within each shard, each as `table (column)`.
    pub local_indexes: Vec<String>,
    /// The tables that stay on the coordinator, or that do not follow their tenant.
    pub left_behind: Vec<LeftTable>,
    pub groups: Vec<PlacementGroup>,
    /// What each worker stores, at the declared sizes.
    pub node_bytes: Vec<f64>,
    pub coordinator_bytes: f64,
    pub nodes_needed: NodeNeed,
    #[serde(skip)]
    pub(in crate::lab::advisor) with_rewrites: Option<Design>,
}

impl AdvisedDesign {
    /// The figures that it is ranked by.
    pub fn judged(&self) -> &Design {
        self.with_rewrites.as_ref().unwrap_or(&self.design)
    }

    /// The DDL, after its note as a comment.
    pub fn script(&self) -> String {
        let sentences = self.ddl_note.iter().flat_map(|note| note.split_inclusive(". "));
        let comments = sentences.map(|sentence| format!("-- {}\n", sentence.trim_end()));
        comments.chain(self.ddl.iter().map(|statement| format!("{statement};\n"))).collect()
    }
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RewrittenFigures {
    #[serde(flatten)]
    pub throughput: Throughput,
    /// At the declared sizes.
    pub modelled_ms: f64,
    pub rows_moved: f64,
    pub failed_statements: usize,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct QueryFinding {
    /// Its place among the advice's `statements`, from 0.
    pub statement: usize,
    pub sql: String,
    pub weight: f64,
    /// Of the weight of all statements.
    pub share: f64,
    /// As it is written.
    pub trouble: QueryTrouble,
    /// What happens to it as it is written, and what then with its rewrite or why there is none.
    pub before: String,
    pub after: String,
    pub rewrite: Option<String>,
    /// The rewrite again, in parts that by turns were there and are new.
    pub rewrite_parts: Vec<String>,
    /// Whether the rewrite returned the same rows. One that did not is not offered.
    pub same_rows: Option<Agreement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum QueryTrouble {
    Refused,
    Scatters,
    MovesRows,
    LacksTenant,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct SchemaChange {
    pub kind: SchemaChangeKind,
    pub table: String,
    /// Of the column, key or trigger.
    pub name: String,
    /// Empty for what is new, and `after` for what goes.
    pub before: String,
    pub after: String,
    /// What the database no longer does, in a sentence.
    pub loss: Option<String>,
}

impl SchemaChange {
    /// Whether rows may now agree that could not before. A generated identifier stays unique by its default.
    pub fn weakens_uniqueness(&self) -> bool {
        matches!(self.kind, SchemaChangeKind::WidenedKey | SchemaChangeKind::WeakenedKey)
            && self.loss.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum SchemaChangeKind {
    AddedColumn,
    ChangedColumn,
    /// A key of generated values, which stay unique though only each shard checks it. It may stay as it is written.
    WidenedIdentifier,
    WidenedKey,
    /// A unique key that stays as it is written, and holds only within a shard.
    WeakenedKey,
    ChangedForeignKey,
    DroppedForeignKey,
    DroppedTrigger,
    /// A view that is dropped and created again, since it depends on what changes.
    RemadeView,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct LeftTable {
    pub table: String,
    /// Where it is, in words.
    pub placement: String,
    pub cause: String,
}

/// Tables whose related rows are always on one node.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct PlacementGroup {
    pub kind: PlacementGroupKind,
    /// Such as "Together by tenant_id".
    pub title: String,
    /// False for the tables that are each sharded by a key which no other shares, or each whole on a worker.
    pub is_colocated: bool,
    pub shards: usize,
    /// Parents first.
    pub tables: Vec<GroupedTable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum PlacementGroupKind {
    Sharded,
    Replicated,
    /// Whole, on one worker.
    Single,
    Local,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GroupedTable {
    pub name: String,
    /// Empty without a key.
    pub key: String,
    /// At the declared size.
    pub rows: f64,
    /// The table of its group that it belongs to, if any.
    pub parent: Option<String>,
    pub in_workload: bool,
    pub key_is_new: bool,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct NodeNeed {
    /// The fewest workers whose memory holds the tables in use and, if a rate was given, that carry it, both with room
    /// to spare. Null if no number carries that rate.
    pub nodes: Option<usize>,
    /// The number beyond which more workers carry no more, if there is one.
    pub most_useful: Option<usize>,
    pub summary: String,
}

/// The best design with a key that someone asked about, against the advice.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct KeyAnswer {
    pub key: String,
    pub answer: String,
    /// What that design is. Like `figures`, it is absent if no such design can be built.
    pub title: Option<String>,
    pub figures: Option<RewrittenFigures>,
    pub ddl: Vec<String>,
}

/// Two forms of one document.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct AdviceReport {
    /// A whole page, which needs no other file.
    pub html: String,
    pub markdown: String,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ReportedAdvice {
    #[serde(flatten)]
    pub advice: Advice,
    pub report: AdviceReport,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct AdviceSheets {
    pub advice: Advice,
    pub sheets: Sheets,
    pub report: AdviceReport,
}
