//! What PostgreSQL would have that neither the catalog nor the journal can describe.

use super::WrittenSchema;
use crate::store::catalog::{ColumnDefault, TableColumn};
use crate::store::export::family::SqlFamily;
use crate::store::export::words::has_phrase;
use std::collections::HashSet;

impl WrittenSchema<'_> {
    pub(super) fn note_what_no_statement_describes(&mut self) {
        if self.family() == SqlFamily::Postgres {
            self.note_tables_made_by_queries();
            self.note_idle_sequences();
        }
    }

    /// A query's result has neither domains nor collations here. That is a loss only in a schema that has some.
    fn note_tables_made_by_queries(&mut self) {
        let catalog = &self.database.catalog;
        let has_domains = catalog.user_types().any(|(_, defined)| defined.domain.is_some());
        if !has_domains && !catalog.journal().any(|entry| has_phrase(&entry.sql, "collate")) {
            return;
        }
        for table in catalog.tables().filter(|table| table.attributes.is_made_by_query) {
            self.remarks
                .note(&table.name, "it was made by a query, so its columns lack any domain or collation");
        }
    }

    /// A serial column's sequence outlives the column's default.
    fn note_idle_sequences(&mut self) {
        let catalog = &self.database.catalog;
        let drawn_by = |column: &TableColumn| match &column.default {
            Some(ColumnDefault::Sequence { name, .. }) => Some(name.clone()),
            _ => None,
        };
        let drawn: HashSet<_> =
            catalog.tables().flat_map(|table| &table.columns).filter_map(drawn_by).collect();
        for (name, sequence) in catalog.sequences() {
            if sequence.owner.is_some() && !drawn.contains(name) && !self.creations.contains_key(name) {
                self.remarks
                    .note(&format!("sequence {name}"), "no column draws from it any more, so it is left out");
            }
        }
    }
}
