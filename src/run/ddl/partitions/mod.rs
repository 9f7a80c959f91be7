//! Partitions within a shard: defining them, and changing them as PostgreSQL, Greenplum and Teradata do.

mod bounds;
mod define;
mod greenplum;
pub mod postgres;
mod teradata;

use super::draft::PendingTable;
use super::{DdlOutcome, auto, run_text};
use crate::base::error::{Error, Result};
use crate::base::expr::Field;
use crate::run::execution::Execution;
use crate::sql::partitioning::{
    AlterPartitions, PartitionBy, PartitionChange, PartitionStyle, PartitionTarget,
};
use crate::sql::{quote_identifier, quote_table};
use crate::store::catalog::Table;
use crate::store::partitions::LocalPartitions;
use crate::store::partitions::tables::changed_tables;
use define::TreeBuilder;
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) async fn alter(execution: &mut Execution, statement: &AlterPartitions) -> Result<DdlOutcome> {
    let PartitionTarget::Table(name) = &statement.target else {
        return auto::alter(execution, statement).await;
    };
    if let PartitionChange::Detach(partition) = &statement.change {
        return postgres::detach(execution, name, partition).await;
    }
    let table = execution.database.table_or_global_index(name)?;
    match (table.local_partitions.clone(), &statement.change) {
        (tree, PartitionChange::Template(_))
            if tree.as_ref().is_none_or(|tree| tree.lineage(0).len() < 2) =>
        {
            let what = format!("SET SUBPARTITION TEMPLATE, since \"{name}\" has no subpartitions");
            return Ok(DdlOutcome::skipped(execution, &what));
        }
        (Some(tree), PartitionChange::Ranges { changes, deletes, saved_in }) => {
            teradata::change_ranges(execution, table, &tree, changes, *deletes, saved_in.as_ref()).await?;
        }
        (Some(tree), _) if tree.style != PartitionStyle::Teradata && table.partition_name(0).is_none() => {
            greenplum::alter(execution, table, &tree, statement).await?;
        }
        (Some(_), _) if table.partition_name(0).is_none() => {
            return Err(Error::wrong_object_type(format!("the partitions of \"{name}\" have no names"))
                .with_hint("Use ALTER TABLE … MODIFY PRIMARY INDEX DROP RANGE … ADD RANGE …."));
        }
        _ => return auto::alter(execution, statement).await,
    }
    Ok(DdlOutcome::done("ALTER TABLE"))
}

/// Deletes the rows of the partition that the catalog calls `name`. That sets off no foreign key's action, so it
/// fails if one of them is referenced.
pub(super) async fn empty(execution: &mut Execution, name: &str) -> Result<()> {
    let catalog = &mut execution.database.catalog;
    let children = catalog.children_of(catalog.root(name));
    for child in &children {
        let mut child = Table::clone(child);
        child.foreign_keys.iter_mut().for_each(|key| key.on_delete = None);
        catalog.put_table(Arc::new(child));
    }
    run_text(execution, &format!("DELETE FROM {}", quote_table(name))).await?;
    children.into_iter().for_each(|child| execution.database.catalog.put_table(child));
    Ok(())
}

/// Deletes the rows of partitions that their table's clause has named.
pub(super) async fn delete_partitions(
    execution: &mut Execution,
    table: &str,
    names: &[String],
) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = names.iter().map(|name| quote_identifier(name)).collect();
    run_text(execution, &format!("DELETE FROM {} PARTITION ({})", quote_table(table), names.join(", "))).await
}

/// Gives a stored table other partitions, and sorts its rows into them.
async fn install(
    execution: &mut Execution,
    table: Arc<Table>,
    built: (LocalPartitions, Vec<String>),
) -> Result<()> {
    let mut draft = PendingTable::of(execution, table);
    draft.take_partitions(built);
    draft.commit().await.map(drop)
}

