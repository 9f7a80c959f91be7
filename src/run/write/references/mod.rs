//! Enforces foreign keys.
//!
//! A change leaves [`Obligations`]: the keys that its rows now reference, and those that it took away from a
//! referenced table. They are met once the statement has written all its rows, first come, first served. An
//! action such as CASCADE is a change like any other, whose own obligations join the end of the queue.

mod actions;
mod check;
mod key_set;
mod search;

pub use check::{check_deferred, check_stored_rows};

use super::apply::{Aftermath, ShardChange, touches};
use super::deferrable;
use super::route::{Delivery, home};
use crate::base::column::Batch;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_CASCADES_PER_ROW;
use crate::run::execution::Execution;
use crate::sql::constraint::ReferentialAction;
use crate::store::catalog::{ForeignKey, Link, Table};
use crate::store::database::{KeysByNode, LinkEnd};
use crate::store::router::NodeId;
use crate::store::shard::{by_shard, row_locator};
use hashbrown::HashMap;
use key_set::KeySet;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Default)]
pub struct Obligations(VecDeque<Obligation>);

struct Obligation {
    link: Rc<Link>,
    event: Event,
    keys: KeysByNode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    /// Rows of the child have come to reference the keys.
    Referenced,
    /// The parent's rows with the keys are gone.
    Deleted,
    /// The parent's rows have other keys now, whose columns follow those of the old ones.
    Updated,
}

/// Whether a change to `table` is held to `key`, which leads from it or to it.
fn is_enforced(execution: &Execution, table: &Table, key: &ForeignKey) -> bool {
    execution.database.settings.checks_foreign_keys() && !table.triggers_disabled && !key.options.not_enforced
}

fn add_keys(keys: &mut KeysByNode, node: Option<NodeId>, more: Batch) {
    if more.rows > 0 {
        keys.entry(node).and_modify(|known| known.append(&more)).or_insert(more);
    }
}

/// The given columns of all of `batches`, which hold rows of `table`.
fn columns_of<'a>(table: &Table, columns: &[usize], batches: impl IntoIterator<Item = &'a Batch>) -> Batch {
    let mut all = Batch::empty(table.column_types(columns));
    batches.into_iter().for_each(|rows| all.append(&rows.select(columns)));
    all
}

/// The distinct keys that each node's `rows` of the child reference, but for those in `known`. A key with a
/// NULL references nothing, and is left out unless MATCH FULL objects to it.
fn referenced_keys(execution: &Execution, link: &Link, rows: &Delivery, known: &KeySet) -> KeysByNode {
    let mut keys = KeysByNode::new();
    for (&shard, batches) in rows {
        let new = known.lacking(&columns_of(&link.child, &link.key.columns, batches));
        add_keys(&mut keys, home(execution, &link.child, shard), new);
    }
    let to_check = |keys: &Batch| {
        let mut distinct = KeySet::new(keys).distinct(keys);
        distinct.append(&check::partly_null(link, keys));
        distinct
    };
    keys.iter().map(|(&node, keys)| (node, to_check(keys))).filter(|(_, keys)| keys.rows > 0).collect()
}

impl Obligations {
    fn push(&mut self, link: &Rc<Link>, event: Event, keys: KeysByNode) {
        if !keys.is_empty() {
            self.0.push_back(Obligation { link: link.clone(), event, keys });
        }
    }

    /// Notes the referenced keys that `change` is about to take from `table`.
    pub fn note_removals(
        &mut self,
        execution: &Execution,
        table: &Arc<Table>,
        change: &ShardChange,
    ) -> Result<()> {
        if change.removed.is_empty() || !execution.database.settings.checks_foreign_keys() {
            return Ok(());
        }
        for (child, key) in execution.database.catalog.references_to(&table.name) {
            if !is_enforced(execution, table, key) {
                continue;
            }
            let link = Rc::new(Link::new(child, key, table).map_err(|error| check::unusable(key, error))?);
            if touches(change.assigned.as_deref(), &link.parent_columns) {
                self.note_lost_keys(execution, &link, change)?;
            }
        }
        Ok(())
    }

