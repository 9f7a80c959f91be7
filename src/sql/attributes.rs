//! What definitions say beyond types and keys, Teradata's above all. It is kept so that it can be printed again.

use super::Name;
use crate::base::expr::typing::ElementLimit;
use crate::base::types::WrittenType;
use sqlparser::ast::Ident;
use std::sync::LazyLock;

#[derive(Clone, Debug, Default)]
pub struct ColumnAttributes {
    /// The name in the case in which it was typed.
    pub spelling: String,
    pub written_type: Option<WrittenType>,
    /// The decimals to which a time's seconds are rounded when it is stored, if they are fewer than six.
    pub second_decimals: Option<i64>,
    pub element_limit: Option<ElementLimit>,
    /// The clause that gives its default, computes it or makes it count, as it was written.
    pub written_value: Option<String>,
    pub character_set: Option<String>,
    /// How the value is written as text, and read from it.
    pub format: Option<String>,
    pub title: Option<String>,
    /// Whether text is stored in capitals.
    pub uppercase: bool,
    /// Phrases such as `COMPRESS (0, 1)`, as they were written.
    pub storage: Vec<String>,
    /// The other vendors' options, such as `COLLATE "C"` and `COMPRESSION lz4`, as they were written.
    pub options: Vec<String>,
}

impl ColumnAttributes {
    pub fn type_as_written(&self) -> &WrittenType {
        static UNWRITTEN: LazyLock<WrittenType> = LazyLock::new(WrittenType::default);
        self.written_type.as_ref().unwrap_or(&UNWRITTEN)
    }

    /// Whether the column holds fewer values than the engine's type for it does.
    pub fn narrows_type(&self) -> bool {
        self.second_decimals.is_some() || self.element_limit.is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub struct TableAttributes {
    /// Whether its columns are those of a query's result.
    pub is_made_by_query: bool,
    /// The parts of the name in the case in which they were typed.
    pub spelling: Vec<String>,
    pub lifetime: TableLifetime,
    /// Whether it was created as any kind of temporary table, to which a READ ONLY transaction may write.
    pub is_temporary: bool,
    pub is_unlogged: bool,
    /// Whether its rows go when a transaction ends. `None` if ON COMMIT is left out.
    pub empties_on_commit: Option<bool>,
    /// Whether it says SET or MULTISET.
    pub names_its_kind: bool,
    /// Those between the name and the columns, such as `NO FALLBACK`.
    pub options: Vec<String>,
    /// Those after the columns, such as `ENGINE = InnoDB` and `WITH (fillfactor = 70)`, as they were written.
    pub storage: Vec<String>,
    /// Whether ALTER TABLE has given it another character set or collation than `storage` names.
    pub has_later_text_options: bool,
    pub primary_index_name: Option<String>,
    /// When it was created, as a timestamp.
    pub created: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableLifetime {
    #[default]
    Permanent,
    Volatile,
    GlobalTemporary,
}

/// A join index or a hash index on one table: a copy of some of its columns under another primary index.
#[derive(Clone, Debug)]
pub struct JoinIndexDefinition {
    pub name: Name,
    pub table: Name,
    /// Empty for `*`.
    pub columns: Vec<Ident>,
    /// Empty if the first column is the primary index.
    pub primary_index: Vec<Ident>,
    pub kind: JoinIndexKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinIndexKind {
    /// It holds only the columns that it names.
    Plain,
    /// It also holds what leads back to the table's row.
    WithRowId,
    /// A hash index, which always does.
    Hash,
}

/// The first of `spellings` that is `name` but for its case, or else `name`.
pub fn as_typed<'a>(name: &'a str, spellings: impl IntoIterator<Item = &'a String>) -> &'a str {
    spellings.into_iter().find(|typed| typed.eq_ignore_ascii_case(name)).map_or(name, String::as_str)
}
