//! A table while it is being defined or altered.

use super::foreign_keys;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_CLUSTER_SHARDS;
use crate::run::execution::{Definition, Execution, VisitKind};
use crate::run::write::{self, ColumnOrigin};
use crate::sql::name_of;
use crate::store::catalog::{Catalog, Placement, Table};
use crate::store::database::Colocation;
use sqlparser::ast::Ident;
use std::sync::Arc;

/// The other files of this module each add one kind of change to it.
pub struct PendingTable<'a> {
    pub execution: &'a mut Execution,
    pub table: Table,
    /// The table as it is stored; `None` for a new one.
    pub stored: Option<Arc<Table>>,
    /// For each column, where its values come from.
    pub origins: Vec<ColumnOrigin>,
}

impl<'a> PendingTable<'a> {
    pub fn new(execution: &'a mut Execution, name: String) -> Self {
        let names_ignore_case = execution.database.settings.names_ignore_case();
        let table = Table {
            id: execution.database.catalog.new_table_id(),
            name,
            names_ignore_case,
            ..Table::default()
        };
        Self { execution, table, stored: None, origins: Vec::new() }
    }

    pub fn of(execution: &'a mut Execution, stored: Arc<Table>) -> Self {
        let origins = ColumnOrigin::all_kept(&stored);
        Self { execution, table: Table::clone(&stored), stored: Some(stored), origins }
    }

    pub fn notice(&mut self, notice: String) {
        if !self.execution.notices.contains(&notice) {
            self.execution.notices.push(notice);
        }
    }

    pub fn note_skipped(&mut self, options: &[String]) {
        let is_first =
            |at: &usize| !options[..*at].contains(&options[*at]) && !self.has_effect(&options[*at]);
        let options: Vec<_> = (0..options.len()).filter(is_first).map(|at| options[at].as_str()).collect();
        if !options.is_empty() {
            self.notice(format!("skipped options of \"{}\": {}", self.table.name, options.join(", ")));
        }
    }

    pub fn position(&self, column: &Ident) -> Result<usize> {
        self.table.column(&name_of(column)).map_err(|error| error.at(column.span))
    }

    /// The positions of a key's columns.
    pub fn positions(&self, columns: &[Ident]) -> Result<Vec<usize>> {
        let mut positions = Vec::new();
        for column in columns {
            let position = self.position(column)?;
            if positions.contains(&position) {
                return Err(Error::duplicate_column(format!(
                    "column \"{}\" appears twice in the key",
                    name_of(column)
                ))
                .at(column.span));
            }
            positions.push(position);
        }
        Ok(positions)
    }

    pub fn place(&mut self, placement: Placement, colocation: Colocation) {
        self.execution.database.place(&mut self.table, placement, colocation);
    }

    /// Fails if the imitated system would refuse the change.
    pub fn review(&self, definition: &Definition) -> Result<()> {
        (self.execution.hooks.review_definition)(definition, &self.execution.database)
    }

    /// Puts the table into the catalog, and brings its shards in line.
    pub async fn commit(mut self) -> Result<Arc<Table>> {
        let definition = Definition::Table { table: &self.table, stored: self.stored.as_deref() };
        self.review(&definition)?;
        refuse_later(self.execution, &definition)?;
        self.settle_indexes()?;
        self.settle_computed_keys()?;
        self.keep_keys_by_spelling();
        self.check_expressions()?;
        self.check_partitions()?;
        let Self { execution, table, stored, origins } = self;
        let table = Arc::new(table);
        execution.database.catalog.put_table(table.clone());
        refuse_too_many_shards(&execution.database.catalog)?;
        visit_for_definition(execution, &table, stored.as_deref());
        match &stored {
            Some(stored) => {
                execution.database.statistics.forget(stored);
                write::reshape(execution, stored, &table, &origins).await?;
            }
            None => execution.database.storage.create(&table)?,
        }
        let is_converted = |at: usize| match (&origins[at], &stored) {
            (ColumnOrigin::Kept(was), Some(stored)) => stored.columns[*was].ty != table.columns[at].ty,
            (origin, _) => matches!(origin, ColumnOrigin::Computed(_)),
        };
        let converted: Vec<_> = (0..origins.len()).filter(|&at| is_converted(at)).collect();
        foreign_keys::validate(execution, &table, stored.as_deref(), &converted).await?;
        Ok(table)
    }
}

/// Fails if the imitated system would refuse the change, unless the first release is kept, which ran it.
pub(super) fn refuse_later(execution: &mut Execution, definition: &Definition) -> Result<()> {
    if let Err(refusal) = (execution.hooks.later_refusals)(definition, &execution.database) {
        execution.notices.push(execution.database.settings.refuse_since_first_release(refusal)?);
    }
    Ok(())
}

/// A new foreign key locks the table that it references, before the table's own shards are changed.
fn visit_for_definition(execution: &mut Execution, table: &Arc<Table>, stored: Option<&Table>) {
    if table.placement == Placement::Local {
        return;
    }
    let kept = stored.filter(|stored| stored.shard_ids == table.shard_ids);
    let new_keys =
        table.foreign_keys.iter().filter(|key| !kept.is_some_and(|kept| kept.foreign_keys.contains(key)));
    let parents = new_keys.filter_map(|key| execution.database.catalog.find_table(&key.parent).cloned());
    // Citus knows of a key to a reference table from the start, and keeps to one connection for the others.
    let (replicated, others): (Vec<_>, Vec<_>) =
        parents.partition(|parent| parent.placement == Placement::Replicated);
    for parent in replicated.iter().chain(&others) {
        execution.visit_whole(parent, VisitKind::Definition);
    }
    execution.visit_whole(table, VisitKind::Definition);
}

/// Even an empty shard takes memory, which the limit on rows does not count.
fn refuse_too_many_shards(catalog: &Catalog) -> Result<()> {
    if catalog.shard_count() > MAX_CLUSTER_SHARDS {
        return Err(Error::program_limit_exceeded(format!(
            "the tables together would exceed the limit of {MAX_CLUSTER_SHARDS} shards"
        ))
        .with_hint("Lower shardlab.shards, or drop some tables."));
    }
    Ok(())
}

/// Swaps a stored table for one that differs only in where its rows are.
pub async fn replace(execution: &mut Execution, old: &Arc<Table>, new: Arc<Table>) -> Result<()> {
    execution.database.catalog.put_table(new.clone());
    let unmoved = old.with_indexes().zip(new.with_indexes()).all(|(old, new)| old.placement == new.placement);
    if unmoved { Ok(()) } else { write::reshape(execution, old, &new, &ColumnOrigin::all_kept(old)).await }
}