    fn note_lost_keys(&mut self, execution: &Execution, link: &Rc<Link>, change: &ShardChange) -> Result<()> {
        let (table, columns) = (&link.parent, &link.parent_columns);
        let successors: HashMap<i64, u32> = change.successors.iter().copied().collect();
        let new = columns_of(table, columns, change.added.iter().map(|parcel| &parcel.rows));
        let (mut deleted, mut updated) = (KeysByNode::new(), KeysByNode::new());
        for (shard, ids) in by_shard(&change.removed) {
            let slices = execution.database.storage.store(table, shard)?.fetch(&ids);
            let old = columns_of(table, columns, &Vec::from_iter(slices.iter().map(|slice| slice.rows())));
            let (mut gone, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
            for (row, &id) in (0..).zip(&ids) {
                let Some(&successor) = successors.get(&row_locator(shard, id)) else {
                    gone.push(row);
                    continue;
                };
                let mut pairs = old.columns.iter().zip(&new.columns);
                if !pairs.all(|(old, new)| old.identical_at(row as usize, new, successor as usize)) {
                    before.push(row);
                    after.push(successor);
                }
            }
            let node = home(execution, table, shard);
            add_keys(&mut deleted, node, old.filter(&gone));
            add_keys(&mut updated, node, old.filter(&before).beside(&new.take(&after)));
        }
        self.push(link, Event::Deleted, deleted);
        self.push(link, Event::Updated, updated);
        Ok(())
    }

    /// Notes the keys that the `new` rows of `table` reference, unless the `old` ones already did.
    pub fn note_additions(
        &mut self,
        execution: &Execution,
        table: &Arc<Table>,
        assigned: Option<&[usize]>,
        (old, new): (&Delivery, &Delivery),
    ) -> Result<()> {
        for key in &table.foreign_keys {
            if new.is_empty() || !is_enforced(execution, table, key) || !touches(assigned, &key.columns) {
                continue;
            }
            let link =
                execution.database.catalog.link(table, key).map_err(|error| check::unusable(key, error))?;
            let known = KeySet::new(&columns_of(table, &key.columns, old.values().flatten()));
            let keys = referenced_keys(execution, &link, new, &known);
            self.push(&Rc::new(link), Event::Referenced, keys);
        }
        Ok(())
    }
}

/// Meets the obligations of a statement that has written its own rows, and then checks its deferrable unique keys.
pub async fn settle(execution: &mut Execution, aftermath: &mut Aftermath) -> Result<()> {
    let mut updated = BTreeMap::<_, usize>::new();
    while let Some(Obligation { link, event, keys }) = aftermath.obligations.0.pop_front() {
        let action = match event {
            Event::Referenced => {
                check::now_or_at_commit(execution, &link, LinkEnd::Child, keys).await?;
                continue;
            }
            Event::Deleted => link.key.on_delete.unwrap_or_default(),
            Event::Updated => link.key.on_update.unwrap_or_default(),
        };
        let key_columns = Vec::from_iter(0..link.parent_columns.len());
        let lost = keys.iter().map(|(&node, keys)| (node, keys.select(&key_columns))).collect();
        match action {
            ReferentialAction::NoAction => {
                check::now_or_at_commit(execution, &link, LinkEnd::Parent, lost).await?
            }
            ReferentialAction::Restrict => check::unreferenced(execution, &link, &lost).await?,
            _ => {
                let count = actions::carry_out(execution, &link, (event, action), &keys, aftermath).await?;
                if event == Event::Updated && count > 0 {
                    let total = updated.entry((link.child.id, link.key.name.clone())).or_default();
                    *total += count;
                    refuse_endless_cascade(execution, &link, *total)?;
                }
                // A row whose default is the lost key has not changed, and still references it.
                if action == ReferentialAction::SetDefault {
                    check::now(execution, &link, LinkEnd::Parent, &lost).await?;
                }
            }
        }
    }
    for keys in std::mem::take(&mut aftermath.unchecked_keys) {
        deferrable::now_or_at_commit(execution, &keys, false).await?;
    }
    Ok(())
}

/// Keys that trade places can chase each other round a cycle of foreign keys. `updated` rows have followed `link`.
fn refuse_endless_cascade(execution: &Execution, link: &Link, updated: usize) -> Result<()> {
    if updated / MAX_CASCADES_PER_ROW <= execution.database.storage.table_rows(&link.child) {
        return Ok(());
    }
    Err(Error::statement_too_complex(format!("the ON UPDATE action of \"{}\" does not end", link.key.name))
        .with_detail(format!(
            "It has changed each row of \"{}\" over {MAX_CASCADES_PER_ROW} times.",
            link.child.name
        )))
}
