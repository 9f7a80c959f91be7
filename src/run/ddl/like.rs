//! `CREATE TABLE … (LIKE model)`.

use super::draft::PendingTable;
use crate::base::error::Result;
use crate::sql::constraint::ConstraintOptions;
use crate::sql::definition::{Like, SequenceOptions};
use crate::store::catalog::{ColumnDefault, Index, MysqlName, Table, TableColumn, UniqueKey, WrittenPart};
use crate::store::export::definition::exported_keys;
use std::sync::Arc;

impl PendingTable<'_> {
    pub(super) fn copy_from_model(&mut self, like: &Like) -> Result<Arc<Table>> {
        let database = &self.execution.database;
        let model = match database.resolve(&like.table).filter(|found| database.catalog.is_partition(found)) {
            Some(partition) => {
                database.settings.fail_again_if(true)?;
                database.catalog.table(database.catalog.root(&partition))?.clone()
            }
            None => database.table_named(&like.table)?,
        };
        // In the first release any INCLUDING meant ALL.
        let is_first_release = database.settings.keeps_first_release();
        let includes =
            |option| like.included.contains(&option) || is_first_release && !like.included.is_empty();
        if self.means_mysql() {
            self.table.text_options = model.text_options.clone();
        }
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
            let is_check = |part: &&WrittenPart| model.checks.iter().any(|check| check.name == part.name);
            self.table.written.extend(model.written.iter().filter(is_check).cloned());
        }
        if includes("indexes") {
            // Teradata's plain indexes come with `follow_model`.
            let means_teradata = self.execution.database.settings.lexing().teradata_meaning;
            self.copy_keys(&model, first, !is_first_release && !means_teradata)?;
        }
        Ok(model)
    }

    /// The model's columns start at `first`.
    fn copy_keys(&mut self, model: &Table, first: usize, copies_indexes: bool) -> Result<()> {
        let moved = |columns: &[usize]| columns.iter().map(|column| first + column).collect::<Vec<_>>();
        // Each part's name in the model, and its name here.
        let mut copies = Vec::new();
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
            let keys = &mut self.table.unique_keys;
            if let Some(copy) = if key.primary { keys.first_mut() } else { keys.last_mut() } {
                copy.prefixes = own.map(|own| own.prefixes.clone()).unwrap_or_default();
                copies.push((key.name, copy.name.clone()));
            }
        }
        for key in &model.computed_keys {
            let name = self.vacant_constraint_name(&moved(&key.equal_columns()), "idx");
            copies.push((&key.name, name.clone()));
            self.table.indexes.push(Index { name: name.clone(), columns: Vec::new() });
            self.table.computed_keys.push(UniqueKey { name, columns: moved(&key.columns), ..key.clone() });
        }
        let is_plain = |index: &&Index| {
            model.written_constraint(&index.name).is_some()
                && model.computed_keys.iter().all(|key| key.name != index.name)
        };
        for index in model.indexes.iter().filter(is_plain).filter(|_| copies_indexes) {
            let (columns, name) =
                (moved(&index.columns), self.vacant_constraint_name(&moved(&index.columns), "idx"));
            copies.push((&index.name, name.clone()));
            self.table.indexes.push(Index { name, columns });
        }
        for (original, name) in copies {
            let written = model.written_constraint(original).cloned();
            self.table.written.extend(written.map(|part| WrittenPart { name: name.clone(), ..part }));
            // In MySQL an index's name is its table's own affair, so the copy has the same.
            let kept = model.mysql_name(original).unwrap_or_else(|| original.to_owned());
            self.mysql_names().of_parts.push((name, MysqlName::Index(kept)));
        }
        self.mysql_names().key_indexes.clone_from(&model.mysql_names.key_indexes);
        Ok(())
    }
}
