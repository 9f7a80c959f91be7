//! What MySQL adds to a table's definition unasked: names, and an index for each foreign key.
//!
//! The engine names parts as PostgreSQL does. But a MySQL script drops them by MySQL's names, and an export has to
//! give them those.

use super::Table;
use crate::sql::attributes::as_typed;

#[derive(Clone, Debug, Default)]
pub struct MysqlNames {
    /// Each after the engine's name for the part.
    pub of_parts: Vec<(String, MysqlName)>,
    /// The engine does not build these.
    pub key_indexes: Vec<ForeignKeyIndex>,
}

#[derive(Clone, Debug)]
pub enum MysqlName {
    Index(String),
    /// As in `orders_ibfk_1` and `orders_chk_1`, which follow the table's name when that changes.
    Numbered(&'static str, u32),
}

/// It outlasts its foreign key, and yields to any index that starts with its columns.
#[derive(Clone, Debug)]
pub struct ForeignKeyIndex {
    pub name: String,
    pub columns: Vec<String>,
}

impl ForeignKeyIndex {
    pub fn positions(&self, table: &Table) -> Vec<usize> {
        self.columns.iter().filter_map(|name| table.find_column(name)).collect()
    }
}

impl MysqlNames {
    pub(super) fn rename_column(&mut self, old: &str, new: &str) {
        let columns = self.key_indexes.iter_mut().flat_map(|index| &mut index.columns);
        columns.filter(|column| *column == old).for_each(|column| new.clone_into(column));
    }
}

impl Table {
    /// `None` if the definition gave the part its name.
    pub fn mysql_name(&self, part: &str) -> Option<String> {
        self.mysql_name_under(as_typed(self.short_name(), &self.attributes.spelling), part)
    }

    /// The same, with the table's name spelt as in `table`.
    pub fn mysql_name_under(&self, table: &str, part: &str) -> Option<String> {
        let (_, name) = self.mysql_names.of_parts.iter().find(|(own, _)| own == part)?;
        Some(match name {
            MysqlName::Index(name) => name.clone(),
            MysqlName::Numbered(kind, number) => format!("{table}_{kind}_{number}"),
        })
    }
}