impl PendingTable<'_> {
    /// Applies `PARTITION BY`, and tells whether that placed the table.
    pub fn partition(&mut self, by: &PartitionBy, may_place: bool) -> Result<bool> {
        if by.levels.iter().flat_map(|level| &level.partitions).any(|partition| partition.names_locality) {
            self.note_skipped(&["LOCALITY".into()]);
        }
        if may_place && self.is_placed_by(by) {
            return self.place_by_partitions(by).map(|()| true).map_err(|error| error.at(by.span));
        }
        if by.by_column {
            self.note_skipped(&["PARTITION BY COLUMN".into()]);
        }
        if by.reserves_numbers {
            self.notice(
                "skipped ADD after a level of partitioning: PARTITION counts only the partitions that exist"
                    .into(),
            );
        }
        self.table.local_partitions = None;
        if by.levels.is_empty() {
            return Ok(false);
        }
        self.notice(format!(
            "PARTITION BY divides the rows of \"{}\" within a shard, and does not choose the shard",
            self.table.name
        ));
        let keeps_first_release = self.execution.database.settings.keeps_first_release();
        if keeps_first_release && by.style() != PartitionStyle::Postgres {
            self.notice("its partitions are not enforced under shardlab.compatibility = 1".into());
            return Ok(false);
        }
        let mut builder = TreeBuilder::new(self.execution, &self.table, by.style());
        match builder.tree(&by.levels).and_then(|top| builder.finish(top)) {
            Ok(built) => self.take_partitions(built),
            Err(refusal) => self.refuse_since_first_release(refusal.at(by.span))?,
        }
        Ok(false)
    }

    pub fn is_placed_by(&self, by: &PartitionBy) -> bool {
        self.execution.database.settings.profile.placement.partition_by_places_rows && by.can_place_rows()
    }

    fn take_partitions(&mut self, (tree, notices): (LocalPartitions, Vec<String>)) {
        self.table.local_partitions = Some(Arc::new(tree));
        notices.into_iter().for_each(|notice| self.notice(notice));
    }

    /// Fails if a key's type has changed, if a partition's name is taken, or if a unique key could not be checked within one partition.
    pub fn check_partitions(&mut self) -> Result<()> {
        let Some(tree) = self.table.local_partitions.clone() else { return Ok(()) };
        let is_retyped = |(at, field): &(&usize, &Field)| self.table.columns[**at].ty != field.ty;
        if let Some((&at, _)) = tree.columns.iter().zip(&tree.fields).find(is_retyped) {
            self.refuse_since_first_release(Error::invalid_table_definition(format!(
                "cannot alter column \"{}\" because it is part of the partition key of relation \"{}\"",
                self.table.columns[at].name, self.table.name
            )))?;
            // The bounds mean nothing for another type.
            self.table.local_partitions = None;
            return Ok(());
        }
        let (catalog, mut seen) = (&self.execution.database.catalog, BTreeSet::new());
        let stored = self.stored.as_ref().and_then(|stored| stored.local_partitions.as_deref());
        let [removed, added] = changed_tables(stored, Some(&tree));
        let removed = BTreeSet::from_iter(removed);
        let is_taken = |name: &&str| {
            !seen.insert(name.to_string())
                || *name == self.table.name
                || catalog.contains(name) && !removed.contains(name)
        };
        if let Some(name) = added.into_iter().find(is_taken) {
            return Err(Error::duplicate_table(format!("relation \"{name}\" already exists")));
        }
        let lacking = |table: &Table| {
            let tree = table.local_partitions.as_ref()?;
            // No key can include an expression.
            let is_computed = tree.top.rule.keys.iter().any(|key| key.as_column().is_none());
            let lacks = |key: &[usize]| {
                tree.columns.iter().copied().find(|column| is_computed || !key.contains(column))
            };
            table.enforced_keys().find_map(|key| Some((key.name.clone(), lacks(&key.equal_columns())?)))
        };
        let is_checked = tree.has_tables();
        let found =
            lacking(&self.table).filter(|_| is_checked && self.stored.as_deref().and_then(lacking).is_none());
        let Some((key, column)) = found else { return Ok(()) };
        let refusal = Error::feature_not_supported(
            "unique constraint on partitioned table must include all partitioning columns",
        );
        self.refuse_since_first_release(refusal.with_detail(format!(
            "Constraint \"{key}\" on table \"{}\" lacks the part of the partition key that reads \"{}\".",
            self.table.name, self.table.columns[column].name
        )))
    }

    /// Teradata checks a UNIQUE PRIMARY INDEX within one partition.
    pub fn check_unique_primary_index(&self) -> Result<()> {
        let tree = self.table.local_partitions.as_ref().filter(|tree| tree.style == PartitionStyle::Teradata);
        let lacking = tree
            .and_then(|tree| tree.columns.iter().find(|column| !self.table.placement.key().contains(column)));
        let Some(&column) = lacking else { return Ok(()) };
        Err(Error::invalid_table_definition("a UNIQUE PRIMARY INDEX must include all partitioning columns")
            .with_detail(format!("It lacks \"{}\".", self.table.columns[column].name))
            .with_hint("Make the primary index non-unique, and add a UNIQUE INDEX on its columns."))
    }
}
