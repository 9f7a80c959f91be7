//! `CREATE TABLE … (LIKE model)`.

use super::draft::PendingTable;
use crate::base::error::Result;
use crate::sql::constraint::ConstraintOptions;
use crate::sql::definition::{Like, SequenceOptions};
use crate::store::catalog::{ColumnDefault, Index, Table, TableColumn, UniqueKey, WrittenPart};
use crate::store::export::definition::exported_keys;
use std::sync::Arc;

impl PendingTable<'_> {
    pub(super) fn copy_from_model(&mut self, like: &Like) -> Result<Arc<Table>> {
        let database = &self.execution.database;
        let model = match database.resolve(&like.table).filter(|found| database.catalog.is_partition(found)) {
            Some(partition) => database.catalog.table(database.catalog.root(&partition))?.clone(),
            None => database.table_named(&like.table)?,
        };
        // In the first release any INCLUDING meant ALL.
        let is_first_release = database.settings.keeps_first_release();
        let includes =
            |option| like.included.contains(&option) || is_first_release && !like.included.is_empty();
        let first = self.table.columns.len();
        for (at, column) in (first..).zip(&model.columns) {
            let keeps_value = includes(match column {
                _ if column.is_identity => "identity",
                _ if column.is_generated() => "generated",
                _ => "defaults",
            });
            self.push_column(TableColumn {
                is_only_inherited: false,
                is_identity: column.is_identity && keeps_value,
                default: column.default.clone().filter(|_| keeps_value),
                ..column.clone()
            })?;
            // In PostgreSQL the copy of a serial column draws from the model's sequence.
            if let Some(ColumnDefault::Sequence { kind, .. }) = self.table.columns[at].default
                && (column.is_identity || like.placement || is_first_release)
            {
                self.own_sequence(at, kind, &SequenceOptions::default())?;
            }
            self.beneath_domain(at, |_| Ok(()))?;
        }
        if includes("constraints") {
            self.table.checks.extend(model.checks.iter().filter(|check| check.domain.is_none()).cloned());
        }
        if includes("indexes") {
            self.copy_keys(&model, first)?;
        }
        Ok(model)
    }

    /// The model's columns start at `first`.
    fn copy_keys(&mut self, model: &Table, first: usize) -> Result<()> {
        let moved = |columns: &[usize]| columns.iter().map(|column| first + column).collect::<Vec<_>>();
        for key in exported_keys(model, true) {
            let own = model.unique_keys.iter().find(|own| own.name == key.name);
            let deferral = own.map(|own| own.deferral).unwrap_or_default();
            if key.primary {
                self.add_primary_key(None, moved(key.columns), deferral)?;
            } else {
                let nulls_not_distinct = key.nulls_not_distinct;
                let options = ConstraintOptions { deferral, nulls_not_distinct, ..Default::default() };
                self.add_unique_key(None, moved(key.columns), options)?;
            }
        }
        for key in &model.computed_keys {
            let name = self.vacant_constraint_name(&moved(&key.equal_columns()), "idx");
            let written = model.written_constraint(&key.name).cloned();
            self.table.written.extend(written.map(|part| WrittenPart { name: name.clone(), ..part }));
            self.table.indexes.push(Index { name: name.clone(), columns: Vec::new() });
            self.table.computed_keys.push(UniqueKey { name, columns: moved(&key.columns), ..key.clone() });
        }
        Ok(())
    }
}
