//! The parts of a table's definition as they were written, including all that the engine does not act on.
//!
//! An exclusion constraint enforces nothing here, and a trigger never fires. But a real system may refuse a
//! table because of them, and an export has to bring them along.

use super::{Table, TableColumn};
use crate::base::error::Result;
use crate::sql::with_name_replaced;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct WrittenPart {
    pub name: String,
    pub kind: PartKind,
    pub sql: String,
    /// The columns in which two rows have to be equal to clash, apart from those within expressions. It is empty
    /// unless the part is a unique index or an exclusion constraint.
    pub equal_columns: Vec<String>,
}

/// Each says what its `sql` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// What follows `CREATE INDEX name ON table`: the method, the items, INCLUDE, WITH and WHERE.
    Index { unique: bool },
    /// What follows `CONSTRAINT name` in a list of columns, for a key or a check.
    Constraint,
    /// The same for EXCLUDE.
    Exclusion,
    /// The whole statement.
    Trigger,
}

impl WrittenPart {
    pub fn forbids_duplicates(&self) -> bool {
        matches!(self.kind, PartKind::Index { unique: true } | PartKind::Exclusion)
    }
}

impl TableColumn {
    /// The clause that gives its default or computes it, as it was written, unless the column has lost that since.
    pub fn written_value(&self) -> Option<&String> {
        let is_current = |written: &&String| {
            self.default.is_some()
                || self.skipped_default.is_some()
                || written.eq_ignore_ascii_case("default null")
        };
        self.attributes.written_value.as_ref().filter(is_current)
    }
}

impl Table {
    pub fn triggers(&self) -> impl Iterator<Item = &WrittenPart> {
        self.written.iter().filter(|part| part.kind == PartKind::Trigger)
    }

    /// The index or constraint of this name. Triggers have names of their own.
    pub fn written_constraint(&self, name: &str) -> Option<&WrittenPart> {
        self.written.iter().find(|part| part.name == name && part.kind != PartKind::Trigger)
    }

    /// A name in backticks is kept in double quotes, as if its case counted. It does only if a column shows so.
    fn has_caseless_parts(&self) -> bool {
        self.names_ignore_case || self.columns.iter().all(|column| !column.name.contains(char::is_uppercase))
    }

    pub fn rename_in_written_parts(&mut self, old: &str, new: &str) -> Result<()> {
        let ignores_case = self.has_caseless_parts();
        Arc::make_mut(&mut self.mysql_names).rename_column(old, new);
        for column in self.columns.iter_mut().filter(|column| column.is_generated()) {
            if let Some(sql) = &mut Arc::make_mut(&mut column.attributes).written_value
                && let Some(renamed) = with_name_replaced(sql, old, new, ignores_case)?
            {
                *sql = renamed;
            }
        }
        for part in &mut self.written {
            if let Some(renamed) = with_name_replaced(&part.sql, old, new, ignores_case)? {
                part.sql = renamed;
            }
            part.equal_columns
                .iter_mut()
                .filter(|column| *column == old)
                .for_each(|column| *column = new.into());
        }
        Ok(())
    }

    /// Forgets the indexes and constraints that name `column`, which is dropped.
    pub fn drop_written_parts_on(&mut self, column: &str) {
        let ignores_case = self.has_caseless_parts();
        Arc::make_mut(&mut self.mysql_names)
            .key_indexes
            .retain(|index| index.columns.iter().all(|own| own != column));
        let names_it = |part: &WrittenPart| {
            part.kind != PartKind::Trigger
                && matches!(with_name_replaced(&part.sql, column, column, ignores_case), Ok(Some(_)))
        };
        let (dropped, kept): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.written).into_iter().partition(names_it);
        self.indexes.retain(|index| dropped.iter().all(|part| part.name != index.name));
        self.computed_keys.retain(|key| dropped.iter().all(|part| part.name != key.name));
        self.written = kept;
    }
}
