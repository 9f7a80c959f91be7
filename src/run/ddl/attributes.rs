//! The attributes of Teradata's tables: how long their rows last, and which of them have an effect.

use super::draft::PendingTable;
use crate::base::error::Result;
use crate::base::types::DataType;
use crate::run::execution::Execution;
use crate::sql::attributes::{TableAttributes, TableLifetime};
use crate::store::catalog::{Index, Table, TableColumn};
use std::sync::Arc;

/// The grammar lists these as skipped, which they are only in a dialect that has no data phrases.
const PHRASES_WITH_EFFECT: &[&str] =
    &["CASESPECIFIC", "CS", "FORMAT", "NOT CASESPECIFIC", "NOT CS", "UPPERCASE"];

impl PendingTable<'_> {
    fn means_teradata(&self) -> bool {
        self.execution.database.settings.dialect().clauses().has_data_phrases
    }

    pub(super) fn has_effect(&self, option: &str) -> bool {
        self.means_teradata() && PHRASES_WITH_EFFECT.contains(&option)
    }

    /// `CREATE TABLE … AS model` also copies whether it is a SET table, and its secondary indexes.
    pub(super) fn follow_model(&mut self, model: &Table, written: &TableAttributes) {
        if self.means_teradata() {
            self.table.distinct_rows |= model.distinct_rows && !written.names_its_kind;
            for index in &model.indexes {
                let name = self.vacant_constraint_name(&index.columns, "idx");
                self.table.indexes.push(Index { name, ..index.clone() });
            }
        }
    }

    /// Call it once the table has its columns, keys and placement.
    pub(super) fn set_attributes(&mut self, written: &TableAttributes, is_copy: bool) {
        let mut attributes = TableAttributes { created: self.execution.context.now, ..written.clone() };
        if self.means_teradata() {
            if attributes.lifetime != TableLifetime::Permanent {
                attributes.empties_on_commit.get_or_insert(true);
            }
            if !is_copy {
                self.note_other_defaults(&attributes);
            }
        }
        self.table.attributes = Arc::new(attributes);
    }

    /// Teradata's defaults would break scripts that run in the other profiles, so they are only pointed out.
    fn note_other_defaults(&mut self, attributes: &TableAttributes) {
        let table = &self.table;
        if !attributes.names_its_kind && table.unique_keys.is_empty() && !table.placement.key().is_empty() {
            self.notice(format!(
                "\"{}\" is a MULTISET table. In Teradata's own session mode it would be SET, and hold no two equal rows",
                table.name
            ));
        }
        let lacks_precision = |column: &&TableColumn| {
            column.ty == DataType::NUMERIC
                && !["", "number"].contains(&&*column.attributes.type_as_written().name)
        };
        if let Some(column) = self.table.columns.iter().find(lacks_precision) {
            self.notice(format!(
                "column \"{}\" keeps every digit. In Teradata it would be DECIMAL(5,0)",
                column.name
            ));
        }
    }
}

/// ON COMMIT DELETE ROWS, at the end of a transaction.
pub fn empty_temporary_tables(execution: &mut Execution) -> Result<()> {
    for table in execution.database.catalog.emptied_on_commit() {
        if execution.database.storage.table_rows(&table) > 0 {
            execution.database.storage.create(&table)?;
            execution.database.statistics.forget(&table);
            execution.count_stored_memory();
            execution.notices.push(format!(
                "\"{}\" was emptied when the transaction ended. To keep its rows, create it with ON COMMIT PRESERVE ROWS",
                table.name
            ));
        }
    }
    Ok(())
}
