//! What holds until the transaction ends. It is a part of the database, so a rollback takes it back too.

use super::views::Listing;
use crate::base::column::Batch;
use crate::sql::TransactionModes;
use crate::sql::constraint::Deferral;
use crate::store::catalog::TableId;
use crate::store::router::NodeId;
use crate::store::settings::Settings;
use crate::store::shard::Paged;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct TransactionState {
    pub modes: TransactionModes,
    /// The time of BEGIN, if `now()` is to give that until the transaction ends.
    pub stopped_clock: Option<i64>,
    /// Each setting that SET LOCAL has changed, with the settings as they were before.
    pub local_settings: BTreeMap<String, Arc<Settings>>,
    /// A function that changes something and has run ahead of its query, with its rows.
    pub called_function: Option<(String, Listing)>,
    /// What SET CONSTRAINTS ALL said last, and what has been said of single constraints since.
    defers_all: Option<bool>,
    defers_named: BTreeMap<String, bool>,
    pub deferred: Paged<Arc<DeferredCheck>>,
    pub deferred_keys: Paged<Arc<DeferredKeys>>,
    /// The memory of the keys in both lists.
    pub deferred_bytes: u64,
}

/// Values of a deferrable unique key, each of which no two rows may have in the end.
pub struct DeferredKeys {
    pub table: TableId,
    pub constraint: String,
    pub keys: Vec<Batch>,
}

/// Values of a foreign key, by the node that has them. `None` stands for a replicated table's every node.
pub type KeysByNode = BTreeMap<Option<NodeId>, Batch>;

/// Keys that, in the end, no row may reference unless the parent has them.
pub struct DeferredCheck {
    pub child: TableId,
    pub constraint: String,
    pub changed: LinkEnd,
    pub keys: KeysByNode,
}

/// One of the two tables of a foreign key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkEnd {
    Child,
    Parent,
}

impl TransactionState {
    /// Whether the checks of the constraint called `name` wait for the commit.
    pub fn defers(&self, name: &str, deferral: Deferral) -> bool {
        let asked = self.defers_named.get(name).copied().or(self.defers_all);
        match deferral {
            Deferral::NotDeferrable => false,
            initially => asked.unwrap_or(initially == Deferral::InitiallyDeferred),
        }
    }

    pub fn defer_reference(&mut self, check: Arc<DeferredCheck>) {
        self.deferred_bytes += check.keys.values().map(Batch::size).sum::<u64>();
        self.deferred.push(check);
    }

    pub fn defer_key(&mut self, check: Arc<DeferredKeys>) {
        self.deferred_bytes += check.keys.iter().map(Batch::size).sum::<u64>();
        self.deferred_keys.push(check);
    }

    /// SET CONSTRAINTS. No names stand for ALL.
    pub fn set_deferred(&mut self, names: &[String], deferred: bool) {
        if names.is_empty() {
            self.defers_all = Some(deferred);
            self.defers_named.clear();
        }
        self.defers_named.extend(names.iter().map(|name| (name.clone(), deferred)));
    }
}
