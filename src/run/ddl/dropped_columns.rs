//! DROP COLUMN, and what goes with the column.

use super::draft::PendingTable;
use crate::base::error::{Error, Result};
use crate::run::execution::Definition;
use crate::sql::with_column_renamed;
use crate::store::catalog::{ColumnDefault, Placement, TableColumn};
use std::sync::Arc;

impl PendingTable<'_> {
    /// The keys, checks and indexes that have the column go with it.
    pub fn drop_column(&mut self, at: usize) -> Result<()> {
        let name = self.table.columns[at].name.clone();
        self.refuse_if_partitioned_by(&name)?;
        if self.table.placement.key().contains(&at) {
            self.review(&Definition::ChangeOfKeyColumn { table: &self.table })?;
            return Err(Error::invalid_table_definition(format!(
                "cannot drop column \"{name}\": the rows of \"{}\" are placed by it",
                self.table.name
            ))
            .with_hint("Choose another key first, with ALTER TABLE … SET DISTRIBUTED BY (…)."));
        }
        let table = &mut self.table;
        if table.columns.len() == 1 {
            return Err(Error::unsupported("a table with no columns").with_hint("Use DROP TABLE."));
        }
        table.drop_written_parts_on(&name);
        table.columns.remove(at);
        self.origins.remove(at);
        // Closes the gap in a list of positions, and tells whether the list did without the column.
        let survives = |columns: &mut Vec<usize>| {
            let length = columns.len();
            columns.retain(|&column| column != at);
            columns.iter_mut().for_each(|column| *column -= usize::from(*column > at));
            columns.len() == length
        };
        if !survives(&mut table.primary_key) {
            table.primary_key.clear();
        }
        if let Placement::Sharded { key, .. } = &mut table.placement {
            survives(key);
        }
        if let Some(tree) = &mut table.local_partitions {
            survives(&mut Arc::make_mut(tree).columns);
        }
        Arc::make_mut(&mut table.partition_names).key_columns.iter_mut().for_each(|key| _ = survives(key));
        table.unique_keys.retain_mut(|key| survives(&mut key.columns));
        table.computed_keys.retain_mut(|key| survives(&mut key.columns));
        table.foreign_keys.retain_mut(|key| survives(&mut key.columns));
        table.indexes.retain_mut(|index| survives(&mut index.columns));
        table.collected_statistics.retain_mut(survives);
        table.global_indexes.retain_mut(|index| {
            index.columns.truncate(index.key_length);
            survives(&mut index.covering);
            survives(&mut index.columns)
        });
        let checks = std::mem::take(&mut table.checks);
        self.table.checks = checks.into_iter().filter(|check| self.bind(&check.expr).is_ok()).collect();
        Ok(())
    }

    /// Drops the generated columns that read the `dropped` one if `cascade` allows it, and else refuses.
    pub(super) fn release_generated_columns(&mut self, dropped: &str, cascade: bool) -> Result<()> {
        let reads_it = |column: &TableColumn| {
            matches!(&column.default, Some(ColumnDefault::Generated(expr))
                if matches!(with_column_renamed(expr, dropped, dropped), Ok(Some(_))))
        };
        // In the first release this failed, unless the same statement added the column again.
        if self.execution.database.settings.keeps_first_release() {
            return Ok(());
        }
        while let Some(at) = self.table.columns.iter().position(reads_it) {
            let (reader, table) = (&self.table.columns[at].name, &self.table.name);
            if !cascade {
                return Err(Error::dependent_objects_still_exist(format!(
                    "cannot drop column {dropped} of table {table} because other objects depend on it"
                ))
                .with_detail(format!("Column {reader} is generated from it."))
                .with_hint("Use DROP ... CASCADE to drop the dependent objects too."));
            }
            self.notice(format!("drop cascades to column {reader} of table {table}"));
            self.drop_column(at)?;
        }
        Ok(())
    }

    fn refuse_if_partitioned_by(&self, column: &str) -> Result<()> {
        let mut key_columns = self.table.local_partitions.iter().flat_map(|tree| &tree.columns);
        if key_columns.any(|&at| self.table.columns[at].name == column) {
            return Err(Error::invalid_table_definition(format!(
                "column \"{column}\" is part of the partition key of \"{}\"",
                self.table.name
            )));
        }
        Ok(())
    }
}
