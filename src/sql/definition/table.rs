//! CREATE TABLE and its columns.

use super::{Constraint, IfExists, PlacementClause, SequenceOptions, SequenceUse};
use crate::base::types::DataType;
use crate::sql::Name;
use crate::sql::attributes::{ColumnAttributes, TableAttributes};
use crate::sql::partitioning::PartitionBy;
use sqlparser::ast::{self, Ident};

#[derive(Clone, Debug)]
pub struct CreateTable {
    pub name: Name,
    pub existing: IfExists,
    pub elements: TableElements,
    pub inherits: Vec<Name>,
    /// `AS query`, whose columns may be renamed by `column_names`.
    pub query: Option<Box<ast::Query>>,
    pub column_names: Vec<String>,
    pub with_data: bool,
    /// Teradata's SET.
    pub distinct_rows: bool,
    pub attributes: TableAttributes,
    /// Redshift's DISTSTYLE AUTO.
    pub spreads_unasked: bool,
    pub partitioning: Option<PartitionBy>,
    /// PolarDB-X's CREATE PARTITION TABLE, which needs no clause to be partitioned.
    pub is_automatic: bool,
    pub table_group: Option<String>,
    pub auto_increment: Option<i64>,
    /// For the text columns that say nothing themselves.
    pub text_options: TextOptions,
    pub sample_of: Option<u64>,
}

/// Columns and what is said about them, in the parentheses or after.
#[derive(Clone, Debug, Default)]
pub struct TableElements {
    /// The table whose columns come first.
    pub like: Option<Like>,
    pub columns: Vec<ColumnDefinition>,
    pub constraints: Vec<Constraint>,
    pub placement: Option<PlacementClause>,
    /// The storage options that were read and have no effect.
    pub skipped: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Like {
    pub table: Name,
    /// Those of [`Self::OPTIONS`] that it includes.
    pub included: Vec<&'static str>,
    /// MySQL's and Teradata's forms copy the placement as well.
    pub placement: bool,
    /// How many of the table's own columns stand before it.
    pub columns_before: usize,
}

impl Like {
    pub const OPTIONS: &'static [&'static str] = &[
        "comments",
        "compression",
        "constraints",
        "defaults",
        "generated",
        "identity",
        "indexes",
        "statistics",
        "storage",
    ];

    /// MySQL's and Teradata's form.
    pub fn in_everything(table: Name) -> Self {
        Self { table, included: Self::OPTIONS.to_vec(), placement: true, columns_before: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct ColumnDefinition {
    pub name: Ident,
    pub ty: ast::DataType,
    pub not_null: bool,
    pub default: Option<DefaultDefinition>,
    pub attributes: ColumnAttributes,
    pub on_update: Option<ast::Expr>,
    pub text_options: TextOptions,
}

impl ColumnDefinition {
    /// The integer type, if the column is declared `serial` or one of its kin.
    pub fn serial_type(&self) -> Option<DataType> {
        let ast::DataType::Custom(name, _) = &self.ty else { return None };
        match name.to_string().to_lowercase().as_str() {
            "smallserial" | "serial2" => Some(DataType::SmallInt),
            "serial" | "serial4" => Some(DataType::Int),
            "bigserial" | "serial8" => Some(DataType::BigInt),
            _ => None,
        }
    }
}

/// What a definition says about comparing text. The dialect decides what the names mean.
#[derive(Clone, Debug, Default)]
pub struct TextOptions {
    pub character_set: Option<String>,
    pub collation: Option<String>,
}

impl TextOptions {
    /// The collation, or else the character set, which stands for its usual one.
    pub fn name(&self) -> Option<&str> {
        self.collation.as_deref().or(self.character_set.as_deref())
    }

    /// Whether its collation, if it names one, is a `_bin` one.
    pub fn is_binary(&self) -> Option<bool> {
        self.collation.as_ref().map(|name| name.ends_with("_bin") || name == "binary")
    }
}

#[derive(Clone, Debug)]
pub enum DefaultDefinition {
    Expression(ast::Expr),
    Generated(ast::Expr),
    /// A sequence of the column's own.
    Identity(SequenceUse, SequenceOptions),
}
