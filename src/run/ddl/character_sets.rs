//! Changes to a MySQL table's character set and collation, which its columns have unless they name their own.

use super::draft::PendingTable;
use crate::base::types::{DataType, WrittenType};
use crate::sql::definition::TextOptions;
use crate::sql::quote_literal;
use crate::store::export::words::first_word;
use std::sync::Arc;

const TEXT_TYPES: [&str; 4] = ["tinytext", "text", "mediumtext", "longtext"];

impl PendingTable<'_> {
    /// CONVERT TO CHARACTER SET, which changes the table and all its text columns.
    pub(super) fn recollate(&mut self, options: &TextOptions) {
        let dialect = self.execution.database.settings.dialect();
        let has_text = |ty: DataType| ty.is_text() || matches!(ty, DataType::Enum(_));
        for column in self.table.columns.iter_mut().filter(|column| has_text(column.ty)) {
            if column.ty.is_text() {
                column.ty = dialect.collated(column.ty, options.name());
            }
            column.binary_collation = options.is_binary().unwrap_or(false);
            let attributes = Arc::make_mut(&mut column.attributes);
            attributes.options.retain(|clause| !is_about_text(clause));
            let old = attributes.character_set.take();
            // The type grows, so that it holds as many characters as before.
            if character_bytes(options.name())
                > character_bytes(old.as_deref().or(self.table.text_options.name()))
                && let Some(pair) =
                    TEXT_TYPES.windows(2).find(|pair| pair[0] == attributes.type_as_written().name)
            {
                attributes.written_type = Some(WrittenType::new(pair[1].into()));
            }
        }
        let attributes = Arc::make_mut(&mut self.table.attributes);
        attributes.storage.retain(|clause| !is_about_text(clause));
        attributes.storage.extend(clauses(options));
        attributes.has_later_text_options = false;
        self.table.text_options = options.clone();
    }

    /// DEFAULT CHARACTER SET, which is for the columns that are defined from now on.
    pub(super) fn set_text_options(&mut self, options: &TextOptions) {
        Arc::make_mut(&mut self.table.attributes).has_later_text_options = true;
        self.table.text_options = options.clone();
    }

    /// Such a column has to say so itself, to keep them when its table is written as one statement.
    pub(super) fn write_later_text_options(&mut self, at: usize, own: &TextOptions) {
        let column = &mut self.table.columns[at];
        let has_text = column.ty.is_text() || matches!(column.ty, DataType::Enum(_));
        if self.table.attributes.has_later_text_options && has_text && own.name().is_none() {
            Arc::make_mut(&mut column.attributes).options.extend(clauses(&self.table.text_options));
        }
    }
}

fn clauses(options: &TextOptions) -> impl Iterator<Item = String> {
    let named = [("CHARACTER SET", &options.character_set), ("COLLATE", &options.collation)];
    named.into_iter().filter_map(|(words, name)| Some(format!("{words} {}", quote_literal(name.as_ref()?))))
}

fn is_about_text(clause: &str) -> bool {
    ["binary", "character", "charset", "collate", "default"].contains(&first_word(clause).as_str())
}

/// The most that one character takes. `name` is a character set's or a collation's, and MySQL's own is `utf8mb4`.
fn character_bytes(name: Option<&str>) -> u8 {
    match name.unwrap_or("utf8mb4").to_lowercase().split('_').next().unwrap_or_default() {
        "gb18030" | "utf16" | "utf32" | "utf8mb4" => 4,
        "ujis" | "utf8" | "utf8mb3" => 3,
        "big5" | "euckr" | "gb2312" | "gbk" | "sjis" | "ucs2" => 2,
        _ => 1,
    }
}
