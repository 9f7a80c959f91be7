//! Chooses how a write reaches its shards.

use super::keys::{cluster_wide_keys, is_shard_local};
use super::plan::{Conflict, Insert, Resolution, WriteAction};
use crate::store::catalog::{Placement, Table};
use crate::store::database::Database;
use crate::trace::{Strategy, Trace};
use std::fmt;

#[derive(Clone)]
pub struct StrategyChoice {
    pub strategy: Strategy,
    pub reason: StrategyReason,
    /// Says so if the imitated system could not run the statement, though it runs here.
    pub notice: Option<String>,
}

impl StrategyChoice {
    pub fn record(&self, trace: &mut Trace) {
        (trace.strategy, trace.strategy_reason) = (Some(self.strategy), Some(self.reason.to_string()));
    }
}

#[derive(Clone)]
pub enum StrategyReason {
    OneHome,
    Replicated,
    /// Global indexes take the same write, and nothing has to be read first.
    IndexesFollow {
        index: String,
    },
    GlobalIndex {
        index: String,
    },
    ConflictAcrossIndexes {
        index: String,
    },
    ClusterWideKey {
        constraint: String,
    },
    Relocates,
    Moving,
    NewCopyFollows,
    ReadsOtherShards,
}

impl fmt::Display for StrategyReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OneHome => f.write_str("Each row lives in exactly one shard, so that shard does the work."),
            Self::Replicated => f.write_str(
                "Every node has a copy of the table, so values such as now() and rand() are computed once \
                 and all copies agree.",
            ),
            Self::IndexesFollow { index } => write!(
                f,
                "Each row also goes to the global index {index}. Nothing has to be read first, so its values \
                 are computed once and sent to both."
            ),
            Self::GlobalIndex { index } => write!(
                f,
                "The global index {index} keeps its entries in other shards, so the rows are worked out first, \
                 then written to the table and the index."
            ),
            Self::ConflictAcrossIndexes { index } => write!(
                f,
                "The table and its global index {index} could disagree about which rows conflict, so the \
                 conflicts are read first."
            ),
            Self::ClusterWideKey { constraint } => {
                write!(f, "The key {constraint} lacks the shard key, so every shard is read before one is written.")
            }
            Self::Relocates => f.write_str(
                "The shard key changes, so each row is read, deleted from its shard and inserted where it now belongs.",
            ),
            Self::Moving => f.write_str(
                "A scale-out is under way, so the rows are worked out first, then written to their old and new copies.",
            ),
            Self::NewCopyFollows => f.write_str(
                "A scale-out is under way. Nothing has to be read first, so values are computed once and sent to both copies.",
            ),
            Self::ReadsOtherShards => {
                f.write_str("Which rows change depends on rows in other shards, so those are read first.")
            }
        }
    }
}

pub fn choose(database: &Database, table: &Table, action: &WriteAction) -> StrategyChoice {
    let reason = match must_read_first(database, table, action) {
        Some(reason) => return StrategyChoice { strategy: Strategy::Logical, reason, notice: None },
        None if table.placement == Placement::Replicated => StrategyReason::Replicated,
        None if is_moving(database, table) => StrategyReason::NewCopyFollows,
        None => match table.global_indexes.first() {
            Some(index) => StrategyReason::IndexesFollow { index: index.table.name.clone() },
            None => {
                return StrategyChoice {
                    strategy: Strategy::Pushdown,
                    reason: StrategyReason::OneHome,
                    notice: None,
                };
            }
        },
    };
    StrategyChoice { strategy: Strategy::DeterministicPushdown, reason, notice: None }
}

fn is_moving(database: &Database, table: &Table) -> bool {
    database.storage.new_copy(table).is_some()
}

fn must_read_first(database: &Database, table: &Table, action: &WriteAction) -> Option<StrategyReason> {
    if action.relocates() {
        return Some(StrategyReason::Relocates);
    }
    let rules = &database.settings.profile.writes;
    let is_plain_insert = matches!(action, WriteAction::Insert(Insert { conflict: None, .. }));
    if is_moving(database, table) && (rules.extra_copies_are_logical || !is_plain_insert) {
        return Some(StrategyReason::Moving);
    }
    if let Some(index) = table.global_indexes.first().map(|index| index.table.name.clone()) {
        match action {
            WriteAction::Insert(insert) if !rules.extra_copies_are_logical => {
                if insert.conflict.as_ref().is_some_and(|conflict| !indexes_agree(table, conflict)) {
                    return Some(StrategyReason::ConflictAcrossIndexes { index });
                }
            }
            _ => return Some(StrategyReason::GlobalIndex { index }),
        }
    }
    let assigned = if let WriteAction::Modify(modify) = action { Some(modify.assigned()) } else { None };
    let is_written = |column| assigned.as_ref().is_none_or(|assigned| assigned.contains(column));
    if let Some(key) = cluster_wide_keys(database, table).find(|key| key.columns.iter().any(is_written)) {
        return Some(StrategyReason::ClusterWideKey { constraint: key.name.clone() });
    }
    let finds_rows = !matches!(action, WriteAction::Insert(_));
    (finds_rows && !action.exchanges().is_empty()).then_some(StrategyReason::ReadsOtherShards)
}

/// Whether the table and each global index, on its own, would settle every conflict the same way.
fn indexes_agree(table: &Table, conflict: &Conflict) -> bool {
    let indexes = &table.global_indexes;
    let own = table.unique_keys.iter().map(|key| key.columns.as_slice());
    let global = indexes.iter().filter(|index| index.unique).map(|index| &index.columns[..index.key_length]);
    let is_seen_by_all = |key: &[usize]| {
        is_shard_local(table, key)
            && indexes.iter().all(|index| {
                index.table.placement.key().iter().all(|&part| key.contains(&index.columns[part]))
                    && key.iter().all(|column| index.columns.contains(column))
            })
    };
    let is_indexed = |column| indexes.iter().any(|index| index.columns.contains(column));
    let changes_an_index = matches!(&conflict.resolution, Resolution::Update(upsert)
        if upsert.assignments.iter().any(|(column, _)| is_indexed(column)));
    own.chain(global).all(is_seen_by_all) && table.computed_keys.is_empty() && !changes_an_index
}
